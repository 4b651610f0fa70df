from functools import partial

import cvxpy
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from verifygmm import GaussianMixture, hermite_features, hermite_moments, total_variation
from verifygmm.hermite import n_features
from verifygmm.moment_learner import (
    StageError,
    Submixture,
    affinities,
    all_partitions,
    duplications,
    feature_covariance,
    fit_multipliers,
    fit_recurrence,
    match_moments,
    merge_near_equal,
    robust_hermite_moments,
)
from verifygmm.robust import Clump, Scatter, strong_contamination

TRUTH = GaussianMixture([0.6, 0.4], [[0, 0], [1.5, 1]], [np.eye(2), [[0.6, 0.2], [0.2, 0.8]]])
ROUGH = GaussianMixture([0.55, 0.45], [[0.2, -0.1], [1.6, 1.2]], [1.1 * np.eye(2), [[0.7, 0.2], [0.2, 0.7]]])


def distance(p, q):
    return total_variation(p, q, 10_000).value


@settings(max_examples=20, derandomize=True, deadline=None)
@given(st.integers(1, 4), st.integers(1, 3), st.integers(0, 100))
def test_any_sample_s_moments_give_its_feature_covariance(d, degree, seed):
    x = np.random.default_rng(seed).exponential(size=(30, d))
    expected = np.cov(hermite_features(x, degree).T, bias=True)
    np.testing.assert_allclose(feature_covariance(hermite_moments(x, 2 * degree), d), expected, atol=1e-8)


def test_a_recurrence_extends_moments_in_two_dimensions():
    known = TRUTH.hermite_moments(10)
    np.testing.assert_allclose(
        fit_recurrence(known, 2, 2).extend(known, 20), TRUTH.hermite_moments(20), atol=1e-6
    )


def test_a_recurrence_keeps_its_bound():
    moments = GaussianMixture([1], [[3]], [[[1]]]).hermite_moments(2)
    assert np.linalg.norm(fit_recurrence(moments, 1, 1, bound=1).coefficients) == pytest.approx(1, abs=1e-6)
    with pytest.raises(ValueError, match="up to degree 6"):
        fit_recurrence(moments, 1, 2)


def test_matching_exact_moments_recovers_the_mixture():
    np.testing.assert_allclose(match_moments(ROUGH, TRUTH.hermite_moments(4)).means, TRUTH.means, atol=1e-5)


@pytest.mark.parametrize(("positivity", "gain"), [("sum of squares", 10), ("square", 3), ("power", 1.5)])
def test_multipliers_give_a_closer_true_density(positivity, gain):
    degree = 6 if positivity == "sum of squares" else 2
    fitted = fit_multipliers(
        ROUGH, TRUTH.hermite_moments(6), degree=degree, positivity=positivity, noise=1e-3
    )
    assert distance(TRUTH, fitted) < distance(TRUTH, ROUGH) / gain
    assert fitted.weights.sum() == pytest.approx(1, abs=1e-14)
    assert fitted.density(np.random.default_rng(0).uniform(-9, 9, (20_000, 2))).min() >= 0


@pytest.mark.parametrize(("shift", "variance"), [(0.5, 1), (0, 2.3), (0, 0.43), (-0.45, 0.75)])
@pytest.mark.parametrize(("d", "degree"), [(1, 6), (2, 4)])
def test_default_multipliers_repair_components_a_fifth_off(d, degree, shift, variance):
    truth, variance = TRUTH.marginal(range(d)), variance ** (d**-0.5)
    rough = GaussianMixture(
        truth.weights, truth.means + shift * truth.cholesky[:, :, 0], variance * truth.covariances
    )
    fitted = fit_multipliers(rough, truth.hermite_moments(degree))
    np.testing.assert_array_equal(fitted.means, rough.means)
    assert distance(truth, fitted) < distance(truth, rough) / 5


@pytest.mark.parametrize("status", [cvxpy.OPTIMAL_INACCURATE, cvxpy.INFEASIBLE])
def test_a_doubtful_solution_is_an_error(monkeypatch, status):
    monkeypatch.setattr(cvxpy.Problem, "status", status)
    with pytest.raises(StageError, match=status):
        fit_multipliers(ROUGH, TRUTH.hermite_moments(4))


@pytest.mark.parametrize("adversary", [Clump(1e100), Clump(5, 0.1), Scatter(3)], ids=repr)
def test_robust_moments_are_those_of_the_clean_rows(adversary):
    x = TRUTH.sample(20_000, 0)
    rows = strong_contamination(x, 0.03, adversary, 0).rows
    found = robust_hermite_moments(rows, 2, n_components=2, contamination=0.03, random_state=0)
    assert np.linalg.norm(found - hermite_moments(x, 2)) < 0.12


@pytest.mark.filterwarnings("error")
def test_a_pile_up_is_filtered_without_a_warning():
    x = np.append(np.random.default_rng(0).standard_normal(2000), np.full(60, 9))
    assert abs(robust_hermite_moments(x, 2, random_state=0)[1]) < 0.06


def test_without_contamination_the_moments_are_the_plain_ones():
    x = 100 + 7 * TRUTH.sample(500, 0)
    np.testing.assert_allclose(
        robust_hermite_moments(x, 3, contamination=0), hermite_moments(x, 3), rtol=1e-9
    )


def test_the_filter_catches_gross_rows_that_its_subsample_missed():
    x = np.random.default_rng(0).standard_normal((1_000_000, 1))
    x[-1] = 1e6
    found = robust_hermite_moments(x, 4, rough=GaussianMixture([1], [[0]], [[[1]]]), random_state=0)
    np.testing.assert_allclose(found, np.eye(1, 5)[0], atol=0.01)


@pytest.mark.parametrize(
    "stage",
    [partial(fit_multipliers, ROUGH), partial(match_moments, ROUGH), lambda m: fit_recurrence(m, 1, 1)],
)
def test_moments_must_be_finite(stage):
    with pytest.raises(ValueError, match="moments must be finite"):
        stage([1, 0, np.nan])


def test_too_many_features_are_refused():
    with pytest.raises(ValueError, match=f"{n_features(30, 4):,} Hermite features"):
        robust_hermite_moments(np.zeros((10, 30)), 4)


def test_affinity_brackets_total_variation():
    first, second = (Submixture(TRUTH, (j,)).gaussians for j in (0, 1))
    affinity = affinities(TRUTH)[0, 1]
    assert 1 - affinity < distance(first, second) < np.sqrt(1 - affinity**2)


def test_there_are_bell_many_partitions():
    assert [len(set(all_partitions(k))) for k in range(1, 6)] == [1, 2, 5, 15, 52]


def test_duplicates_keep_the_density_and_merge_back():
    copies = list(duplications(TRUTH, 3, n_steps=2))
    assert len(copies) == 8
    for copy in copies:
        np.testing.assert_allclose(copy.hermite_moments(3), TRUTH.hermite_moments(3))
        np.testing.assert_allclose(merge_near_equal(copy, 0.01).weights, TRUTH.weights)
