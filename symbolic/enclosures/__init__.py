"""Certified enclosures: each result is a ball (``flint.arb``) that contains the true value.

Inputs are exact: integers, fractions, SymPy rationals or their python-flint counterparts. Each
computation works at 128 bits or more, whatever ``flint.ctx`` says.
"""

from .balls import ball, complex_ball, norm
from .integrals import GaussianTerm, integral, l1_norm
from .overlaps import overlap, product_integral
from .spectra import eigenvalues, feature_spectrum, operator_norm, singular_values
from .tails import gaussian_overlap, gaussian_tail, likelihood_ratio_tail, polynomial_tail

__all__ = [
    "GaussianTerm",
    "ball",
    "complex_ball",
    "eigenvalues",
    "feature_spectrum",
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
    "singular_values",
]
