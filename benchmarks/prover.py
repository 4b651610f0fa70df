"""`symbolic.prove` beside SymPy's `simplify` of the evaluated difference, on the identities of the tables."""

import signal
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

import sympy as sp
from sympy.core.cache import clear_cache

from symbolic import check_certificate, prove

from . import identities
from .identities import C, He, n, x
from .timing import Timing, main, seconds

PATIENCE = 5  # seconds that SymPy gets for one identity
KINDS = {
    "recurrences and derivatives": identities.POLYNOMIAL,
    "finite sums": identities.SUMS,
    "series": identities.SERIES,
    "Gaussian integrals": identities.INTEGRALS,
}


class OutOfPatience(BaseException):
    """Not an `Exception`, which SymPy would catch."""


def _give_up(*_: object) -> None:
    raise OutOfPatience


def sympy_proves(left: sp.Expr, right: sp.Expr) -> bool:
    signal.signal(signal.SIGALRM, _give_up)
    signal.alarm(PATIENCE)
    with suppress(Exception, OutOfPatience):
        return sp.simplify((left - right).doit()) == 0
    return False


def _survey(decide: Callable[..., object], cases: list[tuple]) -> tuple[list[float], int]:
    """Each case's time from an empty SymPy cache, and the number of successes."""
    results: list[object] = []
    times = []
    for case in cases:
        clear_cache()
        times.append(seconds(lambda case=case: results.append(decide(*case)), repeats=1))
        signal.alarm(0)
    return times, sum(map(bool, results))


def timings(large: bool) -> Iterator[Timing]:
    for kind, table in KINDS.items():
        cases = list(table.values())[: None if large else 4]
        times, proved = _survey(prove, cases)
        peer_times, peer_proved = _survey(sympy_proves, cases)
        note = f"proves {proved}, the slowest in {max(times):.2f} s; SymPy proves {peer_proved}"
        yield Timing("prove", f"{len(cases)} {kind}", sum(times), "SymPy", sum(peer_times), note)
    cases = list(identities.IDENTITIES.values())[:: 1 if large else 10]
    times, refuted = _survey(lambda left, right: prove(left, right + C(n, 12)).counterexample, cases)
    yield Timing(
        "prove", f"{len(cases)} identities, false from n = 12 on", sum(times), note=f"refutes {refuted}"
    )
    times, replayed = _survey(check_certificate, [(*case, prove(*case).certificate) for case in cases])
    yield Timing("check_certificate", f"{len(cases)} certificates", sum(times), note=f"accepts {replayed}")
    for shift in (10, 100) if large else (10,):
        top = n + shift
        work = partial(prove, sp.Derivative(He(top, x), (x, shift)), sp.ff(top, shift) * He(n, x))
        yield Timing("prove", f"derivative of order {shift}", seconds(work, repeats=1), note=work().verdict)


if __name__ == "__main__":
    main(timings)
