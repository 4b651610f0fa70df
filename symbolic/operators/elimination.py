"""Linear equations whose coefficients are polynomials, solved without fractions."""

from collections.abc import Iterable
from functools import reduce

from flint import fmpq_mat, fmpq_mpoly, nmod_mat

from symbolic.inputs import TooLargeError

# Sizes in machine words. Elimination takes a gcd of every entry at every step, so it can afford far less.
MAX_ELIMINATION_WORDS = 30_000
MAX_SOLUTION_WORDS = 1_000_000

PRIME = 3_141_592_653_589_793_239  # of no special form, so no input meets it but by chance
NO_SOLUTION = "the equations have no non-zero solution"

Row = list[fmpq_mpoly]


def pivot_columns(reduced: fmpq_mat | nmod_mat, rank: int) -> list[int]:
    """The first non-zero column in each row of a matrix in echelon form."""
    return [next(c for c in range(row, reduced.ncols()) if reduced[row, c]) for row in range(rank)]


def _numbers(rows: Iterable[Row]) -> fmpq_mat:
    return fmpq_mat([[entry.leading_coefficient() for entry in row] for row in rows])


def residues(rows: list[Row]) -> nmod_mat:
    """A matrix of constants, scaled to integers modulo a large prime. That never raises a rank."""
    return nmod_mat(_numbers(rows).numer_denom()[0], PRIME)


def kernel_vector(rows: list[Row]) -> Row:
    """The solution of ``rows · v = 0``, when all columns but the last are independent and it is not.

    >>> from flint import fmpq_mpoly_ctx
    >>> a, b = fmpq_mpoly_ctx.get(("a", "b")).gens()
    >>> kernel_vector([[a * b, b * b]])
    [-b, a]
    """
    constant = all(entry.is_constant() for row in rows for entry in row)
    return _rational_kernel_vector(rows) if constant else _polynomial_kernel_vector(rows)


def _rational_kernel_vector(rows: list[Row]) -> Row:
    """Solving a square system is ten times as fast as reducing them all."""
    square = [rows[i] for i in pivot_columns(*residues([row[:-1] for row in rows]).transpose().rref())]
    solution = [
        *_numbers(row[:-1] for row in square).solve(-_numbers(row[-1:] for row in square)).entries(),
        1,
    ]
    if any((_numbers(rows) * fmpq_mat(len(solution), 1, solution)).entries()):
        raise ValueError(NO_SOLUTION)
    return list(map(rows[0][0].context().constant, solution))


def _polynomial_kernel_vector(rows: list[Row]) -> Row:
    width = len(rows[0])
    pending, pivots = set(range(width - 1)), []
    while pending:
        index, column = _cheapest_pivot(rows, pending)
        pending.remove(column)
        pivots.append((column, rows[index]))
        rows = [_eliminate(row, rows[index], column) for i, row in enumerate(rows) if i != index]
        _require_small((entry for row in rows for entry in row), MAX_ELIMINATION_WORDS)
    if any(map(any, rows)):
        raise ValueError(NO_SOLUTION)

    solution = {width - 1: pivots[0][1][0].context().constant(1)}
    for column, row in reversed(pivots):
        rest = sum(row[known] * value for known, value in solution.items())
        common = row[column].gcd(rest)
        scale = row[column] / common
        solution = {known: scale * value for known, value in solution.items()} | {column: -rest / common}
        _require_small(solution.values(), MAX_SOLUTION_WORDS)
    return [solution[column] for column in range(width)]


def _require_small(entries: Iterable[fmpq_mpoly], limit: int) -> None:
    words = sum(len(e) * (1 + e.leading_coefficient().height_bits() // 64) for e in entries)
    if words > limit:
        raise TooLargeError("the solution is too large to hold; give numbers for more of the parameters")


def _cheapest_pivot(rows: list[Row], columns: set[int]) -> tuple[int, int]:
    """The simplest entry of the simplest row, which keeps the degrees of the other rows low."""
    candidates = (i for i, row in enumerate(rows) if any(row[column] for column in columns))
    index = min(candidates, key=lambda i: (max(e.total_degree() for e in rows[i]), sum(map(len, rows[i]))))
    row = rows[index]
    return index, min((c for c in sorted(columns) if row[c]), key=lambda c: (len(row[c]), -c))


def _eliminate(row: Row, pivot: Row, column: int) -> Row:
    """Clear one entry of ``row``, and divide out what its other entries then share."""
    if not row[column]:
        return row
    common = pivot[column].gcd(row[column])
    scale, multiple = pivot[column] / common, row[column] / common
    row = [scale * own - multiple * other for own, other in zip(row, pivot, strict=True)]
    entries = sorted(filter(None, row), key=len)
    if not entries:
        return row
    # A gcd is monic, so the numbers would still double in length at every step.
    content = reduce(fmpq_mpoly.gcd, entries, entries[0] * 0) * entries[0].leading_coefficient()
    return [entry / content for entry in row]
