"""Mixtures of Gaussians whose weights are polynomials."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Array, IntArray, Seed, frozen_copy
from ..hermite import degree_of, hermite_expansion, hermite_values
from ..hermite.features import block_rows, series
from .density import check_sample_size
from .envelope import Envelope
from .gaussian import GaussianMixture
from .mixture import Mixture, scaled_exponentials

MAX_PROPOSALS = 1e9
PROPOSALS_AT_ONCE = 2**16


@dataclass(frozen=True, eq=False)
class PolynomialGaussianMixture(Mixture):
    """The function Σ_j P_j(z_j) · N(x; means[j], covariances[j]), where P_j = Σ_α coefficients[j, α] h_α.

    Here z_j = L_j⁻¹ (x − means[j]) for the lower Cholesky factor L_j, and h_α is the orthonormal Hermite
    basis. So component j has mass coefficients[j, 0], and these must sum to 1. A polynomial may take negative
    values; the function is a density if the sum does not. Evaluating it costs O(k (d² + n_features)) a point.

    Parameters
    ----------
    means : array of shape (k, d)
    covariances : array of shape (k, d, d)
    coefficients : array of shape (k, n_features(d, degree)), in the order of `multi_indices`

    Examples
    --------
    The density x² φ(x), since x² = h_0 + √2 h_2:

    >>> dipped = PolynomialGaussianMixture([[0]], [[[1]]], [[1, 0, 2**0.5]])
    >>> dipped.density([[1.0], [2.0]]).round(4).tolist()
    [0.242, 0.216]
    """

    means: Array
    covariances: Array
    coefficients: Array

    def __post_init__(self) -> None:
        coefficients = frozen_copy(self.coefficients, "coefficients")
        if coefficients.ndim != 2 or not coefficients.size:
            raise ValueError(f"The coefficients must have shape (k, n_features), not {coefficients.shape}.")
        self.__dict__.update(coefficients=coefficients)
        self._set_components(len(coefficients))
        degree_of(self.n_columns, coefficients.shape[1])
        if abs(self.weights.sum() - 1) > 1e-6:
            raise ValueError(f"The constant coefficients must sum to 1, not {self.weights.sum()}.")

    @classmethod
    def from_gaussians(cls, mixture: GaussianMixture) -> "PolynomialGaussianMixture":
        """A Gaussian mixture, as polynomials of degree 0."""
        return cls(mixture.means, mixture.covariances, mixture.weights[:, None])

    @property
    def weights(self) -> Array:
        """The mass of each component."""
        return self.coefficients[:, 0]

    @cached_property
    def degree(self) -> int:
        return degree_of(self.n_columns, self.coefficients.shape[1])

    def _polynomials(self, z: Array) -> Array:
        # Where a polynomial would overflow, its Gaussian has long since decided the density.
        reach = max(40.0, 10 ** (250 / max(self.degree, 1)))
        table = hermite_values(np.fmax(np.fmin(z, reach), -reach), self.degree)
        return np.array([series(row, table[:, j]) for j, row in enumerate(self.coefficients)])

    def _scaled_terms(self, x: ArrayLike) -> tuple[Array, Array]:
        """The terms P_j N_j, of shape (k, n), as exp(top) · scaled."""

        def of_block(z: Array) -> Array:
            top, gaussians = scaled_exponentials(self._log_gaussians(z))
            return np.vstack([top, np.where(gaussians > 1e-300, gaussians * self._polynomials(z), 0)])

        stacked = self._blockwise(of_block, x, block_rows(self.n_columns, self.degree))
        return stacked[0], stacked[1:]

    def density(self, x: ArrayLike) -> Array:
        """The value at each row of `x`, with its sign."""
        top, scaled = self._scaled_terms(x)
        return np.exp(top) * scaled.sum(axis=0)

    def log_density(self, x: ArrayLike) -> Array:
        """The log density at each row of `x`; −∞ where the function is not positive."""
        top, scaled = self._scaled_terms(x)
        with np.errstate(divide="ignore"):
            return top + np.log(np.maximum(scaled.sum(axis=0), 0))

    def responsibilities(self, x: ArrayLike) -> Array:
        """Each component's share of the positive terms at each row, of shape (n, k)."""
        shares = np.maximum(self._scaled_terms(x)[1], np.finfo(np.float64).tiny)
        return (shares / shares.sum(axis=0)).T

    def sample_with_labels(self, n: int, random_state: Seed = None) -> tuple[Array, IntArray]:
        """Exact independent draws, by rejection, and the component of each.

        Raises ValueError on meeting a point where the function is negative.
        """
        check_sample_size(n)
        rng = np.random.default_rng(random_state)
        envelope = Envelope(self.coefficients, self.n_columns)
        cost = envelope.masses.sum()
        if n * cost > MAX_PROPOSALS:
            raise ValueError(
                f"Each draw from these polynomials takes {cost:.3g} proposals: too many for {n} rows."
            )
        x, labels, filled = np.empty((n, self.n_columns)), np.empty(n, dtype=np.intp), 0
        while filled < n:
            proposals = self._unwhiten(
                *envelope.draw(int(min(PROPOSALS_AT_ONCE, (n - filled) * cost + 64)), rng)
            )
            chances = self._blockwise(
                lambda z: self._chances(z, envelope), proposals, block_rows(self.n_columns, self.degree)
            )
            # One uniform number both accepts a proposal and, by the share that it falls in, labels it.
            drawn = (rng.random(len(proposals)) >= chances.cumsum(axis=0)).sum(axis=0)
            accepted = np.flatnonzero(drawn < self.n_components)[: n - filled]
            x[filled : filled + len(accepted)] = proposals[accepted]
            labels[filled : filled + len(accepted)] = drawn[accepted]
            filled += len(accepted)
        return x, labels

    def _chances(self, z: Array, envelope: Envelope) -> Array:
        """The chance that a proposal is accepted with each label, of shape (k, n)."""
        _, gaussians = scaled_exponentials(self._log_gaussians(z))
        terms = np.where(gaussians > 1e-300, gaussians * self._polynomials(z), 0)
        bound = np.where(gaussians > 1e-300, gaussians * envelope.values(z), 0).sum(axis=0)
        acceptance = terms.sum(axis=0) / bound
        if (acceptance < -1e-9).any():
            raise ValueError(
                "These polynomials make the function negative in places, so it cannot be sampled."
            )
        shares = np.maximum(terms, np.finfo(np.float64).tiny)
        return acceptance * shares / shares.sum(axis=0)

    def hermite_moments(self, degree: int) -> Array:
        """E h_α(X) for |α| ≤ degree, in the order of `multi_indices`."""
        return self._expanded(self.means, self.cholesky, degree).sum(axis=0)

    def affine(self, matrix: ArrayLike, shift: ArrayLike = 0.0) -> "PolynomialGaussianMixture":
        """The distribution of matrix @ X + shift, for a matrix of shape (e, d) and rank e."""
        means, roots = self._mapped(matrix, shift)
        gaussians = GaussianMixture(np.full(len(means), 1 / len(means)), means, roots @ roots.mT)
        # The new whitened coordinates are an orthogonal projection of the old, which keeps the degree.
        coefficients = self._expanded(np.zeros_like(means), gaussians.whiteners @ roots, self.degree)
        return PolynomialGaussianMixture(means, gaussians.covariances, coefficients)

    def _expanded(self, shifts: Array, matrices: Array, degree: int) -> Array:
        """Each component's integrals of h_α(shift + matrix z), of shape (k, n_features)."""
        return np.einsum(
            "kab,kb->ka", hermite_expansion(shifts, matrices, degree, self.degree), self.coefficients
        )

    def heaviest_first(self) -> "PolynomialGaussianMixture":
        """The same function, with its components in order of falling mass."""
        order = np.argsort(-self.weights, kind="stable")
        return PolynomialGaussianMixture(self.means[order], self.covariances[order], self.coefficients[order])
