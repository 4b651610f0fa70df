"""Telling far rows from heavy tails."""

import numpy as np
from scipy.special import gammaincinv

from ..arrays import Array
from .unmixing import whitener

SHELLS_PER_OCTAVE = 3
CONCENTRATION_STEPS = 3
CLEARANCE = 1.6  # the shells begin at this multiple of the bulk's radius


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
    radii = _relative_radii(z, trusted=max(1 - 2 * contamination, 0.5))
    shells = (SHELLS_PER_OCTAVE * np.log2(np.maximum(radii / CLEARANCE, 1))).astype(int)
    counts = np.append(np.bincount(shells), np.zeros(SHELLS_PER_OCTAVE, int))
    fullest_beyond = np.maximum.accumulate(counts[::-1])[::-1]
    noise = np.sqrt(copies * (counts + copies))
    refills = (counts <= np.roll(counts, -1)) & (fullest_beyond > 2 * counts + 3 * noise)
    empty = np.convolve(counts, np.ones(SHELLS_PER_OCTAVE))[SHELLS_PER_OCTAVE - 1 :] == 0
    affordable = n - np.cumsum(counts) <= contamination * n + 1e-6
    return shells <= np.argmax((refills | empty) & affordable)


def _relative_radii(z: Array, trusted: float) -> Array:
    """Distances in units of the bulk: an ellipsoid fitted to the `trusted` share of the nearest points."""
    d, n = z.shape
    last = int(np.ceil(trusted * n)) - 1
    squares = (z * z).sum(axis=0)
    for _ in range(CONCENTRATION_STEPS if d > 1 and last >= 5 * d else 0):
        near = z.compress(squares <= np.partition(squares, last)[last], axis=1)
        squares = np.square(whitener(near) @ (z - near.mean(axis=1, keepdims=True))).sum(axis=0)
    # However few points are trusted, the bulk is as large as nine tenths of a normal sample would make it.
    growth = max(1, gammaincinv(d / 2, 0.9) / gammaincinv(d / 2, trusted))
    return np.sqrt(squares / (growth * np.partition(squares, last)[last] or np.inf))
