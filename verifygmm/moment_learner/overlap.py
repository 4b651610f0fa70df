"""How much Gaussian components overlap, and the groups that they form."""

import numpy as np
from scipy.sparse.csgraph import connected_components

from ..arrays import Array
from ..distributions import GaussianMixture

Partition = tuple[tuple[int, ...], ...]


def affinities(mixture: GaussianMixture) -> Array:
    """B[i, j] = ∫ √(G_i G_j), in closed form. It brackets total variation: 1 − B ≤ TV ≤ √(1 − B²).

    >>> affinities(GaussianMixture([0.5, 0.5], [[0], [2]], [[[1]], [[1]]])).round(3).tolist()
    [[1.0, 0.607], [0.607, 1.0]]
    """
    pooled = (mixture.covariances[:, None] + mixture.covariances) / 2
    gaps = mixture.means[:, None] - mixture.means
    squares = np.einsum("ijd,ijd->ij", gaps, np.linalg.solve(pooled, gaps[..., None])[..., 0])
    volumes = np.linalg.slogdet(pooled)[1]
    return np.exp((volumes.diagonal()[:, None] + volumes.diagonal()) / 4 - volumes / 2 - squares / 8)


def overlap_partition(mixture: GaussianMixture, least_affinity: float) -> Partition:
    """The groups of components that are joined by chains of at least this affinity (LM-9.14).

    >>> overlap_partition(GaussianMixture([0.4, 0.3, 0.3], [[0], [20], [1]], np.ones((3, 1, 1))), 0.01)
    ((0, 2), (1,))
    """
    count, labels = connected_components(affinities(mixture) >= min(least_affinity, 1 - 1e-12))
    return tuple(tuple(np.flatnonzero(labels == label).tolist()) for label in range(count))


def all_partitions(n_components: int) -> list[Partition]:
    """Every partition of the components, as the paper's algorithm tries them.

    >>> all_partitions(2)
    [((0, 1),), ((0,), (1,))]
    """
    partitions: list[Partition] = [()]
    for new in range(n_components):
        partitions = [
            (*old[:i], (*group, new), *old[i + 1 :])
            for old in partitions
            for i, group in enumerate((*old, ()))
        ]
    return partitions
