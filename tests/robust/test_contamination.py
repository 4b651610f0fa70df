import numpy as np
import pytest
from sklearn import mixture

from verifygmm import GaussianMixture
from verifygmm.robust import (
    Adaptive,
    Clump,
    DeletedTail,
    ManyClumps,
    MirroredTail,
    Scatter,
    huber_contamination,
    strong_contamination,
)

X = np.random.default_rng(0).standard_normal((100, 2)) * [1, 50]
ADVERSARIES = [Clump(), ManyClumps(50), Scatter(), MirroredTail(), DeletedTail(), Adaptive(np.mean)]


@pytest.mark.parametrize("adversary", ADVERSARIES, ids=lambda adversary: type(adversary).__name__)
def test_an_adversary_replaces_its_share_of_a_copy(adversary):
    before = X.copy()
    rows, corrupted = strong_contamination(X, 0.29, adversary, 1)
    assert corrupted.sum() == 29
    np.testing.assert_array_equal((rows != X).any(axis=1), corrupted)
    np.testing.assert_array_equal(X, before)
    np.testing.assert_array_equal(rows, strong_contamination(X, 0.29, adversary, 1).rows)
    assert not strong_contamination(X, 0, adversary).corrupted.any()


def test_a_clump_lies_at_its_distance_in_standard_deviations():
    rows, corrupted = strong_contamination(X, 0.1, Clump(7, 0, direction=[0, 1], deletes_tail=True))
    gap = rows[corrupted][0] - X.mean(axis=0)
    np.testing.assert_allclose([gap[0], gap @ np.linalg.solve(np.cov(X.T), gap)], [0, 49], atol=1e-9)
    assert X[corrupted, 1].mean() < -50


def test_the_adaptive_adversary_fits_its_attack_to_the_estimator():
    def planted_distance(estimator):
        rows, corrupted = strong_contamination(X[:, :1], 0.1, Adaptive(estimator), 0)
        return np.abs(rows[corrupted]).mean()

    assert planted_distance(lambda x: x[np.abs(x) < 4].mean()) < 4
    assert planted_distance(model := mixture.GaussianMixture()) > 50
    assert not hasattr(model, "means_")


def test_huber_corrupts_rows_independently():
    noise = GaussianMixture([1], [[0]], [[[1]]])
    counts = [huber_contamination(np.zeros(400), 0.25, noise, seed).corrupted.sum() for seed in range(200)]
    np.testing.assert_allclose([np.mean(counts), np.std(counts)], [100, 75**0.5], atol=2)


def test_an_adversary_cannot_exceed_its_share():
    with pytest.raises(ValueError, match="may replace only 10"):
        strong_contamination(X, 0.1, lambda x, count, rng: (np.arange(count + 1), x[: count + 1]))
