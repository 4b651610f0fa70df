"""De, Long and Servedio's procedures and their exact counterparts, beside the plain way to do each."""

from collections.abc import Iterator
from functools import partial, reduce

import mpmath
import numpy as np
from flint import fmpq

from benchmarks.timing import Timing, main, seconds
from symbolic import piecewise
from verifygmm import GaussianMixture
from verifygmm.fourier import paper


def _plain_coefficients(x: np.ndarray, cutoff: int) -> np.ndarray:
    frequencies = np.indices((2 * cutoff + 1,) * x.shape[1]).reshape(x.shape[1], -1) - cutoff
    return sum(np.exp(1j * np.pi * block @ frequencies).sum(axis=0) for block in np.array_split(x, 50))


def _numeric(n: int, d: int) -> Iterator[Timing]:
    normal = GaussianMixture([1], np.zeros((1, d)), np.eye(d)[None])
    rows, name = normal.sample(n, 0), f"{n:,} × {d}"
    small, cutoff = rows / (2.1 * np.linalg.norm(rows, axis=1).max()), {1: 100, 2: 15, 3: 4}[d]
    yield Timing(
        "empirical_coefficients",
        f"{name}, cutoff {cutoff}",
        seconds(partial(paper.empirical_coefficients, small, cutoff)),
        "NumPy exp",
        seconds(partial(_plain_coefficients, small, cutoff), 1),
    )
    series = paper.learn_bounded(small, 0.1, cutoff, 0)
    features = {
        "mollifier": partial(paper.mollifier, small),
        "mollifier_transform": partial(paper.mollifier_transform, np.round(10 * rows)),
        "sample_mollifier": partial(paper.sample_mollifier, n, d),
        "learn_bounded": partial(paper.learn_bounded, small, 0.1, cutoff),
        "synthesise": partial(paper.synthesise, series.coefficients, small),
        "estimate_mass": partial(paper.estimate_mass, series, n),
        "rejection_sample": partial(paper.rejection_sample, series, series.ceiling, n),
        "compute_transformation": partial(paper.compute_transformation, rows, 3.0),
        "rescale": partial(paper.rescale, rows),
        "shift_invariance": partial(paper.shift_invariance, normal, 0.1, n=n),
        "tail_integral": partial(paper.tail_integral, normal, n),
        "construct_candidates": partial(paper.construct_candidates, rows, random_state=0),
        "learn_density": partial(paper.learn_density, rows, random_state=0),
    }
    for feature, work in features.items():
        yield Timing(feature, name, seconds(work, budget=0.5))


def _exact(size: int) -> Iterator[Timing]:
    boxes = [piecewise.PiecewisePolynomial.uniform(0, 1)] * size
    convolve = partial(reduce, piecewise.PiecewisePolynomial.convolve, boxes)
    yield Timing("PiecewisePolynomial.convolve", f"{size} boxes", seconds(convolve))
    yield Timing(
        "PiecewisePolynomial.fourier_ball", f"{size} pieces", seconds(partial(convolve().fourier_ball, 3))
    )
    family = partial(paper.checkerboard_family, size, 2, 2, 0)
    yield Timing("checkerboard_family", f"T = {size}, d = 2", seconds(family))
    first, second = (piecewise.checkerboard(member.bits) for member in family())
    for feature, work in {
        "shift_distance": partial(first.shift_distance, [fmpq(3, 5), fmpq(4, 5)]),
        "divergence": partial(first.divergence, second),
    }.items():
        yield Timing(f"StepFunction.{feature}", f"{first.heights.size:,} cells", seconds(work))

    def integrand(x: mpmath.mpf) -> mpmath.mpf:
        return mpmath.exp(x * x / (x * x - 1)) * mpmath.cospi(4 * size * x) if x < 1 else 0

    yield Timing(
        "bump_transform",
        f"frequency {4 * size}",
        seconds(partial(piecewise.bump_transform, 4 * size), 1),  # A second call would be remembered.
        "mpmath.quad",
        seconds(partial(mpmath.quad, integrand, mpmath.linspace(0, 1, size + 1))),
        "the peer gives no enclosure",
    )


def timings(large: bool) -> Iterator[Timing]:
    for n, d in [(2000, 1), (2000, 2)] + [(200_000, 1), (50_000, 2), (20_000, 3)] * large:
        yield from _numeric(n, d)
    for size in [4] + [40] * large:
        yield from _exact(size)


if __name__ == "__main__":
    main(timings)
