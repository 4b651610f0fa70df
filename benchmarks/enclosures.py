"""Certified enclosures and the paper's definitions, beside mpmath's uncertified results where it has one."""

from collections.abc import Iterator
from functools import partial
from math import comb

import mpmath
import numpy as np
import sympy

from proofs_checks import definitions
from proofs_checks.hard_instances import merging_components
from symbolic import Gaussian, Mixture, enclosures, feature_spectrum, hermite_polynomial

from .timing import Timing, main, seconds


def quadrature(terms: list[tuple[int, sympy.Rational, int]]) -> mpmath.mpf:
    with mpmath.workdps(40):
        parts = [(weight, mpmath.mpf(mean.p) / mean.q) for weight, mean, _ in terms]
        return mpmath.quad(lambda x: abs(sum(w * mpmath.npdf(x, m) for w, m in parts)), [-20, 0, 20])


def floating_eigenvalues(rows: list[list[int]]) -> mpmath.matrix:
    with mpmath.workprec(128):
        return mpmath.eigsy(mpmath.matrix(rows), eigvals_only=True)


def timings(large: bool) -> Iterator[Timing]:
    rng = np.random.default_rng(0)
    for k in (3, 10)[: 1 + large]:
        terms = [((-1) ** j * comb(k - 1, j), sympy.Rational(j, 100), 1) for j in range(k)]
        ours, peer = seconds(partial(enclosures.l1_norm, terms)), seconds(partial(quadrature, terms))
        yield Timing("l1_norm", f"{k} cancelling Gaussians", ours, "mpmath.quad", peer)
    for n in (10, 60)[: 1 + large]:
        root = rng.integers(-9, 10, (n, n))
        rows = (root + root.T).tolist()
        ours, peer = (seconds(partial(f, rows)) for f in (enclosures.eigenvalues, floating_eigenvalues))
        yield Timing("eigenvalues", f"{n} × {n}", ours, "mpmath.eigsy", peer)
    for degree in (4, 40)[: 1 + large]:
        tail = partial(enclosures.polynomial_tail, hermite_polynomial(degree, sympy.Symbol("x")), 100)
        yield Timing("polynomial_tail", f"degree {degree}", seconds(tail))
    for d in (2, 5)[: 1 + large]:
        mixture = Mixture([1], [Gaussian(range(d), sympy.eye(d) + sympy.ones(d))])
        yield Timing("feature_spectrum", f"d = {d}, degree 4", seconds(partial(feature_spectrum, mixture, 4)))
    for k in (3, 30)[: 1 + large]:
        mixture = Mixture([sympy.Rational(1, k)] * k, merging_components(k, 1, "both"))
        for definition in (definitions.regular_form, definitions.tightness):
            yield Timing(definition.__name__, f"k = {k}", seconds(partial(definition, mixture)))
    for n in (10_000, 1_000_000)[: 1 + large]:
        search = partial(definitions.stability, rng.normal(size=(n, 10)), 0.05)
        yield Timing("stability", f"{n:,} × 10", seconds(search))


if __name__ == "__main__":
    main(timings)
