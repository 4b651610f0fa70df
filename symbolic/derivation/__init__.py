"""A mixture's generating function, operator, recurrence and transform, laid out as text or as amsmath."""

from .formulas import Derivation
from .notation import LATEX, TEXT, Notation
from .parsing import parse_expression, parse_gaussian

__all__ = ["LATEX", "TEXT", "Derivation", "Notation", "parse_expression", "parse_gaussian"]
