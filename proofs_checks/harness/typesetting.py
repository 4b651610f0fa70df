"""The formula of one step of an argument, in LaTeX."""

from typing import Any

import sympy
from sympy.core.function import AppliedUndef
from sympy.printing.latex import LatexPrinter

RELATIONS = {"=": "=", "≤": r"\le", "≥": r"\ge"}


class _Printer(LatexPrinter):
    def _print_AppliedUndef(self, function: AppliedUndef, exp: str | None = None) -> str:
        return self._applied(self._print(function.func), function.args, exp)

    def _print_hermite_prob(self, polynomial: sympy.hermite_prob, exp: str | None = None) -> str:
        return self._applied(f"He_{{{self._print(polynomial.args[0])}}}", polynomial.args[1:], exp)

    def _applied(self, name: str, arguments: tuple[sympy.Basic, ...], exponent: str | None) -> str:
        call = rf"{name}\left({', '.join(map(self._print, arguments))}\right)"
        return f"{call}^{{{exponent}}}" if exponent else call


def typeset(left: Any, relation: str, right: Any) -> str:
    """Lists give one formula for each pair. Objects that SymPy cannot print give none.

    >>> n, x = sympy.symbols("n x")
    >>> print(typeset([sympy.Function("F")(n) ** 2, sympy.hermite_prob(n, x)], "=", [0, 1]))
    F\\left(n\\right)^{2} = 0;\\quad He_{n}\\left(x\\right) = 1
    """
    if isinstance(left, list | tuple) and isinstance(right, list | tuple):
        formulas = (typeset(one, relation, other) for one, other in zip(left, right, strict=True))
        return r";\quad ".join(filter(None, formulas))
    if not all(isinstance(side, sympy.Basic | sympy.MatrixBase | int) for side in (left, right)):
        return ""
    return f" {RELATIONS[relation]} ".join(map(_Printer().doprint, (left, right)))
