"""What a check calls to put its findings on record. The types of the values decide how much they prove."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, Literal, NoReturn, TypeVar

import flint
import numpy as np
import sympy

from .identities import disagreement, free_ranges, is_empty, nonnegative_everywhere
from .results import Counterexample, Measurement, Step, Sweep, brief
from .typesetting import typeset
from .values import Unsettled, approximate, entries, is_at_most, is_rigorous, plain, real

FALSE_ALARM = 1e-6  # of each binomial test
Sides = tuple[Any, Any]
T = TypeVar("T")


class Refuted(Exception):
    """Ends a check at its first counterexample."""

    def __init__(self, counterexample: Counterexample) -> None:
        super().__init__(counterexample)
        self.counterexample = counterexample


class Evidence:
    """The first argument of every check.

    Each call stops the check if what it asserts is false. Its extra keywords describe the instance:
    they name a counterexample, and their ranges become the verdict's scope.

    Attributes
    ----------
    seed : int
    rng : numpy.random.Generator
        Starts afresh for each false variant, so all of them see the same instances.
    thorough : bool
    argued : bool
        If not, the general argument is passed over, and the instances speak alone.
    """

    def __init__(self, seed: int = 0, thorough: bool = False, argued: bool = True) -> None:
        self.seed, self.thorough, self.argued = seed, thorough, argued
        self.rng = np.random.default_rng(seed)
        self.drawn: dict[str, Any] = {}
        self.argument: list[Step] = []
        self.free: dict[str, set[str]] = {}  # what every step assumes of each name
        self.instances: list[dict[str, Any]] = []
        self.rigorous = True
        self.binomial_tests = 0
        self.comparisons = 0
        self.measurements: dict[tuple[str, str], Measurement] = {}
        self.sweeps: list[Sweep] = []
        self.counterexample: Counterexample | None = None

    def depth(self, usual: T, thorough: T) -> T:
        """One of two sizes, by how deep the run was asked to go."""
        return thorough if self.thorough else usual

    # A general argument. It comes first in a check, so that it is what rejects a false variant.

    def step(self, why: str, left: Any, right: Any, /) -> None:
        """An identity in free symbols and undetermined functions, which hence holds for all their values."""
        self._argue(why, left, "=", right, lambda: disagreement(left, right))

    def nonnegative(self, why: str, expression: sympy.Expr, /) -> None:
        """An inequality that shows in the expression's form, given its symbols' assumptions."""
        self._argue(why, expression, "≥", 0, lambda: nonnegative_everywhere(expression))

    def bound(self, why: str, smaller: sympy.Expr | int, larger: sympy.Expr | int, /) -> None:
        """smaller <= larger, where their difference is `nonnegative`."""
        self._argue(why, smaller, "≤", larger, lambda: nonnegative_everywhere(larger - smaller))

    def induction(self, why: str, /, over: str, base: Sides, step: Sides) -> None:
        """Induction on the parameter named `over`, whose base case and step are both identities."""
        self.step(f"{why} (base case in {over})", *base)
        self.step(f"{why} (step in {over})", *step)
        self.free.setdefault(over, set())

    # Instances. Rationals and balls can certify; one float among them leaves the claim `tested`.

    def equal(self, left: Any, right: Any, what: str = "", /, **where: Any) -> None:
        """Exact numbers, polynomials, expressions, or collections of them, are equal."""
        if (witness := disagreement(left, right)) is not None:
            self._refute(what, left, "=", right, where | witness)
        if not is_empty(left):
            self._support(where, rigorous=True)

    def unequal(self, left: Any, right: Any, what: str = "", /, **where: Any) -> None:
        """Exact objects differ."""
        if disagreement(left, right) is None:
            self._refute(what, left, "≠", right, where)
        self._support(where, rigorous=True)

    def at_most(self, left: Any, right: Any, what: str = "", /, **where: Any) -> None:
        """left <= right, entry by entry for arrays. The largest left / right is reported as `what`."""
        for one, other, index in entries(left, right):
            self._compare(what, one, "≤", other, where | index)

    def at_least(self, left: Any, right: Any, what: str = "", /, **where: Any) -> None:
        """left >= right, entry by entry for arrays. The least left / right is reported as `what`."""
        for one, other, index in entries(left, right):
            self._compare(what, one, "≥", other, where | index)

    def close(self, left: Any, right: Any, tolerance: Any, what: str = "", /, **where: Any) -> None:
        """|left - right| <= tolerance, for real numbers, complex balls or arrays of floats."""
        if isinstance(left, flint.acb) or isinstance(right, flint.acb):
            gap, rigorous = abs(left - right), not np.iscomplexobj([left, right]) and is_rigorous(left, right)
        elif np.ndim(left) or np.ndim(right) or np.iscomplexobj([left, right]):
            gap, rigorous = np.max(np.abs(approximate(left) - approximate(right))), False
        else:
            gap, rigorous = abs(real(left) - real(right)), is_rigorous(left, right)
        if not is_at_most(gap, tolerance):
            self._refute(what, left, f"within {brief(plain(tolerance))} of", right, where, rigorous)
        self._support(where, rigorous)

    def exponent(
        self,
        what: str,
        xs: Sequence[Any] | np.ndarray,
        ys: Sequence[Any] | np.ndarray,
        /,
        at_least: Any = None,
        at_most: Any = None,
        against: str = "x",
        **where: Any,
    ) -> float:
        """Fit y = c x^p by least squares on the logarithms, require p within its limits, and return p.

        The sweep is kept for plotting, with `against` as the name of x. With no limit it is only reported.
        """
        if len(xs) != len(ys) or len(xs) < 2 or not all(real(v) > 0 for v in (*xs, *ys)):
            raise Unsettled(f"{what}: an exponent needs two or more pairs of positive values")
        us, vs = ([flint.arb(real(v)).log() for v in values] for values in (xs, ys))
        u0, v0 = (sum(logs, flint.arb()) / len(logs) for logs in (us, vs))
        slope = sum((u - u0) * v for u, v in zip(us, vs, strict=True)) / sum((u - u0) * u for u in us)
        name = what + "".join(f", {key} = {brief(plain(value))}" for key, value in where.items())
        across, up = ([float(real(v)) for v in values] for values in (xs, ys))
        self.sweeps.append(Sweep(name, against, across, up, float(slope), float((v0 - slope * u0).exp())))
        label = f"exponent of {what} in {against}"
        self.measurements[name, against] = Measurement(label, "exponent", float(slope), plain(where))
        rigorous = is_rigorous(*xs, *ys)
        for relation, limit, sides in (("≥", at_least, (at_least, slope)), ("≤", at_most, (slope, at_most))):
            if limit is not None and not is_at_most(*sides):
                swept = where | {against: across, what: up}
                self._refute(label, slope, relation, limit, swept, rigorous)
        if at_least is not None or at_most is not None:
            for x in xs:
                self._support(where | {against: x}, rigorous)
        return float(slope)

    def rarely(self, what: str, failures: int, trials: int, rate: float, /, **where: Any) -> None:
        """An event of probability at most `rate`: a one-sided binomial test on independent trials."""
        from scipy import special  # slow to import, and most checks never need it

        if failures not in range(trials + 1):
            raise Unsettled(f"{what}: {failures} is not a count of failures among {trials} trials")
        if float(rate) ** trials >= FALSE_ALARM:
            raise Unsettled(f"{what}: no outcome of {trials} trials could reject a rate of {rate}")
        if failures and special.bdtrc(int(failures) - 1, int(trials), float(rate)) < FALSE_ALARM:
            self._refute(what, failures / trials, "≤", rate, where | {"trials": trials}, rigorous=False)
        self.binomial_tests += 1
        self._support(where | {"trials": trials}, rigorous=False)
        self._keep_worst(what, "ratio", failures / trials / float(rate), max, where)

    # On record, but no support for the statement.

    def constant(self, what: str, value: Any, /, worst: Callable[..., Any] = max, **where: Any) -> None:
        """Report a constant that the statement leaves open: the `worst` of the values given this name."""
        self._keep_worst(what, "constant", float(real(value)), worst, where)

    def agree(self, exact: Any, numeric: Any, tolerance: float = 1e-9, /, **where: Any) -> None:
        """The two layers give the same quantity, relative to its largest entry (or to 1 if that is less).

        A mismatch is a bug in one of them and says nothing of the statement, so it leaves it undecided.
        """
        a, b = approximate(exact), approximate(numeric)
        if a.shape != b.shape or not np.max(np.abs(a - b)) <= tolerance * max(1, np.max(np.abs(a))):
            found = Counterexample("", plain(exact), "=", plain(numeric), plain(where), rigorous=False)
            raise Unsettled(f"the exact and numeric layers disagree: {found}")
        self.comparisons += 1

    def _compare(self, what: str, left: Any, relation: str, right: Any, where: dict[str, Any]) -> None:
        rigorous, upper = is_rigorous(left, right), relation == "≤"
        value, limit = real(left), real(right)
        if not (is_at_most(value, limit) if upper else is_at_most(limit, value)):
            self._refute(what, left, relation, right, where, rigorous)
        self._support(where, rigorous)
        if limit > 0 and value >= 0:
            ratio = float(flint.arb(value) / limit)
            self._keep_worst(what or "left side", "ratio", ratio, max if upper else min, where)

    def _argue(self, why: str, left: Any, relation: str, right: Any, decide: Callable[[], Any]) -> None:
        if not self.argued:
            return
        if (witness := decide()) is not None:
            self._refute(why, left, relation, right, witness, in_argument=True)
        self.argument.append(Step(why, typeset(left, relation, right)))
        for name, assumed in free_ranges([left, right]):
            self.free[name] = self.free.get(name, assumed) & assumed

    def _support(self, where: dict[str, Any], rigorous: bool) -> None:
        self.instances.append(self.drawn | where)
        self.rigorous &= rigorous

    def _keep_worst(
        self,
        name: str,
        kind: Literal["constant", "ratio"],
        value: float,
        worst: Callable[..., Any],
        where: dict[str, Any],
    ) -> None:
        key = name, kind
        if (
            key not in self.measurements
            or worst(self.measurements[key].value, value) != self.measurements[key].value
        ):
            self.measurements[key] = Measurement(name, kind, value, plain(self.drawn | where))

    def _refute(
        self,
        what: str,
        left: Any,
        relation: str,
        right: Any,
        where: dict[str, Any],
        rigorous: bool = True,
        in_argument: bool = False,
    ) -> NoReturn:
        instance = plain(self.drawn | where)
        found = Counterexample(what, plain(left), relation, plain(right), instance, rigorous, in_argument)
        self.counterexample = found  # it stands even if the check catches the exception
        raise Refuted(found)
