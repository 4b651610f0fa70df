"""What `verifygmm fit` says about a fit, as data."""

import json
from typing import Any

import numpy as np

from ..estimator import DensityEstimator, MixtureEstimator
from ..files.dataset import Dataset
from ..files.tables import distinct_notes

COMPARED_ROWS = 10_000


def summarise(model: DensityEstimator, dataset: Dataset, false_alarm_rate: float) -> dict[str, Any]:
    """The summary that --json prints."""
    rows, columns = dataset.rows, dataset.columns
    log_density, threshold = model.distribution_.log_density, model.outlier_threshold(false_alarm_rate)
    tally = dataset.tally(lambda x: log_density(x) < threshold)
    components = []
    if isinstance(model, MixtureEstimator):
        components = [
            {"weight": weight, "mean": mean.tolist(), "covariance": covariance.tolist()}
            for weight, mean, covariance in zip(model.weights_, model.means_, model.covariances_, strict=True)
        ]
    return {
        "kind": type(model).__name__,
        "columns": columns,
        "rows": tally.used,
        "total_weight": rows.total_weight,
        "incomplete_rows": tally.incomplete,
        "left_out_columns": dataset.left_out,
        "notes": distinct_notes(dataset.tables),
        "components": components,
        "suspect_share": tally.flagged_share,
        "suspect_share_is_exact": tally.exact,
        "false_alarm_rate": false_alarm_rate,
        "contamination": model.contamination,
        "corrupted_share": getattr(model, "corrupted_share_", None),
        "largest_gap": _largest_gap(model, dataset, threshold),
        "misfit": getattr(model, "misfit_", None),
        "set_aside_groups": [
            {"size": group.size, "centre": group.centre.tolist()}
            for group in getattr(model, "set_aside_groups_", ())
        ],
        "pile_ups": [
            {"column": columns[pile.column], "value": pile.value, "share": pile.share}
            for pile in getattr(model, "pile_ups_", ())
        ],
    }


def _largest_gap(model: DensityEstimator, dataset: Dataset, threshold: float) -> dict[str, Any]:
    """The column whose distribution function is furthest from the model's, leaving suspects out of both."""
    rng, density = np.random.default_rng(0), model.distribution_
    x, weights = dataset.rows.as_counts().subsample(COMPARED_ROWS, rng)
    weights = weights * (density.log_density(x) >= threshold)
    draws = density.sample(2 * COMPARED_ROWS, rng)
    draws = np.sort(draws[density.log_density(draws) >= threshold].T)
    gaps = []
    for column, drawn in zip(x.T, draws, strict=True):
        values, members = np.unique(column, return_inverse=True)
        shares = np.bincount(members, weights) / weights.sum()
        # The middle of each jump, so that rounding is not taken for misfit.
        gaps.append(np.abs(shares.cumsum() - shares / 2 - np.searchsorted(drawn, values) / len(drawn)).max())
    # Kolmogorov's tail is below 2 exp(−2t²); this is its 5% point for the worst of the columns.
    chance = np.sqrt(np.log(40 * len(gaps)) / 2 * (1 / weights.sum() + 1 / draws.shape[1]))
    return {"column": dataset.columns[np.argmax(gaps)], "gap": max(gaps), "by_chance": chance}


def as_json(summary: dict[str, Any]) -> str:
    return json.dumps(summary, indent=2, default=float)
