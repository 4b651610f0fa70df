"""Fourier integrals on the line by rigorous quadrature, which owes nothing to their closed forms."""

from collections.abc import Callable
from typing import Any, NamedTuple

import sympy
from flint import acb, acb_poly, arb

from symbolic import Gaussian
from symbolic.enclosures import ball, integral
from symbolic.inputs import rational_polynomial

GOAL = 2.0**-60


class Piecewise(NamedTuple):
    """A function that is entire on each of some intervals, and has at most the L1 norm ``rest`` off them."""

    pieces: list[tuple[Any, Any, Callable[[acb], acb]]]
    rest: arb


def polynomial_gaussian(weight: Any, gaussian: Gaussian) -> Piecewise:
    mean, variance = gaussian.mean[0], gaussian.covariance[0]
    polynomial, reach = rational_polynomial(weight), 14 * sympy.ceiling(sympy.sqrt(variance))
    values, centre, spread = acb_poly(polynomial), ball(mean), 2 * ball(variance)
    envelope = [(1 + polynomial**2, mean, variance)]
    rest = integral(envelope, upper=mean - reach) + integral(envelope, lower=mean + reach)

    def function(z: acb) -> acb:
        return values(z) * (-(z - centre) * (z - centre) / spread).exp() / (arb.pi() * spread).sqrt()

    return Piecewise([(mean - reach, mean + reach, function)], rest)


def fourier_integral(function: Piecewise, frequency: Any) -> acb:
    """Enclose the integral of f(z) exp(i z frequency)."""
    rate, error = acb(0, ball(frequency)), arb(0, function.rest.abs_upper())

    def over(lower: Any, upper: Any, piece: Callable[[acb], acb]) -> acb:
        ends = ball(lower), ball(upper)
        return acb.integral(lambda z, _: piece(z) * (rate * z).exp(), *ends, rel_tol=GOAL, abs_tol=GOAL)

    return sum((over(*piece) for piece in function.pieces), acb(error, error))
