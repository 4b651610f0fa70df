"""Separating a light group of rows that overlaps the bulk, such as a broad clump or a halo.

Left in, it bends all d marginals, whose product then misplaces up to d times its mass. The copula can undo
that only at the slow rate of d dimensions. Fitted apart, it costs the bulk nothing and adds its own mass.
"""

import numpy as np

from ..arrays import Array
from .shrinkage import refine
from .tables import independent, margins

STEPS = 15
PRICE = 1.25  # of a parameter, in log likelihood; noise alone gains about 0.7


def minority_shares(counts: Array, most_share: float) -> Array | None:
    """Each cell's share of the lighter of two groups, if it weighs at most `most_share` of the table.

    Each group has independent axes. They are fitted by EM, from the counts that independence leaves
    unexplained. Costs O(c d) for c cells.

    Examples
    --------
    >>> counts = np.full((3, 3), 1000.0)
    >>> counts[0, 0] = 1400
    >>> np.argwhere(minority_shares(counts, 0.1) > 0.1).tolist()
    [[0, 0]]
    """
    if counts.ndim == 1:
        return None
    sums = margins(counts)
    expected = independent(sums)
    light = margins(np.maximum(counts - expected - 3 * np.sqrt(expected), 0) + 1e-3 * counts)
    for _ in range(STEPS):
        if light[0].sum() > most_share * sums[0].sum():
            return None
        own = independent(light)
        both = own + independent(list(map(np.subtract, sums, light))).clip(1e-9)
        light = margins(counts * own / both)
    gain = np.vdot(counts, np.log(both / expected.clip(1e-9)))
    if gain < PRICE * sum(counts.shape) or np.vdot(counts, np.log(refine(counts, both) / both)) > gain / 10:
        return None  # it is noise, or leaves dependence that one copula fits better than two
    return own / both
