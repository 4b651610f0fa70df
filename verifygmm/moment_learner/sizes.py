"""The degree to work at, and the sizes that fit in memory."""

from numbers import Integral

from ..hermite import n_features

MOST_FEATURES = 2500  # their covariance is factorised many times
MOST_INDEX_CELLS = 30_000_000  # of the multi-indices up to twice the degree
SUBSAMPLE_CELLS = 20_000_000
ROWS_PER_FEATURE = 10
RECURRENCE_DEGREES = {1: 2, 2: 10}  # the least at which a recurrence is determined; beyond, 30


def default_degree(n_columns: int, n_rows: float, n_components: int, literal: bool) -> int:
    """4, or 6 in one dimension; less, down to 2, where there would be too many features for the rows.

    >>> default_degree(10, 1e5, 2, False), default_degree(10, 5000, 2, False)
    (4, 3)
    """
    if literal:
        return RECURRENCE_DEGREES.get(n_components, 30)
    most = min(MOST_FEATURES, n_rows / ROWS_PER_FEATURE)
    degrees = range(2, 7 if n_columns == 1 else 5)
    return max((degree for degree in degrees if n_features(n_columns, degree) <= most), default=2)


def check_degree(n_columns: int, degree: int) -> None:
    """Refuse a degree that is no whole number, or whose features would not fit in memory."""
    if not isinstance(degree, Integral) or degree < 1:
        raise ValueError(f"The degree must be a whole number, 1 or more, not {degree!r}.")
    count = n_features(n_columns, degree)
    if (
        count > MOST_FEATURES
        or n_features(n_columns, 2 * degree) * n_columns > MOST_INDEX_CELLS
        or degree > 40
    ):
        raise ValueError(
            f"Degree {degree} in {n_columns} dimensions has {count:,} Hermite features, whose covariance "
            f"needs {n_features(n_columns, 2 * degree):,} moments: too many. Lower the degree, or use "
            "RobustGaussianMixture."
        )


def subsample_size(n_columns: int, degree: int) -> int:
    """The most rows whose features are held at once."""
    count = n_features(n_columns, degree)
    return max(min(SUBSAMPLE_CELLS // count, 100_000), ROWS_PER_FEATURE * count)
