"""The spectral filter: rows that move a mean must inflate a variance, so cut the tails that do."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import linalg

from ..arrays import Array
from .contamination import check_contamination

BUDGET = 2  # the filter removes at most this many times the corrupted share
SHARE_OF_EXCESS = 0.9  # that one cut removes: the last of it would cost mostly clean rows
STANDARD_ERRORS = 3
DIRECTIONS_AT_ONCE = 32


@dataclass(frozen=True, eq=False)
class Slabs:
    """The rows z with |z · directions[i] − centres[i]| ≤ widths[i] for every i."""

    directions: Array
    centres: Array
    widths: Array

    def keeps(self, z: Array) -> NDArray[np.bool_]:
        """Whether each row lies within every slab."""
        return np.count_nonzero(np.abs(z @ self.directions.T - self.centres) > self.widths, axis=1) == 0


class TailCutter:
    """Row weights, from which tails are cut until a budget is spent.

    Parameters
    ----------
    weights : array of shape (n,)
        Counts: their sum sets the sampling noise.
    contamination : float
    n_features : int
        The dimension in which directions are sought. The worst of many looks inflated even on clean rows.
    reach : float
        The farthest that a clean row may lie along a direction. Rows within it are taken for noise if few.
    """

    def __init__(self, weights: Array, contamination: float, n_features: int, reach: float) -> None:
        self.weights, self.reach = weights.copy(), reach
        self.budget = BUDGET * contamination * weights.sum()
        # Deleting central rows raises the variance of the rest by about their share.
        self.tolerance = BUDGET * contamination + (1 + np.sqrt(n_features / weights.sum())) ** 2 - 1

    def cut(self, values: Array) -> tuple[float, float] | None:
        """If the values' variance is clearly above 1, cut their tails; return the centre and half-width."""
        weights, total = self.weights, self.weights.sum()
        squares = (values - weights @ values / total) ** 2
        excess = weights @ squares / total - 1
        noise = np.sqrt(weights @ np.minimum(squares, self.reach**2) ** 2) / total
        if excess <= self.tolerance + STANDARD_ERRORS * noise:
            return None
        centre = np.quantile(values, 0.5, weights=weights, method="inverted_cdf")
        distances = np.abs(values - centre)
        order = np.argsort(-distances)
        # Rows at one distance stay or go together, so a cut may end only where the distance drops.
        ends = np.flatnonzero(distances[order[1:]] < distances[order[:-1]] * (1 - 1e-9))
        masses = np.cumsum(weights[order])[ends]
        affordable = ends[(masses > 0) & (masses <= self.budget)]
        if not len(affordable):
            return None
        removed = np.cumsum((weights * (squares - 1))[order])[affordable] / total
        # Beyond √n even Chebyshev's inequality expects no clean row.
        enough = (removed >= SHARE_OF_EXCESS * excess) & (distances[order[affordable + 1]] ** 2 <= total)
        end = affordable[enough.argmax() if enough.any() else -1]
        width = distances[order[end : end + 2]].mean()
        self.weights = np.where(distances <= width, weights, 0)
        self.budget -= total - self.weights.sum()
        return float(centre), float(width)


def spectral_filter(
    z: Array, weights: Array, covariance: Array, contamination: float, reach: float = 5.0
) -> Slabs:
    """Slabs within which the rows have at most the given covariance, to within ε and sampling noise.

    If the clean rows are (3ε, δ)-stable after whitening by `covariance`, the mean of the rows kept is within
    O(δ) of theirs (LM-7.6). At most 2ε of the weight is removed, and none if no variance is in excess.
    Costs O(n f²) for f features, then O(f³ + n f) for each of a few dozen steps.

    Parameters
    ----------
    z : array of shape (n, f)
    weights : array of shape (n,)
        How many times each row counts.
    covariance : array of shape (f, f)
        The clean rows' covariance, or an upper bound on it.
    contamination : float
    reach : float
        The farthest, in standard deviations, that a clean row may lie along a direction.

    Examples
    --------
    >>> z = np.random.default_rng(0).standard_normal((2000, 20))
    >>> z[:100, 0] = 6
    >>> kept = spectral_filter(z, np.ones(2000), np.eye(20), 0.05).keeps(z)
    >>> int(kept[:100].sum()), int(kept[100:].sum())  # too few are left to matter
    (2, 1900)
    """
    check_contamination(contamination)
    f = z.shape[1]
    try:
        whitener = linalg.solve_triangular(np.linalg.cholesky(covariance), np.eye(f), lower=True)
    except np.linalg.LinAlgError:
        raise ValueError("The covariance to filter by is not positive definite.") from None
    cutter = TailCutter(weights, contamination, f, reach)
    scatter = _Scatter(z, whitener, weights)
    directions, bounds = [], []
    while contamination:
        variances, axes = linalg.eigh(
            scatter.covariance(cutter.weights), subset_by_index=(max(f - DIRECTIONS_AT_ONCE, 0), f - 1)
        )
        suspects = np.flatnonzero(variances > 1 + cutter.tolerance)[::-1]
        normals, worst = axes[:, suspects].T @ whitener, 0.0
        for excess, normal, values in zip(variances[suspects] - 1, normals, normals @ z.T, strict=True):
            # Milder directions wait for the next step, so that they cannot spend the budget of worse ones.
            if excess >= worst / 4 and (bound := cutter.cut(values)):
                directions.append(normal)
                bounds.append(bound)
                worst = max(worst, excess)
        if not worst:
            break
    return Slabs(np.reshape(directions, (-1, f)), *np.reshape(bounds, (-1, 2)).T)


class _Scatter:
    """The whitened covariance of weighted rows, kept up to date by subtracting the rows that go."""

    def __init__(self, z: Array, whitener: Array, weights: Array) -> None:
        self.z, self.whitener = z, whitener
        self._restart(weights)

    def _restart(self, weights: Array) -> None:
        self.weights, self.origin = weights, weights @ self.z / weights.sum()
        scaled = self.z - self.origin
        scaled *= np.sqrt(weights)[:, None]
        self.first = np.zeros(len(self.whitener))
        self.second = self.whitener @ (scaled.T @ scaled) @ self.whitener.T
        self.trace_at_start = np.trace(self.second)

    def covariance(self, weights: Array) -> Array:
        gone = np.flatnonzero(weights < self.weights)
        rows, lost = (self.z[gone] - self.origin) @ self.whitener.T, self.weights[gone]
        self.weights = weights
        self.first -= lost @ rows
        self.second -= rows.T * lost @ rows
        if np.trace(self.second) < 1e-6 * self.trace_at_start:  # gross outliers took the digits with them
            self._restart(weights)
        mean = self.first / weights.sum()
        return self.second / weights.sum() - np.outer(mean, mean)
