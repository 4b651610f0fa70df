"""The density that `FourierDensity` learns, as a value."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize.elementwise import find_root

from ..arrays import Array, Seed, as_points
from ..data import Rows
from ..distributions.density import check_sample_size
from .cleaning import Cleaning, within
from .learner import learn_patches
from .patches import Patch

DRAWS_AT_ONCE = 2**17
MARGINAL_DRAWS = 2**18
MOST_GRID_POINTS = 10**8


@dataclass(frozen=True, eq=False)
class FourierDistribution:
    """A mixture of patches, one or two for each group of rows. It has mass 1 and is positive within bounds.

    Attributes
    ----------
    weights : ndarray of shape (k,)
    patches : tuple of k Patch
    bounds : ndarray of shape (d, 2)
        Infinite where a column has none.

    Examples
    --------
    >>> from verifygmm import FourierDensity
    >>> x = np.random.default_rng(0).exponential(size=(50_000, 2))
    >>> first = FourierDensity(random_state=0).fit(x).distribution_.marginal([0])
    >>> first.quantile([0.5, 0.9]).round(1).tolist()
    [0.7, 2.3]
    """

    weights: Array
    patches: tuple[Patch, ...]
    bounds: Array

    @property
    def n_columns(self) -> int:
        return len(self.bounds)

    def log_density(self, x: ArrayLike) -> Array:
        """The log density at each row of `x`: shape (n, d) gives (n,). Costs O(n k 2^d)."""
        x = self._points(x)
        columns = np.asfortranarray(x)
        logs = np.array([patch.log_density(columns) for patch in self.patches])
        top = logs.max(axis=0)
        mixed = top + np.log(self.weights @ np.exp(np.maximum(logs - top, -100)))  # underflow would be slow
        return np.where(within(x, self.bounds), mixed, -np.inf)

    def density(self, x: ArrayLike) -> Array:
        """The density at each row of `x`."""
        return np.exp(self.log_density(x))

    def sample(self, n: int, random_state: Seed = None) -> Array:
        """Independent draws, of shape (n, d)."""
        check_sample_size(n)
        rng = np.random.default_rng(random_state)
        labels = rng.choice(len(self.patches), n, p=self.weights)
        draws = np.empty((n, self.n_columns))
        for label, patch in enumerate(self.patches):
            members = np.flatnonzero(labels == label)
            for block in np.array_split(members, 1 + len(members) // DRAWS_AT_ONCE):
                draws[block] = patch.sample(len(block), rng)
        return np.clip(draws, *self.bounds.T, out=draws)  # against rounding error only

    def marginal(self, columns: Sequence[int]) -> "FourierDistribution":
        """The distribution of some columns, in the order given.

        It is exact where the patches' coordinates allow. Otherwise it is learned from a fixed set of 2^18
        draws, which adds about 0.003 to 0.01 in total variation.
        """
        columns = list(columns)
        if not columns or len(set(columns) & set(range(self.n_columns))) < len(columns):
            raise ValueError(f"Expected distinct columns from 0 to {self.n_columns - 1}, not {columns}.")
        bounds = self.bounds[columns]
        exact = tuple(filter(None, (patch.marginal(columns) for patch in self.patches)))
        if len(exact) == len(self.patches):
            return FourierDistribution(self.weights, exact, bounds)
        rng = np.random.default_rng(0)
        rows = Rows(self.sample(MARGINAL_DRAWS, rng)[:, columns])
        untouched = Cleaning(bounds, steps=np.zeros(len(columns)))
        shares, patches = learn_patches(rows, untouched, 0, rng)
        return FourierDistribution(shares / shares.sum(), patches, bounds)

    def grid(self, size: int = 128) -> tuple[list[Array], Array]:
        """An axis of `size` even steps over the bulk of each column, and the density on their grid.

        The density has shape (size,) * d, and its j-th index runs along the j-th axis.
        """
        if not 2 <= size <= MOST_GRID_POINTS ** (1 / self.n_columns):
            raise ValueError(
                f"A grid needs 2 points a side or more, and at most {MOST_GRID_POINTS:,} in all."
            )
        low, high = np.quantile(self.sample(2**14, random_state=0), [0.002, 0.998], axis=0)
        low, high = np.clip([low - (high - low) / 10, high + (high - low) / 10], *self.bounds.T)
        axes = list(np.linspace(low, high, size, axis=1))
        values = np.empty((size,) * self.n_columns)
        for start in range(0, values.size, 2**16):
            indices = np.unravel_index(np.arange(start, min(start + 2**16, values.size)), values.shape)
            values[indices] = self.density(np.column_stack(list(map(np.take, axes, indices))))
        return axes, values

    def cdf(self, x: ArrayLike) -> Array:
        """The mass at or below each value, in one dimension: shape (n,) or (n, 1) gives (n,)."""
        self._require_one_column()
        x = self._points(x)
        return np.clip(self.weights @ [patch.cdf(x) for patch in self.patches], 0, 1)

    def quantile(self, levels: ArrayLike) -> Array:
        """The inverse of `cdf`, at levels from 0 to 1: shape (n,) gives (n,)."""
        self._require_one_column()
        levels = as_points(levels, 1)[:, 0]
        if not ((levels >= 0) & (levels <= 1)).all():
            raise ValueError("Quantile levels must lie between 0 and 1.")
        # A mixture's quantile lies between those of its parts.
        own = [patch.quantile(levels) for patch in self.patches]
        low, high = np.min(own, axis=0), np.max(own, axis=0)
        if (apart := low < high).any():
            # Rounding may put the root just outside the bracket, whose nearer end is then the answer.
            found = find_root(
                lambda x, at: self.cdf(x) - at, (low[apart], high[apart]), args=(levels[apart],)
            )
            high[apart] = np.where(np.abs(found.f_bracket[0]) < np.abs(found.f_bracket[1]), *found.bracket)
        lowest, highest = self.bounds[0]
        return np.select([levels == 0, levels == 1], [lowest, highest], np.clip(high, lowest, highest))

    def _points(self, x: ArrayLike) -> Array:
        points = as_points(x, self.n_columns)
        if np.isnan(points).any():
            raise ValueError("The points must not hold NaN.")
        return points

    def _require_one_column(self) -> None:
        if self.n_columns != 1:
            raise ValueError(f"This needs one column, not {self.n_columns}. Take `marginal([column])` first.")
