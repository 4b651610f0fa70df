"""The same quantity by independent routes: a mixture carried to the other layer, and the comparisons."""

from itertools import product
from math import factorial, prod

import numpy as np
import sympy
from flint import arb
from numpy.polynomial.hermite_e import hermegauss
from sympy import Expr

from proofs_checks.harness.evidence import Evidence
from symbolic import Gaussian, Mixture, formal_variables, multivariate_hermite
from symbolic.inputs import instance
from symbolic.tensors import coefficients_by_monomial, multinomial
from verifygmm.arrays import Array
from verifygmm.distributions import GaussianMixture, PolynomialGaussianMixture, total_variation
from verifygmm.hermite import hermite_features, multi_indices


def to_exact(mixture: Mixture | GaussianMixture) -> Mixture:
    """The exact mixture whose parameters are the shortest decimals of the given floats."""
    if isinstance(mixture, Mixture):
        return mixture
    mixture = instance(mixture, GaussianMixture, "a mixture that is not a symbolic.Mixture")
    symmetric = (mixture.covariances + mixture.covariances.mT) / 2
    return Mixture(mixture.weights.tolist(), list(map(Gaussian, mixture.means.tolist(), symmetric.tolist())))


def to_numeric(mixture: Mixture) -> GaussianMixture:
    """The floating-point twin of a mixture of Gaussians."""
    means, covariances = _parameters(mixture)
    return GaussianMixture(np.array(mixture.weights, dtype=float), means, covariances)


def to_numeric_polynomial(mixture: Mixture) -> PolynomialGaussianMixture:
    """The floating-point twin of a sum of polynomial Gaussians of mass one.

    The weights are expanded in the Hermite basis by quadrature, which owes nothing to the exact layer.
    """
    means, covariances = _parameters(mixture)
    weights = [coefficients_by_monomial(weight, mixture.variables) for weight in mixture.weights]
    degree = max(sum(alpha) for weight in weights for alpha in weight)
    nodes, masses = (np.array([*product(v, repeat=mixture.dimension)]) for v in hermegauss(degree + 1))
    projection = masses.prod(axis=1)[:, None] * hermite_features(nodes, degree) / masses.prod(axis=1).sum()
    points = means[:, None] + nodes @ np.linalg.cholesky(covariances).mT
    values = [
        sum((float(c) * (x**alpha).prod(axis=1) for alpha, c in weight.items()), np.zeros(len(x)))
        for weight, x in zip(weights, points, strict=True)
    ]
    return PolynomialGaussianMixture(means, covariances, np.array(values) @ projection)


def orthonormal_moments(mixture: Mixture, degree: int) -> list[Expr]:
    """The exact Hermite moments, in the basis He_α / √α! and the order of `verifygmm.hermite`."""
    total = sympy.Add(*instance(mixture, Mixture, "the mixture").hermite_moments(degree))
    coefficients = coefficients_by_monomial(total, formal_variables(mixture.dimension))
    return [
        coefficients.get(tuple(alpha), 0) / (multinomial(alpha) * sympy.sqrt(prod(map(factorial, alpha))))
        for alpha in multi_indices(mixture.dimension, degree).tolist()
    ]


def integrated_moments(mixture: Mixture, degree: int) -> list[Expr]:
    """The Hermite moments by integration against the density, with no generating function."""
    formal = formal_variables(mixture.dimension)
    return [
        mixture.expectation(multivariate_hermite(j, formal, mixture.variables)) for j in range(degree + 1)
    ]


def compare_moments(evidence: Evidence, mixture: Mixture, degree: int) -> None:
    """Both layers find the same Hermite moments up to this degree."""
    constant = all(weight.is_number for weight in mixture.weights)
    numeric = to_numeric(mixture) if constant else to_numeric_polynomial(mixture)
    exact = orthonormal_moments(mixture, degree)
    evidence.agree(exact, numeric.hermite_moments(degree), d=mixture.dimension, degree=degree)


def compare_total_variation(evidence: Evidence, exact: arb, first: Mixture, second: Mixture) -> None:
    """The numeric layer's estimate lies within six standard errors of the enclosure."""
    estimate = total_variation(to_numeric(first), to_numeric(second), n_samples=20_000)
    evidence.agree(exact, estimate.value, 6 * estimate.error + float(exact.rad()))


def _parameters(mixture: Mixture) -> tuple[Array, Array]:
    components = instance(mixture, Mixture, "the mixture").components
    means = np.array([list(gaussian.mean) for gaussian in components], dtype=float)
    return means, np.array([gaussian.covariance.tolist() for gaussian in components], dtype=float)
