"""The VC dimension of comparisons between densities, and the uniform convergence that it buys."""

from collections.abc import Callable
from functools import cache
from itertools import product
from math import comb, prod

from flint import arb, fmpq, fmpz_mat

from proofs_checks import Erratum, Evidence, claim
from symbolic.tensors import monomials


def printed_size(d: int, m: int) -> int:
    return d + m


def number_of_coefficients(d: int, m: int) -> int:
    return comb(d + m, m) + d


def gaussian_parameters(d: int, m: int) -> int:
    return comb(d + 2, 2) + m


@cache
def shattered(d: int, m: int) -> int:
    """The VC dimension of the sets Q G ≥ 0 with deg Q ≤ m, for one Gaussian G, as the rank of a matrix.

    It evaluates a basis at the exponents themselves. At full rank Q takes any values there, and no larger
    set is shattered, since the values at one more point would be linearly dependent.
    """
    exponents = [alpha for degree in range(m + 1) for alpha in monomials(d, degree)]
    return fmpz_mat([[prod(map(comb, point, alpha)) for alpha in exponents] for point in exponents]).rank()


@claim(
    "LM-9.8",
    "VC dimension of comparing polynomial Gaussian mixtures",
    statement=r"The sets on which the first of $a$ functions is the largest, each a sum of $k$ polynomial "
    r"Gaussians of degree $m$ on $\mathbb{R}^d$, have VC dimension $\mathrm{poly}(d,a,m,k)$.",
    scope="Only for $k = 1$, $a = 2$ and one common Gaussian, where the VC dimension is known exactly, and "
    "with a polynomial of degree 10. The evaluation matrix is unitriangular; its rank is computed up to 126 "
    "points",
    false_variants={"only the Gaussians' parameters count": {"size": gaussian_parameters}},
    errata=[
        Erratum(
            "substantive",
            printed=r"$\mathrm{poly}(d,a,m,k)$",
            correction=r"$\mathrm{poly}(d, a, k, \binom{d+m}{m})$. The paper's use of it stands, as $m$ is a "
            "constant there.",
            note=r"The signs of one polynomial shatter $\binom{d+m}{m}$ points, which at $m = d$ is "
            "exponential.",
            fix={"size": number_of_coefficients},
        )
    ],
)
def comparisons_have_small_dimension(
    evidence: Evidence, size: Callable[[int, int], int] = printed_size
) -> None:
    for d, m in product(range(1, 6), range(5)):
        evidence.equal(shattered(d, m), comb(d + m, m), "points shattered", d=d, m=m)
    dimensions = [1, 4, 16, 64, 256]
    for d in dimensions:
        for m in (2, d):
            evidence.at_most(comb(d + m, m), (size(d, m) + 3) ** 10, "VC dimension", d=d, m=m)
    for m in (2, 4):
        evidence.exponent(
            "VC dimension", dimensions[2:], [comb(d + m, m) for d in dimensions[2:]], against="d", m=m
        )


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
