"""Operators that kill the generating function of a mixture."""

from collections.abc import Iterable
from typing import Any

from symbolic.operators import DifferentialOperator, matched_operator
from symbolic.rings import natural


def annihilator(
    components: Iterable[tuple[Any, Any]], degree: int = 0, minimal: bool = False
) -> DifferentialOperator:
    """A monic operator that kills every Σ P_j(y) exp(a_j y + b_j y²/2) with deg P_j ≤ degree."""
    size = natural(degree, "degree") + 1
    powers = [matched_operator(a, b) ** (size * 2**j) for j, (a, b) in enumerate(components)]
    return DifferentialOperator(tuple(power.factors[0] for power in reversed(powers)))
