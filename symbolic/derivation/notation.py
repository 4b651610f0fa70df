"""Writing polynomials as plain text or as amsmath, and breaking long formulas into lines."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

import sympy
from flint import fmpq, fmpq_mpoly
from sympy import Expr

from symbolic.rings import Ring

Formula = list[str]
"""The pieces of a formula, between which a line may break. Each term's piece starts with its sign."""

# TeX holds a whole environment in memory, so a long display is cut into several.
LINES_PER_ENVIRONMENT = 200


@dataclass(frozen=True)
class Notation:
    """How to spell a formula. ``TEXT`` and ``LATEX`` are the two in use."""

    is_latex: bool
    name: Callable[[Expr], str]
    times: str
    power: str
    fraction: str
    brackets: tuple[str, str]
    line_width: int

    def choose(self, text: str, latex: str) -> str:
        return latex if self.is_latex else text

    def raised(self, base: str, exponent: int) -> str:
        return base if exponent == 1 else self.power.format(base, exponent)

    def polynomial(self, polynomial: fmpq_mpoly, ring: Ring) -> Formula:
        """The terms, in rising powers of y, which is the ring's first generator, and then of X."""
        names = [self.name(generator) for generator in ring.generators]
        order = sorted(range(len(names)), key=lambda i: _place_in_a_product(ring.generators[i]))
        formal = [i for i in order if re.fullmatch(r"X\d*", str(ring.generators[i]))]

        def rank(exponents: Sequence[int]) -> tuple[int, ...]:
            return exponents[0], sum(exponents[i] for i in formal), *(-exponents[i] for i in formal + order)

        terms = sorted(polynomial.terms(), key=lambda term: rank(term[0]))
        pieces = [self._term(c, [self.raised(names[i], e[i]) for i in order if e[i]]) for e, c in terms]
        return pieces or ["+ 0"]

    def _term(self, coefficient: fmpq, factors: list[str]) -> str:
        size = abs(coefficient)
        if size != 1 or not factors:
            factors = [str(size) if size.q == 1 else self.fraction.format(size.p, size.q), *factors]
        return ("- " if coefficient < 0 else "+ ") + self.times.join(factors)

    def bracketed(self, terms: Formula, before: str = "") -> Formula:
        """The terms within brackets, as a factor without a sign."""
        pieces = unsigned(terms)
        pieces[0] = before + self.brackets[0] + pieces[0]
        pieces[-1] += self.brackets[1]
        return pieces

    def product(self, terms: Formula, factor: Formula) -> Formula:
        """A sum of signed terms times a factor, as one signed term: one piece, if a line can hold it."""
        if terms in (["+ 1"], ["- 1"]):
            pieces = [terms[0][:2] + factor[0], *factor[1:]]
        else:
            *first, last = self.bracketed(terms, "+ ") if len(terms) > 1 else terms
            pieces = [*first, last + self.choose("*", r"\, ") + factor[0], *factor[1:]]
        whole = " ".join(pieces)
        return [whole] if self._width(whole) <= self.line_width else pieces

    def display(self, formulas: Iterable[Formula]) -> str:
        """Lay out formulas one below the other, each broken into lines."""
        indent = self.choose("    ", r"\quad ")
        lines = [
            (indent if number else "") + line
            for formula in formulas
            for number, line in enumerate(self._fill(formula))
        ]
        if not self.is_latex:
            return "\n".join(lines)
        blocks = (lines[i : i + LINES_PER_ENVIRONMENT] for i in range(0, len(lines), LINES_PER_ENVIRONMENT))
        bodies = (" \\\\\n".join(f"& {line}" for line in block) for block in blocks)
        environments = (f"\\begin{{align*}}\n{body}\n\\end{{align*}}" for body in bodies)
        return "\n".join([r"\begingroup\allowdisplaybreaks", *environments, r"\endgroup"])

    def _width(self, piece: str) -> float:
        return _typeset_width(piece) if self.is_latex else len(piece) + 1

    def _fill(self, pieces: Sequence[str]) -> Iterator[str]:
        line: list[str] = []
        used = 0.0
        for piece in pieces:
            width = self._width(piece)
            if line and used + width > self.line_width:
                yield " ".join(line)
                line, used = [], 0
            line.append(piece)
            used += width
        yield " ".join(line)


def unsigned(terms: Formula) -> Formula:
    """The terms as they start a sum: without a plus, and with a minus closed up."""
    return [re.sub(r"^\+ |(?<=^-) ", "", terms[0]), *terms[1:]]


def _place_in_a_product(generator: Expr) -> tuple[bool, bool, str]:
    return generator != sympy.I, str(generator) == "y", str(generator).lower()


def _typeset_width(latex: str) -> float:
    """In widths of a digit, erring on the wide side."""
    glyphs = re.sub(r"\\[A-Za-z]+", "M", re.sub(r"\\(big[lr]|t?frac|mathcal|text|,)", "", latex))
    glyphs = re.sub(r"[_^{} ]", "", glyphs)
    return len(glyphs) + 0.5 * sum(map(str.isupper, glyphs)) + 1.5 * sum(map(glyphs.count, "+-="))


def _text_name(generator: Expr) -> str:
    return "i" if generator == sympy.I else str(generator).replace("I*", "i*")


def _latex_name(generator: Expr) -> str:
    return re.sub(r"\{\\left\((.*?) \\right\)\}", r"(\1)", sympy.latex(generator))


TEXT = Notation(False, _text_name, "*", "{}^{}", "{}/{}", ("(", ")"), line_width=96)
LATEX = Notation(
    True, _latex_name, " ", "{}^{{{}}}", r"\tfrac{{{}}}{{{}}}", (r"\bigl(", r"\bigr)"), line_width=62
)
"""Lines fit the text width of LaTeX's article class."""
