"""The variables of Liu and Moitra's notation."""

from sympy import Symbol

from symbolic.inputs import natural

y = Symbol("y")
"""The variable of every generating function, which operators differentiate."""


def _numbered(name: str, dimension: int) -> tuple[Symbol, ...]:
    if natural(dimension, "dimension", 1) == 1:
        return (Symbol(name),)
    return tuple(Symbol(f"{name}{i + 1}") for i in range(dimension))


def coordinates(dimension: int) -> tuple[Symbol, ...]:
    """The arguments of a density.

    >>> coordinates(1), coordinates(2)
    ((x,), (x1, x2))
    """
    return _numbered("x", dimension)


def formal_variables(dimension: int) -> tuple[Symbol, ...]:
    """The arguments of a Hermite moment polynomial and of the adjusted characteristic function.

    >>> formal_variables(1), formal_variables(2)
    ((X,), (X1, X2))
    """
    return _numbered("X", dimension)
