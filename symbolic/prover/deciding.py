"""`prove`: try small cases, search for a proof, and have it checked."""

import numbers
from functools import partial
from itertools import chain

import sympy as sp
from sympy import Expr

from .checker import check_certificate
from .counterexamples import Refuter, landmarks, small_indices
from .decision import Decision
from .field import WORK_LIMIT
from .flattening import Flattener
from .language import indices_of, stand_ins, translate
from .obstacles import Stuck
from .search import Search

FIRST_TRIALS, LAST_TRIALS = 7, 28  # small cases tried before the search for a proof, and after it fails
GUESSING_EFFORT = WORK_LIMIT // 10


def prove(left: Expr | int, right: Expr | int) -> Decision:
    """Decide whether `left == right` for all values that the symbols' assumptions allow.

    The kinds are polynomial combinations of Hermite polynomials, factorials, binomials, powers
    and exponentials; their derivatives of any order, finite sums, exponential generating
    functions and Gaussian integrals. Symbols declared as non-negative integers are indices.
    A proof covers every index, and every point where the sides' denominators are not zero.
    It is reported only after `check_certificate` has replayed it. Work is bounded, at a few seconds.

    Parameters
    ----------
    left, right : SymPy expressions, with `Sum`, `Integral` and `Derivative` unevaluated

    Returns
    -------
    Decision

    Examples
    --------
    >>> from sympy import Sum, binomial, hermite_prob as He, symbols
    >>> n, k = symbols("n k", integer=True, nonnegative=True)
    >>> x, y = symbols("x y")
    >>> prove(He(n, x + y), Sum(binomial(n, k) * He(k, x) * y ** (n - k), (k, 0, n))).verdict
    'proved'
    >>> prove(Sum((-1) ** k * binomial(n, k), (k, 0, n)), 0).counterexample
    Counterexample(point={n: 0}, left=1, right=0)
    """
    left, right = _expression(left), _expression(right)
    decide = partial(Decision, left, right)
    try:
        names = stand_ins(sp.Tuple(left, right))
        sides = [translate(side, names) for side in (left, right)]
    except Stuck as stuck:
        return decide("undecided", reason=str(stuck))
    indices = indices_of(sp.Tuple(*names.values()))
    refuter, search = Refuter(sides, names, indices), Search(Flattener())
    found = refuter.search([*small_indices(indices, FIRST_TRIALS), *landmarks(sp.Tuple(*sides))])
    reason, suspects = "a proof was found, but the checker could not replay it", []
    if not found and not refuter.undefined:
        try:
            proof = search.prove(sp.Add(sides[0], -sides[1], evaluate=False))
        except Stuck as stuck:
            reason, suspects = str(stuck), stuck.suspects
        else:
            radii = sorted(search.flattener.radii, key=str)
            certificate = {"format": 1, "below one": list(map(str, radii)), "proof": proof}
            if check_certificate(left, right, certificate):
                return decide("proved", tuple(search.steps), certificate, tuple(r < 1 for r in radii))
    guesses = chain(refuter.numerical_points(), small_indices(indices, LAST_TRIALS))
    if found := found or refuter.search(suspects) or refuter.search(guesses, GUESSING_EFFORT):
        return decide("refuted", counterexample=found, reason=str(found))
    return decide("undecided", reason=refuter.undefined or reason)


def _expression(side: object) -> Expr:
    if isinstance(side, numbers.Real):
        side = sp.Rational(side) if isinstance(side, numbers.Rational) else sp.Float(side)
    if not isinstance(side, Expr) or side.is_Matrix:
        raise ValueError(f"each side must be a scalar SymPy expression or a number, not {side!r}")
    return side
