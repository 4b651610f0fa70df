"""The filter."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri
from scipy.stats import qmc

from ..arrays import Array
from ..data import add
from ..distributions import GaussianMixture
from .em import Moments, assign, converge, maximise, moments
from .probes import Comparison, Points, Probe, suspicious_probes
from .sample import Sample, within

SEARCHES = 5
STEPS = 14
DEBUG = False
CAP = 1.0


class Screen(NamedTuple):
    component: int
    probe: Probe
    trust: Array
    genuine: Array


@dataclass(frozen=True, eq=False)
class Filter:
    reach: Array
    screens: tuple[Screen, ...]
    strength: float

    def factors(self, x: Array) -> tuple[Array, Array]:
        trust, genuine = np.ones((2, len(self.reach), len(x)))
        for screen in self.screens:
            bins = screen.probe.bins(x.T)
            trust[screen.component] *= screen.trust[bins]
            genuine[screen.component] *= screen.genuine[bins]
        return 1 - self.strength * (1 - trust), 1 - self.strength * (1 - genuine)

    def row_weights(self, mixture, x):
        return (within(assign(mixture, x), self.reach) * self.factors(x)[1]).sum(axis=0)


class Refinement:
    def __init__(self, sample: Sample, rng: np.random.Generator) -> None:
        self.sample, self.rng = sample, rng
        n, d = sample.x.shape
        self.ghosts = np.ascontiguousarray(
            ndtri(qmc.Sobol(d, rng=rng).random(2**15 if n > 4096 else 2**13).clip(1e-9)).T
        )
        self.probes: list = []
        self.unit = np.quantile(sample.weights, 0.75, weights=sample.weights, method="inverted_cdf")

    def _ghosts(self, mixture, j):
        return mixture.cholesky[j] @ self.ghosts + mixture.means[j][:, None]

    def calibrate(self, mixture):
        sample = self.sample
        assignment = assign(mixture, sample.x)
        reach = sample.reach(mixture, assignment)
        shares = within(assignment, reach) * sample.weights
        trust, genuine = np.ones((2, *shares.shape))
        ghost_trust = np.ones((mixture.n_components, self.ghosts.shape[1]))
        ghosts = {j: self._ghosts(mixture, j) for j in {j for j, *_ in self.probes}}
        screens, self.comparisons = [], []
        for j, probe, bins in self.probes:
            ghost_bins = probe.bins(ghosts[j])
            c = Comparison.of(
                np.bincount(bins, shares[j] * trust[j], probe.n_bins) / self.unit,
                np.bincount(ghost_bins, ghost_trust[j], probe.n_bins),
            )
            screen = Screen(j, probe, c.trust, c.genuine)
            trust[j] *= screen.trust[bins]
            genuine[j] *= screen.genuine[bins]
            ghost_trust[j] *= screen.trust[ghost_bins]
            screens.append(screen)
            self.comparisons.append(c)
        left = sample.contamination * sample.size - (sample.size - shares.sum())
        removed = (shares * (1 - genuine)).sum()
        filled = ((shares * trust).sum(axis=1) / ghost_trust.mean(axis=1)).sum() - (shares * genuine).sum()
        self.removed, self.filled = removed / sample.size, filled / sample.size
        strength = float(
            np.clip(
                min(
                    CAP * left / (removed + 1e-9),
                    CAP * sample.contamination * sample.size / max(filled, 1e-9),
                ),
                0,
                1,
            )
        )
        self.filter = Filter(reach, tuple(screens), strength)
        return shares, trust, ghost_trust

    def filled_in(self, sums, mixture, ghost_trust):
        mass, first, second = (a.copy() for a in sums)
        for j in {j for j, *_ in self.probes}:
            missing = moments(
                self.ghosts.T,
                (1 - ghost_trust[j])[None] * sums.mass[j] / ghost_trust[j].sum(),
                np.zeros((1, len(self.ghosts))),
            )
            root = mixture.cholesky[j]
            mass[j] += missing.mass[0]
            first[j] += root @ missing.first[0]
            second[j] += root @ missing.second[0] @ root.T
        return Moments(mass, first, second)

    def step(self, mixture):
        shares, trust, ghost_trust = self.calibrate(mixture)
        s = self.filter.strength
        sums = moments(self.sample.x, shares * (1 - s * (1 - trust)), mixture.means)
        self.n_steps += 1
        return maximise(self.filled_in(sums, mixture, 1 - s * (1 - ghost_trust)), mixture, self.sample.floors)

    def search(self, mixture):
        shares, trust, ghost_trust = self.calibrate(mixture)
        self.probes = [p for p, c in zip(self.probes, self.comparisons) if c.is_significant]
        shares, trust, ghost_trust = self.calibrate(mixture)
        found = []
        for j in range(mixture.n_components):
            weights = shares[j] * trust[j] / self.unit
            members = np.flatnonzero(weights > 0.002)
            z = mixture.whiteners[j] @ (self.sample.x.T[:, members] - mixture.means[j][:, None])
            for probe in suspicious_probes(
                Points(z, weights[members]),
                Points(self.ghosts, ghost_trust[j]),
                mixture.means[j],
                mixture.whiteners[j],
                self.rng,
            ):
                found.append((j, probe, probe.bins(self.sample.x.T)))
        self.probes = found + self.probes
        return bool(found)

    def run(self, mixture):
        self.n_steps = 0
        sample = self.sample
        mixture = sample.fit(mixture, 2)
        for i in range(SEARCHES if sample.contamination else 0):
            found = self.search(mixture)
            if not found and i:
                break
            mixture, _ = converge(
                self.step, mixture, (0.3 if found else 0.1) * sample.noise(mixture), STEPS if found else 60
            )
            if DEBUG:
                print(
                    self.n_steps,
                    mixture.weights.round(3),
                    f"s={self.filter.strength:.2f} rem={self.removed:.3f} fill={self.filled:.3f}",
                    DEBUG(mixture),
                    [
                        (
                            j,
                            len(p.matrix),
                            len(p.centres),
                            round(c.dispersion, 1),
                            round(float(c.trust @ c.expected / c.expected.sum()), 2),
                        )
                        for (j, p, _), c in zip(self.probes, self.comparisons)
                    ],
                )
            if not found:
                break
        return mixture

    def finish(self, rows, mixture):
        _, _, ghost_trust = self.calibrate(mixture)
        f = self.filter
        ghost_trust = 1 - f.strength * (1 - ghost_trust)

        def step(mixture):
            def statistic(x, w):
                return moments(x, within(assign(mixture, x), f.reach) * f.factors(x)[0] * w, mixture.means)

            return maximise(
                self.filled_in(rows.reduce(statistic), mixture, ghost_trust), mixture, self.sample.floors
            )

        if self.sample.size < rows.total_weight:
            mixture, _ = converge(
                step,
                mixture,
                0.2 * self.sample.noise(mixture) * np.sqrt(self.sample.size / rows.total_weight),
                8,
            )
        return mixture
