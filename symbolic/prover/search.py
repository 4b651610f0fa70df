"""The search for a proof that a goal is zero: normal form, cases, or induction on a recurrence."""

from collections import defaultdict
from typing import Any

import sympy as sp
from sympy import Expr, Symbol

from . import regions
from .decision import Step
from .flattening import Flattener, Term, rebuild
from .language import FREE, Binders, K, as_data, indices_of
from .normal_form import Normaliser
from .obstacles import Point, Split, Stuck
from .telescoping import Recurrence, find_recurrence

MAX_ORDER = 6
MAX_DEPTH = 14
MAX_GOALS = 400
TRIMS = ((0, 0), (0, 1), (1, 0), (1, 1), (1, 2), (2, 2))  # terms to take off each end of a sum
DIFFERENCE = sp.Function("D")

Proof = dict[str, Any]


class Search:
    """Builds a certificate, and beside it the steps that explain it."""

    def __init__(self, flattener: Flattener) -> None:
        self.flattener = flattener
        self.steps: list[Step] = []
        self._goals = 0

    def prove(self, goal: Expr, depth: int = 0, label: str = "Left minus right") -> Proof:
        self._goals += 1
        if depth > MAX_DEPTH or self._goals > MAX_GOALS:
            raise Stuck("the proof splits into too many cases")
        try:
            terms = self.flattener.terms(goal)
            if all(term.binders == FREE for term in terms):
                bodies = [term.body for term in terms]
                if not Normaliser(self.flattener.field, bodies).form(bodies):
                    self.steps.append(Step(depth, f"{label}: {_cancellation(goal)}"))
                    return {"rule": "normal form"}
            return self._induction(terms, depth, label)
        except Split as split:
            return self._cases(goal, split, depth, label)

    def _subgoal(self, goal: Expr, substitution: Point, depth: int) -> Proof:
        label = ", ".join(f"{i} {'=' if v.is_Integer else '→'} {v}" for i, v in substitution.items())
        try:
            return self.prove(goal.xreplace(substitution), depth + 1, label)
        except Stuck as stuck:
            origin = dict.fromkeys(indices_of(goal), sp.S.Zero)
            points = [origin | point for point in stuck.suspects or [{}]]
            stuck.suspects = [p | {i: v.xreplace(p) for i, v in substitution.items()} for p in points]
            raise

    def _cases(self, goal: Expr, split: Split, depth: int, label: str) -> Proof:
        n, count = split.indices[0], split.count
        if split.kind == "order":
            m = split.indices[1]
            cases, text = [{n: n + m}, {m: n + m + 1}], f"take {n} ≥ {m} and {n} < {m} in turn"
        elif split.kind == "residue":
            cases, text = [{n: count * n + r} for r in range(count)], f"take {n} modulo {count}"
        elif count > MAX_GOALS / 2:
            suspects = [{n: sp.Integer(count + step)} for step in (-1, 0, 1)]
            raise Stuck(f"the first {count} values of {n} would each need a proof", suspects)
        else:
            cases = [{n: sp.Integer(value)} for value in range(count)] + [{n: n + count}]
            text = f"take {n} < {count} apart, to keep clear of poles and negative indices"
        self.steps.append(Step(depth, f"{label}: {text}."))
        return {
            "rule": split.kind,
            "indices": [index.name for index in split.indices],
            "cases": [self._subgoal(goal, case, depth) for case in cases],
        }

    def _induction(self, terms: list[Term], depth: int, label: str) -> Proof:
        goal = rebuild(terms)
        n, shifts, recurrence = self._recurrence(goal, any(term.binders != FREE for term in terms))
        coefficients, order = recurrence.coefficients, len(shifts) - 1
        regions.require_nonzero(coefficients[-1], ())
        combined = [
            Term(b, c * body) for c, shift in zip(coefficients, shifts, strict=True) for b, body in shift
        ]
        remainder, parts = [term for term in combined if term.binders == FREE], []
        for group, witnesses in recurrence.witnesses.items():
            if group != FREE:
                members = [term for term in combined if _group(term.binders) == group]
                boundary, part = self._telescope(members, witnesses)
                remainder, parts = remainder + boundary, [*parts, part]
        self._explain(n, recurrence, depth, label)
        initial = [self._subgoal(goal, {n: sp.Integer(value)}, depth) for value in range(order)]
        try:
            step = self.prove(rebuild(remainder), depth + 1, "What remains")
        except Stuck as stuck:
            stuck.suspects = [point | {n: point.get(n, 0) + sp.Integer(order)} for point in stuck.suspects]
            raise
        return {
            "rule": "induction",
            "index": n.name,
            "coefficients": list(map(as_data, coefficients)),
            "telescoping": parts,
            "step": step,
            "initial": initial,
        }

    def _recurrence(self, goal: Expr, bound: bool) -> tuple[Symbol, list[list[Term]], Recurrence]:
        """The shortest recurrence that removes the binders or, if there are none, the whole goal."""
        indices = indices_of(goal)
        if not indices:
            raise Stuck("the two sides have different normal forms", [{}])
        for order in range(0 if bound else 1, MAX_ORDER + 1):
            for n in indices if order else indices[:1]:
                shifts = [self.flattener.terms(goal.xreplace({n: n + j})) for j in range(order + 1)]
                groups: dict[Binders, list[list[Expr]]] = defaultdict(lambda: [[] for _ in shifts])  # noqa: B023
                for j, shift in enumerate(shifts):
                    for binders, body in shift:
                        if binders != FREE or not bound:
                            groups[_group(binders)][j].append(body)
                if recurrence := find_recurrence(groups, self.flattener):
                    return n, shifts, recurrence
        raise Stuck(f"no recurrence of order {MAX_ORDER} or less was found")

    def _telescope(self, members: list[Term], witnesses: list[Expr]) -> tuple[list[Term], Proof]:
        """What is left of a group's terms once the witnesses have been summed and integrated."""
        binders = members[0].binders
        inner, part = binders._replace(upper=None), {"witnesses": list(map(as_data, witnesses))}
        part["variables"] = [variable.name for variable in binders.variables]
        if binders.upper is None:
            for witness in witnesses:
                self.flattener.terms(inner.around(witness))
            return [], part
        shortest = min((term.binders.upper for term in members), key=lambda upper: upper - binders.upper)
        first, last = self._trim(shortest, inner, witnesses)
        ends = [witnesses[0].xreplace({K: last + 1}), -witnesses[0].xreplace({K: first})]
        for (upper, *_), body in members:
            outside = [*range(first), *(last + 1 + i for i in range(upper - last))]
            ends += [body.xreplace({K: sp.S(k)}) for k in outside]
        return [Term(inner, end) for end in ends], part | {"first": int(first), "last": as_data(last)}

    def _trim(self, upper: Expr, inner: Binders, witnesses: list[Expr]) -> tuple[Expr, Expr]:
        """The widest range of summation on which the witnesses have no pole."""
        obstacles: list[Exception] = []
        for start, cut in TRIMS:
            first, last = sp.Integer(start), upper - cut
            try:
                for witness in witnesses:
                    self.flattener.terms(inner.around(witness), ((K, first, last + 1),))
            except (Split, Stuck) as obstacle:
                obstacles.append(obstacle)
            else:
                regions.require_nonnegative(last + 1 - first, (), "a sum is too short to telescope")
                return first, last
        raise next((obstacle for obstacle in obstacles if isinstance(obstacle, Split)), obstacles[0])

    def _explain(self, n: Symbol, recurrence: Recurrence, depth: int, label: str) -> None:
        order = len(recurrence.coefficients) - 1
        combination = sp.Add(*(c * DIFFERENCE(n + j) for j, c in enumerate(recurrence.coefficients)))
        if order:
            text = f"{label}: call it D({n}). By induction on {n} it is zero, as it starts at zero and"
            self.steps.append(Step(depth, text, sp.Eq(combination, 0, evaluate=False)))
        else:
            self.steps.append(Step(depth, f"{label}: compare under the sums and integrals."))
        for binders, witnesses in recurrence.witnesses.items():
            for variable, witness in zip(binders.variables, witnesses, strict=True):
                if witness != 0:
                    self.steps.append(Step(depth + 1, _telescoping_text(variable, binders), witness))


def _group(binders: Binders) -> Binders:
    """Sums whose lengths differ by a constant telescope together."""
    return binders if binders.upper is None else binders._replace(upper=binders.upper.as_coeff_Add()[1])


def _telescoping_text(variable: Symbol, binders: Binders) -> str:
    name = variable.name
    if variable == K:
        return f"The sum over {name} (counted from 0) telescopes: its summand is G({name} + 1) − G({name}) for G ="
    if variable in binders.integrated:
        return f"The integral over {name} vanishes: its integrand is the derivative of the decaying function"
    return f"In Cauchy's formula for the derivative, the residue in {name} vanishes, being that of the derivative of"


def _cancellation(goal: Expr) -> str:
    heads = {type(part).__name__ for part in sp.preorder_traversal(goal)}
    methods = {
        "Differentiate": "differentiating",
        "Total": "summing (a series as that of exp, with He_n(x) = E (x + iY)^n)"
        if goal.has(sp.oo)
        else "writing out the sums",
        "Integrate": "completing the square in each Gaussian integral",
        "He": "reducing by He_(n+1) = x He_n − n He_(n−1)",
    }
    used = [text for head, text in methods.items() if head in heads]
    return f"after {', then '.join(used)}, all terms cancel." if used else "all terms cancel."
