"""Choosing linear coordinates in which a sample is as nearly independent as it can be made."""

from typing import NamedTuple

import numpy as np

from ...arrays import Array
from ..frame import Frame, column_frame, middles_and_spreads
from ..unmixing import bounded_whitener, unmixing

RADIUS = 3  # per coordinate, beyond which a point has no more say in the choice of a frame
END_ROWS = 10
SHARP_END = 0.2  # in spreads; an end whose last rows lie within this may be a true edge


class View(NamedTuple):
    """A frame, and each coordinate of a sample in it, sorted."""

    frame: Frame
    ordered: Array

    @classmethod
    def of(cls, x: Array, frame: Frame | None = None) -> "View":
        """The view of `x` in a frame, which is by default that of its columns."""
        frame = frame or column_frame(x)
        return cls(frame, np.sort(frame.coordinates(x)))

    def standardised(self) -> "View":
        """The same directions, with a median of 0 and, if they are normal, a variance near 1."""
        middles, spreads = middles_and_spreads(self.ordered)
        return View(self.frame.scaled(middles, spreads), (self.ordered - middles[:, None]) / spreads[:, None])

    def ranges(self) -> Array:
        """Each coordinate's range, of shape (d, 2). It goes on past an end where the rows thin out."""
        inner = min(int(np.sqrt(self.ordered.shape[1]) / 2), END_ROWS)
        ends = self.ordered[:, [0, -1]]
        reach = ends - self.ordered[:, [inner, -1 - inner]]
        return ends + np.where(np.abs(reach) > SHARP_END, reach.clip(-1, 1), 0)

    def spans(self, x: Array) -> np.ndarray:
        """Which rows lie within the range of every coordinate."""
        z = self.frame.coordinates(x).T
        low, high = self.ranges().T
        return np.all((low <= z) & (z <= high), axis=1)


def ranked_views(x: Array, columns: View, bounded: np.ndarray, n_effective: float) -> list[View]:
    """The columns, their whitening and their independent components, least total entropy first.

    Frames of equal volume differ in that total by the mutual information of their coordinates, which is
    what is left to learn in d dimensions, at a much slower rate than in one. A column marked in `bounded`
    stays a coordinate. Costs O(n d² + d n log n).

    Examples
    --------
    >>> square = np.random.default_rng(0).random((5000, 2))
    >>> x = square @ [[2.0, 1.0], [1.0, 2.0]]
    >>> z = ranked_views(x, View.of(x), np.zeros(2, bool), len(x))[0].frame.coordinates(x)
    >>> np.abs(np.corrcoef(z, square.T)[:2, 2:]).max(axis=0).round(2).tolist()
    [1.0, 1.0]
    """
    d, views = x.shape[1], [columns]
    if d > 1 and n_effective >= 5 * d and not bounded.all():
        z = columns.frame.coordinates(x)
        matrices = [white := bounded_whitener(_drawn_in(z), bounded)]
        if not bounded.any():
            matrices.append(unmixing(_drawn_in(white @ z)) @ white)
        views += [View.of(x, columns.frame.then(matrix)).standardised() for matrix in matrices]
    # Each frame has d (d - 1) / 2 more parameters than the one before, at Schwarz's price.
    penalties = np.arange(len(views)) * d * (d - 1) / 4 * np.log(n_effective) / n_effective
    return [views[i] for i in np.argsort(penalties + [_entropy(view) for view in views], kind="stable")]


def _drawn_in(z: Array) -> Array:
    """Far points moved in along their directions, or a few in a heavy tail would decide everything."""
    return z / np.sqrt(np.maximum((z * z).sum(axis=0) / (RADIUS**2 * len(z)), 1))


def _entropy(view: View) -> float:
    """The entropy, up to a constant, of the product of the coordinates' laws, from their spacings."""
    n = view.ordered.shape[1]
    lag = int(np.ceil(np.sqrt(n) / 2))
    ranks = np.arange(0, n, 1 + lag // 8)
    low, high = view.ordered.take([ranks - lag, ranks + lag], axis=1, mode="clip").swapaxes(0, 1)
    return np.log(high - low + 1e-300).mean(axis=1).sum() - view.frame.log_volume
