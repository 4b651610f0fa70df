"""Densities for the learners to learn, and the error that they make on them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import stats

from symbolic.piecewise import PiecewisePolynomial
from verifygmm.arrays import Array, Seed
from verifygmm.distributions import Density, total_variation
from verifygmm.robust import huber_contamination

STANDARD_LAWS = {
    "Gaussian": stats.norm(),
    "uniform": stats.uniform(-np.sqrt(3), np.sqrt(12)),
    "exponential": stats.expon(-1),
}
"""Log-concave laws with mean 0 and variance 1: smooth, with two jumps, and with a jump and a long tail."""


@dataclass(frozen=True, eq=False)
class Product:
    """The law of matrix @ z + shift, for z with independent coordinates that follow a SciPy law."""

    law: Any
    matrix: Array
    shift: float = 0

    def sample(self, n: int, random_state: Seed = None) -> Array:
        z = self.law.rvs(size=(n, len(self.matrix)), random_state=np.random.default_rng(random_state))
        return z @ self.matrix.T + self.shift

    def log_density(self, x: Any) -> Array:
        z = (np.asarray(x) - self.shift) @ np.linalg.inv(self.matrix).T
        return self.law.logpdf(z).sum(axis=1) - np.linalg.slogdet(self.matrix).logabsdet


@dataclass(frozen=True, eq=False)
class Corrupted:
    """Huber's mixture (1 - share) clean + share noise."""

    clean: Density
    noise: Density
    share: float

    def sample(self, n: int, random_state: Seed = None) -> Array:
        rng = np.random.default_rng(random_state)
        return huber_contamination(self.clean.sample(n, rng), self.share, self.noise, rng).rows

    def log_density(self, x: Any) -> Array:
        clean, noise = self.clean.log_density(x), self.noise.log_density(x)
        return np.logaddexp(np.log1p(-self.share) + clean, np.log(self.share) + noise)


def isotropic(law: str, dimension: int, spread: float = 1, shift: float = 0) -> Product:
    """Independent coordinates from one of `STANDARD_LAWS`, each with the given deviation and mean."""
    return Product(STANDARD_LAWS[law], spread * np.eye(dimension), shift)


def tilted(law: str, deviations: Sequence[float] | Array, shift: float = 0) -> Product:
    """Like `isotropic`, but with these deviations along axes that are not the coordinates."""
    axes = np.linalg.qr(np.eye(len(deviations)) + 0.7).Q
    return Product(STANDARD_LAWS[law], axes * np.asarray(deviations), shift)


def twin(steps: PiecewisePolynomial, dimension: int = 1) -> Product:
    """Independent coordinates that follow an exact step density."""
    heights = [float(steps(at)) for at in steps.breaks[:-1]]
    return Product(
        stats.rv_histogram((heights, [*map(float, steps.breaks)]), density=True), np.eye(dimension)
    )


def l1_error(target: Density, hypothesis: Density, rng: np.random.Generator, n: int = 4000) -> float:
    """The paper's d_TV, which is twice the total variation."""
    return 2 * total_variation(target, hypothesis, n, rng).value
