"""From the moments up to 2m to the covariance of the features of degree m."""

from itertools import product
from math import factorial, prod
from typing import Any

import numpy as np
import sympy
from sympy import Matrix, Rational, Symbol, binomial, symbols

from proofs_checks import Erratum, Evidence, claim
from proofs_checks.bridge import to_numeric
from symbolic import symmetric_tensorization
from symbolic.distributions.covariance import feature_covariance as exact_covariance
from symbolic.tensors import monomials
from verifygmm.moment_learner import feature_covariance

from ..support.rational_instances import random_mixture


def inner_power_is_the_identity(evidence: Evidence, symmetrised: bool = False) -> None:
    first, second = symbols("A:2"), symbols("B:2")
    matrix = symmetric_tensorization(Matrix(first).dot(second) ** 2, [first, second]).tomatrix()
    swap = sympy.eye(4).permute([0, 2, 1, 3])
    evidence.equal(matrix, (sympy.eye(4) + swap) / 2 if symmetrised else sympy.eye(4), d=2, power=2)


@claim(
    "LM-7.5",
    "Moments up to 2m give the features' covariance",
    statement=r"From $h_0,\dots,h_{2m}$ known to within $\epsilon$, one can efficiently compute the "
    r"covariance of $v(H_m(X,z))$ to within $(2+\alpha)^{O_m(1)}\epsilon$ in operator norm.",
    hypotheses=[r"$z$ is drawn from a mixture in $(\alpha,\beta)$-regular form, with Hermite moments $h_j$"],
    uses=["LM-3.17", "LM-3.18", "LM-4.9", "LM-6.3", "LM-6.4"],
    for_all=["m", "alpha", "epsilon", "zX", "zY", "XX", "XY", "YY"],
    scope=r"The last five are the inner products of $z$, $X$ and $Y$, so every dimension and mixture is "
    "covered. The formulas are checked by machine; the facts about norms that join them are elementary, and "
    "are argued in words",
    false_variants={"half the cross term": {"cross": Rational(1, 2)}, "no term in eps^2": {"quadratic": 0}},
    errata=[
        Erratum(
            "proof",
            printed=r"$T_{\mathrm{sym}}((X \cdot Y)^{r}) = I$",
            correction="It is the projection onto symmetric tensors. Only its norm, 1, is used.",
            check=inner_power_is_the_identity,
            fix={"symmetrised": True},
        )
    ],
)
def covariance_from_moments(evidence: Evidence, cross: Any = 1, quadratic: int = 1) -> None:
    s, t, zx, zy, xx, xy, yy = symbols("s t zX zY XX XY YY")
    j = Symbol("j", integer=True, nonnegative=True)
    m, epsilon = Symbol("m", integer=True, positive=True), Symbol("epsilon", positive=True)
    fact = sympy.factorial
    evidence.step(
        "By LM-4.3, the Hermite series at sX times that at tY is the series at sX + tY times exp(st X.Y). "
        "So E H_m(X) H_m(Y) is the sum over j of m!^2 (X.Y)^(m-j) / ((2j)! (m-j)!) times the part of "
        "h_2j(X + Y) of degree (j, j): it is linear in the moments",
        (s * zx - s**2 * xx / 2) + (t * zy - t**2 * yy / 2) - cross * s * t * xy,
        s * zx + t * zy - (s**2 * xx + 2 * s * t * xy + t**2 * yy) / 2,
    )
    evidence.step(
        "That part is C(2j, j) times the tensor of h_2j laid out as a matrix, whose operator norm is at "
        "most its coefficient norm. Multiplying by a power of X.Y takes the Kronecker product with an "
        "identity and projects both sides onto symmetric tensors, which raises no norm. So term j errs by "
        "at most this, and the sum by 2^m m! epsilon",
        epsilon * fact(m) ** 2 / (fact(2 * j) * fact(m - j)) * binomial(2 * j, j).rewrite(fact),
        epsilon * binomial(m, j).rewrite(fact) * fact(m) / fact(j),
    )
    alpha = Symbol("alpha", nonnegative=True)
    y = 1 / (2 + alpha)
    evidence.nonnegative(
        "Coefficient norms are submultiplicative, so by LM-4.9 that of h_n, times y^n / n!, is at most "
        "exp(alpha y + alpha y^2 / 2). At y = 1 / (2 + alpha) this is at most e, so no h_n up to n = 2m has "
        "a norm above B = e (2m)! (2 + alpha)^(2m)",
        sympy.factor(1 - alpha * y - alpha * y**2 / 2),
    )
    a, b, e, f = symbols("a b e f")
    evidence.step(
        "Entry by entry, an error e in the mean a changes its outer product by three matrices of rank one, "
        "of norms at most B epsilon, B epsilon and epsilon^2",
        (a + e) * (b + f) - a * b,
        a * f + e * b + quadratic * e * f,
    )
    size = epsilon + Symbol("u", nonnegative=True)
    evidence.nonnegative(
        "If epsilon <= B, say B = epsilon + u, those sum to at most 3 B epsilon. Otherwise answer zero, "
        "since the second step bounds the covariance itself by 2^m m! B < 2^m m! epsilon",
        sympy.expand(3 * size * epsilon - (2 * size * epsilon + epsilon**2)),
    )

    for d, degree in product((1, 2), (1, 2, 3)):
        mixture = random_mixture(evidence.rng, 2, d)
        indices = monomials(d, degree)
        roots = np.sqrt([prod(map(factorial, alpha)) for alpha in indices])
        numeric = feature_covariance(to_numeric(mixture).hermite_moments(2 * degree), d)
        block = numeric[-len(indices) :, -len(indices) :] * np.outer(roots, roots)
        evidence.agree(exact_covariance(mixture, degree), block, d=d, m=degree)
