"""The density of one coordinate."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...arrays import Array
from ..cells import Locator
from .jumps import jump_cells
from .shrinkage import refine
from .start import parametric_start

TAIL_INDEX = 4  # the tails fall as a power, so that no point is absurdly unlikely, yet draws have a variance
EDGE_ROWS = 4
MOST_EDGE_MASS = 0.004
LEAST_ROWS = LEAST_CELLS = 5  # a shorter stretch between jumps is its own first guess


@dataclass(frozen=True, eq=False)
class Marginal:
    """A density that is linear between its knots and continues beyond them with power tails.

    Attributes
    ----------
    knots, heights : ndarray of shape (k,)
        Increasing points, and the positive density at each.
    tails : ndarray of shape (2,)
        The mass below the first knot and above the last. It is 0 at a bound.

    Examples
    --------
    >>> uniform = Marginal(np.array([0.0, 2.0]), np.array([0.5, 0.5]), np.zeros(2))
    >>> uniform.quantile(np.array([0.25])).tolist()
    [0.5]
    """

    knots: Array
    heights: Array
    tails: Array

    @classmethod
    def from_histogram(cls, edges: Array, masses: Array, tails: Array) -> "Marginal":
        """Join the middles of the cells, and add tails that reach no farther than the cells do."""
        knots = np.concatenate([edges[:1], (edges[:-1] + edges[1:]) / 2, edges[-1:]])
        heights = masses / np.diff(edges)
        heights = np.concatenate([heights[:1], heights, heights[-1:]])
        # A sharp edge lies a few rows' spacings beyond the extreme row, so the density stays level that far.
        ends, span = heights[[0, -1]] / masses.sum(), edges[-1] - edges[0]
        knots[[0, -1]] += [-1, 1] * np.minimum(EDGE_ROWS * tails, MOST_EDGE_MASS) / np.maximum(ends, 1 / span)
        heights /= np.trapezoid(heights, knots)
        tails = np.minimum(tails, heights[[0, -1]] * span / TAIL_INDEX)
        return cls(knots, heights * (1 - tails.sum()), tails)

    @cached_property
    def _levels(self) -> Array:
        """The distribution function at the knots."""
        pieces = np.diff(self.knots) * (self.heights[:-1] + self.heights[1:]) / 2
        return np.cumsum(np.append(self.tails[0], pieces))

    @cached_property
    def _slopes(self) -> Array:
        return np.diff(self.heights) / np.diff(self.knots)

    @cached_property
    def _locate(self) -> Locator:
        return Locator(self.knots[1:-1])

    @cached_property
    def _decay_rates(self) -> Array:
        return self.heights[[0, -1]] / (TAIL_INDEX * self.tails + 1e-100)

    def log_density(self, z: Array) -> Array:
        inner = z.clip(self.knots[0], self.knots[-1])
        piece = self._locate(inner)
        density = self.heights.take(piece) + (inner - self.knots.take(piece)) * self._slopes.take(piece)
        return np.log(density) - (TAIL_INDEX + 1) * self._depth(z - inner)

    def cdf(self, z: Array) -> Array:
        inner = z.clip(self.knots[0], self.knots[-1])
        piece = self._locate(inner)
        offset = inner - self.knots.take(piece)
        mean_height = self.heights.take(piece) + offset * self._slopes.take(piece) / 2
        cdf = self._levels.take(piece) + offset * mean_height
        outside = np.flatnonzero(z != inner)
        excess = z[outside] - inner[outside]
        left = np.exp(-TAIL_INDEX * self._depth(excess))
        cdf[outside] = np.where(excess > 0, 1 - self.tails[1] * left, self.tails[0] * left)
        return cdf

    def _depth(self, excess: Array) -> Array:
        """The log of the quantity whose powers give the tails, this far beyond the knots."""
        below, above = self._decay_rates
        return np.log(1 + np.maximum(-below * excess, above * excess))

    def quantile(self, levels: Array) -> Array:
        """The inverse of the distribution function."""
        inner = np.clip(levels, self._levels[0], self._levels[-1])
        piece = np.searchsorted(self._levels[1:-1], inner)
        mass, left = inner - self._levels[piece], self.heights[piece]
        density = np.sqrt(np.maximum(left**2 + 2 * mass * self._slopes[piece], 0))
        z = np.minimum(self.knots[piece] + 2 * mass / (left + density), self.knots[piece + 1])
        for end, sign, beyond in (0, -1, levels), (-1, 1, 1 - levels):
            outside = beyond < self.tails[end]
            with np.errstate(divide="ignore"):
                stretch = (self.tails[end] / beyond[outside]) ** (1 / TAIL_INDEX) - 1
            z[outside] += sign * stretch * TAIL_INDEX * self.tails[end] / self.heights[end]
        return z


def learn_marginal(counts: Array, edges: Array, tails: Array) -> Marginal:
    """The density behind a histogram of independent rows, with at most the masses `tails` beyond its ends."""
    total, cells = counts.sum(), np.arange(len(counts))
    first, last = np.where(tails > 0, np.flatnonzero(counts)[[0, -1]], cells[[0, -1]])
    # Some families turn upwards again, so the guess is made to die away past the last rows.
    fading = 1 - np.interp(cells, [-1, first, last, len(cells)], [1, 0, 0, 1]) ** 2
    # A sharp end lies where its extreme row does, so that row is no evidence of a peak there.
    low, high = min(1, total / 4) * (tails > 0) * (counts[[0, -1]] > 0)
    counts = np.diff(np.append(0, counts.cumsum()).clip(low, total - high))
    floor = max(0.1, 1e-7 * total) / len(counts)
    expected = refine(counts, (_first_guess(counts, edges) + floor) * fading)
    return Marginal.from_histogram(edges, expected + floor, tails)


def _first_guess(counts: Array, edges: Array) -> Array:
    """A parametric start on each stretch between jumps."""
    jumps = jump_cells(counts, edges)
    if not jumps.size:
        return parametric_start(counts, edges)
    guess = counts.copy()
    for first, end in zip([0, *jumps + 1], [*jumps, len(counts)], strict=True):
        if end - first > LEAST_CELLS and counts[first:end].sum() > LEAST_ROWS:
            guess[first:end] = parametric_start(counts[first:end], edges[first : end + 1])
    return guess
