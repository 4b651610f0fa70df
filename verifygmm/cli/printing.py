"""The summary of a fit in words and aligned tables, for a terminal."""

from collections.abc import Sequence
from typing import Any

import numpy as np

SLIGHT_MISMATCH, POOR_FIT = 0.01, 0.05  # shares of the rows, beyond what chance explains
SIDE_BY_SIDE = 4  # components in one block of the printed table
COUNT_NAMES = ("count", "counts", "freq", "frequency")


def as_text(summary: dict[str, Any]) -> str:
    """The summary for a reader, in the file's own column names and units."""
    size = f"{_counted(summary['rows'], 'row')} and {_counted(len(summary['columns']), 'column')}"
    if summary["total_weight"] != summary["rows"]:
        size += f", with total weight {summary['total_weight']:,.10g}"
    lines = [f"{summary['kind']} fitted to {size}.", *summary["notes"]]
    if left_out := [f"{name} ({why})" for name, why in summary["left_out_columns"].items()]:
        lines.append(f"Columns left out: {', '.join(left_out)}.")
    for name in summary["columns"]:
        if name.lower() in COUNT_NAMES and summary["total_weight"] == summary["rows"]:
            lines.append(f"If {name} says how often each row occurs, give --weight {name}.")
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
        if round(summary["corrupted_share"], 3) > round(summary["contamination"], 3):
            lines.append("  That is slightly more, since no component could have produced those rows.")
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
