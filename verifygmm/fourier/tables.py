"""Tables of counts, with one axis for each coordinate."""

from collections.abc import Sequence
from functools import reduce
from string import ascii_lowercase

import numpy as np

from ..arrays import Array


def margins(table: Array) -> list[Array]:
    """For each axis, the sums over all the others."""
    axes = ascii_lowercase[: table.ndim]
    return [np.einsum(f"{axes}->{axis}", table) for axis in axes]


def outer(vectors: Sequence[Array]) -> Array:
    """The table of products of one entry from each vector."""
    return reduce(np.multiply.outer, vectors, np.ones(()))


def independent(sums: Sequence[Array]) -> Array:
    """The table with these margins whose axes are independent.

    >>> independent(margins(np.array([[2.0, 0.0], [0.0, 2.0]]))).tolist()
    [[1.0, 1.0], [1.0, 1.0]]
    """
    return outer([sums[0], *(others / others.sum() for others in sums[1:])])
