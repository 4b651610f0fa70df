"""Differential operators in y as values: compose them, add them, expand them, apply them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import Any

import sympy
from sympy import Expr

from symbolic.generating import DifferentialRing
from symbolic.inputs import TooLargeError, exact, listed, natural
from symbolic.rings import Ring, expand
from symbolic.variables import y

from .normal_form import NormalForm, Power, multiply_out

MAX_SYMPY_TERMS = 10**6


@dataclass(frozen=True, eq=False, repr=False)
class DifferentialOperator:
    """A linear differential operator whose coefficients are polynomials in y.

    Build one from ``partial``, ``matched_operator`` or ``from_coefficients``; ``*`` composes, and an
    expression stands for multiplication by it. A product stays factored until its coefficients are asked for.

    Attributes
    ----------
    factors : tuple of (NormalForm, exponent)
        Written left to right, so the last acts first.
    denominator : Expr
        A divisor of the whole product, free of y.

    Examples
    --------
    >>> partial * y - y * partial == 1
    True
    >>> ((partial - y) ** 2).coefficients()
    [y**2 - 1, -2*y, 1]
    >>> (partial - y).apply(sympy.exp(y**2 / 2))
    0
    """

    factors: tuple[Power, ...]
    denominator: Expr = sympy.S.One
    _expanded: list[NormalForm] = field(default_factory=list, init=False)

    @classmethod
    def from_coefficients(cls, coefficients: Sequence[Any]) -> "DifferentialOperator":
        """The operator Σ coefficients[j] ∂^j."""
        expressions = [*map(exact, listed(coefficients, "the coefficients"))] or [sympy.S.Zero]
        while len(expressions) > 1 and expand(expressions[-1]) == 0:
            expressions.pop()
        ring = Ring([y], expressions)
        return cls(((NormalForm(ring, tuple(map(ring, expressions))), 1),))

    @property
    def order(self) -> int:
        """The highest power of ∂, known without expanding."""
        return sum(form.order * exponent for form, exponent in self.factors)

    def normal_form(self, max_terms: int | None = None) -> NormalForm:
        """Expand the product of the factors in FLINT, once; ``denominator`` is left aside.

        >>> (matched_operator(*sympy.symbols("a b")) ** 2).normal_form().n_terms
        7
        """
        if not self._expanded:
            self._expanded.append(multiply_out(self.factors, max_terms))
        if max_terms is not None and self._expanded[0].n_terms > max_terms:
            raise TooLargeError(f"the expansion has over {max_terms:,} terms")
        return self._expanded[0]

    def coefficients(self) -> list[Expr]:
        """The coefficients of ∂^0, ..., ∂^order as SymPy expressions, up to a million terms in all."""
        form = self.normal_form(MAX_SYMPY_TERMS)
        return [form.ring.to_sympy(coefficient, self.denominator) for coefficient in form.coefficients]

    def apply(self, function: Any) -> Expr:
        """Apply the factors in turn to any expression in y, and expand the result."""
        function = exact(function)
        generators = [generator for form, _ in self.factors for generator in form.ring.generators]
        ring = DifferentialRing([function, *generators], self.order)
        result = ring(function)
        for form, exponent in reversed(self.factors):
            coefficients = [ring.embed(c, form.ring) for c in form.coefficients]
            for _ in range(exponent):
                derivative, result = result, coefficients[0] * result
                for coefficient in coefficients[1:]:
                    derivative = ring.differentiate(derivative)
                    result += coefficient * derivative
        return ring.to_sympy(result, self.denominator)

    def __mul__(self, other: Any) -> "DifferentialOperator":
        inner = _as_operator(other)
        factors = self.factors + inner.factors
        if any(form.coefficients[-1].is_zero() for form, _ in factors):
            return _as_operator(0)
        return DifferentialOperator(factors, self.denominator * inner.denominator)

    def __rmul__(self, other: Any) -> "DifferentialOperator":
        return _as_operator(other) * self

    def __pow__(self, exponent: int) -> "DifferentialOperator":
        if natural(exponent, "the exponent") == 0:
            return _as_operator(1)
        if len(self.factors) > 1:
            return DifferentialOperator(self.factors * exponent, self.denominator**exponent)
        ((form, inner),) = self.factors
        return DifferentialOperator(((form, inner * int(exponent)),), self.denominator**exponent)

    def __add__(self, other: Any) -> "DifferentialOperator":
        pairs = zip_longest(self.coefficients(), _as_operator(other).coefficients(), fillvalue=0)
        return DifferentialOperator.from_coefficients([left + right for left, right in pairs])

    __radd__ = __add__

    def __neg__(self) -> "DifferentialOperator":
        return -1 * self

    def __sub__(self, other: Any) -> "DifferentialOperator":
        return self + -_as_operator(other)

    def __rsub__(self, other: Any) -> "DifferentialOperator":
        return -self + other

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, DifferentialOperator | Expr | int):
            return NotImplemented
        return all(sympy.cancel(coefficient) == 0 for coefficient in (self - other).coefficients())

    def __repr__(self) -> str:
        factors = [
            f"({sympy.sstr(written, order='none')})" + f"**{exponent}" * (exponent != 1)
            for written, exponent in self._written_factors(sympy.Symbol("∂", commutative=False))
        ]
        return " * ".join(factors) + f" / ({self.denominator})" * (self.denominator != 1)

    def _repr_latex_(self) -> str:
        factors = [
            rf"\left({sympy.latex(written, order='none')}\right)" + f"^{{{exponent}}}" * (exponent != 1)
            for written, exponent in self._written_factors(sympy.Symbol("\\partial", commutative=False))
        ]
        scale = [sympy.latex(1 / self.denominator)] * (self.denominator != 1)
        return f"${' '.join(scale + factors)}$"

    def _written_factors(self, symbol: sympy.Symbol) -> Iterator[tuple[Expr, int]]:
        """Each factor as a sum in falling powers of ``symbol``, with its exponent."""
        for form, exponent in self.factors:
            parts = [form.ring.to_sympy(c) * symbol**j for j, c in enumerate(form.coefficients) if c]
            terms = [term for part in reversed(parts) for term in sympy.Add.make_args(part)]
            yield sympy.Add(*terms, evaluate=False), exponent


def _as_operator(value: Any) -> DifferentialOperator:
    if isinstance(value, DifferentialOperator):
        return value
    return DifferentialOperator.from_coefficients([value])


def matched_operator(a: Any, b: Any) -> DifferentialOperator:
    """∂ - (a + b y), which acts on P(y) exp(a y + b y²/2) by differentiating P.

    >>> matched_operator(1, 2).coefficients()
    [-2*y - 1, 1]
    """
    a, b = exact(a), exact(b)
    if a.has(y) or b.has(y):
        raise ValueError(f"the parameters cannot depend on the series variable y, got ({a}, {b})")
    return DifferentialOperator.from_coefficients([-a - b * y, 1])


partial = DifferentialOperator.from_coefficients([0, 1])
"""Differentiation with respect to y."""
