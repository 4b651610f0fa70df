"""Refuse columns that leave the rows no volume, and so no density."""

import numpy as np

from ..arrays import Array

TEXT_PRECISION = 1e-14  # spreadsheets write 15 digits


def check_columns_vary(x: Array, labels: list[str], precision: float) -> None:
    """Raise ValueError, naming the columns, if one is constant or a linear function of others.

    Dependence is judged against the rounding error of the cells, whose relative size is `precision`,
    so neither units, nor an offset, nor a few enormous rows change the answer. Costs O(n d²).

    Examples
    --------
    >>> x = np.array([[1.0, 5.0, 2.0], [2.0, 3.0, 4.0], [4.0, 4.0, 8.0], [7.0, 0.0, 14.0]])
    >>> check_columns_vary(x, ["a", "b", "c"], 1e-16)
    Traceback (most recent call last):
    ValueError: Columns a, c are linearly dependent, so the rows have no density. Drop one of them.
    """
    columns = np.ascontiguousarray(x.T)
    offsets = columns - np.median(columns, axis=1, keepdims=True)
    constant = [label for label, offset in zip(labels, offsets, strict=True) if not offset.any()]
    if constant:
        subject = "Column {} is" if len(constant) == 1 else "Columns {} are"
        raise ValueError(f"{subject.format(', '.join(constant))} constant, so the rows have no density.")
    if len(columns) == 1:
        return

    # In homogeneous coordinates each row may be rescaled, which tames far rows and keeps the rank.
    scales = np.array([[np.median(np.abs(offset[offset != 0]))] for offset in offsets])
    homogeneous = np.vstack([offsets / scales, np.ones(len(x))])
    sizes = np.abs(homogeneous).max(axis=0)
    _, singular_values, directions = np.linalg.svd(np.linalg.qr((homogeneous / sizes).T, mode="r"))
    relation = np.abs(directions[-1, :-1])
    rounding = relation @ (1 + np.abs(columns) / scales) / sizes * max(precision, TEXT_PRECISION)
    if len(x) <= len(columns) or singular_values[-1] <= np.linalg.norm(rounding):
        involved = [labels[i] for i in np.flatnonzero(relation > 1e-4 * relation.max())]
        raise ValueError(
            f"Columns {', '.join(involved)} are linearly dependent, so the rows have no density. "
            "Drop one of them."
        )
