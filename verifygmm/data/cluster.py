"""Rows in a Dask array or data frame, worked on wherever Dask's scheduler runs its tasks."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, TypeVar
from uuid import uuid4

import dask
import dask.array as da
import numpy as np

from ..arrays import Array
from .blocks import BLOCK_ROWS, Part, apply, check_cells, merge_all
from .local import numeric_array

T = TypeVar("T")

FAN_IN = 8  # results merged by one task; the tree is fixed, so a task that is run again changes nothing


def _as_array(collection: Any) -> da.Array:
    if hasattr(collection, "to_dask_array"):
        return collection.astype(np.float64).to_dask_array()
    return da.asarray(collection)


@contextmanager
def _reusable_heap() -> Iterator[None]:
    """Hold a free stretch of the heap open, for the blocks' temporaries to reuse.

    Dask starts workers with MALLOC_TRIM_THRESHOLD_ set, under which glibc maps and unmaps every array over
    128 kB unless it has room for it already. Those page faults make a pass three times as slow.
    """
    pieces = [np.empty(2**16, np.uint8) for _ in range(256)]
    del pieces[:-1]  # the last piece keeps the others' room from being given back
    yield


def _part(x: np.ndarray, weights: np.ndarray | None, number: int) -> Part:
    return Part(numeric_array(x, "X"), weights, place=f" of partition {number}")


def _run(task: Callable[[Part, int], T], x: np.ndarray, *weights: np.ndarray, block_id: tuple[int, ...]) -> T:
    with _reusable_heap():
        return task(_part(x, weights[0][:, 0] if weights else None, block_id[0]), block_id[0])


def _merged(merge: Callable[[T, T], T], *results: T | None) -> T | None:
    return merge_all(results, merge)


def _apply(function: Callable, labels: list[str], x: np.ndarray, block_id: tuple[int, ...]) -> np.ndarray:
    part = _part(x, None, block_id[0])
    check_cells(part, labels)
    with _reusable_heap():
        return apply(part, function)


class DaskSource:
    """A Dask collection and its weights, with one part to a partition."""

    def __init__(self, x: Any, weights: Any) -> None:
        self.x = _as_array(x)
        if self.x.ndim == 1:
            self.x = self.x[:, None]
        if self.x.ndim == 2 and self.x.numblocks[1] > 1:
            self.x = self.x.rechunk({0: "auto", 1: -1})
        self.weights = None if weights is None else self._aligned(_as_array(weights))

    def _aligned(self, weights: da.Array) -> da.Array:
        """The weights, partitioned like the rows."""
        if weights.ndim != 1:
            raise ValueError(f"sample_weight must have one dimension, not {weights.ndim}.")
        if np.isnan(weights.size) and weights.numblocks[0] == self.x.numblocks[0]:
            return weights  # a column of the same table; the survey compares the lengths
        self.x, weights = (
            a.copy().compute_chunk_sizes() if np.isnan(a.size) else a for a in (self.x, weights)
        )
        if len(weights) != len(self.x):
            raise ValueError(f"sample_weight has shape {weights.shape}, but X has {len(self.x)} rows.")
        return weights.rechunk(self.x.chunks[:1])

    def reduce(
        self, task: Callable[[Part, int], T | None], merge: Callable[[T, T], T], block_rows: int = BLOCK_ROWS
    ) -> T | None:
        """Merge `task(part, its number)` over all partitions, on the workers."""
        # As a block operation, the task is fused with reading its partition, which is then never stored.
        weights = () if self.weights is None else (self.weights[:, None],)
        name = f"pass-{uuid4().hex}"
        blocks = self.x.map_blocks(partial(_run, task), *weights, name=name, meta=np.empty((0, 0), object))
        results = blocks.to_delayed().ravel()
        combine = dask.delayed(partial(_merged, merge), pure=False)
        while len(results) > 1:
            results = [combine(*results[i : i + FAN_IN]) for i in range(0, len(results), FAN_IN)]
        return results[0].compute()

    def map(self, function: Callable[[Array], np.ndarray], labels: list[str]) -> da.Array:
        """The function's values on all rows, as a lazy array with the same partitions."""
        meta = apply(Part(np.empty((0, self.x.shape[1])), None), function)
        return self.x.map_blocks(
            partial(_apply, function, labels),
            meta=meta,
            chunks=(self.x.chunks[0], *((size,) for size in meta.shape[1:])),
            drop_axis=[1] if meta.ndim == 1 else [],
        )
