"""From exact values to python-flint's rationals and balls."""

from collections.abc import Iterable, Sequence
from numbers import Rational
from typing import Any

import sympy
from flint import arb, ctx, fmpq, fmpq_mat, fmpq_poly, fmpz

PRECISION = 128
"""Working precision in bits, wherever cancellation does not ask for more."""


def rational(value: Any) -> fmpq:
    """Convert an integer or a fraction of any library. A float is refused, since it is not exact.

    >>> rational(sympy.Rational(2, 6))
    1/3
    """
    if isinstance(value, fmpq | fmpz):
        return fmpq(value)
    if isinstance(value, Rational):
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


def ball(value: Any) -> arb:
    """Enclose an exact number at the current working precision. A ball is returned as it is.

    >>> ball(sympy.Rational(1, 4))
    0.250000000000000
    """
    return value if isinstance(value, arb) else arb(rational(value))


def norm(entries: Iterable[Any]) -> arb:
    """Enclose the Euclidean norm of exact numbers: of a SymPy matrix, its Frobenius norm.

    >>> norm([3, 4])
    5.00000000000000
    """
    with ctx.workprec(PRECISION):
        return arb(sum((rational(entry) ** 2 for entry in entries), fmpq())).sqrt()


def real_roots(polynomial: fmpq_poly) -> list[arb]:
    """The real roots in increasing order, each as often as it repeats, at the working precision."""
    # FLINT isolates the roots, and gives a real one an imaginary part of exactly zero.
    roots = [root.real for root, count in polynomial.complex_roots() if root.imag == 0 for _ in range(count)]
    return sorted(roots, key=arb.mid)
