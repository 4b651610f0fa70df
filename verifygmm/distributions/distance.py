"""Total variation distance between any two densities."""

from typing import NamedTuple

import numpy as np

from ..arrays import Seed
from .density import Density


class Estimate(NamedTuple):
    """A Monte Carlo estimate and its standard error."""

    value: float
    error: float


def total_variation(p: Density, q: Density, n_samples: int = 100_000, random_state: Seed = 0) -> Estimate:
    """½ ∫ |p − q|, as the mean of |p − q| / (p + q) over `n_samples` draws from each density.

    That ratio lies in [0, 1], so the estimate is unbiased and its error is at most about 0.35 / √n_samples in
    any dimension. The error is never reported below 1 / n_samples, the mass that the draws may have missed.

    Examples
    --------
    >>> from verifygmm import GaussianMixture
    >>> p, q = (GaussianMixture([1], [[mean]], [[[1]]]) for mean in (0, 1))
    >>> value, error = total_variation(p, q)
    >>> abs(value - 0.38292) < 4 * error < 0.003
    True
    """
    if n_samples < 2:
        raise ValueError(f"n_samples must be at least 2, not {n_samples}.")
    rng = np.random.default_rng(random_state)
    draws = (density.sample(n_samples, rng) for density in (p, q))
    ratios = np.array([np.tanh(np.abs(p.log_density(x) - q.log_density(x)) / 2) for x in draws])
    error = np.sqrt(ratios.var(axis=1, ddof=1).sum() / n_samples) / 2
    return Estimate(float(ratios.mean()), float(max(error, 1 / n_samples)))
