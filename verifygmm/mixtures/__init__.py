"""Gaussian mixtures fitted to corrupted rows: the candidate list, the filter and the estimator.

`learner` runs the stages, and `estimator` gives them scikit-learn's interface:

1. `candidates`, by `growth`, `splitting` and `shrinking`.
2. `repair`, which finds `probes` by `pursuit`, judges their `histograms`, and yields one of the `filters`.
3. `misfit`, which yields the other for data that is not Gaussian.
4. `passes`, over all rows.

Beneath them, `sample` holds the rows that they iterate on, with `em`, `convergence`, `tails`, `floors` and
`copies`.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
