"""Few draws find the mean and the covariance of a log-concave density in every direction."""

import math
from functools import cache
from itertools import product

import numpy as np
from flint import arb, fmpq
from scipy import stats

from proofs_checks import Erratum, Evidence, claim
from verifygmm.fourier import paper

from .support.targets import STANDARD_LAWS, Product, tilted

LOG_CONCAVE = r"$f$ is a log-concave density, with covariance $\Sigma$"
ONE_DIMENSION = Erratum(
    "missing hypothesis",
    printed=r"$O(d \log^3 d)$ draws",
    correction=r"$O(d \log^3 (d+1))$ draws, or assume $d \ge 2$",
    fix={"offset": 1},
    note="On the line the printed count is zero, whatever its constant. The check then takes the fewest "
    "draws that define the estimate. Read as a bound for large $d$ alone, it stands.",
)


def _target(law: str, dimension: int, shift: float = 0) -> Product:
    """Variances from 100 down to 1e-4."""
    return tilted(law, np.geomspace(10, 0.01, dimension), shift)


def _distortion(estimate: np.ndarray, target: Product) -> float:
    """The least C for which the estimate is within a factor C of the covariance in every direction."""
    inverse = np.linalg.inv(target.matrix)
    variances = np.linalg.eigvalsh(inverse @ estimate @ inverse.T)
    return max(variances[-1], 1 / variances[0])


@cache
def _covariance_distortions(seed: int, law: str, dimension: int, n: int) -> np.ndarray:
    rng = np.random.default_rng(seed)
    heavy = Product(stats.t(2.1, scale=math.sqrt(0.1 / 2.1)), np.eye(dimension))
    target = heavy if law == "Student" else _target(law, dimension)
    samples = (target.sample(n, rng) for _ in range(16))
    return np.array([_distortion(x.T @ x / n, target) for x in samples])


@claim(
    "DLS-36",
    "The sample covariance, with a known mean",
    statement=r"With probability $9/10$, the second moments of $O(d \log^3 d)$ draws are within a factor "
    r"$11/10$ of $\Sigma$ in every direction.",
    hypotheses=[LOG_CONCAVE, r"$f$ has mean zero"],
    scope="With the constant 10,000",
    restored=True,
    false_variants={"any law with a covariance": {"laws": ("Student",)}},
    errata=[ONE_DIMENSION],
)
def covariance(evidence: Evidence, offset: int = 0, laws: tuple[str, ...] = tuple(STANDARD_LAWS)) -> None:
    for d, law in product(evidence.depth([1, 2, 3], [1, 2, 3, 6]), laws):
        n = max(d, math.ceil(10_000 * d * math.log(d + offset) ** 3))
        distortions = _covariance_distortions(evidence.seed, law, d, n)
        evidence.rarely("misses", int(np.sum(distortions > 1.1)), len(distortions), 0.1, law=law, d=d, m=n)
        evidence.constant("median distortion", np.median(distortions), law=law, d=d)


def _ball_holds_the_draws(evidence: Evidence, dimension_power: int = 0) -> None:
    """The standard Gaussian's mass beyond the radius 5 ln(8m) √d^power, for the m draws that α = 1 takes."""
    for d in (10, 10_000):
        draws = math.ceil(2 * d * math.log(d) ** 2)
        squared_radius = (5 * arb(8 * draws).log()) ** 2 * d**dimension_power
        outside = (squared_radius / 2).gamma_upper(fmpq(d, 2), regularized=1)
        evidence.at_most(outside, fmpq(1, 8 * draws), "mass outside the ball", d=d, m=draws)


@claim(
    "DLS-39",
    "The sample mean, in every direction",
    statement=r"With probability $3/4$, the mean of $O(d \log^2(d/\alpha)/\alpha^2)$ draws is within "
    r"$\alpha \sqrt{u^\top \Sigma u}$ of the true one along every unit vector $u$.",
    hypotheses=[LOG_CONCAVE, r"$\alpha > 0$"],
    uses=["DLS-37", "DLS-38"],
    scope="With the constant 2",
    restored=True,
    false_variants={"error alpha, whatever the variance": {"relative": False}},
    errata=[
        Erratum(
            "missing hypothesis",
            printed=r"$O(d \log^2(d/\alpha)/\alpha^2)$ draws, for any $\alpha > 0$",
            correction=r"$O(d \log^2(2 + d/\alpha)/\alpha^2)$ draws, or assume $\alpha \le 1/2$",
            fix={"offset": 2},
            note=r"At $\alpha = d = 1$ the printed count is zero, and one uniform draw fails with "
            r"probability 0.42.",
            restored=True,
        ),
        Erratum(
            "proof",
            printed=r"All but $1/(8m)$ of the mass is within $O(\log m)$ deviations of the mean in every "
            "direction at once",
            correction=r"That takes $O(\sqrt d \log m)$ deviations. Markov's inequality gives the lemma "
            r"directly, with $m = 4d/\alpha^2$",
            check=_ball_holds_the_draws,
            fix={"dimension_power": 1},
            note=r"A standard Gaussian draw lies $\sqrt d$ deviations out along its own direction.",
            restored=True,
        ),
    ],
)
def mean(evidence: Evidence, offset: int = 0, relative: bool = True) -> None:
    for accuracy, d, law in product([1, 0.25], [1, 4], ["uniform", "exponential"]):
        target, n = (
            _target(law, d),
            max(1, math.ceil(2 * d * (math.log(offset + d / accuracy) / accuracy) ** 2)),
        )
        trials = max(50, 2000 // n)
        errors = target.sample(trials * n, evidence.rng).reshape(trials, n, d).mean(axis=1)
        # The worst direction's error, in its own deviations, is the length of the whitened error.
        worst = np.linalg.norm(errors @ np.linalg.inv(target.matrix).T if relative else errors, axis=1)
        evidence.rarely("misses", int(np.sum(worst > accuracy)), trials, 0.25, law=law, d=d, alpha=accuracy)
        evidence.constant("m alpha^2 / d needed", n * np.quantile(worst, 0.75) ** 2 / d, law=law, d=d)


@cache
def _rescale_distortions(seed: int, law: str, dimension: int, n: int, centred: bool) -> np.ndarray:
    target, trials = _target(law, dimension, shift=1000), max(40, 2000 // n)
    samples = target.sample(trials * n, seed).reshape(trials, n, dimension)
    return np.array([_distortion(paper.rescale(x) if centred else x.T @ x / n, target) for x in samples])


@claim(
    "DLS-40",
    "The covariance, with an unknown mean",
    statement=r"With probability $1/2$, rescale turns $O(d \log^3 d)$ draws into a positive definite matrix "
    r"that is within a factor 2 of $\Sigma$ in every direction.",
    hypotheses=[LOG_CONCAVE],
    uses=["DLS-36", "DLS-39"],
    scope="With the constant 200",
    restored=True,
    false_variants={"no centring": {"centred": False}},
    errata=[ONE_DIMENSION],
)
def rescale(evidence: Evidence, offset: int = 0, centred: bool = True) -> None:
    for d, law in product([1, 2, 4], STANDARD_LAWS):
        n = max(2 * d, math.ceil(200 * d * math.log(d + offset) ** 3))
        distortions = _rescale_distortions(evidence.seed, law, d, n, centred)
        evidence.rarely("misses", int(np.sum(distortions > 2)), len(distortions), 0.5, law=law, d=d, m=n)
        evidence.constant("median distortion", np.median(distortions), law=law, d=d)
