"""A table with a model's opinion of each row added."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa

from ..arrays import Array
from ..data import Rows
from ..estimator import DensityEstimator, MixtureEstimator
from ..threads import threaded_map
from .cells import holds_text
from .selection import numbers, numeric_columns
from .tables import Table, unique_names
from .writing import Dialect, stores_numbers, write_table


def model_columns(model: DensityEstimator, table: Table) -> list[str]:
    """The columns that the model scores: by name, or all numeric ones if it was fitted without names."""
    if hasattr(model, "feature_names_in_"):
        names = list(model.feature_names_in_)
        spare = [column for column in table.columns if column not in names]
        return [name if name in table.columns else _respelled(name, spare) for name in names]
    columns, _ = numeric_columns(table)
    if len(columns) != model.n_features_in_:
        raise ValueError(
            f"The model has {model.n_features_in_} columns without names, "
            f"but {table.name} has {len(columns)} numeric ones."
        )
    return columns


def _respelled(name: str, spare: list[str]) -> str:
    """Take from `spare` the one column that differs from this name only in case, if there is one."""
    alike = [column for column in spare if column.casefold() == name.strip().casefold()]
    return spare.pop(spare.index(alike[0])) if len(alike) == 1 else name


def write_scored(
    model: DensityEstimator, tables: Sequence[Table], path: Path | None, false_alarm_rate: float
) -> None:
    """Write every row and column of the tables, then the model's opinion of each row."""
    first = tables[0]
    for table in tables:
        if set(table.columns) != set(first.columns):
            raise ValueError(
                f"{table.name} and {first.name} have different columns, so they make no one table."
            )
    columns, threshold = model_columns(model, first), model.outlier_threshold(false_alarm_rate)

    def scored(read: tuple[pa.RecordBatch, Array]) -> pa.RecordBatch:
        batch, x = read
        cells = {name: batch[name] for name in first.columns}
        if stores_numbers(path):
            parsed = zip(columns, x.T, strict=True)
            cells |= {name: pa.array(v, from_pandas=True) for name, v in parsed if holds_text(cells[name])}
        added = _opinions(model, x, threshold)
        names = [*first.columns, *unique_names([*first.columns, *added])[len(cells) :]]
        return pa.record_batch([*cells.values(), *added.values()], names=names)

    batches = threaded_map(
        scored, (read for table in tables for read in numbers(table, columns, verbatim=True))
    )
    # The cells keep their decimal commas, so the file keeps the delimiter that goes with them.
    decimal = first.notation.decimal
    delimiter = ";" if first.delimiter == ";" or decimal == "," else ","
    write_table(batches, path, Dialect(delimiter, decimal, byte_order_mark=first.encoding != "utf-8"))


def _opinions(model: DensityEstimator, x: Array, threshold: float) -> dict[str, pa.Array]:
    """The added columns, which are empty in rows with a missing cell."""
    finite = np.isfinite(x)
    x, incomplete = np.where(finite, x, 0.0), ~finite.all(axis=1)
    scores = model.distribution_.log_density(x)
    opinions = {"log_density": scores, "outlier": scores < threshold}
    if isinstance(model, MixtureEstimator):
        opinions = {"component": model.distribution_.responsibilities(x).argmax(axis=1)} | opinions
    if hasattr(model, "row_weights"):
        rows = Rows(x, columns=list(getattr(model, "feature_names_in_", [])))
        opinions["row_weight"] = model.row_weights(rows)
    return {name: pa.array(values, mask=incomplete) for name, values in opinions.items()}
