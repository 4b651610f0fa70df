"""Clustering by likelihood (LM-9.10), and the regular form of each cluster (LM's Algorithm 2)."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeVar

import numpy as np

from ..arrays import Array
from ..distributions import GaussianMixture, PolynomialGaussianMixture

Fitted = TypeVar("Fitted", GaussianMixture, PolynomialGaussianMixture)


@dataclass(frozen=True, eq=False)
class Submixture:
    """Some of a rough mixture's components, the rows that are theirs, and coordinates that suit them.

    Parameters
    ----------
    rough : GaussianMixture
    members : tuple of int
    literal : bool
        Give each row wholly to its likeliest Gaussian, as the paper does. That cuts off every cluster's
        tails, so by default a row is shared out by its responsibilities.

    Examples
    --------
    >>> rough = GaussianMixture([0.5, 0.5], [[0], [10]], [[[1]], [[4]]])
    >>> upper = Submixture(rough, (1,))
    >>> upper.shares([[0.0], [12.0]]).round(3).tolist(), upper.to_regular([[12.0]]).tolist()
    ([0.0, 1.0], [[1.0]])
    """

    rough: GaussianMixture
    members: tuple[int, ...]
    literal: bool = False

    @property
    def weight(self) -> float:
        return float(self.rough.weights[list(self.members)].sum())

    @cached_property
    def gaussians(self) -> GaussianMixture:
        """The members, as a mixture of their own."""
        rough, members = self.rough, list(self.members)
        return GaussianMixture(
            rough.weights[members] / self.weight, rough.means[members], rough.covariances[members]
        )

    @cached_property
    def anchor(self) -> tuple[Array, Array]:
        """The mean and Cholesky factor of the heaviest member, which regular form makes standard."""
        heaviest = self.gaussians.heaviest_first()
        return heaviest.means[0], heaviest.cholesky[0]

    @cached_property
    def _whitener(self) -> Array:
        return self.gaussians.heaviest_first().whiteners[0]

    def shares(self, x: Array) -> Array:
        """The part of each row that belongs to the members."""
        if self.literal:
            likeliest = (self.rough.log_terms(x) - np.log(self.rough.weights)).argmax(axis=1)
            return np.isin(likeliest, self.members).astype(np.float64)
        return self.rough.responsibilities(x)[:, list(self.members)].sum(axis=1)

    def to_regular(self, x: Array) -> Array:
        """Rows, in regular form."""
        return (x - self.anchor[0]) @ self._whitener.T

    def regular_rows(self, x: Array, weights: Array) -> tuple[Array, Array]:
        """The rows that have a share in the members, in regular form, and their weights times that share."""
        shares = self.shares(x)
        ours = shares > 1e-12
        return self.to_regular(x[ours]), (weights * shares)[ours]

    def in_regular_form(self, mixture: GaussianMixture) -> GaussianMixture:
        """A mixture, in regular form."""
        whitener = self._whitener
        return GaussianMixture(
            mixture.weights, self.to_regular(mixture.means), whitener @ mixture.covariances @ whitener.T
        )

    def mapped_back(self, density: Fitted) -> Fitted:
        """A density in regular form, in the rows' own coordinates."""
        mean, root = self.anchor
        # The root is triangular, so each component's whitened coordinates, and its polynomial, stay the same.
        return replace(
            density, means=density.means @ root.T + mean, covariances=root @ density.covariances @ root.T
        )


def combine(parts: Sequence[PolynomialGaussianMixture], masses: Array) -> PolynomialGaussianMixture:
    """The mixture of the submixtures' densities, in proportion to their masses."""
    width = max(part.coefficients.shape[1] for part in parts)
    coefficients = [
        np.pad(share * part.coefficients, [(0, 0), (0, width - part.coefficients.shape[1])])
        for part, share in zip(parts, masses / masses.sum(), strict=True)
    ]
    means, covariances = np.vstack([p.means for p in parts]), np.vstack([p.covariances for p in parts])
    return PolynomialGaussianMixture(means, covariances, np.vstack(coefficients))
