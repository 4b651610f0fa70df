from math import factorial

import mpmath
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.polynomial.hermite_e import hermegauss, hermevander

from verifygmm.hermite import (
    hermite_expansion,
    hermite_features,
    hermite_moments,
    hermite_values,
    multi_indices,
    n_features,
    positions,
)
from verifygmm.hermite.features import series

sizes = given(st.integers(1, 5), st.integers(0, 6))
quick = settings(deadline=None, derandomize=True, max_examples=30)


def slow_features(x, degree):
    table = hermevander(x, degree) / np.sqrt([factorial(m) for m in range(degree + 1)])
    return table[:, np.arange(x.shape[1]), multi_indices(x.shape[1], degree)].prod(axis=2)


@quick
@sizes
def test_indices_are_complete_and_graded(d, degree):
    expected = [alpha for alpha in np.ndindex((degree + 1,) * d) if sum(alpha) <= degree]
    expected.sort(key=lambda alpha: (sum(alpha), [-power for power in alpha]))
    assert list(map(tuple, multi_indices(d, degree))) == expected
    assert positions(np.array(expected)).tolist() == list(range(n_features(d, degree)))


@quick
@sizes
def test_features_and_moments_match_numpy(d, degree):
    rng = np.random.default_rng(0)
    x, weights = rng.normal(size=(300, d)), rng.random(300)
    expected = slow_features(x, degree)
    np.testing.assert_allclose(hermite_features(x, degree), expected, atol=1e-10)
    coefficients = rng.normal(size=expected.shape[1])
    np.testing.assert_allclose(
        series(coefficients, hermite_values(x.T, degree)), expected @ coefficients, atol=1e-9
    )
    np.testing.assert_allclose(
        hermite_moments(x, degree, weights), weights @ expected / weights.sum(), atol=1e-12
    )


@pytest.mark.parametrize("x", [0.3, 5.0, 45.0])
def test_degree_400_is_finite_and_right(x):
    exact = mpmath.hermite(400, x / mpmath.sqrt(2)) / mpmath.sqrt(2**400 * mpmath.factorial(400))
    assert hermite_values(x, 400)[-1] == pytest.approx(float(exact), rel=1e-10)


@pytest.mark.parametrize(("d", "e"), [(1, 1), (2, 2), (3, 2), (1, 3)])
def test_expansion_matches_quadrature(d, e):
    rng = np.random.default_rng(0)
    shift, matrix = rng.normal(size=d), rng.normal(size=(d, e))
    nodes, masses = hermegauss(6)
    grid = np.array(list(np.ndindex((6,) * e)))
    z, weights = nodes[grid], (masses / masses.sum())[grid].prod(axis=1)
    expected = slow_features(shift + z @ matrix.T, 5).T * weights @ slow_features(z, 3)
    np.testing.assert_allclose(hermite_expansion(shift, matrix, 5, 3), expected, atol=1e-10)


def test_impossible_sizes_are_refused():
    with pytest.raises(ValueError, match="Hermite features"):
        hermite_moments(np.zeros((5, 50)), 12)
    with pytest.raises(ValueError, match="whole number"):
        hermite_features(np.zeros((5, 2)), -1)
