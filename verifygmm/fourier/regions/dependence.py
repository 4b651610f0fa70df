"""Which coordinates depend on one another, judged from the histogram of each pair."""

from itertools import combinations

import numpy as np

from ...arrays import Array, IntArray
from .bins import Bins
from .views import View

MOST_BINS = 32
SIGNIFICANCE = 3.5  # standard errors
EXTREME_SHARE = 0.02  # at each end of a coordinate


class BinnedSample:
    """A sample worth `n_effective` rows, in bins of each coordinate that hold fewer rows towards the ends.

    Attributes
    ----------
    size : int
        The bins of each coordinate: 8, 16 or 32.
    bins : ndarray of shape (d, n)

    Examples
    --------
    >>> x = np.random.default_rng(0).standard_normal((1000, 3))
    >>> x[:, 2] += x[:, 0] ** 2
    >>> BinnedSample(x, View.of(x), len(x)).dependent_axes().tolist()
    [True, False, True]
    """

    def __init__(self, x: Array, view: View, n_effective: float) -> None:
        self.view = view
        self.size = k = min(max(2 ** round(0.375 * np.log2(n_effective)), 8), MOST_BINS)
        self.bins = Bins(view, levels(k)).locate(view.frame.coordinates(x))

    def dependent_axes(self) -> np.ndarray:
        """The coordinates that a chi-squared test, at any resolution, finds dependent on another."""
        pairs, _, tables = self._pair_tables(self.bins, self.size)
        # A halo is too faint for those tests, but its rows are extreme in several coordinates at once.
        ends = np.searchsorted(levels(self.size), EXTREME_SHARE) + 1
        extreme = np.r_[:ends, -ends:0]
        both, by_chance = (
            t[:, extreme[:, None], extreme].sum(axis=(1, 2)) for t in (tables, _product(tables))
        )
        found = both > by_chance + SIGNIFICANCE * np.sqrt(by_chance + 1)
        while (k := tables.shape[1]) > 2:
            expected = _product(tables)
            statistic = ((tables - expected) ** 2 / (expected + 1)).sum(axis=(1, 2))
            freedom = (expected / (expected + 1)).sum(axis=(1, 2)) * (1 - 1 / k) ** 2
            found |= statistic > freedom + SIGNIFICANCE * np.sqrt(2 * freedom + 4)
            tables = tables[:, ::2] + tables[:, 1::2]
            tables = tables[:, :, ::2] + tables[:, :, 1::2]
        return np.bincount(pairs[found].ravel(), minlength=len(self.bins)) > 0

    def surprises(self) -> Array:
        """For each row, how much fuller its cells are than under independence, as a sum of logs."""
        _, cells, tables = self._pair_tables(self.bins // 2, self.size // 2)
        expected = _product(tables)
        noise = 3 * (np.sqrt(expected) + 1)
        return np.sum(list(map(np.take, np.log((tables + noise) / (expected + noise)), cells)), axis=0)

    @staticmethod
    def _pair_tables(bins: IntArray, k: int) -> tuple[IntArray, list[IntArray], IntArray]:
        pairs = np.array(list(combinations(range(len(bins)), 2)))
        cells = [k * bins[i] + bins[j] for i, j in pairs]
        return pairs, cells, np.reshape([np.bincount(c, minlength=k * k) for c in cells], (-1, k, k))


def levels(k: int) -> Array:
    """The quantile levels between `k` bins."""
    return np.sin(np.arange(1, k) * np.pi / (2 * k)) ** 2


def _product(tables: IntArray) -> Array:
    """The tables with the same margins whose axes are independent."""
    return tables.sum(axis=2, keepdims=True) * (tables.sum(axis=1, keepdims=True) / tables[0].sum())
