"""What the rest of the library asks of a distribution."""

from numbers import Integral
from typing import Protocol

from ..arrays import Array, Seed


class Density(Protocol):
    """A probability density on R^d that can be evaluated and sampled."""

    def log_density(self, x: Array, /) -> Array:
        """The log density at each row of `x`: shape (n, d) gives (n,)."""

    def sample(self, n: int, /, random_state: Seed = None) -> Array:
        """Independent draws, of shape (n, d)."""


def check_sample_size(n: int) -> None:
    """Refuse a number of draws that is no whole number."""
    if not isinstance(n, Integral) or n < 0:
        raise ValueError(f"The number of rows to draw must be a whole number, 0 or more, not {n!r}.")
