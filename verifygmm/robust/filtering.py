"""The spectral filter: rows that move a mean must inflate a variance, so cut the tails that do."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray
from scipy import linalg

from ..arrays import Array
from .contamination import check_contamination

BUDGET = 2  # the filter removes at most this many times the corrupted share
SHARE_OF_EXCESS = 0.9  # that one cut removes: the last of it would cost mostly clean rows
STANDARD_ERRORS = 3
DIRECTIONS_AT_ONCE = 32
KRYLOV_DEPTH = 5  # finds a variance a fifth above the rest, among thousands


@dataclass(frozen=True, eq=False)
class Slabs:
    """The rows z with |z · directions[i] − centres[i]| ≤ widths[i] for every i."""

    directions: Array
    centres: Array
    widths: Array

    def keeps(self, z: Array) -> NDArray[np.bool_]:
        """Whether each row lies within every slab."""
        within = np.abs(self.directions @ z.T - self.centres[:, None]) <= self.widths[:, None]
        return np.logical_and.reduce(within, axis=0)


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
        order = np.argsort(values)
        centre = values[order[np.searchsorted(np.cumsum(weights[order]), total / 2)]]
        distances = np.abs(values - centre)
        order = order[np.argsort(-distances[order], kind="stable")]  # only merges the two tails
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


class RunningCovariance:
    """The covariance of the rows `z` under weights that change, at a cost only for the rows that do."""

    def __init__(self, z: Array) -> None:
        self.z = z
        self._weights: Array | None = None

    def under(self, weights: Array) -> Array:
        """The covariance when each row counts this many times."""
        if self._weights is None:
            self._weights, self._origin = weights, weights @ self.z / weights.sum()
            scaled = self.z - self._origin
            scaled *= np.sqrt(weights)[:, None]
            self._first, self._second = np.zeros_like(self._origin), scaled.T @ scaled
            self._peak = self._second.diagonal().copy()
            return self._second / weights.sum()
        changed = np.flatnonzero(weights != self._weights)
        rows, gains = self.z[changed] - self._origin, (weights - self._weights)[changed]
        self._weights = weights
        self._first += gains @ rows
        self._second += rows.T * gains @ rows
        centred = self._second - np.outer(self._first, self._first / weights.sum())
        self._peak = np.maximum(self._peak, self._second.diagonal())
        if (centred.diagonal() < 1e-4 * self._peak).any():  # gross outliers took the digits with them
            self._weights = None
            return self.under(weights)
        return centred / weights.sum()


def spectral_filter(
    z: Array | RunningCovariance, weights: Array, covariance: Array, contamination: float, reach: float = 5.0
) -> Slabs:
    """Slabs within which the rows have at most the given covariance, to within ε and sampling noise.

    If the clean rows are (3ε, δ)-stable after whitening by `covariance`, the mean of the rows kept is within
    O(δ) of theirs (LM-7.6). At most 2ε of the weight is removed, and none if no variance is in excess.
    Costs O(n f²) for f features and O(f³), then O(n f + f²) for each of a few dozen steps.

    Parameters
    ----------
    z : array of shape (n, f)
        Or its `RunningCovariance`, which spares a later filter of the same rows the O(n f²).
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
    rows = z if isinstance(z, RunningCovariance) else RunningCovariance(z)
    f = rows.z.shape[1]
    try:
        root = linalg.cholesky(covariance, lower=True)
    except np.linalg.LinAlgError:
        raise np.linalg.LinAlgError("The covariance to filter by is not positive definite.") from None
    cutter = TailCutter(weights, contamination, f, reach)
    directions, bounds = [], []
    while contamination:
        variances, axes = _widest_axes(rows.under(cutter.weights), root)
        suspects = np.flatnonzero(variances > 1 + cutter.tolerance)[::-1]
        normals, worst = axes[:, suspects].T, 0.0
        for excess, normal, values in zip(variances[suspects] - 1, normals, normals @ rows.z.T, strict=True):
            # Milder directions wait for the next step, so that they cannot spend the budget of worse ones.
            if excess >= worst / 4 and (bound := cutter.cut(values)):
                directions.append(normal)
                bounds.append(bound)
                worst = max(worst, excess)
        if not worst:
            break
    return Slabs(np.reshape(directions, (-1, f)), *np.reshape(bounds, (-1, 2)).T)


def _widest_axes(covariance: Array, root: Array) -> tuple[Array, Array]:
    """The largest variances relative to root rootᵀ, in rising order, and their directions as columns.

    Among many features they are sought in a block Krylov space, for O(f²) and not O(f³).
    """
    f = len(root)
    solve = partial(linalg.solve_triangular, root, lower=True, check_finite=False)
    basis = np.eye(f)
    if f > KRYLOV_DEPTH * DIRECTIONS_AT_ONCE:
        blocks = [np.random.default_rng(0).standard_normal((f, DIRECTIONS_AT_ONCE))]
        for _ in range(KRYLOV_DEPTH):
            blocks.append(np.linalg.qr(solve(covariance @ solve(blocks[-1], trans="T")))[0])
        basis = np.linalg.qr(np.hstack(blocks[1:]))[0]
    normals = solve(basis, trans="T")
    variances, axes = np.linalg.eigh(normals.T @ covariance @ normals)
    return variances[-DIRECTIONS_AT_ONCE:], normals @ axes[:, -DIRECTIONS_AT_ONCE:]
