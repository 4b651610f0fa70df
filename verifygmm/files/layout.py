"""Finding the delimiter, the header and the first row of data in the top of a text table."""

import csv
import re
from collections import Counter
from typing import NamedTuple

from .cells import MISSING, is_number

DELIMITERS = "\t;|, "  # in order of preference: a decimal comma must not pass for a delimiter
BAD_NUMBER = re.compile(r"^[-#\d]|\d[.,]\d")  # such as 12x or #DIV/0!: more likely a bad cell than a name
FRACTION = re.compile(r"-?\d+[.,]\d+")
UNIT = re.compile(  # nothing, anything in brackets, or a common unit
    r"|[(\[].*[)\]]|[-%€$£]|°[CF]?|EUR|USD|ppm"
    r"|([nµumcdkMG]?(m|g|s|l|L|V|W|Hz|Pa|mol)|min|h|ft|in|lbs?|days?|years?)[23²³]?(/.+)?"
)
# Quoted text, to keep; or spaces that start a line, end it, or come before another space.
PADDING = re.compile(r'("[^"]*")|(?<![^\r\n]) +| +(?![^ \r\n])')


class Line(NamedTuple):
    """A row that is not blank, and how many lines of the file come before it."""

    start: int
    cells: list[str]


class Layout(NamedTuple):
    """The shape of a text table."""

    titles: list[Line]
    header: list[str] | None
    units: list[str] | None
    body: list[Line]
    width: int


def find_layout(lines: list[str], delimiter: str) -> Layout:
    """Work out the layout from the first lines of a file.

    >>> layout = find_layout(["Geyser", "", "length;wait", "3,6;79", "1,8;54"], ";")
    >>> layout.header, layout.body[0]
    (['length', 'wait'], Line(start=3, cells=['3,6', '79']))
    """
    rows = _split(lines, delimiter)
    width = _usual_width(rows)
    full = [row.cells for row in rows if len(row.cells) == width]
    numeric = [i for i, cells in enumerate(zip(*full, strict=True)) if _mostly_numbers(cells)]
    at = _header_position(rows, width, numeric) if numeric else 0
    if at is None:
        start = next(i for i, row in enumerate(rows) if len(row.cells) == width and _census(row, numeric)[0])
        return Layout(rows[:start], None, None, rows[start:], width)
    if at and _gives_units(rows[at - 1], rows[at], numeric):
        at -= 1
    header, body = _as_wide_as(rows[at].cells, full), rows[at + 1 :]
    units = body.pop(0).cells if body and _gives_units(rows[at], body[0], numeric) else None
    return Layout(rows[:at], header, units, body, width)


def without_padding(text: str) -> str:
    """Columns that are lined up with spaces, as cells with one space between them.

    >>> without_padding('  1.5   "a  b" ')
    '1.5 "a  b"'
    """
    padded = any(mark in f"\n{text}\n" for mark in ("  ", "\n ", " \n", " \r"))  # the pattern is slow
    return PADDING.sub(r"\1", text) if padded else text


def _header_position(rows: list[Line], width: int, numeric: list[int]) -> int | None:
    """The row above the data that names the most numeric columns: a title names fewer."""
    candidates: list[tuple[int, bool, int]] = []
    for position, row in enumerate(rows):
        numbers, words = _census(row, numeric)
        if len(row.cells) == width and numbers and not words:
            titles_only = all(named < len(numeric) for named, _, _ in candidates)
            if titles_only and _counts_up([row.cells[i] for i in numeric if row.cells[i]]):
                return position
            break
        measured = words == 1 and any(map(FRACTION.fullmatch, row.cells))  # data, with one bad cell
        if words >= max(numbers, 1) and len(row.cells) >= width - 1 and not measured:
            candidates.append((words, not any(map(BAD_NUMBER.search, row.cells)), position))
    return max(candidates)[2] if candidates else None


def _gives_units(names: Line, below: Line, numeric: list[int]) -> bool:
    """Whether the first row names every numeric column, and the next line holds only their units."""
    return (
        below.start == names.start + 1
        and len(below.cells) == len(names.cells)
        and _census(names, numeric)[1] == len(numeric)
        and _census(below, numeric)[1] > 0
        and all(UNIT.fullmatch(below.cells[i]) for i in numeric)
    )


def _census(row: Line, numeric: list[int]) -> tuple[int, int]:
    """How many of the numeric columns hold a number in this row, and how many a word."""
    cells = [row.cells[i] for i in numeric if i < len(row.cells) and row.cells[i] not in MISSING]
    numbers = sum(map(is_number, cells))
    return numbers, len(cells) - numbers


def _split(lines: list[str], delimiter: str) -> list[Line]:
    if delimiter == " ":
        lines = [without_padding(line) for line in lines]
    reader, rows, start = csv.reader(lines, delimiter=delimiter), [], 0
    for cells in reader:
        if any(cells := [cell.strip() for cell in cells]):
            rows.append(Line(start, cells))
        start = reader.line_num
    return rows


def _usual_width(rows: list[Line]) -> int:
    return Counter(len(row.cells) for row in reversed(rows)).most_common(1)[0][0]


def find_delimiter(lines: list[str], decimal: str | None) -> str:
    """The delimiter that puts the most characters into numbers."""

    def merit(delimiter: str) -> tuple[int, bool]:
        rows = _split(lines, delimiter)
        width = _usual_width(rows) if rows else 0
        cells = [cell for row in rows if len(row.cells) == width for cell in row.cells]
        if delimiter == " " and any(mark in "".join(cells) for mark in DELIMITERS[:-1]):
            return -1, False
        return sum(len(cell) for cell in cells if is_number(cell)), width > 1

    best = max(DELIMITERS, key=merit)
    rows = _split(lines, best)
    if _usual_width(rows) > 1:
        return best
    # "3,6" is one number only under a header of one name, or among rows without a comma.
    first = next((i for i, row in enumerate(rows) if is_number(row.cells[0])), 0)
    cells = [row.cells[0] for row in rows[max(first - 1, 0) :]]
    if not all("," in cell for cell in cells):
        return "\t"
    if not is_number(cells[0]):
        return ","
    # With no header, the digits must tell: no whole number is written like the 05 of "3,05".
    if decimal:
        return "\t" if decimal == "," else ","
    if all(re.fullmatch(r"-?\d+,\d", cell) for cell in cells):
        raise ValueError(
            f"{cells[0]!r} may be one number or two. Give --decimal ',' for one, or '.' for two."
        )
    return "\t" if any(re.fullmatch(r"-?\d+,0\d+", cell) for cell in cells) else ","


def _mostly_numbers(cells: tuple[str, ...]) -> bool:
    filled = [cell for cell in cells if cell not in MISSING]
    return 0 < len(filled) <= 2 * sum(map(is_number, filled))


def _counts_up(cells: list[str]) -> bool:
    """Whether these cells number the columns, as 0, 1, 2 or 2019, 2020, 2021 do."""
    if len(cells) < 2 or not cells[0].isdecimal() or not (cells[0] == "0" or 1900 < int(cells[0]) < 2100):
        return False
    return cells == [str(int(cells[0]) + i) for i in range(len(cells))]


def _as_wide_as(header: list[str], full: list[list[str]]) -> list[str]:
    """The header at the rows' width. R leaves its row names unnamed; others end rows with a delimiter."""
    width = len(full[0])
    if len(header) < width:
        return ["", *header] if any(cells[-1] for cells in full) else [*header, ""]
    if any(header[width:]):
        raise ValueError(f"The header has {len(header)} names, but the rows have {width} cells.")
    return header[:width]
