"""Densities of any shape in up to six dimensions, from low-pass filtered cosine series.

`estimator` is the way in, and `learner` runs the steps. `cleaning` removes ties. `regions` sets outliers
aside, groups the other rows and gives each group a `frame`. `binning` counts the rows, and `patches` turns
each group's counts into a part of the `distribution`.

The subpackage `paper` holds De, Long and Servedio's procedures as they state them.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
