"""The whole learner, from corrupted rows to a density."""

import warnings
from functools import cache

import numpy as np
from sklearn.exceptions import ConvergenceWarning

from proofs_checks import Evidence, claim
from verifygmm.distributions import GaussianMixture, total_variation
from verifygmm.moment_learner import HermiteMixtureDensity, Stages
from verifygmm.robust import Clump, MirroredTail, strong_contamination

from ..support.population import (
    LEVELS,
    STAND_IN,
    STANDARD,
    TWO_CLUSTERS,
    attacked,
    distance,
    expecting_pile_ups,
    masses,
    off_by,
    on_the_line,
    pair_in_space,
)

ATTACKS = ((5, False), (19, False), (4, True), (-3, True))
BALANCED = [
    r"The mixture is $\chi$-balanced, with $\chi$ polylogarithmic in $1/\epsilon$",
    r"Its $k$ weights are at least $1/A$, and $\epsilon$ is small in terms of $k$ and $A$",
]


@cache
@expecting_pile_ups()
def runs(truth: GaussianMixture, eps: float, offset: float | None) -> list[Stages]:
    """A fit under each attack in the limit, from its own components or from ones `offset` off."""
    rough = off_by(truth, offset, "shifted, too narrow") if offset else None
    learner = HermiteMixtureDensity(truth.n_components, contamination=eps, rough=rough, random_state=0)
    attacks = (attacked(masses(truth), eps, *attack) for attack in ATTACKS)
    return [learner.fit(x, sample_weight=weights).stages_ for x, weights in attacks]


def worst_error(truth: GaussianMixture, eps: float, offset: float | None) -> float:
    return max(distance(truth, run.candidates[run.winner].density) for run in runs(truth, eps, offset))


@claim(
    "LM-9.1",
    "The main theorem: density estimation to nearly eps",
    statement=r"From a large $\epsilon$-corrupted sample, the full algorithm returns, with probability 0.9, "
    r"a mixture of polynomial Gaussians of degree $O_{k,A}(1)$ within $(2+\log "
    r"1/\epsilon+\chi)^{O_{k,A}(1)}\epsilon$ of the mixture in $L^1$.",
    hypotheses=BALANCED,
    uses=["LM-9.8", "LM-9.15", "LM-9.16"],
    scope="In the infinite-sample limit on the line, against added and deleted rows. For three components "
    "the tournament may keep the stand-in's fit, so one Gaussian is also learnt from a rough one 0.1 off",
    stand_in=STAND_IN,
    false_variants={"without logarithms": {"logarithms": 0}},
)
def main_theorem(evidence: Evidence, logarithms: int = 1) -> None:
    for truth, offset in ((TWO_CLUSTERS, None), (STANDARD, 0.1)):
        errors, k = [worst_error(truth, eps, offset) for eps in LEVELS], truth.n_components
        evidence.exponent("error", LEVELS, errors, at_least=0.7, against="eps", k=k)
        for eps, error in zip(LEVELS, errors, strict=True):
            evidence.at_most(
                error, 2 * (2 + np.log(1 / eps)) ** logarithms * eps, "error / bound", eps=eps, k=k
            )


@claim(
    "LM-9.15",
    "Some candidate density is within nearly eps",
    statement=r"With probability 0.99, the full algorithm's list has $(1/\epsilon)^{O_{k,A}(1)}$ densities, "
    r"and one is within $(2+\log 1/\epsilon+\chi)^{O_{k,A}(1)}\epsilon$ of the mixture in $L^1$.",
    hypotheses=BALANCED,
    uses=["LM-8.1", "LM-8.4", "LM-8.5", "LM-9.2", "LM-9.10", "LM-A1", "LM-A2"],
    scope="In the infinite-sample limit on the line, for three components in two clusters, with the "
    "exponent 2. Only the candidates with multipliers count",
    stand_in=STAND_IN,
    false_variants={"without logarithms": {"logarithms": 0}},
)
def good_candidate(evidence: Evidence, logarithms: int = 2) -> None:
    errors = []
    for eps in LEVELS:
        fits = runs(TWO_CLUSTERS, eps, None)
        lists = [[c for c in run.candidates if "multipliers" in c.stage] for run in fits]
        errors.append(max(min(distance(TWO_CLUSTERS, c.density) for c in found) for found in lists))
        evidence.at_most(errors[-1], (2 + np.log(1 / eps)) ** logarithms * eps / 2, "error / bound", eps=eps)
        evidence.at_most(max(map(len, lists)), 1 / eps, "length of the list", eps=eps)
    evidence.exponent("error", LEVELS, errors, at_least=0.6, against="eps")


@cache
def from_a_sample(seed: int, method: str) -> tuple[GaussianMixture, Stages]:
    """A fit from components 0.1 off, with 1% of the rows corrupted."""
    rng = np.random.default_rng(seed)
    truth = on_the_line((0.6, 0, 1), (0.4, 9, 0.7)) if method == "paper" else TWO_CLUSTERS
    rows = strong_contamination(truth.sample(30_000, rng), 0.01, Clump(3, 0.1, [1]), rng).rows
    rough = off_by(truth, 0.1, "shifted")
    learner = HermiteMixtureDensity(
        truth.n_components, contamination=0.01, rough=rough, method=method, random_state=rng
    )
    # The paper's recurrence for two components may fail.
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return truth, learner.fit(rows).stages_


@claim(
    "LM-A1",
    "The full algorithm: cluster, refine, select",
    statement="For each rough mixture and each partition of its components: assign the rows by likelihood, "
    "refine each submixture by LM-A2, and combine the results. Then select one by a tournament.",
    uses=["LM-9.2", "LM-9.10", "LM-A2", "LM-9.16"],
    scope="It must halve the error of components 0.1 off, on 30,000 rows on the line with 1% corrupted, in "
    "the practical form and in the paper's. The submixtures' weights are measured, not guessed on a grid",
    stand_in="Rough components are supplied",
    false_variants={"the rough mixture is enough": {"refined": False}},
)
def full_algorithm(evidence: Evidence, refined: bool = True) -> None:
    for method in ("practical", "paper"):
        truth, stages = from_a_sample(evidence.seed, method)
        result = stages.candidates[stages.winner].density if refined else stages.rough[0]
        before = distance(truth, stages.rough[0])
        evidence.at_most(distance(truth, result), before / 2, "error / half the rough's", method=method)
        evidence.constant("error after / before", distance(truth, result) / before, method=method)
        evidence.close(masses(result).sum(), 1, 1e-6, "mass", method=method)
    truth, stages = from_a_sample(evidence.seed, "practical")
    for candidate in stages.candidates[:3]:  # those of the partition by overlap
        evidence.at_most(
            distance(truth, candidate.density), 0.04, "error of a stage / 4 eps", stage=candidate.stage
        )


@cache
def error_in_space(seed: int, d: int, allowed: bool) -> float:
    rng, axis, errors = np.random.default_rng([seed, d]), np.eye(d)[0], []
    truth = pair_in_space(d, 3, 0.5)
    x = truth.sample(10_000, rng)
    for adversary in (Clump(10), MirroredTail(axis)):
        rows = strong_contamination(x, 0.04, adversary, rng).rows
        model = HermiteMixtureDensity(2, contamination=0.04 * allowed, random_state=rng).fit(rows)
        errors.append(total_variation(truth, model.distribution_, 5000, rng).value)
    return max(errors)


@claim(
    "LM-1.6",
    "Robust density estimation with nearly linear error",
    statement=r"From $\mathrm{poly}(d/\epsilon)$ rows, $\epsilon$-corrupted, an efficient algorithm finds a "
    r"mixture of $k$ polynomial Gaussians within $\tilde O(\epsilon)$ of the mixture in total variation.",
    hypotheses=[
        "$k$ is constant, and the weights and the variances in all directions are bounded in terms of it"
    ],
    restates="LM-9.1",
    scope=r"Two components, 10,000 rows and $\epsilon = 0.04$, with the bound $\epsilon \log(1/\epsilon)$",
    stand_in=STAND_IN,
    false_variants={"corruption can be ignored": {"allowed": False}},
)
def in_any_dimension(evidence: Evidence, allowed: bool = True) -> None:
    for d in evidence.depth((2, 4), (2, 4, 8)):
        evidence.at_most(error_in_space(evidence.seed, d, allowed), 0.04 * np.log(25), "error / bound", d=d)
