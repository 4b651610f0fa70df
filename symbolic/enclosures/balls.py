"""From exact values to balls."""

from collections.abc import Iterable
from typing import Any

from flint import arb, ctx, fmpq, fmpq_poly

from symbolic.inputs import listed, rational

PRECISION = 128
"""Working precision in bits, wherever cancellation does not ask for more."""


def ball(value: Any) -> arb:
    """Enclose an exact number at the current working precision. A ball is returned as it is.

    >>> ball(fmpq(1, 4))
    0.250000000000000
    """
    return value if isinstance(value, arb) else arb(rational(value))


def norm(entries: Iterable[Any]) -> arb:
    """Enclose the Euclidean norm of exact numbers: of a SymPy matrix, its Frobenius norm.

    >>> norm([3, 4])
    5.00000000000000
    """
    with ctx.workprec(PRECISION):
        return arb(sum((rational(entry) ** 2 for entry in listed(entries, "the entries")), fmpq())).sqrt()


def real_roots(polynomial: fmpq_poly) -> list[arb]:
    """The real roots in increasing order, each as often as it repeats, at the working precision."""
    # FLINT isolates the roots, and gives a real one an imaginary part of exactly zero.
    roots = [root.real for root, count in polynomial.complex_roots() if root.imag == 0 for _ in range(count)]
    return sorted(roots, key=arb.mid)
