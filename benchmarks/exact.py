"""The exact layer beside SymPy: the annihilator, Hermite moments, transforms, tensors and `derive`."""

import resource
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context

import sympy
from sympy.core.cache import clear_cache
from sympy.holonomic import DifferentialOperators

import symbolic
from benchmarks.timing import Timing, command_seconds, main, seconds
from symbolic import Gaussian, Mixture, Recurrence, annihilator, y


def uncached_seconds(work: Callable[[], object]) -> float:
    """SymPy remembers the expressions that it has built, so a repeated call only looks them up."""
    return min(clear_cache() or seconds(work, repeats=1) for _ in range(5))


def free_parameters(k: int) -> list[tuple[sympy.Symbol, sympy.Symbol]]:
    return list(zip(sympy.symbols(f"a:{k}"), sympy.symbols(f"b:{k}"), strict=True))


def holonomic_annihilator(k: int) -> sympy.holonomic.DifferentialOperator:
    parameters = free_parameters(k)
    # sympy.holonomic differentiates by the ring's first generator.
    _, derivative = DifferentialOperators(sympy.QQ.old_poly_ring(y, *sympy.flatten(parameters)), "D")
    product = derivative**0
    for j, (a, b) in enumerate(parameters):
        for _ in range(2**j):
            product = (derivative - (a + b * y)) * product
    return product


def expand_alone(k: int) -> tuple[float, int, float]:
    """Seconds, terms and peak gigabytes; for a process of its own."""
    start = time.perf_counter()
    n_terms = annihilator(free_parameters(k)).normal_form().n_terms
    return time.perf_counter() - start, n_terms, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20


def annihilator_timings(large: bool) -> Iterator[Timing]:
    feature, three, four = "annihilator, expanded", free_parameters(3), free_parameters(4)
    peer = holonomic_annihilator(3)
    if [peer.parent.base.to_sympy(c) for c in peer.listofpoly] != annihilator(three).coefficients():
        raise AssertionError("sympy.holonomic expands to a different operator")
    ours, theirs = (
        seconds(lambda: annihilator(three).normal_form(), 50),
        seconds(lambda: holonomic_annihilator(3)),
    )
    yield Timing(feature, "k=3, free symbols", ours, "sympy.holonomic", theirs, "537 terms")
    ours = seconds(lambda: annihilator(four).normal_form())
    yield Timing(
        feature, "k=4, free symbols", ours, note=f"{annihilator(four).normal_form().n_terms:,} terms"
    )
    if large:
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            elapsed, n_terms, peak = pool.submit(expand_alone, 5).result()
        yield Timing(feature, "k=5, free symbols", elapsed, note=f"{n_terms:,} terms, {peak:.2f} GB")
        yield Timing("annihilator, as SymPy", "k=4", seconds(lambda: annihilator(four).coefficients(), 1))

    yield Timing("least annihilator", "k=3, free symbols", seconds(lambda: annihilator(three, minimal=True)))
    for k in (4, 10) if large else (4,):
        pairs = [(j * j - 7, 2**j) for j in range(k)]
        yield Timing(
            "least annihilator", f"k={k}, numbers", seconds(lambda p=pairs: annihilator(p, minimal=True))
        )
    recurrence = Recurrence(annihilator([(1, 2), (-2, 3), (3, 1), (0, 5)]))
    yield Timing("recurrence", "k=4, 1,000 terms", seconds(lambda: recurrence.extend(range(15), 1000)))


def mixture(d: int, degree: int) -> Mixture:
    x = symbolic.coordinates(d)
    components = [Gaussian(list(range(j, j + d)), sympy.eye(d) * j + sympy.ones(d) / 2) for j in (1, 2, 3)]
    return Mixture([(j + sum(x)) ** degree for j in (1, 2, 3)], components)


def mixture_timings(d: int, degree: int) -> Iterator[Timing]:
    size = f"k=3, d={d}, degree {degree}"

    def differentiate() -> None:
        function = mixture(d, 2).generating_function()
        for _ in range(degree):
            function = function.diff(y)
            function.subs(y, 0).expand()

    def round_trip() -> None:
        start = mixture(d, degree)
        Mixture.from_transform_weights(start.transform_weights, start.components)

    ours = seconds(lambda: mixture(d, 2).hermite_moments(degree))
    peer = ("SymPy's diff", seconds(differentiate, 1)) if d <= 2 else ("", None)
    yield Timing("exact Hermite moments", size, ours, *peer)
    yield Timing("transform and inverse", size, seconds(round_trip))
    formal = symbolic.formal_variables(d)
    form = sum(j * variable for j, variable in enumerate(formal, 1)) ** degree
    size = f"d={d}, degree {degree}"
    yield Timing("coefficient norm", size, seconds(lambda: symbolic.coefficient_norm(form, formal)))
    yield Timing("coefficient tensor", size, seconds(lambda: symbolic.coefficient_tensor(form, formal)))


def timings(large: bool) -> Iterator[Timing]:
    yield from annihilator_timings(large)
    for degree in (20, 500) if large else (20,):
        works = [partial(f, degree, y) for f in (symbolic.hermite_polynomial, sympy.hermite_prob_poly)]
        for call, timer in (("first call", uncached_seconds), ("repeated, from SymPy's cache", seconds)):
            ours, theirs = map(timer, works)
            yield Timing("Hermite polynomial", f"degree {degree}, {call}", ours, "SymPy", theirs)
    for d, degree in [(2, 6), (5, 8)] if large else [(2, 6)]:
        yield from mixture_timings(d, degree)
    for k in (2, 4) if large else (2,):
        yield Timing("verifygmm derive", f"k={k}, all four formulas", command_seconds("derive", "-k", k))


if __name__ == "__main__":
    main(timings)
