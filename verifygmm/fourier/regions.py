"""Cutting a sample into groups with next to nothing between them, so that each is fitted on its own scale."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from ..arrays import Array
from .fence import within_fence
from .frame import Frame, column_frame, independent_frame

LEAST_SHARE = 0.02  # of the sample, on either side of a cut
LEAST_ROWS_PER_COLUMN = 10
VALLEY_DEPTH = 5  # a cut needs peaks on both sides that are this many times as dense as the place it cuts
MAX_CUTS = 4  # in succession


@dataclass(frozen=True, eq=False)
class Region:
    """An intersection of half-spaces, with the sample's rows in it (less the far ones) and their frame.

    Each wall is a frame of one coordinate, which is positive inside.
    """

    walls: tuple[Frame, ...]
    sample: Array
    frame: Frame

    def select(self, x: Array, weights: Array) -> tuple[Array, Array]:
        """The rows that lie in the region."""
        for wall in self.walls:
            inside = np.flatnonzero(wall.coordinates(x)[0] > 0)
            x, weights = x.take(inside, axis=0), weights[inside]
        return x, weights


def find_regions(sample: Array, far_rows: float, n_effective: float, bounded: np.ndarray) -> list[Region]:
    """Fence off at most `far_rows` of the sample, and cut the rest wherever a coordinate has a deep valley.

    The sample is worth `n_effective` independent rows. Columns marked in `bounded` stay coordinates.

    Examples
    --------
    >>> x = np.random.default_rng(0).standard_normal((900, 1)) + np.repeat([0, 50, 1000], 300)[:, None]
    >>> [len(region.sample) for region in find_regions(x, 45, 900, np.array([False]))]
    [300, 300, 300]
    """
    copies = max(1, len(sample) / n_effective)
    least = int(max(LEAST_SHARE * len(sample), LEAST_ROWS_PER_COLUMN * sample.shape[1] * copies))
    regions = []
    pending: list[tuple[Array, tuple[Frame, ...]]] = [(sample, ())]
    while pending:
        x, walls = pending.pop()
        kept = within_fence(column_frame(x).coordinates(x), min(far_rows / len(x), 0.5), copies)
        x, far_rows = x.compress(kept, axis=0), far_rows - np.count_nonzero(~kept)
        columns = column_frame(x)
        frame = independent_frame(x, columns, bounded, len(x) / copies)
        wall = _valley(x, dict.fromkeys([frame, columns]), least, copies) if len(walls) < MAX_CUTS else None
        if wall is None:
            regions.append(Region(walls, x, frame))
        else:
            above = wall.coordinates(x)[0] > 0
            pending += [(x[above], (*walls, wall)), (x[~above], (*walls, wall.then(-np.eye(1))))]
    return regions


def _valley(x: Array, frames: Iterable[Frame], least: int, copies: float) -> Frame | None:
    """The wall through the deepest valley of any coordinate, if it is deep enough."""
    lag = int(max(copies, np.sqrt(len(x) * copies) / 8))
    deepest, wall = VALLEY_DEPTH * (1 + 4 * copies / lag), None  # short spacings are noisy
    for frame in frames if len(x) > 2 * least + lag else ():
        for axis, z in enumerate(np.sort(frame.coordinates(x))):
            # Spacings are inverse densities: short ones for the valley, and long, steady ones for the peaks.
            peaks = (z[least - 1 :] - z[: 1 - least]) / least
            below, above = np.minimum.accumulate(peaks), np.minimum.accumulate(peaks[::-1])[::-1]
            starts = slice(least - 1, len(z) - least - lag + 1)
            gaps = (z[lag:] - z[:-lag])[starts] / lag
            depths = gaps / np.maximum(np.maximum(below[: len(gaps)], above[-len(gaps) :]), 1e-300)
            if depths.max() > deepest:
                deepest, first = depths.max(), starts.start + depths.argmax()
                widest = first + np.diff(z[first : first + lag + 1]).argmax()
                middle = np.eye(len(frame.centre))[:, [axis]] * (z[widest] + z[widest + 1]) / 2
                wall = Frame(frame.points(middle)[0], frame.matrix[[axis]])
    return wall
