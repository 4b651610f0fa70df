"""Hermite features after an affine change of variables."""

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Array
from .indices import check_size, factors, level, n_features


def hermite_expansion(shift: ArrayLike, matrix: ArrayLike, degree: int, inner_degree: int) -> Array:
    """The coefficients T[α, β] = E h_α(shift + matrix z) h_β(z), for z ~ N(0, I).

    For a Gaussian's mean and Cholesky factor, column 0 holds its Hermite moments, and T @ c holds those of
    the Gaussian times the polynomial Σ c_β h_β(z). Differentiating the generating function
    exp(shift·y + yᵀ(matrix matrixᵀ − I)y / 2 + yᵀ matrix u) in y gives a recurrence over α's and β's factors.

    Parameters
    ----------
    shift : array of shape (..., d)
    matrix : array of shape (..., d, e)
    degree, inner_degree : int
        The highest |α| and |β|.

    Returns
    -------
    ndarray of shape (..., n_features(d, degree), n_features(e, inner_degree))

    Examples
    --------
    h_1(2 + 3z) = 2 h_0(z) + 3 h_1(z):

    >>> hermite_expansion([2.0], [[3.0]], 1, 1).tolist()
    [[1.0, 0.0], [2.0, 3.0]]
    """
    shift, matrix = np.asarray(shift, dtype=np.float64), np.asarray(matrix, dtype=np.float64)
    *stack, d, e = matrix.shape
    check_size(d, degree, max(d, n_features(e, inner_degree)))
    excess = matrix @ matrix.mT - np.eye(d)
    outer, inner = factors(d, degree), factors(e, inner_degree)
    slopes = matrix[..., inner.columns] * inner.roots

    table = np.zeros((*stack, n_features(d, degree), n_features(e, inner_degree)))
    table[..., 0, 0] = 1
    for total in range(1, degree + 1):
        at = level(d, total)
        raised, parents = outer.columns[0, at], outer.lowered[0, at]  # the largest power divides most stably
        previous = table.take(parents, axis=-2)
        step = shift[..., raised, None] * previous
        for slot in range(min(d, total - 1)):
            pairs = excess[..., raised, outer.columns[slot][parents]] * outer.roots[slot][parents]
            step += pairs[..., None] * table.take(outer.lowered[slot][parents], axis=-2)
        for slot, lowered in enumerate(inner.lowered):
            step += slopes[..., raised, slot, :] * previous.take(lowered, axis=-1)
        table[..., at, :] = step / outer.roots[0, at, None]
    return table
