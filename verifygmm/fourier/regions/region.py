"""What the sample says about one group of rows."""

from typing import NamedTuple

import numpy as np

from ...arrays import Array
from .dependence import BinnedSample
from .views import View, ranked_views


class Region(NamedTuple):
    """The sample's rows in a part of space, their best view, and which of its coordinates are dependent."""

    sample: Array
    view: View
    dependent: np.ndarray

    @classmethod
    def of(cls, x: Array, bounded: np.ndarray, copies: float = 1, view: View | None = None) -> "Region":
        """The region of rows that may each appear `copies` times. The `bounded` columns stay coordinates."""
        view = view or ranked_views(x, View.of(x), bounded, len(x) / copies)[0]
        if x.shape[1] == 1:
            return cls(x, view, np.zeros(1, bool))
        return cls(x, view, BinnedSample(x, view, len(x) / copies).dependent_axes())
