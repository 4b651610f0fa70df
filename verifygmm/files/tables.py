"""Tables on disk, read as streams of Arrow batches whose cells are as the file has them."""

import csv
import re
import zlib
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass
from lzma import LZMAError
from pathlib import Path
from zipfile import BadZipFile

import numpy as np
import pyarrow as pa
import pyarrow.parquet
from python_calamine import CalamineError

from .cells import MISSING, Notation

BATCH_ROWS = 2**16
PIECE_BYTES = 2**26  # of a file, for one of Dask's tasks
PARQUET = (".parquet", ".pq")
DAMAGE = (ValueError, OSError, EOFError, csv.Error, zlib.error, LZMAError, BadZipFile, CalamineError)


@dataclass(frozen=True)
class Reading:
    """What a user may say about a file, in place of what would be worked out from it."""

    decimal: str | None = None
    missing: tuple[str, ...] = ()
    encoding: str | None = None
    sheet: str | None = None


class Table(ABC):
    """One file. Its rows can be streamed any number of times, and are never all held at once."""

    columns: list[str]
    delimiter = ","
    encoding = "utf-8"
    first_row = 0  # rows of the file that come before this table's, if it is a piece

    def __init__(self, name: str, reading: Reading) -> None:
        self.name = name
        self.notation = Notation(reading.decimal or ".", MISSING + reading.missing)
        self.notes: list[str] = []

    def batches(self, numeric: Sequence[str] = ()) -> Iterator[pa.RecordBatch]:
        """The rows that are not blank, in order. The `numeric` columns may come as floats, to save time."""
        with blaming(self.name):
            yield from filter(len, self._batches(numeric))

    def pieces(self) -> list["Table"]:
        """Consecutive parts that can be read independently."""
        return [self]

    @abstractmethod
    def _batches(self, numeric: Sequence[str]) -> Iterator[pa.RecordBatch]: ...


class ParquetTable(Table):
    """A Parquet file, or one of its row groups."""

    def __init__(self, path: Path, reading: Reading) -> None:
        super().__init__(str(path), reading)
        self._path = path.resolve()
        with pyarrow.parquet.ParquetFile(path) as file:
            self.columns = unique_names(file.schema_arrow.names)
            self._groups = {i: file.metadata.row_group(i).num_rows for i in range(file.num_row_groups)}

    def pieces(self) -> list[Table]:
        pieces: list[Table] = []
        first_row = 0
        for group, n_rows in self._groups.items():
            piece = copy(self)
            piece._groups, piece.first_row = {group: n_rows}, first_row
            pieces.append(piece)
            first_row += n_rows
        return pieces

    def _batches(self, numeric: Sequence[str]) -> Iterator[pa.RecordBatch]:
        with pyarrow.parquet.ParquetFile(self._path, pre_buffer=False) as file:
            for batch in file.iter_batches(BATCH_ROWS, row_groups=list(self._groups), use_threads=False):
                yield pa.record_batch(batch.columns, names=self.columns)


class ArrayTable(Table):
    """A NumPy .npy file of one or two dimensions, or of records."""

    def __init__(self, path: Path, reading: Reading) -> None:
        super().__init__(str(path), reading)
        self._path = path.resolve()
        array = np.lib.format.open_memmap(path, mode="r")
        if array.ndim not in (1, 2):
            raise ValueError(f"It holds an array of shape {array.shape}, not a table.")
        self.columns = unique_names(list(array.dtype.names or numbered_names(int(np.prod(array.shape[1:])))))
        self._n_rows, self._piece_rows = len(array), PIECE_BYTES // max(1, array[:1].nbytes) + 1

    def pieces(self) -> list[Table]:
        pieces: list[Table] = []
        for first_row in range(0, self._n_rows, self._piece_rows):
            piece = copy(self)
            piece.first_row, piece._n_rows = first_row, self._piece_rows
            pieces.append(piece)
        return pieces

    def _batches(self, numeric: Sequence[str]) -> Iterator[pa.RecordBatch]:
        array = np.lib.format.open_memmap(self._path, mode="r")[self.first_row :][: self._n_rows]
        for start in range(0, len(array), BATCH_ROWS):
            rows = array[start : start + BATCH_ROWS].astype(array.dtype.newbyteorder("="))
            columns = (
                [rows[name] for name in rows.dtype.names]
                if rows.dtype.names
                else rows.reshape(len(rows), -1).T
            )
            yield pa.record_batch(list(columns), names=self.columns)


def distinct_notes(tables: Iterable[Table]) -> list[str]:
    """What was skipped or chosen in reading these tables, each said once."""
    return list(dict.fromkeys(note for table in tables for note in table.notes))


def unique_names(names: list[str]) -> list[str]:
    """Names that are distinct and not blank, without the apostrophe that keeps a formula as text.

    >>> unique_names(["", "a", "a", "'=b"])
    ['unnamed_1', 'a', 'a_2', '=b']
    """
    chosen: dict[str, None] = {}
    for position, name in enumerate(names, start=1):
        name = stem = re.sub(r"^'(?=[-=+@])", "", name) or f"unnamed_{position}"
        copies = 1
        while name in chosen:
            copies += 1
            name = f"{stem}_{copies}"
        chosen[name] = None
    return list(chosen)


def numbered_names(width: int) -> list[str]:
    """The names of columns that have none."""
    return [f"x{i + 1}" for i in range(width)]


@contextmanager
def blaming(name: str) -> Iterator[None]:
    """Name the file in the complaint of whichever library reads it."""
    try:
        yield
    except (*DAMAGE, LookupError, pa.ArrowException) as error:
        hint = " Give its --encoding." if isinstance(error, UnicodeError) else ""
        raise ValueError(f"Cannot read {name}: {str(error).rstrip('.')}.{hint}") from error
