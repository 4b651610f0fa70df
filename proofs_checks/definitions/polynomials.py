"""How few and how short the terms of a polynomial are."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import sympy

from symbolic.tensors import coefficients_by_monomial


class Simplicity(NamedTuple):
    """A bound on both the number of terms and their coefficients, and the most factors in a term."""

    size: sympy.Expr
    factors: int


def simplicity(polynomial: Any, family: Sequence[sympy.Symbol]) -> Simplicity:
    """The least (A, B) for which a polynomial in the symbols of ``family`` is (A, B)-simple (Definition 3.5).

    Each symbol stands for one member of the family, and the polynomial is taken multiplied out.

    >>> from sympy.abc import a, b
    >>> simplicity(a**4 + 6 * a**2 * b + 3 * b**2, [a, b])
    Simplicity(size=6, factors=4)
    """
    terms = coefficients_by_monomial(polynomial, family)
    if outside := sympy.Tuple(*terms.values()).free_symbols:
        raise ValueError(f"the polynomial holds {outside.pop()}, which is not in the family")
    return Simplicity(sympy.Max(len(terms), *map(abs, terms.values())), max(map(sum, terms), default=0))
