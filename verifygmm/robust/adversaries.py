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
from .contamination import replaced

Attack = tuple[IntArray, Array]


class _Frame:
    """Coordinates in which the sample is standard."""

    def __init__(self, x: Array) -> None:
        self.x, self.centre = x, x.mean(axis=0)
        try:
            self.root = np.linalg.cholesky(np.atleast_2d(np.cov(x.T)))
        except np.linalg.LinAlgError:
            raise ValueError("This adversary needs rows that vary in every direction.") from None

    def axis(self, direction: ArrayLike | None, rng: np.random.Generator) -> Array:
        """The direction as a unit vector in these coordinates, or a random one."""
        d = len(self.root)
        if direction is not None and (np.shape(direction) != (d,) or not np.any(direction)):
            raise ValueError(f"The direction must be {d} numbers, not all zero, not {direction}.")
        axis = (
            rng.standard_normal(d) if direction is None else np.linalg.solve(self.root, np.asarray(direction))
        )
        return axis / np.linalg.norm(axis)

    def along(self, axis: Array, x: Array) -> Array:
        """The coordinate of each row along an axis."""
        return (x - self.centre) @ np.linalg.solve(self.root.T, axis)

    def lowest(self, axis: Array, count: int) -> IntArray:
        """The positions of the tail opposite to an axis, from the outside in."""
        values = self.along(axis, self.x)
        tail = np.argpartition(values, count - 1)[:count]
        return tail[np.argsort(values[tail])]

    def clump(self, centre: Array, spread: float, count: int, rng: np.random.Generator) -> Array:
        """Rows that are a round Gaussian in these coordinates."""
        return self.centre + (centre + spread * rng.standard_normal((count, len(centre)))) @ self.root.T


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
        frame = _Frame(x)
        axis = frame.axis(self.direction, rng)
        victims = frame.lowest(axis, count) if self.deletes_tail else rng.choice(len(x), count, replace=False)
        return victims, frame.clump(self.distance * axis, self.spread, count, rng)


@dataclass(frozen=True)
class ManyClumps:
    """Small clumps in random directions, each too light to stand out alone."""

    n_clumps: int = 10
    distance: float = 4.0
    spread: float = 0.1

    def __call__(self, x: Array, count: int, rng: np.random.Generator) -> Attack:
        frame, parts = _Frame(x), np.array_split(np.arange(count), self.n_clumps)
        planted = [
            frame.clump(self.distance * frame.axis(None, rng), self.spread, len(p), rng) for p in parts
        ]
        return rng.choice(len(x), count, replace=False), np.vstack(planted)


@dataclass(frozen=True)
class Scatter:
    """Uniform noise over the sample's bounding box, stretched about its middle by `width`."""

    width: float = 2.0

    def __call__(self, x: Array, count: int, rng: np.random.Generator) -> Attack:
        low, high = x.min(axis=0), x.max(axis=0)
        planted = (low + high) / 2 + (high - low) / 2 * rng.uniform(
            -self.width, self.width, (count, x.shape[1])
        )
        return rng.choice(len(x), count, replace=False), planted


@dataclass(frozen=True)
class MirroredTail:
    """Reflect one tail onto the other side. No planted row is unusual, and no filter restores the tail."""

    direction: ArrayLike | None = None

    def __call__(self, x: Array, count: int, rng: np.random.Generator) -> Attack:
        frame = _Frame(x)
        axis = frame.axis(self.direction, rng)
        victims = frame.lowest(axis, count)
        return victims, x[victims] - 2 * np.outer(frame.along(axis, x[victims]), frame.root @ axis)


@dataclass(frozen=True)
class DeletedTail:
    """Delete one tail, and fill its places with copies of other rows."""

    direction: ArrayLike | None = None

    def __call__(self, x: Array, count: int, rng: np.random.Generator) -> Attack:
        frame = _Frame(x)
        victims = frame.lowest(frame.axis(self.direction, rng), count)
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
        clean, frame = self._answer(x, x), _Frame(x)
        worst: list[tuple[float, Attack]] = []

        def harm(attack: Attack) -> float:
            moved = self._distance(clean, self._answer(replaced(x, *attack).rows, x))
            worst[:] = [max([*worst, (moved, attack)], key=lambda tried: tried[0])]
            return moved

        harm(Scatter()(x, count, rng))
        harm(ManyClumps()(x, count, rng))
        for _ in range(self.n_directions):
            direction = x[rng.integers(len(x))] - frame.centre
            victims, mirrored = MirroredTail(direction)(x, count, rng)
            harm((victims, mirrored))
            centre = 8 * frame.axis(direction, rng)
            for factors in (np.geomspace(1 / 16, 16, 9), np.geomspace(2 / 3, 3 / 2, 6)):
                harms = [harm((victims, frame.clump(factor * centre, 0.1, count, rng))) for factor in factors]
                centre *= factors[np.argmax(harms)]
        return worst[0][1]

    def _answer(self, rows: Array, clean_rows: Array) -> Array:
        if hasattr(self.estimator, "fit"):
            return deepcopy(self.estimator).fit(rows).score_samples(clean_rows)
        return np.asarray(self.estimator(rows))

    def _distance(self, clean: Array, answer: Array) -> float:
        if hasattr(self.estimator, "fit"):
            return float(-np.expm1(np.minimum(answer - clean, 0)).mean())
        return float(np.linalg.norm(answer - clean))
