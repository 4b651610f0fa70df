"""Cutting delimited text into chunks of whole rows, and a chunk into cells."""

import csv
import io
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import IO

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from .cells import Notation
from .layout import without_padding

CHUNK_CHARACTERS = 2**21
MOST_LINES_IN_A_CELL = 300


@dataclass(frozen=True)
class Splitter:
    """How the body of one file divides into rows and cells."""

    delimiter: str
    columns: list[str]
    notation: Notation

    def chunks(self, text: IO[str]) -> Iterator[str]:
        """The rest of the text, in pieces that end between rows and are not blank.

        Arrow can stream a file itself, but reads ahead on a thread that aborts an exiting interpreter.
        """
        while chunk := text.read(CHUNK_CHARACTERS):
            pieces = [chunk, text.readline()]
            quotes = sum(piece.count('"') for piece in pieces if '"' in piece)
            while quotes % 2 and pieces[-1] and len(pieces) < MOST_LINES_IN_A_CELL:
                pieces.append(text.readline())
                quotes += pieces[-1].count('"')
            if not all(map(self._is_blank, pieces)):
                yield "".join([*pieces, "\n"])

    def cells(self, chunk: str, numeric: Sequence[str]) -> pa.RecordBatch:
        """The rows that are not blank, as text. The `numeric` columns are floats if every cell is plain."""
        if self.delimiter == " ":
            chunk = without_padding(chunk)
        if numeric:  # Arrow reads numbers fastest as it splits, but then a blank row looks like a missing one
            with suppress(pa.ArrowInvalid):
                batch = self._split(chunk, numeric)
                if not _in_every_column(pc.is_null, batch.select(numeric)).true_count:
                    return batch
        batch = self._split(chunk, ())
        blank = _in_every_column(lambda cells: pc.equal(pc.ascii_trim_whitespace(cells), ""), batch)
        return batch.filter(pc.invert(blank)) if blank.true_count else batch

    def _split(self, chunk: str, numeric: Sequence[str]) -> pa.RecordBatch:
        ragged = []

        def set_aside(row: pyarrow.csv.InvalidRow) -> str:
            if not self._is_blank(row.text):
                ragged.append(row)
            return "skip"

        buffer = pa.py_buffer(chunk.encode())
        cells = pyarrow.csv.read_csv(
            buffer,
            pyarrow.csv.ReadOptions(column_names=self.columns, block_size=buffer.size + 1, use_threads=False),
            pyarrow.csv.ParseOptions(
                delimiter=self.delimiter, newlines_in_values=True, invalid_row_handler=set_aside
            ),
            pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys(self.columns, pa.string()) | dict.fromkeys(numeric, pa.float64()),
                null_values=self.notation.missing,
                decimal_point=self.notation.decimal,
                check_utf8=False,
            ),
        )
        if '"' in chunk and _count_lines(chunk) > len(cells):  # a row may span several lines
            _check_quotes(chunk, self.delimiter)
        if ragged:
            row = ragged[0]
            raise ValueError(
                f"The table has {row.expected_columns} columns, but the row {row.text[:80]!r} has "
                f"{row.actual_columns}. Correct or remove it."
            )
        return (cells.combine_chunks().to_batches() or [pa.RecordBatch.from_pylist([], cells.schema)])[0]

    def _is_blank(self, text: str) -> bool:
        return not text.lstrip(" \t\r\n\x1a" + self.delimiter)


def _count_lines(chunk: str) -> int:
    return 1 + max(map(chunk.rstrip().count, "\r\n"))


def _check_quotes(chunk: str, delimiter: str) -> None:
    """Refuse a quote that is left open, since Arrow would take the rows below it for one cell."""
    lines = io.StringIO(chunk.rstrip(), newline="").readlines()
    reader = csv.reader(lines, delimiter=delimiter, strict=True)
    while (start := reader.line_num) < len(lines):
        try:
            next(reader)
        except csv.Error as error:
            if reader.line_num > start + 1:
                raise ValueError(f"The row {lines[start].strip()[:80]!r} leaves a quote open.") from error


def _in_every_column(test: Callable[[pa.Array], pa.Array], batch: pa.RecordBatch) -> pa.Array:
    """Which rows pass the test in every column. The first column nearly always settles it."""
    passed = pa.scalar(True)
    for column in batch.columns:
        if not (passed := pc.and_(passed, test(column))).true_count:
            break
    return passed
