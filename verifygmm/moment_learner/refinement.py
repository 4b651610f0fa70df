"""Robust Hermite moments: filter, predict the features' covariance from the result, filter again."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import chdtri

from ..arrays import Array
from ..distributions import GaussianMixture
from ..hermite import degree_of, hermite_features
from ..hermite.indices import level
from ..robust import Slabs, spectral_filter
from ..robust.filtering import BUDGET, RunningCovariance
from .matching import match_moments, with_ridge
from .products import feature_covariance
from .programs import StageError
from .recurrence import fit_recurrence

FIRST_SLACK = 2.0  # the first filter's bound, as a multiple of the rough mixture's feature covariance
LATER_SLACK = 1.4  # the most that a refinement allows, as a multiple of the predicted covariance
RADIUS_SLACK = 1.5  # on squared distances, for the error of the mixture that measures them
FARTHEST = 1e8  # squared distance, beyond which even the paper's form drops a row, lest its features overflow


@dataclass(frozen=True, eq=False)
class MomentFilter:
    """Which rows count towards each moment: a small state that can be applied to any block of rows.

    Attributes
    ----------
    model, radius
        Rows whose squared Mahalanobis distance from every component of `model` exceeds `radius` never count.
    degree : int
    slabs : tuple of Slabs
        One for all the features together or, in the paper's form, one for each degree.
    """

    model: GaussianMixture
    radius: float
    degree: int
    slabs: tuple[Slabs, ...]

    def sums(self, x: Array, weights: Array) -> tuple[Array, Array]:
        """For each feature, its weighted sum over the rows that count, and their weight."""
        near = self.model.squared_distances(x).min(axis=0) <= self.radius
        return self.sums_of_features(hermite_features(x[near], self.degree), weights[near])

    def sums_of_features(self, features: Array, weights: Array) -> tuple[Array, Array]:
        sums, masses = np.empty((2, features.shape[1]))
        blocks = _blocks(self.model.n_columns, self.degree, separately=len(self.slabs) > 1)
        for block, slabs in zip(blocks, self.slabs, strict=True):
            kept = weights * slabs.keeps(features[:, block])
            sums[block], masses[block] = kept @ features[:, block], kept.sum()
        sums[0] = masses[0] = masses[1]
        return sums, masses


class Round(NamedTuple):
    """The moments of the rows that a filter kept, and that filter."""

    moments: Array
    filter: MomentFilter


class _Sample:
    """Rows and their features, whose covariance is kept from one round to the next."""

    def __init__(
        self,
        x: Array,
        weights: Array,
        model: GaussianMixture,
        degree: int,
        contamination: float,
        literal: bool,
    ) -> None:
        self.degree, self.contamination, self.literal = degree, contamination, literal
        self.farthest = FARTHEST if contamination else np.inf
        self.x, self.weights = x, weights
        usable = model.squared_distances(x).min(axis=0) <= self.farthest
        if not usable.any():
            raise StageError("No row lies near the rough components.")
        self.usable, self.features = usable, hermite_features(x[usable], degree)
        self.blocks = _blocks(x.shape[1], degree, separately=literal)
        self.running = [RunningCovariance(self.features[:, block]) for block in self.blocks]

    def filtered(self, model: GaussianMixture, covariance: Array) -> Round:
        distances = model.squared_distances(self.x).min(axis=0)
        radius = self._radius(distances)
        weights = (self.weights * (distances <= radius))[self.usable]
        try:
            slabs = tuple(
                spectral_filter(z, weights, with_ridge(covariance[block, block]), self.contamination, np.inf)
                for z, block in zip(self.running, self.blocks, strict=True)
            )
        except np.linalg.LinAlgError:
            raise StageError("The predicted covariance of the features is not positive definite.") from None
        fitted = MomentFilter(model, radius, self.degree, slabs)
        return Round(np.divide(*fitted.sums_of_features(self.features, weights)), fitted)

    def refined(self, moments: Array, model: GaussianMixture) -> Round:
        d, degree = model.n_columns, self.degree
        if self.literal:
            extended, slack = fit_recurrence(moments, d, model.n_components).extend(moments, 2 * degree), 1.0
        else:
            model = match_moments(model, moments, self.contamination + self.weights.sum() ** -0.5)
            extended, slack = model.hermite_moments(2 * degree), _slack(self.contamination, degree)
        return self.filtered(model, slack * feature_covariance(extended, d))

    def _radius(self, distances: Array) -> float:
        """The squared distance that no clean row reaches, or a larger one if too many lie beyond that."""
        if self.literal or not self.contamination:
            return self.farthest
        kept = max(1 - BUDGET * self.contamination, 0.5)
        affordable = np.quantile(distances, kept, weights=self.weights, method="inverted_cdf")
        plausible = RADIUS_SLACK * chdtri(self.x.shape[1], min(0.1 / self.weights.sum(), 0.01))
        return float(min(max(plausible, affordable), self.farthest))


def filter_moments(
    x: Array,
    weights: Array,
    model: GaussianMixture,
    covariance: Array,
    contamination: float,
    literal: bool = False,
) -> Round:
    """The means of the Hermite features, filtered down to this covariance or bound on it (LM-7.6, 7.7).

    The paper filters each degree alone. By default one filter serves them all, so that the result is the
    moments of an actual set of rows, and rows implausibly far from `model` are dropped first.
    """
    degree = degree_of(x.shape[1], len(covariance))
    return _Sample(x, weights, model, degree, contamination, literal).filtered(model, covariance)


def refine_moments(
    x: Array,
    weights: Array,
    moments: Array,
    model: GaussianMixture,
    contamination: float,
    literal: bool = False,
) -> Round:
    """One round, which takes an error η ≥ ε in the moments to about √(ε η) (LM-7.8).

    The moments up to degree m predict those up to 2m, which give the covariance to filter by. The paper
    predicts by a recurrence. By default `model` is fitted to the moments, which amplifies noise far less.
    """
    degree = degree_of(x.shape[1], len(moments))
    return _Sample(x, weights, model, degree, contamination, literal).refined(moments, model)


def refinement_rounds(
    x: Array,
    weights: Array,
    rough: GaussianMixture,
    degree: int,
    contamination: float,
    n_rounds: int,
    literal: bool = False,
) -> Iterator[Round]:
    """The one-shot filter under a loose bound, then up to `n_rounds` refinements of it (LM-7.1).

    Examples
    --------
    A hundredth of the rows at 8 shift the mean by 0.08, and hide under a loose bound on the variance:

    >>> rough = GaussianMixture([1], [[0]], [[[1]]])
    >>> x = rough.sample(100_000, 0)
    >>> x[:1000] = 8
    >>> first, *_, last = refinement_rounds(x, np.ones(len(x)), rough, 2, 0.01, n_rounds=3, literal=True)
    >>> np.abs([first.moments[1], last.moments[1]]).round(2).tolist()
    [0.08, 0.0]
    """
    bound = FIRST_SLACK * feature_covariance(rough.hermite_moments(2 * degree), x.shape[1])
    sample = _Sample(x, weights, rough, degree, contamination, literal)
    yield (latest := sample.filtered(rough, bound))
    for _ in range(n_rounds if contamination else 0):
        before = latest.moments
        yield (latest := sample.refined(before, latest.filter.model))
        if (latest.moments - before) ** 2 @ (1 / bound.diagonal().clip(1e-300)) < 1 / weights.sum():
            return


def _slack(contamination: float, degree: int) -> float:
    """Deleting a tail understates the predicted covariance by about this factor, and no cut can undo it."""
    return min(1 + 2 * contamination * np.log(1 / max(contamination, 1e-300)) ** (degree / 2), LATER_SLACK)


def _blocks(n_columns: int, degree: int, separately: bool) -> list[slice]:
    """The features that are filtered together. The constant needs no filter."""
    if not separately:
        return [slice(1, None)]
    return [level(n_columns, t) for t in range(1, degree + 1)]
