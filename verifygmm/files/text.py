"""Delimited text, as spreadsheets and people save it."""

import csv
import io
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice, pairwise
from pathlib import Path
from typing import IO

import chardet
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
from fsspec.implementations.local import LocalFileSystem

from ..threads import threaded_map
from .cells import decimal_mark, holds_text
from .layout import find_delimiter, find_layout, without_padding
from .tables import Reading, Table, numbered_names, unique_names

BATCH_BYTES = 2**21
ENCODING_BYTES = 2**22
LAYOUT_LINES = 300
ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
TOTALS = ("total", "totals", "grand total", "sum")


class TextTable(Table):
    """CSV and its relatives, in a file that may be compressed, or in bytes."""

    def __init__(
        self, name: str, source: Path | bytes, reading: Reading, delimiter: str | None = None
    ) -> None:
        super().__init__(name, reading)
        self._source = source
        self.encoding = reading.encoding or self._encoding()
        with self._text() as text:
            lines = list(islice(text, LAYOUT_LINES))
        if not any(character.isalnum() for line in lines for character in line):
            raise ValueError("It is empty.")
        self.delimiter = delimiter or find_delimiter(lines, reading.decimal)
        layout = find_layout(lines, self.delimiter)
        if not layout.body:
            raise ValueError("It has no rows of data.")
        self._skipped = layout.body[0].start
        self.columns = unique_names(layout.header or numbered_names(layout.width))
        cells = (cell for row in layout.body for cell in row.cells)
        self.notation = replace(self.notation, decimal=reading.decimal or decimal_mark(cells, self.delimiter))
        self.notes = [f"Skipped the title {' '.join(title.cells).strip()!r}." for title in layout.titles]
        if layout.units:
            self.notes.append(f"Skipped the units {' '.join(layout.units).strip()!r}.")

    def _bytes(self) -> IO[bytes]:
        if isinstance(self._source, bytes):
            return io.BytesIO(self._source)
        return LocalFileSystem().open(str(self._source), compression="infer")

    def _encoding(self) -> str:
        with self._bytes() as stream:
            top = stream.read(ENCODING_BYTES)
        found = chardet.detect(top, max_bytes=ENCODING_BYTES, include_encodings=ENCODINGS)["encoding"]
        if not found:
            raise ValueError("It is not text. Other formats are known by their suffix, such as .xlsx or .gz.")
        return found.replace("ascii", "utf-8")

    def _text(self) -> IO[str]:
        return io.TextIOWrapper(self._bytes(), self.encoding, newline="")

    def _batches(self, numeric: Sequence[str]) -> Iterator[pa.RecordBatch]:
        def parsed(pair: tuple[str, str]) -> pa.RecordBatch:
            chunk, following = pair
            batch = self._parsed(chunk, numeric)
            return batch if following else self._without_totals(batch)

        pairs = pairwise(chain(self._chunks(), [""]))
        yield from map(parsed, islice(pairs, 1))  # no reading ahead yet: many callers want only the top
        yield from threaded_map(parsed, pairs)

    def _chunks(self) -> Iterator[str]:
        """The body, in pieces that end between rows and are not blank.

        Arrow can stream a file itself, but reads ahead on a thread that aborts an exiting interpreter.
        """
        with self._text() as text:
            list(islice(text, self._skipped))
            while chunk := text.read(BATCH_BYTES):
                pieces = [chunk, text.readline()]
                quotes = sum(piece.count('"') for piece in pieces if '"' in piece)
                while quotes % 2 and pieces[-1] and len(pieces) < LAYOUT_LINES:  # a cell with line breaks
                    pieces.append(text.readline())
                    quotes += pieces[-1].count('"')
                if not all(map(self._is_blank, pieces)):
                    yield "".join([*pieces, "\n"])

    def _is_blank(self, text: str) -> bool:
        return not text.lstrip(" \t\r\n\x1a" + self.delimiter)

    def _parsed(self, chunk: str, numeric: Sequence[str]) -> pa.RecordBatch:
        if self.delimiter == " ":
            chunk = without_padding(chunk)
        # Arrow reads plain numbers fastest as it splits. Any other cell, or a blank row, needs the text.
        if numeric:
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

    def _without_totals(self, batch: pa.RecordBatch) -> pa.RecordBatch:
        if len(batch) and any(map(_ends_in_total, filter(holds_text, batch.columns))):
            self.notes.append("Skipped the row of totals.")
            return batch[:-1]
        return batch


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


def _ends_in_total(cells: pa.Array) -> bool:
    """Whether the last cell is a label such as "Total", and not a category that other rows have too."""
    return (
        cells[-1].as_py().strip().lower() in TOTALS and pc.index(cells, cells[-1]).as_py() == len(cells) - 1
    )


def _in_every_column(test: Callable[[pa.Array], pa.Array], batch: pa.RecordBatch) -> pa.Array:
    """Which rows pass the test in every column. The first column nearly always settles it."""
    passed = pa.scalar(True)
    for column in batch.columns:
        if not (passed := pc.and_(passed, test(column))).true_count:
            break
    return passed
