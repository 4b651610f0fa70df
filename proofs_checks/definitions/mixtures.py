"""What the paper asks of Gaussians and of their mixtures."""

from collections.abc import Iterable
from functools import reduce
from itertools import combinations
from typing import NamedTuple

from flint import arb
from scipy.cluster.hierarchy import DisjointSet

from proofs_checks.bridge import to_exact
from symbolic import Gaussian, Mixture
from symbolic.enclosures import ball, eigenvalues, norm, overlap
from symbolic.inputs import instance, listed, natural
from verifygmm.distributions import GaussianMixture


class RegularForm(NamedTuple):
    """Writing the components as N(μ_j, I + Σ_j), and with the Frobenius norm of Σ_j:

    alpha is the largest ‖μ_j‖ or ‖Σ_j‖, beta the `balance`, and gamma the least ‖μ_j‖ + ‖Σ_j‖.
    """

    alpha: arb
    beta: arb
    gamma: arb


def regular_form(mixture: Mixture | GaussianMixture) -> RegularForm:
    """Enclose the least (α, β, γ) for which the mixture is in regular form (Definition 3.3).

    >>> [float(v) for v in regular_form(Mixture([0.5, 0.5], [Gaussian(3, 1), Gaussian(0, 0.5)]))]
    [3.0, 2.0, 0.5]
    """
    components = to_exact(mixture).components
    sizes = [_offsets(gaussian, Gaussian.standard(gaussian.dimension)) for gaussian in components]
    alpha = reduce(arb.max, (size for pair in sizes for size in pair))
    return RegularForm(alpha, balance(mixture), reduce(arb.min, map(sum, sizes)))


def balance(mixture: Mixture | GaussianMixture) -> arb:
    """Enclose the least χ with I/χ ≤ covariance ≤ χ I for every component (Definition 8.2).

    >>> float(balance(Mixture([1], [Gaussian([0, 0], [[2, 0], [0, 0.25]])])))
    4.0
    """
    spectra = [eigenvalues(gaussian.covariance) for gaussian in to_exact(mixture).components]
    return reduce(arb.max, (spectrum[-1].max(1 / spectrum[0]) for spectrum in spectra))


def tightness(mixture: Mixture | GaussianMixture) -> arb:
    """Enclose the largest δ for which the mixture is δ-tight (Definition 9.11).

    Every weight and every total variation between components is at least δ, and the pairs that overlap
    by δ or more connect all components. The ball is as narrow as `symbolic.enclosures.overlap` makes it.

    >>> tightness(Mixture([0.5, 0.5], [Gaussian(0, 1), Gaussian(4, 1)])).str(3, radius=False)
    '0.0455'
    """
    mixture = to_exact(mixture)
    k = len(mixture.components)
    links = [[overlap(first, second) for first in mixture.components] for second in mixture.components]
    limits = [*map(ball, mixture.weights), *(1 - links[i][j] for i, j in combinations(range(k), 2))]
    # Floyd and Warshall's recursion, for the weakest link of the strongest chain between two components.
    for via in range(k):
        links = [[row[j].max(row[via].min(links[via][j])) for j in range(k)] for row in links]
    return reduce(arb.min, limits + links[0])


def parameter_distance(first: Gaussian, second: Gaussian) -> arb:
    """Enclose ‖μ - μ'‖ + ‖Σ - Σ'‖, by which partitions are separated or good (Definitions 5.6 and 5.7).

    >>> float(parameter_distance(Gaussian(0, 1), Gaussian(2, 4)))
    5.0
    """
    return sum(_offsets(*(instance(g, Gaussian, "each argument") for g in (first, second))))


def connected_parts(size: int, edges: Iterable[tuple[int, int]]) -> list[list[int]]:
    """The connected components of the graph on 0, ..., size - 1 with these edges.

    >>> connected_parts(4, [(0, 2), (3, 1)])
    [[0, 2], [1, 3]]
    """
    parts = DisjointSet(range(natural(size, "size")))
    for edge in (listed(edge, "each edge", 2) for edge in listed(edges, "the edges")):
        if not all(end in parts for end in edge):
            raise ValueError(f"the edge {edge} has an end outside 0, ..., {size - 1}")
        parts.merge(*edge)
    return sorted(map(sorted, parts.subsets()))


def _offsets(first: Gaussian, second: Gaussian) -> tuple[arb, arb]:
    return norm(first.mean - second.mean), norm(first.covariance - second.covariance)
