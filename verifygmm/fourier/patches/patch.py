"""The density of one connected group of rows."""

from dataclasses import dataclass
from functools import reduce

import numpy as np

from ...arrays import Array
from ..frame import Frame
from .copula import Copula
from .marginal import Marginal


@dataclass(frozen=True, eq=False)
class Patch:
    """The density |det A| Π_j f_j(z_j) c(F_1(z_1), ..., F_d(z_d)) at z = A (x - centre).

    `frame` gives z, `marginals` give each f_j with its distribution function F_j, and `copula` is c.
    It is None where the coordinates are independent.
    """

    frame: Frame
    marginals: tuple[Marginal, ...]
    copula: Copula | None

    def log_density(self, x: Array) -> Array:
        z = self.frame.coordinates(x)
        logs = reduce(np.add, map(Marginal.log_density, self.marginals, z)) + self.frame.log_volume
        if self.copula is None:
            return logs
        return logs + np.log(self.copula.density(list(map(Marginal.cdf, self.marginals, z))))

    def sample(self, n: int, rng: np.random.Generator) -> Array:
        u = rng.random((len(self.marginals), n)) if self.copula is None else self.copula.sample(n, rng)
        return self.frame.points(np.array(list(map(Marginal.quantile, self.marginals, u))))

    def cdf(self, x: Array) -> Array:
        """The distribution function of a patch of one column."""
        return self.marginals[0].cdf(self.frame.coordinates(x)[0])

    def quantile(self, levels: Array) -> Array:
        """The inverse of `cdf`."""
        return self.frame.points(self.marginals[0].quantile(levels)[None])[:, 0]

    def marginal(self, columns: list[int]) -> "Patch | None":
        """The density of some columns, or None unless they are a function of as many coordinates."""
        mixing = np.linalg.inv(self.frame.matrix)[columns]
        sizes = np.abs(mixing)
        axes = np.flatnonzero((sizes > 1e-12 * sizes.max(axis=1, keepdims=True)).any(axis=0)).tolist()
        if len(axes) > len(columns):
            return None
        return Patch(
            Frame(self.frame.centre[columns], np.linalg.inv(mixing[:, axes])),
            tuple(self.marginals[axis] for axis in axes),
            None if self.copula is None else self.copula.marginal(axes),
        )
