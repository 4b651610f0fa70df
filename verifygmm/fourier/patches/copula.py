"""How the coordinates depend on one another, once each is made uniform by its distribution function."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import combinations

import numpy as np
from scipy.ndimage import map_coordinates
from scipy.special import xlogy

from ...arrays import Array
from .shrinkage import refine

LEAST_GAIN = 5  # in log likelihood per axis; a copula that gains less is noise
SHARPENINGS = 2


@dataclass(frozen=True, eq=False)
class Copula:
    """A positive density on the unit cube, multilinear between the nodes of a grid.

    Attributes
    ----------
    nodes : tuple of d ndarrays
        Each rises from 0 to 1.
    values : ndarray with d axes
        The density at the nodes.
    """

    nodes: tuple[Array, ...]
    values: Array

    def density(self, u: Sequence[Array]) -> Array:
        """The density at points of shape (d, n)."""
        positions = [
            np.interp(u[axis], nodes, np.arange(len(nodes))) for axis, nodes in enumerate(self.nodes)
        ]
        return map_coordinates(self.values, positions, order=1, mode="nearest")

    def sample(self, n: int, rng: np.random.Generator) -> Array:
        """Draws of shape (d, n). The density is a mixture of one tent for each node."""
        masses = (self.values * _tent_volumes(self.nodes)).ravel()
        drawn = np.repeat(np.arange(masses.size), rng.multinomial(n, masses / masses.sum()))
        tents = np.unravel_index(rng.permutation(drawn), self.values.shape)
        padded = [np.pad(nodes, 1, mode="edge") for nodes in self.nodes]
        return np.array(
            [rng.triangular(p[i], p[i + 1], p[i + 2]) for p, i in zip(padded, tents, strict=True)]
        )

    def marginal(self, axes: Sequence[int]) -> "Copula":
        """The density of these axes, in this order."""
        others = [axis for axis in range(len(self.nodes)) if axis not in axes]
        volumes = _tent_volumes([self.nodes[axis] for axis in others])
        values = np.tensordot(self.values.transpose(*axes, *others), volumes, len(others))
        return Copula(tuple(self.nodes[axis] for axis in axes), values)


def learn_copula(counts: Array, nodes: Sequence[Array]) -> Copula | None:
    """The copula behind a histogram on the grid of `nodes`, or None if its axes are independent.

    Pairs of axes are corrected first: their histograms are fuller, so they show finer detail.
    """
    total, axes = counts.sum(), range(counts.ndim)
    independent = total * _outer([np.diff(levels) for levels in nodes])
    least_gain = LEAST_GAIN * counts.ndim
    if xlogy(counts, counts / independent).sum() < least_gain:  # not even the counts themselves gain enough
        return None
    expected = independent.copy()
    for pair in combinations(axes, 2) if counts.ndim > 2 else ():
        others = tuple(axis for axis in axes if axis not in pair)
        guess = expected.sum(others)
        expected *= np.expand_dims(refine(counts.sum(others), guess) / guess, others)
    expected = refine(counts, expected)
    expected += independent * max(1 / total, 1e-9)  # one more row, so that no place is ruled out
    if np.vdot(counts, np.log(expected / independent)) < least_gain:
        return None
    return Copula(tuple(nodes), _node_values(expected / expected.sum(), _tent_volumes(nodes)))


def _node_values(masses: Array, volumes: Array) -> Array:
    """Values whose interpolant has mass 1, and nearly these masses in the cells, by Richardson-Lucy steps."""
    values = _to_corners(masses) / volumes
    for _ in range(SHARPENINGS):
        values *= _to_corners(masses / _neighbour_means(values)) / volumes
    return values


def _neighbour_means(values: Array) -> Array:
    """The mean over each cell's corners."""
    for _ in range(values.ndim):
        values = np.moveaxis((values[1:] + values[:-1]) / 2, 0, -1)
    return values


def _to_corners(masses: Array) -> Array:
    """Each cell's mass, shared equally among its corners."""
    return _neighbour_means(np.pad(masses, 1))


def _tent_volumes(nodes: Sequence[Array]) -> Array:
    return _outer([np.convolve(np.diff(levels), [0.5, 0.5]) for levels in nodes])


def _outer(vectors: Sequence[Array]) -> Array:
    return reduce(np.multiply.outer, vectors, np.ones(()))
