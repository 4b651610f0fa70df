"""Exact densities to check statements on."""

import numpy as np
from flint import fmpq

from symbolic.piecewise import PiecewisePolynomial, StepFunction

BOX = PiecewisePolynomial.uniform(0, fmpq(1, 2))
LOG_CONCAVE = {
    "uniform": BOX,
    "ramp": PiecewisePolynomial([0, 1], [[0, 2]]),
    "triangle": BOX.convolve(BOX),
    "skewed beta": PiecewisePolynomial([0, 1], [[0, 1, -3, 3, -1]]).normalised(),
}
STAIRS = PiecewisePolynomial([fmpq(-2, 5), 0, fmpq(1, 4), fmpq(1, 2)], [1, 4, 2]).normalised()
SHAPES = LOG_CONCAVE | {"stairs": STAIRS}


def random_steps(rng: np.random.Generator, dimension: int = 1, cells: int = 5) -> StepFunction:
    """A positive density on [-1, 1]^d with `cells` uneven cells along each axis."""
    inner = (sorted(rng.choice(range(-11, 12), cells - 1, replace=False).tolist()) for _ in range(dimension))
    edges = [[fmpq(k, 12) for k in (-12, *axis, 12)] for axis in inner]
    return StepFunction(edges, rng.integers(1, 20, (cells,) * dimension)).normalised()


def extreme_patterns(half_side: int, dimension: int, rng: np.random.Generator) -> dict[str, np.ndarray]:
    """Bits of a checkerboard: with the most jumps, with the fewest, and at random."""
    shape = (2 * half_side,) * dimension
    alternating = np.indices(shape).sum(axis=0) % 2
    return {"alternating": alternating, "flat": np.ones(shape, int), "random": rng.integers(0, 2, shape)}
