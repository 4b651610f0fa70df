"""Cutting a sample into groups with little between them, so that each is fitted on its own scale."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Array
from .fence import within_fence
from .frame import Frame, View, column_frame, ranked_views

LEAST_SHARE = 0.02  # of the sample, on either side of a cut
LEAST_ROWS_PER_COLUMN = 10
VALLEY_DEPTH = 5  # a cut needs peaks on both sides that are this many times as dense as the place it cuts
MOST_REGIONS = 12


@dataclass(frozen=True, eq=False)
class Region:
    """An intersection of half-spaces, with the sample's rows in it (less the far ones) and their best view.

    Each wall is a frame of one coordinate, which is positive inside.
    """

    walls: tuple[Frame, ...]
    sample: Array
    view: View

    def select(self, x: Array, weights: Array) -> tuple[Array, Array]:
        """The rows that lie in the region."""
        for wall in self.walls:
            inside = np.flatnonzero(wall.coordinates(x)[0] > 0)
            x, weights = x.take(inside, axis=0), weights[inside]
        return x, weights


def find_regions(sample: Array, far_share: float, n_effective: float, bounded: np.ndarray) -> list[Region]:
    """Fence off at most `far_share` of the sample, and cut the rest wherever a coordinate has a deep valley.

    The sample is worth `n_effective` independent rows. Columns marked in `bounded` stay coordinates.

    Examples
    --------
    >>> x = np.random.default_rng(0).standard_normal((900, 1)) + np.repeat([0, 50, 1000], 300)[:, None]
    >>> [len(region.sample) for region in find_regions(x, 0.05, 900, np.array([False]))]
    [300, 300, 300]
    """
    copies, far_rows = max(1, len(sample) / n_effective), far_share * len(sample)
    least = int(max(LEAST_SHARE * len(sample), LEAST_ROWS_PER_COLUMN * sample.shape[1] * copies))
    regions: list[Region] = []
    pending: list[tuple[Array, tuple[Frame, ...]]] = [(sample, ())]
    while pending:
        x, walls = pending.pop(0)
        kept = within_fence(column_frame(x).coordinates(x), min(far_rows / len(x), 0.5), copies)
        if not kept.all() and varies(inner := x.compress(kept, axis=0)):
            x, far_rows = inner, far_rows - (len(x) - len(inner))
        views = ranked_views(x, bounded, len(x) / copies)
        wall = _deepest_valley(views, least, copies)
        if wall and len(regions) + len(pending) + 2 <= MOST_REGIONS:
            sides = [(x[w.coordinates(x)[0] > 0], (*walls, w)) for w in (wall, wall.then(-np.eye(1)))]
            if all(varies(side) for side, _ in sides):
                pending += sides
                continue
        regions.append(Region(walls, x, views[0]))
    return regions


def varies(x: Array) -> bool:
    """Whether every column takes two values or more, as it must for the rows to have a density."""
    return all((column != column[:1]).any() for column in x.T)


def _deepest_valley(views: list[View], least: int, copies: float) -> Frame | None:
    """The wall through the deepest valley with `least` rows on both sides, if any is deep enough."""
    d, n = views[0].ordered.shape
    lag = int(max(copies, np.sqrt(n * copies) / 8))
    if n <= 2 * least + lag:
        return None
    z = np.concatenate([view.ordered for view in views])
    starts = np.arange(least, n - least - lag + 1, 1 + lag // 4)
    # Spacings are inverse densities: short ones find a valley, and long, steady ones measure the peaks.
    gaps = (z[:, starts + lag - 1] - z[:, starts - 1]) / lag
    below = np.minimum.accumulate(z[:, starts - 1] - z[:, starts - least], axis=1)
    after = starts[::-1] + lag
    above = np.minimum.accumulate(z[:, after + least - 1] - z[:, after], axis=1)[:, ::-1]
    # A side that is one repeated value is no peak: it has no density to fit.
    depths = gaps * least / np.where(np.minimum(below, above) > 0, np.maximum(below, above), np.inf)
    if depths.max() <= VALLEY_DEPTH * (1 + 4 * copies / lag):  # short spacings are noisy
        return None
    row, place = np.unravel_index(depths.argmax(), depths.shape)
    valley = z[row, starts[place] - 1 :][: lag + 1]
    middle = valley[np.diff(valley).argmax() :][:2].mean()
    frame, axis = views[row // d].frame, row % d
    return Frame(frame.points(middle * np.eye(d)[:, [axis]])[0], frame.matrix[[axis]])
