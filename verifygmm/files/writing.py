"""Writing a stream of Arrow batches as a table whose text stays text in a spreadsheet."""

import codecs
import csv
import io
import sys
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import IO, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pyarrow.parquet
from fsspec.compression import compr
from fsspec.utils import infer_compression

from .atomic import replacing
from .cells import NUMBER, holds_numbers, holds_text
from .tables import PARQUET

FORMULA = r"^\s*[-=+@].|^[=+@\t\r]"
SHEET_ROWS, SHEET_COLUMNS, SHEET_CHARACTERS = 1_048_576, 16_384, 32_767


class Dialect(NamedTuple):
    """How to write delimited text."""

    delimiter: str = ","
    decimal: str = "."
    byte_order_mark: bool = False


def stores_numbers(path: Path | None) -> bool:
    """Whether this file's format tells numbers from text."""
    return path is not None and path.suffix.lower() in (*PARQUET, ".xlsx")


def check_writable(path: Path | None) -> None:
    """Refuse a suffix that promises a format which is only read."""
    if path and path.suffix.lower() in (".npy", ".xls", ".xlsm", ".ods", ".json", ".zip"):
        raise ValueError(f"Cannot write a table as {path.suffix}; use .csv, .tsv, .xlsx or .parquet.")


def write_table(batches: Iterable[pa.RecordBatch], path: Path | None, dialect: Dialect) -> None:
    """Write in the format that the suffix names, or as text to standard output if there is no path."""
    check_writable(path)
    if path is None:
        _write_text(iter(batches), sys.stdout.buffer, dialect._replace(byte_order_mark=False))
        return
    suffixes = [suffix.lower() for suffix in path.suffixes]
    with replacing(path) as draft:
        if path.suffix.lower() in PARQUET:
            _write_parquet(iter(batches), draft)
        elif path.suffix.lower() == ".xlsx":
            _write_workbook(iter(batches), draft)
        else:
            with draft.open("wb") as file, compr[infer_compression(path.name)](file, mode="wb") as stream:
                _write_text(
                    iter(batches), stream, dialect._replace(delimiter="\t") if ".tsv" in suffixes else dialect
                )


def _write_parquet(batches: Iterator[pa.RecordBatch], path: Path) -> None:
    first = next(batches)
    with pyarrow.parquet.ParquetWriter(path, first.schema) as writer:
        for batch in chain([first], batches):
            writer.write_batch(batch.cast(first.schema))


def _write_workbook(batches: Iterator[pa.RecordBatch], path: Path) -> None:
    from xlsxwriter import Workbook

    options = {"constant_memory": True, "nan_inf_to_errors": True}
    with Workbook(path, options | {"strings_to_formulas": False, "strings_to_urls": False}) as book:
        sheet, first = book.add_worksheet(), next(batches)
        # Even with those options, the general writer takes "{=...}" for a formula.
        sheet.add_write_handler(str, lambda sheet, *cell: sheet.write_string(*cell))
        rows = (
            row
            for batch in chain([first], batches)
            for row in zip(*map(_sheet_cells, batch.columns), strict=True)
        )
        for number, row in enumerate(chain([first.column_names], rows)):
            if sheet.write_row(number, 0, row):
                raise ValueError(
                    f"A sheet holds {SHEET_ROWS:,} rows of {SHEET_COLUMNS:,} cells of {SHEET_CHARACTERS:,} "
                    "characters, and this table is larger. Write .csv or .parquet."
                )


def _sheet_cells(cells: pa.Array) -> list:
    if pa.types.is_floating(cells.type) or pa.types.is_boolean(cells.type):
        return cells.to_pylist()
    # A sheet keeps 15 digits, which would corrupt a long id.
    if pa.types.is_integer(cells.type) and np.abs(cells.drop_null().to_numpy()).max(initial=0) < 1e15:
        return cells.to_pylist()
    return _as_text(cells, ".").to_pylist()


def _write_text(batches: Iterator[pa.RecordBatch], stream: IO[bytes], dialect: Dialect) -> None:
    first, header = next(batches), io.StringIO()
    names = _defused(pa.array(first.column_names)).to_pylist()
    csv.writer(header, delimiter=dialect.delimiter, lineterminator="\n").writerow(names)
    stream.write(codecs.BOM_UTF8 * dialect.byte_order_mark + header.getvalue().encode())
    for batch in chain([first], batches):
        columns = [_as_text(cells, dialect.decimal) for cells in batch.columns]
        columns = [
            text if holds_numbers(cells) else _defused(text)
            for cells, text in zip(batch.columns, columns, strict=True)
        ]
        stream.write(_lines(pa.record_batch(columns, names=batch.column_names), dialect.delimiter))


def _lines(batch: pa.RecordBatch, delimiter: str) -> pa.Buffer:
    """Arrow quotes all text or none, so it is asked for quotes only when it cannot do without."""

    def written(quoting: str) -> pa.Buffer:
        sink = pa.BufferOutputStream()
        pyarrow.csv.write_csv(
            batch,
            sink,
            pyarrow.csv.WriteOptions(include_header=False, delimiter=delimiter, quoting_style=quoting),
        )
        return sink.getvalue()

    try:
        return written("none")
    except pa.ArrowInvalid:
        return written("needed")


def _as_text(cells: pa.Array, decimal: str) -> pa.Array:
    if pa.types.is_nested(cells.type) or "binary" in str(cells.type):
        return pa.array([None if cell is None else str(cell) for cell in cells.to_pylist()], pa.string())
    text = cells if holds_text(cells) else cells.cast(pa.string())
    return pc.replace_substring(text, ".", decimal) if holds_numbers(cells) and decimal != "." else text


def _defused(text: pa.Array) -> pa.Array:
    """Put an apostrophe before each cell that a spreadsheet would run as a formula."""
    number = "|".join(pattern.pattern for pattern in NUMBER.values())
    suspects = pc.match_substring_regex(text, FORMULA).fill_null(False)
    cells = text.filter(suspects)
    numbers = pc.match_substring_regex(pc.utf8_trim_whitespace(cells), number)
    if pc.all(numbers, min_count=0).as_py():
        return text
    marked = pc.utf8_replace_slice(cells, 0, 0, "'")
    return pc.replace_with_mask(text, suspects, pc.if_else(numbers, cells, marked))
