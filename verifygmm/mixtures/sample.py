"""The bounded subsample on which a fit iterates, and EM on it that leaves out rows beyond reach."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.special import fdtrc, fdtri

from ..arrays import Array
from ..data import Rows
from ..distributions import GaussianMixture
from .em import Assignment, assign, converge, maximise, moments, n_parameters
from .floors import Floors

OUTNUMBERING = 3  # the tail is cut where it holds this many times the rows that the model expects
FALSE_CUTS = 0.03  # the chance that a clean data set loses a row


@dataclass(frozen=True, eq=False)
class Sample:
    """Rows `x` with counts `weights`, drawn from data that holds `population` rows in all."""

    x: Array
    weights: Array
    population: float
    contamination: float
    floors: Floors

    @classmethod
    def draw(cls, rows: Rows, size: int, contamination: float, rng: np.random.Generator) -> "Sample":
        x, weights = rows.subsample(size, rng)
        # Stored by column, since every kernel works on long runs of one coordinate.
        return cls(np.asfortranarray(x), weights, rows.total_weight, contamination, Floors.of(x, weights))

    def thinned(self, size: int, rng: np.random.Generator) -> "Sample":
        if len(self.x) <= size:
            return self
        x, weights = Rows(self.x, None if (self.weights == 1).all() else self.weights).subsample(size, rng)
        return replace(self, x=np.asfortranarray(x), weights=weights)

    @cached_property
    def size(self) -> float:
        return float(self.weights.sum())

    @cached_property
    def budget(self) -> float:
        """The share that may be corrupted: a subsample can hold more than its part, by chance."""
        unseen = max(0.0, 1 - self.size / self.population)
        return self.contamination + 3.5 * np.sqrt(self.contamination * unseen / self.size) + 1e-12

    def noise(self, mixture: GaussianMixture) -> float:
        """The sampling error of a fit, in the Fisher metric."""
        return float(np.sqrt(n_parameters(*mixture.means.shape) / self.size))

    def refit(self, mixture: GaussianMixture, shares: Array) -> GaussianMixture:
        """The M step, where component j takes `shares[j]` of each row."""
        return maximise(moments(self.x, shares * self.weights, mixture.means), mixture, self.floors)

    def reach(self, mixture: GaussianMixture, assignment: Assignment, tail_rows: float = np.inf) -> Array:
        """For each component, the squared distance beyond which rows are set aside.

        A new row's distance from a Gaussian fitted to m rows follows an F law, whose tail is heavy when
        m is small. `tail_rows` caps m, for data that is not trusted to be Gaussian.
        """
        d = mixture.n_columns
        if self.contamination == 0:
            return np.full(mixture.n_components, np.inf)
        support = np.maximum(mixture.weights * self.size, d + 1)
        freedom = np.minimum(support - d, tail_rows)
        unit = d * (support + 1) / (support - d)

        def radii(level: float) -> Array:
            return unit * fdtri(d, freedom, 1 - level)

        inside = assignment.squared_distances <= radii(self.budget / OUTNUMBERING)[:, None]
        suspects = np.flatnonzero(~inside.any(axis=0))
        ratios = assignment.squared_distances[:, suspects] / unit[:, None]
        nearest = assignment.responsibilities[:, suspects].argmax(axis=0)
        levels = fdtrc(d, freedom[nearest], ratios[nearest, np.arange(len(suspects))])
        order = np.argsort(levels)
        observed, expected = np.cumsum(self.weights[suspects[order]]), levels[order] * self.size
        surplus = observed - OUTNUMBERING * expected
        surplus[(surplus < np.sqrt(expected / FALSE_CUTS)) | (observed > self.budget * self.size)] = 0
        level = 1.001 * levels[order[surplus.argmax()]] if surplus.any() else 0.0
        return radii(max(level, FALSE_CUTS / self.population, 1e-14))

    def fit(self, mixture: GaussianMixture, steps: int, precision: float = 0.3) -> GaussianMixture:
        """EM on the rows within reach, until it is within `precision` times the sampling error."""

        def step(mixture: GaussianMixture) -> GaussianMixture:
            assignment = assign(mixture, self.x)
            return self.refit(mixture, within(assignment, self.reach(mixture, assignment)))

        return converge(step, mixture, precision * self.noise(mixture), steps)[0]

    def concentrate(self, mixture: GaussianMixture, steps: int) -> GaussianMixture:
        """EM without the whole budget's worth of the least likely rows, which unmasks outliers."""
        for _ in range(steps):
            log_density, responsibilities, _ = assign(mixture, self.x)
            order = np.argsort(log_density)
            responsibilities[:, order[np.cumsum(self.weights[order]) <= self.budget * self.size]] = 0
            mixture = self.refit(mixture, responsibilities)
        return mixture


def within(assignment: Assignment, reach: Array) -> Array:
    """The responsibilities, but zero for rows that are beyond the reach of every component."""
    return assignment.responsibilities * (assignment.squared_distances <= reach[:, None])
