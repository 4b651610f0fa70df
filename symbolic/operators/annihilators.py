"""Operators that kill the generating function of a mixture."""

import random
from collections.abc import Iterable, Sequence
from itertools import count
from typing import Any

from flint import fmpq, fmpq_mpoly
from sympy import Expr

from symbolic.hermite import hermite_sequence
from symbolic.inputs import TooLargeError, exact, listed, natural
from symbolic.rings import Ring, by_powers
from symbolic.variables import y

from .differential import DifferentialOperator, matched_operator
from .elimination import kernel_vector, pivot_columns, residues
from .normal_form import NormalForm

MAX_MINIMAL_SOLUTIONS = 16


def annihilator(
    components: Iterable[tuple[Any, Any]], degree: int = 0, minimal: bool = False
) -> DifferentialOperator:
    """A monic operator that kills every Σ P_j(y) exp(a_j y + b_j y²/2) with deg P_j ≤ degree.

    By default it is Liu and Moitra's D_k^(2^(k-1) s) ... D_2^(2s) D_1^s, where D_j = ∂ - (a_j + b_j y) and
    s = degree + 1. It has order (2^k - 1) s, and stays factored until its coefficients are asked for.

    Parameters
    ----------
    components : iterable of pairs (a, b)
        Numbers, symbols or expressions free of y. For N(μ, I + Σ) they are μ(X) and Σ(X).
    degree : int
    minimal : bool
        Return instead an operator of the least order n among the monic ones whose ∂^j has a coefficient
        of degree at most n - j in y. For generic parameters n = (2k - 1) s; equal b_j lower it. Its
        coefficients are rational in the parameters. Needs k s ≤ 16, and k ≤ 3 if all are free symbols.

    Examples
    --------
    >>> annihilator([(1, 2), (-2, 3)]).coefficients()
    [-18*y**3 + 15*y**2 + 22*y - 9, 21*y**2 - 14*y - 7, 3 - 8*y, 1]
    >>> four = [(1, 2), (-2, 3), (3, 1), (0, 7)]
    >>> annihilator(four).order, annihilator(four, minimal=True).order
    (15, 7)
    """
    size = natural(degree, "degree") + 1
    given = (listed(pair, "each pair (a, b)", 2) for pair in listed(components, "the components"))
    pairs = [(exact(a), exact(b)) for a, b in given]
    if not pairs:
        raise ValueError("an annihilator needs at least one component (a, b)")
    powers = [matched_operator(a, b) ** (size * 2**j) for j, (a, b) in enumerate(pairs)]
    product = DifferentialOperator(tuple(power.factors[0] for power in reversed(powers)))
    return _shortened(product, list(dict.fromkeys(pairs)), size - 1) if minimal else product


def monic_terms(order: int) -> list[tuple[int, int]]:
    """The exponents (j, l) of the terms y^l ∂^j with j + l ≤ order, ending with the leading ∂^order.

    >>> monic_terms(1)
    [(0, 0), (0, 1), (1, 0)]
    """
    return [(j, total - j) for total in range(order + 1) for j in range(total + 1)]


def annihilation_conditions(
    ring: Ring, components: Sequence[tuple[Expr, Expr]], order: int, degree: int = 0
) -> list[list[fmpq_mpoly]]:
    """The linear equations that make Σ R_{j,l} y^l ∂^j an annihilator; columns follow ``monic_terms``."""
    rows, terms, zero = [], monic_terms(order), ring(0)
    for a, b in components:
        # images[j] = ∂^j (y^s E) / E, where E is the exponential: Hermite polynomials at s = 0.
        images = hermite_sequence(order, ring(a + b * y), -ring(b))
        for s in range(degree + 1):
            by_power = [dict(enumerate(by_powers(image))) for image in images]
            rows += [[by_power[j].get(p - power, zero) for j, power in terms] for p in range(order + s + 1)]
            images = [ring(y) * image + j * images[j - 1] for j, image in enumerate(images)]
    return rows


def _shortened(
    product: DifferentialOperator, components: Sequence[tuple[Expr, Expr]], degree: int
) -> DifferentialOperator:
    """The annihilator of least order. That is ``product`` if none is shorter, since it has no denominator."""
    if (solutions := len(components) * (degree + 1)) > MAX_MINIMAL_SOLUTIONS:
        raise TooLargeError(f"minimal=True needs k (degree + 1) ≤ {MAX_MINIMAL_SOLUTIONS}, got {solutions}")
    ring = Ring([y], [parameter for component in components for parameter in component])
    terms = _needed_terms(ring, components, degree)
    order, _ = terms[-1]
    if order == product.order:
        return product
    columns = list(map(monic_terms(order).index, terms))
    rows = [[row[c] for c in columns] for row in annihilation_conditions(ring, components, order, degree)]
    try:
        solution = kernel_vector(rows)
    except TooLargeError as error:
        raise TooLargeError(f"the least order is {order}, but {error}") from None
    return _monic_operator(ring, dict(zip(terms, solution, strict=True)), order)


def _needed_terms(ring: Ring, components: Sequence[tuple[Expr, Expr]], degree: int) -> list[tuple[int, int]]:
    """Independent terms (j, l), and last the lowest power of ∂ that depends on them.

    Random numbers in place of the symbols, and a prime, tell these cheaply.
    """
    rng = random.Random(0)
    point = [fmpq(rng.getrandbits(48)) for _ in ring.generators]
    numbers = [(exact(ring(a)(*point)), exact(ring(b)(*point))) for a, b in components]
    # The columns of an order begin with those of all lower ones, so one elimination serves them all.
    for bound in count((2 * len(components) - 1) * (degree + 1)):
        terms, rows = monic_terms(bound), annihilation_conditions(Ring([y]), numbers, bound, degree)
        pivots = pivot_columns(*residues(rows).rref())
        for column, (_, power) in enumerate(terms):
            if power == 0 and column not in pivots:
                return [terms[c] for c in (*pivots, column) if c <= column]
    raise AssertionError("unreachable: the factored annihilator bounds the order")


def _monic_operator(ring: Ring, table: dict[tuple[int, int], fmpq_mpoly], order: int) -> DifferentialOperator:
    unit = table[order, 0].leading_coefficient()
    coefficients = tuple(
        ring.sum(entry / unit * ring(y**power) for (j, power), entry in table.items() if j == derivative)
        for derivative in range(order + 1)
    )
    denominator = ring.to_sympy(coefficients[-1])
    if denominator.cancel() == 0:
        raise ValueError("minimal=True cannot use the algebraic relations among these parameters")
    return DifferentialOperator(((NormalForm(ring, coefficients), 1),), denominator)
