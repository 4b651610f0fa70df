"""Turning recorded rows into rows that have a density."""

import zlib
from dataclasses import dataclass

import numpy as np

from ..arrays import Array
from ..data import PileUp, pile_ups, rounding_steps
from .copies import is_table_of_counts

MOST_COPIES = 2**18  # into which a table of counts is expanded
MOST_LEVELS = 32  # a column with more distinct values counts as rounded only if they lie on a grid


def within(x: Array, bounds: Array) -> np.ndarray:
    """Which rows lie in the closed box of shape (d, 2)."""
    inside = np.ones(len(x), bool)
    for column in np.flatnonzero(np.isfinite(bounds).any(axis=1)):
        inside &= (bounds[column, 0] <= x[:, column]) & (x[:, column] <= bounds[column, 1])
    return inside


@dataclass(frozen=True, eq=False)
class Cleaning:
    """Drops the rows on a pile-up or out of bounds, and spreads rounded values towards their neighbours."""

    bounds: Array
    steps: Array
    pile_ups: tuple[PileUp, ...] = ()
    weights_are_counts: bool = False
    seed: int = 0

    @classmethod
    def from_sample(cls, x: Array, weights: Array, bounds: Array, rng: np.random.Generator) -> "Cleaning":
        """Find the pile-ups and the rounding in a subsample."""
        steps = rounding_steps(x, weights)
        for column in np.flatnonzero(steps == 0):
            # A few levels, however uneven, are a coarse scale. The first rows rule out most columns cheaply.
            if len(set(x[: MOST_LEVELS + 1, column])) <= MOST_LEVELS:
                levels = np.unique(x[:, column])
                if 1 < len(levels) <= min(MOST_LEVELS, weights.sum() / 2):
                    steps[column] = np.quantile(np.diff(levels), 0.25, method="lower")
        counted = weights.max() >= 2 and is_table_of_counts(x, steps)
        return cls(bounds, steps, pile_ups(x, weights), counted, int(rng.integers(2**63)))

    def keeps(self, x: Array) -> np.ndarray:
        """Which rows are within the bounds and on no pile-up."""
        kept = within(x, self.bounds)
        for pile_up in self.pile_ups:
            kept &= x[:, pile_up.column] != pile_up.value
        return kept

    def __call__(self, x: Array, weights: Array, total_weight: float) -> tuple[Array, Array]:
        """Clean some rows of a table that weighs `total_weight` in all."""
        kept = self.keeps(x)
        if not kept.all():
            x, weights = x[kept], weights[kept]
        return self._spread(x, weights, total_weight) if self.steps.any() else (x, weights)

    def _spread(self, x: Array, weights: Array, total_weight: float) -> tuple[Array, Array]:
        # Seeded by the rows themselves, so that any worker gives a block the same noise.
        rng = np.random.default_rng([self.seed, zlib.crc32(x[:256].tobytes())])
        rate = min(1, MOST_COPIES / total_weight)
        copies = np.ceil(rate * weights).astype(int) if self.weights_are_counts else 1
        x, weights = np.repeat(x, copies, axis=0), np.repeat(weights / copies, copies)
        for column in np.flatnonzero(self.steps):
            # Triangular noise joins the grid's counts by lines; uniform noise would leave a staircase.
            moved = x[:, column] + self.steps[column] * (rng.random(len(x)) - rng.random(len(x)))
            x[:, column] = 2 * np.clip(moved, *self.bounds[column]) - moved  # reflected at the bounds
        return x, weights
