import tracemalloc

import numpy as np
import pandas as pd
import pytest
from threadpoolctl import threadpool_limits

from verifygmm.data import Rows


def moments(x, weights):
    return weights.sum(), weights @ x


@pytest.fixture(scope="module")
def x():
    return np.random.default_rng(0).normal(size=(150_000, 2))


def test_weights_are_repeated_rows(x):
    counts = np.random.default_rng(1).integers(0, 3, len(x)) * (np.arange(len(x)) > 70_000)
    total, sums = Rows(x, counts).reduce(moments)
    assert total == counts.sum()
    np.testing.assert_allclose(sums, x.repeat(counts, axis=0).sum(axis=0))


def test_the_number_of_threads_changes_no_bit(x):
    results = []
    for threads in (1, 2):
        with threadpool_limits(threads):
            results.append((Rows(x).reduce(moments)[1], Rows(x).map(lambda block: 2 * block)))
    np.testing.assert_array_equal(results[0][0], results[1][0])
    np.testing.assert_array_equal(results[1][1], 2 * x)


def test_a_memory_map_is_never_copied(tmp_path):
    np.save(tmp_path / "x.npy", np.ones((2_000_000, 2), dtype=np.float32))
    tracemalloc.start()
    rows = Rows(np.load(tmp_path / "x.npy", mmap_mode="r"))
    total, _ = rows.reduce(moments)
    rows.subsample(1000, np.random.default_rng(0))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert total == 2_000_000
    assert peak < 2_000_000


def test_a_subsample_is_uniform_over_sorted_rows():
    x, weights = Rows(np.arange(200_000)).subsample(4000, np.random.default_rng(0))
    assert len(np.unique(x)) == weights.sum() == 4000
    assert x.mean() == pytest.approx(100_000, rel=0.04)


def test_a_subsample_keeps_the_few_rows_that_hold_the_weight():
    counts = np.where(np.arange(100_000) < 10, 10_000, 1)
    x, weights = Rows(np.arange(100_000), counts).subsample(2000, np.random.default_rng(0))
    assert len(x) <= 2000
    assert weights[x[:, 0] < 10].sum() / weights.sum() == pytest.approx(0.5, abs=0.04)


@pytest.mark.parametrize(
    ("table", "weights", "message"),
    [
        (np.zeros((0, 2)), None, "no rows"),
        (np.zeros((2, 2, 2)), None, "shape"),
        (np.ones((2, 1), dtype=complex), None, "real numbers"),
        (pd.DataFrame({"a": [1, 2], "name": ["x", "y"]}), None, "name"),
        (pd.DataFrame({"a": [1.0, 2.0], "b": pd.array([1, None])}), None, "NaN in row 1 .* column 'b'"),
        (np.ones((2, 1)), [1], "has 2 rows"),
        (np.ones((2, 1)), [1, -1], "-1.0 in row 1"),
        (np.ones((2, 1)), [0, 0], "weight is zero"),
    ],
)
def test_bad_input_is_named(table, weights, message):
    with pytest.raises(ValueError, match=message):
        Rows(table, weights)
