from itertools import product
from math import factorial, prod

import numpy as np
import pytest
import sympy

from symbolic import Gaussian, Mixture, coordinates, feature_covariance, feature_spectrum, hermite_polynomial
from symbolic.tensors import monomials

TILTED = Gaussian([1, -2], [[2, 1], [1, 3]])


@pytest.mark.parametrize("degree", range(4))
def test_covariance_matches_direct_integration(degree):
    mu, s = sympy.symbols("mu s")
    point = coordinates(2)
    mixture = Mixture([point[0] ** 2 / 6, 0.5], [TILTED, Gaussian([mu, 0], [[2, s], [s, 1]])])
    features = sympy.Matrix([prod(map(hermite_polynomial, alpha, point)) for alpha in monomials(2, degree)])
    mean, second = (m.applyfunc(mixture.expectation) for m in (features, features * features.T))
    assert feature_covariance(mixture, degree, centred=False) == second.expand()
    assert feature_covariance(mixture, degree) == (second - mean * mean.T).expand()


def test_spectrum_is_that_of_the_flattened_tensor_without_its_zeros():
    mixture = Mixture([1], [TILTED])
    positions = [
        monomials(2, 3).index((index.count(0), index.count(1))) for index in product((0, 1), repeat=3)
    ]
    flattened = np.array(feature_covariance(mixture, 3), dtype=float)[np.ix_(positions, positions)]
    expected = np.linalg.eigvalsh(flattened)[-4:]
    assert [float(value) for value in feature_spectrum(mixture, 3)] == pytest.approx(expected)


def test_standard_gaussian_has_one_repeated_eigenvalue():
    spectrum = feature_spectrum(Mixture([1], [Gaussian.standard(3)]), 4)
    assert len(spectrum) == 15
    assert all(factorial(4) in value for value in spectrum)


def test_a_covariance_needs_mass_one():
    with pytest.raises(ValueError, match="mass one"):
        feature_covariance(Mixture([2], [Gaussian(1, 1)]), 1)


def test_too_many_features_are_refused():
    with pytest.raises(ValueError, match="over the limit"):
        feature_covariance(Mixture([1], [Gaussian.standard(6)]), 12)
