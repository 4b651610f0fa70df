"""Random polynomials and mixtures with small rational coefficients."""

from collections.abc import Sequence

import numpy as np
import sympy
from sympy import Expr, Matrix, Rational, Symbol

from symbolic import Gaussian, Mixture, coordinates, expand
from symbolic.tensors import monomial_basis


def random_matrix(rng: np.random.Generator, rows: int, columns: int) -> Matrix:
    """Entries are non-zero multiples of 1/2, up to 2 in size."""
    return Matrix(rng.choice([-4, -3, -2, -1, 1, 2, 3, 4], (rows, columns)).tolist()) / 2


def random_rotation(rng: np.random.Generator, dimension: int) -> Matrix:
    """A rational orthogonal matrix, by Cayley's transform. It lets a spectrum be chosen, so known exactly."""
    entries, identity = random_matrix(rng, dimension, dimension), sympy.eye(dimension)
    skew = entries - entries.T
    return (identity - skew) * (identity + skew).inv()


def random_combination(rng: np.random.Generator, terms: Sequence[Expr]) -> Expr:
    return random_matrix(rng, len(terms), 1).dot(Matrix(terms))


def random_form(rng: np.random.Generator, variables: Sequence[Symbol], degree: int) -> Expr:
    """A homogeneous polynomial in which every monomial occurs."""
    return random_combination(rng, monomial_basis(variables, degree))


def random_polynomial(rng: np.random.Generator, variables: Sequence[Symbol], degree: int) -> Expr:
    return sympy.Add(*(random_form(rng, variables, m) for m in range(degree + 1)))


def random_gaussian(rng: np.random.Generator, dimension: int) -> Gaussian:
    factor = random_matrix(rng, dimension, dimension) / 2
    return Gaussian(random_matrix(rng, dimension, 1), factor * factor.T + sympy.eye(dimension) / 2)


def random_mixture(rng: np.random.Generator, k: int, dimension: int, degree: int = 0) -> Mixture:
    """k components of positive masses that sum to one, whose polynomials may take either sign."""
    components = [random_gaussian(rng, dimension) for _ in range(k)]
    counts = rng.integers(1, 9, k).tolist()
    weights = []
    for count, gaussian in zip(counts, components, strict=True):
        shape = random_polynomial(rng, coordinates(dimension), degree)
        weights.append(expand(shape - gaussian.expectation(shape) + Rational(count, sum(counts))))
    return Mixture(weights, components)
