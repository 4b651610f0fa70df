"""A record's text, words with LaTeX between dollar signs, in each medium."""

from __future__ import annotations

import html
import re
from collections.abc import Callable
from functools import cache
from xml.etree import ElementTree

from latex2mathml.converter import convert_to_element
from markupsafe import Markup, escape
from pylatexenc import latex2text, latexwalker, macrospec
from pylatexenc.latexencode import unicode_to_latex

FORMULA = re.compile(r"\$\$?([^$]+)\$\$?")
ACTIVE_ATTRIBUTES = ("href", "style", "class", "id")  # LaTeX can set these, and a formula must stay text


def as_html(text: str) -> Markup:
    return Markup(_convert(text, escape, mathml))


def as_latex(text: str) -> str:
    return _convert(text, latex_words, lambda formula: f"${formula}$")


def as_markdown(text: str) -> str:
    return _convert(text, markdown_words, lambda formula: f"$`{formula}`$")


def as_text(text: str) -> str:
    return _convert(text, str, unicode_formula)


def latex_words(text: str) -> str:
    return unicode_to_latex(text, unknown_char_policy="replace", unknown_char_warning=False)


def markdown_words(text: str) -> str:
    return re.sub(r"([\\`*_<>\[\]|$])", r"\\\1", text)


def mathml(formula: str) -> Markup:
    """MathML, which browsers typeset with no script or network. Faulty LaTeX is shown as it was typed."""
    try:
        root = convert_to_element(formula)
    except Exception:  # the library's errors share no base class
        return Markup("<code>{}</code>").format(formula)
    for element in root.iter():
        element.text = element.text and html.unescape(element.text)
        for name in ACTIVE_ATTRIBUTES:
            element.attrib.pop(name, None)
    return Markup(ElementTree.tostring(root, encoding="unicode"))


def unicode_formula(formula: str) -> str:
    parser, converter = _unicode_rules()
    text = converter.latex_to_text(formula, latex_context=parser)
    return " ".join(re.sub("([≤≥≠∈⊂⊆→↦∼≈⪯⪰])", r" \1 ", text).split())


def _convert(text: str, words: Callable[[str], str], formula: Callable[[str], str]) -> str:
    pieces = FORMULA.split(" ".join(text.split()))
    return "".join((formula if i % 2 else words)(piece) for i, piece in enumerate(pieces))


@cache
def _unicode_rules() -> tuple[macrospec.LatexContextDb, latex2text.LatexNodes2Text]:
    """The library's rules, but keeping the grouping that it drops and the macros that it does not know."""

    def fraction(node: latexwalker.LatexMacroNode, l2tobj: latex2text.LatexNodes2Text) -> str:
        parts = (l2tobj.node_arg_to_text(node, i).strip() for i in range(2))
        return "/".join(part if len(part) == 1 or part.isdigit() else f"({part})" for part in parts)

    pairs = dict.fromkeys(("frac", "tfrac", "dfrac"), fraction) | {"binom": "C(%s, %s)"}
    symbols = {"|": "‖", "lVert": "‖", "rVert": "‖", "lvert": "|", "rvert": "|", "ne": "≠", "deg": "deg "}
    symbols |= dict.fromkeys(
        ("big", "Big", "bigl", "bigr", "Bigl", "Bigr", "left", "right", "operatorname", "limits"), ""
    )
    parser = latexwalker.get_default_latex_context_db()
    parser.add_context_category("pairs", [macrospec.MacroSpec(name, "{{") for name in pairs], prepend=True)
    rules = latex2text.get_default_latex_context_db()
    macros = [latex2text.MacroTextSpec(name, text) for name, text in (pairs | symbols).items()]
    rules.add_context_category("grouping", macros, prepend=True)
    rules.set_unknown_macro_spec(latex2text.MacroTextSpec("", lambda node: node.macroname))
    return parser, latex2text.LatexNodes2Text(
        rules, keep_braced_groups=True, strict_latex_spaces="based-on-source"
    )
