"""What a fit keeps of each stage, as `stages_`."""

from typing import NamedTuple

from ..arrays import Array
from ..distributions import GaussianMixture, PolynomialGaussianMixture
from .overlap import Partition


class Cluster(NamedTuple):
    """The rows of some `members` of the rough mixture at position `rough`.

    Their moments are in regular form: after each of the `rounds` on the subsample, then on all rows.
    The Gaussians `matched` to those moments are in the rows' own coordinates.
    """

    rough: int
    members: tuple[int, ...]
    rounds: Array
    moments: Array
    kept_share: float
    matched: GaussianMixture


class Candidate(NamedTuple):
    """A density in the tournament, where it came from, and the share of the rows that its filters removed."""

    stage: str
    rough: int
    partition: Partition
    set_aside: float
    density: PolynomialGaussianMixture


class Stages(NamedTuple):
    """The record of a fit.

    Attributes
    ----------
    rough : tuple of GaussianMixture
    clusters : tuple of Cluster
    candidates : tuple of Candidate
    discrepancies : array
        How far the rows contradict each candidate.
    winner : int
    failures : tuple of str
        Why any candidate is missing.
    """

    rough: tuple[GaussianMixture, ...]
    clusters: tuple[Cluster, ...]
    candidates: tuple[Candidate, ...]
    discrepancies: Array
    winner: int
    failures: tuple[str, ...]
