"""Least variances, which keep a component from collapsing onto a grid line or a pile-up."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from ..arrays import Array
from ..data import PileUp, pile_ups, rounding_steps


@dataclass(frozen=True, eq=False)
class Floors:
    """Each column's rounding step, a point of its grid and its least gap, and each pile-up with its width."""

    steps: Array
    grid_point: Array
    gaps: Array
    pile_ups: tuple[PileUp, ...]
    widths: tuple[float, ...]

    @classmethod
    def of(cls, x: Array, weights: Array) -> "Floors":
        """Measure them on rows of shape (n, d), whose weights are counts."""
        median = np.quantile(x, 0.5, axis=0, method="lower")
        piles = pile_ups(x, weights)
        widths = tuple(_width(pile, x[:, pile.column], weights) for pile in piles)
        return cls(
            rounding_steps(x, weights),
            median,
            np.array([_least_gap(column, weights) for column in x.T]),
            piles,
            widths,
        )

    def rounded(self, columns: Array) -> Array:
        """Points, as the columns of an array of shape (d, n), moved in place to the nearest of the grid."""
        for i in np.flatnonzero(self.steps):
            origin, step = self.grid_point[i], self.steps[i]
            columns[i] = origin + step * np.round((columns[i] - origin) / step)
        return columns

    def widened(self, means: Array, covariances: Array) -> Array:
        """The most likely covariances that are, in every direction, at least as wide as the floors."""
        # At this variance the peak density times the step is 1: no grid line gets more than all the mass.
        variances = np.tile(np.maximum(self.steps, self.gaps) ** 2 / (2 * np.pi), (len(means), 1))
        for pile, width in zip(self.pile_ups, self.widths, strict=True):
            needed = width**2 - np.minimum(np.abs(means[:, pile.column] - pile.value), width) ** 2
            variances[:, pile.column] = np.maximum(variances[:, pile.column], needed)
        if not variances.any():
            return covariances
        floors = variances[:, :, None] * np.eye(means.shape[1])
        # In coordinates where their sum is the identity, a covariance and its floor share their axes.
        roots = np.linalg.cholesky(stiffened(covariances + floors))
        whiteners = np.linalg.inv(roots.mT).mT
        floor_parts, axes = np.linalg.eigh(whiteners @ floors @ whiteners.mT)
        axes = roots @ axes
        return covariances + (axes * np.maximum(2 * floor_parts - 1, 0)[:, None]) @ axes.mT


def warn_of_pile_ups(piles: Sequence[PileUp], labels: Sequence[str]) -> None:
    """From an estimator's `_fit`, tell the caller of `fit` about the first three, if there are any."""
    if piles:
        places = (f"{pile.share:.1%} at {pile.value:g} in column {labels[pile.column]}" for pile in piles[:3])
        warnings.warn(f"Rows pile up ({', '.join(places)}); see pile_ups_.", stacklevel=4)


def stiffened(matrices: Array) -> Array:
    """With the diagonals raised by just enough to outweigh rounding, so that they can be factorised."""
    return matrices * (1 + 1e-12 * np.eye(matrices.shape[-1]))


def _least_gap(column: Array, weights: Array) -> float:
    """The distance between the closest distinct values, if any rows tie. Only then can a variance vanish."""
    gaps = np.diff(np.sort(column))
    tied = weights.max() > 1 or not gaps.all()
    return float(gaps[gaps > 0].min()) if tied and gaps.any() else 0.0


def _width(pile: PileUp, column: Array, weights: Array) -> float:
    """The spread at which a pile-up would be about as dense as the rows around it."""
    others = column != pile.value
    quantile = partial(np.quantile, weights=weights[others], method="inverted_cdf")
    odds = pile.share / (1 - pile.share)
    nearest, as_many = quantile(np.abs(column[others] - pile.value), [0.2, min(odds, 0.8)])
    # A heavy pile-up would then cover every cluster, so it need only be as low as their highest peak.
    deciles = quantile(column[others], np.linspace(0, 1, 11))
    peak_spread = 2 * (deciles[2:] - deciles[:-2]).min()  # a Gaussian's middle fifth is half a spread wide
    return float(min(as_many, max(nearest, odds * peak_spread)))
