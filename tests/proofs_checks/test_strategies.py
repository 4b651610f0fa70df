import numpy as np
import pytest
from hypothesis import assume, find, given, settings

from proofs_checks import strategies
from proofs_checks.bridge import orthonormal_moments, to_numeric_polynomial
from proofs_checks.definitions import parameter_distance
from proofs_checks.hard_instances import merging_components, moment_matched_pair
from symbolic import Gaussian, Mixture

quick = settings(max_examples=25, deadline=None, derandomize=True, database=None)


@quick
@given(strategies.mixtures() | strategies.merging_mixtures())
def test_mixtures_are_distributions(mixture):
    assert min(mixture.weights) > 0
    assert sum(mixture.weights) == 1


@quick
@given(strategies.moment_matched_pairs())
def test_matched_pairs_share_moments_but_no_component(pair):
    first, second = pair
    degree = 2 * len(first.components) - 2
    assert first.hermite_moments(degree) == second.hermite_moments(degree)
    assert not set(first.components) & set(second.components)


@pytest.mark.parametrize("k", [1, 2, 3])
def test_variances_hide_until_degree_4k_minus_2(k):
    first, second = (mixture.hermite_moments(4 * k - 2) for mixture in moment_matched_pair(k, 1, "variance"))
    assert first[:-1] == second[:-1]
    assert first[-1] != second[-1]


def test_merging_mixtures_come_very_close():
    def nearly_merged(mixture):
        return parameter_distance(*mixture.components[:2]) < 1e-6

    assert len(find(strategies.merging_mixtures(), nearly_merged, settings=quick).components) == 2


def test_examples_shrink_to_the_standard_gaussian():
    assert find(strategies.mixtures(), lambda _: True, settings=quick) == Mixture([1], [Gaussian.standard()])


@quick
@given(strategies.polynomial_mixtures())
def test_both_layers_find_the_same_moments(function):
    mass = function.expectation(1)
    assume(mass != 0)
    mixture = Mixture([weight / mass for weight in function.weights], function.components)
    expected = np.array(orthonormal_moments(mixture, 4), dtype=float)
    assert to_numeric_polynomial(mixture).hermite_moments(4) == pytest.approx(expected, abs=1e-8)


def test_unknown_direction_is_named():
    with pytest.raises(ValueError, match="direction must be one of"):
        merging_components(2, 1, "skew")
