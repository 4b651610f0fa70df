"""Telling far rows from heavy tails."""

import numpy as np

from ..arrays import Array
from .frame import whitener

SHELLS_PER_OCTAVE = 3
CONCENTRATION_STEPS = 3


def within_fence(z: Array, contamination: float, copies: float = 1) -> np.ndarray:
    """Which points, of shape (d, n) and about unit spread, belong with the bulk.

    However heavy a tail is, shells of geometrically growing radius hold less and less of it. The fence is
    the first shell, clear of the bulk and with at most `contamination` beyond it, after which they fill up
    again or stay empty for an octave. So a clean sample loses next to nothing. Each independent point
    may appear `copies` times. Costs O(n d²).

    Examples
    --------
    >>> z = np.append(np.random.default_rng(0).standard_normal(97), [30, 40, 1e9])
    >>> np.flatnonzero(~within_fence(z[None], 0.05)).tolist()
    [97, 98, 99]
    """
    n = z.shape[1]
    radii = _relative_radii(z, n - int(min(2 * contamination, 0.5) * n))
    shells = np.maximum(SHELLS_PER_OCTAVE * np.log2(np.maximum(radii, 1)) - 2, 0).astype(int)
    counts = np.append(np.bincount(shells), np.zeros(SHELLS_PER_OCTAVE, int))
    fullest_beyond = np.maximum.accumulate(counts[::-1])[::-1]
    refills = (fullest_beyond > 2 * counts + 3 * np.sqrt(copies * (counts + copies))) & (
        counts <= np.roll(counts, -1)
    )
    empty = np.convolve(counts, np.ones(SHELLS_PER_OCTAVE))[SHELLS_PER_OCTAVE - 1 :] == 0
    affordable = n - np.cumsum(counts) <= contamination * n + 1e-6
    return shells <= np.argmax((refills | empty) & affordable)


def _relative_radii(z: Array, bulk: int) -> Array:
    """Mahalanobis distances, in units of the radius of an ellipsoid fitted to the `bulk` nearest points."""
    squares = (z * z).sum(axis=0)
    for _ in range(CONCENTRATION_STEPS if len(z) > 1 and bulk > 5 * len(z) else 0):
        near = z.compress(squares <= np.partition(squares, bulk - 1)[bulk - 1], axis=1)
        squares = np.square(whitener(near) @ (z - near.mean(axis=1, keepdims=True))).sum(axis=0)
    return np.sqrt(squares / (np.partition(squares, bulk - 1)[bulk - 1] or np.inf))
