"""The whole learner: many small guesses at the right coordinates, a series for each, and a tournament."""

import math

import numpy as np
from numpy.typing import ArrayLike

from verifygmm.arrays import Seed
from verifygmm.fourier.paper.arguments import finite_points, require_between, require_count
from verifygmm.fourier.paper.bounded import MAIN_LOBE, learn_bounded
from verifygmm.fourier.paper.candidates import Candidate
from verifygmm.fourier.paper.regularity import TailBound, tail_radius
from verifygmm.fourier.paper.transformation import compute_transformation, rescale
from verifygmm.robust import select_density

MAX_CONTAMINATION = 0.2
MIN_ROWS = 20
_MAX_CUTOFF = {1: 512, 2: 90, 3: 15}  # By dimension; at each, a value takes some microseconds.
MAX_DIMENSION = max(_MAX_CUTOFF)
_LARGEST_BATCH = 200
_WIDTH_PER_ACCURACY = 6  # The mollifier's half-width, in standard deviations, for each unit of accuracy.
_SELECTION_SHARE = 0.2
_ROUNDING = 1e-15  # A smaller spread, as a share of the values' size, may be rounding error.


def _require_spread(x: np.ndarray, direction: np.ndarray) -> None:
    """Refuse rows that are mostly flat along `direction`: only noisy batches could then give candidates."""
    along, size = x @ direction, np.abs(x) @ np.abs(direction)
    if np.median(np.abs(along - np.median(along))) <= 10 * _ROUNDING * np.median(size):
        raise ValueError("most rows lie in a lower dimension, up to rounding error, so they have no density")


def _whitening(batch: np.ndarray, x: np.ndarray) -> np.ndarray | None:
    """A matrix that takes rescale's estimate from a batch of `x` to the identity, or None if it is flat."""
    # In units of each column's size, nothing overflows and rounding errors are alike.
    size = np.abs(batch).max(axis=0)
    size[size == 0] = 1
    centred = batch / size - (batch / size).mean(axis=0)
    _, deviations, axes = np.linalg.svd(centred / math.sqrt(len(batch)), full_matrices=False)
    _require_spread(x, axes[-1] / size)
    if deviations[-1] < _ROUNDING:
        return None
    # A covariance squares the condition number, so it is taken in coordinates that are already near white.
    rough = axes / deviations[:, None]
    variances, turn = np.linalg.eigh(rescale(centred @ rough.T))
    return None if variances[0] < _ROUNDING else (turn / np.sqrt(variances)).T @ rough / size


def _batches(dimension: int, contamination: float, failure: float) -> tuple[int, int]:
    """A batch size that is often free of noise, and how many batches it takes for one to be so."""
    size = max(2 * dimension + 2, round(1 / max(contamination, 1 / _LARGEST_BATCH)))
    success = 0.9 * (1 - contamination) ** size
    return size, math.ceil(math.log(failure) / math.log1p(-success))


def construct_candidates(
    x: ArrayLike,
    *,
    contamination: float = 0.05,
    tail: TailBound | None = None,
    smoothness: float = 1.0,
    failure: float = 0.01,
    random_state: Seed = None,
) -> list[Candidate]:
    """One normalised hypothesis for each small batch of rows; one of them is likely to be good (DLS-21, 25).

    Each batch gives a ball, and `learn_bounded` runs on the rows inside it. The parameters are
    those of `learn_density`. A batch whose ball holds under half of the rows gives no candidate.

    Examples
    --------
    >>> len(construct_candidates(np.random.default_rng(0).normal(size=(500, 1)), random_state=0))
    12
    """
    x = finite_points(x)
    n, d = x.shape
    if not 1 <= d <= MAX_DIMENSION:
        raise ValueError(
            f"the paper's learner takes 1 to {MAX_DIMENSION} columns, got {d}: its cost is exponential"
        )
    if not 0 <= contamination <= MAX_CONTAMINATION:
        raise ValueError(
            f"the paper's learner takes a contamination from 0 to {MAX_CONTAMINATION}, got {contamination}: "
            "it needs batches that are free of noise"
        )
    require_count("the number of rows", n, 2 * d + 2)
    require_between("smoothness", smoothness)
    require_between("failure", failure, 0, 1)
    rng = np.random.default_rng(random_state)
    accuracy = n ** (-1 / (d + 2))
    tail_mass = accuracy / 4
    # By chance the noise can exceed its share, and a quantile that reached it would be arbitrarily far out.
    bulk = max(0.5, 1 - tail_mass - contamination - 3 * math.sqrt(contamination / n))
    finest_width = MAIN_LOBE / _MAX_CUTOFF[d]
    batch_size, repeats = _batches(d, contamination, failure)
    candidates = []
    for _ in range(repeats):
        batch = x[rng.choice(n, min(batch_size, n), replace=False)]
        axes = np.eye(d) if tail else _whitening(batch, x)
        if axes is None:
            continue
        centre = batch.mean(axis=0)
        z = (x - centre) @ axes.T
        distances = np.hypot.reduce(np.abs(z), axis=1)
        reach = tail_radius(tail, tail_mass) if tail else float(np.quantile(distances, bulk))
        diameter = 2 * compute_transformation((batch - centre) @ axes.T, reach).radius
        inside = z[distances < diameter / 2] / diameter
        if 2 * len(inside) < n:
            continue
        width = np.clip(_WIDTH_PER_ACCURACY * accuracy / (diameter * smoothness), finest_width, 0.49)
        series = learn_bounded(inside, width, random_state=rng)
        candidates.append(Candidate(series, centre, axes / diameter, series.mass))
    return candidates


def learn_density(
    x: ArrayLike,
    *,
    contamination: float = 0.05,
    tail: TailBound | None = None,
    smoothness: float = 1.0,
    failure: float = 0.01,
    random_state: Seed = None,
) -> Candidate:
    """Run the paper's learner on the rows of `x`, and return the density that wins its tournament.

    The steps are the paper's. The sizes are scaled down, since the printed ones start at 1e6 rows:
    the accuracy is ε = n^(-1/(d+2)), the mollifier's half-width is 6ε/c, the series keeps the main
    lobe of its transform, and a batch has about 1/contamination rows. The error is O(ε + contamination).

    Parameters
    ----------
    x : array of shape (n, d)
        At least 20 rows, and at most 3 columns.
    contamination : float
        An upper bound on the share of rows that come from another law, at most 0.2.
    tail : callable, optional
        The bound g of the class, in the units of `x` (DLS-15, 29, 33). Without it, each batch also
        estimates the covariance (DLS-30), and the rows' own tail in those coordinates stands for g.
    smoothness : float
        The shift-invariance c of the class, in the same coordinates as the tail.
    failure : float
        The chance allowed that no batch is free of noise.

    Examples
    --------
    >>> x = np.random.default_rng(0).uniform(10, 12, (5000, 1))
    >>> learned = learn_density(x, random_state=0)
    >>> learned.sample(10_000, random_state=0).mean().round(1).item(), learned.density([[50.0]]).item()
    (11.0, 0.0)
    """
    x = finite_points(x)
    if len(x) < MIN_ROWS:
        raise ValueError(f"the paper's learner needs at least {MIN_ROWS} rows, got {len(x)}")
    rng = np.random.default_rng(random_state)
    held_out, rows = np.split(x[rng.permutation(len(x))], [int(_SELECTION_SHARE * len(x))])
    candidates = construct_candidates(
        rows, contamination=contamination, tail=tail, smoothness=smoothness, failure=failure, random_state=rng
    )
    if not candidates:
        cause = "the tail bound is too light for the rows" if tail else "the rows lie in a lower dimension"
        raise ValueError(f"no batch of rows gave a candidate: {cause}")
    n_draws = int(np.clip(len(held_out), 1000, 20_000)) * 2
    return candidates[select_density(candidates, held_out, n_draws=n_draws, random_state=rng).winner]
