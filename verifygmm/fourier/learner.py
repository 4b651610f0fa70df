"""From rows to patches: plan the cells on a sample, count all rows in one pass, and smooth the counts."""

import numpy as np

from ..arrays import Array
from ..data import Rows
from .binning import Binning, Counts
from .cleaning import Cleaning, within
from .copula import learn_copula
from .frame import column_frame
from .marginal import Marginal
from .patch import Patch
from .regions import find_regions, varies
from .shrinkage import refine
from .start import parametric_start

SAMPLE_ROWS = 2**14
BLOCK_ROWS = 2**15


def learn_patches(
    rows: Rows, clean: Cleaning, contamination: float, rng: np.random.Generator
) -> tuple[Array, tuple[Patch, ...]]:
    """The share of the rows that each patch holds, and the patches. The rest of the rows are set aside."""
    x, weights = rows.subsample(SAMPLE_ROWS, rng)
    total, sampled = rows.total_weight, weights.sum()
    # By chance, a subsample may hold more than its share of the corrupted rows.
    corrupted = contamination * sampled + 3 * np.sqrt(contamination * sampled * max(0, 1 - sampled / total))
    outside = weights @ ~within(x, clean.bounds)
    if outside > corrupted:
        raise ValueError(
            f"{outside / sampled:.2%} of the rows lie outside the bounds, "
            f"which is more than contamination={contamination} allows."
        )
    x, weights = clean(x, weights, sampled)
    if not len(x) or not varies(sample := equally_weighted(x, weights)):
        raise ValueError("Without the rows on pile-ups a column is constant, so the rest have no density.")
    # Rows that agree in a sum with unrelated coefficients are copies.
    signatures = np.sort(np.exp(np.arange(rows.n_columns)) @ column_frame(sample).coordinates(sample))
    n_effective = min(weights.sum(), 1 / (1 / len(sample) + _collision_rate(signatures)))
    bounded = np.isfinite(clean.bounds).any(axis=1)
    regions = find_regions(sample, (corrupted - outside) / weights.sum(), n_effective, bounded)
    binnings = [Binning(region, clean.bounds, total * len(region.sample) / len(sample)) for region in regions]

    def count(x: Array, weights: Array) -> tuple[Counts, ...]:
        cleaned = clean(x, weights, total)
        return tuple(binning.count(*cleaned) for binning in binnings)

    counts = rows.reduce(count, block_rows=BLOCK_ROWS)
    return np.array([found.joint.sum() / total for found in counts]), tuple(map(_smooth, binnings, counts))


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
    (frame, ordered), total = binning.region.view, counts.joint.sum()
    # Copies of a row and uneven weights add to the counts, but not to the evidence.
    collisions = 1 / total + np.array([_collision_rate(z) for z in ordered])
    n_effective = 1 / np.maximum(collisions, counts.squared_weight / total**2)
    tails = np.where(binning.walled, 0, 1 / (min(ordered.shape[1], n_effective.max()) + 2))

    marginals, nodes = [], []
    for axis, (edges, fine) in enumerate(zip(binning.edges, counts.fine, strict=True)):
        fine = fine * (n_effective[axis] / total)
        floor = max(0.1, 1e-7 * n_effective[axis]) / len(fine)
        masses = refine(fine, parametric_start(fine, edges) + floor) + floor
        marginals.append(Marginal.from_histogram(edges, masses, tails[axis]))
        _, levels = marginals[-1].log_density_and_cdf(edges[:: len(fine) // binning.shape[axis]])
        nodes.append(np.concatenate([[0], levels[1:-1], [1]]))
    copula = learn_copula(counts.joint * (n_effective.max() / total), nodes) if len(nodes) > 1 else None
    return Patch(frame, tuple(marginals), copula)


def _collision_rate(ordered: Array) -> float:
    """The share of pairs among sorted values that are copies of one another.

    Values stored with few digits also agree by chance, and then as often as they differ in the last digit.
    """
    if (ordered[1:] > ordered[:-1]).all():
        return 0.0
    values, copies = np.unique(ordered, return_counts=True)
    gaps = np.diff(values)
    by_chance = (copies[1:] * copies[:-1]) @ (gaps < 1.5 * gaps.min(initial=np.inf))
    return max(0, copies @ (copies - 1) - by_chance) / len(ordered) ** 2
