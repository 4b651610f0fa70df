"""The recurrence that an operator imposes on the primary terms of the series it kills."""

from collections import defaultdict
from collections.abc import Sequence
from math import perm
from typing import Any

import sympy
from flint import fmpq_mpoly
from sympy import Expr, IndexedBase, Symbol

from symbolic.inputs import exact, instance, listed, natural
from symbolic.rings import Ring, by_powers

from .differential import MAX_SYMPY_TERMS, DifferentialOperator


class Recurrence:
    """Σ_{j,l} R_{j,l} n!/(n-l)! h_{n+j-l} = 0 for all n ≥ 0, from the operator Σ R_{j,l} y^l ∂^j.

    The left side is the n-th primary term of the operator applied to Σ h_m y**m / m!. Terms with l > n
    vanish.

    Attributes
    ----------
    order : int
        The operator's order: so many initial terms determine the rest, if it is monic.
    table : dict
        The non-zero R_{j,l} by (j, l), as FLINT polynomials of ``ring``, before ``denominator`` divides them.

    Examples
    --------
    >>> from sympy.abc import a, b
    >>> from symbolic import annihilator
    >>> recurrence = Recurrence(annihilator([(a, b)]))
    >>> recurrence.equation()
    Eq(-a*h[n] - b*n*h[n - 1] + h[n + 1], 0)
    >>> recurrence.extend([1], 3)
    [1, a, a**2 + b, a**3 + 3*a*b]
    """

    def __init__(self, operator: DifferentialOperator, max_terms: int = MAX_SYMPY_TERMS) -> None:
        form = instance(operator, DifferentialOperator, "the operator").normal_form(max_terms)
        self.order, self.ring, self.denominator = form.order, form.ring, operator.denominator
        self.table: dict[tuple[int, int], fmpq_mpoly] = {
            (j, power): entry
            for j, coefficient in enumerate(form.coefficients)
            for power, entry in enumerate(by_powers(coefficient))
            if not entry.is_zero()
        }

    def coefficients(self) -> dict[tuple[int, int], Expr]:
        """The non-zero R_{j,l} by (j, l), as SymPy expressions."""
        return {key: self.ring.to_sympy(entry, self.denominator) for key, entry in self.table.items()}

    def equation(self) -> sympy.Basic:
        """The recurrence in ``h[n + shift]``, with the falling factorials of n written out."""
        n, h = Symbol("n", integer=True, nonnegative=True), IndexedBase("h")
        terms = (c * sympy.ff(n, power) * h[n + j - power] for (j, power), c in self.coefficients().items())
        return sympy.Eq(sympy.Add(*terms), 0, evaluate=False)

    def _embedded(self, terms: Sequence[Any]) -> tuple[Ring, dict[tuple[int, int], fmpq_mpoly], list[Any]]:
        expressions = [exact(term) for term in listed(terms, "the terms")]
        ring = Ring([], [*self.ring.generators, *expressions])
        table = {key: ring.embed(entry, self.ring) for key, entry in self.table.items()}
        return ring, table, [ring(expression) for expression in expressions]

    def residuals(self, terms: Sequence[Any]) -> list[Expr]:
        """The left side at every n that h_0, h_1, ... reach: all zero if they obey the recurrence."""
        ring, table, values = self._embedded(terms)
        sides = (recurrence_residual(table, values, n) for n in range(len(values) - self.order))
        return [ring.to_sympy(ring(0) + side, self.denominator) for side in sides]

    def extend(self, initial: Sequence[Any], degree: int) -> list[Expr]:
        """Continue h_0, ..., h_{order-1} up to h_degree, while they are polynomials in the parameters."""
        ring, table, values = self._embedded(listed(initial, "the initial terms", self.order))
        leading = table.pop((self.order, 0), ring(0))
        if leading.is_zero() or any(j == self.order for j, _ in table):
            raise ValueError("the operator must have a leading coefficient that is free of y, and not zero")
        for n in range(natural(degree, "degree") + 1 - self.order):
            term, remainder = divmod(ring(0) - recurrence_residual(table, values, n), leading)
            if remainder:
                raise ValueError(f"h[{len(values)}] is not a polynomial in the parameters; give them values")
            values.append(term)
        return [ring.to_sympy(value) for value in values[: degree + 1]]


def recurrence_residual(table: dict[tuple[int, int], Any], terms: Sequence[Any], n: int) -> Any:
    """The left side of the recurrence at n, in the arithmetic of the ``table`` of R_{j,l} and the terms.

    >>> recurrence_residual({(1, 0): 1, (0, 1): -1}, [1, 0, 1, 0, 3], 3)
    0
    """
    by_index: dict[int, Any] = defaultdict(int)  # the terms are long, so each is multiplied only once
    for (j, power), coefficient in table.items():
        if power <= n:
            by_index[n + j - power] += perm(n, power) * coefficient
    return sum(coefficient * terms[index] for index, coefficient in by_index.items())
