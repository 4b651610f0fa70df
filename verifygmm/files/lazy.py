"""Files that Dask reads piece by piece, in each pass, so that they are never held at once."""

from collections.abc import Callable
from functools import cached_property
from itertools import chain

import dask
import dask.array as da
import numpy as np

from ..arrays import Array
from .dataset import Dataset, Tally, split_weights
from .selection import complete_rows, numbers
from .tables import Table


class LazyDataset(Dataset):
    """Any number of files, with a partition for each piece of each."""

    def tally(self, flags: Callable[[Array], np.ndarray]) -> Tally:
        count = dask.delayed(_tally_piece)
        counts = dask.compute(*(count(piece, self.names, len(self.columns), flags) for piece in self._pieces))
        incomplete, flagged, notes = zip(*counts, strict=True)
        self.tables[0].notes.extend(dict.fromkeys(chain(*notes)))  # only the workers saw the files' ends
        return Tally(self.rows.n_rows, sum(incomplete), sum(flagged) / self.rows.total_weight, True)

    @cached_property
    def _pieces(self) -> list[Table]:
        return [piece for table in self.tables for piece in table.pieces()]

    def _read(self) -> tuple[da.Array, Array]:
        parts = (dask.delayed(_piece_cells)(piece, self.names) for piece in self._pieces)
        shape = (np.nan, len(self.names))
        cells = da.concatenate([da.from_delayed(part, shape, np.float64) for part in parts])
        tops = (x for table in self.tables for _, x in numbers(table, self.names, verbatim=False))
        if (top := next(tops, None)) is None:
            raise ValueError(f"{self.tables[0].name} has no rows of data.")
        return cells, top[np.isfinite(top).all(axis=1)]


def _piece_cells(piece: Table, names: list[str]) -> Array:
    return complete_rows(piece, names)[0]


def _tally_piece(
    piece: Table, names: list[str], n_columns: int, flags: Callable
) -> tuple[int, float, list[str]]:
    cells, incomplete = complete_rows(piece, names)
    x, weights = split_weights(cells, n_columns)
    return incomplete, float(np.sum(flags(x) * (1.0 if weights is None else weights))), piece.notes
