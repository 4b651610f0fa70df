"""The probabilists' Hermite polynomials: in one variable, homogenised, and in many variables."""

from collections.abc import Iterator, Sequence
from itertools import count, islice
from typing import Any

from sympy import Expr

from symbolic.inputs import exact, listed, natural
from symbolic.rings import Ring


def _hermite_stream(x: Any, variance: Any) -> Iterator[Any]:
    previous, current = 0 * x, 0 * x + 1
    for m in count():
        yield current
        previous, current = current, x * current - m * variance * previous


def hermite_sequence(degree: int, x: Any, variance: Any = 1) -> list[Any]:
    """List H_0, ..., H_degree, where H_{m+1} = x H_m - m variance H_{m-1}, in the arithmetic of ``x``.

    Works on FLINT's rationals, balls and polynomials alike, in ``2 * degree`` products. With
    ``variance = -b`` the entries are the moments of N(x, b), and the primary terms of exp(x y + b y²/2).

    >>> hermite_sequence(4, 0, -1)
    [1, 0, 1, 0, 3]
    """
    return list(islice(_hermite_stream(x, variance), natural(degree, "degree") + 1))


def hermite_polynomial(degree: int, x: Any, variance: Any = 1) -> Expr:
    """The Hermite polynomial He_m(x), or its homogenised form H_m(x, variance), expanded.

    >>> from sympy.abc import s, x
    >>> hermite_polynomial(3, x)
    x**3 - 3*x
    >>> hermite_polynomial(3, x, s**2) == x**3 - 3 * s**2 * x
    True
    """
    x, variance = exact(x), exact(variance)
    ring = Ring([], [x, variance])
    stream = _hermite_stream(ring(x), ring(variance))
    return ring.to_sympy(next(islice(stream, natural(degree, "degree"), None)))


def multivariate_hermite(degree: int, formal: Sequence[Any], point: Sequence[Any]) -> Expr:
    """H_m(X, z) = H_m(z·X, ‖X‖²), which is homogeneous of degree m in the formal variables X.

    >>> from sympy import symbols
    >>> multivariate_hermite(2, symbols("X1 X2"), [3, 0])
    8*X1**2 - X2**2
    """
    formal = listed(formal, "the formal variables")
    point = listed(point, "the point", len(formal))
    projection = sum(exact(variable) * exact(entry) for variable, entry in zip(formal, point, strict=True))
    return hermite_polynomial(degree, projection, sum(exact(variable) ** 2 for variable in formal))
