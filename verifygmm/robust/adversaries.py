"""Adversaries for `strong_contamination`.

Distances are in standard deviations of the whole clean sample. A `direction` is one in which the rows move,
in the columns' own units; without one, it is drawn at random.
"""

from copy import deepcopy
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Array, IntArray
from .contamination import Adversary, replaced

Attack = tuple[IntArray, Array]


class _Frame:
    """Coordinates in which the sample is standard, and a unit vector in them."""

    def __init__(self, x: Array, direction: ArrayLike | None, rng: np.random.Generator) -> None:
        self.centre = x.mean(axis=0)
        try:
            self.root = np.linalg.cholesky(np.atleast_2d(np.cov(x.T)))
        except np.linalg.LinAlgError:
            raise ValueError("This adversary needs rows that vary in every direction.") from None
        if direction is not None and (np.shape(direction) != x.shape[1:] or not np.any(direction)):
            raise ValueError(f"The direction must be {x.shape[1]} numbers, not all zero, not {direction}.")
        axis = rng.standard_normal(x.shape[1]) if direction is None else self.whiten(self.centre + direction)
        self.axis = axis / np.linalg.norm(axis)

    def whiten(self, x: Array) -> Array:
        return np.linalg.solve(self.root, (x - self.centre).T).T

    def unwhiten(self, z: Array) -> Array:
        return self.centre + z @ self.root.T

    def lowest(self, x: Array, count: int) -> IntArray:
        return np.argsort(self.whiten(x) @ self.axis)[:count]


@dataclass(frozen=True)
class Clump:
    """A Gaussian clump: far off, or tight at an ordinary distance, or with `spread=0` one repeated row.

    With `deletes_tail` it takes the place of the rows on the opposite side, and not of random ones.
    """

    distance: float = 100.0
    spread: float = 1.0
    direction: ArrayLike | None = None
    deletes_tail: bool = False

    def __call__(self, x: Array, count: int, rng: np.random.Generator) -> Attack:
        frame = _Frame(x, self.direction, rng)
        victims = frame.lowest(x, count) if self.deletes_tail else rng.choice(len(x), count, replace=False)
        z = self.distance * frame.axis + self.spread * rng.standard_normal((count, x.shape[1]))
        return victims, frame.unwhiten(z)


@dataclass(frozen=True)
class ManyClumps:
    """Small clumps in random directions, each too light to stand out alone."""

    n_clumps: int = 10
    distance: float = 4.0
    spread: float = 0.1

    def __call__(self, x: Array, count: int, rng: np.random.Generator) -> Attack:
        clump = Clump(self.distance, self.spread)
        planted = [clump(x, len(part), rng)[1] for part in np.array_split(np.arange(count), self.n_clumps)]
        return rng.choice(len(x), count, replace=False), np.vstack(planted)


@dataclass(frozen=True)
class Scatter:
    """Uniform noise over the sample's bounding box, stretched about its middle by `width`."""

    width: float = 2.0

    def __call__(self, x: Array, count: int, rng: np.random.Generator) -> Attack:
        middle, half = (x.max(axis=0) + x.min(axis=0)) / 2, np.ptp(x, axis=0) / 2
        planted = middle + half * rng.uniform(-self.width, self.width, (count, x.shape[1]))
        return rng.choice(len(x), count, replace=False), planted


@dataclass(frozen=True)
class MirroredTail:
    """Reflect one tail onto the other side. No planted row is unusual, and no filter restores the tail."""

    direction: ArrayLike | None = None

    def __call__(self, x: Array, count: int, rng: np.random.Generator) -> Attack:
        frame = _Frame(x, self.direction, rng)
        victims = frame.lowest(x, count)
        z = frame.whiten(x[victims])
        return victims, frame.unwhiten(z - 2 * np.outer(z @ frame.axis, frame.axis))


@dataclass(frozen=True)
class DeletedTail:
    """Delete one tail, and fill its places with copies of other rows."""

    direction: ArrayLike | None = None

    def __call__(self, x: Array, count: int, rng: np.random.Generator) -> Attack:
        victims = _Frame(x, self.direction, rng).lowest(x, count)
        return victims, rng.choice(np.delete(x, victims, axis=0), count)


@dataclass(frozen=True)
class Adaptive:
    """Search for the attack that moves an estimator furthest from its answer on the clean rows.

    It tries the other adversaries, then clumps that delete the opposite tail, closing in on the distance at
    which the estimator just fails to see them. That takes about 20 fits for each direction.

    Parameters
    ----------
    estimator : callable or scikit-learn density estimator
        A function from rows to an array, which is judged by Euclidean distance, or an object with `fit` and
        `score_samples`, which is judged by total variation and is not modified.
    n_directions : int

    Examples
    --------
    >>> from verifygmm.robust import strong_contamination
    >>> x = np.random.default_rng(0).standard_normal((1000, 1))
    >>> attacked = strong_contamination(x, 0.1, Adaptive(np.median), 0).rows
    >>> bool(0.2 < abs(np.median(attacked) - np.median(x)) < 0.3)
    True
    """

    estimator: Any
    n_directions: int = 1

    def __call__(self, x: Array, count: int, rng: np.random.Generator) -> Attack:
        clean = self._answer(x, x)
        worst: list[tuple[float, Attack]] = []

        def harm(adversary: Adversary) -> float:
            attack = adversary(x, count, rng)
            moved = self._distance(clean, self._answer(replaced(x, *attack).rows, x))
            worst[:] = [max([*worst, (moved, attack)], key=lambda tried: tried[0])]
            return moved

        harm(Scatter())
        harm(ManyClumps())
        for _ in range(self.n_directions):
            direction = x[rng.integers(len(x))] - x.mean(axis=0)
            harm(MirroredTail(direction))
            distance = 8.0
            for factors in (np.geomspace(1 / 16, 16, 9), np.geomspace(2 / 3, 3 / 2, 6)):
                harms = [harm(Clump(distance * factor, 0.1, direction, True)) for factor in factors]
                distance *= factors[np.argmax(harms)]
        return worst[0][1]

    def _answer(self, rows: Array, clean_rows: Array) -> Array:
        if hasattr(self.estimator, "fit"):
            return deepcopy(self.estimator).fit(rows).score_samples(clean_rows)
        return np.asarray(self.estimator(rows))

    def _distance(self, clean: Array, answer: Array) -> float:
        if hasattr(self.estimator, "fit"):
            return float(-np.expm1(np.minimum(answer - clean, 0)).mean())
        return float(np.linalg.norm(answer - clean))
