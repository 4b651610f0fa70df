"""Separating a light group of rows that overlaps the bulk, such as a broad clump or a halo.

Left in, it turns the frame and bends all d marginals, whose product then misplaces up to d times its mass.
The copula can undo that only at the slow rate of d dimensions. Fitted apart, it adds just its own mass.
"""

from functools import reduce
from typing import NamedTuple

import numpy as np

from ...arrays import Array, IntArray
from ..frame import select, varies
from .bins import Bins
from .dependence import BinnedSample, levels
from .lots import by_lot
from .region import Region
from .views import View

STEPS = 20
PRICE = 1  # of a parameter, in log likelihood; noise alone gains less
CAP = 1.2  # EM holds the minority's share within this multiple of its limit,
SLACK = 1.35  # and gives up if the rows ask for more than this one
MOST_RESOLVED = 3  # dependent coordinates that a joint grid can follow closely
SUBDIVISION = 4


class Minority(NamedTuple):
    """The odds that a row is in the minority: a product of one factor for its bin in each coordinate.

    `shares` is the chance of it for each row of the sample, and `gain` is in log likelihood.
    """

    bins: Bins
    factors: Array
    shares: Array
    gain: float

    def admits(self, x: Array) -> np.ndarray:
        """Which rows go to the bulk."""
        z = self.bins.frame.coordinates(x)
        return by_lot(1 / (1 + _odds(self.factors, self.bins.locate(z))), z)


def find_minority(
    region: Region, most_share: float, bounded: np.ndarray, copies: float = 1
) -> Minority | None:
    """The lighter of two groups that each have independent coordinates, if it is light and is not noise.

    A minority turns the frame, so it is fitted once more in the frame of the rows without it. Each
    independent row may appear `copies` times. Costs O(n d² + d n log n).

    Examples
    --------
    >>> x, bounded = np.random.default_rng(0).standard_normal((4000, 3)), np.zeros(3, bool)
    >>> x[:200] = 1 + x[:200] / 5
    >>> shares = find_minority(Region.of(x, bounded), 0.05, bounded).shares
    >>> shares[:200].mean().round(1).item(), shares[200:].mean().round(1).item()
    (0.8, 0.0)
    """
    x, view, dependent = region
    if not dependent.any():
        return None
    # Where the copula would be coarse, even part of a heavy group is better fitted apart.
    coarse = dependent.sum() > MOST_RESOLVED
    slack = np.inf if coarse else SLACK
    rough = _two_groups(BinnedSample(x, view, len(x) / copies), most_share, slack, copies)
    if not rough or not varies(rest := select(x, rough.admits(x))):
        return None
    bulk = Region.of(rest, bounded, copies)
    if bulk.dependent.any() and not coarse:  # a heavier minority is then the bulk's own shape
        slack = 1
    sample = BinnedSample(x, View.of(x, bulk.view.frame), len(x) / copies)
    return _two_groups(sample, most_share, slack, copies, rough.shares)


def _two_groups(
    sample: BinnedSample, most_share: float, slack: float, copies: float, shares: Array | None = None
) -> Minority | None:
    """EM, from given `shares` or from the rows that independence explains worst."""
    (d, n), k = sample.bins.shape, sample.size
    if shares is None:
        surprises = sample.surprises()
        worst = surprises >= np.partition(surprises, last := int(n * (1 - most_share / 2)))[last]
        shares = most_share * (0.04 + 0.45 * worst / max(worst.mean(), most_share / 2))
    totals = np.array([np.bincount(bins, minlength=k) for bins in sample.bins]) + 0.002
    for _ in range(STEPS):
        light = np.array([np.bincount(bins, shares, k) for bins in sample.bins]) + 0.0001
        if light[0].sum() > slack * most_share * n:
            return None
        light *= min(1, CAP * most_share * n / light[0].sum())
        share = light[0].sum() / n
        factors = light / (totals - light) * (1 / share - 1) ** (1 - 1 / d)
        odds = _odds(factors, sample.bins)
        shares = odds / (1 + odds)
    # The log likelihood of the two groups, less that of one.
    gain = np.log1p(odds).sum() + np.vdot(totals, np.log1p(-light / totals)) - (d - 1) * n * np.log1p(-share)
    if gain <= PRICE * copies * d * k:
        return None
    # Steps in the odds would leave cliffs in both groups, so the factors are joined by lines.
    places = (np.arange(SUBDIVISION * k) + 0.5) / SUBDIVISION - 0.5
    joined = np.array([np.interp(places, np.arange(k), row) for row in factors])
    return Minority(Bins(sample.view, levels(SUBDIVISION * k)), joined, shares, gain / copies)


def _odds(factors: Array, bins: IntArray) -> Array:
    return reduce(np.multiply, map(np.take, factors, bins))
