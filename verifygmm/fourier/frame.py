"""Linear coordinates in which the rows are as nearly independent as they can be made."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Array
from .unmixing import unmixing, whitener

FARTHEST = 1e150  # cells and coordinates stop here, so that nothing overflows
RADIUS = 3  # per coordinate, beyond which a point has no more say in the choice of a frame


@dataclass(frozen=True, eq=False)
class Frame:
    """The coordinates z = matrix (x - centre). Points x have shape (n, d), and z has shape (d, n)."""

    centre: Array
    matrix: Array

    def coordinates(self, x: Array) -> Array:
        offsets = np.subtract(x.T, self.centre[:, None], order="C")
        z = np.dot(self.matrix, offsets.clip(-FARTHEST, FARTHEST, out=offsets))
        return z.clip(-FARTHEST, FARTHEST, out=z)

    def points(self, z: Array) -> Array:
        return (np.linalg.inv(self.matrix) @ z).T + self.centre

    def then(self, matrix: Array) -> "Frame":
        """The frame whose coordinates are `matrix @ z`."""
        return Frame(self.centre, matrix @ self.matrix)


def column_frame(x: Array) -> Frame:
    """The columns themselves, with median 0 and, if they are normal, a variance near 1."""
    middles, spreads = _middles_and_spreads(x.T)
    return Frame(middles, np.diag(1 / spreads))


def independent_frame(x: Array, columns: Frame, bounded: np.ndarray, n_effective: float) -> Frame:
    """Of the columns, their whitening and their independent components, the frame of least total entropy.

    Frames of equal volume differ in that total by the mutual information of their coordinates, which is
    what is left to learn in d dimensions, at a much slower rate than in one. A column marked in `bounded`
    stays a coordinate. Costs O(n d² + d n log n).

    Examples
    --------
    >>> square = np.random.default_rng(0).random((5000, 2))
    >>> x = square @ [[2.0, 1.0], [1.0, 2.0]]
    >>> z = independent_frame(x, column_frame(x), np.zeros(2, bool), len(x)).coordinates(x)
    >>> np.abs(np.corrcoef(z, square.T)[:2, 2:]).max(axis=0).round(2).tolist()
    [1.0, 1.0]
    """
    d = x.shape[1]
    if d == 1 or n_effective < 5 * d or bounded.all():
        return columns
    z = columns.coordinates(x)
    order = np.argsort(~bounded, kind="stable")  # so that the free columns are regressed on the bounded ones
    white = np.eye(d)
    white[np.ix_(order, order)] = whitener(_drawn_in(z)[order])
    white[bounded] = np.eye(d)[bounded]
    candidates = [np.eye(d), white]
    if not bounded.any():
        candidates.append(unmixing(_drawn_in(white @ z)) @ white)

    entropies = [_entropy(matrix @ z) - np.linalg.slogdet(matrix).logabsdet for matrix in candidates]
    parameters = np.arange(len(candidates)) * d * (d - 1) / 2
    best = np.argmin(entropies + parameters * np.log(n_effective) / (2 * n_effective))
    if best == 0:
        return columns
    middles, spreads = _middles_and_spreads(candidates[best] @ z)
    centre = columns.then(candidates[best]).points(middles[:, None])[0]
    return Frame(centre, candidates[best] / spreads[:, None] @ columns.matrix)


def _middles_and_spreads(z: Array) -> tuple[Array, Array]:
    z, n = np.sort(np.ascontiguousarray(z)), z.shape[1]
    low, middle, high = z[:, [n // 6, n // 2, -1 - n // 6]].T
    return middle, np.where(high > low, high - low, z[:, -1] - z[:, 0]) / 2


def _drawn_in(z: Array) -> Array:
    """Far points moved in along their directions, or a few in a heavy tail would decide everything."""
    return z / np.sqrt(np.maximum((z * z).sum(axis=0) / (RADIUS**2 * len(z)), 1))


def _entropy(z: Array) -> float:
    """The sum of the coordinates' entropies, up to a constant, from the spacings of their sorted values."""
    n = z.shape[1]
    lag = np.ceil(np.sqrt(n) / 2).astype(int)
    ranks = np.arange(0, n, 1 + lag // 8)
    z = np.sort(z)
    spacings = z.take(ranks + lag, axis=1, mode="clip") - z.take(ranks - lag, axis=1, mode="clip")
    return float(np.log(spacings + 1e-300).mean(axis=1).sum())
