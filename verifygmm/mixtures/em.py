"""The two steps of expectation-maximisation, as matrix products on blocks that stay in the cache."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..arrays import Array, IntArray
from ..distributions import GaussianMixture
from ..distributions.mixture import FARTHEST, scaled_exponentials
from .floors import Floors, stiffened

NEGLIGIBLE = 1e-10
LEAST_SHARE = 1e-16  # of a row; less is lost in rounding, and may be subnormal, which is slow
CACHE_CELLS = 2**18


class Assignment(NamedTuple):
    """What a mixture makes of n rows, as arrays of shape (n,), (k, n) and (k, n)."""

    log_density: Array
    responsibilities: Array
    squared_distances: Array

    def within(self, reach: Array) -> Array:
        """The responsibilities, but zero for a row whose squared distance passes every component's reach."""
        return self.responsibilities * (self.squared_distances <= reach[:, None]).any(axis=0)


class Moments(NamedTuple):
    """Weighted sums of 1, x − c and (x − c)(x − c)ᵀ about each component's centre c. They add over blocks."""

    mass: Array
    first: Array
    second: Array

    def times(self, factors: Array) -> "Moments":
        """With every weight of component j multiplied by `factors[j]`."""
        return Moments(
            self.mass * factors, self.first * factors[:, None], self.second * factors[:, None, None]
        )

    def mapped(self, matrices: Array) -> "Moments":
        """With x − c replaced by `matrices[j] @ (x − c)`."""
        first = np.einsum("kde,ke->kd", matrices, self.first)
        return Moments(self.mass, first, matrices @ self.second @ matrices.mT)


def n_parameters(n_components: int, n_columns: int) -> int:
    """How many numbers describe a mixture. One fewer is free, since the weights sum to 1."""
    return n_components * (n_columns + 1) * (n_columns + 2) // 2


def assign(mixture: GaussianMixture, x: Array) -> Assignment:
    """The E step, on rows of shape (n, d). Costs O(n k d²)."""
    k, d = mixture.means.shape
    origin = mixture.means[mixture.weights.argmax(), :, None]
    # A last coordinate of 1 lets one product both centre and whiten, for all components.
    shifts = mixture.whiteners @ (origin - mixture.means[:, :, None])
    maps = np.concatenate([mixture.whiteners, shifts], axis=2)
    distances = np.empty((k, len(x)))
    with np.errstate(over="ignore", invalid="ignore"):
        for rows, columns in _blocks(x, k):
            padded = np.ones((d + 1, columns.shape[1]))
            np.subtract(columns, origin, out=padded[:d])
            z = maps @ padded
            np.einsum("kdn,kdn->kn", z, z, out=distances[:, rows])
    terms = -0.5 * np.fmin(distances, FARTHEST, out=distances)
    terms += mixture.log_peaks[:, None]
    top, scaled = scaled_exponentials(terms)
    total = scaled.sum(axis=0)
    scaled /= total
    return Assignment(top + np.log(total), scaled, distances)


def moments(x: Array, shares: Array, centres: Array) -> Moments:
    """Sum over rows of shape (n, d), of which component j takes `shares[j]`. Costs O(n k d²).

    Sums about each component's own centre keep every digit, however far apart the components lie.
    """
    k, d = centres.shape
    first, second = np.zeros((k, d)), np.zeros((k, d, d))
    counted = shares > LEAST_SHARE
    shares = shares * counted
    for rows, columns in _blocks(x, 2):
        # One by one, since `@` holds the interpreter's lock when its result is small, and `np.dot` does not.
        for j, own in enumerate(shares[:, rows]):
            # Where components lie apart, each has a share in few of the rows.
            chosen = np.flatnonzero(counted[j, rows])
            sparse = 2 * len(chosen) < len(own)
            centred = (columns.take(chosen, axis=1) if sparse else columns) - centres[j, :, None]
            own = own.take(chosen) if sparse else own
            first[j] += np.dot(centred, own)
            second[j] += np.dot(centred * own, centred.T)
    return Moments(shares.sum(axis=1), first, second)


def maximise(sums: Moments, previous: GaussianMixture, floors: Floors | None = None) -> GaussianMixture:
    """The M step, from moments about the means of `previous`."""
    mass = sums.mass + NEGLIGIBLE
    shifts = sums.first / mass[:, None]
    scatter = stiffened(sums.second) - shifts[:, :, None] * sums.first[:, None]
    # A component with too few rows to span the columns borrows the others' shape. The loan fades
    # exponentially with its rows, so one that is well supported may be as narrow as it likes.
    typical = np.einsum("k,kde->de", previous.weights, previous.covariances)
    loan = (0.1 * np.exp(1 - mass / (previous.n_columns + 1)) + NEGLIGIBLE * mass)[:, None, None]
    covariances = (scatter + loan * typical) / (mass[:, None, None] + loan)
    means = previous.means + shifts
    if floors is not None:
        covariances = floors.widened(means, covariances)
    return assembled(mass, means, covariances)


def assembled(masses: Array, means: Array, covariances: Array) -> GaussianMixture:
    """A mixture from computed parts, whatever rounding has done to them."""
    return GaussianMixture(masses / masses.sum(), means, stiffened(covariances + covariances.mT) / 2)


def components(mixture: GaussianMixture, chosen: list[int] | IntArray) -> GaussianMixture:
    """The mixture of the chosen components alone."""
    return assembled(mixture.weights[chosen], mixture.means[chosen], mixture.covariances[chosen])


def _blocks(x: Array, n_copies: int) -> Iterator[tuple[slice, Array]]:
    """Equal runs of rows, as columns, of which this many copies fit in the cache."""
    columns = np.asfortranarray(x).T
    n_blocks = max(1, round(min(len(x) / 512, n_copies * x.size / CACHE_CELLS)))
    step = max(1, -(-len(x) // n_blocks))
    for start in range(0, len(x), step):
        yield slice(start, start + step), columns[:, start : start + step]
