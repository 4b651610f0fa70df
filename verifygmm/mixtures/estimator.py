"""The estimator that people import."""

import numpy as np

from ..arrays import Seed
from ..data import Rows
from ..estimator import MixtureEstimator
from .candidates import search, search_size
from .filter import Refinement
from .sample import Sample


class RobustGaussianMixture(MixtureEstimator):
    def __init__(
        self, n_components: int | str = 1, *, contamination: float = 0.05, random_state: Seed = None
    ) -> None:
        self.n_components = n_components
        self.contamination = contamination
        self.random_state = random_state

    def _fit(self, rows: Rows, rng: np.random.Generator) -> None:
        k = None if self.n_components == "auto" else int(self.n_components)
        sample = Sample.draw(rows, 65536, self.contamination, rng)
        small = sample.thinned(search_size(k, rows.n_columns), rng)
        mixture = search(small, k, rng)[0]
        refinement = Refinement(sample, rng)
        mixture = refinement.finish(rows, refinement.run(mixture))
        self.corrupted_share_ = float(
            1 - np.average(refinement.filter.row_weights(mixture, sample.x), weights=sample.weights)
        )
        self.misfit_ = 0.0
        self.pile_ups_ = sample.floors.pile_ups
        self.distribution_ = mixture.heaviest_first()
