"""Uniform convergence over a class of functions, and the size of the class that the mean needs."""

import math
from itertools import product
from typing import Any

import numpy as np
from flint import fmpz_mat

from proofs_checks import Evidence, claim

FAILURE = 0.1
TRIALS = 200


def _worst_deviations(rng: np.random.Generator, points: int, draws: int) -> np.ndarray:
    """Over all functions from `points` equally likely points to [-1, 1], whose pseudo-dimension that is."""
    counts = rng.multinomial(draws, np.full(points, 1 / points), TRIALS)
    return np.abs(counts / draws - 1 / points).sum(axis=1)


@claim(
    "DLS-37",
    "Uniform convergence from pseudo-dimension",
    statement=r"With $O(M^2 (\mathrm{Pdim}(A) + \log(1/\gamma))/\epsilon^2)$ draws, every function of $A$ "
    r"has a sample mean within $\epsilon$ of its true mean, except with probability $\gamma$.",
    hypotheses=[r"the functions of $A$ take values in $[-M, M]$"],
    scope="With the constant 1, for all bounded functions on a finite set, where the supremum is explicit",
    restored=True,
    false_variants={
        "no pseudo-dimension": {"dimension_power": 0},
        "M in place of its square": {"range_power": 1},
    },
)
def uniform_convergence(evidence: Evidence, dimension_power: int = 1, range_power: int = 2) -> None:
    for points, height, accuracy in product([2, 16, 128], [1, 10], [0.3, 0.03]):
        draws = math.ceil(
            height**range_power * (points**dimension_power + math.log(1 / FAILURE)) / accuracy**2
        )
        deviations = height * _worst_deviations(evidence.rng, points, draws)
        where: dict[str, Any] = {"Pdim": points, "M": height, "eps": accuracy}
        evidence.rarely("misses", int(np.sum(deviations > accuracy)), TRIALS, FAILURE, **where)
        evidence.constant("deviation / eps", np.quantile(deviations, 1 - FAILURE) / accuracy, **where)


@claim(
    "DLS-38",
    "Rescaled linear functions are few",
    statement=r"The functions $x \mapsto b(u) \langle u, x \rangle$, for $\|u\| \le 1$, have "
    r"pseudo-dimension $O(d)$. The check gives $d$.",
    hypotheses=[r"$b$ is any positive function"],
    scope="Random integer points and thresholds",
    false_variants={"pseudo-dimension below d": {"surplus": 0}},
)
def linear_functions(evidence: Evidence, surplus: int = 1) -> None:
    for d in [1, 2, 3, 5, 8] * evidence.depth(4, 40):
        # d independent points can be given any values, so only a further point forbids a pattern.
        points = np.vstack([np.eye(d, dtype=int), evidence.rng.integers(-9, 10, (surplus, d))])
        points = points @ (np.eye(d, dtype=int) + np.triu(evidence.rng.integers(-3, 4, (d, d)), 1))
        basis, count = fmpz_mat(points.T.tolist()).nullspace()
        evidence.at_least(count, 1, "dependences", d=d)
        weights = np.array(basis.tolist())[:, 0]
        thresholds = evidence.rng.integers(-9, 10, len(points)).astype(object)
        # Choose the sign so that w.y > 0, or w.y = 0 with some negative weight.
        weights *= 1 if (weights @ thresholds, bool(min(weights) < 0)) > (0, False) else -1
        # If a(x) >= y held just where w > 0, then -w.y = w.(a(x) - y) would be at least 0, and above 0
        # given a negative weight. So no linear a takes that pattern.
        evidence.equal(weights @ points, [0] * d, "w.a(x), for every linear a", d=d)
        evidence.at_least(weights @ thresholds + int(min(weights) < 0), 1, "contradiction", d=d)
