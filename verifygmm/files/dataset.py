"""The rows that a fit takes from files."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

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


class Dataset(ABC):
    """The complete rows of the chosen columns, or of all that hold measurements if none are named.

    Attributes
    ----------
    rows : Rows
    columns : list of str
    left_out : dict
        Why each column that could have been chosen was not.
    """

    def __init__(
        self, tables: Sequence[Table], columns: Sequence[str] = (), weight: str | None = None
    ) -> None:
        if weight in columns or len(set(columns)) < len(columns):
            raise ValueError("A column is named twice among --columns and --weight.")
        self.tables, self.weight = tables, weight
        self.columns, left_out = (list(columns), {}) if columns else numeric_columns(tables[0])
        self.columns = [name for name in self.columns if name != weight]
        self.left_out: dict[str, str] = {}
        for table in tables:
            check_present(table, self.names)
        self._leave_out({name: reason for name, reason in left_out.items() if name != weight})

        cells, top = self._read()
        if not columns and (constant := _constant_columns(cells, top[:, : len(self.columns)])):
            cells = cells[:, np.delete(np.arange(cells.shape[1]), constant)]
            self._leave_out({self.columns[i]: "constant" for i in constant})
        self.rows = Rows(*split_weights(cells, len(self.columns)), self.columns)

    @property
    def names(self) -> list[str]:
        """The columns to read: those of the fit, then that of the weights."""
        return self.columns + ([self.weight] if self.weight else [])

    @abstractmethod
    def tally(self, flags: Callable[[Array], np.ndarray]) -> Tally:
        """Count the rows, and those for which `flags` is true, in at most one pass."""

    @abstractmethod
    def _read(self) -> tuple[Any, Array]:
        """The complete rows of `names`, and the first few of them."""

    def _leave_out(self, reasons: dict[str, str]) -> None:
        self.left_out |= reasons
        self.columns = [name for name in self.columns if name not in reasons]
        if not self.columns:
            why = "; ".join(f"{name} is {reason}" for name, reason in list(self.left_out.items())[:8])
            raise ValueError(
                f"{self.tables[0].name} has no column of measurements: {why}. --columns overrides this."
            )


class LoadedDataset(Dataset):
    """One file, held in memory."""

    def tally(self, flags: Callable[[Array], np.ndarray]) -> Tally:
        exact = self.rows.n_rows <= COUNTED_ROWS
        rows = self.rows if exact else Rows(*self.rows.subsample(COUNTED_ROWS // 4, np.random.default_rng(0)))
        flagged = rows.reduce(lambda x, weights: float(weights @ flags(x)))
        return Tally(self.rows.n_rows, self._incomplete, flagged / rows.total_weight, exact)

    def _read(self) -> tuple[Array, Array]:
        (table,) = self.tables
        cells, self._incomplete = complete_rows(table, self.names)
        if not len(cells):
            raise ValueError(f"No row of {table.name} has a number in each of {', '.join(self.columns)}.")
        return cells, cells[:1000]


def split_weights(cells: Any, n_columns: int) -> tuple[Any, Any]:
    """The columns of the fit, and the weights after them, or None."""
    return cells[:, :n_columns], cells[:, n_columns] if cells.shape[1] > n_columns else None


def _constant_columns(cells: Any, top: Array) -> list[int]:
    """The other rows are read only for a column that is constant at the top."""
    alike = np.flatnonzero((top == top[:1]).all(axis=0) & (len(top) > 1))
    if not len(alike):
        return []
    return alike[np.asarray((cells[:, alike] == top[0, alike]).all(axis=0))].tolist()
