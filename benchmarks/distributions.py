"""Hermite features, distributions and total variation."""

from collections.abc import Iterator

import numpy as np
import sklearn.mixture
from numpy.polynomial.hermite_e import hermevander
from scipy.special import factorial

from verifygmm import (
    GaussianMixture,
    PolynomialGaussianMixture,
    hermite_features,
    hermite_moments,
    total_variation,
)
from verifygmm.hermite import multi_indices, n_features

from .timing import Timing, main, seconds


def random_mixture(k: int, d: int, seed: int = 0) -> GaussianMixture:
    """Tilted components, a few standard deviations apart."""
    rng = np.random.default_rng(seed)
    roots = np.eye(d) + 0.4 * rng.normal(size=(k, d, d)) / np.sqrt(d)
    return GaussianMixture(
        rng.dirichlet(np.full(k, 20)), 8 * rng.normal(size=(k, d)) / np.sqrt(d), roots @ roots.mT
    )


def numpy_moments(x: np.ndarray, degree: int) -> list[float]:
    """Products of `hermevander`'s columns, laid out to be contiguous, without the factors that are 1."""
    table = (hermevander(x.T, degree) / np.sqrt(factorial(np.arange(degree + 1)))).transpose(0, 2, 1).copy()
    means = [1.0]
    for alpha in multi_indices(x.shape[1], degree)[1:]:
        product, *others = (table[column, power] for column, power in enumerate(alpha) if power)
        for factor in others:
            product = product * factor
        means.append(product.mean())
    return means


def _hermite(n: int, d: int, degree: int) -> Iterator[Timing]:
    x, size = np.random.default_rng(0).normal(size=(n, d)), f"n={n:,}, d={d}, degree {degree}"
    ours, peer = seconds(lambda: hermite_moments(x, degree)), seconds(lambda: numpy_moments(x, degree))
    yield Timing("hermite_moments", size, ours, "NumPy hermevander", peer)
    if n * n_features(d, degree) < 1e8:
        yield Timing("hermite_features", size, seconds(lambda: hermite_features(x, degree)))


def _gaussians(n: int, d: int, k: int) -> Iterator[Timing]:
    mixture, size = random_mixture(k, d), f"n={n:,}, d={d}, k={k}"
    x = mixture.sample(n, 0)
    peer = sklearn.mixture.GaussianMixture(k, random_state=0).fit(x[:2000])
    for name, ours, theirs in [
        ("log_density", lambda: mixture.log_density(x), lambda: peer.score_samples(x)),
        ("sample", lambda: mixture.sample(n), lambda: peer.sample(n)),
    ]:
        yield Timing(f"GaussianMixture.{name}", size, seconds(ours), "scikit-learn", seconds(theirs))
    other = random_mixture(k, d, seed=1)
    yield Timing("total_variation", size, seconds(lambda: total_variation(mixture, other, n)))


def _polynomials(n: int, d: int, degree: int) -> Iterator[Timing]:
    gaussians, size = random_mixture(3, d), f"n={n:,}, d={d}, k=3, degree {degree}"
    coefficients = np.zeros((3, n_features(d, degree)))
    coefficients[:, 0], coefficients[:, -1] = gaussians.weights, 0.01 * gaussians.weights
    mixture = PolynomialGaussianMixture(gaussians.means, gaussians.covariances, coefficients)
    x = mixture.sample(n, 0)
    yield Timing("PolynomialGaussianMixture.log_density", size, seconds(lambda: mixture.log_density(x)))
    yield Timing("PolynomialGaussianMixture.sample", size, seconds(lambda: mixture.sample(n)))
    yield Timing(
        "PolynomialGaussianMixture.hermite_moments", size, seconds(lambda: mixture.hermite_moments(degree))
    )


def timings(large: bool) -> Iterator[Timing]:
    for case in [
        (1000, 2, 4),
        (100_000, 5, 6),
        *[(1_000_000, 5, 6), (100_000, 20, 3), (1_000_000, 1, 40)] * large,
    ]:
        yield from _hermite(*case)
    for case in [(2000, 2, 3), *[(1_000_000, 10, 5), (100_000, 40, 3)] * large]:
        yield from _gaussians(*case)
    for case in [(2000, 2, 4), *[(1_000_000, 2, 8), (100_000, 10, 4)] * large]:
        yield from _polynomials(*case)


if __name__ == "__main__":
    main(timings)
