"""The two properties that define the paper's classes: shift-invariance and the weight of the tails."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike
from scipy import integrate, optimize

from verifygmm.arrays import Seed
from verifygmm.distributions import Density
from verifygmm.fourier.paper.arguments import finite_points, require_between, require_count

TailBound = Callable[[float], float]
"""A non-increasing g with Pr[|x - mean| > t] <= g(t)."""

_LENGTHS = 8
_RANDOM_DIRECTIONS = 16
_POWERS_OF_TWO = 2.0 ** np.arange(-500, 500)


def shift_invariance(
    density: Density,
    scale: float,
    direction: ArrayLike | None = None,
    n: int = 50_000,
    random_state: Seed = None,
) -> float:
    """SI(f, v, κ): the largest L1 distance between f and its shifts by at most κ along v, divided by κ.

    Each distance is 2 E (1 - f(x + shift)/f(x))₊ over `n` draws, at eight lengths up to κ = `scale`.
    Without a direction it is the worst of the axes and 16 random ones, which estimates SI(f, κ) from below.

    Examples
    --------
    The standard normal law has 2φ(0) = 0.798 at small scales:

    >>> from verifygmm.distributions import GaussianMixture
    >>> normal = GaussianMixture(np.ones(1), np.zeros((1, 1)), np.ones((1, 1, 1)))
    >>> round(shift_invariance(normal, 0.01, random_state=0), 1)
    0.8
    """
    require_between("scale", scale)
    require_count("n", n)
    rng = np.random.default_rng(random_state)
    x = density.sample(n, rng)
    d = x.shape[1]
    if direction is None:
        directions = np.vstack([np.eye(d), rng.standard_normal((_RANDOM_DIRECTIONS * (d > 1), d))])
    else:
        directions = finite_points(np.atleast_2d(direction), d)
        require_between("the length of direction", float(np.linalg.norm(directions)))
    units = directions / np.linalg.norm(directions, axis=1, keepdims=True)
    here = density.log_density(x)

    def distance(shift: np.ndarray) -> float:
        return float(-2 * np.expm1(np.minimum(density.log_density(x + shift) - here, 0)).mean())

    lengths = scale * np.arange(1, _LENGTHS + 1) / _LENGTHS
    return max(distance(length * unit) for unit in units for length in lengths) / scale


def tail_radius(tail: TailBound, mass: float) -> float:
    """g⁻¹(ε): the least radius outside which the bound leaves at most `mass`.

    Examples
    --------
    >>> round(tail_radius(lambda t: 2.0**-t, 1 / 8), 9)
    3.0
    """
    require_between("mass", mass, 0, 1)
    high = next((float(t) for t in _POWERS_OF_TWO if tail(t) <= mass), None)
    if high is None:
        raise ValueError(f"the tail bound never falls to {mass:g}")
    if high == _POWERS_OF_TWO[0]:
        return 0.0
    return optimize.bisect(lambda t: 1 if tail(t) > mass else -1, high / 2, high, xtol=high * 1e-14)


def tail_integral(tail: TailBound | Density, n: int = 200_000, random_state: Seed = None) -> float:
    """I_g, the integral of g(√z) over z > 0, for a tail bound g or for the exact tail of a density.

    For a density it equals E|x - mean|² (DLS-17), which is estimated from `n` draws.

    Examples
    --------
    >>> round(tail_integral(lambda t: np.exp(-t)), 9)
    2.0
    """
    if not callable(tail):
        return float(tail.sample(n, random_state).var(axis=0).sum())
    unit = tail_radius(tail, 0.25) or 1.0
    total = 0.0
    for limits in ((0, 1), (1, np.inf)):
        value, _, _, *trouble = integrate.quad(
            lambda s: 2 * s * tail(unit * s), *limits, limit=200, full_output=True
        )
        if trouble:
            raise ValueError("the tail integral does not converge: the bound must fall faster than 1/t²")
        total += value
    return total * unit**2


def log_concave_tail(dimension: int, distortion: float = 1.0) -> TailBound:
    """min(1, exp(1 - t/√(Cd))), a bound for every log-concave density with variances at most C (DLS-34).

    Examples
    --------
    >>> round(tail_integral(log_concave_tail(2)), 6)
    10.0
    """
    require_count("dimension", dimension)
    require_between("distortion", distortion)
    return lambda t: float(np.exp(min(0.0, 1 - t / np.sqrt(distortion * dimension))))
