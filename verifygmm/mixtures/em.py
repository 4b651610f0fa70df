"""The two steps of expectation-maximisation, and an accelerated loop around any such step."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..distributions import GaussianMixture
from ..distributions.mixture import CACHE_CELLS, scaled_exponentials
from .floors import Floors

NEGLIGIBLE = 1e-10
LONGEST_LEAP = 0.5  # in standard deviations of the component that moves most


class Assignment(NamedTuple):
    """What a mixture makes of n rows: arrays of shape (n,), (k, n) and (k, n)."""

    log_density: Array
    responsibilities: Array
    squared_distances: Array


class Moments(NamedTuple):
    """Weighted sums of 1, x − c and (x − c)(x − c)ᵀ about each component's centre c. They add over blocks."""

    mass: Array
    first: Array
    second: Array


def n_parameters(n_components: int, n_columns: int) -> int:
    """The number of free parameters of a mixture with full covariances."""
    return n_components * (n_columns + 1) * (n_columns + 2) // 2 - 1


def assign(mixture: GaussianMixture, x: Array) -> Assignment:
    """The E step."""
    distances = mixture._blockwise(lambda z: np.fmin(np.einsum("kdn,kdn->kn", z, z), 1e300), x)
    terms = -0.5 * distances
    terms += (mixture._log_peaks + mixture._log_weights)[:, None]
    top, scaled = scaled_exponentials(terms)
    total = scaled.sum(axis=0)
    scaled /= total
    return Assignment(top + np.log(total), scaled, distances)


def moments(x: Array, shares: Array, centres: Array) -> Moments:
    """Sum over rows of shape (n, d), of which component j takes `shares[j]`. Costs O(n k d²)."""
    k, d = centres.shape
    first, second = np.zeros((k, d)), np.zeros((k, d, d))
    step = max(256, CACHE_CELLS // centres.size)
    roots = np.sqrt(shares * (shares > 1e-100))
    for start in range(0, len(x), step):
        rows = slice(start, start + step)
        centred = np.ascontiguousarray(x[rows].T) - centres[:, :, None]
        centred *= roots[:, None, rows]
        first += (centred @ roots[:, rows, None])[:, :, 0]
        second += centred @ centred.mT
    return Moments(shares.sum(axis=1), first, second)


def maximise(sums: Moments, previous: GaussianMixture, floors: Floors | None = None) -> GaussianMixture:
    """The M step, from moments about the means of `previous`."""
    mass = sums.mass + NEGLIGIBLE
    shifts = sums.first / mass[:, None]
    scatter = sums.second - shifts[:, :, None] * sums.first[:, None]
    # A component with too few rows to span the columns borrows the others' shape. The loan fades
    # exponentially with its rows, so a well-supported one may be as narrow as it likes.
    typical = np.tensordot(previous.weights, previous.covariances, 1)
    loan = (0.1 * np.exp(1 - mass / (previous.n_columns + 1)) + NEGLIGIBLE * mass)[:, None, None]
    covariances = (scatter + loan * typical) / (mass[:, None, None] + loan)
    means = previous.means + shifts
    if floors is not None:
        covariances = floors.widened(means, covariances)
    return GaussianMixture(mass / mass.sum(), means, (covariances + covariances.mT) / 2)


def converge(
    step: Callable[[GaussianMixture], GaussianMixture], mixture: GaussianMixture, tolerance: float, steps: int
) -> tuple[GaussianMixture, bool]:
    """Repeat `step` at most `steps` times, until its fixed point seems within `tolerance` (Fisher metric).

    After every second step it leaps to where they are heading (SQUAREM; Varadhan and Roland, 2008).
    Returns the last result of `step`, and whether that converged.
    """
    path = [mixture]
    for _ in range(steps):
        mixture = step(path[-1])
        path.append(mixture)
        if len(path) == 3:
            first, second = (_displacement(a, b, mixture) for a, b in zip(path, path[1:], strict=False))
            lengths = [np.sqrt(mixture.weights @ (v**2).sum(axis=1)) for v in (first, second, second - first)]
            # Steps that shrink by a ratio r add up to 1 / (1 − r) times the first.
            stride = max(1.0, lengths[0] / max(lengths[2], NEGLIGIBLE))
            if stride * lengths[1] < tolerance:
                return mixture, True
            longest = LONGEST_LEAP / np.linalg.norm(first, axis=1).max()
            path = [_leap(path, min(stride, longest))]
    return mixture, False


def _displacement(start: GaussianMixture, end: GaussianMixture, frame: GaussianMixture) -> Array:
    """Each component's change, as a row of coordinates in which its Fisher information is the identity."""
    weight = (end.weights - start.weights) / np.maximum(start.weights, end.weights)
    mean = frame.whiteners @ (end.means - start.means)[:, :, None]
    shape = frame.whiteners @ (end.covariances - start.covariances) @ frame.whiteners.mT / np.sqrt(2)
    return np.column_stack([weight, mean[:, :, 0], shape.reshape(len(weight), -1)])


def _leap(path: list[GaussianMixture], stride: float) -> GaussianMixture:
    """Follow the parabola through three iterates; stride 1 is the last of them."""
    while stride > 1.1:
        blend = [(1 - stride) ** 2, 2 * stride * (1 - stride), stride**2]
        parameters = zip(*((m.weights, m.means, m.covariances) for m in path), strict=True)
        try:
            return GaussianMixture(*(np.tensordot(blend, values, 1) for values in parameters))
        except ValueError:  # it overshot to a negative weight or variance
            stride = (stride + 1) / 2
    return path[-1]
