"""The parts that the robust learners share: corruption, filtering and selection."""

from .adversaries import Adaptive, Clump, DeletedTail, ManyClumps, MirroredTail, Scatter
from .contamination import Adversary, Contaminated, huber_contamination, strong_contamination
from .estimates import robust_covariance, robust_mean
from .filtering import Slabs, spectral_filter
from .selection import Selection, select_density

__all__ = [
    "Adaptive",
    "Adversary",
    "Clump",
    "Contaminated",
    "DeletedTail",
    "ManyClumps",
    "MirroredTail",
    "Scatter",
    "Selection",
    "Slabs",
    "huber_contamination",
    "robust_covariance",
    "robust_mean",
    "select_density",
    "spectral_filter",
    "strong_contamination",
]
