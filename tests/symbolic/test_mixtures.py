import numpy as np
import pytest
import sympy
from hypothesis import given, settings
from scipy.integrate import quad
from sympy import I, Rational, exp
from sympy.abc import m, x

from proofs_checks.strategies import polynomial_mixtures
from symbolic import Gaussian, Mixture, density_weight, formal_variables, primary_terms, transform_weight, y

X, s = sympy.Symbol("X"), sympy.Symbol("s", positive=True)


def test_moments_agree_with_quadrature():
    mixture = Mixture([x**2 / 4, Rational(1, 2)], [Gaussian(1, 1), Gaussian(0, 2)])
    for degree, moment in enumerate(mixture.hermite_moments(4)):
        integrand = sympy.lambdify(x, mixture.density() * sympy.hermite_prob(degree, x))
        assert float(moment / X**degree) == pytest.approx(quad(integrand, -20, 20)[0])


@settings(derandomize=True, deadline=None, max_examples=15)
@given(polynomial_mixtures())
def test_every_route_gives_the_same_mixture(mixture):
    assert Mixture.from_transform_weights(mixture.transform_weights, mixture.components) == mixture
    assert primary_terms(mixture.generating_function(), 3) == mixture.hermite_moments(3)
    at_i = mixture.generating_function().subs(y, I)
    assert sympy.expand(at_i - mixture.adjusted_characteristic_function()) == 0


def test_weights_invert_with_symbolic_parameters():
    gaussian, (first, second) = Gaussian([m, 0], [[s, 1], [1, 3]]), formal_variables(2)
    weight = density_weight(first * second, gaussian)
    assert sympy.cancel(transform_weight(weight, gaussian)) == first * second
    assert density_weight(transform_weight(x**3, Gaussian(m, s)), Gaussian(m, s)) == x**3


def test_own_variables_and_arrays():
    u, v = sympy.symbols("u v")
    mixture = Mixture([u * v], [Gaussian(np.zeros(2), np.array([[1, 0.5], [0.5, 1]]))], [u, v])
    assert mixture.hermite_moments(0) == [Rational(1, 2)]


def test_primary_terms_of_other_functions():
    assert primary_terms(1 / (1 - y), 4) == [1, 1, 2, 6, 24]
    assert primary_terms(exp(exp(y) - 1), 5) == [1, 1, 2, 5, 15, 52]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Gaussian(0, 0), "not positive definite"),
        (lambda: Gaussian(0, -s), "not positive definite"),
        (lambda: Gaussian([0, 0, 0], [[s, 0, 0], [0, 1, 2], [0, 2, 1]]), "not positive definite"),
        (lambda: Gaussian([0, 0], [[2, 1], [0, 2]]), "not symmetric"),
        (lambda: Gaussian([0, 0], 1), "disagree"),
        (lambda: Gaussian(I, 1), "must be real"),
        (lambda: Gaussian(x, 1).density(), "both a variable and a parameter"),
        (lambda: Mixture([1], []), "1 weights for 0"),
        (lambda: Mixture([1, 1], [Gaussian(0, 1), Gaussian.standard(2)]), "different dimensions"),
        (lambda: Mixture([exp(x)], [Gaussian(0, 1)]).hermite_moments(1), "expected a polynomial"),
        (lambda: Mixture([y], [Gaussian(0, 1)]).generating_function(), "cannot be a parameter"),
        (lambda: Mixture([x], [Gaussian.standard(2)]).hermite_moments(1), "polynomial in x1, x2"),
        (lambda: transform_weight(X, Gaussian(0, 1)), "not in X"),
        (lambda: primary_terms(1 / y, 1), "singular"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
