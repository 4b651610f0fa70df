"""Products of Hermite polynomials, and so the covariance of the features from their means (LM-7.5)."""

from functools import lru_cache

import numpy as np
from scipy import sparse
from scipy.special import gammaln

from ..arrays import Array, IntArray
from ..hermite import degree_of, multi_indices, n_features
from ..hermite.indices import factors, level


def _sum_positions(n_columns: int, degree: int) -> IntArray:
    """Entry (a, b) is the position of α + β, for multi-indices up to this degree."""
    columns, roots, lowered = factors(n_columns, 2 * degree)
    raised = np.zeros((n_features(n_columns, 2 * degree - 1), n_columns), dtype=np.intp)
    raised[lowered[roots > 0], columns[roots > 0]] = roots.nonzero()[1]
    f = n_features(n_columns, degree)
    sums = np.tile(np.arange(f), (f, 1))
    for total in range(1, degree + 1):
        at = level(n_columns, total)
        sums[at] = raised[sums[lowered[0, at]], columns[0, at, None]]
    return sums


def root_factorials(n_columns: int, degree: int) -> Array:
    """√α! for each multi-index."""
    return np.exp(gammaln(factors(n_columns, degree).roots ** 2 + 1).sum(axis=0) / 2)


@lru_cache(maxsize=4)
def product_table(n_columns: int, degree: int) -> sparse.csr_array:
    """Row a f + b holds the Hermite coefficients of h_α h_β, for the f features up to this degree.

    He_α He_β = α! β! Σ_γ He_{α+β−2γ} / (γ! (α−γ)! (β−γ)!), where γ counts the factors paired off.
    """
    f, roots = n_features(n_columns, degree), root_factorials(n_columns, 2 * degree)
    sums = _sum_positions(n_columns, degree)
    rows, columns, values = [], [], []
    for paired, size in enumerate(multi_indices(n_columns, degree).sum(axis=1)):
        rest = n_features(n_columns, degree - size)
        whole, unpaired = sums[paired, :rest], sums[:rest, :rest]
        scales = roots[whole] / roots[:rest] ** 2 / roots[paired]
        rows.append(whole[:, None] * f + whole)
        columns.append(unpaired)
        values.append(np.outer(scales, scales) * roots[unpaired])
    entries, *where = (np.concatenate(part, axis=None) for part in (values, rows, columns))
    return sparse.csr_array((entries, tuple(where)), shape=(f * f, len(roots)))


def squared(coefficients: Array, n_columns: int) -> Array:
    """The Hermite coefficients of a polynomial's square.

    >>> squared(np.array([0.0, 1.0]), 1).round(4).tolist()
    [1.0, 0.0, 1.4142]
    """
    table = product_table(n_columns, degree_of(n_columns, len(coefficients)))
    return np.outer(coefficients, coefficients).ravel() @ table


def feature_products(moments: Array, n_columns: int) -> Array:
    """E h_α h_β up to degree m, from the moments up to degree 2m."""
    degree, odd = divmod(degree_of(n_columns, len(moments)), 2)
    if odd:
        raise ValueError(f"The moments must reach an even degree, not {2 * degree + 1}.")
    return (product_table(n_columns, degree) @ moments).reshape(-1, n_features(n_columns, degree))


def feature_covariance(moments: Array, n_columns: int) -> Array:
    """The covariance of the Hermite features up to degree m, from any distribution's moments up to 2m.

    Parameters
    ----------
    moments : array of shape (n_features(d, 2m),)
    n_columns : int

    Returns
    -------
    ndarray of shape (f, f) for f = n_features(d, m), computed in O(f²). The constant's row is zero.

    Examples
    --------
    Under N(1, 1) the first feature is x, of variance 1:

    >>> feature_covariance(np.array([1.0, 1.0, 2**-0.5]), 1).round(9).tolist()
    [[0.0, 0.0], [0.0, 1.0]]
    """
    products = feature_products(moments, n_columns)
    means = moments[: len(products)]
    return products - np.outer(means, means)
