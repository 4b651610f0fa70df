"""The two changes of coordinates: to nearly isotropic position, and into the ball of radius 1/2."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from verifygmm.fourier.paper.arguments import finite_points, require_between, require_count


class Ball(NamedTuple):
    """The points within `radius` (the paper's √t) of `centre`."""

    centre: np.ndarray
    radius: float


def compute_transformation(x: ArrayLike, tail_radius: float) -> Ball:
    """The ball about the mean of `x` with squared radius t = 2 (G² + 1/10), for G = g⁻¹(ε) (DLS-19).

    From 100 I_g clean rows, it holds all but ε of the mass with probability 9/10.

    Examples
    --------
    >>> ball = compute_transformation([[0.0], [2.0]], tail_radius=3)
    >>> ball.centre.tolist(), round(ball.radius**2, 9)
    ([1.0], 18.2)
    """
    x = finite_points(x)
    require_count("the number of rows", len(x))
    require_between("tail_radius", tail_radius)
    return Ball(x.mean(axis=0), float(np.sqrt(2 * (tail_radius**2 + 0.1))))


def rescale(x: ArrayLike) -> np.ndarray:
    """The second moments of the later half of `x` about the mean of the earlier half (DLS-40).

    For enough log-concave rows it is within a factor 2 of the covariance in every direction.

    Examples
    --------
    >>> rescale([[4.0], [6.0], [3.0], [7.0]]).tolist()
    [[4.0]]
    """
    x = finite_points(x)
    if len(x) < 2 * x.shape[1]:
        raise ValueError(
            f"rescale needs at least {2 * x.shape[1]} rows of {x.shape[1]} columns, got {len(x)}"
        )
    half = len(x) // 2
    centred = x[half:] - x[:half].mean(axis=0)
    return centred.T @ centred / len(centred)
