"""Finding a place between two groups of rows where a coordinate's density is low."""

from typing import NamedTuple

import numpy as np

from ...arrays import Array
from .lots import by_lot
from .views import View

FLOOR = 5  # a valley's floor reaches as far as the density stays within this factor of its lowest


class Wall(NamedTuple):
    """The half-space x . normal > offset, which fades in over a `width` so that it leaves no cliff."""

    normal: Array
    offset: float
    width: float

    def admits(self, x: Array) -> np.ndarray:
        with np.errstate(over="ignore", invalid="ignore"):  # such rows are in no region's range anyway
            heights = np.dot(x, self.normal)
            if not self.width:
                return heights > self.offset
            ramp = ((heights - self.offset) / self.width + 0.5).clip(0, 1)
        return by_lot(ramp * ramp * (3 - 2 * ramp), ramp[None])


def find_valley(views: list[View], least_rows: int, depth: float, copies: float = 1) -> Wall | None:
    """A wall in the deepest valley that has `least_rows` on each side, if both are `depth` times as dense.

    A side's density is its geometric mean over the rows, which neither a pole nor another valley sways.
    Each independent row may appear `copies` times. Costs O(d √n) for each view.

    Examples
    --------
    >>> x = np.append(np.linspace(0, 1, 100), np.linspace(5, 6, 100))[:, None]
    >>> int(find_valley([View.of(x)], 10, depth=3).admits(x).sum())
    100
    """
    d, n = views[0].ordered.shape
    lag = int(max(copies, np.sqrt(n * copies) / 8))
    stride = 1 + lag // 2
    margin = -(-least_rows // stride)
    # Spacings are inverse densities. The i-th spans `lag` rows from row i * stride.
    lows = np.concatenate([view.ordered[:, :-lag:stride] for view in views])
    highs = np.concatenate([view.ordered[:, lag::stride] for view in views])
    spacings = highs - lows
    if spacings.shape[1] <= 2 * margin:
        return None
    depths = _log_depths(spacings)[:, margin:-margin]
    row, place = np.unravel_index(depths.argmax(), depths.shape)
    if depths[row, place] <= np.log(depth * (1 + 7 * copies / lag)):  # short spacings are noisy
        return None
    place += margin

    banks = np.flatnonzero(np.r_[True, spacings[row, 1:-1] * FLOOR < spacings[row, place], True])
    first, last = banks[banks < place][-1] + 1, banks[banks > place][0] - 1
    low, high = highs[row, first], lows[row, last]
    frame, ordered = views[row // d]
    if low >= high:  # the floor is one gap, and the wall stands in its middle
        valley = ordered[row % d, place * stride :][: lag + 1]
        low = high = valley[np.diff(valley).argmax() :][:2].mean()
    normal = frame.matrix[row % d]
    return Wall(normal, (low + high) / 2 + normal @ frame.centre, high - low)


def _log_depths(spacings: Array) -> Array:
    """Each log spacing, less the larger of the means of those before it and of those after it."""
    counted = spacings > 0  # one repeated value is no peak: it has no density to fit
    logs = np.log(spacings + ~counted)
    sums, counts = logs.cumsum(axis=1), counted.cumsum(axis=1)
    with np.errstate(divide="ignore", invalid="ignore"):
        before, after = (sums - logs) / (counts - 1), (sums[:, -1:] - sums) / (counts[:, -1:] - counts)
    return np.where(
        counted & (counts > 1) & (counts < counts[:, -1:]), logs - np.maximum(before, after), -np.inf
    )
