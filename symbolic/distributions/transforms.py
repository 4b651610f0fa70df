"""The adjusted characteristic function of one polynomial Gaussian, in both directions.

With C the covariance, Q(x) G(x) has the transform P(iX) exp(i μ(X) - Σ(X)/2), where
P(X) = E Q(μ + C X + Z) for Z ~ N(0, C). Smoothing and the affine map can each be undone, so P and Q
determine each other and have the same degree.
"""

from collections.abc import Sequence
from typing import Any

import sympy
from sympy import Expr, ImmutableMatrix, Symbol

from symbolic.inputs import exact, instance
from symbolic.rings import Ring
from symbolic.variables import formal_variables

from .gaussians import Gaussian, smooth, substitute


def _refuse_symbols(weight: Expr, reserved: Sequence[Symbol], expected: Sequence[Symbol]) -> None:
    if clash := weight.free_symbols & ({*reserved} - {*expected}):
        raise ValueError(f"the weight {weight} must be a polynomial in {expected}, not in {clash.pop()}")


def transform_weight(weight: Any, gaussian: Gaussian, variables: Sequence[Symbol] | None = None) -> Expr:
    """Turn the density weight Q(x) into the transform weight P(X).

    >>> from sympy.abc import x
    >>> transform_weight(x**2, Gaussian(0, 2))
    4*X**2 + 2
    """
    weight, variables = exact(weight), instance(gaussian, Gaussian, "gaussian").variables(variables)
    formal = gaussian.variables(formal_variables(gaussian.dimension))
    _refuse_symbols(weight, formal, variables)
    tilted_mean = gaussian.mean + gaussian.covariance * ImmutableMatrix(formal)
    ring = Ring(variables, [weight, *tilted_mean, *gaussian.covariance])
    smoothed = smooth(ring(weight), gaussian.covariance_in(ring))
    return ring.to_sympy(substitute(smoothed, [ring(entry) for entry in tilted_mean]))


def density_weight(weight: Any, gaussian: Gaussian, variables: Sequence[Symbol] | None = None) -> Expr:
    """Turn the transform weight P(X) back into the density weight Q(x).

    >>> X = Symbol("X")
    >>> density_weight(X**3, Gaussian(0, 1))
    x**3 - 3*x
    """
    weight, variables = exact(weight), instance(gaussian, Gaussian, "gaussian").variables(variables)
    formal = gaussian.variables(formal_variables(gaussian.dimension))
    _refuse_symbols(weight, variables, formal)
    tilt = gaussian.covariance.inv() * (ImmutableMatrix(variables) - gaussian.mean)
    smoothed = weight.xreplace(dict(zip(formal, tilt, strict=True)))
    ring = Ring(variables, [smoothed, *gaussian.covariance])
    negated = [[-entry for entry in row] for row in gaussian.covariance_in(ring)]
    result = ring.to_sympy(smooth(ring(smoothed), negated))
    # The ring takes 1/det C for a symbol of its own, and cannot cancel it against the entries of C.
    return sympy.cancel(result) if gaussian.covariance.free_symbols else result
