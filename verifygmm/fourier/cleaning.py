"""Turning recorded rows into rows that have a density."""

import zlib
from dataclasses import dataclass

import numpy as np

from ..arrays import Array
from ..data import PileUp

FEWEST_COPIES, MOST_COPIES = 2**12, 2**18


def within(x: Array, bounds: Array) -> np.ndarray:
    """Which rows lie in the closed box of shape (d, 2)."""
    inside = np.ones(len(x), bool)
    for column in np.flatnonzero(np.isfinite(bounds).any(axis=1)):
        inside &= (bounds[column, 0] <= x[:, column]) & (x[:, column] <= bounds[column, 1])
    return inside


@dataclass(frozen=True, eq=False)
class Cleaning:
    """Drops the rows on a pile-up or out of bounds, and spreads rounded values between their neighbours."""

    bounds: Array
    pile_ups: tuple[PileUp, ...]
    steps: Array
    seed: int

    def __call__(self, x: Array, weights: Array, total_weight: float) -> tuple[Array, Array]:
        """Clean some rows of a table that weighs `total_weight` in all."""
        kept = within(x, self.bounds)
        for pile_up in self.pile_ups:
            kept &= x[:, pile_up.column] != pile_up.value
        if not kept.all():
            x, weights = x[kept], weights[kept]
        return self._spread(x, weights, total_weight) if self.steps.any() else (x, weights)

    def _spread(self, x: Array, weights: Array, total_weight: float) -> tuple[Array, Array]:
        # A heavy row stands for many, and in a small table copies average the noise away.
        rate = np.clip(total_weight, FEWEST_COPIES, MOST_COPIES) / total_weight
        copies = np.ceil(rate * weights).astype(int)
        # Seeded by the rows themselves, so that any worker gives a block the same noise.
        rng = np.random.default_rng([self.seed, zlib.crc32(x[:256].tobytes())])
        x, weights = np.repeat(x, copies, axis=0), np.repeat(weights / copies, copies)
        for column in np.flatnonzero(self.steps):
            # Triangular noise joins the grid's counts by lines; uniform noise would leave a staircase.
            moved = x[:, column] + self.steps[column] * (rng.random(len(x)) - rng.random(len(x)))
            x[:, column] = 2 * np.clip(moved, *self.bounds[column]) - moved  # reflected at the bounds
        return x, weights
