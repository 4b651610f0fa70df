"""Fourier series on the cube [-1, 1]^d. Analysis uses exp(+πi<ξ, x>), so synthesis uses exp(-πi<ξ, x>).

Coefficients are an array of shape (2T + 1,) * d whose centre is the frequency 0.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike
from scipy import fft

from verifygmm.fourier.paper.arguments import finite_points, require_count

MAX_COEFFICIENTS = 2**20
_BLOCK_ENTRIES = 2**17


def _waves(x: np.ndarray, cutoff: int) -> np.ndarray:
    """exp(πi k x) for k = -cutoff ... cutoff along a new first axis; products are far cheaper than exp."""
    waves = np.ones((2 * cutoff + 1, *x.shape), complex)
    step = np.exp(1j * np.pi * x)
    for k in range(cutoff, 2 * cutoff):
        np.multiply(waves[k], step, out=waves[k + 1])
    np.conjugate(waves[:cutoff:-1], out=waves[:cutoff])
    return waves


def _blocks_of_waves(x: np.ndarray, cutoff: int) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """For each block of rows, the waves of the leading axes multiplied out, and those of the last axis."""
    size = max(256, _BLOCK_ENTRIES // (2 * cutoff + 1) ** max(1, x.shape[1] - 1))
    for start in range(0, len(x), size):
        *others, last = _waves(x[start : start + size].T, cutoff).swapaxes(0, 1)
        leading = np.ones((1, last.shape[1]), complex)
        for waves in others:
            leading = (leading[:, None] * waves).reshape(-1, last.shape[1])
        yield leading, last


def empirical_coefficients(x: ArrayLike, cutoff: int) -> np.ndarray:
    """The mean of exp(πi<ξ, x>) over the rows of `x`, for every integer ξ with |ξ|_∞ <= cutoff (DLS-13).

    Costs O(n (2 cutoff + 1)^d).

    Examples
    --------
    >>> empirical_coefficients([[0.5]], 1).imag.round(9).tolist()
    [-1.0, 0.0, 1.0]
    """
    x = finite_points(x)
    require_count("the number of rows", len(x))
    require_count("cutoff", cutoff, 0)
    shape = (2 * cutoff + 1,) * x.shape[1]
    if (count := shape[0] ** len(shape)) > MAX_COEFFICIENTS:
        raise ValueError(f"cutoff {cutoff} needs {count:,} coefficients; the limit is {MAX_COEFFICIENTS:,}")
    total = sum(leading @ last.T for leading, last in _blocks_of_waves(x, cutoff))
    return np.reshape(total, shape) / len(x)


def synthesise(coefficients: np.ndarray, x: ArrayLike) -> np.ndarray:
    """The function with these coefficients, 2^-d sum c(ξ) exp(-πi<ξ, x>), at the rows of `x` (DLS-7).

    Examples
    --------
    >>> synthesise(np.array([0.5, 1, 0.5]), [[0.0], [0.5]]).real.round(9).tolist()
    [1.0, 0.5]
    """
    side = len(coefficients)
    blocks = _blocks_of_waves(-finite_points(x, coefficients.ndim), side // 2)
    values = [(leading * (coefficients.reshape(-1, side) @ last)).sum(axis=0) for leading, last in blocks]
    return np.concatenate([np.empty(0), *values]) / 2**coefficients.ndim


def _synthesise_on_grid(coefficients: np.ndarray, points: int) -> np.ndarray:
    """The real part of `synthesise` at -1 + 2j/points along every axis, by FFT."""
    frequencies = np.arange(len(coefficients)) - len(coefficients) // 2
    values = coefficients
    for _ in range(coefficients.ndim):
        padded = np.zeros((*values.shape[1:], points), complex)
        padded[..., frequencies] = np.moveaxis(values, 0, -1) * (-1.0) ** frequencies / 2
        values = fft.fft(padded, overwrite_x=True)
    return values.real


def _spread_over_cells(sizes: np.ndarray, cutoff: int) -> np.ndarray:
    """A bound throughout each cell on any series of this cutoff that is within `sizes` at the grid points.

    De la Vallée Poussin's kernel rebuilds the series from those points, and falls as the squared distance.
    """
    points = len(sizes)
    cells_away = np.minimum(np.arange(points), np.arange(points)[::-1])
    kernel = 1 / np.maximum(points * (points - 2 * cutoff) * np.sin(np.pi * cells_away / points) ** 2, 1)
    for _ in range(sizes.ndim):
        sizes = fft.irfft(fft.rfft(np.moveaxis(sizes, 0, -1)) * fft.rfft(kernel), points)
    return np.abs(sizes)


@dataclass(frozen=True, eq=False)
class ClippedSeries:
    """The hypothesis h = max(0, Re u) on the cube and 0 outside, where u has coefficients real + i imaginary.

    Its mass is near one, not equal to it. Call it on an array of shape (n, d).

    Examples
    --------
    >>> flat = ClippedSeries(np.array([0.0, 1.0, 0.0]), np.zeros(3))
    >>> flat([[0.3], [2.0]]).tolist(), flat.mass
    ([0.5, 0.0], 1.0)
    """

    real: np.ndarray
    imaginary: np.ndarray

    @property
    def dimension(self) -> int:
        return self.real.ndim

    @property
    def coefficients(self) -> np.ndarray:
        return self.real + 1j * self.imaginary

    def __call__(self, x: ArrayLike) -> np.ndarray:
        x = finite_points(x, self.dimension)
        inside = (np.abs(x) <= 1).all(axis=1)
        values = np.zeros(len(x))
        values[inside] = np.maximum(synthesise(self.coefficients, x[inside]).real, 0)
        return values

    def on_grid(self, points: int) -> np.ndarray:
        """The values at -1 + 2j/points along every axis; `points` is at least the number of frequencies."""
        require_count("points", points, len(self.real))
        return np.maximum(_synthesise_on_grid(self.coefficients, points), 0)

    @property
    def _fine_grid_points(self) -> int:
        return fft.next_fast_len(max(3 * len(self.real), round(2 ** (13 / self.dimension))))

    @cached_property
    def mass(self) -> float:
        """The integral, by the trapezoid rule on a grid at least three times as fine as the series."""
        return float(self.on_grid(self._fine_grid_points).mean() * 2**self.dimension)

    @cached_property
    def ceiling(self) -> np.ndarray:
        """An upper bound in each cell of a fine grid: its highest corner plus the interpolation error."""
        points, cutoff = self._fine_grid_points, len(self.real) // 2
        corners = self.on_grid(points)
        # Along one axis, a wave of frequency k leaves its chord by at most this share of its amplitude.
        sag = (np.pi * np.arange(-cutoff, cutoff + 1) / points) ** 2 / 2
        curvature = np.zeros_like(corners)
        for axis in range(self.dimension):
            corners = np.maximum(corners, np.roll(corners, -1, axis))
            along_last = _synthesise_on_grid(np.moveaxis(self.coefficients, axis, -1) * sag, points)
            curvature += np.abs(np.moveaxis(along_last, -1, axis))
        return corners + _spread_over_cells(curvature, cutoff)
