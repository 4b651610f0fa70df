"""Cutting a line into cells that follow the data, and finding the cell of a point quickly."""

import numpy as np

from ..arrays import Array, IntArray

RUNS = 16
NARROWEST = 1e-10  # of a run, or the cells around a pole would be finer than floating point
SLOTS_PER_EDGE = 16


def adaptive_edges(values: Array, low: float, high: float, n_cells: int) -> Array:
    """Edges from `low` to `high`, close where the sorted `values` are dense.

    They are equally spaced in Σ_k arcsinh((z - centre_k) / width_k), over runs k of the values that are
    shorter towards the ends. That is smooth, and linear near a run but logarithmic away from it, so that a
    narrow peak gets as many cells as a wide one, and a heavy tail or a gap only a few.

    Examples
    --------
    >>> peaks = np.concatenate([np.linspace(0, 1, 50), np.linspace(1000, 1001, 50)])
    >>> edges = adaptive_edges(peaks, 0, 1001, 100)
    >>> int((edges < 1).sum()) > 10
    True
    """
    values = values[np.diff(values, prepend=-np.inf) > 0]
    ranks = (len(values) - 1) * np.sin(np.linspace(0, np.pi / 2, 2 * RUNS + 1)) ** 2
    quantiles = np.interp(ranks, np.arange(len(values)), values)[:, None]
    centres = quantiles[1::2]
    widths = 2 * np.diff(quantiles[::2], axis=0) + NARROWEST * (1 + np.abs(centres))
    first, last = np.arcsinh(([low, high] - centres) / widths).T
    steps = np.linspace(first, last, 48, axis=1)
    table = np.sort(centres + widths * np.sinh(steps), axis=None).clip(low, high)
    warped = np.arcsinh((table - centres) / widths).sum(axis=0)
    edges = np.interp(np.linspace(warped[0], warped[-1], n_cells + 1), warped, table)
    edges[[0, -1]] = low, high
    return edges


class Locator:
    """`np.searchsorted(edges, z, side="right")`, several times as fast for z of about unit spread.

    A table over the whole line, and one comparison, answer most points. Those in a slot that holds several
    edges are searched for.

    Examples
    --------
    >>> Locator(np.array([0.0, 1.0]))(np.array([-5.0, 0.0, 0.5, 9.0])).tolist()
    [0, 1, 1, 2]
    """

    def __init__(self, edges: Array) -> None:
        self._edges, self._size = np.append(edges, np.inf), SLOTS_PER_EDGE * (len(edges) + 1)
        counts = np.bincount(self._slots(edges), minlength=self._size + 1)
        self._table = np.where(counts > 1, -1, counts.cumsum() - counts)

    def __call__(self, z: Array) -> IntArray:
        cells = self._table.take(self._slots(z))
        cells += z >= self._edges.take(cells)
        crowded = (cells < 0).nonzero()
        cells[crowded] = self._edges.searchsorted(z[crowded], side="right")
        return cells

    def _slots(self, z: Array) -> IntArray:
        squashed = np.abs(z)
        squashed += 1
        np.divide(z, squashed, out=squashed)
        squashed += 1
        squashed *= self._size / 2
        return squashed.astype(np.intp)
