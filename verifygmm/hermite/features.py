"""Hermite features of points, and their means over data."""

from functools import lru_cache, partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Array, IntArray, as_points
from ..data import as_rows
from .indices import check_size, multi_indices, n_features, positions, runs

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
def _positions_of_pairs(left: int, right: int, degree: int) -> IntArray:
    """Where the entries that `hermite_sums` computes stand in the order of the multi-indices."""
    found = []
    for total in range(degree + 1):
        firsts = multi_indices(left, degree)[n_features(left, total - 1) : n_features(left, total)]
        seconds = multi_indices(right, degree - total)
        pairs = np.hstack([firsts.repeat(len(seconds), axis=0), np.tile(seconds, (len(firsts), 1))])
        found.append(positions(pairs))
    return np.concatenate(found)


def hermite_sums(x: Array, weights: Array, degree: int) -> Array:
    """Σ_i weights_i h_α(x_i) for one block of rows, without forming its features.

    Each feature is a product of features of the two halves of the columns, so the sums are matrix products.
    """
    left = x.shape[1] // 2
    table = hermite_values(x.T, degree)
    if left == 0:
        return table[:, 0] @ weights
    right = x.shape[1] - left
    firsts, seconds = products(table[:, :left], weights), products(table[:, left:])
    pieces = [
        firsts[n_features(left, t - 1) : n_features(left, t)] @ seconds[: n_features(right, degree - t)].T
        for t in range(degree + 1)
    ]
    sums = np.empty(n_features(x.shape[1], degree))
    sums[_positions_of_pairs(left, right, degree)] = np.concatenate(pieces, axis=None)
    return sums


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
    block_rows = max(256, BLOCK_CELLS // (2 * n_features((rows.n_columns + 1) // 2, degree)))
    return rows.reduce(partial(hermite_sums, degree=degree), block_rows=block_rows) / rows.total_weight
