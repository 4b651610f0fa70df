"""Fitted filters: small states that give any row its weight, so that no weight is ever stored."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..arrays import Array, IntArray
from ..data import add
from ..distributions import GaussianMixture
from .em import Moments, assign
from .probes import Probe


class Filtered(NamedTuple):
    """What a filter makes of n rows.

    `shares`, of shape (k, n), is the part of each row to which each component is fitted. Of each row, a part
    `far` lies beyond reach, and a part `surplus` is more than the model expects in its bins.
    """

    shares: Array
    far: Array
    surplus: Array


class Screen(NamedTuple):
    """A probe and the components that watch it. For each, the trust in each bin and its genuine share."""

    probe: Probe
    watchers: IntArray
    trust: Array
    genuine: Array


@dataclass(frozen=True, eq=False)
class RepairFilter:
    """For Gaussian data: ignore the bins that cannot be trusted, and fill them from the model.

    That is the likelihood of a truncated sample. It is unbiased wherever the bins lie, and it undoes
    deleted rows as well as added ones. `missing` holds each component's whitened moments in those bins,
    for a unit of mass outside them.
    """

    reach: Array
    screens: tuple[Screen, ...]
    missing: Moments

    def apply(self, mixture: GaussianMixture, x: Array) -> Filtered:
        """Filter rows of shape (n, d)."""
        shares = assign(mixture, x).within(self.reach)
        near = shares.sum(axis=0)
        if not self.screens:
            return Filtered(shares, 1 - near, np.zeros(len(x)))
        genuine, columns = shares.copy(), np.ascontiguousarray(x.T)
        for screen in self.screens:
            bins = screen.probe.bins(columns)
            shares[screen.watchers] *= screen.trust.take(bins, axis=1)
            genuine[screen.watchers] *= screen.genuine.take(bins, axis=1)
        return Filtered(shares, 1 - near, near - genuine.sum(axis=0))

    def completed(self, sums: Moments, mixture: GaussianMixture) -> Moments:
        """The moments of the trusted rows, and of the model where there are none."""
        return add(sums, self.missing.times(sums.mass).mapped(mixture.cholesky))


@dataclass(frozen=True, eq=False)
class GroupFilter:
    """For data that is not Gaussian: set aside only what a richer mixture, `reference`, finds foreign.

    That is the rows beyond its reach, and those of its components that are not `native`.
    """

    reference: GaussianMixture
    reach: Array
    native: IntArray

    def kept(self, x: Array) -> Array:
        """The weight of each row."""
        return assign(self.reference, x).within(self.reach)[self.native].sum(axis=0)

    def apply(self, mixture: GaussianMixture, x: Array) -> Filtered:
        """Filter rows of shape (n, d)."""
        kept = self.kept(x)
        return Filtered(assign(mixture, x).responsibilities * kept, 1 - kept, np.zeros(len(x)))

    def completed(self, sums: Moments, mixture: GaussianMixture) -> Moments:
        """The moments as they are: a model that misfits is no source of rows."""
        return sums


Filter = RepairFilter | GroupFilter
