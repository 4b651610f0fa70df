"""Exact equality: "yes" by a normal form or a proof, "no" by a value at which the sides differ."""

from __future__ import annotations

import random
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

import flint
import numpy as np
import sympy
from sympy.core.function import AppliedUndef

from symbolic.inputs import exact

from .values import FLOATS, MATRICES, RATIONALS, Unsettled, real

Witness = dict[str, Any]


def disagreement(left: Any, right: Any) -> Witness | None:
    """None if two exact objects are equal; otherwise where they differ, as far as that can be named."""
    left, right = _unwrapped(left), _unwrapped(right)
    if isinstance(left, dict) and isinstance(right, dict):
        if left.keys() != right.keys():
            return {}
        left, right = list(left.values()), [right[key] for key in left]
    if isinstance(left, list) and isinstance(right, list):
        if len(left) != len(right):
            return {}
        return next((w for w in map(disagreement, left, right) if w is not None), None)
    if isinstance(left, list) or isinstance(right, list):
        raise TypeError("a collection cannot be compared with a single value")
    if isinstance(left, RATIONALS) and isinstance(right, RATIONALS):
        return None if real(left) == real(right) else {}
    if isinstance(left, sympy.Expr) or isinstance(right, sympy.Expr):
        return _symbolic_disagreement(_expression(left), _expression(right))
    return None if left == right else {}


def nonnegative_everywhere(expression: sympy.Expr) -> Witness | None:
    """None if the form of the expression and its symbols' assumptions show it; else a point below zero."""
    expression = _expression(expression)
    for form in (lambda e: e, sympy.expand, sympy.factor):
        if form(expression).is_nonnegative:
            return None
    for point, value in _sampled_values(expression, tries=40):
        if value.is_negative:
            return point
    raise Unsettled(f"{expression} is not visibly non-negative; write it as a sum of such terms")


def free_ranges(value: Any) -> Iterator[tuple[str, set[str]]]:
    """The symbols and undetermined functions in an exact object, each with what is assumed of it."""
    value = _unwrapped(value)
    if isinstance(value, list):
        for entry in value:
            yield from free_ranges(entry)
    elif isinstance(value, sympy.Basic):
        for s in value.free_symbols:
            yield str(s), {fact for fact, holds in s.assumptions0.items() if holds}
        yield from ((f.name, set()) for f in value.atoms(AppliedUndef))
    elif isinstance(value, flint.fmpq_mpoly | flint.fmpz_mpoly):
        degrees = zip(value.context().names(), value.degrees(), strict=True)
        yield from ((name, set()) for name, degree in degrees if degree > 0)


def is_empty(value: Any) -> bool:
    """Whether it is a collection with nothing in it, whose equality supports nothing."""
    return isinstance(value := _unwrapped(value), list | dict) and not value


def _unwrapped(value: Any) -> Any:
    if isinstance(value, bool | np.bool_):
        raise TypeError(
            "a truth value hides whether it came from floats; pass the numbers that were compared"
        )
    if isinstance(value, (*FLOATS, complex, Decimal, flint.arb, flint.acb)):
        raise TypeError(f"{value} is not exact; compare it with `close`")
    if isinstance(value, MATRICES):
        return value.tolist()
    if isinstance(value, sympy.Poly):
        return value.as_expr()
    return list(value) if isinstance(value, tuple) else value


def _expression(value: Any) -> sympy.Expr:
    if isinstance(value, RATIONALS):
        return exact(value)
    if not isinstance(value, sympy.Expr) or value.has(sympy.Float):
        raise TypeError(f"{value} is not an exact SymPy expression")
    return value


def _symbolic_disagreement(left: sympy.Expr, right: sympy.Expr) -> Witness | None:
    symbols = left.free_symbols | right.free_symbols
    if len(set(map(str, symbols))) < len(symbols):
        raise Unsettled(f"{left} = {right} has two symbols of one name, with different assumptions")
    difference = (left - right).replace(
        lambda e: isinstance(e, sympy.Derivative), lambda e: e.doit(deep=False)
    )
    if not difference.has(sympy.Sum, sympy.Integral, sympy.hermite, sympy.hermite_prob):
        difference = sympy.expand(difference)
        if difference == 0:
            return None
        for point, value in _sampled_values(difference, tries=3):
            if value != 0:
                return point
        if sympy.cancel(sympy.expand_func(difference)) == 0:
            return None
    from symbolic import prove

    proof = prove(left, right)
    if proof.verdict == "undecided":
        raise Unsettled(f"{left} = {right} could not be decided: {proof.reason}")
    if proof.conditions:
        raise Unsettled(f"{left} = {right} is proved only where {list(proof.conditions)}")
    found = proof.counterexample
    return None if found is None else {str(symbol): value for symbol, value in found.point.items()}


def _sampled_values(expression: sympy.Expr, tries: int) -> Iterator[tuple[Witness, sympy.Expr]]:
    """Values, to 30 sure digits, at points that respect the symbols' assumptions."""
    rng = random.Random(0)
    functions = sorted({f.func for f in expression.atoms(AppliedUndef)}, key=str)
    for _ in range(tries):
        concrete: Any = expression
        point: Witness = {}
        for function in functions:
            choice = _sample_function(rng.randint(2, 9))
            concrete = concrete.replace(function, choice)
            point[f"{function}(t)"] = choice(sympy.Symbol("t"))
        concrete = concrete.doit()
        values = {s: _sample_value(s, rng) for s in sorted(concrete.free_symbols, key=str)}
        try:
            value = concrete.xreplace(values).evalf(30, strict=True)
        except sympy.PrecisionExhausted:  # indistinguishable from zero
            continue
        if value.is_number and value.is_finite:
            yield point | {str(s): v for s, v in values.items()}, value


def _sample_function(shift: int) -> Any:
    """A smooth positive function with no vanishing derivative."""
    return lambda *ts: shift + sympy.exp(sum(t / (shift + i) for i, t in enumerate(ts)))


def _sample_value(symbol: sympy.Symbol, rng: random.Random) -> sympy.Rational:
    facts = {fact: truth for fact, truth in symbol.assumptions0.items() if truth is not None}
    pool = [sympy.Rational(p, q) for p in range(-7, 8) for q in (1, 2, 3) if p]
    allowed = [v for v in pool if all(getattr(v, f"is_{fact}") == truth for fact, truth in facts.items())]
    if not allowed:
        raise Unsettled(f"no small rational meets the assumptions on {symbol}")
    return rng.choice(allowed)
