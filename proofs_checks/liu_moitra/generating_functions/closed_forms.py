"""The Hermite moments of Gaussians and of polynomial Gaussians, summed in closed form."""

from fractions import Fraction

import sympy
from flint import arb
from sympy import Expr, exp

from proofs_checks import Erratum, Evidence, claim
from proofs_checks.bridge import (
    compare_moments,
    integrated_moments,
)
from symbolic import Gaussian, Mixture, formal_variables, primary_terms, y
from symbolic.enclosures import ball
from symbolic.tensors import total_degree

from ..support.gaussian_arguments import (
    BASIS,
    HALF,
    a,
    argue_components_add,
    argue_gaussian,
    argue_hermite_weights,
    argue_weights_add,
    b,
    summed_over,
)
from ..support.rational_instances import random_mixture

COMPONENTS = r"$G_j = N(\mu_j, I + \Sigma_j)$"
FORMS = (
    "The symbols a, b and sigma stand for μ(X), Σ(X) and the deviation of z·X, in any dimension. "
    "Taken as known: the integral is linear and may be exchanged with the series"
)


def _exponential(mean_power: int = 1, share: Fraction = HALF) -> Expr:
    return exp(a * y**mean_power + share * b * y**2)


def _confirm(evidence: Evidence, claimed: Expr, k: int, c: int = 0, degree_lost: int = 0) -> None:
    """Hold the claimed closed form, the exact layer's and the numeric layer's against the integrals."""
    for d, degree in evidence.depth([(1, 7), (2, 4)], [(1, 16), (2, 8), (3, 6)]):
        mixture, where = random_mixture(evidence.rng, k, d, c), {"d": d, "k": k, "c": c, "m": degree}
        found = max(total_degree(weight, formal_variables(d)) for weight in mixture.transform_weights)
        evidence.equal(found, c - degree_lost, "degree of P", d=d, c=c)
        integrals = integrated_moments(mixture, degree)
        for series in (summed_over(mixture, claimed, y), mixture.generating_function()):
            evidence.equal(primary_terms(series, degree), integrals, **where)
        evidence.equal(mixture.hermite_moments(degree), integrals, **where)
        compare_moments(evidence, mixture, degree)


def _normalised_integral(evidence: Evidence, sign: int = 1) -> None:
    # The integrand is monotone on [0, 3], so its values at the ends of unit steps enclose the integral.
    steps = [(sign * ball(z) ** 2 / 2).exp().union((sign * ball(z + 1) ** 2 / 2).exp()) for z in range(3)]
    evidence.at_most(sum(steps) / (2 * arb.pi()).sqrt(), 1, "mass of [0, 3]", mean=0, variance=1)


@claim(
    "LM-4.7",
    "Generating function of a Gaussian",
    statement=r"The Hermite moments of $N(\mu, I + \Sigma)$ satisfy "
    r"$\sum_m h_m(X)\, y^m / m! = e^{\mu(X) y + \Sigma(X) y^2 / 2}$.",
    uses=["LM-4.3"],
    for_all=["a", "b", "sigma", "y"],
    scope=FORMS,
    false_variants={"no half": {"share": 1}, "wrong sign": {"share": -HALF}},
    errata=[
        Erratum(
            "proof",
            printed=r"The last display integrates $\exp(+\frac12 (z-\mu)^T (I+\Sigma)^{-1} (z-\mu))$.",
            correction=r"Both exponents there have the sign $-\frac12$.",
            note="A misprint: as written, both integrals diverge. The statement stands.",
            check=_normalised_integral,
            fix={"sign": -1},
        )
    ],
)
def gaussian_generating_function(evidence: Evidence, share: Fraction = HALF) -> None:
    argue_gaussian(evidence, _exponential(share=share))
    _confirm(evidence, _exponential(share=share), k=1)
    mean, (p, q, r) = sympy.symbols("mu:2"), sympy.symbols("s:3")
    free = Mixture([1], [Gaussian(mean, [[p, q], [q, r]])])
    degree = evidence.depth(3, 8)
    evidence.equal(free.hermite_moments(degree), integrated_moments(free, degree), d=2, m=degree)


def _mixture_generating_function(evidence: Evidence, claimed: Expr) -> None:
    argue_gaussian(evidence, claimed)
    argue_components_add(evidence, claimed)
    _confirm(evidence, claimed, k=3)


@claim(
    "LM-4.9",
    "Generating function of a mixture",
    statement=r"The Hermite moments of $\sum_j w_j G_j$ satisfy "
    r"$\sum_m h_m(X)\, y^m / m! = \sum_j w_j e^{\mu_j(X) y + \Sigma_j(X) y^2 / 2}$.",
    hypotheses=[COMPONENTS],
    uses=["LM-4.7"],
    for_all=["k", "w", "a", "b", "sigma", "y"],
    scope=FORMS,
    false_variants={"no half": {"share": 1}, "variances ignored": {"share": 0}},
)
def mixture_generating_function(evidence: Evidence, share: Fraction = HALF) -> None:
    _mixture_generating_function(evidence, _exponential(share=share))


@claim(
    "LM-2.7",
    "Generating function of a mixture, in the overview",
    statement=r"The Hermite moments of $\sum_j w_j G_j$ satisfy "
    r"$\sum_m h_m(X)\, y^m / m! = \sum_j w_j e^{\mu_j(X) + \Sigma_j(X) y^2 / 2}$.",
    hypotheses=[COMPONENTS],
    restates="LM-4.9",
    for_all=["k", "w", "a", "b", "sigma", "y"],
    scope=FORMS,
    false_variants={"mean at second order": {"mean_power": 2}},
    errata=[
        Erratum(
            "typo",
            printed=r"$e^{\mu_j(X) + \Sigma_j(X) y^2 / 2}$",
            correction=r"$e^{\mu_j(X) y + \Sigma_j(X) y^2 / 2}$, as in LM-4.9",
            note="At y = 0 the series is the total mass, whatever the means.",
            fix={"mean_power": 1},
        )
    ],
)
def overview_generating_function(evidence: Evidence, mean_power: int = 0) -> None:
    claimed = _exponential(mean_power)
    (mass,) = Mixture([1], [Gaussian(1, 1)]).hermite_moments(0)
    evidence.equal(mass, claimed.subs({a: 1, b: 0, y: 0}), "the series at y = 0", mean=1, variance=1, X=1)
    _mixture_generating_function(evidence, claimed)


@claim(
    "LM-4.8",
    "Generating function of a polynomial Gaussian",
    statement=r"The Hermite moments of $Q \cdot N(\mu, I + \Sigma)$ satisfy $\sum_m h_m(X)\, y^m / m! = "
    r"P(Xy)\, e^{\mu(X) y + \Sigma(X) y^2 / 2}$ for a polynomial $P$ of degree at most $c$.",
    hypotheses=[r"$Q$ is a polynomial of degree $c$"],
    uses=["LM-4.3"],
    for_all=["d", "n", "u", "a", "b", "y"],
    scope=BASIS,
    false_variants={"no half": {"share": 1}, "degree below c": {"degree_lost": 1}},
)
def polynomial_gaussian_generating_function(
    evidence: Evidence, share: Fraction = HALF, degree_lost: int = 0
) -> None:
    argue_hermite_weights(evidence, y, share)
    _confirm(evidence, _exponential(share=share), k=1, c=3, degree_lost=degree_lost)


@claim(
    "LM-4.10",
    "Generating function of a mixture of polynomial Gaussians",
    statement=r"The Hermite moments of $\sum_j Q_j G_j$ satisfy $\sum_m h_m(X)\, y^m / m! = \sum_j "
    r"P_j(Xy)\, e^{\mu_j(X) y + \Sigma_j(X) y^2 / 2}$ for polynomials $P_j$ of degree at most $c$.",
    hypotheses=[COMPONENTS, r"each $Q_j$ is a polynomial of degree at most $c$"],
    uses=["LM-4.8"],
    for_all=["k", "d", "n", "w", "u", "a", "b", "y"],
    scope=BASIS,
    false_variants={"no half": {"share": 1}, "degree below c": {"degree_lost": 1}},
)
def polynomial_mixture_generating_function(
    evidence: Evidence, share: Fraction = HALF, degree_lost: int = 0
) -> None:
    argue_hermite_weights(evidence, y, share)
    argue_weights_add(evidence, y)
    _confirm(evidence, _exponential(share=share), k=2, c=2, degree_lost=degree_lost)
