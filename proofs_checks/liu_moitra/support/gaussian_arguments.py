"""Arguments about Gaussian integrals that several statements share. Each covers every dimension.

Write the Gaussian as z = μ + A g, with g standard and A Aᵀ = I + Σ. Then z·X = μ(X) + u·g for u = AᵀX,
and ‖u‖² = ‖X‖² + Σ(X). So every integral is a product over the coordinates of g.
"""

from fractions import Fraction
from typing import Any

from sympy import Expr, Function, Integral, Symbol, exp, factorial, hermite_prob, oo, pi, sqrt, symbols

from proofs_checks import Evidence
from symbolic import Mixture, formal_variables, y

HALF = Fraction(1, 2)
BASIS = (
    "Taken as known: the integral is linear and may be exchanged with the series, and products of He_n "
    "over the d whitened coordinates span the weights of each degree"
)

g = Symbol("g", real=True)
n = Symbol("n", integer=True, nonnegative=True)
a, b, u, w = symbols("a b u w", real=True)
sigma = Symbol("sigma", positive=True)


def standard_density(point: Expr) -> Expr:
    return exp(-(point**2) / 2) / sqrt(2 * pi)


def normal_mean(function: Expr) -> Expr:
    """The unevaluated mean of a function of g under N(0, 1)."""
    return Integral(function * standard_density(g), (g, -oo, oo))


def summed_over(mixture: Mixture, claimed: Expr, point: Expr) -> Expr:
    """Σ P_j(point X) times ``claimed`` at a = μ_j(X) and b = Σ_j(X)."""
    scaled = {variable: point * variable for variable in formal_variables(mixture.dimension)}
    forms = (dict(zip((a, b), gaussian.forms(), strict=True)) for gaussian in mixture.components)
    pairs = zip(mixture.transform_weights, forms, strict=True)
    return sum(weight.xreplace(scaled) * claimed.xreplace(values) for weight, values in pairs)


def _kernel() -> Expr:
    """Σ H_m(X, z) y^m / m! by LM-4.3, where z·X = a + σ g and ‖X‖² = σ² - b."""
    return exp((a + sigma * g) * y - (sigma**2 - b) * y**2 / 2)


def argue_gaussian(evidence: Evidence, claimed: Expr) -> None:
    """The generating function of one Gaussian is ``claimed``, an expression in a = μ(X), b = Σ(X) and y."""
    evidence.step(
        "The projection z·X is a + σg with σ² = ‖X‖² + b. Sum the Hermite series under the integral, "
        "which its Gaussian tails allow, and integrate",
        normal_mean(_kernel()),
        claimed,
    )


def argue_components_add(evidence: Evidence, claimed: Expr) -> None:
    """A further component of weight w adds w times ``claimed`` to the generating function."""
    rest, tilted = Function("F")(g), standard_density(g - sigma * y)
    evidence.induction(
        "Beside any density F, one more component adds its own term times a probability density",
        over="k",
        base=(w * standard_density(g) * _kernel(), w * claimed * tilted),
        step=((rest + w * standard_density(g)) * _kernel(), rest * _kernel() + w * claimed * tilted),
    )


def argue_hermite_weights(evidence: Evidence, point: Any, share: Fraction = HALF) -> None:
    """At y = ``point``, the density weight Π He_n(g) becomes Π (u y)^n exp(a y + share b y²).

    These products are bases of the polynomials in z and in X, degree by degree, since A is invertible.
    """
    monomial, squares = symbols("P r", real=True)

    def coordinate(before: Expr) -> Expr:
        return normal_mean(before * hermite_prob(n, g) * exp(u * g * point))

    factor = (u * point) ** n
    evidence.induction(
        "In whitened coordinates g, with u the matching linear forms in X, each factor He_n(g) of the weight "
        "gives the monomial P a factor of the same degree, and adds u² to the sum of squares r",
        over="d",
        base=(coordinate(exp(0)), factor * exp(u**2 * point**2 / 2)),
        step=(
            coordinate(monomial * exp(squares * point**2 / 2)),
            monomial * factor * exp((squares + u**2) * point**2 / 2),
        ),
    )
    evidence.step(
        "In the end r = ‖X‖² + b, and the kernel's own factor cancels ‖X‖²",
        exp(a * point - (squares - b) * point**2 / 2) * exp(squares * point**2 / 2),
        exp(a * point + share * b * point**2),
    )


def argue_weights_add(evidence: Evidence, point: Any) -> None:
    """Sums over basis terms and over components pass through the integral."""
    earlier, added, kernel = Function("F")(g), Function("Q")(g), exp(u * g * point)
    evidence.induction(
        "A basis term keeps its real coefficient w, and a further weight Q adds its own integrand to that "
        "of any earlier weights F",
        over="k",
        base=(normal_mean(w * hermite_prob(n, g) * kernel), w * (u * point) ** n * exp((u * point) ** 2 / 2)),
        step=((earlier + added) * kernel, earlier * kernel + added * kernel),
    )


def argue_mean_square(evidence: Evidence, with_factorial: bool) -> None:
    """The weight Σ c_α Π He_α(g) has the mean square Σ c_α² α!, which is m! ‖v(Σ c_α u^α)‖²."""
    gap, degree = symbols("j m", integer=True, nonnegative=True)
    others = Symbol("W", positive=True)
    evidence.step(
        "Products of Hermite polynomials are orthogonal",
        normal_mean(hermite_prob(n, g) * hermite_prob(n + gap + 1, g)),
        0,
    )
    entries = factorial(degree) / (factorial(n) * others)
    evidence.step(
        "Each coordinate gives a product's mean square a factor n!, and the others together give W. The "
        "coefficient w is shared evenly among m!/(n! W) entries of the tensor, whose squares add up "
        "to that mean square over m!",
        others * normal_mean((w * hermite_prob(n, g)) ** 2) / (factorial(degree) if with_factorial else 1),
        entries * (w / entries) ** 2,
    )
