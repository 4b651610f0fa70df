"""Writing a stream of Arrow batches as a table whose text stays text in a spreadsheet."""

import codecs
import sys
from collections.abc import Iterable
from functools import partial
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

from ..threads import threaded_map
from .atomic import replacing
from .cells import ANY_NUMBER, holds_numbers
from .tables import PARQUET

FORMULA = r"^\s*([=+@]|-[0-9.,]*[^0-9.,])|^[\t\r]"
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
    rest = iter(batches)
    if (first := next(rest, None)) is None:
        raise ValueError("The table has no rows.")
    batches, schema = chain([first], rest), first.schema
    if path is None:
        _write_text(batches, schema, sys.stdout.buffer, dialect._replace(byte_order_mark=False))
        return
    if ".tsv" in map(str.lower, path.suffixes):
        dialect = dialect._replace(delimiter="\t")
    with replacing(path) as draft:
        if path.suffix.lower() in PARQUET:
            with pyarrow.parquet.ParquetWriter(draft, schema) as writer:
                for batch in batches:
                    writer.write_batch(batch.cast(schema))
        elif path.suffix.lower() == ".xlsx":
            _write_workbook(batches, schema, draft)
        else:
            with draft.open("wb") as file, compr[infer_compression(path.name)](file, mode="wb") as stream:
                _write_text(batches, schema, stream, dialect)


def _write_workbook(batches: Iterable[pa.RecordBatch], schema: pa.Schema, path: Path) -> None:
    from xlsxwriter import Workbook

    rows = (row for batch in batches for row in zip(*map(_sheet_cells, batch.columns), strict=True))
    with Workbook(path, {"constant_memory": True, "nan_inf_to_errors": True}) as book:
        sheet = book.add_worksheet()
        sheet.add_write_handler(str, type(sheet).write_string)  # never as a formula or a link
        for number, row in enumerate(chain([schema.names], rows)):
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
    return _as_text(cells).to_pylist()


def _write_text(
    batches: Iterable[pa.RecordBatch], schema: pa.Schema, stream: IO[bytes], dialect: Dialect
) -> None:
    header = pa.record_batch([[name] for name in schema.names], names=schema.names)
    stream.write(codecs.BOM_UTF8 * dialect.byte_order_mark)
    for lines in threaded_map(partial(_lines, dialect=dialect), chain([header], batches)):
        stream.write(lines)


def _lines(batch: pa.RecordBatch, dialect: Dialect) -> pa.Buffer:
    columns = [
        _as_text(cells, dialect.decimal) if holds_numbers(cells) else _defused(_as_text(cells))
        for cells in batch.columns
    ]
    # Arrow quotes all text or none, and most tables need none.
    text = b"".join(cells.buffers()[2] or b"" for cells in columns)
    quoted = any(mark in text for mark in f'"\r\n{dialect.delimiter}'.encode())
    options = pyarrow.csv.WriteOptions(
        include_header=False, delimiter=dialect.delimiter, quoting_style="needed" if quoted else "none"
    )
    sink = pa.BufferOutputStream()
    pyarrow.csv.write_csv(pa.record_batch(columns, names=batch.column_names), sink, options)
    return sink.getvalue()


def _as_text(cells: pa.Array, decimal: str = ".") -> pa.Array:
    if pa.types.is_nested(cells.type) or "binary" in str(cells.type):
        return pa.array([None if cell is None else str(cell) for cell in cells.to_pylist()], pa.string())
    text = cells.cast(pa.string())
    return pc.replace_substring(text, ".", decimal) if decimal != "." else text


def _defused(text: pa.Array) -> pa.Array:
    """Put an apostrophe before each cell that a spreadsheet would run as a formula."""
    suspects = pc.match_substring_regex(text, FORMULA).fill_null(False)
    cells = text.filter(suspects)
    numbers = pc.match_substring_regex(pc.utf8_trim_whitespace(cells), ANY_NUMBER.pattern)
    if pc.all(numbers, min_count=0).as_py():
        return text
    marked = pc.utf8_replace_slice(cells, 0, 0, "'")
    return pc.replace_with_mask(text, suspects, pc.if_else(numbers, cells, marked))
