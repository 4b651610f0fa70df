"""The density of one group of rows, and the smoothing that learns it from histograms."""

from .backstop import backstop, backstop_share
from .copula import learn_copula
from .marginal import learn_marginal
from .patch import Patch

__all__ = ["Patch", "backstop", "backstop_share", "learn_copula", "learn_marginal"]
