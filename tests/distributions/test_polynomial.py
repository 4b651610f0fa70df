import numpy as np
import pytest
from numpy.polynomial.hermite_e import hermegauss
from scipy.integrate import cumulative_trapezoid
from scipy.stats import kstest

from verifygmm import GaussianMixture, PolynomialGaussianMixture, hermite_features

AXIS = np.linspace(-12, 12, 241)
PLANE = np.stack(np.meshgrid(AXIS, AXIS, indexing="ij"), axis=-1).reshape(-1, 2)


@pytest.fixture(scope="module")
def mixture():
    """Two tilted Gaussians in the plane, each times the square of a quadratic."""
    rng = np.random.default_rng(0)
    nodes, masses = hermegauss(5)
    grid = np.array(list(np.ndindex(5, 5)))
    squares = (rng.normal(size=(2, 6)) @ hermite_features(nodes[grid], 2).T) ** 2
    coefficients = squares * masses[grid].prod(axis=1) @ hermite_features(nodes[grid], 4)
    covariances = [[[1, 0.5], [0.5, 1]], [[0.5, -0.2], [-0.2, 1.2]]]
    return PolynomialGaussianMixture([[0, 1], [1, -1]], covariances, coefficients / coefficients[:, 0].sum())


def test_moments_match_quadrature(mixture):
    expected = mixture.density(PLANE) @ hermite_features(PLANE, 6) * 0.1**2
    np.testing.assert_allclose(mixture.hermite_moments(6), expected, atol=1e-9)


def test_marginal_matches_quadrature(mixture):
    expected = mixture.density(PLANE).reshape(241, 241).sum(axis=0) * 0.1
    np.testing.assert_allclose(mixture.marginal([1]).density(AXIS), expected, atol=1e-12)


def test_affine_map_changes_variables(mixture):
    matrix, x = np.array([[0, 2], [-1, 3]]), PLANE[::500]
    np.testing.assert_allclose(
        2 * mixture.affine(matrix, [1, 2]).density(x @ matrix.T + [1, 2]), mixture.density(x)
    )


def test_samples_have_the_moments_and_the_labels_the_masses(mixture):
    x, labels = mixture.sample_with_labels(90_000, 0)
    features = hermite_features(x, 4)
    assert (
        np.abs(features.mean(axis=0) - mixture.hermite_moments(4)) <= 4.5 * features.std(axis=0) / 300 + 1e-12
    ).all()
    assert labels.mean() == pytest.approx(mixture.weights[1], abs=0.007)


def test_a_negative_component_is_sampled_exactly_when_the_sum_is_a_density():
    ring = PolynomialGaussianMixture([[0], [0]], [[[4]], [[1]]], [[1.8], [-0.8]])
    cdf = cumulative_trapezoid(ring.density(AXIS), AXIS, initial=0)
    assert kstest(ring.sample(20_000, 0)[:, 0], lambda x: np.interp(x, AXIS, cdf)).pvalue > 0.01


def test_a_function_with_negative_values_is_not_sampled():
    tilted = PolynomialGaussianMixture([[0]], [[[1]]], [[1, 1]])
    assert tilted.density([-2.0]) < 0
    assert tilted.log_density([-2.0]) == -np.inf
    with pytest.raises(ValueError, match="negative"):
        tilted.sample(1000, 0)


def test_far_points_have_finite_scores(mixture):
    assert np.isfinite(mixture.log_density([[1e6, 0], [1e200, -1e200]])).all()


def test_degree_zero_is_a_gaussian_mixture():
    plain = GaussianMixture([0.4, 0.6], [[0], [3]], [[[1]], [[2]]])
    np.testing.assert_allclose(
        PolynomialGaussianMixture.from_gaussians(plain).log_density(AXIS), plain.log_density(AXIS)
    )


def test_coefficients_must_fill_a_degree():
    with pytest.raises(ValueError, match="fill no degree"):
        PolynomialGaussianMixture([[0, 0]], [np.eye(2)], [[1, 0]])
