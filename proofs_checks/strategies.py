"""Hypothesis strategies for exact Gaussians and mixtures, for a claim's ``given``.

Each shrinks towards few components, one dimension and the standard Gaussian.

>>> from proofs_checks import claim
>>> @claim("means", "Mixtures with one mean are equal", given={"pair": moment_matched_pairs()})
... def means_decide(evidence, pair):
...     first, second = (mixture.hermite_moments(6) for mixture in pair)
...     if first[1] == second[1]:
...         evidence.equal(first, second)
>>> means_decide.run().verdict
'refuted'
"""

import sympy
from hypothesis import strategies as st
from sympy import Expr, Rational

from proofs_checks import hard_instances
from symbolic import Gaussian, Mixture, coordinates
from symbolic.tensors import monomial_basis

__all__ = ["gaussians", "merging_mixtures", "mixtures", "moment_matched_pairs", "polynomial_mixtures"]

_quarters = st.integers(-8, 8).map(lambda n: Rational(n, 4))
_scales = st.integers(-2, 2).map(lambda n: Rational(2) ** n)
_spacings = st.integers(0, 8).map(lambda n: Rational(1, 10**n))
_directions = st.sampled_from(hard_instances.DIRECTIONS)


@st.composite
def gaussians(draw: st.DrawFn, dimension: int = 1) -> Gaussian:
    """Gaussians with small rational parameters, and correlated coordinates."""
    shear = sympy.Matrix(dimension, dimension, lambda i, j: draw(_quarters) if j < i else int(i == j))
    variances = sympy.diag(*(draw(_scales) for _ in range(dimension)))
    return Gaussian([draw(_quarters) for _ in range(dimension)], shear * variances * shear.T)


@st.composite
def mixtures(draw: st.DrawFn, max_components: int = 3, max_dimension: int = 2) -> Mixture:
    """Mixtures of `gaussians`, whose weights are positive and sum to one."""
    dimension = draw(st.integers(1, max_dimension))
    components = draw(st.lists(gaussians(dimension), min_size=1, max_size=max_components))
    return Mixture(draw(_weights(len(components))), components)


@st.composite
def polynomial_mixtures(
    draw: st.DrawFn, max_components: int = 3, max_dimension: int = 2, max_degree: int = 2
) -> Mixture:
    """Sums of polynomial Gaussians, of any sign and mass: the zero polynomial is a weight too."""
    components = draw(mixtures(max_components, max_dimension)).components
    point, degree = coordinates(components[0].dimension), draw(st.integers(0, max_degree))
    basis = monomial_basis(point, degree, homogeneous=False)
    return Mixture([sum(draw(_quarters) * term for term in basis) for _ in components], components)


@st.composite
def merging_mixtures(draw: st.DrawFn, max_components: int = 4) -> Mixture:
    """Mixtures of two or more Gaussians on the line, whose means, variances or both lie 1 to 1e-8 apart."""
    k = draw(st.integers(2, max_components))
    components = hard_instances.merging_components(k, *draw(_approaches))
    return Mixture(draw(_weights(k)), components)


@st.composite
def moment_matched_pairs(draw: st.DrawFn, max_components: int = 3) -> tuple[Mixture, Mixture]:
    """Pairs of different mixtures of k Gaussians on the line whose moments agree to degree 2k - 2 or more."""
    return hard_instances.moment_matched_pair(draw(st.integers(1, max_components)), *draw(_approaches))


_approaches = st.tuples(_spacings, _directions, _quarters, _scales)


def _weights(k: int) -> st.SearchStrategy[list[Expr]]:
    counts = st.lists(st.integers(1, 50), min_size=k, max_size=k)
    return counts.map(lambda parts: [Rational(part, sum(parts)) for part in parts])
