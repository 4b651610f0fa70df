"""The geometry of a sweep's log-log chart, in the unit square."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

from proofs_checks.harness.results import Sweep

MARGIN = 0.08
MOST_TICKS = 5


@dataclass(frozen=True)
class LogAxis:
    low: float
    high: float

    @classmethod
    def around(cls, values: Sequence[float]) -> LogAxis:
        """An axis at least a factor of two long, so that a flat sweep looks flat."""
        low, high = math.log10(min(values)), math.log10(max(values))
        half = max(high - low, math.log10(2)) * (0.5 + MARGIN)
        return cls((low + high) / 2 - half, (low + high) / 2 + half)

    def at(self, value: float) -> float:
        return (math.log10(value) - self.low) / (self.high - self.low)

    def ticks(self) -> list[float]:
        """Powers of ten, or finer round numbers if there are too few of those."""
        decades = range(math.floor(self.low), math.ceil(self.high))
        for leading in ([1], [1, 2, 5], [1, 1.5, 2, 3, 5, 7]):
            found = [v for d in decades for m in leading if 0 <= self.at(v := m * 10.0**d) <= 1]
            if len(found) >= 2:
                break
        return found[:: math.ceil(len(found) / MOST_TICKS)]


@dataclass(frozen=True)
class Chart:
    x: LogAxis
    y: LogAxis
    points: list[tuple[float, float]]
    line: list[tuple[float, float]]


def chart(sweep: Sweep) -> Chart:
    x, y = LogAxis.around(sweep.xs), LogAxis.around(sweep.ys)
    points = [(x.at(a), y.at(b)) for a, b in zip(sweep.xs, sweep.ys, strict=True)]
    # A least-squares line passes through the centroid.
    u, v = (sum(coordinates) / len(points) for coordinates in zip(*points, strict=True))
    slope = sweep.exponent * (x.high - x.low) / (y.high - y.low)
    return Chart(x, y, points, [(end, v + slope * (end - u)) for end in (0.0, 1.0)])
