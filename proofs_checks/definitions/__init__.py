"""The definitions of Liu and Moitra's paper, for use in hypotheses.

Each function finds the best parameter with which its argument meets the definition, so a hypothesis
is a comparison with the result. A mixture is a `symbolic.Mixture` or a `verifygmm.GaussianMixture`.
"""

from .mixtures import RegularForm, balance, connected_parts, parameter_distance, regular_form, tightness
from .polynomials import Simplicity, simplicity
from .stable_sets import stability

__all__ = [
    "RegularForm",
    "Simplicity",
    "balance",
    "connected_parts",
    "parameter_distance",
    "regular_form",
    "simplicity",
    "stability",
    "tightness",
]
