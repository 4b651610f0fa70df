"""What `verifygmm fit` says about a fit, as data and as text."""

import json
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..estimator import DensityEstimator, MixtureEstimator
from ..files.dataset import Dataset
from ..files.tables import distinct_notes

COMPARED_ROWS = 10_000
SLIGHT_MISMATCH, POOR_FIT = 0.01, 0.05  # shares of the rows, beyond what chance explains
SIDE_BY_SIDE = 4  # components in one block of the printed table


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


def as_text(summary: dict[str, Any]) -> str:
    """The summary for a reader, in the file's own column names and units."""
    size = f"{_counted(summary['rows'], 'row')} and {_counted(len(summary['columns']), 'column')}"
    if summary["total_weight"] != summary["rows"]:
        size += f", with total weight {summary['total_weight']:,.10g}"
    lines = [f"{summary['kind']} fitted to {size}.", *summary["notes"]]
    if left_out := [f"{name} ({why})" for name, why in summary["left_out_columns"].items()]:
        lines.append(f"Columns left out: {', '.join(left_out)}.")
    if summary["incomplete_rows"]:
        lines.append(
            f"Left out {_counted(summary['incomplete_rows'], 'row')} with missing or infinite cells."
        )
    numbered = list(enumerate(summary["components"]))
    for start in range(0, len(numbered), SIDE_BY_SIDE):
        lines += ["", *_component_table(numbered[start : start + SIDE_BY_SIDE], summary["columns"])]
    if not numbered:
        lines.append(f"Columns: {', '.join(summary['columns'])}.")
    return "\n".join(map(_printable, [*lines, "", *_findings(summary)]))


def _component_table(numbered: list[tuple[int, dict[str, Any]]], columns: list[str]) -> list[str]:
    table = [["mean ± sd", "weight", *columns]]
    for number, component in numbered:
        spreads = np.sqrt(np.diag(component["covariance"]))
        cells = [_rounded(mean, spread) for mean, spread in zip(component["mean"], spreads, strict=True)]
        table.append([f"component {number}", f"{component['weight']:.1%}", *cells])
    return aligned(list(zip(*table, strict=True)))


def aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    """Lines with the first column to the left and the others to the right."""
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    return ["   ".join([name.ljust(first), *map(str.rjust, cells, widths)]).rstrip() for name, *cells in rows]


def _findings(summary: dict[str, Any]) -> list[str]:
    share, about = summary["suspect_share"], "" if summary["suspect_share_is_exact"] else "about "
    lines = [
        f"Suspect rows: {about}{share * summary['total_weight']:,.0f} ({share:.1%}), where "
        f"{100 * summary['false_alarm_rate']:g}% of clean rows would be flagged (--false-alarm-rate)."
    ]
    if summary["corrupted_share"] is not None:
        lines.append(
            f"Set aside as corruption: {summary['corrupted_share']:.1%} of rows, "
            f"where up to {100 * summary['contamination']:g}% is allowed (--contamination)."
        )
    for group in summary["set_aside_groups"]:
        centre = ", ".join(f"{n} {v:.4g}" for n, v in zip(summary["columns"], group["centre"], strict=True))
        lines.append(f"A group of about {group['size']:,.0f} rows was set aside, at {centre}.")
    for pile in summary["pile_ups"]:
        lines.append(
            f"Pile-up: {pile['share']:.1%} of rows have {pile['column']} exactly {pile['value']:.10g}."
        )
    return [*lines, *_goodness_of_fit(summary["largest_gap"], summary["misfit"])]


def _goodness_of_fit(largest_gap: dict[str, Any], misfit: float | None) -> list[str]:
    """One verdict, from the worse of the two measures, and then each of them."""
    excess = max(largest_gap["gap"] - largest_gap["by_chance"], misfit or 0)
    verdict = "poor" if excess > POOR_FIT else "fair" if excess > SLIGHT_MISMATCH else "no clear mismatch"
    lines = [
        f"Goodness of fit: {verdict}.",
        "  Column by column, the fit misplaces up to {gap:.1%} of rows (in {column}); "
        "chance explains {by_chance:.1%}.".format(**largest_gap),
    ]
    if misfit is not None:
        lines.append(f"  In all columns together, it misplaces {misfit:.1%} more than chance explains.")
        if excess > POOR_FIT:
            lines.append("  The groups are not Gaussian, or there are more: try -k, or --learner fourier.")
    return lines


def _rounded(mean: float, spread: float) -> str:
    """Both numbers, to the third significant digit of the spread."""
    last = int(np.floor(np.log10(spread))) - 2
    if -7 <= last <= 6:
        return f"{mean:z.{max(0, -last)}f} ± {spread:.{max(0, -last)}f}"
    digits = int(np.floor(np.log10(max(abs(mean), spread)))) - last
    return f"{mean:.{digits}e} ± {spread:.2e}"


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _printable(text: str) -> str:
    """A file's text must not reach a terminal as control codes."""
    return "".join(character if character.isprintable() else " " for character in text)
