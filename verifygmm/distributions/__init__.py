"""Distributions as values: built from parameters, evaluated, sampled, transformed and compared."""

from .density import Density
from .distance import Estimate, total_variation
from .gaussian import GaussianMixture
from .polynomial import PolynomialGaussianMixture

__all__ = ["Density", "Estimate", "GaussianMixture", "PolynomialGaussianMixture", "total_variation"]
