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
    z, widths = (edges[:-1] + edges[1:]) / 2, np.diff(edges)
    families = [
        [],  # uniform
        [z],  # exponential
        [z, z**2],  # normal
        [z, np.log(z - edges[0]), np.log(edges[-1] - z)],  # gamma and beta
        [z, np.hypot(1, z), np.log1p(z**2), np.arctan(z)],  # hyperbolic and Pearson IV: heavy, skewed tails
    ]
    price = max(np.log(counts.sum()) / 3, 1.5)  # of a parameter, between Akaike's and Schwarz's
    fits = [_poisson_regression(counts, widths, np.array([np.ones_like(z), *terms])) for terms in families]
    scores = [likelihood - price * len(terms) for (likelihood, _), terms in zip(fits, families, strict=True)]
    return fits[int(np.argmax(scores))][1]


def _poisson_regression(counts: Array, widths: Array, terms: Array) -> tuple[float, Array]:
    """The greatest log likelihood of means `widths * exp(coefficients @ terms)`, and those means."""
    offset, ridge = np.log(widths), 1 + 1e-10 * np.eye(len(terms))

    def projection(residual: Array, weights: Array) -> Array:
        return np.linalg.solve((terms * weights) @ terms.T * ridge, terms @ residual) @ terms

    def evaluate(logs: Array) -> tuple[float, Array]:
        means = np.exp(np.clip(logs, -100, 100))
        return counts @ logs - means.sum(), means

    padded = counts + 0.1
    logs = offset + projection(padded * (np.log(padded) - offset), padded)
    likelihood, means = evaluate(logs)
    for _ in range(MAX_STEPS):
        step = projection(counts - means, means)
        while not (trial := evaluate(logs + step))[0] >= likelihood - 1e-9 * abs(likelihood):
            step /= 2
        logs, gain = logs + step, trial[0] - likelihood
        likelihood, means = trial
        if gain < 0.05:
            break
    return likelihood, means
