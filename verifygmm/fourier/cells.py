"""Cutting a line into cells that follow the data, and finding the cell of a point quickly."""

import numpy as np

from ..arrays import Array, IntArray

ANCHORS = 16
TABLE_SIZE = 2**15


def adaptive_edges(values: Array, low: float, high: float, n_cells: int) -> Array:
    """Edges from `low` to `high`, close where the sorted `values` are dense.

    They are equally spaced in Σ_k arcsinh((z - centre_k) / width_k), over groups k of equally many values.
    That is smooth, and linear near a group but logarithmic away from it, so that a narrow peak gets as many
    cells as a wide one, and a heavy tail or a gap only a few.

    Examples
    --------
    >>> peaks = np.concatenate([np.linspace(0, 1, 50), np.linspace(1000, 1001, 50)])
    >>> edges = adaptive_edges(peaks, 0, 1001, 100)
    >>> int((edges < 1).sum()) > 10
    True
    """
    values = values[np.diff(values, prepend=-np.inf) > 0]
    groups = min(ANCHORS, len(values) - 1)
    limits = values[np.linspace(0, len(values) - 1, groups + 1).astype(int)]
    centres = values[np.linspace(0, len(values) - 1, 2 * groups + 1)[1::2].astype(int), None]
    widths = 2 * np.diff(limits)[:, None]
    ends = np.arcsinh(([low, high] - centres) / widths)
    table = np.sort(centres + widths * np.sinh(np.linspace(*ends.T, 48, axis=1)), axis=None)
    warped = np.arcsinh((table - centres) / widths).sum(axis=0)
    edges = np.interp(np.linspace(warped[0], warped[-1], n_cells + 1), warped, table)
    edges[[0, -1]] = low, high
    # Around a pole, cells would be narrower than floating point can tell.
    edges[1:] += np.cumsum(np.maximum(8 * np.spacing(np.abs(edges[1:]) + 1e-3) - np.diff(edges), 0))
    return edges


class Locator:
    """`np.searchsorted(edges, z, side="right")`, several times as fast for z of about unit spread.

    A table over the whole line answers most points. Those in a slot that holds an edge are searched for.

    Examples
    --------
    >>> Locator(np.array([0.0, 1.0]))(np.array([-5.0, 0.0, 0.5, 9.0])).tolist()
    [0, 1, 1, 2]
    """

    def __init__(self, edges: Array) -> None:
        self.edges = edges
        slots = np.sort(_slots(edges))
        runs = np.diff(slots, prepend=0, append=TABLE_SIZE + 1)
        self.table = np.repeat(np.arange(len(edges) + 1), runs)
        self.table[slots] = -1

    def __call__(self, z: Array) -> IntArray:
        cells = self.table.take(_slots(z))
        unsure = np.flatnonzero(cells < 0)
        cells[unsure] = np.searchsorted(self.edges, z[unsure], side="right")
        return cells


def _slots(z: Array) -> IntArray:
    squashed = np.abs(z)
    squashed += 1
    np.divide(z, squashed, out=squashed)
    squashed += 1
    squashed *= TABLE_SIZE / 2
    return squashed.astype(np.intp)
