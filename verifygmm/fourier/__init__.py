"""Densities of any shape in up to six dimensions, from low-pass filtered cosine series.

`estimator` is the way in. `cleaning` removes the ties from the rows, `regions` cuts them into separate groups
(each behind a `fence`, in a `frame` of its own), and `learner` counts each group in `cells`, corrects a
parametric `start` by `shrinkage`, and returns a `distribution` of `marginal`s and `copula`s.
The subpackage `paper` holds De, Long and Servedio's procedures as they state them.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
