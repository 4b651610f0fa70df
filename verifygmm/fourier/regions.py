"""Cutting a sample into groups with little between them, so that each is fitted on its own scale."""

from functools import reduce
from typing import NamedTuple, TypeAlias

import numpy as np

from ..arrays import Array
from .clumps import Clumps, find_clumps
from .fence import Fence, find_fence
from .frame import View, ranked_views

LEAST_SHARE = 0.02  # of the sample, on either side of a cut
LEAST_ROWS_PER_COLUMN = 10
VALLEY_DEPTH = 5  # a cut needs peaks on both sides that are this many times as dense as the place it cuts
MOST_REGIONS = 12


class Wall(NamedTuple):
    """The half-space x . normal > offset."""

    normal: Array
    offset: float

    def admits(self, x: Array) -> np.ndarray:
        with np.errstate(over="ignore", invalid="ignore"):  # such rows are in no region's range anyway
            return np.dot(x, self.normal) > self.offset


Border: TypeAlias = Wall | Fence | Clumps


class Region(NamedTuple):
    """A part of space, with the sample's rows in it (less the far ones) and their best view."""

    borders: tuple[Border, ...]
    sample: Array
    view: View

    def select(self, x: Array, weights: Array) -> tuple[Array, Array]:
        """The rows that lie in the region."""
        if not self.borders:
            return x, weights
        inside = np.flatnonzero(reduce(np.logical_and, (border.admits(x) for border in self.borders)))
        return x.take(inside, axis=0), weights.take(inside)


def find_regions(sample: Array, corrupted: float, n_effective: float, bounded: np.ndarray) -> list[Region]:
    """Cut at every deep valley of a coordinate, and set aside far rows and clumps up to a `corrupted` share.

    The sample is worth `n_effective` independent rows. Columns marked in `bounded` stay coordinates.

    Examples
    --------
    >>> x = np.random.default_rng(0).standard_normal((900, 1)) + np.repeat([0, 50, 1000], 300)[:, None]
    >>> [len(region.sample) for region in find_regions(x, 0.05, 900, np.array([False]))]
    [300, 300, 300]
    """
    copies, spare_rows = max(1, len(sample) / n_effective), corrupted * len(sample)
    least = int(max(LEAST_SHARE * len(sample), LEAST_ROWS_PER_COLUMN * sample.shape[1] * copies))
    regions: list[Region] = []
    pending: list[tuple[Array, tuple[Border, ...]]] = [(sample, ())]
    while pending:
        x, borders = pending.pop(0)
        fence = find_fence(x, np.clip(spare_rows / len(x), 0, 0.5), copies)
        kept, far = fence.admits(x), x[:0]
        if not kept.all() and varies(inner := x.compress(kept, axis=0)):
            x, far = inner, x[~kept]
        spare_rows -= len(far)
        views = ranked_views(x, bounded, len(x) / copies)
        if views[0].spans(far).any():  # far rows mostly miss the cells anyway, and need no test of their own
            borders = (*borders, fence)

        clumps = find_clumps(x, views[0].frame, spare_rows, copies)
        cuts: tuple[Border, ...] = (clumps,) if clumps else ()
        if not cuts and len(regions) + len(pending) + 2 <= MOST_REGIONS:
            cuts = _deepest_valley(views, least, copies)
        parts = [(x.compress(cut.admits(x), axis=0), (*borders, cut)) for cut in cuts]
        if parts and all(varies(part) for part, _ in parts):
            pending += parts
            spare_rows -= len(x) - sum(len(part) for part, _ in parts)
        else:
            regions.append(Region(borders, x, views[0]))
    return regions


def varies(x: Array) -> bool:
    """Whether every column takes two values or more, as it must for the rows to have a density."""
    return all((column != column[:1]).any() for column in x.T)


def _deepest_valley(views: list[View], least: int, copies: float) -> tuple[Wall, ...]:
    """The two sides of the deepest valley that has `least` rows on each, if any is deep enough."""
    d, n = views[0].ordered.shape
    lag = int(max(copies, np.sqrt(n * copies) / 8))
    if n <= 2 * least + lag:
        return ()
    z = np.concatenate([view.ordered for view in views])
    starts = np.arange(least, n - least - lag + 1, 1 + lag // 4)
    # Spacings are inverse densities: short ones find a valley, and long, steady ones measure the peaks.
    gaps = (z[:, starts + lag - 1] - z[:, starts - 1]) / lag
    below = np.minimum.accumulate(z[:, starts - 1] - z[:, starts - least], axis=1)
    after = starts[::-1] + lag
    above = np.minimum.accumulate(z[:, after + least - 1] - z[:, after], axis=1)[:, ::-1]
    # A side that is one repeated value is no peak: it has no density to fit.
    depths = gaps * least / np.where(np.minimum(below, above) > 0, np.maximum(below, above), np.inf)
    if depths.max() <= VALLEY_DEPTH * (1 + 7 * copies / lag):  # short spacings are noisy
        return ()
    row, place = np.unravel_index(depths.argmax(), depths.shape)
    valley = z[row, starts[place] - 1 :][: lag + 1]
    middle = valley[np.diff(valley).argmax() :][:2].mean()
    frame = views[row // d].frame
    normal = frame.matrix[row % d]
    offset = middle + normal @ frame.centre
    return Wall(normal, offset), Wall(-normal, -offset)
