"""A recurrence that fits the first m moments also fits the next m."""

from collections.abc import Callable
from functools import cache
from itertools import product

from flint import arb
from sympy import Rational

from proofs_checks import Evidence, claim
from proofs_checks.bridge import orthonormal_moments, to_numeric
from proofs_checks.definitions import regular_form
from proofs_checks.hard_instances import DIRECTIONS, merging_components
from symbolic import Gaussian, Mixture
from symbolic.operators.recurrences import recurrence_residual
from symbolic.tensors import monomials
from verifygmm.moment_learner.recurrence import fit_recurrence

from ..support.worst_weights import least_ratio


def as_in_the_proof(kappa: int) -> int:
    """The residuals start at κ, and obey a recurrence of order κ(κ + 1)."""
    return kappa + kappa * (kappa + 1) - 1


def twice_the_order(kappa: int) -> int:
    return 2 * kappa


@cache
def early_share(mixture: Mixture, m: int) -> arb:
    """The least ratio of the residuals up to m to those from there to 2m, over every operator T.

    Residuals are linear in the operator, once its leading coefficient is left free as well.
    """
    ring, moments = mixture.flint_hermite_moments(2 * m)
    kappa, early, late = 2 ** len(mixture.components) - 1, [], []
    for j in range(kappa + 1):
        for power in range(kappa - j + 1):
            for alpha in monomials(mixture.dimension, kappa - j + power):
                table = {(j, power): ring.context.term(1, (*alpha, 0))}
                residuals = [
                    ring(0) + recurrence_residual(table, moments, n) for n in range(2 * m - kappa + 1)
                ]
                early.append(sum(residuals[: m - kappa + 1]))
                late.append(sum(residuals[m - kappa + 1 :]))
    return least_ratio(early, late)


@claim(
    "LM-7.3",
    "Small early residuals force small later residuals",
    statement=r"Let $D_a(X)$ be the residual at $h_a$ of any monic recurrence of order $\kappa = 2^k-1$, "
    r"shaped as in LM-5.2. If $\|v(D_a)\| \le \epsilon$ for all $a \le m$, then "
    r"$\|v(D_a)\| \le (2+\alpha)^{O_{k,m}(1)} \epsilon$ for all $a \le 2m$.",
    hypotheses=[
        r"The $h_a$ are the Hermite moments of $k$ Gaussians mixed in $(\alpha,\beta)$-regular form",
        "$m$ is large in terms of $k$",
    ],
    uses=["LM-3.12", "LM-4.9", "LM-4.23", "LM-4.26"],
    scope=r"With $m = \kappa^2 + 2\kappa - 1$ and the exponent $3m$. Each instance covers every recurrence, "
    "with the residuals measured by their root sum of squares",
    false_variants={"m = 2 kappa": {"known": twice_the_order}, "linear in alpha": {"power": 1}},
)
def residuals_stay_small(
    evidence: Evidence, known: Callable[[int], int] = as_in_the_proof, power: int | None = None
) -> None:
    def growth(*components: Gaussian) -> tuple[arb, arb]:
        k, d = len(components), components[0].dimension
        mixture, m = Mixture([Rational(2 * j + 1, k**2) for j in range(k)], components), known(2**k - 1)
        base, share = 2 + regular_form(mixture).alpha, early_share(mixture, m)
        evidence.at_least(
            share, base ** -(power or 3 * m), "early / late residuals", k=k, m=m, d=d, alpha=base - 2
        )
        evidence.constant("exponent / m", -share.log() / base.log() / m, k=k, m=m, d=d)
        return base, 1 / share

    for k in (1, 2):
        bases, growths = zip(
            *(growth(*merging_components(k, 1, "both", a, a)) for a in (2, 10, 100)), strict=True
        )
        evidence.exponent("late / early", bases, growths, against="2 + alpha", k=k)
    for spacing, direction in product((Rational(1, 2), Rational(1, 1000)), DIRECTIONS):
        growth(*merging_components(2, spacing, direction, Rational(1, 2), Rational(1, 2)))
    growth(Gaussian([1, -2, 0], [[2, 1, 0], [1, 1, 0], [0, 0, 3]]))

    # The learner relies on it: the recurrence that it fits to m exact moments gives the next m.
    mixture = Mixture([Rational(1, 3), Rational(2, 3)], merging_components(2, 1, "mean", -1, Rational(4, 5)))
    moments = to_numeric(mixture).hermite_moments(as_in_the_proof(3))
    extended = fit_recurrence(moments, 1, 2).extend(moments, 2 * as_in_the_proof(3))
    evidence.agree(orthonormal_moments(mixture, len(extended) - 1), extended, 1e-6)
