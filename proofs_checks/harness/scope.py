"""What a verdict covers, in words, from the instances that the check went through."""

from __future__ import annotations

from collections import defaultdict
from fractions import Fraction
from typing import Any

from .claims import Claim
from .evidence import FALSE_ALARM, Evidence
from .results import Verdict, brief
from .values import plain

MOST_NAMED = 6
KINDS = ("prime", "even", "odd", "integer", "rational")
SIGNS = {
    "positive": " > 0",
    "negative": " < 0",
    "nonnegative": " ≥ 0",
    "nonpositive": " ≤ 0",
    "nonzero": " ≠ 0",
}


def describe_scope(claim: Claim, evidence: Evidence, verdict: Verdict) -> str:
    sentences = []
    if verdict == "proved":
        parameters = (_assumed(name, evidence.free[name]) for name in claim.for_all)
        proviso = ", under the hypotheses" if claim.hypotheses else ""
        sentences.append(f"Every value of {', '.join(parameters)}{proviso}")
    elif evidence.argument and evidence.free:
        sentences.append(f"Identities that are free in {', '.join(sorted(evidence.free))}")
    if count := len(evidence.instances):
        lead = "Confirmed on" if verdict == "proved" else "Exact or ball arithmetic on"
        ranges = "; ".join(_ranges(evidence.instances))
        sentences.append(
            f"{lead if evidence.rigorous else 'Floating point on'} {count} instance{'s' * (count > 1)}"
            + (f" ({ranges})" if ranges else "")
        )
    if evidence.binomial_tests:
        rate = evidence.binomial_tests * FALSE_ALARM
        sentences.append(f"Its binomial tests raise a false alarm at a rate below {rate:.2g}")
    if claim.scope:
        sentences.append(claim.scope)
    if claim.stand_in:
        sentences.append(f"Stand-in: {claim.stand_in}")
    if claim.restored:
        sentences.append("Rests on a restored formula")
    return " ".join(sentence.removesuffix(".") + "." for sentence in sentences)


def _assumed(name: str, facts: set[str]) -> str:
    """Such as "integer n ≥ 0": an argument covers only the values that its symbols may take."""
    kind = next((f"{kind} " for kind in KINDS if kind in facts), "")
    return kind + name + next((sign for fact, sign in SIGNS.items() if fact in facts), "")


def _ranges(instances: list[dict[str, Any]]) -> list[str]:
    seen = defaultdict(list)
    for instance in instances:
        for name, value in instance.items():
            seen[name].append(value)
    return [f"{name} {text}" for name, values in seen.items() if (text := _range(values))]


def _range(values: list[Any]) -> str:
    """Numbers by their ends, and labels by name; anything else is too long to list."""
    if all(isinstance(value, str) for value in values):
        labels = list(dict.fromkeys(values))
        return f"of {len(labels)} kinds" if len(labels) > MOST_NAMED else f"in {{{', '.join(labels)}}}"
    numbers = []
    for value in values:
        if not isinstance(number := plain(value), int | float | Fraction):
            return ""
        numbers.append(number)
    low, high = (
        brief(v if len(str(v)) <= 6 else float(f"{float(v):.3g}")) for v in (min(numbers), max(numbers))
    )
    return f"= {low}" if low == high else f"from {low} to {high}"
