"""Densities with jumps, exactly: piecewise polynomials, step functions on grids, and the bump.

Inputs are integers or fractions. Results are rationals (``flint.fmpq``), balls or SymPy expressions.
The Fourier transform is De, Long and Servedio's: the integral of f(x) exp(πi<ξ, x>).
"""

from .bump import bump_height, bump_squared_norm, bump_transform, mollifier_transform
from .polynomials import PiecewisePolynomial
from .steps import StepFunction, checkerboard

__all__ = [
    "PiecewisePolynomial",
    "StepFunction",
    "bump_height",
    "bump_squared_norm",
    "bump_transform",
    "checkerboard",
    "mollifier_transform",
]
