"""Shorter recurrences for Hermite moments than Liu and Moitra's order 2^k - 1."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from flint import fmpq_mat, fmpq_mpoly_ctx
from sympy import Expr

from proofs_checks import Evidence, claim
from symbolic import Ring, annihilator, gaussian_exponential, hermite_sequence, y
from symbolic.inputs import exact
from symbolic.operators.annihilators import annihilation_conditions
from symbolic.operators.elimination import pivot_columns, residues


def _ranks(components: list[tuple[Expr, Expr]], order: int) -> tuple[int, int, int]:
    """Of the conditions on a monic annihilator: their number, and ranks without and with the leading term.

    The ranks are taken modulo a prime, so they bound those for generic parameters from below.
    """
    rows = annihilation_conditions(Ring([y]), components, order)
    return len(rows), residues([row[:-1] for row in rows]).rank(), residues(rows).rank()


@claim(
    "SHARP-1",
    "A recurrence of order 2k - 1 suffices",
    statement=r"The least order $n$ of an operator $\partial^n + \sum_{j < n} \sum_{l \le n - j} "
    r"R_{j,l}\, y^l \partial^j$ that kills $e^{a_i y + b_i y^2/2}$ for all $i \le k$ is $2k - 1$.",
    hypotheses=[r"the $a_i$ and $b_i$ are generic", r"the $R_{j,l}$ may be rational functions of them"],
    uses=["LM-2.8"],
    scope="A full rank at one point holds for all generic parameters, so each k is settled for good",
    false_variants={"order 2k - 2": {"shortfall": 2}, "order 2k": {"shortfall": 0}},
)
def rational_annihilator_order(evidence: Evidence, shortfall: int = 1) -> None:
    for k in range(2, evidence.depth(8, 13)):
        components = [
            (exact(a), exact(b)) for a, b in evidence.rng.integers(-(10**6), 10**6, (k, 2)).tolist()
        ]
        order = 2 * k - shortfall
        count, rank, _ = _ranks(components, order)
        evidence.equal(rank, count, "solvable conditions", k=k)
        # One order lower the columns are independent, so that no operator at all is left.
        *_, rank = _ranks(components, order - 1)
        evidence.equal(rank, order * (order + 1) // 2, "independent terms one order lower", k=k)
        if k <= 5:
            operator = annihilator(components, minimal=True)
            function = sum(gaussian_exponential(a, b) for a, b in components)
            evidence.equal([operator.order, operator.apply(function)], [order, 0], k=k)


Exponents = tuple[tuple[int, int], ...]


def _orbits(count: int, weight: int, least: tuple[int, int] = (0, 0)) -> Iterator[Exponents]:
    """Sorted exponents (p, q) of a^p b^q for ``count`` components, with Σ (p + 2q) = weight."""
    if count == 0:
        yield from [()] * (weight == 0)
        return
    for q in range(weight // 2 + 1):
        for p in range(weight - 2 * q + 1):
            if (p, q) >= least:
                yield from (((p, q), *rest) for rest in _orbits(count - 1, weight - p - 2 * q, (p, q)))


@cache
def _obstructions(k: int, order: int) -> int:
    """0 if h_order = Σ_{j < order} c_j h_j for k components at once, with c_j polynomial in the a_i, b_i.

    A monic annihilator gives such c_j at y = 0; conversely ∂^order - Σ c_j(a + b y, b) ∂^j is one. Shifting
    all a_i or all b_i conjugates the operator, so the last component may be a = b = 0, which forces c_0 = 0.
    Averaging makes the c_j symmetric in the others, so the equation for the first implies the rest. Only the
    part of c_j of weight order - j matters. The result is the rank that the left side adds to the system.
    """
    a, b = fmpq_mpoly_ctx.get(("a", "b")).gens()
    moments = hermite_sequence(order, a, -b)
    unknowns = [(j, orbit) for j in range(order - 1, 0, -1) for orbit in _orbits(k - 1, order - j)]
    equations: dict[Exponents, list[int]] = defaultdict(lambda: [0] * (len(unknowns) + 1))
    for column, (j, orbit) in enumerate([*unknowns, (order, ((0, 0),) * (k - 1))]):
        for index in map(orbit.index, set(orbit)):
            (p, q), others = orbit[index], orbit[:index] + orbit[index + 1 :]
            for (dp, dq), coefficient in moments[j].terms():
                equations[((p + int(dp), q + int(dq)), *others)][column] += int(coefficient)
    return pivot_columns(*fmpq_mat(list(equations.values())).rref()).count(len(unknowns))


@claim(
    "SHARP-2",
    "Least orders with polynomial coefficients",
    statement=r"Among monic operators whose coefficients are polynomials in $y$ and in the $a_i$ and $b_i$, "
    r"the least order that kills $e^{a_i y + b_i y^2/2}$ for all $i \le k$ is $3, 6, 12$ for $k = 2, 3, 4$.",
    uses=["LM-2.8"],
    scope="Exact linear algebra on the coefficients, so all parameters at once. "
    "No lower order exists, since composing with ∂ raises the order by one",
    false_variants={"order 2k - 1": {"orders": (3, 5, 7)}, "the paper's 2^k - 1": {"orders": (3, 7, 15)}},
)
def polynomial_annihilator_orders(evidence: Evidence, orders: tuple[int, ...] = (3, 6, 12)) -> None:
    for k, order in enumerate(orders, start=2):
        evidence.equal(_obstructions(k, order), 0, "obstructions to this order", k=k, order=order)
        evidence.equal(_obstructions(k, order - 1), 1, "obstructions to a lower order", k=k, order=order)
