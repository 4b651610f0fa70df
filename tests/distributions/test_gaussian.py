import numpy as np
import pytest
from scipy.special import logsumexp, ndtr
from scipy.stats import multivariate_normal
from threadpoolctl import threadpool_limits

from verifygmm import GaussianMixture, hermite_features, total_variation


@pytest.fixture
def mixture():
    rng = np.random.default_rng(0)
    roots = np.eye(3) + 0.3 * rng.normal(size=(2, 3, 3))
    return GaussianMixture([0.3, 0.7], rng.normal(size=(2, 3)), roots @ roots.mT)


def test_density_and_responsibilities_match_scipy(mixture):
    x = 3 * np.random.default_rng(1).normal(size=(30_000, 3))
    components = zip(mixture.weights, mixture.means, mixture.covariances, strict=True)
    terms = np.array([np.log(w) + multivariate_normal(mean, cov).logpdf(x) for w, mean, cov in components])
    np.testing.assert_allclose(mixture.log_density(x), logsumexp(terms, axis=0))
    np.testing.assert_allclose(mixture.log_peaks[:, None] - mixture.squared_distances(x) / 2, terms)
    np.testing.assert_allclose(
        mixture.responsibilities(x).T, np.exp(terms - logsumexp(terms, axis=0)), atol=1e-12
    )


def test_no_digits_are_lost_between_distant_components():
    apart = GaussianMixture([0.5, 0.5], [[0], [2.0**40]], [[[1e-6]], [[1]]])
    expected = np.log(0.5 / np.sqrt(2 * np.pi)) - 0.5 + np.log([1e3, 1])
    np.testing.assert_allclose(apart.log_density([1e-3, 2.0**40 + 1]), expected, rtol=1e-14)


def test_every_point_has_a_finite_score(mixture):
    x = [[1e308, -1e308, 1e308], [1e160, 0, 0]]
    scores, responsibilities = mixture.log_density(x), mixture.responsibilities(x)
    assert np.isfinite(scores).all()
    np.testing.assert_allclose(responsibilities.sum(axis=1), 1)


def test_samples_have_the_hermite_moments(mixture):
    features = hermite_features(mixture.sample(100_000, 0), 3)
    assert (
        np.abs(features.mean(axis=0) - mixture.hermite_moments(3)) <= 4.5 * features.std(axis=0) / 316 + 1e-12
    ).all()


def test_a_large_sample_is_independent_and_the_same_on_any_threads(mixture):
    results = []
    for threads in (1, 2):
        with threadpool_limits(threads):
            x, labels = mixture.sample_with_labels(400_000, 0)
            results.append(np.column_stack([x, labels, mixture.log_density(x)]))
    np.testing.assert_allclose(*results, rtol=1e-12, atol=1e-12)
    assert len(np.unique(x[:, 0])) == len(x)
    assert abs(np.corrcoef(labels[1:], labels[:-1])[0, 1]) < 4 / len(x) ** 0.5
    np.testing.assert_allclose(np.cov(x[labels == 1].T), mixture.covariances[1], atol=0.03)


def test_affine_map_changes_variables_in_any_units(mixture):
    matrix, x = np.array([[1e-9, 2e-9, 0], [0, 1, 1], [1e9, 0, 3e9]]), mixture.sample(20, 0)
    mapped = mixture.affine(matrix, [0, 5, 0]).log_density(x @ matrix.T + [0, 5, 0])
    np.testing.assert_allclose(mapped, mixture.log_density(x) - np.linalg.slogdet(matrix)[1])


def test_marginal_times_conditional_is_the_joint(mixture):
    x = np.array([[0.3, -1.0, 0.8]])
    marginal = mixture.marginal([2, 0]).density(x[:, [2, 0]])
    conditional = mixture.conditional([2, 0], x[0, [2, 0]]).density(x[:, [1]])
    assert marginal * conditional == pytest.approx(mixture.density(x))


def test_parameters_are_copied_and_frozen():
    means = np.zeros((1, 1))
    mixture = GaussianMixture([1], means, [[[1]]])
    means += 1
    assert mixture.means[0, 0] == 0
    with pytest.raises(ValueError, match="read-only"):
        mixture.means[0, 0] = 1


@pytest.mark.parametrize(
    ("weights", "means", "covariances", "message"),
    [
        ([0.5], [[0]], [[[1]]], "sum to 1"),
        ([1], [[np.nan]], [[[1]]], "finite"),
        ([1], [[0, 0]], [[[1]]], "shape"),
        ([1], [[0, 0]], [[[1, 0.5], [0, 1]]], "symmetric"),
        ([0.5, 0.5], [[0], [1]], [[[1]], [[-1]]], "component 1 is not positive definite"),
    ],
)
def test_invalid_parameters_are_named(weights, means, covariances, message):
    with pytest.raises(ValueError, match=message):
        GaussianMixture(weights, means, covariances)


@pytest.mark.parametrize("shift", [0, 0.01, 1, 100])
def test_total_variation_is_within_its_error(shift):
    p, q = (GaussianMixture([1], [[mean, 0]], [np.eye(2)]) for mean in (0, shift))
    value, error = total_variation(p, q, n_samples=20_000)
    assert abs(value - (2 * ndtr(shift / 2) - 1)) < 4 * error < 0.01
