"""The VC dimension of comparisons between densities, and the uniform convergence that it buys."""

from collections.abc import Callable
from functools import cache
from itertools import product
from math import comb, prod

from flint import arb, fmpq, fmpz_mat

from proofs_checks import Erratum, Evidence, claim
from symbolic.tensors import monomials_up_to

Bound = Callable[[int, int, int], int]
"""A bound on the VC dimension at a = 2, from k, d and m."""


def fixed_polynomial(k: int, d: int, m: int) -> int:
    """Stands for every polynomial in the four parameters: none keeps up with 2^m."""
    return (2 + k + d + m) ** 10


def all_parameters(k: int, d: int, m: int) -> int:
    return 2 * k * (comb(d + m, m) + comb(d + 2, 2) - 1)


def gaussian_parameters(k: int, d: int, m: int) -> int:
    return all_parameters(k, d, 0)


def one_component(k: int, d: int, m: int) -> int:
    return all_parameters(1, d, m)


@cache
def shattered(k: int, d: int, m: int) -> int:
    """The VC dimension of the comparisons between two sums of k polynomial Gaussians with fixed Gaussians.

    The differences form a vector space, whose signs shatter as many points as it has dimensions. Unit
    Gaussians with the means j log 2 on the first axis are multiples of 2^(j x_1) G_0, so that dimension is
    the rank of an integer matrix.
    """
    exponents = monomials_up_to(d, m)
    points = {(first, *alpha[1:]) for first in range(2 * k * (m + 1)) for alpha in exponents}
    functions = list(product(range(2 * k), exponents))
    values = [[2 ** (j * x[0]) * prod(map(pow, x, alpha)) for j, alpha in functions] for x in points]
    return fmpz_mat(values).rank()


@claim(
    "LM-9.8",
    "VC dimension of comparing polynomial Gaussian mixtures",
    statement=r"The sets on which the first of $a$ functions is the largest, each a sum of $k$ polynomial "
    r"Gaussians of degree $m$ on $\mathbb{R}^d$, have VC dimension $\mathrm{poly}(d,a,m,k)$.",
    scope="Only for $a = 2$ and fixed Gaussians, where the VC dimension is a rank, which is held against the "
    "number of parameters. The upper bound for free Gaussians is Anthony and Bartlett's, and is not checked",
    false_variants={
        "only the Gaussians' parameters count": {"bound": gaussian_parameters},
        "no dependence on k": {"bound": one_component},
    },
    errata=[
        Erratum(
            "substantive",
            printed=r"$\mathrm{poly}(d,a,m,k)$",
            correction=r"$\mathrm{poly}(d, a, k, \binom{d+m}{m})$. The paper's use of it stands, as $m$ is a "
            "constant there.",
            note=r"The signs of one polynomial shatter $\binom{d+m}{m}$ points. At $d = m$ that is at least "
            r"$2^m$, and outgrows every polynomial; the counterexample takes one of degree 10.",
            fix={"bound": all_parameters},
        )
    ],
)
def comparisons_have_small_dimension(evidence: Evidence, bound: Bound = fixed_polynomial) -> None:
    for k, d, m in product((1, 2, 3), (1, 2, 3), range(evidence.depth(4, 6))):
        dimension = shattered(k, d, m)
        evidence.equal(dimension, 2 * k * comb(d + m, m), "points shattered", k=k, d=d, m=m)
        evidence.at_most(dimension, bound(k, d, m), "VC dimension", k=k, d=d, m=m)
    for d in (16, 64, 256):  # the monomials alone are independent, with no rank to compute
        evidence.at_least(bound(1, d, d), comb(2 * d, d), "bound / monomials", k=1, d=d, m=d)


def binomial_tail(n: int, share: fmpq, eps: fmpq) -> arb:
    """The chance that a set of this mass holds more than share + eps of n draws."""
    least = int((n * (share + eps)).floor()) + 1
    if least > n:
        return arb(0)
    term = arb.bin_uiui(n, least) * arb(share) ** least * arb(1 - share) ** (n - least)
    total = term
    for count in range(least, n):
        # The terms fall faster than a geometric series, which bounds all that are left.
        ratio = (n - count) * share / ((count + 1) * (1 - share))
        if (rest := term * ratio / (1 - ratio)) < total / 100:
            return total.union(total + rest)
        term *= ratio
        total += term
    return total


@claim(
    "LM-9.9",
    "Bounded VC dimension gives uniform convergence",
    statement=r"With probability $1-\delta$, a sample of size $\mathrm{poly}(V, 1/\epsilon, \log(1/\delta))$ "
    r"gives every set of a class of VC dimension $V$ its true mass, to within $\epsilon$.",
    scope=r"With $n = (V + \log(1/\delta))/\epsilon^2$, for all subsets of $V$ equally likely points and for "
    "the intervals of 20 such points. The chance of failure lies between that of the worst set and the sum "
    "over all",
    false_variants={"n linear in 1/eps": {"power": 1}, "no dependence on delta": {"with_confidence": False}},
)
def uniform_convergence(evidence: Evidence, power: int = 2, with_confidence: bool = True) -> None:
    # How many sets of each mass a class has, with their complements: too few draws there are too many here.
    classes = [(v, "subsets", {fmpq(s, v): comb(v, s) for s in range(1, v)}) for v in (2, 4, 10)]
    classes.append((2, "intervals", {fmpq(s, 20): (21 - s) + (s + 1) for s in range(1, 20)}))
    for (v, name, sets), eps, confidence in product(classes, (fmpq(1, 10), fmpq(1, 40)), (30, 3)):
        n = int((v + with_confidence * confidence) / eps**power)
        tails = {share: binomial_tail(n, share, eps) for share in sets}
        worst, union = max(tail.lower() for tail in tails.values()), sum(sets[s] * tails[s] for s in sets)
        delta = arb(-confidence).exp()
        evidence.at_most(worst.union(union), delta, "chance of failure", V=v, sets=name, eps=eps, delta=delta)
