"""What the paper's procedures accept, and the errors they give otherwise."""

from numbers import Integral

import numpy as np
from numpy.typing import ArrayLike

from verifygmm.arrays import as_points


def finite_points(x: ArrayLike, dimension: int | None = None) -> np.ndarray:
    """`x` as a finite float array of shape (n, d)."""
    points = as_points(x, dimension)
    if not np.isfinite(points).all():
        row, column = np.argwhere(~np.isfinite(points))[0]
        raise ValueError(f"row {row}, column {column} is {points[row, column]}; every value must be finite")
    return points


def require_between(name: str, value: float, low: float = 0, high: float = np.inf) -> None:
    """Refuse a parameter outside the open interval (low, high)."""
    if not low < value < high:
        raise ValueError(f"{name} must lie strictly between {low:g} and {high:g}, got {value}")


def require_count(name: str, value: int, least: int = 1, most: float = np.inf) -> None:
    """Refuse a count that is not whole or lies outside [least, most]."""
    if not isinstance(value, Integral) or not least <= value <= most:
        limits = f"at least {least}" if most == np.inf else f"from {least} to {most}"
        raise ValueError(f"{name} must be a whole number, {limits}; got {value}")
