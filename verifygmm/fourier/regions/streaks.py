"""Separating rows that crowd into thin places, such as a line or many small clumps.

Left in, they put spikes in every marginal, whose product spreads them along the axes. The joint grid is too
coarse to take that back.
"""

from typing import NamedTuple

import numpy as np
from scipy.ndimage import uniform_filter
from scipy.special import kl_div

from ...arrays import Array, IntArray
from .bins import Bins
from .lots import by_lot
from .views import View

ROWS_PER_CELL = 4
CONTRAST = 1.5  # a crowded cell holds more than this multiple of the level around it,
SIGNIFICANCE = 2.5  # by this many standard errors
STEPS = 4
LEAST_GAIN = 0.15  # in log likelihood per column and allowed row; the corners of a clean sample gain less
NOISE_GAIN = 30


class Streaks(NamedTuple):
    """A grid, and the share of each cell's rows that is background. `gain` is in log likelihood."""

    bins: Bins
    background: Array
    gain: float

    def admits(self, x: Array) -> np.ndarray:
        """Which rows go to the background."""
        z = self.bins.frame.coordinates(x)
        return by_lot(self.background.take(_cells(self.bins, z, len(self.background))), z)


def find_streaks(x: Array, view: View, most_share: float, copies: float = 1) -> Streaks | None:
    """The cells that are far fuller than their neighbours, unless their excess is slight or is not light.

    Each independent row may appear `copies` times. Costs O(n d²).

    Examples
    --------
    >>> x = np.random.default_rng(0).random((10_000, 3))
    >>> find_streaks(x, View.of(x), 0.1) is None
    True
    >>> x[:500] = x[:500, :1]
    >>> kept = find_streaks(x, View.of(x), 0.1).admits(x)
    >>> kept[:500].mean().round(1).item(), kept[500:].mean().round(1).item()
    (0.2, 1.0)
    """
    n, d = len(x) / copies, x.shape[1]
    k = round((n / ROWS_PER_CELL) ** (1 / d))
    bins = Bins(view, np.arange(1, k) / k)
    cells = _cells(bins, bins.frame.coordinates(x), k)
    counts = clipped = np.bincount(cells, minlength=k**d).reshape((k,) * d) / copies
    for _ in range(STEPS):  # crowded cells raise the level around them, less with each step
        level = uniform_filter(clipped, 7 if d == 2 else 3).clip(1e-3)
        clipped = np.where(counts > CONTRAST * level + SIGNIFICANCE * np.sqrt(level) + 1, level, counts)
    gain = kl_div(counts, clipped).sum()
    if clipped.sum() < (1 - most_share) * n or gain < LEAST_GAIN * d * most_share * n + NOISE_GAIN:
        return None
    background = np.divide(clipped, counts, out=np.ones_like(counts), where=counts > 0)
    return Streaks(bins, background, 2 * gain)  # the local level hides part of the gain over one group


def _cells(bins: Bins, z: Array, k: int) -> IntArray:
    return np.ravel_multi_index(tuple(bins.locate(z)), (k,) * len(z))
