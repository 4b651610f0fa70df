"""Finding corrupted rows inside the bulk: light, isolated clumps that are far denser than it.

A shift-invariant density has none, and left in they would put a spike in every coordinate's marginal.
"""

from typing import NamedTuple

import numpy as np

from ...arrays import Array
from ..frame import Frame

LEAST_ROWS = 10
MOST_CLUMPS = 32
CONTRAST = 3  # a clump is this many times as dense as the peak of a normal law with the sample's spread
ISOLATION = 0.44, 0.7  # the most that doubling its radius adds to its rows: on a line, and otherwise
SIGNIFICANCE = 4  # standard errors
OCTAVES = 30  # how far below the sample's spread a clump is looked for
RADII = 2.0 ** np.arange(-OCTAVES, 4, 0.5)


class Clumps(NamedTuple):
    """Balls in a frame's coordinates, each a centre and a radius."""

    frame: Frame
    balls: list[tuple[Array, float]]

    def admits(self, x: Array) -> np.ndarray:
        """Which rows lie in none of the balls."""
        z = self.frame.coordinates(x)
        return np.all([_squared_distances(z, centre) > radius**2 for centre, radius in self.balls], axis=0)


def find_clumps(x: Array, frame: Frame, most_rows: float, copies: float = 1) -> Clumps | None:
    """The clumps of a sample, unless they hold more than `most_rows`: then they are its true shape.

    Each independent row may appear `copies` times. Costs O(n d) for each clump, and once more.

    Examples
    --------
    >>> x = np.random.default_rng(0).standard_normal((1000, 2))
    >>> x[:40] = 0.5 + x[:40] / 1000
    >>> clumps = find_clumps(x, Frame(np.zeros(2), np.eye(2)), most_rows=50)
    >>> int((~clumps.admits(x)).sum())
    40
    """
    z, least = frame.coordinates(x), LEAST_ROWS * copies
    balls: list[tuple[Array, float]] = []
    most_rows += 2 * np.sqrt(max(most_rows, 0) * copies)  # the background of a clump is known only roughly
    misses = 0
    # Where there is one clump there may be more, so each earns another try.
    while misses <= len(balls) and (centre := _densest_spot(z, least)) is not None:
        squares = _squared_distances(z, centre)
        if found := _isolated_ball(squares, z[0] > centre[0], len(z), copies):
            radius, excess = found
            most_rows -= excess
            if most_rows < 0 or len(balls) == MOST_CLUMPS:
                return None
            balls.append((centre, radius))
        else:
            misses += 1
            radius = np.sqrt(np.quantile(squares, min(1, 3 * least / len(squares))))
        z = z.compress(squares > radius**2, axis=1)
    return Clumps(frame, balls) if balls else None


def _densest_spot(z: Array, least: float) -> Array | None:
    """The mean of the points around the last cell to hold `least` of them, as a grid gets finer and finer."""
    d, n = z.shape
    if n < least:
        return None
    crowded, last = z, None
    multipliers = 1_000_003.0 ** np.linspace(0, 1, d)  # hash a cell, so that no grid need be stored
    for width in 2 * (least / n) ** (1 / d) / 2.0 ** np.arange(OCTAVES):
        cells = (multipliers @ np.floor(crowded / width).clip(-1e12, 1e12)).astype(np.int64) % (4 * n + 1)
        counts = np.bincount(cells)[cells]
        if counts.max() < least:
            break
        last = np.median(crowded[:, cells == cells[counts.argmax()]], axis=1), width
        crowded = crowded.compress(counts >= least, axis=1)
    if last is None:
        return None
    spot, width = last
    near = _squared_distances(z, spot) < (3 * width) ** 2
    return z.compress(near, axis=1).mean(axis=1) if near.any() else None


def _isolated_ball(squares: Array, above: np.ndarray, d: int, copies: float) -> tuple[float, float] | None:
    """The radius of the clump around a spot, if there is one, and the rows that it adds to the background."""
    shells = np.ceil(np.log2(np.maximum(squares / RADII[0] ** 2, 1))).astype(int)
    inside, upper = (
        np.bincount(s, minlength=len(RADII))[: len(RADII)].cumsum() for s in (shells, shells[above])
    )
    core, ball, added = inside[:-10], inside[8:-2], inside[10:] - inside[8:-2]
    if d == 1:  # the fuller side counts for both, or a pole at the end of the support would look isolated
        added = added + np.abs(added - 2 * (upper[10:] - upper[8:-2]))
    # Doubling a clump's radius adds less than it would along a curve, which doubles the rows.
    # So it does around a pole, but there a core of a sixteenth of the radius holds much of the ball.
    noise = np.sqrt(copies * added)
    excess = ball - added / (2**d - 1)
    isolated = (added + 2 * noise < ISOLATION[d > 1] * ball) & (5 * d * core < ball)
    isolated &= excess > SIGNIFICANCE * np.sqrt(copies * ball)
    first, radii = isolated.argmax(), RADII[8:]
    density = ball[first] / len(squares) / (2 * radii[first]) ** d
    if not isolated[first] or density < CONTRAST * (2 * np.pi) ** (-d / 2):
        return None
    # The first such ball holds most of the clump, and the one with the emptiest surroundings all of it.
    best = first + np.argmin(added[first : first + 3] / ball[first : first + 3])
    return radii[best + (best == first)], excess[best]


def _squared_distances(z: Array, centre: Array) -> Array:
    return np.square(z - centre[:, None]).sum(axis=0)
