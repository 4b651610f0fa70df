"""Telling data that is not Gaussian from data that is corrupted, and what to set aside from the former."""

from dataclasses import replace

import numpy as np
from scipy.special import fdtri

from ..data import Rows
from ..distributions import Density, GaussianMixture
from .candidates import Search, search
from .em import assign
from .filters import GroupFilter
from .sample import SAMPLE_ROWS, Sample

TOTAL_VARIATION_OF_NOISE = 0.45  # for a unit of the Fisher metric: 1 / √(2π), and a margin
HEAVY_TAILS = 6.0  # the degrees of freedom of the tails that are allowed to such data
REMOTE = 1e-3  # the probability of those tails beyond a group that is foreign
TIGHT = 1 / 3  # the width of a group that is foreign, as a share of the narrowest heavy component's


def misfit(
    density: Density, rows: Rows, n_components: int, contamination: float, rng: np.random.Generator
) -> float:
    """`distance_from_rows` for any density that is about as flexible as `n_components` Gaussians."""
    sample = Sample.draw(rows, SAMPLE_ROWS, contamination, rng)
    return distance_from_rows(density, sample, search(sample, n_components, rng))


def distance_from_rows(density: Density, sample: Sample, found: Search) -> float:
    """The total variation between a density and the law of all rows, beyond what noise accounts for.

    The search's richest mixture stands for that law. Corrupting a share ε moves it by at most ε.
    """
    searched, richest = found.sample, found.richest
    ratios = np.exp(np.minimum(density.log_density(searched.x) - richest.log_density(searched.x), 0))
    shared = np.average(searched.shares(richest).sum(axis=0) * ratios, weights=searched.weights)
    noise = np.sqrt(max(0.0, searched.noise(richest) ** 2 - sample.noise(found.candidates[0]) ** 2))
    return max(0.0, float(1 - shared - TOTAL_VARIATION_OF_NOISE * noise))


def group_filter(sample: Sample, richest: GaussianMixture, fewest: int) -> GroupFilter:
    """Set aside the rows beyond even heavy tails, and the light groups that are remote or tight.

    At least `fewest` components of the richest mixture are kept.
    """
    sample = replace(sample, tail_freedom=HEAVY_TAILS)
    richest = sample.fit(richest, 12, precision=1).mixture
    assignment, d = assign(richest, sample.x), richest.n_columns
    reach = sample.reach(richest, assignment)
    masses = assignment.within(reach) @ sample.weights / sample.size

    light = masses <= sample.budget
    log_widths = np.linalg.slogdet(richest.covariances)[1] / (2 * d)
    tight = log_widths < np.log(TIGHT) + log_widths[~light].min(initial=np.inf)
    from_heavier = np.where(
        masses[:, None] > masses, assign(richest, richest.means).squared_distances, np.inf
    )
    remote = from_heavier.min(axis=0) > d * fdtri(d, HEAVY_TAILS, 1 - REMOTE)

    foreign = [j for j in np.argsort(masses) if light[j] and (tight[j] or remote[j])]
    n_affordable = int(np.searchsorted(1 - masses.sum() + np.cumsum(masses[foreign]), sample.budget))
    dropped = foreign[: min(n_affordable, richest.n_components - fewest)]
    return GroupFilter(richest, reach, np.delete(np.arange(richest.n_components), dropped))
