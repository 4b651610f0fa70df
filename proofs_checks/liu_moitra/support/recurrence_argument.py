"""The argument that a sum of polynomial Gaussians has a monic recurrence, which four statements share."""

from collections.abc import Callable
from typing import Any

from sympy import Function, Symbol, gamma, symbols

from proofs_checks import Evidence
from symbolic import gaussian_exponential, matched_operator, y

Order = Callable[[Any, Any], Any]
"""The order of the recurrence, from the number of components and the degree of their weights."""


def doubling_order(k: Any, m: Any) -> Any:
    return (m + 1) * (2**k - 1)


def additive_order(k: Any, m: Any) -> Any:
    """What the order would be if the operators of different components commuted."""
    return (m + 1) * k


def argue_recurrence(evidence: Evidence, order: Order, degree: Any, lag: int = 1) -> None:
    """Prove the recurrence for every number of components k and every index a.

    The symbols mu and Sigma stand for μ(X) and Σ(X) of any one component, so every dimension is covered.
    The power y^l of a coefficient is claimed to lower the index of the term by ``lag * l``.
    """
    mu, sigma, other_mu, other_sigma = symbols("mu Sigma nu Lambda")
    k, power = symbols("k l", integer=True, nonnegative=True)
    weight, exponential, series = Function("P")(y), gaussian_exponential(mu, sigma), Function("F")(y)
    own, foreign = matched_operator(mu, sigma), matched_operator(other_mu, other_sigma)

    evidence.step(
        "A component's own operator differentiates its weight, so one more factor than the degree kills it",
        own.apply(weight * exponential),
        weight.diff(y) * exponential,
    )
    evidence.step(
        "The operator of another component raises the degree of the weight by at most one",
        foreign.apply(weight * exponential),
        (weight.diff(y) + (mu - other_mu + (sigma - other_sigma) * y) * weight) * exponential,
    )
    evidence.induction(
        "So the next component takes one factor more than its degree, which the earlier factors have raised",
        over="k",
        base=(order(0, degree), 0),
        step=(order(k + 1, degree), order(k, degree) + (degree + order(k, degree)) + 1),
    )
    evidence.step(
        "A factor turns one term into these four. So the product is monic, has j + l at most its order, and "
        "each R_jl is an integer polynomial in the forms that depends on k and m alone",
        own.apply(y**power * series),
        y**power * (series.diff(y) + (power / y - mu - sigma * y) * series),
    )
    t = Symbol("t", positive=True)
    evidence.step(
        "Scaling X by t and y by 1/t multiplies each factor by t, so R_jl has degree kappa - j + l in X",
        matched_operator(t * mu, t**2 * sigma).apply((t * y) ** power),
        t * own.apply(y**power).subs(y, t * y),
    )
    _read_off_coefficient(evidence, lag)


def _read_off_coefficient(evidence: Evidence, lag: int) -> None:
    a, kappa, j, power, p = symbols("a kappa j l p", integer=True, nonnegative=True)
    y = Symbol("y", positive=True)  # so that SymPy adds the exponents of its powers

    def divided_power(exponent: Any) -> Any:
        return y**exponent / gamma(exponent + 1)

    evidence.step(
        "Differentiation lowers the index of each term of the series",
        divided_power(p + 1).diff(y),
        divided_power(p),
    )
    index = a - kappa + j - lag * power
    evidence.step(
        "So this term alone reaches the power a - kappa of y, whose coefficient must vanish",
        y**power * divided_power(index - j),
        y ** (a - kappa) / gamma(a - kappa - power + 1),
    )
