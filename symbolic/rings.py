"""The bridge between the SymPy expressions that users see and the FLINT polynomials that do the work."""

from bisect import insort
from collections.abc import Iterable, Iterator, Sequence
from functools import cmp_to_key
from typing import Any

import sympy
from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx
from sympy import Add, Expr, Mul, Pow, Rational, Symbol

from symbolic.inputs import distinct_symbols, exact

CANONICAL_ORDER = cmp_to_key(sympy.Basic.compare)


def _as_power(expression: Expr) -> tuple[Expr, int] | None:
    """Split off an integer exponent above one, so that 1/s and 1/s**2 share the generator 1/s."""
    if isinstance(expression, Pow) and expression.exp.is_Integer and expression.exp != -1:
        base, exponent = expression.base, int(expression.exp)
        return (base, exponent) if exponent >= 0 else (1 / base, -exponent)
    return None


def generators_of(expression: Any) -> Iterator[Expr]:
    """Yield the parts from which sums, products and powers build ``expression`` over the rationals."""
    if expression.is_Add or expression.is_Mul:
        for argument in expression.args:
            yield from generators_of(argument)
    elif power := _as_power(expression):
        yield from generators_of(power[0])
    elif not expression.is_Rational:
        yield expression


def refuse_namesakes(variables: Iterable[Symbol], expressions: Iterable[Expr]) -> None:
    """SymPy takes a symbol with other assumptions for another one, which would pass for a constant."""
    by_name = {str(variable): variable for variable in variables}
    for symbol in set().union(*(expression.free_symbols for expression in expressions)):
        if by_name.get(str(symbol), symbol) != symbol:
            raise ValueError(f"a symbol has the name of the variable {symbol}, but other assumptions")


class Ring:
    """Polynomials over the rationals in whatever some SymPy expressions are made of.

    Parts such as ``sqrt(2)``, ``1/s`` or ``exp(t)`` become generators of their own, so zero in the ring
    is zero as an expression, and the converse holds when every generator is a symbol.

    Parameters
    ----------
    variables : sequence of Symbol
        The first generators, in order. No other generator may depend on them.
    expressions : iterable of Expr
        They supply the remaining generators.

    Examples
    --------
    >>> x, a = sympy.symbols("x a")
    >>> ring = Ring([x], [a])
    >>> ring.to_sympy((ring(x + a) ** 2).derivative(0))
    2*a + 2*x
    """

    def __init__(self, variables: Sequence[Symbol], expressions: Iterable[Expr] = ()) -> None:
        variables = distinct_symbols(variables)
        others = {part for expression in expressions for part in generators_of(expression)} - {*variables}
        refuse_namesakes(variables, others)
        for part in others:
            if not part.is_Symbol and part.free_symbols & {*variables}:
                raise ValueError(f"expected a polynomial in {', '.join(map(str, variables))}, found {part}")
        self.generators: tuple[Expr, ...] = (*variables, *sorted(others, key=sympy.default_sort_key))
        self.context = fmpq_mpoly_ctx.get(("g", len(self.generators)))
        self._elements = dict(zip(self.generators, self.context.gens(), strict=True))

    def __call__(self, expression: Any) -> fmpq_mpoly:
        """Convert an integer, or an expression in this ring's generators."""
        if isinstance(expression, int):
            return self.context.constant(expression)
        if expression.is_Rational:
            return self.context.constant(fmpq(expression.p, expression.q))
        if expression.is_Add:
            return self.sum(map(self, expression.args))
        if expression.is_Mul:
            product = self(1)
            for argument in expression.args:
                product *= self(argument)
            return product
        if power := _as_power(expression):
            return self(power[0]) ** power[1]
        return self._elements[expression]

    def sum(self, polynomials: Iterable[fmpq_mpoly]) -> fmpq_mpoly:
        """Add in pairs, which keeps a sum of many single terms from costing quadratic time."""
        parts = list(polynomials) or [self(0)]
        while len(parts) > 1:
            parts = [sum(parts[i + 1 : i + 2], parts[i]) for i in range(0, len(parts), 2)]
        return parts[0]

    def to_sympy(self, polynomial: fmpq_mpoly, denominator: Expr | int = 1) -> Expr:
        """Convert a polynomial of this ring to an expanded expression, over an optional denominator."""
        if all(generator.is_Symbol and generator.is_commutative for generator in self.generators):
            total = _canonical_sum(polynomial, self.generators)
        else:
            terms = polynomial.terms()
            total = Add(*(Mul(exact(c), *map(pow, self.generators, map(int, powers))) for powers, c in terms))
        return total if denominator == 1 else total / denominator

    def embed(self, polynomial: fmpq_mpoly, source: "Ring") -> fmpq_mpoly:
        """Carry over a polynomial from a ring whose generators are among this one's."""
        return polynomial.compose(*(self._elements[g] for g in source.generators), ctx=self.context)


def _canonical_sum(polynomial: fmpq_mpoly, symbols: Sequence[Symbol]) -> Expr:
    """Build a polynomial in symbols without SymPy's search for like terms.

    Equality is structural, so the arguments must be in SymPy's order. Its comparison is slow: the distinct
    factors are ranked once, and products then compare by their lengths and their factors' ranks.
    """
    # A factor is a triple of integers, which hashes fast: (0, p, q) for p/q, (1, i, e) for symbols[i]**e.
    terms = [
        [(0, int(c.p), int(c.q))] * (c != 1) + [(1, i, int(e)) for i, e in enumerate(powers) if e]
        for powers, c in polynomial.terms()
    ]
    factors = {
        (is_power, a, b): symbols[a] ** b if is_power else Rational(a, b)
        for is_power, a, b in sorted({key for term in terms for key in term})  # nearly SymPy's order already
    }
    ranks = {key: rank for rank, key in enumerate(sorted(factors, key=lambda k: CANONICAL_ORDER(factors[k])))}
    ranked = [factors[key] for key in ranks]
    rows = sorted((len(term), sorted(map(ranks.__getitem__, term))) for term in terms)
    products = [Mul._from_args([ranked[rank] for rank in row], True) for _, row in rows]
    n_lone = sum(length < 2 for length, _ in rows)
    ordered = products[n_lone:]
    for lone in products[:n_lone]:
        insort(ordered, lone, key=CANONICAL_ORDER)
    return Add._from_args(ordered, True)


def by_powers(polynomial: fmpq_mpoly, index: int = 0) -> list[fmpq_mpoly]:
    """List the coefficients of the powers 0, 1, ... of one generator; zero gives an empty list.

    >>> x, a = fmpq_mpoly_ctx.get(("x", "a")).gens()
    >>> by_powers((x + a) ** 2)
    [a^2, 2*a, 1]
    """
    generator, coefficients = polynomial.context().gen(index), []
    while not polynomial.is_zero():
        polynomial, remainder = divmod(polynomial, generator)
        coefficients.append(remainder)
    return coefficients


def expand(expression: Any) -> Expr:
    """Multiply out sums, products and powers in FLINT, leaving the arguments of functions alone.

    >>> x = Symbol("x")
    >>> expand((x + 1) ** 2 - x * (x + 2))
    1
    """
    expression = exact(expression)
    ring = Ring([], [expression])
    return ring.to_sympy(ring(expression))
