from .candidates import candidate_mixtures as candidate_mixtures
from .estimator import RobustGaussianMixture as RobustGaussianMixture
from .groups import Group as Group
