"""Sharing rows between two regions that overlap."""

import numpy as np

from ...arrays import Array

LEADING_DIGITS = 1e5


def by_lot(chances: Array, z: Array) -> np.ndarray:
    """True with these chances. The lots are the late digits of a coordinate, so every pass draws the same.

    >>> z = np.random.default_rng(0).standard_normal(100_000)
    >>> by_lot(np.full(len(z), 0.3), z).mean().round(2).item()
    0.3
    """
    shifted = LEADING_DIGITS * z
    return shifted - np.floor(shifted) < chances
