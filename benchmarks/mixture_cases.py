"""Mixtures and attacks on which the robust mixture is timed and scored."""

from collections.abc import Callable

import numpy as np
from scipy.stats import ortho_group

from verifygmm import GaussianMixture
from verifygmm.arrays import Array, IntArray
from verifygmm.robust import (
    Adversary,
    Clump,
    DeletedTail,
    ManyClumps,
    MirroredTail,
    Scatter,
    strong_contamination,
)

Generator = np.random.Generator


def clusters(weights: list[float], d: int, gap: float, ratio: float, rng: Generator) -> GaussianMixture:
    """Means about `gap` apart, and covariances whose variances differ by up to `ratio`."""
    means = rng.standard_normal((len(weights), d))
    means -= means.mean(axis=0)
    means *= gap / np.sqrt(2) / np.linalg.norm(means, axis=1).mean()
    roots = np.array(
        [ortho_group.rvs(d, random_state=rng) * ratio ** rng.uniform(-0.25, 0.25, d) for _ in weights]
    )
    return GaussianMixture(weights, means, roots @ roots.mT)


def thin_layers(d: int) -> GaussianMixture:
    """Three parallel layers, which differ in one direction only."""
    axis = np.eye(d)[0]
    return GaussianMixture(
        [0.4, 0.3, 0.3], np.outer([0, -1.3, 1.3], axis), [np.eye(d) - 0.94 * np.outer(axis, axis)] * 3
    )


# name: (rows, mixture)
MIXTURES: dict[str, tuple[int, Callable[[Generator], GaussianMixture]]] = {
    "four clusters, d=3": (25_000, lambda rng: clusters([0.3, 0.25, 0.25, 0.2], 3, 7, 5, rng)),
    "overlapping, d=4": (40_000, lambda rng: clusters([0.55, 0.45], 4, 2, 5, rng)),
    "one centre, d=7": (40_000, lambda rng: clusters([0.6, 0.4], 7, 0, 12, rng)),
    "thin layers, d=9": (50_000, lambda rng: thin_layers(9)),
    "three clusters, d=16": (90_000, lambda rng: clusters([0.45, 0.3, 0.25], 16, 5, 5, rng)),
    "two clusters, d=32": (120_000, lambda rng: clusters([0.6, 0.4], 32, 6, 5, rng)),
}


def heavy_tails(x: Array, count: int, rng: Generator) -> tuple[IntArray, Array]:
    """Throw rows outwards by the factors that make a Gaussian a Cauchy."""
    victims = rng.choice(len(x), count, replace=False)
    return victims, x.mean(axis=0) + (x[victims] - x.mean(axis=0)) / np.abs(rng.standard_normal((count, 1)))


def repeated_rows(x: Array, count: int, rng: Generator) -> tuple[IntArray, Array]:
    """Copy eight ordinary rows over and over."""
    return rng.choice(len(x), count, replace=False), x[rng.integers(8, size=count)]


def wrong_cells(x: Array, count: int, rng: Generator) -> tuple[IntArray, Array]:
    """Move one cell of each row by four of its column's standard deviations."""
    victims, columns = rng.choice(len(x), count, replace=False), rng.integers(x.shape[1], size=count)
    return victims, x[victims] + 4 * np.diag(x.std(axis=0))[columns] * rng.choice([-1, 1], (count, 1))


# name: (adversary for d columns, the error that it may add, in units of the corrupted share)
ATTACKS: dict[str, tuple[Callable[[int], Adversary] | None, float]] = {
    "clean": (None, 0.05),
    "far": (lambda d: Clump(60), 0.1),
    "scatter": (lambda d: Scatter(), 0.2),
    "spike": (lambda d: Clump(np.sqrt(d), 0.1), 1),
    "pushed": (lambda d: Clump(np.sqrt(d / 2), 0.7), 1),
    "many clumps": (lambda d: ManyClumps(25, np.sqrt(d) + 0.5), 1),
    "repeated rows": (lambda d: repeated_rows, 1),
    "heavy tails": (lambda d: heavy_tails, 1),
    "wrong cells": (lambda d: wrong_cells, 1),
    "deleted tail": (lambda d: DeletedTail(), 1),
    "mirrored tail": (lambda d: MirroredTail(), 1),
}


def attacked(x: Array, attack: str, share: float, rng: Generator) -> Array:
    """The rows after one of `ATTACKS`."""
    adversary, _ = ATTACKS[attack]
    return x if adversary is None else strong_contamination(x, share, adversary(x.shape[1]), rng).rows
