"""Generating functions in y, and their primary terms: the coefficients of y**m / m!."""

from collections.abc import Sequence
from math import perm
from typing import Any

import sympy
from flint import fmpq_mpoly
from sympy import Expr

from symbolic.hermite import hermite_sequence
from symbolic.inputs import exact, natural
from symbolic.rings import Ring, generators_of, refuse_namesakes
from symbolic.variables import y


def gaussian_exponential(a: Any, b: Any) -> Expr:
    """exp(a y + b y²/2): the generating function of a Gaussian with μ(X) = a and Σ(X) = b.

    >>> gaussian_exponential(3, 2)
    exp(y**2 + 3*y)
    """
    return sympy.exp(exact(a) * y + exact(b) * y**2 / 2)


def weighted_primary_terms(degree: int, weight: Sequence[Any], a: Any, b: Any) -> list[Any]:
    """Primary terms 0, ..., degree of (Σ weight[s] y**s) exp(a y + b y²/2), in the arithmetic of ``a``.

    >>> weighted_primary_terms(4, [0, 1], 0, 1)
    [0, 1, 0, 3, 0]
    """
    plain = hermite_sequence(degree, a, -b)
    return [
        sum((perm(m, s) * c * plain[m - s] for s, c in enumerate(weight[: m + 1])), 0 * a)
        for m in range(degree + 1)
    ]


class DifferentialRing(Ring):
    """A ring in which some expressions can be differentiated in y up to ``order`` times.

    SymPy differentiates only the generators, such as exp(y²) or an undetermined P(y); the chain rule
    does the rest in FLINT.
    """

    def __init__(self, expressions: Sequence[Expr], order: int) -> None:
        derivatives: dict[Expr, Expr] = {}
        parts = {part for expression in expressions for part in generators_of(expression)}
        refuse_namesakes([y], parts)
        for _ in range(order):
            derivatives |= {part: part.diff(y) for part in parts - derivatives.keys()}
            parts |= {part for value in derivatives.values() for part in generators_of(value)}
        super().__init__([], [y, *parts])
        self._chain = [(self.generators.index(g), self(d)) for g, d in derivatives.items() if d != 0]

    def differentiate(self, polynomial: fmpq_mpoly) -> fmpq_mpoly:
        return self.sum(polynomial.derivative(index) * inner for index, inner in self._chain)


def primary_terms(function: Any, degree: int) -> list[Expr]:
    """The derivatives of orders 0, ..., degree at y = 0, of an expression whose parts are smooth there.

    >>> from sympy.abc import a, b
    >>> primary_terms(gaussian_exponential(a, b), 3)
    [1, a, a**2 + b, a**3 + 3*a*b]
    """
    function = exact(function)
    ring = DifferentialRing([function], natural(degree, "degree"))
    at_zero = [generator.subs(y, 0) for generator in ring.generators]
    if any(value.has(sympy.zoo, sympy.nan, sympy.oo) for value in at_zero):
        raise ValueError(f"a part of {function} is singular at y = 0")
    constants = Ring([], at_zero)
    values = [constants(value) for value in at_zero]
    derivatives = [ring(function)]
    for _ in range(degree):
        derivatives.append(ring.differentiate(derivatives[-1]))
    return [constants.to_sympy(d.compose(*values, ctx=constants.context)) for d in derivatives]
