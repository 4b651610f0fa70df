"""Correcting a guess at a histogram, octave by octave, wherever the data contradict it."""

from functools import partial, reduce

import numpy as np
from scipy import fft

from ..arrays import Array

THRESHOLD = 1.6  # local energy, in units of the noise's, below which a correction is dropped
WINDOW = 12.0  # energy is averaged over this many times a correction's volume
LEAST_FACTOR = 0.02  # an octave leaves each cell this share of its mass, so that a later one can restore it

_to_spectrum = partial(fft.dctn, norm="ortho")
_to_cells = partial(fft.idctn, norm="ortho", overwrite_x=True)


def refine(counts: Array, guess: Array) -> Array:
    """The expected counts behind a histogram of any dimension, from a positive guess at them.

    At each cut-off frequency, doubling from 2, the residual is low-pass filtered in the cosine basis, which
    loses no mass at the edges. Where the result stands out from Poisson noise it multiplies the guess. So a
    good guess is left alone, a jump or a peak gets high frequencies that its surroundings do not, and the
    result stays positive. Costs O(c log² c) for c cells.

    Examples
    --------
    >>> noise = np.array([95.0, 108, 99, 91, 104, 103, 97, 103])
    >>> refine(noise, np.ones(8)).round().tolist()
    [100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0]
    >>> refine(np.repeat([100.0, 900.0], 4), np.ones(8)).round(-2).tolist()
    [100.0, 100.0, 100.0, 100.0, 900.0, 900.0, 900.0, 900.0]
    """
    total, observed = counts.sum(), _to_spectrum(counts)
    frequencies = np.sqrt(reduce(np.add.outer, [np.arange(size) ** 2 for size in counts.shape]))
    window = WINDOW ** (1 / counts.ndim)
    expected = guess * (total / guess.sum())
    fitted = _to_spectrum(expected)
    for cutoff in 2 ** np.arange(1, max(counts.shape).bit_length()):
        # A flatter taper has less bias, but only the Gaussian one keeps a positive function positive.
        relative = frequencies / cutoff
        squares = relative * relative
        taper, blur = _decay(squares * relative), _decay(squares)
        residual = _to_cells((observed - fitted) * taper)
        # Beside a tall peak the transform rings, but a cell's own share of its blurred value is always there.
        level = np.maximum(_to_cells(fitted * blur), blur.mean() * expected)

        noise = np.vdot(taper, taper) / taper.size  # the variance of filtered counts whose mean is 1
        variance = noise * (np.maximum(level + residual / 2, level / 2) + noise / 2)
        surprise = (residual**2 / variance).astype(np.float32)
        energy = _to_cells(_to_spectrum(surprise) * _decay(squares * window**2))
        # Among many windows some stand out by chance, and would leave ripples.
        if energy.max() > 2 + np.log1p(noise * taper.size / WINDOW) / 2:
            gain = 1 - (THRESHOLD / np.maximum(energy, THRESHOLD)) ** 2
            expected *= np.maximum(1 + gain * residual / (level + 1e-3 * noise), LEAST_FACTOR)
            expected *= total / expected.sum()
            fitted = _to_spectrum(expected)
    return expected


def _decay(exponent: Array) -> np.ndarray:
    return np.exp(np.maximum(exponent / -2, -50), dtype=np.float32)  # underflow would be slow
