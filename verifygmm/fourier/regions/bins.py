"""Cutting each coordinate of a view at its quantiles."""

import numpy as np

from ...arrays import Array, IntArray
from ..cells import Locator
from .views import View


class Bins:
    """The bins between a sample's quantiles at some increasing `levels`.

    >>> bins = Bins(View.of(x := np.arange(8.0)[:, None]), np.array([0.25, 0.5]))
    >>> bins.locate(bins.frame.coordinates(x)).tolist()
    [[0, 0, 1, 1, 2, 2, 2, 2]]
    """

    def __init__(self, view: View, levels: Array) -> None:
        self.frame, ordered = view
        self._locators = [Locator(edges) for edges in ordered[:, (ordered.shape[1] * levels).astype(int)]]

    def locate(self, z: Array) -> IntArray:
        """The bin in each coordinate, for points of shape (d, n)."""
        return np.array(list(map(Locator.__call__, self._locators, z)))
