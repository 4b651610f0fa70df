"""The error that each attack adds to RobustGaussianMixture and to scikit-learn's GaussianMixture.

Errors are total variation distances from the truth. The floor is that of maximum likelihood on the clean
rows, started at the truth. A star marks a missed limit.
"""

import argparse
import warnings

import numpy as np
import sklearn.mixture

from verifygmm import GaussianMixture, RobustGaussianMixture, total_variation

from .mixture_cases import ATTACKS, MIXTURES, attacked


def table_rows(name: str, share: float, seed: int, with_peer: bool) -> list[str]:
    rng = np.random.default_rng(seed)
    n, build = MIXTURES[name]
    truth = build(rng)
    x, k = truth.sample(n, rng), truth.n_components

    def error(model: RobustGaussianMixture | sklearn.mixture.GaussianMixture) -> float:
        fitted = GaussianMixture(model.weights_, model.means_, model.covariances_)
        return total_variation(fitted, truth, 40_000).value

    floor = error(RobustGaussianMixture(k, contamination=0, start=truth, random_state=0).fit(x))
    ours, theirs = [], []
    for attack, (_, allowed) in ATTACKS.items():
        rows = attacked(x, attack, share, rng)
        own = error(RobustGaussianMixture(k, contamination=share, random_state=0).fit(rows))
        ours.append(f"{own:.3f}" + "*" * (own > floor + allowed * share))
        if with_peer:
            theirs.append(
                f"{error(sklearn.mixture.GaussianMixture(k, n_init=10, random_state=0).fit(rows)):.3f}"
            )
    lines = {"verifygmm": ours, "scikit-learn": theirs}
    return [
        " | ".join(["", name, who, f"{floor:.3f}", *cells, ""]).strip()
        for who, cells in lines.items()
        if cells
    ]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--contamination", type=float, default=0.05)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument(
        "--no-peer", action="store_true", help="leave out scikit-learn, which takes most of the time"
    )
    options = parser.parse_args()
    warnings.filterwarnings("ignore", "Rows pile up")
    print("| Mixture | Estimator | Floor |", " | ".join(ATTACKS), "|")
    print("|---" * (3 + len(ATTACKS)) + "|")
    for mixture in MIXTURES:
        print(
            *table_rows(mixture, options.contamination, options.seed, not options.no_peer),
            sep="\n",
            flush=True,
        )
