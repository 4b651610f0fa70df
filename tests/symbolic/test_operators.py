import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st
from sympy import Rational, sqrt
from sympy.abc import a, b

from symbolic import (
    DifferentialOperator,
    Recurrence,
    Ring,
    TooLargeError,
    annihilator,
    gaussian_exponential,
    matched_operator,
    partial,
    primary_terms,
    y,
)

F = sympy.Function("F")(y)
coefficients = st.lists(st.sampled_from([0, 1, -2, y, a * y + 1, y**2 - b]), min_size=1, max_size=3)
numbers = st.fractions(-3, 3, max_denominator=2)
seeded = settings(derandomize=True, deadline=None, max_examples=25)


def free(k):
    return list(zip(sympy.symbols(f"a:{k}"), sympy.symbols(f"b:{k}"), strict=True))


def act(terms, function):
    return sympy.expand(sum(c * sympy.diff(function, y, j) for j, c in enumerate(terms)))


@seeded
@given(coefficients, coefficients)
def test_composition_agrees_with_plain_differentiation(outer, inner):
    product = DifferentialOperator.from_coefficients(outer) * DifferentialOperator.from_coefficients(inner)
    assert act(product.coefficients(), F) == act(outer, act(inner, F)) == product.apply(F)
    assert product.order == len(product.coefficients()) - 1


def test_operators_are_values():
    assert (y * partial) ** 2 == y**2 * partial**2 + y * partial
    assert partial * y != y * partial
    assert partial**0 == 1 and 1 - partial == -(partial - 1)
    assert (partial - partial).order == 0
    assert repr(partial**2 * y) == "(∂)**2 * (y)"
    assert annihilator([(1, 0), (a, b)])._repr_latex_() == (
        r"$\left(\partial - a - b y\right)^{2} \left(\partial - 1\right)$"
    )


@seeded
@given(st.lists(st.tuples(numbers, numbers), min_size=1, max_size=3), st.integers(0, 1), st.booleans())
def test_annihilator_kills_the_series_and_gives_its_recurrence(components, degree, minimal):
    function = sum((j + 2 * y) ** degree * gaussian_exponential(*pair) for j, pair in enumerate(components))
    operator = annihilator(components, degree, minimal)
    assert operator.coefficients()[-1] == 1
    assert operator.apply(function) == 0
    terms, recurrence = primary_terms(function, operator.order + 5), Recurrence(operator)
    assert recurrence.extend(terms[: operator.order], operator.order + 5) == terms
    assert recurrence.residuals([*terms[:-1], terms[-1] + 1]) == [0, 0, 0, 0, 0, 1]


def test_one_degree_more_survives():
    assert annihilator(free(2), degree=1).apply(y**2 * gaussian_exponential(*free(2)[0])) != 0


@pytest.mark.parametrize(("k", "n_terms"), [(1, 3), (3, 537), (4, 43_323)])
def test_size_of_the_normal_form(k, n_terms):
    assert annihilator(free(k)).normal_form().n_terms == n_terms


@pytest.mark.parametrize(
    ("components", "order"),
    [
        (free(2), 3),
        (free(3), 5),
        ([(sqrt(2), 1), (1, sympy.pi), (0, Rational(1, 2))], 5),
        ([(j * j, 2**j) for j in range(6)], 11),
        ([(1, b), (2, b), (3, b)], 3),
        ([(a, b), (a, b)], 1),
        ([(0, 0)], 1),
        ([(Rational(j**3, 7), Rational(1, j + 1)) for j in range(7)], 13),
        ([(a, j) for j in range(4)], 7),
        ([(0, 1), (1, 1), (5, 2)], 4),
    ],
)
def test_least_order(components, order):
    operator = annihilator(components, minimal=True)
    assert operator.order == order
    assert all(operator.apply(gaussian_exponential(*pair)) == 0 for pair in components)


def test_rational_coefficients_are_monic():
    components = [(0, b), (0, 1), (1, 0)]
    operator = annihilator(components, minimal=True)
    assert operator.denominator.has(b) and operator.coefficients()[-1] == 1
    assert sympy.cancel(act(operator.coefficients(), gaussian_exponential(0, b))) == 0
    terms = primary_terms(sum(gaussian_exponential(*pair) for pair in components), 8)
    assert Recurrence(operator).extend(terms[:5], 8) == terms
    with pytest.raises(ValueError, match=r"h\[5\] is not a polynomial"):
        Recurrence(operator).extend([1, 0, 0, 0, 0], 8)


def test_no_denominator_where_it_saves_no_order():
    assert annihilator(free(2), 2, minimal=True).coefficients() == annihilator(free(2), 2).coefficients()


@seeded
@given(st.lists(st.tuples(numbers, *[st.integers(0, 3)] * 3), max_size=8))
def test_conversion_gives_sympys_own_form(terms):
    expression = sympy.Add(*(Rational(c) * a**i * b**j * y**k for c, i, j, k in terms))
    ring = Ring([y, b, a])
    assert ring.to_sympy(ring(expression)) == expression


@pytest.mark.parametrize(
    "call",
    [
        lambda: annihilator(free(6)).normal_form(),
        lambda: annihilator([(j, j * j) for j in range(14)]).normal_form(),
        lambda: annihilator(free(5)).normal_form(max_terms=1000),
        lambda: annihilator(free(4), minimal=True),
        lambda: annihilator(free(17), minimal=True),
    ],
)
def test_what_is_too_large_is_refused(call):
    with pytest.raises(TooLargeError):
        call()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: annihilator([]), "at least one"),
        (lambda: annihilator([("a", "b")]), "SymPy expression"),
        (lambda: annihilator([(1, 2)], degree=-1), "degree must be"),
        (lambda: annihilator([(1, 2)], True), "degree must be"),
        (lambda: matched_operator(y, 1), "cannot depend"),
        (lambda: partial * sympy.Symbol("y", real=True), "other assumptions"),
        (lambda: partial.apply(sympy.exp(sympy.Symbol("y", real=True))), "other assumptions"),
        (lambda: partial * sympy.exp(y), "expected a polynomial in y"),
        (lambda: Recurrence(partial).extend([], 3), "initial terms must have length 1"),
        (lambda: Recurrence(y * partial).extend([1], 3), "leading coefficient"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
