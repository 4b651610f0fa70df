"""The bump b(x) = c0 exp(-x²/(1-x²)) on (-1, 1), and its products of a given half-width."""

import numpy as np
from numpy.typing import ArrayLike

from verifygmm.arrays import Seed
from verifygmm.distributions.density import check_sample_size
from verifygmm.fourier.paper.arguments import finite_points, require_between, require_count


def _profile(x: np.ndarray) -> np.ndarray:
    """The bump divided by its height."""
    square = np.minimum(np.abs(x), 1.0) ** 2
    with np.errstate(divide="ignore"):
        return np.exp(-square / (1 - square))


# Every derivative vanishes at the ends, so equal weights converge faster than any power of the step.
_STEP = 1 / 1024
_NODES = np.arange(_STEP / 2, 1, _STEP)
_WEIGHTS = _profile(_NODES) / _profile(_NODES).sum()
_NEGLIGIBLE_FREQUENCY = 512  # Beyond it the transform is below rounding error, and the nodes would alias.

BUMP_HEIGHT = float(1 / (2 * _STEP * _profile(_NODES).sum()))


def mollifier(x: ArrayLike, width: float = 1.0) -> np.ndarray:
    """The density prod_j b(x_j / width) / width at the rows of `x`, of shape (n, d).

    Examples
    --------
    >>> mollifier([[0.0], [1.0]]).round(6).tolist()
    [0.828569, 0.0]
    """
    require_between("width", width)
    return np.prod(BUMP_HEIGHT / width * _profile(finite_points(x) / width), axis=1)


def mollifier_transform(frequencies: ArrayLike, width: float = 1.0) -> np.ndarray:
    """The integral of mollifier(x) exp(πi<ξ, x>) at the rows ξ of `frequencies`, of shape (n, d).

    It is real, and accurate to about 1e-15. Each distinct coordinate costs 1024 cosines.

    Examples
    --------
    >>> mollifier_transform([[0], [1], [2]]).round(4).tolist()
    [1.0, 0.4065, -0.0965]
    """
    require_between("width", width)
    scaled = np.abs(finite_points(frequencies)) * width
    distinct, position = np.unique(scaled, return_inverse=True)
    factors = np.zeros(len(distinct))
    for i, frequency in enumerate(distinct[distinct < _NEGLIGIBLE_FREQUENCY]):
        factors[i] = np.cos(np.pi * frequency * _NODES) @ _WEIGHTS
    return factors[position].reshape(scaled.shape).prod(axis=1)


def sample_mollifier(n: int, dimension: int, width: float = 1.0, random_state: Seed = None) -> np.ndarray:
    """Draw `n` rows from the mollifier, each coordinate by rejection from the uniform law.

    Examples
    --------
    >>> bool(np.abs(sample_mollifier(100, 2, width=0.1, random_state=0)).max() < 0.1)
    True
    """
    require_between("width", width)
    check_sample_size(n)
    require_count("dimension", dimension)
    rng = np.random.default_rng(random_state)
    draws = np.empty(0)
    while (missing := n * dimension - len(draws)) > 0:
        proposals = rng.uniform(-1, 1, 2 * missing)
        draws = np.append(draws, proposals[rng.random(len(proposals)) < _profile(proposals)][:missing])
    return width * draws.reshape(n, dimension)
