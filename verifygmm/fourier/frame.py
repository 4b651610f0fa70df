"""Linear coordinates for the rows."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Array

FARTHEST = 1e30  # coordinates stop here, so that their powers do not overflow
FARTHEST_BOUND = 1e6  # in spreads; the tails put less mass than rounding error beyond it
SCALING_ROWS = 1024


@dataclass(frozen=True, eq=False)
class Frame:
    """The coordinates z = matrix (x - centre). Points x have shape (n, d), and z has shape (d, n)."""

    centre: Array
    matrix: Array

    @cached_property
    def log_volume(self) -> float:
        """log |det matrix|."""
        return np.linalg.slogdet(self.matrix).logabsdet

    @cached_property
    def _reach(self) -> float:
        return FARTHEST / float(np.abs(self.matrix).max())

    def coordinates(self, x: Array) -> Array:
        offsets = np.subtract(x.T, self.centre[:, None], order="C")
        return np.dot(self.matrix, offsets.clip(-self._reach, self._reach, out=offsets))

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


def select(x: Array, kept: np.ndarray) -> Array:
    """`x[kept]`, stored column by column, which makes its coordinates several times as quick to find."""
    return x.T.compress(kept, axis=1).T


def varies(x: Array) -> bool:
    """Whether every column takes two values or more, as it must for the rows to have a density."""
    return all((column != column[:1]).any() for column in x.T)


def column_frame(x: Array) -> Frame:
    """The columns themselves, with a median near 0 and, if they are normal, a variance near 1."""
    some = x.T[:, :: 1 + len(x) // SCALING_ROWS]
    middles, spreads = middles_and_spreads(np.sort(some))
    if not spreads.all():  # a column varies, but not in those rows
        middles, spreads = middles_and_spreads(np.sort(x.T))
    return Frame(middles, np.diag(1 / spreads))


def middles_and_spreads(ordered: Array) -> tuple[Array, Array]:
    """The median of each sorted coordinate, and about its standard deviation if it is normal."""
    n = ordered.shape[1]
    least, low, middle, high, most = ordered[:, [0, n // 6, n // 2, -1 - n // 6, -1]].T
    return middle, (high - low if (high > low).all() else most - least) / 2
