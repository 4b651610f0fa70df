"""Reading arguments, as SymPy's objects or as FLINT's, and refusing the wrong ones by name."""

from collections.abc import Sequence
from numbers import Integral
from numbers import Rational as AnyRational
from typing import Any, TypeVar

import sympy
from flint import fmpq, fmpq_mat, fmpq_poly, fmpz
from sympy import Expr, Rational

T = TypeVar("T")


class TooLargeError(ValueError):
    """A result would pass a stated limit on its size."""


def exact(value: Any) -> Expr:
    """Read a number or an expression exactly. A float means its shortest decimal; text is refused.

    >>> exact(0.1), exact(fmpq(2, 6))
    (1/10, 1/3)
    """
    if isinstance(value, fmpq | fmpz):
        return Rational(int(value.numerator), int(value.denominator))
    try:
        expression = sympy.sympify(value, strict=True)  # strict: converts numbers, never parses text
    except sympy.SympifyError:
        expression = None
    if not isinstance(expression, Expr) or expression.is_Matrix:
        raise ValueError(f"expected a number or a SymPy expression, got {value!r}")
    if expression.has(sympy.nan, sympy.oo, -sympy.oo, sympy.zoo):
        raise ValueError(f"expected a finite value, got {value!r}")
    return expression.xreplace({number: _decimal(number) for number in expression.atoms(sympy.Float)})


def _decimal(number: sympy.Float) -> Rational:
    return Rational(repr(float(number)) if number == sympy.Float(float(number)) else str(number))


def natural(value: Any, name: str, least: int = 0) -> int:
    """Return ``value`` as an int, or refuse it by name unless it is an integer of at least ``least``."""
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise ValueError(f"{name} must be an integer of at least {least}, got {value!r}")
    return int(value)


def rational(value: Any) -> fmpq:
    """Convert an integer or a fraction of any library. A float is refused, since it is not exact.

    >>> rational(sympy.Rational(2, 6))
    1/3
    """
    if isinstance(value, fmpq | fmpz):
        return fmpq(value)
    if isinstance(value, AnyRational):
        return fmpq(int(value.numerator), int(value.denominator))
    raise ValueError(f"expected an integer or an exact fraction, got {value!r}")


def rational_matrix(rows: Any) -> fmpq_mat:
    """Convert a SymPy matrix, or a list of rows, of exact numbers.

    >>> rational_matrix(sympy.eye(2) / 2).det()
    1/4
    """
    if isinstance(rows, fmpq_mat):
        return rows
    if isinstance(rows, sympy.MatrixBase):
        rows = rows.tolist()
    return fmpq_mat([[rational(entry) for entry in row] for row in rows])


def rational_polynomial(polynomial: Any) -> fmpq_poly:
    """Convert a number, a SymPy polynomial in one symbol, or coefficients from the constant term up.

    >>> rational_polynomial(sympy.Symbol("t") ** 2 - 1)
    x^2 + (-1)
    """
    if isinstance(polynomial, fmpq_poly):
        return polynomial
    if isinstance(polynomial, Sequence):
        return fmpq_poly([rational(coefficient) for coefficient in polynomial])
    symbols = getattr(polynomial, "free_symbols", ())
    if not symbols:
        return fmpq_poly([rational(polynomial)])
    if len(symbols) > 1 or not polynomial.as_expr().is_polynomial():
        raise ValueError(f"expected a polynomial in one symbol, got {polynomial}")
    return rational_polynomial(sympy.Poly(polynomial, *symbols).all_coeffs()[::-1])
