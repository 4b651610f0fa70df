"""Gaussians of a chosen size, and the spectrum of their features' covariance in both layers."""

from functools import cache
from math import factorial
from typing import Any

import numpy as np
import sympy
from sympy import Matrix, Rational

from proofs_checks import Evidence
from proofs_checks.bridge import to_numeric
from symbolic import Gaussian, Mixture, feature_spectrum
from verifygmm.hermite import n_features
from verifygmm.moment_learner import products

spectrum = cache(feature_spectrum)


@cache
def offset_gaussian(d: int, mean: Any, excess: Any) -> Gaussian:
    """A Gaussian with ‖μ‖ = |mean| and ‖Σ‖ = |excess|, whose mean and covariance are not aligned."""
    axis = Matrix([Rational(3, 5), Rational(4, 5), *[0] * (d - 2)] if d > 1 else [1])
    return Gaussian([mean] + [0] * (d - 1), sympy.eye(d) + excess * axis * axis.T)


def compare_spectra(evidence: Evidence, mixture: Mixture, m: int, centred: bool = True) -> None:
    """The exact spectrum is that of the matrix which the learner builds from the moments up to 2m."""
    build = products.feature_covariance if centred else products.feature_products
    first = n_features(mixture.dimension, m - 1)
    covariance = build(to_numeric(mixture).hermite_moments(2 * m), mixture.dimension)[first:, first:]
    # The orthonormal features are the coordinates of v(H_m), divided by √m!.
    evidence.agree(spectrum(mixture, m, centred), float(factorial(m)) * np.linalg.eigvalsh(covariance))
