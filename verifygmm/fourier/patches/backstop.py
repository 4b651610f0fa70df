"""A broad density to mix into a fit of few rows, whose edges and directions are partly chance."""

import numpy as np

from ...arrays import Array
from ..frame import column_frame
from ..unmixing import bounded_whitener
from .marginal import Marginal
from .patch import Patch

FREEDOM = 6
LEAST_SHARE = 0.01
REACH = 10  # standard deviations, beyond which the usual power tails take over
CELLS = 64


def backstop_share(n_rows: float, n_columns: int) -> float:
    """Half at 5 rows a column, and nothing from about 100.

    >>> backstop_share(10, 2), backstop_share(1000, 2)
    (0.5, 0.0)
    """
    share = 1 / (1 + (n_rows / (5 * n_columns)) ** 1.5)
    return share if share > LEAST_SHARE else 0.0


def backstop(x: Array, bounds: Array) -> Patch:
    """Independent Student coordinates scaled by the rows' mean and covariance, cut off at the bounds."""
    frame = column_frame(x)
    if len(x) > 2 * x.shape[1]:
        frame = frame.then(bounded_whitener(frame.coordinates(x), np.any(np.isfinite(bounds), axis=1)))
    z = frame.coordinates(x)
    frame = frame.scaled(z.mean(axis=1), z.std(axis=1, ddof=1))
    return Patch(frame, tuple(map(_student, frame.limits(bounds))), None)


def _student(limits: Array) -> Marginal:
    walled = np.isfinite(limits)
    low, high = np.arcsinh(np.where(walled, limits, [-REACH, REACH]))
    edges = np.sinh(np.linspace(low, high, CELLS + 1))
    heights = (1 + ((edges[:-1] + edges[1:]) / 2) ** 2 / FREEDOM) ** -((FREEDOM + 1) / 2)
    return Marginal.from_histogram(edges, heights * np.diff(edges), np.where(walled, 0, 1e-4))
