"""An upper bound on |P(z)| φ(z) that can be sampled directly, for rejection sampling.

Write P in monomials and take absolute values term by term. Each term |z^γ| φ(z) is a product of
chi densities with random signs, so the bound is a mixture of those.
"""

import numpy as np
from scipy.special import gammaln

from ..arrays import Array, IntArray
from ..hermite import degree_of, multi_indices, positions
from ..hermite.features import series


class Envelope:
    """The bounds Σ_γ |a_γ z^γ| on k polynomials, given by Hermite coefficients of shape (k, n_features)."""

    def __init__(self, coefficients: Array, n_columns: int) -> None:
        self.degree = degree_of(n_columns, coefficients.shape[1])
        self.powers = multi_indices(n_columns, self.degree)
        self.sizes = np.abs(self._monomial_coefficients(coefficients))
        absolute_moments = self.powers / 2 * np.log(2) + gammaln((self.powers + 1) / 2) - gammaln(0.5)
        self.masses = self.sizes * np.exp(absolute_moments.sum(axis=1))

    def _monomial_coefficients(self, coefficients: Array) -> Array:
        """Use He_α = exp(−Δ/2) z^α, whose series ends."""
        term = coefficients.T * np.exp(-gammaln(self.powers + 1).sum(axis=1, keepdims=True) / 2)
        total = term.copy()
        for order in range(1, self.degree // 2 + 1):
            laplacian = np.zeros_like(term)
            for power, unit in zip(self.powers.T, np.eye(self.powers.shape[1], dtype=np.intp), strict=True):
                left = power >= 2
                laplacian[positions(self.powers[left] - 2 * unit)] += (power * (power - 1))[
                    left, None
                ] * term[left]
            term = laplacian / (-2 * order)
            total += term
        return total.T

    def values(self, z: Array) -> Array:
        """Each bound at its own whitened points: shape (k, d, n) gives (k, n)."""
        table = np.ones((self.degree + 1, *z.shape))
        for power in range(self.degree):
            np.multiply(table[power], np.abs(z), out=table[power + 1])
        return np.array([series(sizes, table[:, j]) for j, sizes in enumerate(self.sizes)])

    def draw(self, n: int, rng: np.random.Generator) -> tuple[Array, IntArray]:
        """Whitened points of shape (n, d), and their components, in proportion to the bounds times φ."""
        terms = rng.choice(self.masses.size, n, p=self.masses.ravel() / self.masses.sum())
        labels, monomials = np.divmod(terms, len(self.powers))
        powers = self.powers[monomials]
        z = rng.standard_normal(powers.shape)
        raised = powers > 0
        z[raised] = np.copysign(np.sqrt(z[raised] ** 2 + rng.chisquare(powers[raised])), z[raised])
        return z, labels
