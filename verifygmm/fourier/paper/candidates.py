"""A learned series as a density on the data's own coordinates: its mass, its values and its draws."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from verifygmm.arrays import Seed
from verifygmm.distributions.density import check_sample_size
from verifygmm.fourier.paper.arguments import finite_points, require_between, require_count
from verifygmm.fourier.paper.series import ClippedSeries

_MAX_PROPOSALS_AT_ONCE = 2**18


class Draws(NamedTuple):
    """Accepted points, and the number of proposals that it took to get them."""

    points: np.ndarray
    proposals: int


def estimate_mass(series: ClippedSeries, n: int, random_state: Seed = None) -> float:
    """The integral of `series` from `n` uniform points of the cube (DLS-24).

    Examples
    --------
    >>> estimate_mass(ClippedSeries(np.array([0.0, 1.0, 0.0]), np.zeros(3)), 10)
    1.0
    """
    require_count("n", n)
    points = np.random.default_rng(random_state).uniform(-1, 1, (n, series.dimension))
    return float(2**series.dimension * series(points).mean())


def rejection_sample(series: ClippedSeries, ceiling: ArrayLike, n: int, random_state: Seed = None) -> Draws:
    """Draw `n` points with density proportional to `series`, from uniform points under `ceiling` (DLS-26).

    The paper's ceiling is one number, H_max, and a draw then takes 2^d H_max / mass proposals on average.
    An array such as `series.ceiling` gives each cell of a grid its own height, which wastes far fewer.

    Examples
    --------
    >>> rejection_sample(ClippedSeries(np.array([0.0, 1.0, 0.0]), np.zeros(3)), 0.5, 10).proposals
    10
    """
    check_sample_size(n)
    require_between("the mass of the series", series.mass)
    rng = np.random.default_rng(random_state)
    heights = np.array(ceiling, dtype=float, ndmin=series.dimension)
    require_between("ceiling", heights.max())
    shares = heights.ravel() / heights.sum()
    proposals_per_draw = 2**series.dimension * heights.mean() / series.mass
    accepted, missing, proposals = [np.empty((0, series.dimension))], n, 0
    while missing:
        size = min(int(1.1 * missing * proposals_per_draw) + 16, _MAX_PROPOSALS_AT_ONCE)
        cells = np.unravel_index(rng.choice(heights.size, size, p=shares), heights.shape)
        points = 2 * (np.column_stack(cells) + rng.random((size, series.dimension))) / heights.shape - 1
        values = series(points)
        if (values > heights[cells] * (1 + 1e-9)).any():
            raise ValueError(f"the series reaches {values.max():g}, above the ceiling")
        kept = np.flatnonzero(rng.random(size) * heights[cells] < values)[:missing]
        accepted.append(points[kept])
        missing -= len(kept)
        proposals += size if missing else int(kept[-1]) + 1
    return Draws(np.concatenate(accepted), proposals)


@dataclass(frozen=True, eq=False)
class Candidate:
    """The density |det A| h(A (x - centre)) / mass, for a series h on the cube and A = `to_cube`.

    It is zero wherever the series was clipped and outside the cube, so its log can be -inf.
    With a `mass` from `estimate_mass` it is the paper's approximate evaluation oracle (DLS-27).

    Examples
    --------
    >>> flat = ClippedSeries(np.array([0.0, 1.0, 0.0]), np.zeros(3))
    >>> Candidate(flat, np.array([10.0]), np.array([[0.5]]), flat.mass).density([[9.0], [13.0]]).tolist()
    [0.25, 0.0]
    """

    series: ClippedSeries
    centre: np.ndarray
    to_cube: np.ndarray
    mass: float

    def log_density(self, x: ArrayLike) -> np.ndarray:
        values = self.series((finite_points(x, len(self.centre)) - self.centre) @ self.to_cube.T)
        with np.errstate(divide="ignore"):
            return np.log(values / self.mass) + np.linalg.slogdet(self.to_cube).logabsdet

    def density(self, x: ArrayLike) -> np.ndarray:
        return np.exp(self.log_density(x))

    def sample(self, n: int, random_state: Seed = None) -> np.ndarray:
        points = rejection_sample(self.series, self.series.ceiling, n, random_state).points
        return self.centre + np.linalg.solve(self.to_cube, points.T).T
