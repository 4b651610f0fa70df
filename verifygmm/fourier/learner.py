"""From rows to patches: plan the cells on a sample, count all rows in one pass, and smooth the counts."""

import numpy as np

from ..arrays import Array
from ..data import Rows
from .binning import Binning, Counts
from .cleaning import Cleaning, within
from .copies import copy_rate, equally_weighted, tie_rate
from .frame import varies
from .patches import Patch, backstop, backstop_share, learn_copula, learn_marginal
from .regions import Partition

SAMPLE_ROWS = 2**14
BLOCK_ROWS = 2**15


def learn_patches(
    rows: Rows, clean: Cleaning, contamination: float, rng: np.random.Generator
) -> tuple[Array, tuple[Patch, ...]]:
    """The share of the rows that each patch holds, and the patches. The rest of the rows are set aside."""
    x, weights = rows.subsample(SAMPLE_ROWS, rng)
    total, sampled = rows.total_weight, weights.sum()
    corrupted = _corrupted_within_bounds(weights, within(x, clean.bounds), total, contamination)
    kept = clean.keeps(x)
    x, weights = x.compress(kept, axis=0), weights[kept]
    if not len(x) or not varies(recorded := equally_weighted(x, weights, SAMPLE_ROWS)):
        raise ValueError("Without the rows that are set aside, a column is constant: there is no density.")
    copies = copy_rate(recorded, clean.steps)  # before spreading tells the copies apart

    x, weights = clean(x, weights, sampled)
    sample = equally_weighted(x, weights, SAMPLE_ROWS)
    n_effective = _effective_rows(weights.sum(), float(weights @ weights), copies)
    bounded = np.any(np.isfinite(clean.bounds), axis=1)
    partition = Partition(sample, corrupted / weights.sum(), min(n_effective, len(sample)), bounded)
    binnings = [
        Binning(region, clean.bounds, total * len(region.sample) / len(sample))
        for region in partition.regions.values()
    ]

    def count(x: Array, weights: Array) -> tuple[Counts, ...]:
        parts = partition.split(*clean(x, weights, total))
        return tuple(binning.count(*part) for binning, part in zip(binnings, parts, strict=True))

    counts = rows.reduce(count, block_rows=BLOCK_ROWS)
    parts: list[tuple[float, Patch]] = []
    for binning, found in zip(binnings, counts, strict=True):
        share = found.joint.sum() / total
        parts += _patches(binning, found, copies / share)
    masses, patches = zip(*parts, strict=True)
    return np.array(masses) / total, patches


def _corrupted_within_bounds(weights: Array, inside: np.ndarray, total: float, contamination: float) -> float:
    """The most that the corrupted rows of a subsample weigh, besides those that are out of bounds."""
    sampled, outside = weights.sum(), weights @ ~inside
    # By chance, a subsample may hold more than its share.
    corrupted = contamination * sampled + 3 * np.sqrt(contamination * sampled * max(0, 1 - sampled / total))
    if outside > corrupted + 1e-6:
        raise ValueError(
            f"{outside / sampled:.2%} of the rows lie outside the bounds, "
            f"which is more than contamination={contamination} allows."
        )
    return max(0, corrupted - outside)


def _effective_rows(weight: float, squared_weight: float, copies: float) -> float:
    """How many independent rows some rows are worth, if their weights are uneven or some are copies."""
    return 1 / max(1 / weight + copies, squared_weight / weight**2)


def _patches(binning: Binning, counts: Counts, copies: float) -> list[tuple[float, Patch]]:
    """A region's weighted patches: its own, and a backstop if it has few rows."""
    total = counts.joint.sum()
    rates = [max(copies, tie_rate(z)) for z in binning.region.view.ordered]
    worth = np.array([_effective_rows(total, counts.squared_weight, rate) for rate in rates]) / total
    doubt = backstop_share(total * worth.max(), len(worth))
    patches = [((1 - doubt) * total, _smooth(binning, counts, worth))]
    return [*patches, (doubt * total, backstop(binning.region.sample, binning.bounds))] if doubt else patches


def _smooth(binning: Binning, counts: Counts, worth: Array) -> Patch:
    """The patch behind the counts, a unit of which is `worth` so many independent rows in each coordinate."""
    (frame, ordered), n_effective = binning.region.view, worth.max() * counts.joint.sum()
    tails = np.where(binning.walled, 0, 1 / (min(ordered.shape[1], n_effective) + 2))
    fine = map(np.multiply, counts.fine, worth)
    marginals = tuple(map(learn_marginal, fine, binning.edges, tails))
    if len(marginals) == 1:
        return Patch(frame, marginals, None)
    nodes = []
    for marginal, edges, at in zip(marginals, binning.edges, binning.joint_edges, strict=True):
        levels = marginal.cdf(edges[at])
        nodes.append(np.concatenate([[0], levels[1:-1], [1]]))
    return Patch(frame, marginals, learn_copula(counts.joint * worth.max(), nodes))
