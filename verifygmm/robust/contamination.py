"""The two models of corruption, for experiments: Huber's, and strong contamination (LM-2.1)."""

from collections.abc import Callable
from numbers import Real
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..arrays import Array, IntArray, Seed, as_points, frozen_copy
from ..distributions import Density

# Given the clean rows and how many it may replace, an adversary returns their positions and the new rows.
Adversary: TypeAlias = Callable[[Array, int, np.random.Generator], tuple[IntArray, Array]]


class Contaminated(NamedTuple):
    """A corrupted copy of a sample, and a mask of the rows that were replaced."""

    rows: Array
    corrupted: NDArray[np.bool_]


def check_contamination(share: float) -> None:
    """Refuse a share of corrupted rows that leaves no clean majority."""
    if not isinstance(share, Real) or not 0 <= share < 0.5:
        raise ValueError(f"contamination must be at least 0 and below 0.5, not {share!r}.")


def share_of_subsample(contamination: float, size: float, population: float) -> float:
    """The share that may be corrupted in a subsample, which by chance can hold more than its part."""
    unseen = max(0.0, 1 - size / population)
    return contamination * (1 + 1e-9) + 3.5 * (contamination * unseen / size) ** 0.5


def huber_contamination(
    X: ArrayLike, contamination: float, noise: Density, random_state: Seed = None
) -> Contaminated:
    """Replace each row, independently with probability ε, by a draw from `noise`.

    A sample of p becomes one of (1 − ε) p + ε noise.

    Examples
    --------
    >>> from verifygmm import GaussianMixture
    >>> noise = GaussianMixture([1], [[9]], [[[1]]])
    >>> rows, corrupted = huber_contamination(np.zeros((200, 1)), 0.1, noise, random_state=0)
    >>> bool(((rows[:, 0] > 0) == corrupted).all())
    True
    """
    check_contamination(contamination)
    x, rng = frozen_copy(as_points(X), "rows"), np.random.default_rng(random_state)
    victims = np.flatnonzero(rng.random(len(x)) < contamination)
    return replaced(x, victims, noise.sample(len(victims), rng))


def strong_contamination(
    X: ArrayLike, contamination: float, adversary: Adversary, random_state: Seed = None
) -> Contaminated:
    """Let an adversary who sees the sample replace ⌊ε n⌋ rows of its choice with any rows.

    Examples
    --------
    >>> from verifygmm.robust import MirroredTail
    >>> rows = np.arange(5.0)
    >>> strong_contamination(rows, 0.2, MirroredTail(direction=[1])).rows.ravel().tolist()
    [4.0, 1.0, 2.0, 3.0, 4.0]
    """
    check_contamination(contamination)
    x = frozen_copy(as_points(X), "rows")
    count = int(contamination * len(x) + 1e-9)  # 0.29 * 100 falls just short of 29
    if not count:
        return Contaminated(x.copy(), np.zeros(len(x), dtype=bool))
    victims, planted = adversary(x, count, np.random.default_rng(random_state))
    if len(victims) > count:
        raise ValueError(f"The adversary replaced {len(victims)} rows, but may replace only {count}.")
    return replaced(x, victims, planted)


def replaced(x: Array, victims: IntArray, planted: Array) -> Contaminated:
    """A copy of `x` with the planted rows in place of the victims."""
    rows, corrupted = x.copy(), np.zeros(len(x), dtype=bool)
    rows[victims], corrupted[victims] = as_points(planted, x.shape[1]), True
    return Contaminated(rows, corrupted)
