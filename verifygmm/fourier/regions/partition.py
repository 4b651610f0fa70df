"""Cutting a sample into groups with little between them, so that each is fitted on its own scale."""

from collections.abc import Callable
from typing import Protocol

import numpy as np

from ...arrays import Array
from ..frame import select, varies
from .clumps import find_clumps
from .fence import find_fence
from .minority import SLACK, Minority, find_minority
from .region import Region
from .streaks import Streaks, find_streaks
from .valleys import Wall, find_valley
from .views import View, ranked_views

LEAST_SHARE = 0.02  # of the sample, on either side of a valley
LEAST_ROWS_PER_COLUMN = 5
MOST_GROUPS = 12
LIGHT_SHARES = 0.01, 0.2  # the least and the most that a group which overlaps the bulk is allowed
VALLEY_DEPTH = 3.5  # both sides of a cut are this many times as dense as the place that it cuts
DIP_DEPTH = 1.7  # enough among three dependent coordinates, since each side may have a better frame
GULF_DEPTH = 50  # so deep a valley is cut before outliers and frames are looked for


class Border(Protocol):
    def admits(self, x: Array) -> np.ndarray:
        """Which rows lie on its first side."""


class Partition:
    """A tree of cuts, planned on a sample, that sends any row to one region or sets it aside.

    Part 0 is all of space, and the i-th cut splits an earlier part into parts 2i + 1 and 2i + 2.

    Parameters
    ----------
    sample : ndarray of shape (n, d)
    corrupted : float
        The largest share of it that may be set aside.
    n_effective : float
        How many independent rows it is worth.
    bounded : ndarray of shape (d,)
        The columns that must stay coordinates.

    Examples
    --------
    >>> x = np.random.default_rng(0).standard_normal((900, 1)) + np.repeat([0, 50, 1000], 300)[:, None]
    >>> [len(region.sample) for region in Partition(x, 0.05, 900, np.array([False])).regions.values()]
    [300, 300, 300]
    """

    def __init__(self, sample: Array, corrupted: float, n_effective: float, bounded: np.ndarray) -> None:
        n, d = sample.shape
        self.regions: dict[int, Region] = {}
        self._cuts: list[tuple[int, Border]] = []
        self._bounded, self._copies, self._spare_rows = bounded, max(1, n / n_effective), corrupted * n
        self._least_rows = int(max(LEAST_SHARE * n, LEAST_ROWS_PER_COLUMN * d * self._copies))
        self._light_rows = max(corrupted, LIGHT_SHARES[0]) * n
        self._pending = [(0, np.asfortranarray(sample))]
        self._groups = 1
        while self._pending:
            self._examine(*self._pending.pop(0))

    def split(self, x: Array, weights: Array) -> list[tuple[Array, Array]]:
        """The rows of each region, with their weights."""
        parts = [(np.asfortranarray(x), weights)]
        even = bool(self._cuts) and (weights == weights[:1]).all()  # then any of the weights will do
        for parent, border in self._cuts:
            x, weights = parts[parent]
            admitted = border.admits(x)
            for rows in np.flatnonzero(admitted), np.flatnonzero(~admitted):
                parts.append((x.T.take(rows, axis=1).T, weights[: len(rows)] if even else weights.take(rows)))
        return [parts[part] for part in self.regions]

    def _examine(self, part: int, x: Array) -> None:
        """Cut a part in the first way that applies, or make it a region."""
        fence = find_fence(x, min(max(self._spare_rows / len(x), 0), 0.5), self._copies)
        kept, far = fence.admits(x), x[:0]
        if not kept.all() and varies(near := select(x, kept)):
            x, far = near, select(x, ~kept)
            self._spare_rows -= len(far)
        columns = View.of(x)
        # A side that is too heavy to be set aside can look for its own frame and clumps.
        gulf = self._valley([columns], GULF_DEPTH, int(self._spare_rows) + 1)
        views = [columns] if gulf else ranked_views(x, columns, self._bounded, len(x) / self._copies)
        if len(far) and views[0].spans(far).any():  # else they miss the cells, and need no test of their own
            part = self._add_cut(part, fence)

        clumps = None if gulf else find_clumps(x, views[0].frame, self._spare_rows, self._copies)
        if clumps and varies(rest := select(x, clumps.admits(x))):
            self._spare_rows -= len(x) - len(rest)
            self._pending.append((self._add_cut(part, clumps), rest))
            return

        if self._divide(part, x, gulf or self._valley(views, VALLEY_DEPTH)):
            return
        part, bulk = self._separate(part, Region.of(x, self._bounded, self._copies, views[0]))
        if bulk.dependent.sum() < 3 or not self._divide(part, bulk.sample, self._valley(views, DIP_DEPTH)):
            self.regions[part] = bulk

    def _divide(self, part: int, x: Array, wall: Wall | None) -> bool:
        """Whether a wall cuts the part into two groups, which then wait to be examined."""
        sides = self._cut(part, x, wall) if wall else []
        self._pending += sides
        self._groups += bool(sides)
        return bool(sides)

    def _separate(self, part: int, region: Region) -> tuple[int, Region]:
        """Make a region of each light group that overlaps the bulk, and return what is left."""
        (n, d), bounded, copies = region.sample.shape, self._bounded, self._copies
        share = min(self._light_rows / n, LIGHT_SHARES[1])
        if d == 1 or share * n < 2 * LEAST_ROWS_PER_COLUMN * d * copies:
            return part, region
        finders: list[Callable[[Region], Streaks | Minority | None]] = [
            lambda bulk: find_streaks(bulk.sample, bulk.view, SLACK * share, copies),
            lambda bulk: find_minority(bulk, share, bounded, copies),
        ]
        while found := [(border, find) for find in finders if (border := find(region))]:
            border, find = max(found, key=lambda pair: pair[0].gain)
            if not (sides := self._cut(part, region.sample, border)):
                break
            (part, region), light = ((side, Region.of(x, bounded, copies)) for side, x in sides)
            self.regions.update([light])
            finders.remove(find)
        return part, region

    def _valley(self, views: list[View], depth: float, least_rows: int = 0) -> Wall | None:
        if self._groups == MOST_GROUPS:
            return None
        return find_valley(views, max(least_rows, self._least_rows), depth, self._copies)

    def _cut(self, part: int, x: Array, border: Border) -> list[tuple[int, Array]]:
        """The two new parts and their rows, or no cut if one of them would have no density."""
        admitted = border.admits(x)
        sides = select(x, admitted), select(x, ~admitted)
        return list(enumerate(sides, self._add_cut(part, border))) if all(map(varies, sides)) else []

    def _add_cut(self, part: int, border: Border) -> int:
        self._cuts.append((part, border))
        return 2 * len(self._cuts) - 1
