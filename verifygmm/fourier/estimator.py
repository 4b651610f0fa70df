"""The scikit-learn estimator."""

from typing import Any, Literal

import numpy as np

from ..arrays import Array, Seed
from ..data import Rows
from ..estimator import DensityEstimator
from . import paper
from .cleaning import Cleaning
from .copies import equally_weighted
from .distribution import FourierDistribution
from .learner import SAMPLE_ROWS, learn_patches

MOST_COLUMNS = 6
TIE_ROWS = 4096  # enough to find rounding and pile-ups
FEW_ROWS = 100  # for each column and patch; up to here, the flags are calibrated on draws
DRAWS = 2048


class FourierDensity(DensityEstimator):
    """A density of any shape in 1 to 6 dimensions, learned from contaminated rows with nothing to tune.

    It is De, Long and Servedio's low-pass filtered Fourier series, with the filter chosen place by place from
    the data. Beyond a bounded subsample, a fit costs one pass of O(n d²), in bounded memory.

    Parameters
    ----------
    contamination : float
        An upper bound on the corrupted share of the rows. It is no quota: clean rows are kept.
    bounds : pair, or one pair for each column, optional
        The (lowest, highest) possible value, with None for no limit. No mass lies outside.
    method : "adaptive" or "paper"
        "paper" runs `verifygmm.fourier.paper.learn_density` on a subsample, in at most 3 dimensions. Its
        `distribution_` can only be evaluated and sampled, and is zero in places.
    random_state : int, Generator or RandomState, optional

    Attributes
    ----------
    distribution_ : FourierDistribution
        With marginals, values on a grid, and in one dimension `cdf` and `quantile`.
    pile_ups_ : tuple of PileUp
        Values that hold too many rows for any density, such as an instrument's limit. They are set aside.
    corrupted_share_ : float
        The share of the rows that was set aside: far out, in a dense clump, out of bounds or on a pile-up.

    Examples
    --------
    >>> x = np.random.default_rng(0).random((100_000, 1))
    >>> x[:3000] += 50
    >>> model = FourierDensity(random_state=0).fit(x)
    >>> np.exp(model.score_samples([[0.001], [0.5], [50.5]])).round(1).tolist()
    [1.0, 1.0, 0.0]
    >>> round(model.corrupted_share_, 3)
    0.03
    """

    def __init__(
        self,
        *,
        contamination: float = 0.05,
        bounds: Any = None,
        method: Literal["adaptive", "paper"] = "adaptive",
        random_state: Seed = None,
    ) -> None:
        self.contamination = contamination
        self.bounds = bounds
        self.method = method
        self.random_state = random_state

    def _check_parameters(self, n_columns: int) -> None:
        if n_columns > MOST_COLUMNS:
            raise ValueError(
                f"FourierDensity takes at most {MOST_COLUMNS} columns, not {n_columns}: past that no sample "
                "determines a density of free shape. Use RobustGaussianMixture, or choose fewer columns."
            )
        if self.method not in ("adaptive", "paper"):
            raise ValueError(f"method must be 'adaptive' or 'paper', not {self.method!r}.")
        if np.isfinite(_as_box(self.bounds, n_columns)).any() and self.method == "paper":
            raise ValueError("The paper's method takes no bounds.")

    def _fit(self, rows: Rows, rng: np.random.Generator) -> None:
        if self.method == "paper":
            x = rng.permutation(equally_weighted(*rows.subsample(SAMPLE_ROWS, rng), SAMPLE_ROWS))
            self.distribution_ = paper.learn_density(x, contamination=self.contamination, random_state=rng)
            return
        bounds = _as_box(self.bounds, rows.n_columns)
        clean = Cleaning.from_sample(*rows.subsample(TIE_ROWS, rng), bounds, rng)
        shares, patches = learn_patches(rows, clean, self.contamination, rng)
        self.distribution_ = FourierDistribution(shares / shares.sum(), patches, bounds)
        self.pile_ups_ = clean.pile_ups
        self.corrupted_share_ = max(0.0, float(1 - shares.sum()))

    def _reference_scores(self, x: Array, weights: Array) -> tuple[Array, Array]:
        """A small table's own rows score better than new ones would, and draws from its fit do not."""
        if self.method == "adaptive" and weights.sum() <= FEW_ROWS * x.shape[1] * len(
            self.distribution_.patches
        ):
            x, weights = self.distribution_.sample(DRAWS, random_state=0), np.ones(DRAWS)
        return super()._reference_scores(x, weights)


def _as_box(bounds: Any, n_columns: int) -> Array:
    """Bounds as an array of shape (d, 2), infinite where there is none."""
    expected = f"bounds must be (low, high) with low < high, or {n_columns} such pairs, not {bounds!r}."
    try:
        box = np.broadcast_to(np.array(bounds, dtype=float), (n_columns, 2))
    except (TypeError, ValueError):
        raise ValueError(expected) from None
    box = np.where(np.isnan(box), [-np.inf, np.inf], box)
    if not (box[:, 0] < box[:, 1]).all():
        raise ValueError(expected)
    return box
