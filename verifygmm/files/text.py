"""Delimited text, as spreadsheets and people save it."""

import io
from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import replace
from itertools import chain, islice, pairwise
from pathlib import Path
from typing import IO

import chardet
import pyarrow as pa
import pyarrow.compute as pc
from fsspec.implementations.local import LocalFileSystem
from fsspec.utils import infer_compression

from ..threads import threaded_map
from .cells import decimal_mark, holds_text
from .layout import find_delimiter, find_layout
from .splitting import CHUNK_CHARACTERS, Splitter
from .tables import PIECE_BYTES, Reading, Table, blaming, numbered_names, unique_names

ENCODING_BYTES = 2**22
LAYOUT_LINES = 300
ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
TOTALS = ("total", "totals", "grand total", "sum")


class TextTable(Table):
    """CSV and its relatives, in a file that may be compressed, or in bytes."""

    _n_chunks: int | None = None  # how many a piece has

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
        self.columns = unique_names(layout.header or numbered_names(layout.width))
        cells = (cell for row in layout.body for cell in row.cells)
        self.notation = replace(self.notation, decimal=reading.decimal or decimal_mark(cells, self.delimiter))
        self._splitter = Splitter(self.delimiter, self.columns, self.notation)
        self._first_line = layout.body[0].start + 1
        with self._text() as text:
            text.read(sum(map(len, lines[: layout.body[0].start])))
            self._start = text.tell()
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

    def pieces(self) -> list[Table]:
        """A large file is cut between chunks after one quick scan. A compressed one cannot seek."""
        file = self._source
        if isinstance(file, bytes) or infer_compression(file.name) or file.stat().st_size <= PIECE_BYTES:
            return [self]
        pieces: list[Table] = []
        line, n_chunks = self._first_line, PIECE_BYTES // CHUNK_CHARACTERS
        with blaming(self.name), self._text() as text:
            start, chunks = text.seek(self._start), self._splitter.chunks(text)
            while n_lines := [max(c.count("\n") - 1, c.count("\r")) for c in islice(chunks, n_chunks)]:
                piece = copy(self)
                piece.name, piece._start, piece._n_chunks = f"{self.name} from line {line}", start, n_chunks
                pieces.append(piece)
                start, line = text.tell(), line + sum(n_lines)
        return pieces

    def _batches(self, numeric: Sequence[str]) -> Iterator[pa.RecordBatch]:
        def parsed(pair: tuple[str, str]) -> pa.RecordBatch:
            chunk, following = pair
            batch = self._splitter.cells(chunk, numeric)
            return batch if following else self._without_totals(batch)

        with self._text() as text:
            text.seek(self._start)
            pairs = islice(pairwise(chain(self._splitter.chunks(text), [""])), self._n_chunks)
            yield from map(parsed, islice(pairs, 1))  # no reading ahead yet: many callers want only the top
            yield from threaded_map(parsed, pairs)

    def _without_totals(self, batch: pa.RecordBatch) -> pa.RecordBatch:
        if len(batch) and any(map(_ends_in_total, filter(holds_text, batch.columns))):
            self.notes.append("Skipped the row of totals.")
            return batch[:-1]
        return batch


def _ends_in_total(cells: pa.Array) -> bool:
    """Whether the last cell is a label such as "Total", and not a category that other rows have too."""
    return (
        cells[-1].as_py().strip().lower() in TOTALS and pc.index(cells, cells[-1]).as_py() == len(cells) - 1
    )
