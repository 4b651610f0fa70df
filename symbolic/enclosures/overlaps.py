"""The overlap of two Gaussians in any dimension: one minus their total variation distance."""

from flint import arb, ctx, fmpq, fmpq_mat

from symbolic.enclosures.balls import PRECISION, rational_matrix
from symbolic.enclosures.tails import gaussian_overlap, gaussian_tail
from symbolic.gaussians import Gaussian


def overlap(first: Gaussian, second: Gaussian) -> arb:
    """Enclose the integral of the smaller of the densities of two Gaussians with rational parameters.

    The ball is narrow on the line, for equal covariances, and for equal means with proportional
    covariances. Otherwise it is the wide one that the Bhattacharyya coefficient B gives, from
    1 - sqrt(1 - B²) to B.

    Examples
    --------
    >>> overlap(Gaussian([0, 0], [[1, 0], [0, 1]]), Gaussian([0, 0], [[2, 0], [0, 2]])).str(5, radius=False)
    '0.75000'
    """
    if first.dimension != second.dimension:
        raise ValueError(f"the Gaussians have dimensions {first.dimension} and {second.dimension}")
    if first.dimension == 1:
        return gaussian_overlap(*((g.mean[0], g.covariance[0]) for g in (first, second)))
    one, other = rational_matrix(first.covariance), rational_matrix(second.covariance)
    average, shift = (one + other) / 2, rational_matrix(first.mean - second.mean)
    squared_distance = (shift.transpose() * average.solve(shift))[0, 0]
    with ctx.workprec(2 * PRECISION):
        if one == other:
            return 2 * gaussian_tail(arb(squared_distance).sqrt() / 2)
        if squared_distance == 0 and other == one * (ratio := other[0, 0] / one[0, 0]):
            return _concentric(max(ratio, 1 / ratio), first.dimension)
        affinity = _volume_factor(one, other, average) * arb(-squared_distance / 8).exp()
        return affinity.union(1 - (1 - affinity**2).nonnegative_part().sqrt())


def _concentric(ratio: fmpq, dimension: int) -> arb:
    """The narrow density is the smaller outside a sphere, and the wide one inside: two chi-square tails."""
    shape = arb(dimension) / 2
    crossing = shape * arb(ratio).log() / (ratio - 1)
    return (crossing * ratio).gamma_upper(shape, regularized=1) + crossing.gamma_lower(shape, regularized=1)


def _volume_factor(one: fmpq_mat, other: fmpq_mat, average: fmpq_mat) -> arb:
    return arb(one.det() * other.det() / average.det() ** 2).root(4)
