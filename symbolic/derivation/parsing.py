"""Parameters typed as text. They are read as arithmetic on numbers and names, and are never run."""

import ast
import operator
import re
from math import comb

import sympy
from sympy import Expr, Rational, Symbol

from symbolic.distributions.gaussians import Gaussian
from symbolic.inputs import exact

MAX_LENGTH, MAX_DEGREE, MAX_TERMS = 400, 64, 10**5
NUMBER = re.compile(r"(\d+\.?\d*|\.\d+)([eE][+-]?\d{1,2})?")
NAME = re.compile(r"(?!(nan|inf|infinity)$)[a-z]+(_?\d+)?", re.ASCII | re.IGNORECASE)
OPERATIONS = {ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Div: operator.truediv}


def parse_expression(text: str) -> Expr:
    """Read a polynomial made of numbers, names, brackets and + - * / ^. Decimals are exact.

    >>> parse_expression("0.1 + s*x^2/3")
    s*x**2/3 + 1/10
    >>> parse_expression("2*lambda")
    2*lambda
    """
    if len(text) > MAX_LENGTH:
        raise ValueError(f"an entry has {len(text)} characters, over the limit of {MAX_LENGTH}")
    source = text.strip().replace("^", "**")
    try:
        # Names are read back from the source, so Python's keyword can be hidden from its parser.
        tree = ast.parse(source.replace("lambda", "Lambda"), mode="eval").body
        if _degree_bound(tree) > MAX_DEGREE:
            raise ValueError(f"its degree is over {MAX_DEGREE}")
        expression = _convert(tree, source)
        if comb(len(expression.free_symbols) + _degree_bound(tree), _degree_bound(tree)) > MAX_TERMS:
            raise ValueError(f"it could have over {MAX_TERMS:,} terms")
    except SyntaxError:
        raise ValueError(f"cannot read {text!r}: write arithmetic such as -1.5, 2/3 or 1 + 2*x^2") from None
    except ValueError as error:
        raise ValueError(f"cannot read {text!r}: {error}") from None
    return exact(expression)


def _degree_bound(node: ast.expr) -> int:
    """The degree if a number under a power counted as a name, so that towers of powers are caught too."""
    match node:
        case ast.BinOp(base, ast.Pow(), ast.Constant(int(exponent))):
            return max(_degree_bound(base), 1) * max(exponent, 1)
        case ast.BinOp(left, ast.Add() | ast.Sub(), right):
            return max(_degree_bound(left), _degree_bound(right))
        case ast.BinOp(left, _, right):
            return _degree_bound(left) + _degree_bound(right)
        case ast.UnaryOp(_, operand):
            return _degree_bound(operand)
    return int(isinstance(node, ast.Name))


def _convert(node: ast.expr, source: str) -> Expr:
    written = ast.get_source_segment(source, node) or ""
    match node:
        case ast.Constant() if NUMBER.fullmatch(written):
            return Rational(written)
        case ast.Name() if NAME.fullmatch(written):
            return Symbol(written)
        case ast.UnaryOp(ast.USub() | ast.UAdd() as sign, operand):
            return (-1 if isinstance(sign, ast.USub) else 1) * _convert(operand, source)
        case ast.BinOp(base, ast.Pow(), ast.Constant(int(exponent))):
            return _convert(base, source) ** int(exponent)
        case ast.BinOp(left, operation, right) if type(operation) in OPERATIONS:
            first, second = _convert(left, source), _convert(right, source)
            if isinstance(operation, ast.Div) and (second.free_symbols or second == sympy.S.Zero):
                raise ValueError("a divisor must be a number other than zero")
            return OPERATIONS[type(operation)](first, second)
    raise ValueError(f"{written} is not a finite number, a name, or + - * / or a whole power of those")


def parse_gaussian(mean: str, covariance: str) -> Gaussian:
    """Read a Gaussian whose entries are parted by commas, and the rows of its covariance by semicolons.

    >>> parse_gaussian("0, m", "2, 1/2; 1/2, 1").covariance.tolist()
    [[2, 1/2], [1/2, 1]]
    """
    centre = [parse_expression(entry) for entry in mean.split(",")]
    rows = [[parse_expression(entry) for entry in row.split(",")] for row in covariance.split(";")]
    if {len(rows), *map(len, rows)} != {len(centre)}:
        size = f"{len(centre)} × {len(centre)}"
        raise ValueError(
            f"the mean {mean!r} needs a {size} covariance, rows parted by ';', not {covariance!r}"
        )
    return Gaussian(centre, rows)
