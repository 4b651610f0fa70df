"""From what a user names on the command line to tables."""

import csv
import glob
import io
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

from python_calamine import CalamineWorkbook

from .tables import PARQUET, ArrayTable, ParquetTable, Reading, Table, blaming
from .text import TextTable

WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")


def find_files(source: str) -> list[Path]:
    """The file, the tables in a folder, or the matches of a glob. Standard input, "-", has none."""
    path = Path(source)
    if source == "-" or (path.exists() and not path.is_dir()):
        return [] if source == "-" else [path]
    if path.is_dir():
        kinds = {".csv", ".tsv", *PARQUET}
        inside = (file for file in path.rglob("*") if kinds & set(map(str.lower, file.suffixes)))
        files = [file for file in inside if not any(p[0] in "._" for p in file.relative_to(path).parts)]
    else:
        files = [Path(match) for match in glob.glob(source, recursive=True)]
    if not (files := sorted(filter(Path.is_file, files))):
        raise ValueError(
            f"{source} holds no CSV or Parquet files." if path.is_dir() else f"No such file: {source}"
        )
    return files


def open_tables(source: str, reading: Reading) -> list[Table]:
    """A table for each file that `source` names, told apart by their suffixes."""
    if source == "-":
        with blaming("standard input"):
            return [TextTable("standard input", sys.stdin.buffer.read(), reading)]
    return [_open_table(path, reading) for path in find_files(source)]


def _open_table(path: Path, reading: Reading) -> Table:
    suffix = path.suffix.lower()
    with blaming(str(path)):
        if suffix in PARQUET:
            return ParquetTable(path, reading)
        if suffix == ".npy":
            return ArrayTable(path, reading)
        if suffix in WORKBOOKS:
            return _workbook(path, reading)
        return TextTable(str(path), path.resolve() if path.is_file() else path.read_bytes(), reading)


def _workbook(path: Path, reading: Reading) -> Table:
    """One sheet, through the text reader, since it may have the same titles and blank rows."""
    with CalamineWorkbook.from_path(path) as book:
        if reading.sheet and reading.sheet not in book.sheet_names:
            raise ValueError(f"It has no sheet {reading.sheet!r}, only {book.sheet_names}.")
        sheets = {name: book.get_sheet_by_name(name, load_merged_cells=False) for name in book.sheet_names}
        name = reading.sheet or max(sheets, key=lambda name: sheets[name].height)
        rows = sheets[name].to_python()
    text = io.StringIO()
    csv.writer(text).writerows([_shown(cell) for cell in row] for row in rows)
    table = TextTable(str(path), text.getvalue().encode(), replace(reading, encoding="utf-8"), delimiter=",")
    if len(sheets) > 1 and not reading.sheet:
        table.notes.append(f"Read the longest sheet, {name!r}; --sheet chooses another.")
    return table


def _shown(cell: Any) -> Any:
    """A workbook stores every number as a float."""
    return int(cell) if isinstance(cell, float) and cell.is_integer() and abs(cell) < 1e16 else cell
