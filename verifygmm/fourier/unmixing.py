"""Linear maps that make coordinates uncorrelated, or independent. Points have shape (d, n)."""

import numpy as np

from ..arrays import Array

ROUGH_ROWS = 4096
QUANTILE_ROWS = 1024
ROUGH_STEPS = 10
NEWTON_STEPS = 4
STEP_LEVELS = np.array([0.5, 0.5, 0.04, 0.96])
STEEPNESS = np.array([1, 3, 15, 15], np.float32)


def whitener(z: Array) -> Array:
    """The lower triangular matrix that gives coordinates of about unit spread the identity covariance."""
    centred = z - z.mean(axis=1, keepdims=True)
    covariance = centred @ centred.T / z.shape[1]
    return np.linalg.inv(np.linalg.cholesky(covariance + 1e-13 * np.diag(1 + covariance.diagonal())))


def bounded_whitener(z: Array, bounded: np.ndarray) -> Array:
    """The same for the free coordinates, regressed on the `bounded` ones, which stay as they are."""
    order, white = np.argsort(~bounded, kind="stable"), np.eye(len(z))
    white[np.ix_(order, order)] = whitener(z[order])
    white[bounded] = np.eye(len(z))[bounded]
    return white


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
        if np.vdot(step, gradient) * n < 2 * gradient.size:  # little more than noise alone would gain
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
    some = np.sort(z[:, :: 1 + n // QUANTILE_ROWS])
    # Steps at the middle, and steep ones near the ends, where a sharp edge says most about the direction.
    centres = some[:, (STEP_LEVELS * some.shape[1]).astype(int), None]
    steps = np.tanh(STEEPNESS[:, None] * (z[:, None] - centres))
    bump = 1 - steps[:, :1] ** 2
    terms = np.concatenate([np.ones_like(bump), z[:, None], bump, steps], axis=1)
    slopes = np.column_stack(
        [
            np.zeros(d),
            np.full(d, n),
            -2 * np.vecdot(steps[:, :1], bump),
            STEEPNESS * (n - np.vecdot(steps, steps)),
        ]
    )
    gram = terms @ terms.mT + 1e-5 * n * np.eye(terms.shape[1])
    coefficients = np.linalg.solve(gram, slopes[:, :, None])
    return (coefficients.mT.astype(z.dtype) @ terms)[:, 0]
