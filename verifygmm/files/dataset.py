"""The rows that a fit takes from files: in memory from one file, lazily on Dask from many."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..data import Rows
from .selection import check_present, complete_rows, numeric_columns
from .tables import Table

COUNTED_ROWS = 2_000_000  # beyond these, a quarter as many give the flagged share to the digit printed


class Tally(NamedTuple):
    """How many rows were used or lack a cell, and the flagged share of the weight: counted, or estimated."""

    used: int
    incomplete: int
    flagged_share: float
    exact: bool


class Dataset:
    """The complete rows of the chosen columns, or of all that hold measurements if none are named.

    Attributes
    ----------
    rows : Rows
    left_out : dict
        Why each column that could have been chosen was not.
    """

    def __init__(
        self, tables: Sequence[Table], columns: Sequence[str], weight: str | None, lazy: bool
    ) -> None:
        self.columns, self.left_out = (list(columns), {}) if columns else numeric_columns(tables[0])
        if weight in columns or len(set(columns)) < len(columns):
            raise ValueError("A column is named twice among --columns and --weight.")
        self._weight = [weight] if weight else []
        self.columns = [name for name in self.columns if name != weight]
        self.left_out.pop(weight or "", None)
        for table in tables:
            check_present(table, self.columns + self._weight)
        self._check_any_column(tables[0])

        self._pieces = [piece for table in tables for piece in table.pieces()] if lazy else []
        if lazy:
            cells = self._lazy_cells()
        else:
            cells, self._incomplete = complete_rows(tables[0], self.columns + self._weight)
            if not len(cells):
                raise ValueError(
                    f"No row of {tables[0].name} has a number in each of {', '.join(self.columns)}."
                )
            if not columns:
                cells = self._without_constant_columns(cells)
                self._check_any_column(tables[0])
        d = len(self.columns)
        self.rows = Rows(cells[:, :d], cells[:, d] if weight else None, self.columns)

    def tally(self, flags: Callable[[Array], np.ndarray]) -> Tally:
        """Count the rows, and those for which `flags` is true, in at most one pass."""
        if not self._pieces:
            exact = self.rows.n_rows <= COUNTED_ROWS
            rows = (
                self.rows
                if exact
                else Rows(*self.rows.subsample(COUNTED_ROWS // 4, np.random.default_rng(0)))
            )
            flagged = rows.reduce(lambda x, weights: float(weights @ flags(x)))
            return Tally(self.rows.n_rows, self._incomplete, flagged / rows.total_weight, exact)

        import dask

        count = dask.delayed(_tally_piece)
        names, d = self.columns + self._weight, len(self.columns)
        incomplete, flagged = np.sum(
            dask.compute(*(count(piece, names, d, flags) for piece in self._pieces)), axis=0
        )
        return Tally(self.rows.n_rows, int(incomplete), float(flagged / self.rows.total_weight), True)

    def _check_any_column(self, table: Table) -> None:
        if not self.columns:
            reasons = "; ".join(f"{name} is {reason}" for name, reason in list(self.left_out.items())[:8])
            raise ValueError(
                f"{table.name} has no column of measurements: {reasons}. --columns overrides this."
            )

    def _without_constant_columns(self, cells: Array) -> Array:
        alike = np.flatnonzero((cells[:1000] == cells[0]).all(axis=0)[: len(self.columns)])
        constant = [i for i in alike if len(cells) > 1 and (cells[:, i] == cells[0, i]).all()]
        self.left_out |= {self.columns[i]: "constant" for i in constant}
        self.columns = [name for name in self.columns if name not in self.left_out]
        return np.delete(cells, constant, axis=1) if constant else cells

    def _lazy_cells(self) -> Array:
        import dask
        import dask.array as da

        names = self.columns + self._weight
        parts = (dask.delayed(_piece_cells)(piece, names) for piece in self._pieces)
        return da.concatenate([da.from_delayed(part, (np.nan, len(names)), np.float64) for part in parts])


def _piece_cells(piece: Table, names: list[str]) -> Array:
    return complete_rows(piece, names)[0]


def _tally_piece(piece: Table, names: list[str], d: int, flags: Callable) -> tuple[int, float]:
    cells, incomplete = complete_rows(piece, names)
    return incomplete, flags(cells[:, :d]) @ (cells[:, d] if len(names) > d else np.ones(len(cells)))
