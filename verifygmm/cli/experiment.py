"""The experiment behind `verifygmm demo`."""

from typing import Any

import numpy as np
import sklearn.mixture
from scipy.optimize import linear_sum_assignment

from ..arrays import Array
from ..distributions import GaussianMixture, total_variation
from ..mixtures import RobustGaussianMixture
from ..robust import Clump, Contaminated, ManyClumps, MirroredTail, Scatter, strong_contamination
from .printing import aligned

N_ROWS = 5000
SHARES = (0, 0.025, 0.05, 0.075, 0.1)
TRUTH = GaussianMixture(
    weights=np.array([0.4, 0.35, 0.25]),
    means=np.array([[0, 0], [5, 1], [2, 5]]),
    covariances=np.array([[[1, 0.5], [0.5, 1]], [[0.6, -0.4], [-0.4, 1.2]], [[1.5, 0], [0, 0.3]]]),
)
ATTACKS: dict[str, Any] = {
    "clump": Clump(distance=6, spread=0.2, direction=[1, 0.7]),
    "scatter": Scatter(),
    "clumps": ManyClumps(),
    "mirror": MirroredTail(),
}
ROBUST, PLAIN, BAYESIAN = "robust fit", "plain fit (scikit-learn)", "Bayesian fit (scikit-learn)"


class Experiment:
    """A corrupted sample of `TRUTH`, and what two learners make of it."""

    def __init__(self, attack: str, share: float, seed: int) -> None:
        self.attack, self.share, self.seed = attack, share, seed
        self.sample = self._sample(share)
        self.fits = {name: self._fit(name, self.sample.rows, share) for name in (PLAIN, ROBUST)}
        self.errors = {name: total_variation(TRUTH, fit).value for name, fit in self.fits.items()}

    def _sample(self, share: float) -> Contaminated:
        rng = np.random.default_rng(self.seed)
        return strong_contamination(TRUTH.sample(N_ROWS, rng), share, ATTACKS[self.attack], rng)

    def _fit(self, learner: str, x: Array, share: float) -> GaussianMixture:
        shared: dict[str, Any] = {"n_components": TRUTH.n_components, "random_state": self.seed}
        if learner == ROBUST:
            return RobustGaussianMixture(contamination=share, **shared).fit(x).distribution_
        kind = (
            sklearn.mixture.GaussianMixture if learner == PLAIN else sklearn.mixture.BayesianGaussianMixture
        )
        peer = kind(n_init=3, max_iter=500, **shared).fit(x)
        return GaussianMixture(peer.weights_, peer.means_, peer.covariances_)

    def text(self) -> str:
        """The truth and both fits, each component beside the true one that it is nearest to."""
        table = [["", *["weight, mean"] * TRUTH.n_components, "error"], ["truth", *_components(TRUTH), ""]]
        table += [[name, *_components(fit), f"{self.errors[name]:.3f}"] for name, fit in self.fits.items()]
        heading = (
            f"{N_ROWS:,} rows from three Gaussians, {100 * self.share:g}% of them replaced ({self.attack})."
        )
        footing = "The error is the total variation distance from the truth: 0 is perfect and 1 is the worst."
        return "\n".join([heading, "", *aligned(table), "", footing])

    def figure(self) -> Any:
        """Both fits over the rows, and each learner's error at several shares."""
        import matplotlib.pyplot as plt

        from ..plots import plot_errors
        from ..plots.figures import styled
        from ..plots.panels import draw_contours, view

        x, corrupted = self.sample
        limits = np.array([view(column, np.zeros_like(corrupted)) for column in x.T])
        samples = {share: self._sample(share).rows for share in SHARES}
        errors = {
            name: [
                total_variation(TRUTH, self._fit(name, rows, share)).value for share, rows in samples.items()
            ]
            for name in (ROBUST, PLAIN, BAYESIAN)
        }
        with styled():
            figure, panels = plt.subplots(1, 3, figsize=(13.5, 4.8))
            for axes, (name, fit) in zip(panels, self.fits.items(), strict=False):
                draw_contours(axes, fit, x, corrupted, limits, 12)
                axes.set_title(f"{name}: error {self.errors[name]:.3f}")
            labels = ["clean rows", "corrupted rows", "50%, 90%, 99% of the fit"][
                :: 1 if corrupted.any() else 2
            ]
            panels[0].legend(
                panels[0].get_legend_handles_labels()[0],
                labels,
                loc="upper left",
                bbox_to_anchor=(0, -0.14),
                ncols=2,
            )
            plot_errors(SHARES, errors, panels[2])
        return figure


def _components(mixture: GaussianMixture) -> list[str]:
    _, order = linear_sum_assignment(np.linalg.norm(TRUTH.means[:, None] - mixture.means, axis=2))
    return [
        f"{mixture.weights[j]:.0%} ({mixture.means[j, 0]:z.1f}, {mixture.means[j, 1]:z.1f})" for j in order
    ]
