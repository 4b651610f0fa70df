"""Copies of a row, and heavy weights, which add to the counts but not to the evidence."""

import numpy as np

from ..arrays import Array

FINE_LEVELS = 256  # a column with more distinct values, and no grid, is continuous
SPARSE = 100  # grid points for each distinct row, above which rows seldom meet by chance


def merge_copies(x: Array, weights: Array, steps: Array) -> tuple[Array, Array, float]:
    """The distinct rows, their weights as multiples of the typical row's, and that row's weight.

    On a coarse grid with these `steps`, equal rows are independent observations, and nothing is merged.

    Examples
    --------
    >>> x = np.random.default_rng(0).standard_normal((500, 2)).repeat(3, axis=0)
    >>> rows, weights, copies = merge_copies(x, np.ones(1500), np.zeros(2))
    >>> len(rows), float(weights.sum()), copies
    (500, 500.0, 3.0)
    """
    if (weights == 1).all() and len(np.unique(x[:, 0])) == len(x):
        return x, weights, 1.0
    as_bytes = np.ascontiguousarray(x).view(f"V{x[0].nbytes}")[:, 0]
    _, firsts, members = np.unique(as_bytes, return_index=True, return_inverse=True)
    levels = np.array([len(np.unique(column)) for column in x.T])
    continuous = (levels > FINE_LEVELS) & (steps == 0)
    if not continuous.any() and np.log(levels).sum() < np.log(SPARSE * len(firsts)):
        return x, weights, 1.0
    merged = np.bincount(members, weights)
    # One row may hold most of the weight, as a pile-up does, and is not typical for that.
    halfway = np.quantile(merged, 0.5, weights=merged, method="inverted_cdf")
    typical = float(min(halfway, np.quantile(merged, 0.9, method="lower")))
    return x[firsts], merged / typical, typical
