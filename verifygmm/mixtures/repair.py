"""Fitting the filter and the mixture together, so that a better model gives a sharper filter (LM-7.8).

Weighted by its responsibilities and whitened, a component's share of clean data is exactly N(0, I). Each
search finds probes on which it is not. Each step of EM then judges their bins anew.
"""

from dataclasses import replace
from functools import cache, partial
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri
from scipy.stats import qmc

from ..arrays import Array, IntArray
from ..distributions import GaussianMixture
from ..progress import report
from .convergence import Outcome, converge, distance
from .em import assign, maximise, moments
from .filters import RepairFilter, Screen
from .histograms import Comparison, jaggedness
from .probes import SCALING_GHOSTS, Points, Probe, telling_probes
from .sample import Sample

SEARCHES = 5
STEPS_BETWEEN_SEARCHES = 24
SLACK = 1.05  # the mass of the repairs is an estimate, and the right ones may use the whole budget
SWAMPING = 8  # the leniency at which the repairs far exceed the budget
EDGE = 4  # standard errors
NEIGHBOURLY = 1e-3  # the overlap from which two components watch each other's probes
TAIL_BUDGETS, MOST_TAIL = 3, 0.3  # a corrupted tail holds its own rows too


def repair(sample: Sample, start: GaussianMixture, rng: np.random.Generator) -> tuple[Outcome, RepairFilter]:
    """Refine a rough mixture, removing and filling in at most a share `contamination` of the rows each."""
    loop = _Loop(sample, start.n_components, rng)
    mixture, n_steps, converged = start, 0, False
    verdict = loop.verdict(mixture)
    for search in range(SEARCHES):
        report(f"Filtering: round {search + 1}")
        found = sample.contamination > 0 and loop.search(mixture, verdict)
        before = mixture
        mixture, taken, converged = loop.settle(mixture) if loop.watches else sample.fit(mixture)
        n_steps += taken
        verdict = loop.verdict(mixture)
        if not loop.watches or (converged and not found):
            break
        if search and distance(before, mixture) < loop.tolerance(mixture, verdict):
            converged = True  # new probes change nothing
            break
        if loop.is_swamped(verdict):
            break
    return Outcome(mixture, n_steps, converged), verdict.filter


class _Watch(NamedTuple):
    """A probe, the components that watch it, each sampled row's bin, and how many bins each tail has."""

    probe: Probe
    watchers: IntArray
    bins: IntArray
    tail_bins: list[int]


class _Verdict(NamedTuple):
    """What the probes make of one mixture."""

    filter: RepairFilter
    compared: list[tuple[_Watch, list[Comparison]]]
    trusted: Array  # the part of each row to which each component is fitted
    ghost_trust: Array  # the trust in each ghost, for each component
    spent: Array  # the shares of the rows that are removed, and that are filled in

    def telling(self) -> list[_Watch]:
        """The probes that still show something."""
        return [watch for watch, each in self.compared if any(map(Comparison.is_significant, each))]


class _Loop:
    """The probes found so far, and the simulated rows, or ghosts, that show what each should see."""

    def __init__(self, sample: Sample, n_components: int, rng: np.random.Generator) -> None:
        self.sample, self.rng = sample, rng
        self.watches: list[_Watch] = []
        self.leniency = np.ones(2)
        n, d = sample.x.shape
        log2_ghosts = int(np.clip(np.ceil(np.log2(n / n_components)), 12, 15))
        self.normals = ndtri(qmc.Sobol(d, rng=rng).random_base2(log2_ghosts).clip(1e-9)).T.copy()
        # Heavy weights add noise, not rows, so significance is judged in units of a large one.
        unit = np.quantile(sample.weights, 0.75, weights=sample.weights, method="inverted_cdf")
        self.counts = sample.weights / unit

    def settle(self, mixture: GaussianMixture) -> Outcome:
        """EM on the repaired rows, with the probes that there are."""
        tolerance = self.tolerance(mixture, self.verdict(mixture))
        return converge(self.step, mixture, tolerance / 2, STEPS_BETWEEN_SEARCHES)

    def tolerance(self, mixture: GaussianMixture, verdict: _Verdict) -> float:
        """The sampling error, or less where much of a component is filled in, since EM then crawls."""
        return self.sample.noise(mixture) / (1 + verdict.filter.missing.mass.max()) ** 2

    def step(self, mixture: GaussianMixture) -> GaussianMixture:
        """One step of EM on the repaired rows."""
        sample, verdict = self.sample, self.verdict(mixture)
        # Corruption adds at most ε and deletes at most ε. While repairs claim more, the bar for them rises.
        overspending = np.clip(verdict.spent / (SLACK * sample.budget), 0.7, 1.5)
        self.leniency = np.maximum(1, self.leniency * overspending**2)
        sums = moments(sample.x, verdict.trusted * sample.weights, mixture.means)
        return maximise(verdict.filter.completed(sums, mixture), mixture, sample.floors)

    def verdict(self, mixture: GaussianMixture) -> _Verdict:
        """Judge the bins of each probe in turn, on the rows and ghosts that those before it still trust."""
        sample = self.sample
        assignment = assign(mixture, sample.x)
        reach = sample.reach(mixture, assignment)
        trusted = assignment.within(reach)
        genuine, ghost_trust = trusted.copy(), np.ones((mixture.n_components, self.normals.shape[1]))
        ghosts = cache(partial(self._ghosts, mixture))
        surplus_leniency, deficit_leniency = self.leniency
        screens, compared = [], []
        for watch in self.watches:
            probe, watchers, bins, tail_bins = watch
            comparisons, tables = [], []
            for j in watchers:
                ghost_bins = probe.bins(ghosts(j))
                observed = np.bincount(bins, trusted[j] * self.counts, probe.n_bins)
                comparison = Comparison(observed, np.bincount(ghost_bins, ghost_trust[j], probe.n_bins))
                trust = comparison.trust(surplus_leniency, deficit_leniency, tail_bins)
                clean = comparison.genuine(trust)
                trusted[j] *= trust.take(bins)
                genuine[j] *= clean.take(bins)
                ghost_trust[j] *= trust.take(ghost_bins)
                comparisons.append(comparison)
                tables.append((trust, clean))
            screens.append(Screen(probe, watchers, *np.stack(tables, axis=1)))
            compared.append((watch, comparisons))
        doubt = (1 - ghost_trust) / (ghost_trust.sum(axis=1, keepdims=True) + 1)
        missing = moments(self.normals.T, doubt, np.zeros_like(mixture.means))
        kept = (genuine @ sample.weights).sum() / sample.size
        restored = (1 + missing.mass) @ (trusted @ sample.weights) / sample.size
        spent = np.array([1 - kept, restored - kept])
        return _Verdict(RepairFilter(reach, tuple(screens), missing), compared, trusted, ghost_trust, spent)

    def is_swamped(self, verdict: _Verdict) -> bool:
        """Whether the budget is overspent and yet no probe has cleared, as on rows that are not Gaussian."""
        return self.leniency.max() > SWAMPING and len(verdict.telling()) == len(self.watches) > 3

    def search(self, mixture: GaussianMixture, verdict: _Verdict) -> bool:
        """Retire the probes that show nothing any more, and look for new ones. True if there are any."""
        columns = self.sample.x.T
        overlaps = verdict.trusted @ verdict.trusted.T
        ghosts = [self._ghosts(mixture, j) for j in range(mixture.n_components)]
        found: list[_Watch] = []
        for j, (mean, whitener) in enumerate(zip(mixture.means, mixture.whiteners, strict=True)):
            rows = Points(columns, verdict.trusted[j] * self.counts).only(verdict.trusted[j] > 0.002)
            own = Points(ghosts[j], verdict.ghost_trust[j]).whitened(mean, whitener)
            for whitened in telling_probes(rows.whitened(mean, whitener), own, self.rng):
                probe = replace(whitened, origin=mean, matrix=whitened.matrix @ whitener)
                # Neighbours watch it too, or they would take over the rows that this component turns away.
                watchers = np.flatnonzero(overlaps[j] > NEIGHBOURLY * overlaps[j, j])
                theirs = np.hstack([ghosts[i][:, :SCALING_GHOSTS] for i in watchers])
                found.append(self._watch(probe.covering(theirs), watchers))
        # Other probes see an edge blurred and would mend it wrongly, so at first it is followed alone.
        if (
            not (telling := verdict.telling())
            and max(edges := list(map(self._edge, found)), default=0) > EDGE
        ):
            found = [found[np.argmax(edges)]]
        self.watches = found + telling
        return bool(found)

    def _edge(self, watch: _Watch) -> float:
        is_direction = len(watch.probe.matrix) == 1
        return jaggedness(np.bincount(watch.bins, self.counts, watch.probe.n_bins)) if is_direction else 0.0

    def _watch(self, probe: Probe, watchers: IntArray) -> _Watch:
        sample = self.sample
        bins = probe.bins(sample.x.T)
        masses = np.bincount(bins, sample.weights, probe.n_bins) / sample.size
        tail = min(TAIL_BUDGETS * sample.budget, MOST_TAIL)
        tail_bins = [1 + int(np.searchsorted(inwards.cumsum(), tail)) for inwards in (masses, masses[::-1])]
        return _Watch(probe, watchers, bins, tail_bins)

    def _ghosts(self, mixture: GaussianMixture, j: int) -> Array:
        """Draws from component j, as columns, rounded as the rows are."""
        floors, whitener = self.sample.floors, mixture.whiteners[j]
        # Rounding adds this variance, which the component has taken in (Sheppard's correction).
        variances, axes = np.linalg.eigh(
            np.eye(len(whitener)) - (whitener * floors.steps**2 / 12) @ whitener.T
        )
        root = mixture.cholesky[j] @ (axes * np.sqrt(np.maximum(variances, 0))) @ axes.T
        return floors.rounded(root @ self.normals + mixture.means[j][:, None])
