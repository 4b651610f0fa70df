"""A parametric first guess at one coordinate's histogram, which the Fourier series then corrects."""

import numpy as np

from ...arrays import Array

MAX_STEPS = 20
MOST_TERMS = 5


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
    terms = np.zeros((len(families), MOST_TERMS, len(z)))
    terms[:, 0] = 1
    for own, (_, others) in zip(terms, families, strict=True):
        for row, term in enumerate(others, 1):
            own[row] = term
    price = max(np.log(total) / 3, 1.5)  # of a parameter, between Akaike's and Schwarz's
    penalties = price * np.array([parameters for parameters, _ in families])
    return _best_poisson_regression(counts, np.log(np.diff(edges)), terms, penalties)


def _best_poisson_regression(counts: Array, offset: Array, terms: Array, penalties: Array) -> Array:
    """The means exp(offset + coefficients @ terms[i]) of greatest log likelihood less `penalties[i]`.

    Newton's method runs on all families at once, until none is gaining enough to catch up with the best.
    """
    identity = np.eye(MOST_TERMS)
    ridge, unused = 1 + 1e-10 * identity, ~terms.any(axis=2, keepdims=True) * identity

    def projection(residual: Array, weights: Array) -> Array:
        gram = (terms * weights[:, None]) @ terms.mT * ridge + unused
        return (np.linalg.solve(gram, terms @ residual[:, :, None]).mT @ terms)[:, 0]

    def evaluate(logs: Array) -> tuple[Array, Array]:
        means = np.exp(logs.clip(-100, 100))
        return logs @ counts - means.sum(axis=1) - penalties, means

    padded = counts[None] + 0.1
    logs = offset + projection(padded * (np.log(padded) - offset), padded)
    scores, means = evaluate(logs)
    for _ in range(MAX_STEPS):
        step = projection(counts - means, means)
        while (worse := (trial := evaluate(logs + step))[0] < scores - 1e-9 * np.abs(scores)).any():
            step[worse] /= 2
        logs, gains = logs + step, trial[0] - scores
        scores, means = trial
        if (gains < np.maximum(0.1, (scores.max() - scores) / 10)).all():
            break
    return means[scores.argmax()]
