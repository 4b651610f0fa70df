"""How far deleting a share of the rows can move their mean and their second moments."""

import numpy as np
from numpy.typing import ArrayLike

from symbolic.inputs import exact, natural
from verifygmm.arrays import Array, IntArray, Seed

ROUNDS = 4  # of alternating between the worst subset and the worst direction


def stability(
    points: ArrayLike,
    eps: float,
    mean: ArrayLike = 0.0,
    covariance: ArrayLike | None = None,
    *,
    n_starts: int = 4,
    random_state: Seed = 0,
) -> float:
    """The least δ ≥ ε for which the points are (ε, δ)-stable (Liu and Moitra, Definitions 6.8 and 6.9).

    That is, each subset of at least (1 - ε) n points has its mean within δ of ``mean``, and its second
    moments about ``mean`` within δ²/ε of ``covariance``, in every direction. The result is exact in one
    dimension. In more it is a lower bound, since the worst direction is found by a local search from
    ``n_starts`` random ones. Costs O(n d (d + n_starts)).

    Parameters
    ----------
    points : array of shape (n, d) or (n,)
    eps : float between 0 and 1
    mean : array of shape (d,), zero by default
    covariance : array of shape (d, d), optional
        The identity by default, which gives stability; the true covariance gives pseudo-stability.

    Examples
    --------
    Without one of its four points, this set has mean ±1/3 and still variance 1:

    >>> round(stability([-1, -1, 1, 1], 0.25), 4)
    0.3333
    """
    points = np.asarray(points, dtype=np.float64)
    if points.ndim not in (1, 2) or not points.size or not np.isfinite(points).all():
        raise ValueError(f"points must be a finite array of shape (n, d), not one of shape {points.shape}")
    if not 0 < exact(eps) < 1:
        raise ValueError(f"eps must lie strictly between 0 and 1, not {eps}")
    points = points.reshape(len(points), -1)
    n, d = points.shape
    centre = np.asarray(mean, dtype=np.float64)
    target = np.atleast_2d(np.asarray(np.eye(d) if covariance is None else covariance, dtype=np.float64))
    if centre.shape not in ((), (d,)) or not np.isfinite(centre).all():
        raise ValueError(f"mean must be a finite array of shape ({d},), not {mean!r}")
    if target.shape != (d, d) or not np.isfinite(target).all():
        raise ValueError(f"covariance must be a finite array of shape ({d}, {d}), not {covariance!r}")
    n_starts, n_deleted = natural(n_starts, "n_starts", 1), int(exact(eps) * n)
    starts = np.random.default_rng(random_state).normal(size=(n_starts if d > 1 else 1, d))
    offsets = points - centre
    shift = _worst_shift(offsets, n_deleted, starts)
    spread = _worst_spread(offsets, target, n_deleted, starts)
    return float(max(eps, shift, np.sqrt(float(eps) * spread)))


def _worst_shift(offsets: Array, n_deleted: int, starts: Array) -> float:
    total, worst = offsets.sum(axis=0), 0.0
    for direction in (*starts, *-starts):
        for _ in range(ROUNDS):
            deleted = offsets[_lowest(offsets @ direction, n_deleted)]
            direction = (total - deleted.sum(axis=0)) / (len(offsets) - n_deleted)
            worst = max(worst, float(np.linalg.norm(direction)))
    return worst


def _worst_spread(offsets: Array, target: Array, n_deleted: int, starts: Array) -> float:
    total, worst = offsets.T @ offsets, 0.0
    for sign in (1, -1):
        for direction in starts:
            for _ in range(ROUNDS):
                deleted = offsets[_lowest(sign * (offsets @ direction) ** 2, n_deleted)]
                excess = (total - deleted.T @ deleted) / (len(offsets) - n_deleted) - target
                values, vectors = np.linalg.eigh(sign * excess)
                direction, worst = vectors[:, -1], max(worst, values[-1])
    return worst


def _lowest(values: Array, count: int) -> IntArray:
    return np.argpartition(values, count)[:count]
