"""Growing a mixture from one Gaussian, by splitting the components whose rows are least Gaussian."""

from functools import partial

import numpy as np

from ..arrays import Array
from ..distributions import GaussianMixture
from ..progress import report
from .em import assembled, assign
from .sample import Sample
from .splitting import best_split, chance_gain

EM_STEPS = 12


def grow(sample: Sample, fewest: int, most: int, rng: np.random.Generator) -> list[GaussianMixture]:
    """Ever larger mixtures: up to `fewest` components, and on towards `most` while the rows support more."""
    path = [_one_gaussian(sample)]
    while (mixture := path[-1]).n_components < most:
        report(f"Growing candidates: {mixture.n_components} components")
        assignment = assign(mixture, sample.x)
        counts = assignment.within(sample.reach(mixture, assignment)) * sample.weights
        splits = _promising_splits(sample, mixture, counts, rng)[: max(1, most - mixture.n_components - 1)]
        larger = sample.fit(_with_splits(mixture, dict(splits)), EM_STEPS, precision=1).mixture
        # A row that the larger mixture sets aside would otherwise count against it without limit.
        gain = counts.sum(axis=0) @ np.maximum(larger.log_density(sample.x) - assignment.log_density, -10)
        by_chance = len(splits) * chance_gain(mixture.n_columns, sample.size)
        if mixture.n_components >= fewest and gain < by_chance:
            break
        path.append(larger)
    return path


def _one_gaussian(sample: Sample) -> GaussianMixture:
    """A first Gaussian that no wild row has stretched."""
    quantile = partial(np.quantile, axis=0, weights=sample.weights, method="inverted_cdf")
    centre = quantile(sample.x, 0.5)
    deviations = np.abs(sample.x - centre)
    spread = quantile(deviations, 1 - min(sample.budget, 0.5))
    # A column that is mostly one value has no spread until its other rows count.
    spread = np.select([spread > 0, deviations.any(axis=0)], [spread, deviations.max(axis=0)], 1.0)
    start = GaussianMixture(np.ones(1), centre[None], np.diag(spread**2)[None])
    return sample.fit(sample.concentrate(start, 4), 6, precision=1).mixture


def _promising_splits(
    sample: Sample, mixture: GaussianMixture, counts: Array, rng: np.random.Generator
) -> list[tuple[int, GaussianMixture]]:
    """The significant splits that move the most mass, or else the one that gains most: (j, its halves)."""
    splits = {}
    # Nothing is learnt by splitting what may all be corruption.
    for j in np.flatnonzero(mixture.weights >= min(sample.light, mixture.weights.max())).tolist():
        own = counts[j] >= min(0.01, counts[j].max())
        z = mixture.whiteners[j] @ (sample.x.T.compress(own, axis=1) - mixture.means[j][:, None])
        splits[j] = best_split(z, counts[j, own], rng)
    moved = {j: mixture.weights[j] * split.moved for j, split in splits.items()}
    ranked = sorted(splits, key=lambda j: (moved[j], splits[j].gain), reverse=True)
    chosen = [j for j in ranked if moved[j] > moved[ranked[0]] / 2] or ranked[:1]
    return [(j, splits[j].halves) for j in chosen]


def _with_splits(mixture: GaussianMixture, splits: dict[int, GaussianMixture]) -> GaussianMixture:
    """With each split component replaced by its halves, which are given in its whitened coordinates."""
    whole = [j for j in range(mixture.n_components) if j not in splits]
    parts = [(mixture.weights[whole], mixture.means[whole], mixture.covariances[whole])]
    for j, halves in splits.items():
        root = mixture.cholesky[j]
        means = mixture.means[j] + halves.means @ root.T
        parts.append((mixture.weights[j] * halves.weights, means, root @ halves.covariances @ root.T))
    return assembled(*map(np.concatenate, zip(*parts, strict=True)))
