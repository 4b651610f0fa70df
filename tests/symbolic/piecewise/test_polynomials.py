import math

import mpmath
import pytest
import sympy
from flint import fmpq
from hypothesis import given, settings
from hypothesis import strategies as st

from symbolic.piecewise import PiecewisePolynomial, bump_height, bump_transform, mollifier_transform

fractions = st.fractions(-3, 3, max_denominator=4)
quick = settings(max_examples=40, deadline=None, derandomize=True)


@st.composite
def functions(draw):
    breaks = sorted(draw(st.sets(fractions, min_size=2, max_size=4)))
    return PiecewisePolynomial(breaks, [draw(st.lists(st.integers(-3, 3), max_size=3)) for _ in breaks[1:]])


@quick
@given(functions(), functions(), fractions)
def test_convolution_is_the_integral_of_a_shifted_product(f, g, x):
    assert f.convolve(g)(x) == (f * g.affine(-1, x)).integral()


@quick
@given(functions(), fractions.filter(bool), fractions)
def test_an_affine_map_keeps_the_mass_and_moves_the_mean(f, scale, offset):
    mapped = f.affine(scale, offset)
    assert mapped.integral() == f.integral()
    assert mapped.moment(1, offset) == fmpq(scale.numerator, scale.denominator) * f.moment(1)


@quick
@given(functions())
def test_norms_agree_with_exact_integrals(f):
    assert abs(f.norm(2) * f.norm(2) - (f * f).integral()) < 1e-10
    assert float(f.norm(1)) >= abs(float(f.integral())) - 1e-10
    assert all(abs(float(f(at))) <= float(f.norm(math.inf)) + 1e-10 for at in f.breaks)


def test_norms_find_roots_and_peaks_inside_a_piece():
    f = PiecewisePolynomial([-1, 2], [[-2, 0, 1]])
    assert float(f.norm(1)) == pytest.approx(1 / 3 + 8 * math.sqrt(2) / 3)
    assert float(PiecewisePolynomial([-1, 1], [[-2, 0, 1]]).norm(math.inf)) == 2


@pytest.mark.parametrize("frequency", [0, 1, -3, fmpq(2, 3)])
def test_both_forms_of_the_transform_match_quadrature(frequency):
    f = PiecewisePolynomial([-1, 0, fmpq(1, 2)], [[1, 1], [3, 0, -2]])
    parts = [(lambda x: 1 + x, [-1, 0]), (lambda x: 3 - 2 * x**2, [0, 0.5])]
    expected = sum(
        mpmath.quad(lambda x, p=p: p(x) * mpmath.expjpi(float(frequency) * x), ends) for p, ends in parts
    )
    assert complex(f.fourier_transform(frequency)) == pytest.approx(complex(expected))
    assert complex(f.fourier_ball(frequency)) == pytest.approx(complex(expected))


def test_sympy_pieces_come_back_as_they_went_in():
    t = sympy.Symbol("t")
    f = PiecewisePolynomial([0, 1], [t**2 / 3])
    assert f.as_expr(t) == sympy.Piecewise((0, t < 0), (t**2 / 3, t < 1), (0, True))
    assert r"\begin{cases}" in f._repr_latex_()


@pytest.mark.parametrize("frequency", [0, 1, fmpq(7, 2), 40])
def test_the_bump_enclosure_is_narrow_and_matches_quadrature(frequency):
    def integrand(x):
        return 2 * mpmath.exp(x * x / (x * x - 1)) * mpmath.cospi(float(frequency) * x) if x < 1 else 0

    expected = float(bump_height()) * mpmath.quad(integrand, mpmath.linspace(0, 1, 21))
    assert float(bump_transform(frequency)) == pytest.approx(float(expected), abs=1e-14)
    assert bump_transform(frequency).rad() < 1e-15


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: PiecewisePolynomial([1, 0], [1]), "increasing"),
        (lambda: PiecewisePolynomial([0, 1], [1, 2]), "need 1 pieces"),
        (lambda: PiecewisePolynomial([0, 0.5], [1]), "exact"),
        (lambda: PiecewisePolynomial([0, 1], [0]).normalised(), "integral zero"),
        (lambda: PiecewisePolynomial([0, 1], [1]).affine(0), "zero"),
        (lambda: PiecewisePolynomial([0, 1], [[0, 1]]).norm(fmpq(3, 2)), "whole"),
        (lambda: mollifier_transform([1], 0), "positive"),
    ],
)
def test_mistakes_are_named(mistake, message):
    with pytest.raises(ValueError, match=message):
        mistake()
