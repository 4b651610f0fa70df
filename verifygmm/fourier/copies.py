"""Copies of a row, which add to the counts but not to the evidence, and must not pass for peaks."""

import numpy as np

from ..arrays import Array

FINE_LEVELS = 256  # with fewer, the rows that share a level of a rounded column swamp any copies


def equally_weighted(x: Array, weights: Array, most_rows: int) -> Array:
    """Each row repeated in proportion to its weight.

    >>> equally_weighted(np.array([[5.0], [7.0]]), np.array([1.0, 2.0]), 100).tolist()
    [[5.0], [7.0], [7.0]]
    """
    size = min(max(round(weights.sum()), len(x)), most_rows)
    if size == len(x) and (weights == weights[0]).all():
        return x
    ends = np.round(np.cumsum(weights) * (size / weights.sum())).astype(int)
    return np.repeat(x, np.diff(ends, prepend=0), axis=0)


def copy_rate(x: Array, steps: Array) -> float:
    """The share of pairs of rows that are copies. They agree in every column, so take the least tied one."""
    rates = []
    for column, step in zip(x.T, steps, strict=True):
        if not step or len(np.unique(column)) > FINE_LEVELS:
            rates.append(tie_rate(np.sort(column)))
            if rates[-1] == 0:
                break
    return min(rates, default=0.0)


def tie_rate(ordered: Array) -> float:
    """The share of pairs among sorted values that are equal, beyond chance.

    Values stored with few digits agree by chance as often as they differ by one in the last digit.

    >>> tie_rate(np.repeat(np.arange(100.0), 5)), round(tie_rate(np.repeat(np.arange(100.0) ** 2, 5)), 3)
    (0.0, 0.008)
    """
    if (ordered[1:] > ordered[:-1]).all():
        return 0.0
    values, counts = np.unique(ordered, return_counts=True)
    gaps, inner = np.diff(values), counts[1:-1]  # the ends lack a neighbour
    by_chance = (counts[1:] * counts[:-1]) @ (gaps < 1.5 * gaps.min(initial=np.inf))
    return float(max(0, inner @ (inner - 1) - by_chance) / len(ordered) ** 2)


def is_table_of_counts(x: Array, steps: Array) -> bool:
    """Whether the rows list adjacent points of a grid once each, so that their weights count observations."""
    if not steps.all():
        return False
    points = np.round((x - x[0]) / steps)
    distinct = np.unique(points, axis=0)  # sorted, so that neighbours in the last column follow one another
    adjacent = (np.diff(distinct, axis=0) == np.eye(len(steps))[-1]).all(axis=1)
    return len(distinct) == len(x) and 2 * adjacent.sum() >= len(x)
