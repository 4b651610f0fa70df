"""Gaussians with exact or symbolic parameters, and the integrals of polynomials against them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any

import numpy as np
import sympy
from flint import fmpq_mpoly
from sympy import Expr, ImmutableMatrix, Symbol

from symbolic.inputs import distinct_symbols, exact, natural
from symbolic.rings import Ring, expand
from symbolic.variables import coordinates, formal_variables


def smooth(polynomial: fmpq_mpoly, covariance: Sequence[Sequence[Any]]) -> fmpq_mpoly:
    """x ↦ E f(x + Z) for Z ~ N(0, C), in the first generators: the finite series exp(∇ᵀC∇/2) f.

    C need not be positive, and smoothing by -C undoes smoothing by C.

    >>> from flint import fmpq_mpoly_ctx
    >>> (x,) = fmpq_mpoly_ctx.get(("x",)).gens()
    >>> smooth(x**4, [[1]])
    x^4 + 6*x^2 + 3
    """
    total = term = polynomial
    for order in count(1):
        if term.is_zero():
            break
        gradient = [term.derivative(i) for i in range(len(covariance))]
        term = sum(
            entry * partial.derivative(j)
            for row, partial in zip(covariance, gradient, strict=True)
            for j, entry in enumerate(row)
        ) / (2 * order)
        total = total + term
    return total


def substitute(polynomial: fmpq_mpoly, values: Sequence[fmpq_mpoly]) -> fmpq_mpoly:
    """Replace the first generators by ``values``, all at once."""
    return polynomial.compose(*values, *polynomial.context().gens()[len(values) :])


def _exact_matrix(entries: Any, name: str) -> ImmutableMatrix:
    array = np.array(entries, dtype=object)
    if array.ndim > 2 or array.size == 0:
        raise ValueError(f"the {name} cannot have shape {array.shape}")
    rows = array.reshape(len(array) if array.ndim else 1, -1)
    return ImmutableMatrix([[exact(entry) for entry in row] for row in rows])


def _known_minors(matrix: ImmutableMatrix) -> Iterator[Expr]:
    """The determinants of growing principal submatrices that hold no symbol."""
    kept: list[int] = []
    for index in range(matrix.rows):
        if all(matrix[index, other].is_number for other in (*kept, index)):
            kept.append(index)
            block = matrix[kept, kept].to_DM()
            yield block.domain.to_sympy(block.det())


@dataclass(frozen=True, init=False)
class Gaussian:
    """N(mean, covariance), with numbers or symbols as entries.

    The covariance is the ordinary one, which Liu and Moitra write as I + Σ. It is refused unless it is
    symmetric and, as far as its symbols let that be decided, positive definite.

    Parameters
    ----------
    mean : sequence of d entries, or one entry
    covariance : d × d entries, or one entry

    Examples
    --------
    >>> from sympy.abc import mu, s, x
    >>> Gaussian(mu, s).expectation(x**3)
    mu**3 + 3*mu*s
    """

    mean: ImmutableMatrix
    covariance: ImmutableMatrix

    def __init__(self, mean: Any, covariance: Any) -> None:
        mean, covariance = _exact_matrix(mean, "mean"), _exact_matrix(covariance, "covariance")
        if mean.cols != 1 or covariance.shape != (mean.rows, mean.rows):
            raise ValueError(f"a mean of shape {mean.shape} and a covariance of {covariance.shape} disagree")
        if any(expand(entry) != 0 for entry in covariance - covariance.T):
            raise ValueError(f"the covariance {covariance.tolist()} is not symmetric")
        if any(entry.is_real is False for entry in (*mean, *covariance)):
            raise ValueError("the mean and the covariance must be real")
        if any(value.is_positive is False for value in (*covariance.diagonal(), *_known_minors(covariance))):
            raise ValueError(f"the covariance {covariance.tolist()} is not positive definite")
        object.__setattr__(self, "mean", mean)
        object.__setattr__(self, "covariance", covariance)

    @classmethod
    def standard(cls, dimension: int = 1) -> "Gaussian":
        """N(0, I)."""
        return cls([0] * natural(dimension, "dimension", 1), sympy.eye(dimension))

    @property
    def dimension(self) -> int:
        return self.mean.rows

    def variables(self, given: Sequence[Symbol] | None = None) -> tuple[Symbol, ...]:
        """The arguments of the density: ``given``, once checked, or else ``coordinates(d)``."""
        variables = coordinates(self.dimension) if given is None else tuple(distinct_symbols(given))
        if len(variables) != self.dimension:
            raise ValueError(f"got {len(variables)} variables for a Gaussian of dimension {self.dimension}")
        if clash := {*variables} & (self.mean.free_symbols | self.covariance.free_symbols):
            raise ValueError(f"{clash.pop()} is both a variable and a parameter of the Gaussian")
        return variables

    def forms(self) -> tuple[Expr, Expr]:
        """μ(X) = μ·X and Σ(X) = Xᵀ(covariance - I)X: all that the Hermite moments see of a Gaussian.

        >>> Gaussian([1, 2], [[3, 1], [1, 1]]).forms()
        (X1 + 2*X2, 2*X1**2 + 2*X1*X2)
        """
        formal = ImmutableMatrix(self.variables(formal_variables(self.dimension)))
        excess = self.covariance - sympy.eye(self.dimension)
        return expand(self.mean.dot(formal)), expand(formal.dot(excess * formal))

    def density(self, variables: Sequence[Symbol] | None = None) -> Expr:
        """The probability density function."""
        offset = ImmutableMatrix(self.variables(variables)) - self.mean
        normaliser = sympy.sqrt((2 * sympy.pi) ** self.dimension * self.covariance.det())
        return sympy.exp(-offset.dot(self.covariance.inv() * offset) / 2) / normaliser

    def expectation(self, polynomial: Any, variables: Sequence[Symbol] | None = None) -> Expr:
        """E f(x) for a polynomial f, whose coefficients may hold other symbols."""
        polynomial = exact(polynomial)
        ring = Ring(self.variables(variables), [polynomial, *self.mean, *self.covariance])
        return ring.to_sympy(self.expectation_in(ring, ring(polynomial)))

    def expectation_in(self, ring: Ring, polynomial: fmpq_mpoly) -> fmpq_mpoly:
        """The same in FLINT, for a ring that starts with the d coordinates and holds the parameters."""
        return substitute(smooth(polynomial, self.covariance_in(ring)), [ring(m) for m in self.mean])

    def covariance_in(self, ring: Ring) -> list[list[fmpq_mpoly]]:
        """The rows of the covariance, as elements of ``ring``."""
        return [[ring(entry) for entry in row] for row in self.covariance.tolist()]

    def _repr_latex_(self) -> str:
        return rf"$N\left({sympy.latex(self.mean)}, {sympy.latex(self.covariance)}\right)$"
