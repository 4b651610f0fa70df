"""Linear maps that make coordinates uncorrelated, or independent. Points have shape (d, n)."""

import numpy as np

from ..arrays import Array

ROUGH_ROWS = 4096
ROUGH_STEPS = 10
NEWTON_STEPS = 4


def whitener(z: Array) -> Array:
    """The lower triangular matrix that gives coordinates of about unit spread the identity covariance."""
    centred = z - z.mean(axis=1, keepdims=True)
    covariance = centred @ centred.T / z.shape[1]
    return np.linalg.inv(np.linalg.cholesky(covariance + 1e-13 * np.diag(1 + covariance.diagonal())))


def unmixing(z: Array) -> Array:
    """The matrix of independent components, by Newton's method on Pham and Garat's quasi-likelihood."""
    n, matrix = z.shape[1], whitener(z)
    white = (matrix @ (z - z.mean(axis=1, keepdims=True))).astype(np.float32)
    rotation = _rough_rotation(np.ascontiguousarray(white[:, :: 1 + n // ROUGH_ROWS]))
    for _ in range(NEWTON_STEPS):
        components = rotation @ white
        scores = _scores(components)
        gradient = scores @ components.T / n
        np.fill_diagonal(gradient, 0)
        # The Hessian splits into a 2 x 2 block [[c_ij, 1], [1, c_ji]] for each pair of coordinates.
        # It is singular for two normal coordinates, whose rotation does not matter.
        curvature = 1.01 * np.outer(np.vecdot(scores, scores) / n, np.vecdot(components, components) / n)
        step = (curvature.T * gradient - gradient.T) / np.maximum(curvature * curvature.T - 1, 0.02)
        rotation -= step / max(1, 2 * np.abs(step).max()) @ rotation
        if np.vdot(step, gradient) * n < 1:
            break
    return rotation @ matrix


def _rough_rotation(white: np.ndarray) -> np.ndarray:
    """Hyvärinen's fixed-point iteration, less accurate than Newton's but quick to leave a saddle point."""
    rotation = np.eye(len(white), dtype=white.dtype)
    for _ in range(ROUGH_STEPS):
        bent = np.tanh(rotation @ white)
        slopes = white.shape[1] - np.vecdot(bent, bent)
        left, _, right = np.linalg.svd(bent @ white.T - slopes[:, None] * rotation)
        rotation = left @ right
    return rotation


def _scores(z: np.ndarray) -> np.ndarray:
    """Each coordinate's -(log density)' at its values, by score matching on a few smooth functions."""
    d, n = z.shape
    soft, sharp = np.tanh(z), np.tanh(3 * z)
    bump = 1 - soft * soft
    terms = np.stack([np.ones_like(z), z, soft, sharp, bump], axis=1)
    slopes = [
        np.zeros(d),
        np.full(d, n),
        bump.sum(1),
        3 * (n - np.vecdot(sharp, sharp)),
        -2 * np.vecdot(soft, bump),
    ]
    gram = terms @ terms.mT + 1e-5 * n * np.eye(len(slopes))
    coefficients = np.linalg.solve(gram, np.transpose(slopes)[:, :, None])
    return (coefficients.mT.astype(z.dtype) @ terms)[:, 0]
