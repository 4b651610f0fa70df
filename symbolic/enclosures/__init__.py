"""Certified enclosures: each result is a ball (``flint.arb``) that contains the true value.

Inputs are exact: integers, fractions, SymPy rationals or their python-flint counterparts. Each
computation works at 128 bits or more, whatever ``flint.ctx`` says.
"""

from symbolic.enclosures.balls import ball, norm, rational, rational_matrix, rational_polynomial
from symbolic.enclosures.integrals import GaussianTerm, integral, l1_norm
from symbolic.enclosures.overlaps import overlap, product_integral
from symbolic.enclosures.spectra import eigenvalues, operator_norm, singular_values
from symbolic.enclosures.tails import gaussian_overlap, gaussian_tail, likelihood_ratio_tail, polynomial_tail

__all__ = [
    "GaussianTerm",
    "ball",
    "eigenvalues",
    "gaussian_overlap",
    "gaussian_tail",
    "integral",
    "l1_norm",
    "likelihood_ratio_tail",
    "norm",
    "operator_norm",
    "overlap",
    "polynomial_tail",
    "product_integral",
    "rational",
    "rational_matrix",
    "rational_polynomial",
    "singular_values",
]
