"""Timings of the shared robust parts. The peer is scikit-learn's minimum covariance determinant."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from sklearn.covariance import MinCovDet

from benchmarks.timing import Timing, main, seconds
from verifygmm import GaussianMixture
from verifygmm.robust import (
    Adaptive,
    Clump,
    huber_contamination,
    robust_covariance,
    robust_mean,
    select_density,
    strong_contamination,
)

PEER_ROWS = 20_000  # beyond this the peer takes minutes


def timings(large: bool) -> Iterator[Timing]:
    for n, d in [(2000, 5), (20_000, 20), *[(1_000_000, 10), (100_000, 100)] * large]:
        size, x = f"{n:,} × {d}", np.random.default_rng(0).standard_normal((n, d))
        candidates = [GaussianMixture([1], [np.full(d, shift)], [np.eye(d)]) for shift in np.arange(8) / 20]
        rows = strong_contamination(x, 0.05, Clump(d**0.5, 0.3), 0).rows
        features = {
            "strong_contamination": partial(strong_contamination, x, 0.05, Clump()),
            "strong_contamination, adaptive": partial(strong_contamination, x, 0.05, Adaptive(np.mean)),
            "huber_contamination": partial(huber_contamination, x, 0.05, candidates[-1]),
            "robust_mean, known covariance": partial(robust_mean, rows, covariance=1),
            "select_density, 8 candidates": partial(select_density, candidates, rows),
        }
        for name, work in features.items():
            yield Timing(name, size, seconds(work))
        peer = ("MinCovDet", seconds(partial(MinCovDet(random_state=0).fit, rows))) if n <= PEER_ROWS else ()
        yield Timing("robust_covariance", size, seconds(partial(robust_covariance, rows)), *peer)


if __name__ == "__main__":
    main(timings)
