from . import paper as paper
from .distribution import FourierDistribution as FourierDistribution
from .estimator import FourierDensity as FourierDensity
