from itertools import combinations

import numpy as np
import pytest
import sympy
from hypothesis import given, settings
from scipy import stats

from proofs_checks import definitions, strategies
from proofs_checks.bridge import to_numeric
from symbolic import Gaussian, Mixture
from verifygmm import GaussianMixture


@settings(max_examples=25, deadline=None, derandomize=True)
@given(strategies.mixtures())
def test_regular_form_of_either_layer_matches_numpy(mixture):
    numeric = to_numeric(mixture)
    means = np.linalg.norm(numeric.means, axis=1)
    excesses = np.linalg.norm(numeric.covariances - np.eye(mixture.dimension), axis=(1, 2))
    variances = np.linalg.eigvalsh(numeric.covariances)
    expected = [max(*means, *excesses), max(variances.max(), 1 / variances.min()), min(means + excesses)]
    for layer in (mixture, numeric):
        assert [float(value) for value in definitions.regular_form(layer)] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("weights", "means", "expected"),
    [
        ([1], [0], 1),
        ([0.99, 0.01], [0, 1], 0.01),
        ([0.5, 0.5], [0, 0.1], 1 - 2 * stats.norm.sf(0.05)),
        ([0.25] * 4, [0, 11, 3, 8], 2 * stats.norm.sf(2.5)),  # the widest gap of the chain, not of all pairs
    ],
)
def test_tightness_is_the_weakest_of_three_conditions(weights, means, expected):
    mixture = GaussianMixture(weights, [[mean, 0] for mean in means], [np.eye(2)] * len(means))
    assert float(definitions.tightness(mixture)) == pytest.approx(expected)


def stability_by_enumeration(points, eps, covariance):
    subsets = [np.array(subset) for size in range(8, 11) for subset in combinations(points, size)]
    shift = max(np.linalg.norm(subset.mean(axis=0)) for subset in subsets)
    spread = max(np.linalg.norm(subset.T @ subset / len(subset) - covariance, 2) for subset in subsets)
    return max(eps, shift, np.sqrt(eps * spread))


@pytest.mark.parametrize("d", [1, 2, 3])
@pytest.mark.parametrize("variance", [1, 30])
def test_stability_matches_enumeration(d, variance):
    points, covariance = np.random.default_rng(d).normal(size=(10, d)), variance * np.eye(d)
    found = definitions.stability(points + 5, 0.2, np.full(d, 5), covariance, n_starts=30)
    assert found == pytest.approx(stability_by_enumeration(points, 0.2, covariance))


def test_gaussian_samples_are_stable_and_one_outlier_spoils_it():
    points = np.random.default_rng(0).normal(size=(20_000, 3))
    assert definitions.stability(points, 0.05) < 0.15
    points[0] = 1000
    assert definitions.stability(points, 0.05) > 2


def test_simplicity_counts_terms_and_coefficients():
    a, b = sympy.symbols("a b")
    assert definitions.simplicity(a + b + a * b + 1, [a, b]) == (4, 2)
    assert definitions.simplicity(-9 * a, [a]) == (9, 1)
    assert definitions.simplicity(0, [a]) == (0, 0)


def test_a_late_node_joins_earlier_parts():
    assert definitions.connected_parts(4, [(0, 3), (2, 3)]) == [[0, 2, 3], [1]]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: definitions.stability([0, 1], 1), "between 0 and 1"),
        (lambda: definitions.stability([0, np.nan], 0.1), "finite"),
        (lambda: definitions.simplicity(sympy.Symbol("c"), [sympy.Symbol("a")]), "not in the family"),
        (lambda: definitions.balance(Mixture([1], [Gaussian(0, sympy.Symbol("s"))])), "exact fraction"),
        (lambda: definitions.stability([1, 2], 0.5, mean=np.nan), "mean must be"),
        (lambda: definitions.stability([[1, 2]], 0.5, covariance=np.eye(3)), "covariance must be"),
        (lambda: definitions.stability([[1, 2]], 0.5, n_starts=0), "n_starts"),
        (lambda: definitions.connected_parts(2, [(0, 5)]), "outside"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
