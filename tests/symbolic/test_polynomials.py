from fractions import Fraction

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st
from sympy import Rational, sqrt
from sympy.abc import a, b, s, t, u, v, x

from symbolic import (
    Ring,
    coefficient_norm,
    coefficient_tensor,
    coefficient_vector,
    expand,
    hermite_polynomial,
    multivariate_hermite,
    symmetric_tensorization,
    y,
)
from symbolic.inputs import exact

leaves = st.sampled_from([a, b, x, sqrt(2), sympy.I, 1 / s, sympy.exp(t), Rational(-2, 3), sympy.Integer(5)])
expressions = st.recursive(
    leaves,
    lambda parts: (
        st.builds(sympy.Add, parts, parts)
        | st.builds(sympy.Mul, parts, parts)
        | st.builds(pow, parts, st.integers(0, 3))
    ),
    max_leaves=6,
)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(expressions)
def test_expansion_agrees_with_sympy(expression):
    assert sympy.expand(expand(expression) - expression) == 0


@pytest.mark.parametrize("constant", [0, 1, -1, Rational(1, 2), Rational(-7, 3)])
@pytest.mark.parametrize("power", [1, 3])
def test_expansion_is_in_sympy_s_canonical_form(constant, power):
    expression = (x - a * b**2 / 2 + sympy.Dummy("a") + s**10 - u + v / 2 + 12 * t + constant) ** power
    assert expand(expression) == sympy.expand(expression)


def test_symbols_of_one_name_stay_distinct():
    positive = sympy.Symbol("a", positive=True)
    assert expand((a + positive) * (a - positive)) == a**2 - positive**2


def test_embedding_follows_the_generators_not_their_positions():
    source, target = Ring([a, b]), Ring([b, a])
    assert target.to_sympy(target.embed(source(a**2 * b), source)) == a**2 * b


def test_numbers_are_read_exactly():
    assert [exact(0.1), exact(Fraction(1, 3)), exact(0.25 * a)] == [Rational(1, 10), Rational(1, 3), a / 4]


@pytest.mark.parametrize("value", ["1 + a", None, [1], float("nan"), float("inf"), sympy.eye(2)])
def test_anything_else_is_refused(value):
    with pytest.raises(ValueError, match="expected a"):
        exact(value)


@pytest.mark.parametrize("degree", [0, 1, 2, 7, 60])
def test_hermite_polynomials_agree_with_sympy(degree):
    assert hermite_polynomial(degree, x) == sympy.hermite_prob(degree, x)
    assert hermite_polynomial(degree, x, s**2) == sympy.expand(s**degree * sympy.hermite_prob(degree, x / s))


def test_multivariate_hermite_holds_the_products_of_univariate_ones():
    coefficient = sympy.Poly(multivariate_hermite(5, [u, v], [a, b]), u, v).coeff_monomial(u**3 * v**2)
    assert coefficient == sympy.expand(10 * sympy.hermite_prob(3, a) * sympy.hermite_prob(2, b))


def test_tensor_is_the_scaled_array_of_derivatives():
    form = a * u**3 - 2 * u * v * t + t**2 * v
    derivatives = form
    for _ in range(3):
        derivatives = sympy.derive_by_array(derivatives, [u, v, t])
    assert coefficient_tensor(form, [u, v, t]) == derivatives / 6


def test_norm_needs_no_tensor():
    form = u**3 - 2 * u * v**2
    assert coefficient_norm(form, [u, v]) == coefficient_vector(form, [u, v]).norm()
    assert coefficient_norm((3 * u + 4 * v) ** 40, [u, v]) == 5**40
    assert coefficient_norm(u + y * u * v, [u, v], series=y) == sqrt(Rational(3, 2))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: hermite_polynomial(-1, x), "degree must be"),
        (lambda: hermite_polynomial(1.5, x), "degree must be"),
        (lambda: multivariate_hermite(2, [u, v], [1]), "point must have length 2"),
        (lambda: coefficient_tensor(u + u**2, [u]), "not homogeneous"),
        (lambda: coefficient_tensor(u**30, [u, v]), "over the limit"),
        (lambda: coefficient_norm(sympy.sin(u), [u]), "expected a polynomial"),
        (lambda: symmetric_tensorization(u * v, [[u], [u, v]]), "distinct symbols"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
