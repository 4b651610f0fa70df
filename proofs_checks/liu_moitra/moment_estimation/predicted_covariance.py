"""From m moments to 2m by a fitted recurrence, and from those to the covariance of the features."""

from collections.abc import Callable
from functools import cache
from itertools import product
from math import factorial, prod
from typing import Any

import numpy as np
import sympy
from flint import arb, fmpq, fmpq_mat
from sympy import Matrix, Rational, Symbol, binomial, symbols

from proofs_checks import Erratum, Evidence, claim
from proofs_checks.bridge import orthonormal_moments, to_numeric
from proofs_checks.definitions import regular_form
from proofs_checks.hard_instances import merging_components
from symbolic import Gaussian, Mixture, formal_variables, symmetric_tensorization
from symbolic.distributions.covariance import feature_covariance as exact_covariance
from symbolic.enclosures import rational
from symbolic.operators.recurrences import recurrence_residual
from symbolic.tensors import monomials
from verifygmm.moment_learner import feature_covariance, fit_recurrence

NOISES = [fmpq(1, 10**n) for n in (8, 12, 16)]
THIRDS = [Rational(1, 3), Rational(2, 3)]
TILTED = Gaussian([1, Rational(-1, 2)], [[2, Rational(1, 2)], [Rational(1, 2), 1]])
LINE_MIXTURES = [
    Mixture([1], [Gaussian(2, Rational(1, 2))]),
    Mixture(THIRDS, merging_components(2, 1, "both", -1, Rational(4, 5))),
    Mixture(THIRDS, merging_components(2, Rational(1, 2), "variance", Rational(1, 2), 1)),
    Mixture(THIRDS, merging_components(2, Rational(1, 100), "mean", 1, Rational(1, 2))),
]


@cache
def extension_error(mixture: Mixture, m: int, noise: fmpq, run: int) -> fmpq:
    """Fit a recurrence to m noisy moments and extend them to 2m, all in rationals; the largest error.

    The noise changes sign after every `run` moments. The program is least squares with a ridge of the
    noise's size, which keeps the recurrence bounded.
    """
    kappa = 2 ** len(mixture.components) - 1
    true = [rational(h.subs(formal_variables(1)[0], 1)) for h in mixture.hermite_moments(2 * m)]
    known = [h + (-1) ** (a // run) * noise for a, h in enumerate(true[: m + 1])]
    slots = [(j, power) for j in range(kappa) for power in range(kappa - j + 1)]

    def terms(n: int) -> list[fmpq]:
        return [fmpq(0) + recurrence_residual({slot: 1}, known, n) for slot in slots]

    ridge = [[noise * int(row == column) for column in slots] for row in slots]
    design = fmpq_mat([terms(n) for n in range(m - kappa + 1)] + ridge)
    target = fmpq_mat([[-h] for h in known[kappa:]] + [[0]] * len(slots))
    fitted = (design.transpose() * design).solve(design.transpose() * target).entries()
    for a in range(m + 1, 2 * m + 1):
        known.append(-sum(r * term for r, term in zip(fitted, terms(a - kappa), strict=True)))
    return max(abs(ours - theirs) for ours, theirs in zip(known, true, strict=True))


@claim(
    "LM-7.4",
    "A fitted recurrence extends m moments to 2m",
    statement=r"From $h_0,\dots,h_m$ known to within $\epsilon$, an efficient algorithm finds "
    r"$h_0,\dots,h_{2m}$ to within $(2+\alpha)^{O_{m,k}(1)}\epsilon$, in coefficient norm.",
    hypotheses=[
        r"The $h_a$ are the Hermite moments of $k$ Gaussians mixed in $(\alpha,\beta)$-regular form",
        "$m$ is large in terms of $k$",
    ],
    uses=["LM-3.12", "LM-5.2", "LM-7.3"],
    scope=r"On the line, with $m = 2$ for $k = 1$ and $m = 10$ for $k = 2$, four patterns of signs in the "
    "errors, and the exponent $3m$. Least squares with a ridge, solved in rationals, takes the place of the "
    "proof's feasibility program; the learner's own fit is compared on exact moments",
    false_variants={"m = 3k": {"known": lambda k: 3 * k}, "no growth of the error": {"power": 0}},
)
def recurrence_extends(
    evidence: Evidence, known: Callable[[int], int] = lambda k: 8 * k - 6, power: int = 3
) -> None:
    for number, mixture in enumerate(LINE_MIXTURES):
        k, base = len(mixture.components), 2 + regular_form(mixture).alpha
        m = known(k)
        errors = [
            max(extension_error(mixture, m, noise, run) for run in (1, 2, 3, m + 1)) for noise in NOISES
        ]
        for noise, error in zip(NOISES, errors, strict=True):
            evidence.at_most(error, base ** (power * m) * noise, "error / bound", k=k, m=m, eps=noise)
            evidence.constant("exponent / m", arb(error / noise).log() / base.log() / m, k=k, eps=noise)
        evidence.exponent("error", NOISES, errors, against="eps", mixture=number)

    for mixture, m in ((Mixture([1], [TILTED]), 2), (LINE_MIXTURES[1], 10)):
        moments = to_numeric(mixture).hermite_moments(m)
        recurrence = fit_recurrence(moments, mixture.dimension, len(mixture.components))
        evidence.agree(orthonormal_moments(mixture, 2 * m), recurrence.extend(moments, 2 * m), 1e-5, m=m)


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

    pair = Mixture(THIRDS, [TILTED, Gaussian([-1, 0], [[Rational(1, 2), 0], [0, 3]])])
    for mixture, degree in product((LINE_MIXTURES[1], pair), (1, 2, 3)):
        indices = monomials(mixture.dimension, degree)
        roots = np.sqrt([prod(map(factorial, alpha)) for alpha in indices])
        numeric = feature_covariance(to_numeric(mixture).hermite_moments(2 * degree), mixture.dimension)
        block = numeric[-len(indices) :, -len(indices) :] * np.outer(roots, roots)
        evidence.agree(exact_covariance(mixture, degree), block, d=mixture.dimension, m=degree)
