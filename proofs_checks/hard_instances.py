"""Exact mixtures on which statements about moments come closest to failing."""

from math import comb
from typing import Any, Literal, get_args

from sympy import Rational

from symbolic import Gaussian, Mixture
from symbolic.inputs import exact, natural

Direction = Literal["mean", "variance", "both"]
DIRECTIONS: tuple[Direction, ...] = get_args(Direction)


def merging_components(
    k: int, spacing: Any, direction: Direction = "mean", mean: Any = 0, variance: Any = 1
) -> tuple[Gaussian, ...]:
    """k Gaussians on the line that step away from N(mean, variance), and merge as ``spacing`` shrinks.

    With ``direction="both"`` the variance moves by the square of the mean's step, the rate at which either
    can hide the other.

    >>> [(g.mean[0], g.covariance[0]) for g in merging_components(3, 0.5, "both")]
    [(0, 1), (1/2, 5/4), (1, 3/2)]
    """
    if direction not in DIRECTIONS:
        raise ValueError(f"direction must be one of {DIRECTIONS}, not {direction!r}")
    spacing, mean, variance = exact(spacing), exact(mean), exact(variance)
    shift, growth = {"mean": (spacing, 0), "variance": (0, spacing), "both": (spacing, spacing**2)}[direction]
    return tuple(Gaussian(mean + j * shift, variance + j * growth) for j in range(natural(k, "k", 1)))


def moment_matched_pair(
    k: int, spacing: Any, direction: Direction = "mean", mean: Any = 0, variance: Any = 1
) -> tuple[Mixture, Mixture]:
    """Two mixtures of k Gaussians on the line that share no component, but many moments.

    They are the even and the odd terms of a finite difference of order 2k - 1. Their moments agree up to
    degree 2k - 2, and along the variance up to 4k - 3, which is the most possible.

    >>> first, second = moment_matched_pair(2, 1, "variance")
    >>> [p - q for p, q in zip(first.hermite_moments(6), second.hermite_moments(6))]
    [0, 0, 0, 0, 0, 0, -45*X**6/2]
    """
    components = merging_components(2 * natural(k, "k", 1), spacing, direction, mean, variance)
    weights = [Rational(comb(2 * k - 1, j), 4 ** (k - 1)) for j in range(2 * k)]
    return Mixture(weights[::2], components[::2]), Mixture(weights[1::2], components[1::2])
