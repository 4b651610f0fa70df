"""The family of densities behind the sample lower bound (DLS-41)."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from verifygmm.arrays import Seed
from verifygmm.distributions.density import check_sample_size
from verifygmm.fourier.paper.arguments import finite_points, require_count

MAX_CELLS = 2**20
MAX_MEMBERS = 2**10


@dataclass(frozen=True, eq=False)
class Checkerboard:
    """The density proportional to T + z on the unit cells of [-T, T)^d, for bits z of shape (2T,) * d.

    Examples
    --------
    >>> Checkerboard(np.array([0, 1, 1, 0])).density([[-1.5], [0.5], [2.0]]).tolist()
    [0.2, 0.3, 0.0]
    """

    bits: np.ndarray

    def __post_init__(self) -> None:
        shape = np.shape(self.bits)
        if len(set(shape)) != 1 or shape[0] % 2 or not shape[0] or not np.isin(self.bits, (0, 1)).all():
            raise ValueError(f"bits must be zeros and ones in a cube of even side, got shape {shape}")
        object.__setattr__(self, "bits", np.array(self.bits, dtype=int))

    @property
    def half_side(self) -> int:
        return len(self.bits) // 2

    @property
    def heights(self) -> np.ndarray:
        """The density in each cell, which is also the cell's mass."""
        raised = self.half_side + self.bits
        return raised / raised.sum()

    def density(self, x: ArrayLike) -> np.ndarray:
        cells = np.floor(finite_points(x, self.bits.ndim)) + self.half_side
        inside = ((cells >= 0) & (cells < len(self.bits))).all(axis=1)
        values = np.zeros(len(cells))
        values[inside] = self.heights[tuple(cells[inside].astype(int).T)]
        return values

    def log_density(self, x: ArrayLike) -> np.ndarray:
        with np.errstate(divide="ignore"):
            return np.log(self.density(x))

    def sample(self, n: int, random_state: Seed = None) -> np.ndarray:
        check_sample_size(n)
        rng = np.random.default_rng(random_state)
        cells = np.unravel_index(rng.choice(self.bits.size, n, p=self.heights.ravel()), self.bits.shape)
        return np.column_stack(cells) - self.half_side + rng.random((n, self.bits.ndim))


def checkerboard_family(
    half_side: int, dimension: int, size: int, random_state: Seed = None
) -> list[Checkerboard]:
    """`size` checkerboards with half of their (2T)^d cells raised; any two differ in a quarter of the cells.

    Equal numbers of raised cells give equal normalisers, without which distant patterns can have
    the same density (DLS-48). Random half-patterns are kept greedily and joined to their complements.
    One is too close to another with probability below exp(-cells/16), so any size up to
    exp(cells/16), rounded up, is reached. Costs O(size² cells).

    Examples
    --------
    >>> first, second = checkerboard_family(4, 2, size=2, random_state=0)
    >>> bool((first.bits != second.bits).mean() >= 0.25)
    True
    """
    require_count("half_side", half_side)
    require_count("dimension", dimension)
    cells = (2 * half_side) ** dimension
    require_count("the number of cells", cells, most=MAX_CELLS)
    require_count("size", size, most=min(math.ceil(math.exp(min(cells / 16, 99))), MAX_MEMBERS))
    rng = np.random.default_rng(random_state)
    words: list[np.ndarray] = []
    while len(words) < size:
        half = rng.random((half_side, *[2 * half_side] * (dimension - 1))) < 0.5
        word = np.concatenate([half, ~half])
        if all(4 * np.count_nonzero(word != other) >= cells for other in words):
            words.append(word)
    return [Checkerboard(word) for word in words]
