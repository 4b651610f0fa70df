"""The candidate list: grow more components than are wanted, then shrink back in several ways."""

from collections.abc import Iterator
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from ..arrays import Array, Seed
from ..data import as_rows
from ..distributions import GaussianMixture
from .em import assign, n_parameters
from .growth import grow
from .sample import Sample

SPARE_COMPONENTS = 3  # these soak up corruption, and give a poor early split a second chance
MOST_COMPONENTS = 20  # when their number is to be chosen
OPTIONS = 3  # drops, and merges, tried at each step


class Candidate(NamedTuple):
    """A mixture, and the log-likelihood for each row that it loses even once corruption is allowed for."""

    mixture: GaussianMixture
    loss: float


def candidate_mixtures(
    X: Any,
    n_components: int,
    *,
    contamination: float = 0.05,
    sample_weight: Any = None,
    random_state: Seed = None,
) -> list[GaussianMixture]:
    """A short list of rough mixtures, most promising first."""
    rng = np.random.default_rng(random_state)
    rows = as_rows(X, sample_weight).as_counts()
    sample = Sample.draw(rows, search_size(n_components, rows.n_columns), contamination, rng)
    return search(sample, n_components, rng)


def search_size(n_components: int | None, n_columns: int) -> int:
    """Enough rows to tell components apart, and few enough to try many."""
    return 16_384 if n_components is None else max(6000, 400 * n_columns, 60 * n_components * n_columns)


def search(sample: Sample, n_components: int | None, rng: np.random.Generator) -> list[GaussianMixture]:
    fewest, most = (n_components, n_components + SPARE_COMPONENTS) if n_components else (1, MOST_COMPONENTS)
    path = grow(sample, fewest, most, rng)
    judge = _Judge(sample, path[-1])
    levels = [[judge.polished(path[-1], 0)]]
    for size in range(path[-1].n_components - 1, fewest - 1, -1):
        options = [
            *_smaller(levels[-1][0].mixture, sample.budget),
            *(m for m in path if m.n_components == size),
        ]
        levels.append(sorted((judge.polished(option, 2) for option in options), key=judge.rank))
    if n_components is None:
        price = (n_parameters(1, sample.x.shape[1]) + 1) * np.log(sample.size) / (2 * sample.size)
        levels.sort(key=lambda level: -(level[0].loss + price * level[0].mixture.n_components))
    return [candidate.mixture for candidate in levels[-1]]


class _Judge:
    def __init__(self, sample: Sample, richest: GaussianMixture) -> None:
        self.sample = sample
        assignment = assign(richest, sample.x)
        self.reference = assignment.log_density
        inside = (assignment.squared_distances <= sample.reach(richest, assignment)[:, None]).any(axis=0)
        self.inside = inside
        self.fractions = sample.weights * inside / (sample.weights @ inside)
        self.budget = max(0.0, sample.budget - (1 - sample.weights @ inside / sample.size))
        if sample.contamination == 0:
            self.budget = 0.0

    def _explained(self, log_density: Array) -> tuple[Array, float]:
        log_ratios = log_density - self.reference + np.log1p(-self.budget)
        ratios = np.exp(np.minimum(log_ratios, 50))
        order = np.argsort(ratios)
        mass, filled = np.cumsum(self.fractions[order]), np.cumsum((self.fractions * ratios)[order])
        level = np.min((self.budget + filled) / np.maximum(mass, 1e-300))
        floor = np.log(level) if self.budget > 0 else -np.inf
        explained = np.maximum(log_ratios, floor)
        return np.exp(log_ratios - explained) * self.inside, float(-self.fractions @ explained)

    def polished(self, mixture: GaussianMixture, steps: int) -> Candidate:
        for _ in range(steps):
            log_density, responsibilities, _ = assign(mixture, self.sample.x)
            mixture = self.sample.refit(mixture, responsibilities * self._explained(log_density)[0])
        return Candidate(mixture, self._explained(mixture.log_density(self.sample.x))[1])

    def rank(self, candidate: Candidate) -> float:
        light = np.count_nonzero(candidate.mixture.weights <= 1.2 * self.sample.budget)
        return candidate.loss + light * (n_parameters(1, candidate.mixture.n_columns) + 10) / self.sample.size


def _smaller(mixture: GaussianMixture, budget: float) -> Iterator[GaussianMixture]:
    """Mixtures with one component fewer: without a light one, or with a close pair merged."""
    weights, means, covariances = mixture.weights, mixture.means, mixture.covariances
    for j in np.argsort(weights)[:OPTIONS]:
        if weights[j] <= 2 * budget:
            rest = np.arange(len(weights)) != j
            yield GaussianMixture(weights[rest] / weights[rest].sum(), means[rest], covariances[rest])

    pairs = np.array(list(combinations(range(len(weights)), 2)))
    weight = weights[pairs].sum(axis=1)
    parts = weights[pairs] / weight[:, None]
    gap = means[pairs[:, 0]] - means[pairs[:, 1]]
    mean = np.einsum("pi,pid->pd", parts, means[pairs])
    covariance = np.einsum("pi,pide->pde", parts, covariances[pairs])
    covariance += parts.prod(axis=1)[:, None, None] * gap[:, :, None] * gap[:, None]
    # Runnalls's (2007) bound on the Kullback-Leibler divergence that a merge causes.
    own = weights * np.linalg.slogdet(covariances)[1]
    for p in np.argsort(weight * np.linalg.slogdet(covariance)[1] - own[pairs].sum(axis=1))[:OPTIONS]:
        merged = zip((weights, means, covariances), (weight, mean, covariance), strict=True)
        yield GaussianMixture(
            *(np.concatenate([np.delete(old, pairs[p], 0), new[[p]]]) for old, new in merged)
        )
