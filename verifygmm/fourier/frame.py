"""Linear coordinates in which the rows are as nearly independent as they can be made."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from .unmixing import bounded_whitener, unmixing

FARTHEST = 1e30  # coordinates stop here, so that their powers do not overflow
FARTHEST_BOUND = 1e6  # in spreads; the tails put less mass than rounding error beyond it
RADIUS = 3  # per coordinate, beyond which a point has no more say in the choice of a frame
SCALING_ROWS = 1024


@dataclass(frozen=True, eq=False)
class Frame:
    """The coordinates z = matrix (x - centre). Points x have shape (n, d), and z has shape (d, n)."""

    centre: Array
    matrix: Array

    def coordinates(self, x: Array) -> Array:
        offsets = np.subtract(x.T, self.centre[:, None], order="C")
        limit = FARTHEST / float(np.abs(self.matrix).max())
        return np.dot(self.matrix, offsets.clip(-limit, limit, out=offsets))

    def points(self, z: Array) -> Array:
        return (np.linalg.inv(self.matrix) @ z).T + self.centre

    def then(self, matrix: Array) -> "Frame":
        """The frame whose coordinates are `matrix @ z`."""
        return Frame(self.centre, matrix @ self.matrix)

    def scaled(self, middles: Array, spreads: Array) -> "Frame":
        """The frame whose coordinates are `(z - middles) / spreads`."""
        return Frame(self.points(middles[:, None])[0], self.matrix / spreads[:, None])

    def limits(self, bounds: Array) -> Array:
        """Each coordinate's range, of shape (d, 2), if every bounded column is a coordinate of its own."""
        scales = np.where(np.isfinite(bounds), self.matrix.diagonal()[:, None], 1)
        limits = (bounds - self.centre[:, None]) * scales
        return np.where(np.abs(limits) < FARTHEST_BOUND, limits, [-np.inf, np.inf])


class View(NamedTuple):
    """A frame, and each coordinate of a sample in it, sorted."""

    frame: Frame
    ordered: Array

    def spans(self, x: Array) -> np.ndarray:
        """Which rows lie within the sample's range in every coordinate."""
        z = self.frame.coordinates(x)
        return np.all((self.ordered[:, :1] <= z) & (z <= self.ordered[:, -1:]), axis=0)


def column_frame(x: Array) -> Frame:
    """The columns themselves, with a median near 0 and, if they are normal, a variance near 1."""
    middles, spreads = _middles_and_spreads(x.T)
    return Frame(middles, np.diag(1 / spreads))


def ranked_views(x: Array, bounded: np.ndarray, n_effective: float) -> list[View]:
    """The columns, their whitening and their independent components, least total entropy first.

    Frames of equal volume differ in that total by the mutual information of their coordinates, which is
    what is left to learn in d dimensions, at a much slower rate than in one. A column marked in `bounded`
    stays a coordinate. Costs O(n d² + d n log n).

    Examples
    --------
    >>> square = np.random.default_rng(0).random((5000, 2))
    >>> x = square @ [[2.0, 1.0], [1.0, 2.0]]
    >>> z = ranked_views(x, np.zeros(2, bool), len(x))[0].frame.coordinates(x)
    >>> np.abs(np.corrcoef(z, square.T)[:2, 2:]).max(axis=0).round(2).tolist()
    [1.0, 1.0]
    """
    d, columns = x.shape[1], column_frame(x)
    z = columns.coordinates(x)
    frames = [columns]
    if d > 1 and n_effective >= 5 * d and not bounded.all():
        white = bounded_whitener(_drawn_in(z), bounded)
        frames.append(_standardised(columns.then(white), x))
        if not bounded.any():
            frames.append(_standardised(columns.then(unmixing(_drawn_in(white @ z)) @ white), x))

    views = [View(frame, np.sort(frame.coordinates(x))) for frame in frames]
    # Each frame has d (d - 1) / 2 more parameters than the one before, at Schwarz's price.
    penalties = np.arange(len(views)) * d * (d - 1) / 4 * np.log(n_effective) / n_effective
    return [views[i] for i in np.argsort(penalties + [_entropy(view) for view in views], kind="stable")]


def _standardised(frame: Frame, x: Array) -> Frame:
    return frame.scaled(*_middles_and_spreads(frame.coordinates(x)))


def _middles_and_spreads(z: Array) -> tuple[Array, Array]:
    some = np.sort(z[:, :: 1 + z.shape[1] // SCALING_ROWS])
    n = some.shape[1]
    low, middle, high = some[:, [n // 6, n // 2, -1 - n // 6]].T
    return middle, (high - low if (high > low).all() else np.ptp(z, axis=1)) / 2


def _drawn_in(z: Array) -> Array:
    """Far points moved in along their directions, or a few in a heavy tail would decide everything."""
    return z / np.sqrt(np.maximum((z * z).sum(axis=0) / (RADIUS**2 * len(z)), 1))


def _entropy(view: View) -> float:
    """The entropy, up to a constant, of the product of the coordinates' laws, from their spacings."""
    n = view.ordered.shape[1]
    lag = int(np.ceil(np.sqrt(n) / 2))
    ranks = np.arange(0, n, 1 + lag // 8)
    low, high = view.ordered.take([ranks - lag, ranks + lag], axis=1, mode="clip").swapaxes(0, 1)
    return np.log(high - low + 1e-300).mean(axis=1).sum() - np.linalg.slogdet(view.frame.matrix).logabsdet
