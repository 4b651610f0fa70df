"""Differential operators in normal form, R_0(y) + R_1(y) ∂ + ... + R_n(y) ∂^n, held in FLINT."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil, comb, log2, log10, prod

from flint import fmpq_mpoly

from symbolic.inputs import TooLargeError
from symbolic.rings import Ring
from symbolic.variables import y

MAX_EXPANSION_BYTES = 4 * 2**30


@dataclass(frozen=True, eq=False)
class NormalForm:
    """The coefficients of ∂^0, ∂^1, ..., as polynomials of a ring whose first generator is y."""

    ring: Ring
    coefficients: tuple[fmpq_mpoly, ...]

    @property
    def order(self) -> int:
        return len(self.coefficients) - 1

    @property
    def n_terms(self) -> int:
        return sum(map(len, self.coefficients))

    def embedded(self, ring: Ring) -> "NormalForm":
        """The same operator over a larger ring."""
        return NormalForm(ring, tuple(ring.embed(c, self.ring) for c in self.coefficients))

    def after(self, inner: "NormalForm") -> "NormalForm":
        """Compose over one ring, by the product rule ∂^i R = Σ_s C(i, s) R^(s) ∂^(i-s)."""
        result = [self.ring(0) for _ in range(self.order + inner.order + 1)]
        for j, derivative in enumerate(inner.coefficients):
            for s in range(self.order + 1):
                if s:
                    derivative = derivative.derivative(0)
                for i in range(s, self.order + 1):
                    outer = comb(i, s) * self.coefficients[i]
                    result[i - s + j].iadd(derivative if outer.is_one() else outer * derivative)
        return NormalForm(self.ring, tuple(result))


Power = tuple[NormalForm, int]


def _estimated_size(powers: Sequence[Power]) -> tuple[int, float]:
    """Bound the number of terms of a product over one ring, and estimate the bytes of each."""
    exponents = [
        ([(j + int(e[0]), *map(int, e[1:])) for j, c in enumerate(form.coefficients) for e in c.monoms()], n)
        for form, n in powers
    ]

    def degree(positions: slice) -> int:
        return sum(n * max((sum(e[positions]) for e in terms), default=0) for terms, n in exponents)

    joint_degree, n_parameters = degree(slice(1)), len(powers[0][0].ring.generators) - 1
    # Pick one term of every factor; each use of the product rule then lowers the joint degree in ∂, y by 2.
    by_choices = prod(comb(n + max(len(terms), 1) - 1, n) for terms, n in exponents) * (joint_degree // 2 + 1)
    by_degrees = comb(joint_degree + 2, 2) * min(
        prod(degree(slice(i, i + 1)) + 1 for i in range(1, n_parameters + 1)),
        comb(degree(slice(1, None)) + n_parameters, n_parameters),
    )
    bits = sum(
        n * max((c.height_bits() for p in form.coefficients for c in p.coeffs()), default=0)
        for form, n in powers
    )
    return min(by_choices, by_degrees), 32 + (bits + joint_degree * log2(joint_degree + 1) / 2) / 8


def multiply_out(powers: Sequence[Power], max_terms: int | None = None) -> NormalForm:
    """Expand a product of powers, written left to right.

    A product too large for memory is refused before any work, and one that passes ``max_terms`` as soon
    as it does.
    """
    ring = Ring([y], [generator for form, _ in powers for generator in form.ring.generators])
    powers = [(form.embedded(ring), exponent) for form, exponent in powers]
    if sum(exponent for _, exponent in powers) > 1:
        n_terms, term_bytes = _estimated_size(powers)
        if n_terms > MAX_EXPANSION_BYTES / term_bytes:
            raise TooLargeError(
                f"the expansion is too large for memory: up to 1e{ceil(log10(n_terms))} terms, "
                f"which could take over {MAX_EXPANSION_BYTES // 2**30} GB"
            )
    product = NormalForm(ring, (ring(1),))
    for form, exponent in reversed(powers):
        for _ in range(exponent):
            product = form.after(product)
            if max_terms is not None and product.n_terms > max_terms:
                raise TooLargeError(f"the expansion has over {max_terms:,} terms")
    return product
