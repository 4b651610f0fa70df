"""Mixtures of Gaussians."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Array, IntArray, Seed, frozen_copy
from ..hermite import hermite_expansion
from ..threads import threaded_map
from .density import check_sample_size
from .mixture import Mixture, scaled_exponentials

CELLS_OF_A_STREAM = 2**19  # fixed, so that a seed gives the same draws whatever the number of threads


@dataclass(frozen=True, eq=False)
class GaussianMixture(Mixture):
    """The density Σ_j weights[j] · N(x; means[j], covariances[j]). Evaluating it costs O(k d²) a point.

    Parameters
    ----------
    weights : array of shape (k,)
        Not negative, with sum 1.
    means : array of shape (k, d)
    covariances : array of shape (k, d, d)
        Symmetric and positive definite.

    Examples
    --------
    >>> mixture = GaussianMixture([0.5, 0.5], [[-1], [1]], [[[1]], [[1]]])
    >>> mixture.density([[0]]).round(4).tolist()
    [0.242]
    >>> mixture.hermite_moments(2).round(4).tolist()
    [1.0, 0.0, 0.7071]
    """

    weights: Array
    means: Array
    covariances: Array

    def __post_init__(self) -> None:
        weights = frozen_copy(self.weights, "weights")
        if weights.ndim != 1 or (weights < 0).any() or abs(weights.sum() - 1) > 1e-6:
            raise ValueError(f"The weights must be a list of shares that sum to 1, not {weights.tolist()}.")
        self.__dict__.update(weights=weights)
        self._set_components(len(weights))

    @cached_property
    def _log_weights(self) -> Array:
        with np.errstate(divide="ignore"):
            return np.log(self.weights)

    @property
    def log_peaks(self) -> Array:
        """log(weights[j] · N_j(means[j])), of shape (k,)."""
        return self._log_weights + self._log_normalisers

    def log_terms(self, x: ArrayLike) -> Array:
        """log(weights[j] · N_j(x)), of shape (n, k). Its transpose is contiguous."""
        return self._blockwise(lambda z: self._log_gaussians(z, self._log_weights), x).T

    def log_density(self, x: ArrayLike) -> Array:
        """The log density at each row of `x`. It is finite everywhere."""

        def of_block(z: Array) -> Array:
            top, scaled = scaled_exponentials(self._log_gaussians(z, self._log_weights))
            return top + np.log(scaled.sum(axis=0))

        return self._blockwise(of_block, x)

    def density(self, x: ArrayLike) -> Array:
        """The density at each row of `x`."""
        return np.exp(self.log_density(x))

    def responsibilities(self, x: ArrayLike) -> Array:
        """The probability of each component given each row, of shape (n, k)."""

        def of_block(z: Array) -> Array:
            _, scaled = scaled_exponentials(self._log_gaussians(z, self._log_weights))
            return scaled / scaled.sum(axis=0)

        return self._blockwise(of_block, x).T

    def sample_with_labels(self, n: int, random_state: Seed = None) -> tuple[Array, IntArray]:
        """Independent draws, of shape (n, d), and the component of each."""
        check_sample_size(n)
        rng = np.random.default_rng(random_state)
        x, labels = np.empty((n, self.n_columns)), np.empty(n, dtype=np.intp)

        def fill(rows: slice, stream: np.random.Generator) -> None:
            labels[rows] = stream.choice(self.n_components, len(x[rows]), p=self.weights / self.weights.sum())
            self._unwhiten(stream.standard_normal(out=x[rows]), labels[rows])

        step = max(CELLS_OF_A_STREAM // self.n_columns, 1)
        if n <= step:
            fill(slice(n), rng)
        else:
            parts = [
                (
                    slice(start, start + step),
                    np.random.Generator(np.random.SFC64(rng.integers(2**63, size=2))),
                )
                for start in range(0, n, step)
            ]
            list(threaded_map(lambda part: fill(*part), parts))
        return x, labels

    def hermite_moments(self, degree: int) -> Array:
        """E h_α(X) for |α| ≤ degree, in the order of `multi_indices`."""
        return self.weights @ hermite_expansion(self.means, self.cholesky, degree, 0)[..., 0]

    def affine(self, matrix: ArrayLike, shift: ArrayLike = 0.0) -> "GaussianMixture":
        """The distribution of matrix @ X + shift, for a matrix of shape (e, d) and rank e."""
        means, roots = self._mapped(matrix, shift)
        return GaussianMixture(self.weights, means, roots @ roots.mT)

    def conditional(self, columns: Sequence[int], values: ArrayLike) -> "GaussianMixture":
        """The distribution of the other columns, given that these columns take these values.

        >>> pair = GaussianMixture([1], [[0, 0]], [[[1, 0.5], [0.5, 1]]])
        >>> pair.conditional([0], [2.0]).means.tolist()
        [[1.0]]
        """
        given = self._checked_columns(columns)
        others = [column for column in range(self.n_columns) if column not in given]
        if not others:
            raise ValueError("Conditioning on every column leaves no distribution.")
        point, known = np.reshape(values, (1, -1)), self.marginal(given)
        # With the given columns first, the Cholesky factor holds the regression and its residual.
        factors = self.marginal(given + others).cholesky[:, len(given) :]
        slopes, roots = factors[:, :, : len(given)], factors[:, :, len(given) :]
        means = self.means[:, others] + (slopes @ known.whiten(point))[:, :, 0]
        return GaussianMixture(known.responsibilities(point)[0], means, roots @ roots.mT)

    def heaviest_first(self) -> "GaussianMixture":
        """The same distribution, with its components in order of falling weight."""
        order = np.argsort(-self.weights, kind="stable")
        return GaussianMixture(self.weights[order], self.means[order], self.covariances[order])
