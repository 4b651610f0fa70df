"""Accuracy under attack, and what the fit reports about the rows."""

from functools import cache

import numpy as np
import pytest

from verifygmm import GaussianMixture, RobustGaussianMixture
from verifygmm.data import Rows
from verifygmm.distributions import total_variation
from verifygmm.robust import Clump, DeletedTail, ManyClumps, MirroredTail, Scatter, strong_contamination

EPSILON = 0.05
THIN = np.diag([0.1, 1, 1, 1, 1, 1])
MIXTURES = {
    "separate": GaussianMixture(
        [0.45, 0.3, 0.25], [[0, 0], [6, 1], [2, 6]], [np.eye(2), [[2, 1], [1, 1]], np.eye(2)]
    ),
    "thin": GaussianMixture([0.5, 0.5], [np.eye(6)[0], -np.eye(6)[0]], [THIN, THIN]),
    "concentric": GaussianMixture(
        [0.5, 0.5], np.zeros((2, 4)), [np.diag([4, 1, 4, 1]), np.diag([0.5, 5, 1, 3])]
    ),
}
ATTACKS = {  # each with the error that it may add, in units of EPSILON
    "far": (Clump(100), 0.1),
    "scatter": (Scatter(), 0.2),
    "spike": (Clump(2, 0.05), 0.5),
    "repeated row": (Clump(1.5, 0), 0.5),
    "many clumps": (ManyClumps(), 0.5),
    "deleted tail": (DeletedTail(), 0.7),
    "mirrored tail": (MirroredTail(), 0.7),
}
pytestmark = pytest.mark.filterwarnings("ignore:Rows pile up")


def fit(x, k, contamination=EPSILON):
    return RobustGaussianMixture(k, contamination=contamination, random_state=0).fit(x)


def error(model, truth):
    return total_variation(model.distribution_, truth, 20_000).value


@cache
def clean(name):
    """Rows, and the error of maximum likelihood on them from the truth."""
    truth = MIXTURES[name]
    x = truth.sample(15_000, 0)
    return x, error(RobustGaussianMixture(truth.n_components, contamination=0, start=truth).fit(x), truth)


@pytest.mark.parametrize("name", MIXTURES)
def test_clean_rows_cost_nothing(name):
    (x, floor), truth = clean(name), MIXTURES[name]
    model = fit(x, truth.n_components)
    assert error(model, truth) < floor + 0.05 * EPSILON
    assert model.corrupted_share_ < 1e-3 and model.misfit_ < 0.01 and not model.set_aside_groups_


@pytest.mark.parametrize("weighted", [False, True])
def test_copies_of_every_row_are_neither_corruption_nor_components(weighted):
    x = np.vstack([clean("separate")[0][:1000], np.random.default_rng(0).normal(50, 0.5, (20, 2))])
    rows, weights = (x, np.full(len(x), 10)) if weighted else (x.repeat(10, axis=0), None)
    model = RobustGaussianMixture("auto", random_state=0).fit(rows, sample_weight=weights)
    assert len(model.weights_) == 3
    assert model.corrupted_share_ == pytest.approx(20 / 1020, abs=0.002)
    assert [group.size for group in model.set_aside_groups_] == [200]


def test_one_row_with_most_of_the_weight_leaves_the_other_clusters_their_shape():
    rng = np.random.default_rng(0)
    x = np.vstack([np.zeros((1200, 2)), rng.normal(9, 1, (400, 2)), rng.normal(17, 1, (400, 2))])
    model = fit(x, 3)
    assert np.sort(model.means_[1:, 0]) == pytest.approx([9, 17], abs=0.3)
    assert model.covariances_[1:, 0, 0] == pytest.approx([1, 1], abs=0.3)


def test_copies_beyond_the_subsample_count_in_full():
    x = clean("separate")[0]
    once, often = fit(x, 3), fit(x.repeat(8, axis=0), 3)
    assert often.corrupted_share_ < 1e-3 and error(often, once.distribution_) < 0.002


@pytest.mark.parametrize("attack", ATTACKS)
@pytest.mark.parametrize("name", MIXTURES)
def test_an_attack_adds_less_than_its_share(name, attack):
    (x, floor), truth, (adversary, allowed) = clean(name), MIXTURES[name], ATTACKS[attack]
    corrupted = strong_contamination(x, EPSILON, adversary, 1).rows
    model = fit(corrupted, truth.n_components)
    assert error(model, truth) < floor + allowed * EPSILON
    assert 1 - model.row_weights(corrupted).mean() == pytest.approx(model.corrupted_share_)
    assert model.corrupted_share_ <= EPSILON + 1e-9


@pytest.mark.parametrize("seed", [2, 3, 7])
def test_overlapping_components_do_not_bend_to_a_mirrored_tail(seed):
    shapes = [np.diag([1.5, 0.6, 1]), np.diag([0.6, 1.5, 0.7])]
    truth = GaussianMixture([0.6, 0.4], [[0, 0, 0], [1.2, 0.5, 0]], shapes)
    corrupted = strong_contamination(truth.sample(30_000, 0), 0.1, MirroredTail(), seed).rows
    assert error(fit(corrupted, 2, contamination=0.1), truth) < 0.1


def test_many_clumps_are_found_in_many_columns():
    truth = GaussianMixture([1], np.zeros((1, 20)), [np.eye(20)])
    x = truth.sample(20_000, 0)
    corrupted = strong_contamination(x, EPSILON, ManyClumps(15, distance=4.5), 1).rows
    assert error(fit(corrupted, 1), truth) < error(fit(x, 1), truth) + 0.01


@pytest.mark.parametrize("attack", ["far", "spike", "deleted tail"])
def test_corruption_earns_no_component(attack):
    corrupted = strong_contamination(clean("separate")[0], EPSILON, ATTACKS[attack][0], 1).rows
    assert len(fit(corrupted, "auto").weights_) == 3


@pytest.mark.parametrize("spread", [1, 0.02])
def test_a_cluster_heavier_than_the_bound_is_kept(spread):
    x = clean("separate")[0].copy()
    x[:1050] = np.random.default_rng(0).normal([-5 * spread, 2], spread, (1050, 2))
    model = fit(x, "auto")
    assert model.weights_[3:] == pytest.approx([0.07], abs=0.005)


def test_twelve_components_with_light_ones():
    means = 7 * np.array([divmod(j, 4) for j in range(12)])
    truth = GaussianMixture([0.02] * 4 + [0.115] * 8, means, [np.eye(2)] * 12)
    x = strong_contamination(truth.sample(20_000, 0), 0.01, Clump(30, 0.1), 1).rows
    assert error(fit(x, 12, contamination=0.01), truth) < 0.03


def test_fifty_rows_with_a_masking_group():
    x = np.random.default_rng(0).standard_normal((50, 3))
    x[:10] += 8
    model = fit(x, 1, contamination=0.25)
    assert np.flatnonzero(model.row_weights(x) < 0.5).tolist() == list(range(10))
    assert [group.size for group in model.set_aside_groups_] == [10]


def test_skewed_rows_are_misfit_and_only_a_planted_group_is_corruption():
    x = np.random.default_rng(0).lognormal(0, 0.6, (5000, 2))
    assert fit(x, 1).corrupted_share_ < 0.002
    x[:150] = x[:150] / 20 + 15
    model = fit(x, 1)
    assert model.misfit_ > 0.15
    assert model.corrupted_share_ == pytest.approx(0.03, abs=0.002)
    assert model.covariances_[0] == pytest.approx(np.cov(x[150:].T), abs=0.05)


def test_false_alarms_hold_for_new_rows_when_columns_are_many():
    truth = GaussianMixture([1], np.zeros((1, 30)), [np.eye(30)])
    model = fit(truth.sample(400, 0), 1)
    assert model.flag_outliers(truth.sample(20_000, 1), 0.05).mean() == pytest.approx(0.05, abs=0.02)


def test_rows_beyond_the_sample_count_in_a_few_passes():
    truth = GaussianMixture([0.6, 0.4], [[0, 0], [1.5, 0]], [np.eye(2), np.diag([0.6, 2])])
    x = truth.sample(400_000, 0)
    best = RobustGaussianMixture(2, contamination=0, start=truth).fit(x[16_001:])
    x[:16_000] += 50  # all in one place, as if in one file
    x[16_000] = 1e9  # too rare for the sample to see
    rows = Rows(x)
    model = fit(rows, 2)
    assert rows.passes <= 5
    assert model.corrupted_share_ == pytest.approx(16_001 / 400_000, abs=1e-5)
    assert error(model, best.distribution_) < 0.001


@pytest.mark.parametrize(("n_far", "set_aside"), [(780, 0.052), (1200, 0)])
def test_far_rows_may_overrun_the_bound_only_by_chance(n_far, set_aside):
    x = clean("separate")[0].copy()
    x[:n_far] = np.random.default_rng(0).normal(50, 1, (n_far, 2))
    assert fit(x, 3).corrupted_share_ == pytest.approx(set_aside, abs=1e-3)
