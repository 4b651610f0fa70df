"""The stages of a fit, in order: candidates, repair, the test for misfit, and the passes over all rows."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..data import Rows
from ..distributions import GaussianMixture
from ..progress import report
from .candidates import search
from .convergence import Outcome
from .filters import Filter
from .misfit import distance_from_rows, group_filter
from .passes import on_all_rows
from .repair import repair
from .sample import Sample

# Corruption leaves a fit at most its bound from the rows, but that distance is only estimated.
RELATIVE_MARGIN, ABSOLUTE_MARGIN = 0.15, 0.008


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
    fitted: Filter
    outcome, fitted = repair(sample, start or found.candidates[0], rng)
    explicable = (1 + RELATIVE_MARGIN) * bound + ABSOLUTE_MARGIN
    too_far = distance_from_rows(outcome.mixture, sample, found) > explicable
    # Free to choose its size, a fit keeps light clusters only if they are too many to be corruption.
    too_many = n_components is None and outcome.mixture.weights.min() <= bound
    if bound and (too_far or too_many):
        # No corruption within the bound explains these rows, so differing from a Gaussian proves nothing.
        report("Refitting: the components are not Gaussian")
        fitted = group_filter(sample, found.richest, n_components or 1)
        kept = replace(sample.reweighted(fitted.kept(sample.x)), contamination=0.0)
        outcome = kept.fit(start or search(kept, n_components, rng).candidates[0])
    outcome, (far, surplus) = on_all_rows(rows, sample, outcome, fitted)
    discount = float(np.clip((bound - far) / max(surplus, 1e-12), 0, 1))
    share = abs(round(float(far + discount * surplus), 12))  # responsibilities sum to 1 only up to rounding
    misfit = max(0.0, distance_from_rows(outcome.mixture, sample, found) - share)
    return Fit(outcome, Weighting(fitted, outcome.mixture, discount), share, misfit)
