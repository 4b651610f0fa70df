"""Homogeneous polynomials as symmetric tensors, and the coefficient norm (Liu and Moitra, 3.7 to 3.16)."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, product
from math import factorial, prod
from typing import Any

import sympy
from flint import fmpq, fmpq_mpoly
from sympy import Expr, ImmutableDenseNDimArray, ImmutableMatrix, Symbol

from symbolic.inputs import TooLargeError, distinct_symbols, exact, listed
from symbolic.rings import Ring

MAX_TENSOR_ENTRIES = 10**6

Exponents = tuple[int, ...]


def multinomial(exponents: Sequence[int]) -> int:
    """Count the entries of a symmetric tensor that share the monomial with these exponents.

    >>> multinomial((2, 1))
    3
    """
    return factorial(sum(exponents)) // prod(map(factorial, exponents))


def monomials(dimension: int, degree: int) -> list[Exponents]:
    """List the exponents of the monomials of exactly this degree, in descending lexicographic order.

    >>> monomials(2, 2)
    [(2, 0), (1, 1), (0, 2)]
    """
    if dimension == 1:
        return [(degree,)]
    return [(e, *rest) for e in range(degree, -1, -1) for rest in monomials(dimension - 1, degree - e)]


def monomials_up_to(dimension: int, degree: int) -> list[Exponents]:
    """List those of every degree from 0 to this one.

    >>> monomials_up_to(2, 1)
    [(0, 0), (1, 0), (0, 1)]
    """
    return [alpha for m in range(degree + 1) for alpha in monomials(dimension, m)]


def monomial_basis(variables: Sequence[Symbol], degree: int, homogeneous: bool = True) -> list[Expr]:
    """The monomials themselves: those of exactly this degree, or else all up to it.

    >>> monomial_basis(sympy.symbols("u v"), 2)
    [u**2, u*v, v**2]
    """
    exponents = (monomials if homogeneous else monomials_up_to)(len(variables), degree)
    return [sympy.Mul(*map(pow, variables, alpha)) for alpha in exponents]


def squared_norm(polynomial: fmpq_mpoly, dimension: int | None = None) -> fmpq:
    """‖v(f)‖² of a FLINT polynomial in its first ``dimension`` generators (all, by default).

    Parts of different degree, and the coefficients of later generators such as y, are concatenated.

    >>> from flint import fmpq_mpoly_ctx
    >>> first, second = fmpq_mpoly_ctx.get(("X", 2)).gens()
    >>> squared_norm(first * second)
    1/2
    """
    return sum((c**2 / multinomial(exponents[:dimension]) for exponents, c in polynomial.terms()), fmpq())


def coefficients_by_monomial(polynomial: Any, variables: Sequence[Symbol]) -> dict[Exponents, Expr]:
    """Map the exponents of each monomial in ``variables`` to its non-zero coefficient.

    >>> from sympy.abc import a, x
    >>> coefficients_by_monomial((x + a) ** 2, [x])
    {(2,): 1, (1,): 2*a, (0,): a**2}
    """
    polynomial = exact(polynomial)
    ring, count = Ring(variables, [polynomial]), len(variables)
    groups: dict[Exponents, dict[Exponents, fmpq]] = defaultdict(dict)
    for exponents, c in ring(polynomial).terms():
        groups[tuple(map(int, exponents[:count]))][(0,) * count + exponents[count:]] = c
    coefficients = {key: ring.to_sympy(ring.context.from_dict(terms)) for key, terms in groups.items()}
    return {key: coefficient for key, coefficient in coefficients.items() if coefficient != 0}


def total_degree(polynomial: Any, variables: Sequence[Symbol]) -> int:
    """The degree in ``variables`` together; -1 for the zero polynomial.

    >>> from sympy.abc import a, u, v
    >>> total_degree(a**5 * u * v + u, [u, v])
    2
    """
    return max(map(sum, coefficients_by_monomial(polynomial, variables)), default=-1)


def coefficient_norm(polynomial: Any, variables: Sequence[Symbol], series: Symbol | None = None) -> Expr:
    """‖v(f)‖, where ‖v(f)‖² = Σ c_α² / multinomial(α) for real coefficients; no tensor is formed.

    Parts of different degree are concatenated, and so are the coefficients of the powers of ``series``,
    which gives the paper's ‖v_y(f)‖.

    >>> from sympy.abc import u, v
    >>> coefficient_norm((3 * u + 4 * v) ** 2, [u, v])
    25
    """
    variables = distinct_symbols(variables)
    terms = coefficients_by_monomial(polynomial, [*variables, series] if series else variables)
    return sympy.sqrt(sympy.Add(*(c**2 / multinomial(key[: len(variables)]) for key, c in terms.items())))


def _flat_tensor(polynomial: Any, blocks: Sequence[Sequence[Symbol]]) -> tuple[list[Expr], list[int]]:
    """Share each coefficient evenly among its entries; return them with the degree in each block."""
    blocks, entries = [*map(distinct_symbols, listed(blocks, "the sets of variables"))], {}
    for exponents, c in coefficients_by_monomial(polynomial, [*chain(*blocks)]).items():
        remaining = iter(exponents)
        key = tuple(tuple(next(remaining) for _ in block) for block in blocks)
        entries[key] = c / prod(map(multinomial, key))
    found = {tuple(map(sum, key)) for key in entries} or {(0,) * len(blocks)}
    if len(found) > 1:
        raise ValueError(f"the polynomial is not homogeneous: it has terms of degrees {sorted(found)}")
    degrees = list(found.pop())
    shapes = [(len(block), degree) for block, degree in zip(blocks, degrees, strict=True)]
    if (size := prod(d**m for d, m in shapes)) > MAX_TENSOR_ENTRIES:
        raise TooLargeError(
            f"the tensor would have {size:,} entries, over the limit of {MAX_TENSOR_ENTRIES:,}"
        )
    axes = [[tuple(map(index.count, range(d))) for index in product(range(d), repeat=m)] for d, m in shapes]
    return [entries.get(key, sympy.S.Zero) for key in product(*axes)], degrees


def coefficient_tensor(polynomial: Any, variables: Sequence[Symbol]) -> ImmutableDenseNDimArray:
    """T(f): the symmetric d × ... × d tensor with ⟨T(f), X ⊗ ... ⊗ X⟩ = f(X), for homogeneous f.

    >>> from sympy.abc import u, v
    >>> coefficient_tensor(u**2 + u * v, [u, v])
    [[1, 1/2], [1/2, 0]]
    """
    entries, (degree,) = _flat_tensor(polynomial, [variables])
    return ImmutableDenseNDimArray(entries, (len(variables),) * degree)


def coefficient_vector(polynomial: Any, variables: Sequence[Symbol]) -> ImmutableMatrix:
    """v(f): the coefficient tensor, flattened to a column of d**m entries.

    >>> from sympy.abc import u, v
    >>> list(coefficient_vector(u**2 + u * v, [u, v]))
    [1, 1/2, 1/2, 0]
    """
    return ImmutableMatrix(_flat_tensor(polynomial, [variables])[0])


def symmetric_tensorization(polynomial: Any, blocks: Sequence[Sequence[Symbol]]) -> ImmutableDenseNDimArray:
    """T_sym(P) for P homogeneous in each block of variables: axis i has d**m_i entries and is symmetric.

    >>> from sympy.abc import s, t, u, v
    >>> symmetric_tensorization(s * u * v, [[s, t], [u, v]])
    [[0, 1/2, 1/2, 0], [0, 0, 0, 0]]
    """
    entries, degrees = _flat_tensor(polynomial, blocks)
    return ImmutableDenseNDimArray(entries, [len(b) ** m for b, m in zip(blocks, degrees, strict=True)])
