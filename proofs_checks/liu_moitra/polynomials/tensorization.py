"""Symmetric tensors of polynomials in several sets of variables."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import product
from math import prod

import sympy
from flint import fmpz_mat
from sympy import Expr, Matrix, Symbol, symbols

from proofs_checks import Evidence, claim
from symbolic import coefficient_vector, expand, symmetric_tensorization
from symbolic.enclosures import operator_norm
from symbolic.tensors import monomial_basis

from ..support.rational_instances import random_combination, random_form

FREE = "Free coefficients, so every polynomial of each shape"
Blocks = Sequence[Sequence[Symbol]]


def _blocks(d: int, k: int) -> Blocks:
    return [symbols(f"{letter}:{d}") for letter in "UVW"[:k]]


def _shapes(evidence: Evidence) -> list[tuple[int, tuple[int, ...]]]:
    usual = [(1, (2, 3)), (2, (3,)), (2, (0, 2)), (2, (2, 2)), (3, (2, 1)), (2, (1, 2, 2))]
    return usual + evidence.depth([], [(3, (3, 2)), (2, (3, 2, 3)), (4, (2, 2))])


def _joint_basis(blocks: Blocks, degrees: Sequence[int]) -> list[Expr]:
    return [sympy.Mul(*terms) for terms in product(*map(monomial_basis, blocks, degrees))]


def _free_combination(name: str, terms: Sequence[Expr]) -> Expr:
    return Matrix(symbols(f"{name}:{len(terms)}")).dot(Matrix(terms))


@claim(
    "LM-3.15",
    "The symmetric tensor of a polynomial is unique",
    statement=r"Exactly one real tensor $T$ has $\langle T, A \rangle = P$ and is symmetric within each "
    r"axis, where $A = \bigotimes_i \mathrm{flat}\big((X^{(i)})^{\otimes m_i}\big)$.",
    hypotheses=[r"$P$ is homogeneous of degree $m_i$ in each set $X^{(i)}$ of $d$ variables"],
    scope=FREE,
    false_variants={"symmetric in the first axis only": {"symmetric_axes": 1}},
)
def unique_symmetric_tensor(evidence: Evidence, symmetric_axes: int | None = None) -> None:
    for d, degrees in _shapes(evidence):
        blocks, where = _blocks(d, len(degrees)), {"d": d, "k": len(degrees), "order": sum(degrees)}
        terms = _joint_basis(blocks, degrees)
        polynomial = _free_combination("c", terms)
        entries = sympy.flatten(symmetric_tensorization(polynomial, blocks).tolist())
        words = list(product(*(product(block, repeat=m) for block, m in zip(blocks, degrees, strict=True))))
        monomials = [prod(sympy.flatten(word)) for word in words]
        evidence.equal(expand(Matrix(entries).dot(Matrix(monomials))), polynomial, "contraction", **where)

        constraints = [[int(monomial == term) for monomial in monomials] for term in terms]
        for here, word in enumerate(words):
            for axis, letters in enumerate(word[:symmetric_axes]):
                there = words.index((*word[:axis], tuple(sorted(letters, key=str)), *word[axis + 1 :]))
                evidence.equal(entries[here], entries[there], "symmetry", **where)
                constraints.append([(i == here) - (i == there) for i in range(len(words))])
        evidence.equal(fmpz_mat(constraints).rank(), len(words), "rank of the constraints", **where)


@claim(
    "LM-3.17",
    "The symmetric tensor of a separated product",
    statement=r"$T_{sym}\big(P_1(X^{(1)}) \cdots P_k(X^{(k)})\big) = v(P_1) \otimes \dots \otimes v(P_k)$.",
    hypotheses=[r"each $P_i$ is homogeneous"],
    uses=["LM-3.15"],
    scope=FREE,
    false_variants={"factors reversed": {"direction": -1}},
)
def separated_product_tensor(evidence: Evidence, direction: int = 1) -> None:
    for d, degrees in _shapes(evidence):
        blocks = _blocks(d, len(degrees))
        factors = list(map(_free_combination, "pqr", map(monomial_basis, blocks, degrees)))
        tensor = sympy.flatten(symmetric_tensorization(prod(factors), blocks).tolist())
        vectors = list(map(coefficient_vector, factors, blocks))[::direction]
        outer = [prod(entries) for entries in product(*vectors)]
        evidence.equal(tensor, outer, d=d, k=len(degrees), order=sum(degrees))


@claim(
    "LM-3.18",
    "The operator norm of the symmetric tensor of a product",
    statement=r"$\|T_{sym}(PQ)\|_{op} \le \|T_{sym}(P)\|_{op}\, \|T_{sym}(Q)\|_{op}$.",
    hypotheses=[r"$P$ and $Q$ are homogeneous in each of two sets of variables"],
    uses=["LM-3.15"],
    false_variants={"half the bound": {"constant": Fraction(1, 2)}},
)
def product_operator_norm(evidence: Evidence, constant: Fraction | int = 1) -> None:
    shapes = [(2, (1, 1), (1, 1)), (2, (2, 1), (1, 2)), (2, (2, 0), (1, 1)), (3, (1, 1), (1, 2))]
    for d, *bidegrees in shapes * evidence.depth(2, 20):
        blocks = _blocks(d, 2)
        left, right = (random_form(evidence.rng, block, 1) for block in blocks)
        spans = [_joint_basis(blocks, degrees) for degrees in bidegrees]
        # No ball could confirm an equality. So the coefficients are too fine to tie by chance, and powers of
        # the same two linear forms, which do give equality, are only approached.
        random = [sympy.Add(*(random_combination(evidence.rng, s) / 9**n for n in range(3))) for s in spans]
        aligned = [left**m * right**n + p / 100 for (m, n), p in zip(bidegrees, random, strict=True)]
        for name, (p, q) in {"random": random, "nearly aligned": aligned}.items():
            both, first, second = (
                operator_norm(symmetric_tensorization(f, blocks).tolist()) for f in (p * q, p, q)
            )
            evidence.at_most(both / (first * second), constant, "operator norm", pair=name, d=d)
