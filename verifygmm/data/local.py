"""Rows in this process, in memory or memory-mapped, worked on by threads."""

from collections.abc import Callable, Iterator
from typing import Any, TypeVar

import numpy as np

from ..arrays import Array
from ..threads import threaded_map
from .blocks import BLOCK_ROWS, Part, apply, merge_all

T = TypeVar("T")

PART_ROWS = 16 * BLOCK_ROWS  # fixed, so that sums are rounded alike whatever the number of threads


def numeric_array(values: Any, name: str) -> np.ndarray:
    """An array of real numbers, which shares the input's memory where it can."""
    try:
        array = np.asarray(values)
        if array.dtype == object and hasattr(values, "iloc"):
            array = values.to_numpy(dtype=np.float64, na_value=np.nan)
        elif array.dtype == object:
            array = array.astype(np.float64)
    except ValueError as error:
        raise ValueError(f"{name} must hold only numbers: {error}") from error
    if array.dtype.kind not in "biuf":
        raise ValueError(f"{name} must hold real numbers, not {array.dtype}.")
    return array


class LocalSource:
    """An array and its weights, cut into parts without copying."""

    def __init__(self, x: Any, weights: Any) -> None:
        self.x = numeric_array(x, "X")
        if self.x.ndim == 1:
            self.x = self.x[:, None]
        self.weights = None if weights is None else numeric_array(weights, "sample_weight")
        if self.weights is not None and self.weights.shape != self.x.shape[:1]:
            raise ValueError(f"sample_weight has shape {self.weights.shape}, but X has {len(self.x)} rows.")

    def reduce(
        self, task: Callable[[Part, int], T | None], merge: Callable[[T, T], T], block_rows: int = BLOCK_ROWS
    ) -> T | None:
        """Merge `task(part, its number)` over all parts, in order."""
        return merge_all(self._results(task, max(PART_ROWS, block_rows)), merge)

    def map(self, function: Callable[[Array], np.ndarray]) -> np.ndarray:
        """The function's values on all rows."""
        if len(self.x) <= PART_ROWS:
            return apply(Part(self.x, None), function)
        first = apply(Part(self.x[:1], None), function)
        values = np.empty((len(self.x), *first.shape[1:]), first.dtype)
        for number, result in enumerate(self._results(lambda part, _: apply(part, function), PART_ROWS)):
            values[number * PART_ROWS : (number + 1) * PART_ROWS] = result
        return values

    def _results(self, task: Callable[[Part, int], T], part_rows: int) -> Iterator[T]:
        def run(start: int) -> T:
            rows = slice(start, start + part_rows)
            weights = None if self.weights is None else self.weights[rows]
            return task(Part(self.x[rows], weights, start), start // part_rows)

        starts = range(0, len(self.x), part_rows)
        return (threaded_map if len(starts) > 1 else map)(run, starts)
