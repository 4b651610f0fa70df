"""True identities from standard tables, which the prover's benchmark and tests both use."""

from sympy import (
    Derivative,
    I,
    Integral,
    KroneckerDelta,
    Min,
    Piecewise,
    Rational,
    Subs,
    Sum,
    binomial,
    cos,
    cosh,
    exp,
    factorial,
    factorial2,
    ff,
    floor,
    gamma,
    oo,
    pi,
    sin,
    sqrt,
    symbols,
)
from sympy import hermite as H
from sympy import hermite_prob as He

n, m, r, k = symbols("n m r k", integer=True, nonnegative=True)
x, y, t, a, b = symbols("x y t a b", real=True)
s = symbols("s", positive=True)
C, half = binomial, Rational(1, 2)


def mean(f, variable=x):
    return Integral(f * exp(-(variable**2) / 2) / sqrt(2 * pi), (variable, -oo, oo))


def line(f):
    return Integral(f, (x, -oo, oo))


def upto(last, f):
    return Sum(f, (k, 0, last))


def psi(degree):
    return H(degree, x) * exp(-(x**2) / 2) / sqrt(2**degree * factorial(degree) * sqrt(pi))


def unit(degree):
    return He(degree, x) / sqrt(factorial(degree))


POLYNOMIAL = {
    "recurrence": (He(n + 1, x), x * He(n, x) - n * He(n - 1, x)),
    "physicists' recurrence": (H(n + 1, x), 2 * x * H(n, x) - 2 * n * H(n - 1, x)),
    "second derivative": (Derivative(H(n + 2, x), x, 2), 4 * (n + 1) * (n + 2) * H(n, x)),
    "physicists' equation": (Derivative(H(n, x), x, 2) + 2 * n * H(n, x), 2 * x * Derivative(H(n, x), x)),
    "conventions": (He(n, x), 2 ** (-n / 2) * H(n, x / sqrt(2))),
    "raising operator": (Derivative(He(n, x) * exp(-(x**2) / 2), x), -He(n + 1, x) * exp(-(x**2) / 2)),
    "harmonic oscillator": (Derivative(psi(n), x, 2), (x**2 - 2 * n - 1) * psi(n)),
    "ladder": (x * psi(n + 1), sqrt((n + 1) / 2) * psi(n) + sqrt((n + 2) / 2) * psi(n + 2)),
    "orthonormal recurrence": (sqrt(n + 1) * unit(n + 1), x * unit(n) - sqrt(n) * unit(n - 1)),
    "value at zero": (H(2 * n, 0), (-1) ** n * factorial(2 * n) / factorial(n)),
    "heat equation": (
        Derivative(s**n * He(n, x / s), s),
        -s * Derivative(s**n * He(n, x / s), x, 2),
    ),
    "Rodrigues": (He(n, x), (-1) ** n * exp(x**2 / 2) * Derivative(exp(-(x**2) / 2), (x, n))),
    "physicists' Rodrigues": (H(n, x), (-1) ** n * exp(x**2) * Derivative(exp(-(x**2)), (x, n))),
    "Taylor coefficient": (Subs(Derivative(exp(x * t - t**2 / 2), (t, n)), t, 0), He(n, x)),
    "top derivative": (Derivative(H(n, x), (x, n)), 2**n * factorial(n)),
    "any derivative": (Derivative(He(n + m, x), (x, m)), ff(n + m, m) * He(n, x)),
    "repeated raising": (
        Derivative(He(n, x) * exp(-(x**2) / 2), (x, m)),
        (-1) ** m * He(n + m, x) * exp(-(x**2) / 2),
    ),
    "Pascal": (C(n + 1, m + 1), C(n, m) + C(n, m + 1)),
    "duplication": (gamma(n + half), factorial(2 * n) * sqrt(pi) / (4**n * factorial(n))),
}

SUMS = {
    "binomial theorem": ((x + y) ** n, upto(n, C(n, k) * x**k * y ** (n - k))),
    "binomial mean": (upto(n, k * C(n, k)), n * 2 ** (n - 1)),
    "alternating row": (upto(n, (-1) ** k * C(n, k)), KroneckerDelta(n, 0)),
    "integrated row": (upto(n, C(n, k) / (k + 1)), (2 ** (n + 1) - 1) / (n + 1)),
    "even entries": (upto(n + 1, C(n + 1, 2 * k)), 2**n),
    "squares of a row": (upto(n, C(n, k) ** 2), C(2 * n, n)),
    "Vandermonde": (upto(r, C(m, k) * C(n, r - k)), C(m + n, r)),
    "Chu": (upto(n, C(a, k) * C(b, n - k)), C(a + b, n)),
    "hockey stick": (upto(n, C(k, m)), C(n + 1, m + 1)),
    "central convolution": (upto(n, C(2 * k, k) * C(2 * n - 2 * k, n - k)), 4**n),
    "Dixon": (upto(2 * n, (-1) ** k * C(2 * n, k) ** 3), (-1) ** n * factorial(3 * n) / factorial(n) ** 3),
    "sum of cubes": (Sum(k**3, (k, 1, n)), (n * (n + 1) / 2) ** 2),
    "translation": (H(n, x + y), upto(n, C(n, k) * H(k, x) * (2 * y) ** (n - k))),
    "addition": (
        2 ** (n / 2) * H(n, x + y),
        upto(n, C(n, k) * H(k, sqrt(2) * x) * H(n - k, sqrt(2) * y)),
    ),
    "rotation": (
        He(n, a * x + sqrt(1 - a**2) * y),
        upto(n, C(n, k) * a**k * sqrt(1 - a**2) ** (n - k) * He(k, x) * He(n - k, y)),
    ),
    "rotation by an angle": (
        H(n, x * cos(t) + y * sin(t)),
        upto(n, C(n, k) * cos(t) ** k * sin(t) ** (n - k) * H(k, x) * H(n - k, y)),
    ),
    "umbral inverse": (upto(n, C(n, k) * I**k * He(k, y) * He(n - k, x)), (x + I * y) ** n),
    "explicit form": (
        He(n, x),
        factorial(n)
        * upto(floor(n / 2), (-half) ** k * x ** (n - 2 * k) / (factorial(k) * factorial(n - 2 * k))),
    ),
    "powers in Hermites": (
        (2 * x) ** n,
        factorial(n) * upto(floor(n / 2), H(n - 2 * k, x) / (factorial(k) * factorial(n - 2 * k))),
    ),
    "multiplication": (
        He(n, a * x),
        upto(
            floor(n / 2),
            a ** (n - 2 * k) * (a**2 - 1) ** k * C(n, 2 * k) * factorial2(2 * k - 1) * He(n - 2 * k, x),
        ),
    ),
    "linearisation": (
        He(m, x) * He(n, x),
        upto(Min(m, n), C(m, k) * C(n, k) * factorial(k) * He(m + n - 2 * k, x)),
    ),
    "square": (He(n, x) ** 2, upto(n, C(n, k) ** 2 * factorial(k) * He(2 * n - 2 * k, x))),
    "Nielsen": (
        He(m + n, x),
        upto(n, (-1) ** k * C(m, k) * C(n, k) * factorial(k) * He(m - k, x) * He(n - k, x)),
    ),
    "Turan": (
        He(n + 1, x) ** 2 - He(n, x) * He(n + 2, x),
        factorial(n) * upto(n, He(k, x) ** 2 / factorial(k)),
    ),
    "three summands": (
        He(n, x + y + t),
        upto(n, Sum(C(n, k) * C(k, r) * He(r, x) * y ** (k - r) * t ** (n - k), (r, 0, k))),
    ),
    "Christoffel-Darboux": (
        upto(n, H(k, x) * H(k, y) / (2**k * factorial(k))),
        (H(n + 1, x) * H(n, y) - H(n, x) * H(n + 1, y)) / (2 ** (n + 1) * factorial(n) * (x - y)),
    ),
}

SERIES = {
    "Taylor": (upto(oo, Derivative(exp(-(x**2)), (x, k)) * t**k / factorial(k)), exp(-((x + t) ** 2))),
    "a series that stops": (upto(oo, C(n, k) * He(k, x) * y ** (n - k)), He(n, x + y)),
    "generating function": (upto(oo, H(k, x) * t**k / factorial(k)), exp(2 * x * t - t**2)),
    "at a number": (upto(oo, He(k, x) / factorial(k)), exp(x - half)),
    "weighted": (upto(oo, k * He(k, x) * t**k / factorial(k)), t * (x - t) * exp(x * t - t**2 / 2)),
    "from one": (Sum(He(k, x) * t**k / factorial(k), (k, 1, oo)), exp(x * t - t**2 / 2) - 1),
    "shifted": (upto(oo, H(k + n, x) * t**k / factorial(k)), exp(2 * x * t - t**2) * H(n, x - t)),
    "even part": (upto(oo, He(2 * k, x) * t ** (2 * k) / factorial(2 * k)), exp(-(t**2) / 2) * cosh(x * t)),
    "odd part": (
        upto(oo, (-1) ** k * H(2 * k + 1, x) * t ** (2 * k + 1) / factorial(2 * k + 1)),
        exp(t**2) * sin(2 * x * t),
    ),
    "Poisson factorial moments": (upto(oo, C(k, n) * t**k / factorial(k)), t**n * exp(t) / factorial(n)),
    "Mehler": (
        upto(oo, He(k, x) * He(k, y) * t**k / factorial(k)),
        exp((2 * x * y * t - (x**2 + y**2) * t**2) / (2 * (1 - t**2))) / sqrt(1 - t**2),
    ),
    "Doetsch": (
        upto(oo, H(2 * k, x) * t**k / factorial(k)),
        exp(4 * t * x**2 / (1 + 4 * t)) / sqrt(1 + 4 * t),
    ),
    "series of convolutions": (
        upto(oo, Sum(C(k, r) * He(r, x) * He(k - r, y), (r, 0, k)) * t**k / factorial(k)),
        exp((x + y) * t - t**2),
    ),
    "series of means": (upto(oo, mean(He(k, x + a)) * t**k / factorial(k)), exp(a * t)),
    "shifted series of means": (upto(oo, mean(He(k + n, x + a)) * t**k / factorial(k)), a**n * exp(a * t)),
    "mean of a series": (mean(upto(oo, He(k, x) * t**k / factorial(k)) ** 2), exp(t**2)),
}

INTEGRALS = {
    "norm": (line(H(n, x) ** 2 * exp(-(x**2))), sqrt(pi) * 2**n * factorial(n)),
    "orthogonality": (mean(He(m, x) * He(n, x)), factorial(n) * KroneckerDelta(m, n)),
    "orthonormality": (line(psi(m) * psi(n)), KroneckerDelta(m, n)),
    "centred": (mean(He(n + 1, x)), 0),
    "position": (mean(x * He(n, x) * He(n + 1, x)), factorial(n + 1)),
    "energy": (mean(x**2 * He(n, x) ** 2), (2 * n + 1) * factorial(n)),
    "Dirichlet form": (mean(Derivative(He(n, x), x) ** 2), n * factorial(n)),
    "leading power": (mean(x**n * He(n, x)), factorial(n)),
    "triple product": (
        mean(He(m + n, x) * He(n + r, x) * He(r + m, x)),
        factorial(m + n) * factorial(n + r) * factorial(r + m) / (factorial(m) * factorial(n) * factorial(r)),
    ),
    "even moments": (mean(x ** (2 * n)), factorial2(2 * n - 1)),
    "all moments": (mean(x**n), Piecewise((factorial2(n - 1), n % 2 < 1), (0, True))),
    "moments by gamma": (line(x ** (2 * n) * exp(-s * x**2)), gamma(n + half) / s ** (n + half)),
    "complex moments": (mean((y + I * x) ** n), He(n, y)),
    "changed variance": (mean(He(2 * n, s * x)), factorial(2 * n) / factorial(n) * ((s**2 - 1) / 2) ** n),
    "Ornstein-Uhlenbeck": (mean(He(n, a * y + sqrt(1 - a**2) * x)), a**n * He(n, y)),
    "correlated pair": (mean(mean(He(n, x) * He(n, a * x + sqrt(1 - a**2) * y)), y), factorial(n) * a**n),
    "tilted mean": (mean(He(n, x) * exp(t * x)), t**n * exp(t**2 / 2)),
    "Fourier eigenfunctions": (
        line(H(n, x) * exp(-(x**2) / 2) * exp(-I * t * x)) / sqrt(2 * pi),
        (-I) ** n * H(n, t) * exp(-(t**2) / 2),
    ),
    "cosine transform": (mean(He(2 * n, x) * cos(t * x)), (-1) ** n * t ** (2 * n) * exp(-(t**2) / 2)),
    "sine transform": (mean(He(n, x) * sin(t * x)), t**n * sin(n * pi / 2) * exp(-(t**2) / 2)),
    "shifted product": (
        mean(He(m, x + a) * He(n, x + a)),
        upto(n, C(m, k) * C(n, k) * factorial(k) * a ** (m + n - 2 * k)),
    ),
    "convolution of Gaussians": (
        mean(exp(-((y - x) ** 2) / (2 * s**2)) / (s * sqrt(2 * pi))),
        exp(-(y**2) / (2 * (1 + s**2))) / sqrt(2 * pi * (1 + s**2)),
    ),
    "mean of a convolution": (mean(upto(n, C(n, k) * He(k, x) * y ** (n - k))), y**n),
    "reproducing kernel": (mean(upto(n, He(k, x) * He(k, y) / factorial(k)) * He(n, x)), He(n, y)),
}

IDENTITIES = POLYNOMIAL | SUMS | SERIES | INTEGRALS
