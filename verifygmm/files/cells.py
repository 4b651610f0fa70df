"""Numbers as people write them in cells."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..arrays import Array

MISSING = ("", *"NA N/A n/a na NaN nan NULL null None <NA> #N/A - – — ? .".split())  # noqa: SIM905
SPACES = " \u00a0\u202f"
DECORATION = f"[$€£¥%{SPACES}]"


def _pattern(decimal: str) -> str:
    """A number with this decimal mark, perhaps with grouped thousands, a currency or a percent sign."""
    separator = f"[{',' if decimal == '.' else '.'}'’{SPACES}]"
    whole = f"[0-9]+|[1-9][0-9]{{0,2}}(?:,[0-9]{{2}})*(?:{separator}[0-9]{{3}})+"
    digits = f"(?:(?:{whole})(?:[{decimal}][0-9]*)?|[{decimal}][0-9]+)(?:[eE][-+]?[0-9]+)?|(?i:inf|infinity)"
    return f"^(?:[-+−]?{DECORATION}*|{DECORATION}*[-+−])(?:{digits}){DECORATION}*$"


NUMBER = {decimal: re.compile(_pattern(decimal)) for decimal in ".,"}
ANY_NUMBER = re.compile("|".join(pattern.pattern for pattern in NUMBER.values()))


def is_number(cell: str) -> bool:
    """Whether a stripped cell is a number under either decimal mark."""
    return ANY_NUMBER.match(cell) is not None


def decimal_mark(cells: Iterable[str], delimiter: str) -> str:
    """The decimal mark that these cells use.

    >>> decimal_mark(["1.234", "2,5"], ";")
    ','
    """
    votes, ambiguous = 0, None
    for cell in cells:
        point, comma = (bool(NUMBER[mark].match(cell)) for mark in ".,")
        votes += point - comma
        if point and comma and ("." in cell or "," in cell):
            ambiguous = cell
    if votes:
        return "," if votes < 0 else "."
    # No cell decides it. Semicolons go with decimal commas, and other delimiters with points.
    usual = "," if delimiter == ";" else "."
    if ambiguous and usual not in ambiguous and delimiter != ",":
        raise ValueError(f"{ambiguous!r} may be a fraction or thousands. Give --decimal . or --decimal ,")
    return usual


def holds_text(cells: pa.Array) -> bool:
    return pa.types.is_string(cells.type) or pa.types.is_large_string(cells.type)


def holds_numbers(cells: pa.Array) -> bool:
    return any(test(cells.type) for test in (pa.types.is_integer, pa.types.is_floating, pa.types.is_decimal))


@dataclass(frozen=True)
class Notation:
    """How one file writes its numbers, and the lack of one."""

    decimal: str = "."
    missing: tuple[str, ...] = MISSING

    def parse(self, cells: pa.Array) -> tuple[Array, np.ndarray]:
        """The value of each cell, or NaN; and which cells are neither numbers nor missing.

        >>> values, unreadable = Notation(",").parse(pa.array(["1.234,5", "NA", "one"]))
        >>> values.tolist(), unreadable.tolist()
        ([1234.5, nan, nan], [False, False, True])
        """
        values, unreadable = self._read(cells)
        return (np.where(np.isin(values, self._codes), np.nan, values) if self._codes else values), unreadable

    @cached_property
    def _codes(self) -> list[float]:
        """The numbers that mark a missing cell, however they are written: -999 stands for -999.0 too."""
        codes = (code.replace(self.decimal, ".") for code in self.missing)
        return [float(code) for code in codes if re.fullmatch(r"-?[0-9]+(\.[0-9]+)?", code)]

    def _read(self, cells: pa.Array) -> tuple[Array, np.ndarray]:
        none = np.zeros(len(cells), dtype=bool)
        if holds_numbers(cells):
            return _floats(cells), none
        if not holds_text(cells):
            return np.full(len(cells), np.nan), _mask(cells.is_valid())

        # Nearly every file is read by one of two casts, which are many times faster than the pattern.
        if self == Notation():
            with suppress(pa.ArrowInvalid):
                _floats(cells[:8])  # a cast that fails on every cell is slow
                return _floats(cells), none
        cells = pc.utf8_trim_whitespace(cells)
        cells = pc.if_else(pc.is_in(cells, pa.array(self.missing, cells.type)), None, cells)
        if self.decimal == "." or not pc.any(pc.match_substring(cells, ".")).as_py():
            with suppress(pa.ArrowInvalid):
                return _floats(pc.replace_substring(cells, self.decimal, ".")), none

        readable = pc.match_substring_regex(cells, NUMBER[self.decimal].pattern)
        cells = pc.replace_substring(pc.if_else(readable, cells, None), "−", "-")
        cells = pc.replace_substring_regex(cells, f"[^-+0-9A-Za-z{self.decimal}]", "")
        return _floats(pc.replace_substring(cells, self.decimal, ".")), _mask(pc.invert(readable))


def _floats(cells: pa.Array) -> Array:
    return cells.cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False)


def _mask(flags: pa.Array) -> np.ndarray:
    return flags.fill_null(False).to_numpy(zero_copy_only=False)
