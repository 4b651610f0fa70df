"""`RobustGaussianMixture`: the learner behind scikit-learn's interface."""

from numbers import Integral
from typing import Any

import numpy as np

from ..arrays import Array, Seed
from ..data import Rows
from ..distributions import GaussianMixture
from ..estimator import MixtureEstimator
from ..outliers import without_hopeless
from .em import assign, n_parameters
from .floors import warn_of_pile_ups
from .groups import coherent_groups
from .learner import learn
from .sample import SAMPLE_ROWS, Sample

MOST_PARAMETERS = 2_000_000


class RobustGaussianMixture(MixtureEstimator):
    """A mixture of Gaussians with full covariances, fitted to rows of which some may be corrupted.

    Rows may have been added, moved or deleted. On clean rows the fit is that of maximum likelihood.
    It costs O(n k d²) in at most 6 passes, and its memory does not grow with n.

    Parameters
    ----------
    n_components : int or "auto"
        "auto" chooses up to 20, by a BIC that gives no credit for modelling corruption.
    contamination : float
        An upper bound on the corrupted share, not a quota. A cluster no heavier than this counts as
        corruption if the other rows support `n_components`, so keep it below half the lightest weight.
    start : GaussianMixture, optional
        A mixture to refine, such as the `distribution_` of an earlier fit.
    random_state : int, Generator or RandomState, optional

    Attributes
    ----------
    distribution_ : GaussianMixture
        Heaviest component first. `weights_`, `means_` and `covariances_` are its parameters.
    corrupted_share_ : float
        The share of the rows that was set aside.
    set_aside_groups_ : tuple of Group
        The `size` and `centre` of each coherent group among them, largest first.
    misfit_ : float
        The further share of the rows that would have to move for the mixture to be right, beyond noise.
        Above about 0.05, the components are not Gaussian or there are too few.
    pile_ups_ : tuple of PileUp
        The values on which rows pile up in a column. They get no spike of density.
    converged_ : bool
    n_iter_ : int
    lower_bound_ : float
        The mean log density of the rows that were kept.

    Examples
    --------
    >>> truth = GaussianMixture([0.6, 0.4], [[0, 0], [6, 6]], [np.eye(2)] * 2)
    >>> x = truth.sample(2000, 0)
    >>> x[:80, 0] = x[:80, 0] / 10 + 40
    >>> x[:80, 1] /= 10
    >>> model = RobustGaussianMixture(2, random_state=0).fit(x)
    >>> (model.means_.round() + 0).tolist(), round(model.corrupted_share_, 3)
    ([[0.0, 0.0], [6.0, 6.0]], 0.04)
    >>> model.set_aside_groups_[0].size
    80
    """

    distribution_: GaussianMixture

    def __init__(
        self,
        n_components: int | str = 1,
        *,
        contamination: float = 0.05,
        start: GaussianMixture | None = None,
        random_state: Seed = None,
    ) -> None:
        self.n_components = n_components
        self.contamination = contamination
        self.start = start
        self.random_state = random_state

    def row_weights(self, X: Any) -> Array:
        """For each row, the probability that it is clean: 1 if the fit keeps it, 0 if it sets it aside.

        Unlike `flag_outliers`, this also marks corruption that hides where the density is high.
        """
        return self._rows(X).map(self._weighting.weights)

    def bic(self, X: Any, sample_weight: Any = None) -> float:
        """The Bayesian information criterion on these rows. It trusts them all, unlike "auto"."""
        rows = self._rows(X, sample_weight)
        return self._criterion(rows, np.log(rows.total_weight))

    def aic(self, X: Any, sample_weight: Any = None) -> float:
        """Akaike's information criterion on these rows."""
        return self._criterion(self._rows(X, sample_weight), 2.0)

    @property
    def precisions_cholesky_(self) -> Array:
        """The upper triangular U_j with U_j U_jᵀ = `precisions_[j]`."""
        return self.distribution_.whiteners.mT.copy()

    @property
    def precisions_(self) -> Array:
        """The inverses of the covariances."""
        return self.precisions_cholesky_ @ self.precisions_cholesky_.mT

    def _check_parameters(self, n_columns: int) -> None:
        k: Any = self.n_components
        is_count = isinstance(k, Integral) and not isinstance(k, bool) and int(k) >= 1
        if not (is_count or (isinstance(k, str) and k == "auto")):
            raise ValueError(f"n_components must be a whole number of at least 1 or 'auto', not {k!r}.")
        if n_parameters(k if is_count else 1, n_columns) > MOST_PARAMETERS:
            raise ValueError(
                f"n_components={k} in {n_columns} columns is over {MOST_PARAMETERS:,} parameters."
            )
        if self.start is not None and not isinstance(self.start, GaussianMixture):
            raise ValueError("start must be a verifygmm.GaussianMixture, such as a fit's distribution_.")
        if self.start is not None and self.start.means.shape != (k, n_columns):
            raise ValueError(
                f"start has {self.start.n_components} components in {self.start.n_columns} columns, "
                f"but n_components is {k!r} and X has {n_columns}."
            )

    def _fit(self, rows: Rows, rng: np.random.Generator) -> None:
        sample = Sample.draw(rows, SAMPLE_ROWS, self.contamination, rng)
        k = None if self.n_components == "auto" else int(self.n_components)
        outcome, self._weighting, self.corrupted_share_, self.misfit_ = learn(
            rows, sample, k, self.start, rng
        )
        mixture, self.n_iter_, self.converged_ = outcome
        self.distribution_ = mixture.heaviest_first()
        self._n_rows = sample.population

        kept = self._weighting.weights(sample.x)
        self.lower_bound_ = float(np.average(mixture.log_density(sample.x), weights=kept * sample.weights))
        self.set_aside_groups_ = coherent_groups(sample.reweighted(1 - kept), mixture, rng)
        self.pile_ups_ = sample.floors.pile_ups
        warn_of_pile_ups(self.pile_ups_, rows.labels)

    def _reference_scores(self, x: Array, weights: Array) -> tuple[Array, Array]:
        """Each row's log density as if the fit had left it out, which is what a new row would meet."""
        mixture = self.distribution_
        log_density, responsibilities, distances = assign(mixture, x)
        owners, each = responsibilities.argmax(axis=0), np.arange(len(x))
        distances, pull = distances[owners, each], responsibilities[owners, each] * self._weighting.weights(x)
        leverages = np.minimum(pull * (1 + distances) / (mixture.weights[owners] * self._n_rows + 1), 0.9)
        left_out = log_density - (distances * leverages / (1 - leverages) + np.log1p(-leverages)) / 2
        return without_hopeless(left_out, weights, x.shape[1], self.contamination)

    def _criterion(self, rows: Rows, price: float) -> float:
        n_free = n_parameters(*self.means_.shape) - 1
        return float(price * n_free - 2 * rows.total_weight * self.score(rows))
