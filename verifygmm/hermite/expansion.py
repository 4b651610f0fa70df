"""Hermite features after an affine change of variables."""

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Array
from .indices import check_size, lowered, multi_indices, n_features


def hermite_expansion(shift: ArrayLike, matrix: ArrayLike, degree: int, inner_degree: int) -> Array:
    """The coefficients T[α, β] = E h_α(shift + matrix z) h_β(z), for z ~ N(0, I).

    For a Gaussian's mean and Cholesky factor, column 0 holds its Hermite moments, and T @ c holds those of
    the Gaussian times the polynomial Σ c_β h_β(z). Differentiating the generating function
    exp(shift·y + yᵀ(matrix matrixᵀ − I)y / 2 + yᵀ matrix u) in y gives a recurrence, of O(d + e) an entry.

    Parameters
    ----------
    shift : array of shape (d,)
    matrix : array of shape (d, e)
    degree, inner_degree : int
        The highest |α| and |β|.

    Returns
    -------
    ndarray of shape (n_features(d, degree), n_features(e, inner_degree))

    Examples
    --------
    h_1(2 + 3z) = 2 h_0(z) + 3 h_1(z):

    >>> hermite_expansion([2.0], [[3.0]], 1, 1).tolist()
    [[1.0, 0.0], [2.0, 3.0]]
    """
    shift, matrix = np.asarray(shift, dtype=np.float64), np.asarray(matrix, dtype=np.float64)
    d, e = matrix.shape
    check_size(d, degree, max(d, n_features(e, inner_degree)))
    excess = matrix @ matrix.T - np.eye(d)
    roots, below = np.sqrt(multi_indices(d, degree)), lowered(d, degree)
    inner_roots, inner_below = np.sqrt(multi_indices(e, inner_degree)), lowered(e, inner_degree)

    table = np.zeros((len(roots), len(inner_roots)))
    table[0, 0] = 1
    for total in range(1, degree + 1):
        level = np.arange(n_features(d, total - 1), n_features(d, total))
        raised = roots[level].argmax(axis=1)  # dividing by the largest entry is the stablest choice
        parents = below[level, raised]
        previous = table[parents]
        step = shift[raised, None] * previous
        for j in range(d):
            step += (excess[raised, j] * roots[parents, j])[:, None] * table[below[parents, j]]
        for j in range(e if inner_degree else 0):
            step += matrix[raised, j, None] * inner_roots[:, j] * previous[:, inner_below[:, j]]
        table[level] = step / roots[level, raised, None]
    return table
