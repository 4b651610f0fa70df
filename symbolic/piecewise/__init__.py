"""Densities with jumps, exactly: piecewise polynomials, step functions on grids, and the bump.

Inputs are integers or fractions. Results are rationals (``flint.fmpq``), balls or SymPy expressions.
The Fourier transform is De, Long and Servedio's: the integral of f(x) exp(πi<ξ, x>).
"""

from symbolic.piecewise.bump import bump_height, bump_squared_norm, bump_transform, mollifier_transform
from symbolic.piecewise.polynomials import PiecewisePolynomial
from symbolic.piecewise.steps import StepFunction, checkerboard

__all__ = [
    "PiecewisePolynomial",
    "StepFunction",
    "bump_height",
    "bump_squared_norm",
    "bump_transform",
    "checkerboard",
    "mollifier_transform",
]
