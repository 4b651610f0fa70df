"""Fitting a recurrence to m Hermite moments, and extending them with it (LM-7.4).

Let F_t(X) = h_t(X) / t! be the part of degree t of the generating function. For k Gaussians and
κ = 2^k − 1 there are forms R_jl(X) of degree κ − j + l such that, for every a ≥ κ,

    F_a + Σ_{j<κ} Σ_{l≤κ−j} t! (a−κ)! / (a! (a−κ−l)!) · F_t R_jl = 0,    where t = a − κ + j − l.

Forms are held by their coefficients on X^α / √α!, in which those of F are the Hermite moments.
"""

from dataclasses import dataclass
from math import perm
from typing import Any

import numpy as np

from ..arrays import Array, frozen_copy
from ..hermite import degree_of, multi_indices, n_features, positions
from ..hermite.indices import level
from .products import root_factorials
from .programs import solve


@dataclass(frozen=True, eq=False)
class MomentRecurrence:
    """A recurrence of order κ, with the coefficients of all its forms R_jl end to end."""

    n_columns: int
    order: int
    coefficients: Array

    def extend(self, moments: Array, degree: int) -> Array:
        """The moments up to `degree`, of which those given are the first."""
        moments = frozen_copy(moments, "moments")
        for following in range(degree_of(self.n_columns, len(moments)) + 1, degree + 1):
            step = _prediction_matrix(moments, self.n_columns, self.order, following)
            moments = np.concatenate([moments, step @ self.coefficients])
        return moments


def fit_recurrence(moments: Array, n_columns: int, n_components: int, bound: float = 1e3) -> MomentRecurrence:
    """The recurrence that best predicts each moment from those before it, among those of norm ≤ `bound`.

    Any such recurrence extends the moments correctly once there are enough of them: in one dimension,
    up to degree 2 for one component, 10 for two and 30 or more for three. Noise grows in the extension.

    Examples
    --------
    >>> from verifygmm import GaussianMixture
    >>> mixture = GaussianMixture([0.3, 0.7], [[-1], [0.5]], [[[0.8]], [[1.2]]])
    >>> known = mixture.hermite_moments(12)
    >>> np.allclose(fit_recurrence(known, 1, 2).extend(known, 24), mixture.hermite_moments(24))
    True
    """
    if n_components < 1:
        raise ValueError(f"n_components must be 1 or more, not {n_components}.")
    moments = frozen_copy(moments, "moments")
    order, degree = 2**n_components - 1, degree_of(n_columns, len(moments))
    if degree < 2 * order:
        raise ValueError(f"{n_components} components need moments up to degree {2 * order}, not {degree}.")
    design = np.vstack([_prediction_matrix(moments, n_columns, order, a) for a in range(order, degree + 1)])
    target = moments[n_features(n_columns, order - 1) :]
    # While the bound is slack the program is least squares, which keeps twice as many digits as a solver.
    coefficients: Any = np.linalg.lstsq(design, target)[0]
    if np.linalg.norm(coefficients) > bound:
        import cvxpy

        unknown = cvxpy.Variable(design.shape[1])
        solve(cvxpy.norm(design @ unknown - target), [cvxpy.norm(unknown) <= bound], "recurrence")
        coefficients = unknown.value
    return MomentRecurrence(n_columns, order, coefficients)


def _prediction_matrix(moments: Array, n_columns: int, order: int, degree: int) -> Array:
    """The linear map from a recurrence's coefficients to the moments of this degree that it predicts."""
    blocks = []
    for j in range(order):
        for power in range(order - j + 1):
            form = order - j + power
            weight = perm(degree - form, j) / perm(degree, order) if degree - order >= power else 0
            blocks.append(-weight * _multiplication(moments, n_columns, degree - form, form))
    return np.hstack(blocks)


def _multiplication(moments: Array, n_columns: int, known: int, form: int) -> Array:
    """The matrix that multiplies a form of degree `form` by F_known."""
    ours, theirs, result = (np.r_[level(n_columns, degree)] for degree in (known, form, known + form))
    top = max(form, known + form)
    indices, roots = multi_indices(n_columns, top), root_factorials(n_columns, top)
    sums = positions(indices[ours, None] + indices[theirs])
    matrix = np.zeros((len(result), len(theirs)))
    factors = roots[sums] / roots[ours, None] / roots[theirs]
    matrix[sums - result[0], np.arange(len(theirs))] = moments[ours, None] * factors
    return matrix
