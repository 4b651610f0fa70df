"""Where whitened rows differ most from N(0, I), by power iteration on their Hermite moments.

No tensor is formed: each iteration is two matrix products with the rows, which are given as columns `z`
of shape (d, n) with weights that sum to 1.
"""

import numpy as np

from ..arrays import Array

RANDOM_STARTS = 6
ITERATIONS = 8


def unusual_directions(z: Array, weights: Array, count: int, rng: np.random.Generator) -> Array:
    """Up to `count` distinct unit vectors, as rows, along which skewness and kurtosis are greatest."""
    z, weights = z.astype(np.float32), weights.astype(np.float32)
    radial = weights * (np.einsum("dn,dn->n", z, z) - len(z))
    axes = np.linalg.eigh((z * radial) @ z.T)[1].T
    starts = z[:, weighted_draws(weights, RANDOM_STARTS, rng)].T
    directions = _unit(np.vstack([z @ radial, axes[0], axes[-1], starts]))
    for _ in range(ITERATIONS if len(z) > 1 else 1):
        t = directions @ z
        second = t * t - 1
        third = t * (second - 2)
        skewness, kurtosis = third @ weights, (t * third - 3 * second) @ weights
        # Half the gradient of the Jarque-Bera statistic, by He_m' = m He_(m-1).
        slopes = second * (skewness[:, None] / 2) + third * (kurtosis[:, None] / 6)
        directions = _unit((slopes * weights) @ z.T)
    ranked = directions[np.argsort(-(skewness**2 / 6 + kurtosis**2 / 24))]
    repeated = np.tril(np.abs(ranked @ ranked.T) > 0.9, -1).any(axis=1)
    return ranked[~repeated][:count].astype(np.float64)


def unusual_quadratic(z: Array, weights: Array, rng: np.random.Generator) -> Array:
    """The symmetric matrix A of unit norm for which zᵀAz varies most."""
    z, weights = z.astype(np.float32), weights.astype(np.float32)
    values = np.einsum("dn,dn->n", z, z) + (z[:, weighted_draws(weights, 1, rng)[0]] @ z) ** 2
    form = np.zeros((len(z), len(z)), np.float32)
    for _ in range(ITERATIONS):
        # A Gaussian would return 2A. Taking most of that away speeds the iteration without favouring the
        # forms that vary least.
        form = (z * (weights * (values - values @ weights))) @ z.T - 1.5 * form
        form /= np.linalg.norm(form) + 1e-30
        values = np.einsum("dn,dn->n", form @ z, z)
    return form.astype(np.float64)


def weighted_draws(weights: Array, count: int, rng: np.random.Generator) -> np.ndarray:
    """Positions drawn with replacement, in proportion to their weights."""
    cumulative = np.cumsum(weights, dtype=np.float64)
    return np.searchsorted(cumulative, cumulative[-1] * rng.random(count))


def _unit(vectors: Array) -> Array:
    return vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-30)
