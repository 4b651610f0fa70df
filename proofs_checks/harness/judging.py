"""Awarding a verdict from what a claim's check did."""

from __future__ import annotations

import time
from collections.abc import Callable
from functools import partial

from symbolic.inputs import natural

from .attempts import Attempt, attempt
from .claims import Claim, Erratum, Settings
from .evidence import Evidence
from .results import ReplayedErratum, Result, Variant, Verdict
from .scope import describe_scope
from .values import plain

Run = Callable[[Settings], Attempt]


def judge(claim: Claim, seed: int, thorough: bool, changes: Settings) -> Result:
    """Check a claim as printed, replay its errata, and put its false variants through the same check."""
    seed = natural(seed, "seed")
    start = time.perf_counter()
    run = partial(attempt, claim.check, given=claim.given, seed=seed, thorough=thorough)
    result = Result(
        claim.id,
        claim.title,
        claim.statement,
        list(claim.hypotheses),
        list(claim.uses),
        claim.restates,
        claim.stand_in,
        claim.restored,
        plain(dict(changes)),
    )
    if changes:
        final = run(claim.corrected() | dict(changes))
        troubles = []
        # An argument that the change left untouched is still about the old statement.
        argument_bears = final.evidence.argument != run(claim.corrected()).evidence.argument
    else:
        printed = run({})
        final = run(claim.corrected()) if claim.corrected() else printed
        result.counterexample = printed.counterexample
        troubles = [_replay(claim, erratum, printed, run, result) for erratum in claim.errata]
        if final.held:
            troubles += [_try_variant(claim, name, run, result) for name in claim.false_variants]
        rejections = [result.counterexample, *(variant.counterexample for variant in result.variants)]
        argument_bears = not result.variants or any(c and c.in_argument for c in rejections)

    if final.counterexample and final.counterexample.in_argument:
        final = _without_the_argument(final, run(claim.corrected() | dict(changes), argued=False))
        result.counterexample = None
    evidence = final.evidence
    result.reason = "; ".join(filter(None, [final.trouble, *troubles]))
    if final.counterexample and claim.stand_in:
        result.counterexample = None
        result.reason = f"the stand-in fell short, which refutes nothing: {final.counterexample}"
    elif final.counterexample:
        result.verdict, result.counterexample = "refuted", final.counterexample
    elif not result.reason:
        result.verdict = _strength(claim, evidence, argument_bears)
    if not changes:
        result.as_printed = "false" if result.counterexample else "holds" if result.passed else "unknown"
    result.scope = describe_scope(claim, evidence, result.verdict)
    result.instances, result.comparisons = (
        len(evidence.instances) + len(evidence.argument),
        evidence.comparisons,
    )
    result.argument, result.sweeps = evidence.argument, evidence.sweeps
    # The slack of the instances before a counterexample would read as if the bound held.
    measured = evidence.measurements.values()
    result.measurements = [m for m in measured if m.kind != "ratio" or result.verdict != "refuted"]
    result.seconds = time.perf_counter() - start
    return result


def _without_the_argument(failed: Attempt, unaided: Attempt) -> Attempt:
    """A true statement can have a faulty argument. So if it has instances, it takes one to refute it."""
    if unaided.counterexample:
        return unaided
    if not unaided.evidence.instances:
        return failed
    trouble = f"no instance refutes it, but a step of its argument fails {failed.counterexample}"
    return Attempt(unaided.evidence, trouble=trouble)


def _strength(claim: Claim, evidence: Evidence, argument_bears: bool) -> Verdict:
    """The verdict of a check that held: that of its weakest evidence."""
    if not evidence.rigorous:
        return "tested"
    general = claim.for_all and set(claim.for_all) <= evidence.free.keys() and not claim.given
    return "proved" if general and argument_bears else "certified"


def _replay(claim: Claim, erratum: Erratum, printed: Attempt, run: Run, result: Result) -> str:
    """Add an erratum's counterexample to the result. Returns what went wrong, if anything did."""
    repair = None
    if erratum.check:
        seed, thorough = printed.evidence.seed, printed.evidence.thorough
        faulty = attempt(erratum.check, {}, {}, seed, thorough)
        repair = attempt(erratum.check, erratum.fix, {}, seed, thorough) if erratum.fix else None
    else:
        # With the other errors corrected, the counterexample is this one's own.
        others = claim.corrected(without=erratum)
        faulty = run(others) if others else printed
    result.errata.append(
        ReplayedErratum(
            erratum.kind,
            erratum.printed,
            erratum.correction,
            erratum.note,
            erratum.restored,
            faulty.counterexample,
        )
    )
    if not faulty.counterexample:
        return f"an erratum ({erratum.kind}) did not replay: {faulty.trouble or 'the printed form held'}"
    if repair and not repair.held:
        return f"an erratum's repair did not hold: {repair.trouble or repair.counterexample}"
    return ""


def _try_variant(claim: Claim, name: str, run: Run, result: Result) -> str:
    """Add a false variant's fate to the result. Returns what went wrong, if it was not rejected."""
    variant = run(claim.corrected() | dict(claim.false_variants[name]))
    result.variants.append(Variant(name, variant.counterexample))
    if variant.counterexample:
        return ""
    return f"the false variant '{name}' " + (
        f"settled nothing: {variant.trouble}" if variant.trouble else "survived"
    )
