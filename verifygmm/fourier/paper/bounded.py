"""learn-bounded: the learner for densities that live in the ball of radius 1/2 (DLS-12, DLS-14)."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from verifygmm.arrays import Seed
from verifygmm.fourier.paper.arguments import finite_points, require_between, require_count
from verifygmm.fourier.paper.mollifier import sample_mollifier
from verifygmm.fourier.paper.series import ClippedSeries, empirical_coefficients

MAIN_LOBE = 1.6  # The bump's transform first vanishes just below this frequency.


class Parameters(NamedTuple):
    """The half-width γ, the cutoff T, the error η allowed per coefficient, and the rows needed."""

    width: float
    cutoff: int
    tolerance: float
    n_rows: int


def hoeffding_size(tolerance: float, failure: float) -> int:
    """Rows that bring one coefficient within `tolerance`, except with probability `failure` (DLS-13).

    Hoeffding's inequality bounds the real and the imaginary part by tolerance / √2 each.

    Examples
    --------
    >>> hoeffding_size(0.1, 0.05)
    1753
    """
    require_between("tolerance", tolerance)
    require_between("failure", failure, 0, 1)
    return math.ceil(4 * math.log(4 / failure) / tolerance**2)


def printed_parameters(dimension: int, accuracy: float, scale: float, failure: float = 0.1) -> Parameters:
    """The paper's settings for L1 error ε = `accuracy`, when shifts up to κ = `scale` move at most ε/2.

    γ = κ/√d, T = (4d² ln²(d/γ) + ln²(8/ε))/γ and η² = ε²/(8 (2T + 1)^d).

    Examples
    --------
    >>> printed_parameters(1, accuracy=0.1, scale=0.025).cutoff
    2946
    """
    require_count("dimension", dimension)
    require_between("accuracy", accuracy, 0, 0.5)
    require_between("scale", scale, 0, accuracy)
    require_between("failure", failure, 0, 1)
    width = scale / math.sqrt(dimension)
    cutoff = math.ceil(
        ((2 * dimension * math.log(dimension / width)) ** 2 + math.log(8 / accuracy) ** 2) / width
    )
    count = (2 * cutoff + 1) ** dimension
    tolerance = accuracy / math.sqrt(8 * count)
    return Parameters(width, cutoff, tolerance, hoeffding_size(tolerance, failure / count))


def learn_bounded(
    x: ArrayLike, width: float, cutoff: int | None = None, random_state: Seed = None
) -> ClippedSeries:
    """Add a draw from the mollifier to each row, estimate the low frequencies, and clip their sum at zero.

    Costs O(n (2 cutoff + 1)^d).

    Parameters
    ----------
    x : array of shape (n, d)
        Rows within distance 1/2 of the origin.
    width : float
        The mollifier's half-width, below 1/2.
    cutoff : int, optional
        The highest frequency along each axis. The default keeps the main lobe of the mollifier's
        transform; `printed_parameters` gives the paper's far larger value.

    Examples
    --------
    >>> x = np.random.default_rng(0).uniform(0, 0.5, (20_000, 1))
    >>> learn_bounded(x, width=0.05, random_state=0)([[-0.25], [0.25]]).round().tolist()
    [0.0, 2.0]
    """
    x = finite_points(x)
    require_between("width", width, 0, 0.5)
    if len(outside := np.flatnonzero(np.linalg.norm(x, axis=1) > 0.5)):
        raise ValueError(
            f"row {outside[0]} lies outside the ball of radius 1/2; learn_density takes any rows"
        )
    smoothed = x + sample_mollifier(len(x), x.shape[1], width, random_state)
    coefficients = empirical_coefficients(
        smoothed, math.ceil(MAIN_LOBE / width) if cutoff is None else cutoff
    )
    return ClippedSeries(coefficients.real, coefficients.imag)
