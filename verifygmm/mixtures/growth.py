"""Growing a mixture from one Gaussian, by splitting the components whose rows are least Gaussian."""

from typing import NamedTuple

import numpy as np
from scipy.special import expit

from ..arrays import Array
from ..distributions import GaussianMixture
from .em import assign, maximise, moments, n_parameters
from .pursuit import unusual_directions, unusual_quadratic
from .sample import Sample, within

TRIAL_STEPS = 4
TRIAL_ROWS_PER_COLUMN = 300


class Split(NamedTuple):
    """Two Gaussians in place of one: the mass that this moves, and the log-likelihood it gains for each row."""

    halves: GaussianMixture
    moved: float
    gain: float


def one_gaussian(sample: Sample) -> GaussianMixture:
    """A first Gaussian that no wild row has stretched."""
    x, weights = sample.x, sample.weights
    centre = np.quantile(x, 0.5, axis=0, weights=weights, method="inverted_cdf")
    deviations = np.abs(x - centre)
    spread = np.quantile(
        deviations, 1 - min(sample.budget, 0.5), axis=0, weights=weights, method="inverted_cdf"
    )
    spread = np.where(spread > 0, spread, deviations.max(axis=0))
    start = GaussianMixture(np.ones(1), centre[None], np.diag(spread**2)[None])
    return sample.fit(sample.concentrate(start, 4), 6)


def grow(sample: Sample, fewest: int, most: int, rng: np.random.Generator) -> list[GaussianMixture]:
    """Ever larger mixtures: up to `fewest` components, and on towards `most` while the rows support more."""
    path = [one_gaussian(sample)]
    while (mixture := path[-1]).n_components < most:
        assignment = assign(mixture, sample.x)
        shares = within(assignment, sample.reach(mixture, assignment)) * sample.weights
        splits = {j: _best_split(sample, mixture, j, shares[j], rng) for j in range(mixture.n_components)}
        # Rank by mass moved: a few equal rows gain any amount of likelihood, but move little.
        chance = 2 * _optimism(mixture) / sample.size
        merit = np.array([s.moved if s.gain > chance / 2 else 1e-3 * s.gain for s in splits.values()])
        chosen = [j for j in np.argsort(-merit) if merit[j] >= merit.max() - abs(merit.max()) / 2]
        room = most - mixture.n_components if merit.max() > 1e-3 * chance else 1
        larger = sample.fit(_with_splits(mixture, {j: splits[j] for j in chosen[: max(1, room - 1)]}), 12)
        kept = shares.sum(axis=0)
        gain = kept @ np.maximum(larger.log_density(sample.x) - assignment.log_density, -10)
        added = larger.n_components - mixture.n_components
        if mixture.n_components >= fewest and gain < added * (_optimism(mixture) + np.log(sample.size)):
            break
        path.append(larger)
    return path


def _optimism(mixture: GaussianMixture) -> float:
    """The log-likelihood that a needless component gains by fitting noise."""
    return n_parameters(1, mixture.n_columns) + 1


def _best_split(
    sample: Sample, mixture: GaussianMixture, j: int, shares: Array, rng: np.random.Generator
) -> Split:
    """Try several ways to halve component j, each for a few EM steps on its own rows."""
    d = mixture.n_columns
    members = np.flatnonzero(shares >= 0.05 * min(1.0, shares.max()))
    if len(members) > (enough := TRIAL_ROWS_PER_COLUMN * (d + 5)):
        members = rng.choice(members, enough, replace=False)
    z = mixture.whiteners[j] @ (sample.x[members] - mixture.means[j]).T
    weights = shares[members] + 1e-12
    fractions = weights / weights.sum()
    sides = [_best_cut(u @ z, fractions) for u in unusual_directions(z, fractions, 3, rng)]
    values = np.einsum("dn,dn->n", unusual_quadratic(z, fractions, rng) @ z, z)
    sides.append(values > values @ fractions)

    # The trials run side by side, as one mixture whose components compete in pairs.
    n_trials = len(sides)
    upper = np.array(sides, dtype=np.float64)
    pairs = GaussianMixture(
        np.full(2 * n_trials, 0.5 / n_trials),
        np.zeros((2 * n_trials, d)),
        np.tile(np.eye(d), (2 * n_trials, 1, 1)),
    )
    for _ in range(TRIAL_STEPS):
        pairs = maximise(moments(z.T, np.vstack([upper, 1 - upper]) * weights, pairs.means), pairs)
        terms = pairs.log_terms(z.T).T.reshape(2, n_trials, -1)
        upper = expit(terms[0] - terms[1])
    parent = -0.5 * (np.einsum("dn,dn->n", z, z) + d * np.log(2 * np.pi))
    log_ratios = np.logaddexp(*terms) + np.log(n_trials) - parent
    gains, moved = log_ratios @ fractions, -np.expm1(-np.maximum(log_ratios, 0)) @ fractions
    best = np.argmax(np.minimum(gains, 3 * moved))
    pair = [best, best + n_trials]
    halves = GaussianMixture(
        pairs.weights[pair] / pairs.weights[pair].sum(), pairs.means[pair], pairs.covariances[pair]
    )
    weight = mixture.weights[j]
    return Split(
        halves.affine(mixture.cholesky[j], mixture.means[j]), weight * moved[best], weight * gains[best]
    )


def _best_cut(t: Array, fractions: Array) -> np.ndarray:
    """Which values lie above the threshold that best parts them into two Gaussians."""
    order = np.argsort(t)
    below = np.cumsum(fractions[order] * np.stack([np.ones(len(t)), t[order], t[order] ** 2]), axis=1)
    mass, first, second = np.stack([below, below[:, -1:] - below], axis=1)
    mass = np.maximum(mass, 1e-12)
    variance = np.maximum(second / mass - (first / mass) ** 2, 0) + 0.05
    log_likelihood = (mass * (np.log(mass) - np.log(variance) / 2)).sum(axis=0)
    log_likelihood[mass.min(axis=0) < 0.02] = -np.inf
    return t > t[order[log_likelihood.argmax()]]


def _with_splits(mixture: GaussianMixture, splits: dict[int, Split]) -> GaussianMixture:
    whole = [j for j in range(mixture.n_components) if j not in splits]
    parts = [(mixture.weights[whole], mixture.means[whole], mixture.covariances[whole])]
    parts += [
        (mixture.weights[j] * s.halves.weights, s.halves.means, s.halves.covariances)
        for j, s in splits.items()
    ]
    return GaussianMixture(*map(np.concatenate, zip(*parts, strict=True)))
