"""The exact covariance of the Hermite features of one degree.

Rows and columns are the products He_α(z) = He_α1(z_1) ... He_αd(z_d), for α in ``monomials(d, degree)``.
They are the distinct entries of the tensor v(H_m(X, z)), which repeats each ``multinomial(α)`` times.
"""

from collections import defaultdict
from itertools import product
from math import comb, perm, prod

from flint import fmpq, fmpq_mpoly
from sympy import ImmutableMatrix

from symbolic.inputs import TooLargeError, instance, natural
from symbolic.rings import Ring
from symbolic.tensors import Exponents, monomials, multinomial

from .mixtures import Mixture

MAX_FEATURES = 500


def feature_covariance(mixture: Mixture, degree: int, centred: bool = True) -> ImmutableMatrix:
    """Cov(He_α, He_β) under a mixture of mass one, or E He_α He_β if not ``centred``.

    Each product is a sum of Hermite polynomials, so the moments up to ``2 * degree`` are all it takes.
    The parameters may be symbols and the weights polynomials. Over 500 features are refused.

    Examples
    --------
    >>> from sympy.abc import mu
    >>> from symbolic import Gaussian
    >>> feature_covariance(Mixture([1], [Gaussian([mu, 0], [[1, 0], [0, 1]])]), 2).diagonal()
    Matrix([[4*mu**2 + 2, mu**2 + 1, 2]])
    """
    dimension = instance(mixture, Mixture, "the mixture").dimension
    if (size := comb(dimension + natural(degree, "degree") - 1, degree)) > MAX_FEATURES:
        raise TooLargeError(f"there would be {size:,} features, over the limit of {MAX_FEATURES}")
    ring, means = _feature_means(mixture, 2 * degree)
    if centred and (mass := means[(0,) * dimension]).is_constant() and mass != 1:
        raise ValueError(f"a covariance needs a mixture of mass one, not {mass}")
    indices = monomials(dimension, degree)
    entries = {}
    for row, alpha in enumerate(indices):
        for column, beta in enumerate(indices[: row + 1]):
            entry = ring.sum(count * means[gamma] for count, gamma in _linearised(alpha, beta))
            if centred:
                entry -= means[alpha] * means[beta]
            entries[row, column] = entries[column, row] = ring.to_sympy(entry)
    return ImmutableMatrix(size, size, lambda row, column: entries[row, column])


def _linearised(alpha: Exponents, beta: Exponents) -> list[tuple[int, Exponents]]:
    """The pairs (c, γ) with He_α He_β = Σ c He_γ: in each coordinate, match r factors of one to the other."""
    choices = [
        [(comb(a, r) * perm(b, r), a + b - 2 * r) for r in range(min(a, b) + 1)]
        for a, b in zip(alpha, beta, strict=True)
    ]
    return [(prod(c for c, _ in chosen), tuple(g for _, g in chosen)) for chosen in product(*choices)]


def _feature_means(mixture: Mixture, degree: int) -> tuple[Ring, dict[Exponents, fmpq_mpoly]]:
    """E He_α for |α| ≤ degree: the coefficient of X^α in h_|α|(X), divided by multinomial(α)."""
    ring, moments = mixture.flint_hermite_moments(degree)
    d = mixture.dimension
    means: dict[Exponents, fmpq_mpoly] = defaultdict(lambda: ring(0))
    for exponents, coefficient in ring.sum(moments).terms():
        alpha = tuple(map(int, exponents[:d]))
        means[alpha] += ring.context.term(fmpq(coefficient) / multinomial(alpha), (0,) * d + exponents[d:])
    return ring, means
