"""The mean and the covariance of corrupted rows, with errors that do not grow with the dimension."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse.linalg import LinearOperator, eigsh
from scipy.special import chdtri

from ..arrays import Array, frozen_copy
from ..data import Rows, as_rows, check_columns_vary
from .contamination import check_contamination
from .filtering import TailCutter, spectral_filter

FARTHEST = 1e60  # cells are drawn in to this many typical deviations, so that their powers stay finite
CONCENTRATION_STEPS = 3
MOST_WITHOUT_COVARIANCE = 0.2  # a clump of over 21% has a kurtosis below the Gaussian's


def robust_mean(
    X: Any, contamination: float = 0.05, *, covariance: ArrayLike | None = None, sample_weight: Any = None
) -> Array:
    """The mean of the rows that the spectral filter keeps. The rows are held in memory.

    With a known `covariance` and Gaussian tails its error is O(ε √log(1/ε)) standard deviations (LM-7.6).
    With an upper bound on the covariance, and any tails, it is O(√ε) (LM-7.7). Costs O(n d² + d³).

    Parameters
    ----------
    X : array or data frame of shape (n, d)
    contamination : float
        An upper bound on the corrupted share ε.
    covariance : array of shape (d, d), or a number σ² that stands for σ² I, optional
        Without it, the clean rows are taken to be Gaussian and are filtered as in `robust_covariance`.
    sample_weight : array of shape (n,), optional

    Examples
    --------
    >>> x = np.random.default_rng(0).standard_normal((20_000, 2))
    >>> x[:1000] = 8
    >>> np.abs(robust_mean(x, 0.05, covariance=1)).round(1).tolist()
    [0.0, 0.0]
    """
    check_contamination(contamination)
    rows = as_rows(X, sample_weight).as_counts()
    if covariance is None:
        return _fit_gaussian(rows, contamination)[0]
    bound, d = frozen_copy(covariance, "covariance"), rows.n_columns
    bound = bound * np.eye(d) if bound.ndim == 0 else bound
    if bound.shape != (d, d) or not np.allclose(bound, bound.T, atol=0):
        raise ValueError(f"The covariance must be a number or a symmetric matrix of shape ({d}, {d}).")
    x, weights, centre = _centred(rows)
    kept = spectral_filter(x, weights, bound, contamination).keeps(x)
    return centre + np.average(x, axis=0, weights=weights * kept)


def robust_covariance(X: Any, contamination: float = 0.05, *, sample_weight: Any = None) -> Array:
    """The covariance of Gaussian rows, of which a share up to `contamination` (0.2 at most) is corrupted.

    Whitened Gaussian rows give every quadratic polynomial a known variance. This filters by the polynomial
    whose variance is most in excess, whitens again, and repeats. The error is O(ε log(1/ε)) in the Frobenius
    norm after whitening. Each step costs O(n d²), and the rows are held in memory.

    Examples
    --------
    >>> x = np.random.default_rng(0).standard_normal((20_000, 2))
    >>> x[:1000] = 8
    >>> np.abs(robust_covariance(x, 0.05)).round(1).tolist()
    [[1.0, 0.0], [0.0, 1.0]]
    """
    check_contamination(contamination)
    return _fit_gaussian(as_rows(X, sample_weight).as_counts(), contamination)[1]


def _centred(rows: Rows) -> tuple[Array, Array, Array]:
    """All rows less their median, their weights, and the median."""
    x, weights = rows.subsample(rows.n_rows, np.random.default_rng(0))
    step = max(len(x) // 4096, 1)
    centre = np.median(x[::step], axis=0)
    x = x - centre
    limit = FARTHEST * np.quantile(np.abs(x[::step]), 0.5, axis=0)
    limit[limit == 0] = FARTHEST
    return np.clip(x, -limit, limit, out=x), weights, centre


def _fit_gaussian(rows: Rows, contamination: float) -> tuple[Array, Array]:
    d, n = rows.n_columns, rows.total_weight
    if contamination > MOST_WITHOUT_COVARIANCE:
        raise ValueError(
            f"With an unknown covariance, contamination must be at most {MOST_WITHOUT_COVARIANCE}, "
            f"not {contamination}. RobustGaussianMixture takes up to 0.5."
        )
    if rows.n_rows <= d:
        raise ValueError(f"A covariance of {d} columns needs at least {d + 1} rows, not {rows.n_rows}.")
    x, weights, centre = _centred(rows)
    check_columns_vary(x[:: max(len(x) // max(4096, 4 * d), 1)] + centre, rows.labels, rows.precision)
    weights = weights * _not_gross(x, weights, contamination)
    cutter = TailCutter(weights, contamination, d * (d + 3) // 2, reach=d + 2 * np.log(n))
    while True:
        x, cutter.weights = x[cutter.weights > 0], cutter.weights[cutter.weights > 0]
        shares = cutter.weights / cutter.weights.sum()
        mean, covariance, whitener = _moments(x, shares)
        if not contamination or not cutter.cut(_most_variable_quadratic((x - mean) @ whitener, shares)):
            return centre + mean, covariance


def _not_gross(x: Array, weights: Array, contamination: float) -> NDArray[np.bool_]:
    """False for rows far outside the most central ones. In a small sample they would mask each other."""
    n, d = weights.sum(), x.shape[1]
    spare = max((1 - contamination) * n - d, 1)
    z = x / np.maximum(np.quantile(np.abs(x[:: max(len(x) // 4096, 1)]), 0.75, axis=0), 1 / FARTHEST)
    for _ in range(CONCENTRATION_STEPS):
        squares = np.einsum("nd,nd->n", z, z)
        central = squares <= np.quantile(squares, 1 - contamination, weights=weights, method="inverted_cdf")
        mean, _, whitener = _moments(x, weights * central / (weights @ central))
        z = (x - mean) @ whitener
    # Trimming shrinks the covariance, and a sample not much taller than wide understates it further.
    return central | (np.einsum("nd,nd->n", z, z) <= 2 * (n / spare) ** 2 * chdtri(d, 0.1 / n))


def _moments(x: Array, shares: Array) -> tuple[Array, Array, Array]:
    """The mean, the covariance, and a matrix that whitens centred rows from the right."""
    mean = shares @ x
    scaled = (x - mean) * np.sqrt(shares)[:, None]
    covariance = scaled.T @ scaled
    scales = np.sqrt(np.maximum(covariance.diagonal(), FARTHEST**-2))
    variances, axes = np.linalg.eigh(covariance / scales / scales[:, None])
    # Beside a gross outlier the other directions round to nothing, so their variances get a floor.
    return mean, covariance, axes / scales[:, None] / np.sqrt(np.maximum(variances, 1e-13))


def _most_variable_quadratic(z: Array, shares: Array) -> Array:
    """The values of a·z + zᵀ B z / √2 for the unit (a, B) of most variance, which is 1 for Gaussian rows."""
    d = z.shape[1]

    def values(packed: Array) -> Array:
        raw = z @ packed[:d] + np.einsum("nd,nd->n", z @ packed[d:].reshape(d, d), z) / np.sqrt(2)
        return raw - shares @ raw

    def covariance_times(packed: Array) -> Array:
        weighted = z.T * (shares * values(packed))
        return np.concatenate([weighted.sum(axis=1), (weighted @ z).ravel() / np.sqrt(2)])

    size = d + d * d
    start = np.random.default_rng(0).standard_normal(size)
    operator = LinearOperator((size, size), covariance_times, dtype=np.float64)
    return values(eigsh(operator, k=1, v0=start, ncv=min(size, 8), tol=0.05)[1][:, 0])
