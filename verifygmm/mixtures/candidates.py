"""The candidate list: grow more components than are wanted, then shrink back in several ways."""

from numbers import Integral
from typing import Any, NamedTuple

import numpy as np

from ..arrays import Seed
from ..data import as_rows
from ..distributions import GaussianMixture
from ..robust.contamination import check_contamination
from .em import n_parameters
from .growth import grow
from .sample import Sample
from .shrinking import Candidate, shrink

SPARE_COMPONENTS = 3  # these soak up corruption, and give a poor early split a second chance
MOST_COMPONENTS = 20  # when their number is to be chosen


class Search(NamedTuple):
    """The candidates, best first; the largest mixture, which describes the corruption too; and its rows."""

    candidates: list[GaussianMixture]
    richest: GaussianMixture
    sample: Sample


def candidate_mixtures(
    X: Any,
    n_components: int,
    *,
    contamination: float = 0.05,
    sample_weight: Any = None,
    random_state: Seed = None,
) -> list[GaussianMixture]:
    """Up to seven rough mixtures of `n_components` Gaussians, the most promising first.

    They are fitted to a subsample of some thousands of rows, so the cost does not grow with n.

    Parameters
    ----------
    X : array, data frame, Dask collection or Rows, of shape (n, d)
    n_components : int
    contamination : float
        An upper bound on the corrupted share of the rows.
    sample_weight : array of shape (n,), optional
    random_state : int or Generator, optional

    Examples
    --------
    >>> x = GaussianMixture([0.6, 0.36, 0.04], [[0], [6], [90]], [[[1]]] * 3).sample(5000, 0)
    >>> best = candidate_mixtures(x, 2, random_state=0)[0].heaviest_first()
    >>> (best.means.round() + 0).tolist()
    [[0.0], [6.0]]
    """
    check_contamination(contamination)
    if not isinstance(n_components, Integral) or n_components < 1:
        raise ValueError(f"n_components must be a whole number of at least 1, not {n_components!r}.")
    rows, rng = as_rows(X, sample_weight).as_counts(), np.random.default_rng(random_state)
    if rows.total_weight < (needed := n_components * (rows.n_columns + 1)):
        raise ValueError(
            f"{n_components} components in {rows.n_columns} columns need at least {needed} rows."
        )
    sample = Sample.draw(rows, search_rows(n_components, rows.n_columns), contamination, rng)
    return search(sample, n_components, rng).candidates


def search_rows(n_components: int | None, n_columns: int) -> int:
    """Enough rows to tell components apart, and few enough to try many."""
    if n_components is None:
        return max(16_384, 600 * n_columns)
    return max(6000, 400 * n_columns, 60 * n_components * n_columns)


def search(sample: Sample, n_components: int | None, rng: np.random.Generator) -> Search:
    """Find candidates of the given size, or with None of the size that has the best robust BIC."""
    d = sample.x.shape[1]
    sample = sample.thinned(search_rows(n_components, d), rng)
    fewest, most = (n_components, n_components + SPARE_COMPONENTS) if n_components else (1, MOST_COMPONENTS)
    path = grow(sample, fewest, most, rng)
    sizes = shrink(sample, path, fewest)
    best = sizes[-1] if n_components else min(sizes, key=lambda of_size: _robust_bic(of_size[0], sample.size))
    return Search([candidate.mixture for candidate in best], path[-1], sample)


def _robust_bic(candidate: Candidate, n_rows: float) -> float:
    """BIC for each row, in which neither added nor deleted rows earn a component anything."""
    return 2 * candidate.least_loss + n_parameters(*candidate.mixture.means.shape) * np.log(n_rows) / n_rows
