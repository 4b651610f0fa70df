"""The stages of a fit, in order: candidates, repair, the test for misfit, and the passes over all rows."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..data import Rows
from ..distributions import GaussianMixture
from ..progress import report
from .candidates import Search, search
from .convergence import Outcome
from .filters import Filter
from .misfit import distance_from_rows, group_filter
from .passes import on_all_rows
from .repair import repair
from .sample import Sample

# Corruption leaves a fit at most its bound from the rows, but that distance is only estimated.
RELATIVE_MARGIN, ABSOLUTE_MARGIN = 0.15, 0.008
BEYOND_REPAIR = 1.2  # a candidate that fails by this factor is not worth repairing


@dataclass(frozen=True, eq=False)
class Weighting:
    """The weight of any row, as a filter gives it under a mixture.

    The surplus is an estimate, and `discount` scales it down where it would pass the bound.
    """

    filter: Filter
    mixture: GaussianMixture
    discount: float

    def weights(self, x: Array) -> Array:
        """The probability that each row is clean."""
        _, far, surplus = self.filter.apply(self.mixture, x)
        return np.clip(1 - far - self.discount * surplus, 0, 1)


class Fit(NamedTuple):
    """The mixture and how it converged, the rows' weights, and the shares that it does not explain."""

    outcome: Outcome
    weighting: Weighting
    corrupted_share: float
    misfit: float


def learn(
    rows: Rows,
    sample: Sample,
    n_components: int | None,
    start: GaussianMixture | None,
    rng: np.random.Generator,
) -> Fit:
    """Fit a mixture to the rows, iterating on a sample of them. With None, the rows choose its size."""
    bound = sample.contamination
    found = search(sample, n_components, rng)
    outcome, fitted = _as_gaussian(sample, found, n_components, start, rng) or _as_misfit(
        sample, found, n_components, start, rng
    )
    outcome, (far, surplus) = on_all_rows(rows, sample, outcome, fitted)
    discount = float(np.clip((bound - far) / max(surplus, 1e-12), 0, 1))
    share = abs(round(float(far + discount * surplus), 12))  # responsibilities sum to 1 only up to rounding
    misfit = max(0.0, distance_from_rows(outcome.mixture, sample, found) - share)
    return Fit(outcome, Weighting(fitted, outcome.mixture, discount), share, misfit)


def _as_gaussian(
    sample: Sample,
    found: Search,
    n_components: int | None,
    start: GaussianMixture | None,
    rng: np.random.Generator,
) -> tuple[Outcome, Filter] | None:
    """The repaired fit, or None if no corruption within the bound would explain the rows."""
    bound, best = sample.contamination, found.candidates[0]
    explicable = (1 + RELATIVE_MARGIN) * bound + ABSOLUTE_MARGIN

    def refuted(mixture: GaussianMixture, margin: float) -> bool:
        # Free to choose its size, a fit keeps light clusters only if they are too many to be corruption.
        too_many = n_components is None and margin * mixture.weights.min() <= bound
        return bound > 0 and (too_many or distance_from_rows(mixture, sample, found) > margin * explicable)

    if refuted(best, BEYOND_REPAIR):
        return None
    outcome, fitted = repair(sample, start or best, rng)
    return None if refuted(outcome.mixture, 1) else (outcome, fitted)


def _as_misfit(
    sample: Sample,
    found: Search,
    n_components: int | None,
    start: GaussianMixture | None,
    rng: np.random.Generator,
) -> tuple[Outcome, Filter]:
    """Maximum likelihood without the foreign groups, since differing from a Gaussian proves nothing here."""
    report("Refitting: the components are not Gaussian")
    fitted = group_filter(sample, found.richest, n_components or 1)
    kept = replace(sample.reweighted(fitted.kept(sample.x)), contamination=0.0)
    return kept.fit(start or search(kept, n_components, rng).candidates[0]), fitted
