import numpy as np
import pytest
from scipy.special import ndtr

from verifygmm import GaussianMixture
from verifygmm.data import Rows
from verifygmm.robust import MirroredTail, select_density, strong_contamination


def normal(mean):
    return GaussianMixture([1], [[mean]], [[[1]]])


class Uniform:
    def __init__(self, width):
        self.width = width

    def log_density(self, x):
        return np.where((x[:, 0] >= 0) & (x[:, 0] <= self.width), -np.log(self.width), -np.inf)

    def sample(self, n, random_state=None):
        return np.random.default_rng(random_state).uniform(0, self.width, (n, 1))


def test_a_wrong_candidate_is_off_by_its_total_variation():
    rows = Rows(normal(0).sample(40_000, 0))
    winner, discrepancies = select_density([normal(1), normal(0)], rows, random_state=0)
    assert (winner, rows.passes) == (1, 2)
    np.testing.assert_allclose(discrepancies, [2 * ndtr(0.5) - 1, 0], atol=0.01)


def test_allowing_for_corruption_keeps_the_preferred_candidate():
    rows = strong_contamination(normal(0).sample(20_000, 0), 0.05, MirroredTail([1])).rows
    candidates = [normal(0), normal(0.15)]
    assert select_density(candidates, rows, random_state=0).winner == 1
    assert select_density(candidates, rows, contamination=0.06, random_state=0).winner == 0


def test_candidates_may_vanish_where_the_rows_are():
    rows = np.vstack([Uniform(2).sample(3000, 0), np.full((100, 1), 50)])
    assert select_density([Uniform(1), Uniform(2), Uniform(3)], rows, random_state=0).winner == 1


def test_weights_decide():
    rows = np.vstack([normal(0).sample(500, 0), normal(3).sample(500, 1)])
    weights = np.repeat([1, 20], 500)
    assert select_density([normal(0), normal(3)], rows, sample_weight=weights, random_state=0).winner == 1


def test_bad_input_is_named():
    with pytest.raises(ValueError, match="no candidates"):
        select_density([], np.zeros((5, 1)))
    with pytest.raises(ValueError, match="needs log_density and sample"):
        select_density([normal(0), object()], np.zeros((5, 1)))
    with pytest.raises(ValueError, match=r"shape \(n, 2\)"):
        select_density([normal(0), normal(1)], np.zeros((5, 2)))
