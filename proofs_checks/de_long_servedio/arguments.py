"""Pieces of general arguments that several statements share."""

import sympy

from proofs_checks import Evidence


def nonnegative_symbols(names: str) -> tuple[sympy.Symbol, ...]:
    """Free symbols for sizes, and for the slack by which a known inequality holds."""
    return sympy.symbols(names, nonnegative=True, seq=True)


def bound(evidence: Evidence, why: str, smaller: sympy.Expr, larger: sympy.Expr) -> None:
    """smaller <= larger, because their difference expands or factors into non-negative terms."""
    evidence.nonnegative(why, sympy.Add(larger, -smaller, evaluate=False))


def wave_integral(frequency: sympy.Expr) -> sympy.Expr:
    """The integral of exp(πi frequency x) over [-1, 1], for a frequency that is either 0 or never 0."""
    x = sympy.Symbol("x", real=True)
    wave = sympy.exp(sympy.pi * sympy.I * frequency * x)
    antiderivative = x if frequency == 0 else wave / (sympy.pi * sympy.I * frequency)
    return sympy.expand_complex(antiderivative.subs(x, 1) - antiderivative.subs(x, -1))
