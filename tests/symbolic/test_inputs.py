"""A wrong argument gets a ValueError that names it."""

import pytest
from sympy.abc import x

import symbolic
from symbolic import Gaussian, Mixture, Recurrence, annihilator, enclosures
from verifygmm import GaussianMixture

STANDARD = Gaussian(0, 1)
NUMERIC = GaussianMixture([1], [[0]], [[[1]]])


@pytest.mark.parametrize(
    "function, arguments, cause",
    [
        (annihilator, [None], "the components must be a list, got None"),
        (annihilator, [(1, 2)], r"each pair \(a, b\) must be a list, got 1"),
        (annihilator, [[(1, 2, 3)]], "must have length 2"),
        (Mixture, [1, STANDARD], "the weights must be a list"),
        (Mixture, [[1], [(0, 1)]], "each component must be a symbolic.Gaussian, got a tuple"),
        (Recurrence, [x], "must be a symbolic.DifferentialOperator, got a sympy.Symbol"),
        (symbolic.feature_covariance, [NUMERIC, 2], "symbolic.Mixture, got a verifygmm.GaussianMixture"),
        (symbolic.coefficient_norm, [x, x], "the variables must be a list"),
        (symbolic.symmetric_tensorization, [x, [x]], "the variables must be a list"),
        (symbolic.coefficient_tensor, [x, [x, x]], "distinct symbols"),
        (symbolic.transform_weight, [x, (0, 1)], "must be a symbolic.Gaussian"),
        (enclosures.eigenvalues, [[1, 2]], "a row must be a list"),
        (enclosures.l1_norm, [(1, 0, 1)], "each term must be a list"),
        (enclosures.gaussian_overlap, [STANDARD, STANDARD], r"a pair \(mean, variance\)"),
        (enclosures.overlap, [(0, 1), (1, 1)], "must be a symbolic.Gaussian"),
    ],
)
def test_it_is_refused_by_name(function, arguments, cause):
    with pytest.raises(ValueError, match=cause):
        function(*arguments)
