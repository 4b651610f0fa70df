"""Mixtures of Gaussians and of polynomial Gaussians, with their generating functions and transforms."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import sympy
from flint import fmpq_mpoly
from sympy import Add, Expr, Symbol

from symbolic.generating import gaussian_exponential, weighted_primary_terms
from symbolic.inputs import exact, instance, listed
from symbolic.rings import Ring, by_powers
from symbolic.variables import formal_variables, y

from .gaussians import Gaussian
from .transforms import density_weight, transform_weight


@dataclass(frozen=True, init=False)
class Mixture:
    """The function Q_1(x) G_1(x) + ... + Q_k(x) G_k(x). It need not be positive, nor have mass one.

    Parameters
    ----------
    weights : sequence of k numbers, symbols or polynomials in ``variables``
    components : sequence of k Gaussians of one dimension
    variables : sequence of Symbol, optional
        By default ``coordinates(d)``: x, or x1, ..., xd.

    Examples
    --------
    >>> mixture = Mixture([0.5, 0.5], [Gaussian(1, 1), Gaussian(-1, 3)])
    >>> mixture.generating_function()
    exp(X*y)/2 + exp(X**2*y**2 - X*y)/2
    >>> mixture.hermite_moments(3)
    [1, 0, 2*X**2, -3*X**3]
    """

    weights: tuple[Expr, ...]
    components: tuple[Gaussian, ...]
    variables: tuple[Symbol, ...]

    def __init__(
        self,
        weights: Sequence[Any],
        components: Sequence[Gaussian],
        variables: Sequence[Symbol] | None = None,
    ) -> None:
        weights = listed(weights, "the weights")
        components = [instance(g, Gaussian, "each component") for g in listed(components, "the components")]
        if len(weights) != len(components) or not components:
            raise ValueError(f"got {len(weights)} weights for {len(components)} components")
        if len(dimensions := {component.dimension for component in components}) > 1:
            raise ValueError(f"the components have different dimensions: {sorted(dimensions)}")
        object.__setattr__(self, "weights", tuple(map(exact, weights)))
        object.__setattr__(self, "components", tuple(components))
        object.__setattr__(self, "variables", components[0].variables(variables))
        # Left alone, x in two dimensions would pass for a constant, and give wrong moments in silence.
        for symbol in set().union(*(weight.free_symbols for weight in self.weights)):
            if variables is None and re.fullmatch(r"x\d*", str(symbol)) and symbol not in self.variables:
                raise ValueError(
                    f"a weight must be a polynomial in {', '.join(map(str, self.variables))}, as "
                    f"coordinates({self.dimension}) returns them; pass `variables` to use your own {symbol}"
                )

    @classmethod
    def from_transform_weights(
        cls, weights: Sequence[Any], components: Sequence[Gaussian], variables: Sequence[Symbol] | None = None
    ) -> "Mixture":
        """Invert the adjusted characteristic function Σ P_j(iX) exp(i μ_j(X) - Σ_j(X)/2), given the P_j.

        >>> Mixture.from_transform_weights([Symbol("X") ** 2], [Gaussian(0, 1)]).weights
        (x**2 - 1,)
        """
        pairs = cls(weights, components, variables)._pairs()
        return cls([density_weight(p, gaussian, variables) for p, gaussian in pairs], components, variables)

    @property
    def dimension(self) -> int:
        return len(self.variables)

    @cached_property
    def transform_weights(self) -> tuple[Expr, ...]:
        """The polynomials P_j(X) that stand for the Q_j(x) in the generating function and the transform."""
        return tuple(transform_weight(q, gaussian, self.variables) for q, gaussian in self._pairs())

    def _pairs(self) -> list[tuple[Expr, Gaussian]]:
        return list(zip(self.weights, self.components, strict=True))

    def _terms(self, scale: Expr) -> list[tuple[Expr, Expr, Expr]]:
        """The triples P_j(scale X), μ_j(X), Σ_j(X)."""
        scaled = {variable: scale * variable for variable in formal_variables(self.dimension)}
        pairs = zip(self.transform_weights, self.components, strict=True)
        terms = [(weight, *gaussian.forms()) for weight, gaussian in pairs]
        if any(part.has(y) for term in terms for part in term):
            raise ValueError("y is the variable of the generating function, and cannot be a parameter")
        return [(weight.xreplace(scaled), a, b) for weight, a, b in terms]

    def density(self) -> Expr:
        """The function itself, in ``variables``."""
        return Add(*(weight * gaussian.density(self.variables) for weight, gaussian in self._pairs()))

    def expectation(self, polynomial: Any) -> Expr:
        """The integral of a polynomial in ``variables`` against the function."""
        return Add(*(g.expectation(q * exact(polynomial), self.variables) for q, g in self._pairs()))

    def generating_function(self) -> Expr:
        """Σ h_m(X) y**m / m! = Σ P_j(X y) exp(μ_j(X) y + Σ_j(X) y²/2)."""
        return Add(*(weight * gaussian_exponential(a, b) for weight, a, b in self._terms(y)))

    def adjusted_characteristic_function(self) -> Expr:
        """∫ f(z) exp(i z·X + ‖X‖²/2) dz, which is the generating function at y = i.

        >>> Mixture([1], [Gaussian(2, 3)]).adjusted_characteristic_function()
        exp(-X**2 + 2*I*X)
        """
        return Add(*(weight * sympy.exp(sympy.I * a - b / 2) for weight, a, b in self._terms(sympy.I)))

    def hermite_moments(self, degree: int) -> list[Expr]:
        """The polynomials h_m(X) = ∫ f(z) H_m(X, z) dz for m = 0, ..., degree."""
        ring, moments = self.flint_hermite_moments(degree)
        return [ring.to_sympy(moment) for moment in moments]

    def flint_hermite_moments(self, degree: int) -> tuple[Ring, list[fmpq_mpoly]]:
        """The same in FLINT, with their ring. Its generators are X, then y (unused), then any symbols."""
        terms = self._terms(y)
        ring = Ring([*formal_variables(self.dimension), y], [part for term in terms for part in term])
        by_component = [
            weighted_primary_terms(degree, by_powers(ring(weight), self.dimension), ring(a), ring(b))
            for weight, a, b in terms
        ]
        return ring, [ring.sum(parts) for parts in zip(*by_component, strict=True)]

    def _repr_latex_(self) -> str:
        return f"${sympy.latex(self.density())}$"
