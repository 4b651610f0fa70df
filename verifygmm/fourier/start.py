"""A parametric first guess at one coordinate's histogram, which the Fourier series then corrects."""

import numpy as np

from ..arrays import Array

MAX_STEPS = 20


def parametric_start(counts: Array, edges: Array) -> Array:
    """The expected counts under the best of a few log-linear families, by penalised likelihood.

    The coordinate should be centred and of about unit spread. Costs O(cells).

    Examples
    --------
    >>> parametric_start(np.array([9.0, 12, 8, 11]), np.arange(5.0)).round().tolist()
    [10.0, 10.0, 10.0, 10.0]
    """
    z, total = (edges[:-1] + edges[1:]) / 2, counts.sum()
    # The support ends a row or two beyond the data. At the extreme row itself, a pole would fit that row.
    first, median, last = np.interp([2.5, total / 2, total - 2.5], np.append(0, np.cumsum(counts)), edges)
    low, high, squares = 2 * edges[0] - first, 2 * edges[-1] - last, (z - median) ** 2
    families = [  # the number of parameters, where a sharp edge counts half, and the log density's terms
        (2, [z, squares]),  # normal
        (1, []),  # uniform
        (1.5, [z]),  # exponential
        (3, [z, np.abs(z - median)]),  # Laplace
        (3, [z, np.log(z - low), np.log(high - z)]),  # gamma and beta
        (3, [(z - median) / (3 + squares), np.log1p(squares / 2), np.log1p(squares / 10)]),  # near Student's
        (4, [z, np.hypot(1, z), np.log1p(z * z), np.arctan(z)]),  # hyperbolic and Pearson IV: skewed tails
    ]
    price = max(np.log(total) / 3, 1.5)  # of a parameter, between Akaike's and Schwarz's
    log_widths, best, start = np.log(np.diff(edges)), -np.inf, counts
    for parameters, terms in families:
        to_beat = best + price * parameters
        likelihood, means = _poisson_regression(counts, log_widths, np.array([z**0, *terms]), to_beat)
        if likelihood > to_beat:
            best, start = likelihood - price * parameters, means
    return start


def _poisson_regression(counts: Array, offset: Array, terms: Array, to_beat: float) -> tuple[float, Array]:
    """The greatest log likelihood of means exp(offset + coefficients @ terms), and those means.

    Newton's method gives up once its steps are far too small to reach `to_beat`.
    """
    ridge = 1 + 1e-10 * np.eye(len(terms))

    def projection(residual: Array, weights: Array) -> Array:
        return np.linalg.solve((terms * weights) @ terms.T * ridge, terms @ residual) @ terms

    def evaluate(logs: Array) -> tuple[float, Array]:
        means = np.exp(logs.clip(-100, 100))
        return counts @ logs - means.sum(), means

    padded = counts + 0.1
    logs = offset + projection(padded * (np.log(padded) - offset), padded)
    likelihood, means = evaluate(logs)
    for _ in range(MAX_STEPS):
        step = projection(counts - means, means)
        while (trial := evaluate(logs + step))[0] < likelihood - 1e-9 * abs(likelihood):
            step /= 2
        logs, gain = logs + step, trial[0] - likelihood
        likelihood, means = trial
        if gain < max(0.1, (to_beat - likelihood) / 10):
            break
    return likelihood, means
