"""Sharing rows between two regions that overlap."""

import numpy as np

from ...arrays import Array

MULTIPLIERS = 1e5 * np.sqrt([2, 3, 5, 7, 11, 13])  # irrational, so that no grid of values repeats one lot


def by_lot(chances: Array, z: Array) -> np.ndarray:
    """True with these chances. The lots are late digits of the points (d, n), so every pass draws the same.

    >>> z = np.arange(100_000)[None] / 1000
    >>> by_lot(np.full(100_000, 0.3), z).mean().round(2).item()
    0.3
    """
    shifted = np.dot(MULTIPLIERS[: len(z)], z)
    return shifted - np.floor(shifted) < chances
