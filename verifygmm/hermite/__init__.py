"""The orthonormal Hermite basis h_α = He_α / √α!, on data and under Gaussians."""

from .expansion import hermite_expansion
from .features import hermite_features, hermite_moments, hermite_sums, hermite_values
from .indices import degree_of, multi_indices, n_features, positions

__all__ = [
    "degree_of",
    "hermite_expansion",
    "hermite_features",
    "hermite_moments",
    "hermite_sums",
    "hermite_values",
    "multi_indices",
    "n_features",
    "positions",
]
