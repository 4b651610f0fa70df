"""Probes: histograms of one number for each row, in which a component's rows are held against its model."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy.special import chdtri, chndtrix, kl_div

from ..arrays import Array, IntArray
from .pursuit import unusual_directions, unusual_quadratic, weighted_draws

SPAN = 3.3  # bins cover this many standard deviations on each side; the outermost are open
DOUBT = 2.0
POWER = 4
SIGNIFICANCE = 1e-4
NEIGHBOURS = 8  # the rows expected in the ball around a row that is tried as the centre of a clump
SMOOTH = 0.25
BINS = 1.2


class Points(NamedTuple):
    """Weighted points, as the columns of an array of shape (d, n)."""

    columns: Array
    weights: Array

    def __getitem__(self, which):  # type: ignore
        return Points(self.columns[:, which], self.weights[which])


@dataclass(frozen=True, eq=False)
class Probe:
    """The distance from `matrix @ (x - origin)` to the nearest of `centres`, in bins."""

    origin: Array
    matrix: Array
    centres: Array
    lowest: float = 0.0
    width: float = 1.0
    n_bins: int = 1

    def distances(self, columns: Array) -> Array:
        y = self.matrix @ (columns - self.origin[:, None])
        nearest = ((self.centres**2).sum(axis=1)[:, None] - 2 * self.centres @ y).min(axis=0)
        return np.sqrt(np.fmax(np.einsum("dn,dn->n", y, y) + nearest, 0))

    def bins(self, columns: Array) -> IntArray:
        return np.clip((self.distances(columns) - self.lowest) / self.width, 0, self.n_bins - 1).astype(
            np.intp
        )


class Comparison(NamedTuple):
    """The mass in each bin: of the rows, of the model scaled to agree with most bins, and the surprise."""

    observed: Array
    expected: Array
    deviances: Array

    @classmethod
    def of(cls, observed: Array, simulated: Array) -> "Comparison":
        observed, simulated = observed + 1e-9, simulated + 0.2
        scale = _median(observed / simulated, simulated)
        if scale * simulated.sum() < 0.3 * observed.sum():
            scale = observed.sum() / simulated.sum()
        expected = scale * simulated
        pooled = (observed + simulated) * scale / (1 + scale)
        deviances = 2 * (kl_div(observed, pooled) + kl_div(simulated, pooled / scale))
        return cls(observed, expected, deviances)

    @property
    def dispersion(self) -> float:
        return max(1.0, _median(self.deviances, self.expected) / 0.455)

    @property
    def trust(self) -> Array:
        smoothed = np.convolve(np.pad(self.deviances, 1, "edge"), [SMOOTH, 1 - 2 * SMOOTH, SMOOTH], "valid")
        excess = np.maximum(smoothed, self.deviances) / (self.dispersion * DOUBT**2)
        return 1 / (1 + excess ** (POWER / 2))

    @property
    def genuine(self) -> Array:
        trust = self.trust
        return trust + (1 - trust) * np.minimum(1, self.expected / self.observed)

    @property
    def is_significant(self) -> bool:
        ratio = self.observed.sum() / self.expected.sum()
        plain = Comparison.of(self.observed, self.expected)
        n = len(self.deviances)
        return self.deviances.sum() > chdtri(n, SIGNIFICANCE) * 1.3 or self.deviances.max() > chdtri(
            1, SIGNIFICANCE / n
        )


def _median(values: Array, weights: Array) -> float:
    order = np.argsort(values)
    cumulative = np.cumsum(weights[order])
    return float(np.interp(cumulative[-1] / 2, cumulative - weights[order] / 2, values[order]))


def suspicious_probes(
    rows: Points, ghosts: Points, origin: Array, whitener: Array, rng: np.random.Generator
) -> Iterator[Probe]:
    """Probes on which whitened rows differ significantly from whitened ghosts."""
    d, size = len(origin), rows.weights.sum()
    n_bins = int(np.clip(BINS * size ** (1 / 3), 6, 40))
    half = rng.random(len(rows.weights)) < 0.5
    found, tested = rows[half], rows[~half]
    if min(half.sum(), (~half).sum()) < 2 * d + 10:
        return
    missing = ghosts[ghosts.weights < 0.9]
    fill = (1 - missing.weights) * found.weights.sum() / ghosts.weights.sum()
    z, fractions = np.hstack([found.columns, missing.columns]), np.concatenate([found.weights, fill])
    fractions /= fractions.sum()

    options = []
    if len(centres := _clumps(rows, rng)):
        options.append((np.eye(d), centres, rows))
    options += [(u[None], np.full((1, 1), -10.0), tested) for u in unusual_directions(z, fractions, 2, rng)]
    if d > 1:
        options.append((np.eye(d), np.zeros((1, d)), rows))
    if d > 2:
        values, axes = np.linalg.eigh(unusual_quadratic(z, fractions, rng))
        values = values * np.sign((values**3).sum())
        strong = values > 0.3 * values.max()
        if 1 < strong.sum() < d:
            options.append((axes[:, strong].T, np.zeros((1, strong.sum())), tested))
    for matrix, centres, witnesses in options:
        probe = Probe(np.zeros(d), matrix, centres)
        typical = probe.distances(ghosts.columns[:, :1024])
        spread = SPAN * typical.std()
        lowest = max(typical.mean() - spread, 0)
        probe = replace(
            probe, lowest=lowest, width=(typical.mean() + spread - lowest) / n_bins, n_bins=n_bins
        )
        masses = [np.bincount(probe.bins(p.columns), p.weights, n_bins) for p in (witnesses, ghosts)]
        if Comparison.of(*masses).is_significant:
            yield replace(probe, origin=origin, matrix=matrix @ whitener)


def _clumps(rows: Points, rng: np.random.Generator) -> Array:
    z, weights = rows.columns.astype(np.float32), rows.weights.astype(np.float32)
    d, size = len(z), weights.sum()
    anchors = np.unique(weighted_draws(weights, int(np.clip(2 * d * d, 64, 768)), rng))
    squares = np.einsum("dn,dn->n", z, z)
    expected = max(NEIGHBOURS, size / 4000)
    grid = np.linspace(0, squares[anchors].max(), 12)
    radii = np.interp(squares[anchors], grid, chndtrix(min(0.5, expected / size), d, grid))
    left = np.column_stack([2 * z[:, anchors].T, -np.ones(len(anchors))]).astype(np.float32)
    right = np.vstack([z, squares])
    limits = (squares[anchors] - radii).astype(np.float32)[:, None]
    counts = np.concatenate(
        [(left[i : i + 16] @ right > limits[i : i + 16]) @ weights for i in range(0, len(anchors), 16)]
    )
    usual = max(expected, np.median(counts))
    crowded = np.flatnonzero(counts > usual + 7 * np.sqrt(usual * usual / NEIGHBOURS))
    crowded = crowded[np.argsort(-counts[crowded])]
    near = left[crowded] @ right > limits[crowded]
    near = near[~np.triu(near[:, anchors[crowded]], 1).any(axis=0)] * weights
    return (near @ z.T / near.sum(axis=1, keepdims=True)).astype(np.float64)
