"""Hermite features of points, and their means over data."""

from functools import lru_cache, partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Array, IntArray, as_points
from ..data import as_rows
from .indices import check_size, level, multi_indices, n_features, positions, runs

BLOCK_CELLS = 2**20  # smaller blocks lose more to Python's overhead than they gain from the cache


def hermite_values(x: ArrayLike, degree: int) -> Array:
    """h_0(x), ..., h_degree(x) along a new first axis, where h_m = He_m / √m!.

    The normalised recurrence √(m+1) h_{m+1} = x h_m − √m h_{m−1} stays finite where He_m overflows.

    >>> hermite_values(3.0, 2).round(4).tolist()
    [1.0, 3.0, 5.6569]
    """
    x = np.asarray(x, dtype=np.float64)
    check_size(1, degree, x.size)
    values = np.empty((degree + 1, *x.shape))
    values[0] = 1
    values[1:2] = x
    for m in range(1, degree):
        following = np.multiply(values[1], values[m], out=values[m + 1, ...])
        following -= m**0.5 * values[m - 1]
        following *= (m + 1) ** -0.5
    return values


def products(table: Array, constant: ArrayLike = 1.0) -> Array:
    """constant · Π_j table[α_j, j] for every multi-index α: shape (degree + 1, d, n) gives (n_features, n).

    Row 0 of the table is taken to be 1.
    """
    degree, n_columns = len(table) - 1, table.shape[1]
    result = np.empty((n_features(n_columns, degree), table.shape[2]))
    result[0] = constant
    for run in runs(n_columns, degree):
        np.multiply(result[run.rests], table[run.power, run.column], out=result[run.indices])
    return result


def hermite_features(x: ArrayLike, degree: int) -> Array:
    """The products h_α(x) = Π_j h_{α_j}(x_j) for |α| ≤ degree, which are orthonormal under N(0, I).

    Costs one multiplication for each entry of the result.

    Parameters
    ----------
    x : array of shape (n, d)
    degree : int
        Highest total degree, inclusive.

    Returns
    -------
    ndarray of shape (n, n_features(d, degree)), in the order of `multi_indices`

    Examples
    --------
    >>> hermite_features([[1.0, 2.0]], 2).round(4).tolist()
    [[1.0, 1.0, 2.0, 0.0, 2.0, 2.1213]]
    """
    x = as_points(x)
    check_size(x.shape[1], degree, len(x))
    return products(hermite_values(x.T, degree)).T


@lru_cache(maxsize=64)
def _pairings(n_columns: int, degree: int) -> list[tuple[slice, IntArray]]:
    """Each feature is a product of features of the two halves of the columns, so none need be formed.

    For each degree: where the first half's features of that degree stand, and the positions of their
    products with the second half's.
    """
    left, found = n_columns // 2, []
    for total in range(degree + 1):
        firsts = np.pad(multi_indices(left, degree)[level(left, total)], [(0, 0), (0, n_columns - left)])
        seconds = np.pad(multi_indices(n_columns - left, degree - total), [(0, 0), (left, 0)])
        found.append((level(left, total), positions(firsts[:, None] + seconds)))
    return found


def block_rows(n_columns: int, degree: int) -> int:
    """How many rows `hermite_sums` and `series` do best to take at once."""
    return max(256, BLOCK_CELLS // (2 * n_features((n_columns + 1) // 2, degree)))


def hermite_sums(x: Array, weights: Array, degree: int) -> Array:
    """Σ_i weights_i h_α(x_i) for one block of rows, by matrix products."""
    table, d = hermite_values(x.T, degree), x.shape[1]
    if d == 1:
        return table[:, 0] @ weights
    firsts, seconds = products(table[:, : d // 2], weights), products(table[:, d // 2 :])
    sums = np.empty(n_features(d, degree))
    for ours, where in _pairings(d, degree):
        sums[where] = np.dot(firsts[ours], seconds[: where.shape[1]].T)
    return sums


def series(coefficients: Array, table: Array) -> Array:
    """`coefficients @ products(table)`, by matrix products."""
    degree, d = len(table) - 1, table.shape[1]
    if d == 1:
        return coefficients @ table[:, 0]
    firsts, seconds = products(table[:, : d // 2]), products(table[:, d // 2 :])
    values = np.zeros(table.shape[2])
    for ours, where in _pairings(d, degree):
        few, matrix, many = firsts[ours], coefficients[where], seconds[: where.shape[1]]
        if len(few) > len(many):
            few, matrix, many = many, matrix.T, few
        values += np.einsum("an,an->n", few, np.dot(matrix, many))
    return values


def hermite_moments(x: Any, degree: int, sample_weight: Any = None) -> Array:
    """The mean of each Hermite feature over the rows, in one pass and O(n · n_features) time.

    Under N(μ, I), entry α is unbiased for μ^α / √α!. One outlier can move it arbitrarily far.

    Parameters
    ----------
    x : array, memory map, data frame, Dask collection or Rows, of shape (n, d)
    degree : int
        Highest total degree, inclusive.
    sample_weight : array of shape (n,), optional

    Returns
    -------
    ndarray of shape (n_features(d, degree),), in the order of `multi_indices`

    Examples
    --------
    Two points match N(0, 1) through degree three only:

    >>> hermite_moments([[-1.0], [1.0]], 4).round(4).tolist()
    [1.0, 0.0, 0.0, 0.0, -0.4082]
    """
    rows = as_rows(x, sample_weight)
    check_size(rows.n_columns, degree, 4 * rows.n_columns)
    sums = rows.reduce(partial(hermite_sums, degree=degree), block_rows=block_rows(rows.n_columns, degree))
    return sums / rows.total_weight
