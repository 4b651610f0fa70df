"""The histograms of one region: planned on its sample, and filled from all rows."""

from functools import reduce
from typing import NamedTuple

import numpy as np
from scipy.fft import prev_fast_len

from ..arrays import Array, IntArray
from .cells import Locator, adaptive_edges
from .regions import Region

MOST_NODES = 2**17  # of the joint grid, which bounds the memory and the size of a saved model
MOST_CELLS = 128  # along one of its axes
SPARE_NODES = 27  # across the independent axes, if others are dependent
TAIL_SHARE = 0.75  # over the square of an axis's cells


class Counts(NamedTuple):
    """A fine histogram of each coordinate, a coarse one of them all, and the sum of squared weights."""

    fine: tuple[Array, ...]
    joint: Array
    squared_weight: float


class Binning:
    """The cells of a region that holds about `n_rows` rows. They cover its sample, or reach the `bounds`.

    Attributes
    ----------
    edges : list of d ndarrays
        Of the fine cells.
    joint_edges : list of d ndarrays
        The indices of those that are also edges of the joint grid.
    shape : tuple of d ints
        Of the joint grid.
    walled : ndarray of shape (d, 2)
        Which ends are bounds.
    """

    def __init__(self, region: Region, bounds: Array, n_rows: float) -> None:
        self.region, self.bounds = region, bounds
        frame, ordered = region.view
        self.shape = _grid_shape(region.dependent, n_rows, len(region.sample))

        limits = frame.limits(bounds)
        self.walled = np.isfinite(limits)
        ranges = np.where(self.walled, limits, region.view.ranges())
        ranges += [-1e-14, 1e-14] * (1 + np.abs(ranges))  # keeps the extreme rows inside

        n_cells = 2 ** round(np.log2(np.clip(5 * n_rows**0.4, 256, 4096)))
        self.edges = [
            adaptive_edges(z, low, high, n_cells) for z, (low, high) in zip(ordered, ranges, strict=True)
        ]
        self.joint_edges = list(map(_joint_edges, self.edges, ordered, self.shape))
        self._locators = [Locator(edges) for edges in self.edges]
        # What each fine cell adds to a row's flat index in the joint grid. Out of range, it overshoots.
        self._size = int(np.prod(self.shape))
        strides = self._size // np.cumprod(self.shape)
        self._offsets = [
            np.concatenate([[self._size], np.repeat(np.arange(size) * stride, np.diff(at)), [self._size]])
            for size, stride, at in zip(self.shape, strides, self.joint_edges, strict=True)
        ]

    def count(self, x: Array, weights: Array) -> Counts:
        """The histograms of those rows that are in the region and in range. Costs O(n d²)."""
        cells = list(map(Locator.__call__, self._locators, self.region.view.frame.coordinates(x)))
        if len(cells) == 1:
            (fine,) = self._fine_counts(cells, weights)
            return Counts((fine,), fine.sum(keepdims=True), float(weights @ weights))
        flat = reduce(np.add, map(np.take, self._offsets, cells))
        weights = np.where(flat < self._size, weights, 0)
        joint = _histogram(flat, weights, self._size)[: self._size].reshape(self.shape)
        return Counts(self._fine_counts(cells, weights), joint, float(weights @ weights))

    def _fine_counts(self, cells: list[IntArray], weights: Array) -> tuple[Array, ...]:
        return tuple(_histogram(c, weights, len(e) + 1)[1:-1] for c, e in zip(cells, self.edges, strict=True))


def _histogram(cells: IntArray, weights: Array, size: int) -> Array:
    return np.bincount(cells, weights, size).astype(float, copy=False)  # of no rows, it would be integers


def _joint_edges(edges: Array, ordered: Array, size: int) -> IntArray:
    """Which `size` + 1 of the fine edges bound the joint cells. The end cells take the thin tails as well."""
    tail = int(TAIL_SHARE * len(ordered) / size**2)
    first, last = edges.searchsorted(ordered[[tail, -1 - tail]])
    if last - first < size:
        first, last = 1, len(edges) - 1
    at = np.linspace(first - 1, last, size + 1).round().astype(int)
    at[[0, -1]] = 0, len(edges) - 1
    return at


def _grid_shape(dependent: np.ndarray, n_rows: float, n_sampled: int) -> tuple[int, ...]:
    """Spend the nodes on the dependent axes. The others get a few, for what a sample is too small to see."""
    if len(dependent) == 1:
        return (1,)
    nodes, m = min(MOST_NODES, 64 * n_rows), max(1, dependent.sum())
    spare = (SPARE_NODES if dependent.any() else nodes) ** (1 / max(1, np.sum(~dependent))) - 1
    few = 2 if dependent.all() else max(2, int(min(np.sqrt(n_rows / n_sampled), spare)))
    affordable = (nodes / (few + 1) ** (len(dependent) - m)) ** (1 / m) - 1
    many = prev_fast_len(max(few, int(min(affordable, MOST_CELLS, 4 * n_rows ** (1 / (m + 2))))))
    return tuple(many if is_dependent else few for is_dependent in dependent)
