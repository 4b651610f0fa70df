"""Which columns of a table to use, and their cells as numbers."""

import re
from collections.abc import Iterator, Sequence
from difflib import get_close_matches

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..arrays import Array
from ..progress import report
from ..threads import threaded_map
from .cells import holds_text
from .tables import Table

ID_NAME = re.compile(
    r"(?i:(.*[ _.-])?id|id[ _.-].*|index|idx|row(names?|_?id)?|nr\.?|no\.|#|unnamed.*|__.*index.*__)"
    r"|.*[a-z]I[Dd]"
)
ADDED_NAME = re.compile(r"(component|log_density|outlier|row_weight)(_\d+)?")


def numeric_columns(table: Table) -> tuple[list[str], dict[str, str]]:
    """The columns that hold measurements, and why each other column does not, judged by the top rows."""
    top = next(table.batches(), None)
    if top is None:
        raise ValueError(f"{table.name} has no rows of data.")
    reasons = {name: _objection(name, top[name], table) for name in table.columns}
    # A row needs every chosen cell, so one sparse column would cost most of the rows.
    filled = {n: np.isfinite(table.notation.parse(top[n])[0]).sum() for n in reasons if not reasons[n]}
    fullest = max(filled.values(), default=0)
    reasons |= {name: "mostly empty" for name, count in filled.items() if 2 * count < fullest}
    left_out = {name: reason for name, reason in reasons.items() if reason}
    return [name for name in table.columns if name not in left_out], left_out


def _objection(name: str, cells: pa.Array, table: Table) -> str | None:
    if ADDED_NAME.fullmatch(name) and {"log_density", "outlier"} <= set(table.columns):
        return "added by an earlier fit"
    values, unreadable = table.notation.parse(cells)
    values = values[~np.isnan(values)]
    if unreadable.sum() > len(values):
        return f"mostly text, such as {str(cells[unreadable.argmax()])[:20]!r}" if len(values) else "text"
    if not len(values):
        return "empty"
    if (values != np.round(values)).any():
        return None
    counts_rows = len(values) > 2 and (np.diff(np.sort(values)) == 1).all()
    padded = holds_text(cells) and pc.any(pc.match_substring_regex(cells, "^0[0-9]+$")).as_py()
    return "an index or id" if ID_NAME.fullmatch(name) or counts_rows or padded else None


def check_present(table: Table, columns: Sequence[str]) -> None:
    """Name a column that the table lacks."""
    for name in columns:
        if name not in table.columns:
            similar = get_close_matches(name, table.columns, n=1)
            hint = f"Did you mean {similar[0]!r}?" if similar else f"It has {', '.join(table.columns[:20])}."
            raise ValueError(f"{table.name} has no column {name!r}. {hint}")


def numbers(table: Table, columns: Sequence[str], verbatim: bool) -> Iterator[tuple[pa.RecordBatch, Array]]:
    """Each batch, with these columns as floats of shape (n, d). Missing cells are NaN; bad ones raise.

    With `verbatim`, the batch keeps those cells as the file has them.
    """
    check_present(table, columns)

    def parsed(batch: pa.RecordBatch) -> tuple[pa.RecordBatch, Array, tuple[np.ndarray, ...]]:
        values, unreadable = zip(*(table.notation.parse(batch[name]) for name in columns), strict=True)
        return batch, np.stack(values, axis=1), unreadable

    first_row = table.first_row
    for batch, x, unreadable in threaded_map(parsed, table.batches(() if verbatim else columns)):
        report(f"Reading {table.name}, row {first_row + 1:,}")
        if np.any(unreadable):
            row, column = np.argwhere(np.transpose(unreadable))[0].tolist()
            raise ValueError(
                f"{table.name}, row {first_row + row + 1} of the data, column {columns[column]!r}: "
                f"{str(batch[columns[column]][row])!r} is not a number. "
                "Correct it, or list it with --missing."
            )
        yield batch, x
        first_row += batch.num_rows


def complete_rows(table: Table, columns: Sequence[str]) -> tuple[Array, int]:
    """The rows that have a finite number in each of these columns, and how many others there are."""
    # A bytearray grows in place, where joining the batches at the end would hold every number twice.
    cells, incomplete = bytearray(), 0
    for _, x in numbers(table, columns, verbatim=False):
        finite = np.isfinite(x)
        complete = x if finite.all() else x[finite.all(axis=1)]
        incomplete += len(x) - len(complete)
        cells += complete.data
    return np.frombuffer(cells).reshape(-1, len(columns)), incomplete
