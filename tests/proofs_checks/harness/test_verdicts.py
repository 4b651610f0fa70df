"""A verdict is never stronger than what the check did."""

import sys
from contextlib import suppress
from fractions import Fraction
from functools import partial

import flint
import numpy as np
import pytest
import sympy
from hypothesis import assume
from hypothesis import strategies as st

from proofs_checks import Claim, Erratum, claim, get_claim

x, n = sympy.Symbol("x", real=True), sympy.Symbol("n", integer=True, nonnegative=True)


def run(check, **record):
    return Claim("T-1", "A title", check, **record).run()


def square(evidence, middle=2, last=1):
    evidence.step("expand", (x + 1) ** 2, x**2 + middle * x + 1)
    evidence.equal(4, 3 + last, x=1)


@pytest.mark.parametrize(
    "for_all, variants, verdict",
    [
        (["x"], {"no middle": {"middle": 0}}, "proved"),
        (["x", "n"], {"no middle": {"middle": 0}}, "certified"),  # the argument says nothing of n
        (["x"], {"last": {"last": 0}}, "certified"),  # the argument rejects no variant
        ([], {}, "certified"),
    ],
)
def test_proved_needs_an_argument_that_covers_every_parameter_and_bears_weight(for_all, variants, verdict):
    assert run(square, for_all=for_all, false_variants=variants).verdict == verdict


def test_a_proof_s_scope_states_what_its_symbols_assume():
    p = sympy.Symbol("p", positive=True)
    result = run(lambda e: e.step("", abs(p) * abs(n) + x, p * n + x), for_all=["p", "n", "x"])
    assert result.scope == "Every value of p > 0, integer n ≥ 0, x."


def test_induction_covers_its_parameter_and_needs_its_base():
    def triangle(evidence, offset=0):
        total = n * (n + 1) / 2 + offset
        evidence.induction(
            "add", over="n", base=(total.subs(n, 0), 0), step=(total.subs(n, n + 1), total + n + 1)
        )

    result = run(triangle, for_all=["n"], false_variants={"offset": {"offset": 1}})
    assert result.verdict == "proved"
    assert "base case" in result.variants[0].counterexample.what


@pytest.mark.parametrize(
    "value, verdict",
    [
        (Fraction(7, 5), "certified"),
        (flint.arb(2).sqrt(), "certified"),
        (sympy.sqrt(2) * sympy.erf(sympy.pi) + sympy.exp(-3), "certified"),
        (2**0.5, "tested"),
        ([1, Fraction(3, 2)], "certified"),
        (np.linspace(0, 2, 5), "tested"),
        (sympy.sqrt(2) * 1.1, "undecided"),
    ],
)
def test_the_weakest_instance_decides(value, verdict):
    def check(evidence):
        evidence.equal(1, 1)
        evidence.at_most(value, 2)

    assert run(check).verdict == verdict


def test_a_float_spoils_a_proof():
    def check(evidence):
        square(evidence)
        evidence.close(0.1 + 0.2, 0.3, 1e-12)

    assert run(check, for_all=["x"]).verdict == "tested"


@pytest.mark.parametrize(
    "check, reason",
    [
        (lambda e: None, "no instance met the hypotheses"),
        (lambda e: e.agree(Fraction(1, 2), 0.5), "no instance met the hypotheses"),
        (lambda e: e.agree(Fraction(1, 2), 0.6), "layers disagree"),
        (lambda e: e.agree([1, 1], [1.0, float("nan")]), "layers disagree"),
        (lambda e: e.at_most(flint.arb(2).sqrt() ** 2, 2), "precision ran out"),
        (lambda e: e.at_most(float("nan"), 2), "NaN"),
        (lambda e: e.equal(0.5, 0.5), "not exact"),
        (lambda e: e.equal(0.5 < 1, True), "truth value"),
        (lambda e: e.rarely("misses", 0, 3, 0.5), "no outcome of 3 trials"),
        (lambda e: e.nonnegative("hidden", x**2 - x + 1 + sympy.sin(x) ** 3 / 9), "not visibly"),
        (lambda e: e.rarely("misses", 0.9, 1000, 0.01), "not a count"),
        (lambda e: e.rarely("misses", 1000, 5, 0.01), "not a count"),
        (lambda e: e.step("", x, sympy.Symbol("x")), "two symbols of one name"),
        (lambda e: e.at_most(x, x + 1), "is a `bound`"),
        (lambda e: e.at_most(sympy.I, 1), "expected a real number"),
        (lambda e: e.at_most([], 1), "no instance met the hypotheses"),
        (lambda e: e.equal([], []), "no instance met the hypotheses"),
        (lambda e: e.at_most(1, 2) or 3 < 2, "returned False"),
        (lambda e: sys.exit(0), "SystemExit"),
        (lambda e: 1 / 0, "crashed at test_verdicts.py"),
    ],
)
def test_a_check_that_settles_nothing_says_why(check, reason):
    result = run(check)
    assert (result.verdict, result.as_printed) == ("undecided", "unknown")
    assert reason in result.reason


def test_precision_is_raised_until_the_balls_part():
    assert run(lambda e: e.at_least(flint.arb(flint.fmpq(1, 2**200)).exp(), 1)).verdict == "certified"


def test_a_variant_must_meet_a_counterexample():
    assert "survived" in run(square, false_variants={"the same": {"middle": 2}}).reason
    assert "settled nothing" in run(square, false_variants={"a crash": {"middle": "two"}}).reason


@pytest.mark.parametrize(
    "check",
    [
        lambda e: e.step("", sympy.sqrt(x**2), x),
        lambda e: e.step("", (-1) ** n, 1),
        lambda e: e.nonnegative("", x),
        lambda e: e.bound("", x**2 + 1, 2 * x),
        lambda e: e.at_most(sympy.pi, Fraction(223, 71)),
        lambda e: e.at_least(np.array([3.0, 1.0]), 2),
        lambda e: e.equal([1, 2], [1, 2, 3]),
        lambda e: e.unequal((x + 1) ** 2, x**2 + 2 * x + 1),
        lambda e: e.close([1.0, 2.0], [1.0, 2.1], 0.01),
        lambda e: e.exponent("y", [1, 2, 4], [1, 2, 4], at_least=2),
        lambda e: e.rarely("misses", 60, 100, 0.1),
    ],
)
def test_a_false_assertion_is_refuted(check):
    result = run(check)
    assert (result.verdict, result.as_printed) == ("refuted", "false")


def test_a_counterexample_stands_though_the_check_catches_it():
    def check(evidence):
        for m in range(5):
            with suppress(Exception):
                evidence.at_most(Fraction(2, m), 1, m=m)

    assert run(check).counterexample.where == {"m": 1}


def test_a_refuted_exponent_keeps_its_sweep_and_prints_the_ends():
    found = run(lambda e: e.exponent("y", [1, 2, 4, 8], [1, 2, 4, 8], at_least=2)).counterexample
    assert found.where["x"] == [1, 2, 4, 8]
    assert str(found).startswith("at x = [1, …, 8], y = [1, …, 8]: found 1,")


def bound(evidence, least=0, factor=1):
    for m in range(least, 5):
        evidence.at_most(m + 1, factor * m, m=m)


ERRATA = [
    Erratum("missing hypothesis", "any $m$", r"$m \ge 1$", fix={"least": 1}),
    Erratum("typo", "$m$", "$2m$", fix={"factor": 2}),
]


def test_each_erratum_replays_a_counterexample_of_its_own():
    result = run(bound, errata=ERRATA)
    assert (result.verdict, result.as_printed) == ("certified", "false")
    assert [e.counterexample.where for e in result.errata] == [{"m": 0}, {"m": 1}]
    assert "m from 1 to 4" in result.scope


def test_a_correction_that_is_still_false_is_refuted():
    assert run(bound, errata=ERRATA[:1]).verdict == "refuted"


def test_a_stand_in_that_fails_refutes_nothing():
    result = run(bound, stand_in="a simpler algorithm")
    assert (result.verdict, result.as_printed) == ("undecided", "unknown")


def test_an_erratum_that_does_not_replay_is_not_believed():
    assert "did not replay" in run(square, errata=[Erratum("typo", "a", "b", fix={"middle": 2})]).reason


def test_an_error_in_a_proof_leaves_the_statement_standing():
    slip = Erratum("proof", "a", "b", check=bound, fix={"least": 1, "factor": 2})
    result = run(square, errata=[slip])
    assert (result.verdict, result.as_printed) == ("certified", "holds")
    assert "repair" in run(square, errata=[Erratum("proof", "a", "b", check=bound, fix={"least": 1})]).reason


def test_a_drawn_counterexample_is_shrunk():
    result = run(lambda e, m: e.at_most(m, 100), given={"m": st.integers()})
    assert result.counterexample.where == {"m": 101}
    assert not result.measurements


def test_hypotheses_that_nothing_meets_are_undecided():
    assert "no instance" in run(lambda e, m: assume(False), given={"m": st.integers()}).reason


def test_a_rerun_judges_the_changed_statement():
    record = Claim("T-1", "", square, for_all=["x"])
    assert repr(record.run(last=2)).startswith("T-1 with last = 2: refuted")
    assert record.run(last=Fraction(1)).verdict == "certified"  # the argument knows nothing of this change
    with pytest.raises(ValueError, match="no parameter 'power'; it has: middle, last"):
        record.run(power=2)


def test_a_faulty_argument_refutes_nothing_that_its_instances_bear_out():
    result = run(partial(square, middle=3), for_all=["x"])
    assert (result.verdict, result.as_printed) == ("undecided", "unknown")
    assert "a step of its argument fails at x = " in result.reason
    assert run(partial(square, middle=3, last=2)).counterexample.where == {"x": 1}


def test_a_true_variant_of_a_lemma_is_not_refuted_by_the_lemma_s_argument():
    lemma = get_claim("DLS-47")  # the divergence is of order 1/T², though the argument gives only 1/T
    assert [lemma.run(power=power).verdict for power in (2, 3)] == ["undecided", "refuted"]


def test_a_sweep_is_kept_as_data():
    (sweep,) = run(lambda e: e.exponent("y", [1, 2, 4], [3, 12, 48], at_most=3)).sweeps
    assert (sweep.xs, sweep.exponent, sweep.factor) == ([1, 2, 4], pytest.approx(2), pytest.approx(3))


def test_a_variant_with_a_misspelt_parameter_is_refused():
    with pytest.raises(ValueError, match="no parameter 'midle'"):
        claim("T-1", "", false_variants={"v": {"midle": 0}})(square)


def test_a_crash_names_the_drawn_arguments():
    reason = run(lambda e, m: e.equal(1 // (m < 50), 1), given={"m": st.integers(0, 99)}).reason
    assert "with m = 50: ZeroDivisionError" in reason


@pytest.mark.parametrize(
    "record, cause",
    [
        ({"statement": x}, "`statement` must be a string"),
        ({"for_all": "x"}, "`for_all` must be a list of str"),
        ({"errata": ["a typo"]}, "list of Erratum"),
        ({"false_variants": {"middle": 0}}, "dict of keyword arguments"),
        ({"given": {"m": st.integers()}}, "'m'"),
    ],
)
def test_a_malformed_record_is_refused_when_it_is_written(record, cause):
    with pytest.raises(ValueError, match=cause):
        claim("T-1", "", **record)(square)
