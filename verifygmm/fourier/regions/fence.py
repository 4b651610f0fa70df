"""Telling far rows from heavy tails."""

from typing import NamedTuple

import numpy as np
from scipy.special import gammaincinv

from ...arrays import Array
from ..frame import Frame, column_frame
from ..unmixing import whitener

SHELLS_PER_OCTAVE = 3
CONCENTRATION_STEPS = 3
BULK_ROWS = 2048
CLEARANCE = 1.6  # the shells begin at this multiple of the bulk's radius


class Fence(NamedTuple):
    """An ellipsoid: the ball of this radius in a frame's coordinates."""

    frame: Frame
    radius: float

    def admits(self, x: Array) -> np.ndarray:
        return _squared_lengths(self.frame, x) <= self.radius**2


def find_fence(x: Array, contamination: float, copies: float = 1) -> Fence:
    """The ellipsoid that holds the bulk of a sample and its tails, with at most `contamination` outside.

    However heavy a tail is, shells of geometrically growing radius hold less and less of it. The fence is
    the first shell, clear of the bulk, after which they fill up again or stay empty for an octave. So a
    clean sample loses next to nothing. Each independent row may appear `copies` times. Costs O(n d²).

    Examples
    --------
    >>> x = np.append(np.random.default_rng(0).standard_normal(97), [30, 40, 1e9])[:, None]
    >>> np.flatnonzero(~find_fence(x, 0.05).admits(x)).tolist()
    [97, 98, 99]
    """
    frame, bulk = _bulk(x, trusted=max(1 - 2 * contamination, 0.5))
    octaves = np.log2(np.maximum(_squared_lengths(frame, x) / (CLEARANCE * bulk) ** 2, 1)) / 2
    counts = np.append(np.bincount((SHELLS_PER_OCTAVE * octaves).astype(int)), [0] * SHELLS_PER_OCTAVE)
    fullest_beyond = np.maximum.accumulate(counts[::-1])[::-1]
    noise = np.sqrt(copies * (counts + copies))
    refills = (counts <= np.roll(counts, -1)) & (fullest_beyond > 2 * counts + 3 * noise)
    empty = np.convolve(counts, np.ones(SHELLS_PER_OCTAVE))[SHELLS_PER_OCTAVE - 1 :] == 0
    affordable = len(x) - np.cumsum(counts) <= contamination * len(x) + 1e-6
    last = np.argmax((refills | empty) & affordable)
    return Fence(frame, CLEARANCE * bulk * 2 ** ((last + 1) / SHELLS_PER_OCTAVE))


def _bulk(x: Array, trusted: float) -> Fence:
    """An ellipsoid fitted to the `trusted` share of the rows that are nearest to it."""
    d, some = x.shape[1], x[:: 1 + len(x) // BULK_ROWS]
    last = int(np.ceil(trusted * len(some))) - 1
    frame = columns = column_frame(x)
    z, squares = columns.coordinates(some), _squared_lengths(frame, some)
    for _ in range(CONCENTRATION_STEPS if d > 1 and last >= 5 * d else 0):
        near = z.compress(squares <= np.partition(squares, last)[last], axis=1)
        frame = Frame(columns.points(near.mean(axis=1, keepdims=True))[0], whitener(near) @ columns.matrix)
        squares = _squared_lengths(frame, some)
    # However few rows are trusted, the bulk is as large as nine tenths of a normal sample would make it.
    growth = max(1, gammaincinv(d / 2, 0.9) / gammaincinv(d / 2, trusted))
    return Fence(frame, np.sqrt(growth * np.partition(squares, last)[last]) or np.inf)


def _squared_lengths(frame: Frame, x: Array) -> Array:
    return np.square(frame.coordinates(x)).sum(axis=0)
