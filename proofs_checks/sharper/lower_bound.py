"""The checkerboards give a lower bound that meets the learner's sample size, up to logarithms."""

import sympy
from flint import fmpq

from proofs_checks import Evidence, claim
from symbolic.piecewise import checkerboard
from verifygmm.fourier.paper import checkerboard_family


@claim(
    "SHARP-3",
    "The sample lower bound has exponent d + 2",
    statement=r"A learner that reaches $L^1$ error $\epsilon$ with probability $99/100$ on every "
    r"$\frac{5}{2}\sqrt d$-shift-invariant density on $[-1,1]^d$ needs at least $(5\epsilon)^{-(d+2)}/64$ "
    r"draws. DLS-41 has the exponent $d$, because it bounds the divergence of its family by $O(1)$ and not "
    r"by $1/(2T^2)$.",
    hypotheses=[r"$\epsilon \le 1/120$"],
    uses=["DLS-22", "DLS-42", "DLS-45", "DLS-48"],
    for_all=["d", "epsilon"],
    scope="Takes Fano's and Hoeffding's inequalities as known; the second gives exp(n/16) balanced patterns "
    "on n cells",
    restored=True,
    false_variants={"exponent d + 3": {"surplus": 3}},
)
def sharper_lower_bound(evidence: Evidence, surplus: int = 2) -> None:
    T, n, d, accuracy = sympy.symbols("T n d epsilon", positive=True)
    s, spare = sympy.symbols("s u", nonnegative=True)
    normaliser, differing = (T + sympy.Rational(1, 2)) * n, n - spare

    evidence.step(
        "Take T = ⌈1/(10ε)⌉ >= 12 and n = (2T)^d cells. Shrinking the checkerboards into the cube keeps "
        "distances and divergences, and multiplies the bound of DLS-45 by T",
        T * 5 * sympy.sqrt(d) / (2 * T),
        5 * sympy.sqrt(d) / 2,
    )
    why = (
        "By DLS-48 they are over 2ε apart, as 8T + 4 < 8 (1/(10ε) + 1) + 4 <= 1/ε = 120 + u. So a learner "
        "names its target"
    )
    evidence.bound(why, 8 * ((120 + spare) / 10 + 1) + 4, 120 + spare)

    log_ratio = sympy.log(T + 1) - sympy.log(T)
    divergence = differing / 2 * ((T + 1) * log_ratio - T * log_ratio) / normaliser
    why = "Two balanced patterns that differ in n - u cells are each the higher one in half of those"
    evidence.step(why, divergence, (1 - spare / n) * log_ratio / (2 * T + 1))
    evidence.nonnegative(
        "ln(1 + s) <= s, as their difference starts at 0 with the slope", (s - sympy.log(1 + s)).diff(s)
    )
    evidence.bound("So the divergence is at most β = 1/(2T²)", 1 / (T * (2 * T + 1)), 1 / (2 * T**2))

    why = "Fano asks m β >= (99/100)(n/16) - ln 2, where ln 2 < 7/10 and n = 24 + u; so m β >= n/32"
    information = sympy.Rational(99, 1600) * (24 + spare) - sympy.Rational(7, 10)
    evidence.bound(why, (24 + spare) / 32, information)
    draws = ((2 * T) ** d / 32 * 2 * T**2).subs(T, 1 / (10 * accuracy))
    why = "That bound on m grows with T, and at T = 1/(10ε) it is (5ε)^-(d+2)/64"
    evidence.step(why, draws, (5 * accuracy) ** -(d + 2) / 64)
    base = (120 + spare) / 5
    evidence.bound("Which is no less than stated, as 1/(5ε) > 1", base**surplus, base**2)

    for dimension, half_side in [(1, 12), (1, 192), (2, 12)]:
        members = checkerboard_family(half_side, dimension, 2, evidence.rng)
        first, second = (checkerboard(member.bits) for member in members)
        scaled = first.divergence(second) * half_side**2
        evidence.constant("divergence T^2", scaled, d=dimension, T=half_side)
        evidence.at_most(scaled, fmpq(1, 2), "divergence", d=dimension, T=half_side)
