"""From rows to patches: plan the cells on a sample, count all rows in one pass, and smooth the counts."""

import numpy as np

from ..arrays import Array
from ..data import Rows
from .binning import Binning, Counts
from .cleaning import Cleaning
from .copula import learn_copula
from .marginal import Marginal
from .patch import Patch
from .regions import find_regions
from .shrinkage import refine
from .start import parametric_start

SAMPLE_ROWS = 2**14
BLOCK_ROWS = 2**15


def learn_patches(
    rows: Rows, x: Array, weights: Array, clean: Cleaning, contamination: float
) -> tuple[Array, tuple[Patch, ...]]:
    """The share of the rows that each patch holds, and the patches. `x` and `weights` are a subsample."""
    total, sampled = rows.total_weight, weights.sum()
    far_weight = corrupted_weight(contamination, sampled, total)
    x, weights = clean(x, weights, sampled)
    if round(weights.sum()) <= rows.n_columns:
        raise ValueError("Too few rows are left for a density once those on pile-ups are set aside.")
    sample = equally_weighted(x, weights)
    n_effective = min(weights.sum(), 1 / (1 / len(sample) + _collision_rates(np.sort(sample.T)).min()))
    bounded = np.isfinite(clean.bounds).any(axis=1)
    regions = find_regions(sample, far_weight / weights.sum() * len(sample), n_effective, bounded)
    binnings = [Binning(region, clean.bounds, total * len(region.sample) / len(sample)) for region in regions]

    def count(x: Array, weights: Array) -> tuple[Counts, ...]:
        cleaned = clean(x, weights, total)
        return tuple(binning.count(*cleaned) for binning in binnings)

    counts = rows.reduce(count, block_rows=BLOCK_ROWS)
    return np.array([found.joint.sum() / total for found in counts]), tuple(map(_smooth, binnings, counts))


def corrupted_weight(contamination: float, sampled: float, total: float) -> float:
    """The most that the corrupted rows of a subsample weigh. By chance it may hold more than its share."""
    return contamination * sampled + 3 * np.sqrt(contamination * sampled * max(0, 1 - sampled / total))


def equally_weighted(x: Array, weights: Array) -> Array:
    """At most SAMPLE_ROWS rows, each repeated in proportion to its weight.

    >>> equally_weighted(np.array([[5.0], [7.0]]), np.array([1.0, 2.0])).tolist()
    [[5.0], [7.0], [7.0]]
    """
    size = min(max(round(weights.sum()), len(x)), SAMPLE_ROWS)
    if size == len(x) and (weights == weights[0]).all():
        return x
    ends = np.round(np.cumsum(weights) * (size / weights.sum())).astype(int)
    return np.repeat(x, np.diff(ends, prepend=0), axis=0)


def _smooth(binning: Binning, counts: Counts) -> Patch:
    total = counts.joint.sum()
    # Copies of a row and uneven weights add to the counts, but not to the evidence.
    collisions = 1 / total + _collision_rates(binning.sorted_sample)
    n_effective = 1 / np.maximum(collisions, counts.squared_weight / total**2)
    tails = np.where(binning.walled, 0, 1 / (min(len(binning.region.sample), n_effective.max()) + 2))

    marginals, nodes = [], []
    for axis, (edges, fine) in enumerate(zip(binning.edges, counts.fine, strict=True)):
        fine = fine * (n_effective[axis] / total)
        floor = max(0.1, 1e-7 * n_effective[axis]) / len(fine)
        masses = refine(fine, parametric_start(fine, edges) + floor) + floor
        marginals.append(Marginal.from_histogram(edges, masses, tails[axis]))
        _, levels = marginals[-1].log_density_and_cdf(edges[:: len(fine) // binning.shape[axis]])
        nodes.append(np.concatenate([[0], levels[1:-1], [1]]))
    copula = learn_copula(counts.joint * (n_effective.max() / total), nodes) if len(nodes) > 1 else None
    return Patch(binning.region.frame, tuple(marginals), copula)


def _collision_rates(ordered: Array) -> Array:
    """For each sorted coordinate, the share of all pairs of rows that are different rows and agree in it."""
    rates = np.zeros(len(ordered))
    for axis in np.flatnonzero((ordered[:, 1:] == ordered[:, :-1]).any(axis=1)):
        _, copies = np.unique(ordered[axis], return_counts=True)
        rates[axis] = copies @ (copies - 1) / ordered.shape[1] ** 2
    return rates
