"""The record of one statement: the only source for the command, the pytest run and every report."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal, get_args

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

    from .results import Result

Check = Callable[..., None]
Settings = Mapping[str, Any]
ErratumKind = Literal["typo", "missing hypothesis", "substantive", "proof"]


@dataclass(frozen=True)
class Erratum:
    """An error in a paper. Its counterexample is found again on every run.

    Attributes
    ----------
    kind : "typo", "missing hypothesis", "substantive" or "proof"
    printed, correction : str
        The faulty part and its repair, with LaTeX between dollar signs.
    fix : mapping
        The keyword arguments that turn the check of the printed form into that of the corrected one.
    check : callable, optional
        A check of its own, for an error that leaves the statement standing, such as a step of its
        proof. It must meet a counterexample at its defaults, and hold under `fix` if there is one.
    note : str
        Why the printed form fails, in a sentence.
    restored : bool
        Whether the finding rests on a formula restored from context, not read in the paper.
    """

    kind: ErratumKind
    printed: str
    correction: str
    fix: Settings = field(default_factory=dict)
    check: Check | None = None
    note: str = ""
    restored: bool = False

    def __post_init__(self) -> None:
        if self.kind not in get_args(ErratumKind):
            raise ValueError(f"an erratum's kind is one of {get_args(ErratumKind)}, not {self.kind!r}")
        if self.check is None and self.kind == "proof":
            raise ValueError("an error in a proof needs a `check` of the faulty step")
        if self.check is None and not self.fix:
            raise ValueError("an error in a statement needs a `fix` that gives the corrected form")


@dataclass(frozen=True, eq=False)
class Claim:
    """A statement with its check. Write one with the `claim` decorator.

    Attributes
    ----------
    id, title : str
    check : callable
        Takes an `Evidence`, then keyword arguments whose defaults are the statement as printed.
    statement, hypotheses : str, sequence of str
        Text, with LaTeX between dollar signs.
    uses : sequence of str
        The ids of the statements that its proof rests on.
    restates : str
        The id of a statement that says the same.
    for_all : sequence of str
        Every parameter that it ranges over. It is `proved` if the check's argument leaves them all free.
    given : mapping of str to Hypothesis strategy
        Arguments of the check to draw at random; a counterexample is shrunk.
    false_variants : mapping of str to mapping
        Plausible wrong versions, as keyword arguments on top of the corrected form.
    errata : sequence of Erratum
    scope : str
        Limits of the check that the instances do not show, such as a smaller sample than printed.
    stand_in : str
        What runs in place of an algorithm that the paper imports.
    restored : bool
        Whether it rests on a formula restored from context, not read in the paper.
    """

    id: str
    title: str
    check: Check = field(repr=False)
    statement: str = ""
    hypotheses: Sequence[str] = ()
    uses: Sequence[str] = ()
    restates: str = ""
    for_all: Sequence[str] = ()
    given: Mapping[str, SearchStrategy[Any]] = field(default_factory=dict)
    false_variants: Mapping[str, Settings] = field(default_factory=dict)
    errata: Sequence[Erratum] = ()
    scope: str = ""
    stand_in: str = ""
    restored: bool = False

    def __post_init__(self) -> None:
        for name in ("id", "title", "statement", "restates", "scope", "stand_in"):
            if not isinstance(getattr(self, name), str):
                raise ValueError(f"{self.id}: `{name}` must be a string")
        for name, kind in (("hypotheses", str), ("uses", str), ("for_all", str), ("errata", Erratum)):
            values = getattr(self, name)
            if not isinstance(values, list | tuple) or not all(isinstance(v, kind) for v in values):
                raise ValueError(f"{self.id}: `{name}` must be a list of {kind.__name__}")
        variants = self.false_variants
        if not isinstance(variants, Mapping) or not all(isinstance(v, Mapping) for v in variants.values()):
            raise ValueError(f"{self.id}: `false_variants` must map each name to a dict of keyword arguments")
        try:
            inspect.signature(self.check).bind("evidence", **self.given)
        except TypeError as error:
            rule = "a check takes the evidence, then arguments that are `given` or have defaults"
            raise ValueError(f"{self.id}: {rule}; {error}") from None
        for settings in (self.corrected(), *self.false_variants.values()):
            self._require_known(settings)

    @property
    def parameters(self) -> dict[str, Any]:
        """What a rerun may change, with the values in the statement as printed."""
        found = inspect.signature(self.check).parameters.values()
        return {p.name: p.default for p in found if p.default is not p.empty}

    def corrected(self, without: Erratum | None = None) -> dict[str, Any]:
        """The keyword arguments that correct the statement, but for one erratum if it is named."""
        fixes = [e.fix for e in self.errata if e.check is None and e is not without]
        return {name: value for fix in fixes for name, value in fix.items()}

    def run(self, *, seed: int = 0, thorough: bool = False, **changes: Any) -> Result:
        """Check the statement, or the version of it in which some `parameters` are changed."""
        from .judging import judge

        self._require_known(changes)
        return judge(self, seed, thorough, changes)

    def _require_known(self, settings: Settings) -> None:
        if unknown := sorted(set(settings) - set(self.parameters)):
            known = ", ".join(self.parameters) or "none"
            raise ValueError(f"{self.id} has no parameter {unknown[0]!r}; it has: {known}")


def claim(id: str, title: str, **record: Any) -> Callable[[Check], Claim]:
    """Turn a check into a `Claim`; `record` holds any of its other attributes.

    Examples
    --------
    >>> @claim("squares", "A square is at least its root", false_variants={"cube": {"power": 3}})
    ... def squares(evidence, power=2):
    ...     for n in range(-5, 6):
    ...         evidence.at_most(n, n**power, n=n)
    >>> squares.run().verdict
    'certified'
    >>> squares.run(power=3).counterexample.where
    {'n': -5}
    """
    return lambda check: Claim(id, title, check, **record)
