"""The integrals, residues and series that can be evaluated outright."""

from collections.abc import Sequence

import sympy as sp
from sympy import Dummy, Expr, Symbol

from .field import Field
from .language import He
from .normal_form import Normaliser
from .obstacles import Stuck, Undefined
from .regions import Region, affine, never_negative, require_nonnegative


def require_decay(body: Expr, variables: Sequence[Symbol], region: Region, field: Field) -> None:
    """The body is a polynomial in `variables` times a Gaussian that decays in every direction."""
    exponent = field.zero
    for factor in sp.Mul.make_args(body):
        base, power = factor.as_base_exp()
        if not factor.has(*variables):
            continue
        inner = power if base is sp.E else base.args[1] if isinstance(base, He) else base
        if not inner.is_polynomial(*variables) or (base is not sp.E and not power.is_integer):
            raise Stuck(f"{factor} is not a polynomial or a Gaussian in the variable of integration")
        if base is sp.E:
            exponent += field.read(power)
        else:
            degree = base.args[0] if isinstance(base, He) else power
            require_nonnegative(degree, region, f"{factor} is not a polynomial, and it is integrated")
    terms = field.coefficients(exponent, variables)
    if any(sum(powers) > 2 for powers in terms):
        raise Stuck("an integrand's exponent is not quadratic")
    quadratic = sp.Add(
        *(field.write(c) * sp.prod(map(pow, variables, p)) for p, c in terms.items() if sum(p) == 2)
    )
    precision = -sp.hessian(quadratic, variables).applyfunc(sp.re)
    if not all(sp.factor(precision[:i, :i].det()).is_positive for i in range(1, len(variables) + 1)):
        raise Stuck("an integral is not known to converge: its integrand needs a decaying Gaussian factor")


def has_fixed_degree(body: Expr, x: Symbol) -> bool:
    """Whether the polynomial in front of the Gaussian in `x` has a degree free of the indices."""
    bases = [factor.as_base_exp() for factor in sp.Mul.make_args(body)]
    return all((b.args[0] if isinstance(b, He) else p).is_Integer for b, p in bases if b.has(x))


def gaussian_integral(body: Expr, x: Symbol, field: Field) -> Expr:
    """Complete the square, and take the moments from Stein's recurrence."""
    outside, inside = body.as_independent(x, as_Add=False)
    total = sp.S.Zero
    for shape, polynomial in Normaliser(field, [inside]).form([inside]).items():
        terms = field.coefficients(shape.exponent, [x])
        constant, linear, quadratic = (terms.get((power,), field.zero) for power in range(3))
        variance = (quadratic * -2).inverse()
        mean = linear * variance
        weights = field.coefficients(polynomial, [x])
        expectation, previous, moment = field.zero, field.zero, field.one
        for power in range(max(weights)[0] + 1):
            expectation += weights.get((power,), field.zero) * moment
            previous, moment = moment, mean * moment + variance * previous * power
        mass = sp.sqrt(sp.pi) / sp.sqrt(field.write(-quadratic))
        peak = sp.exp(field.write(constant + linear * mean / (field.one * 2)))
        total += field.write(expectation) * mass * peak
    return outside * total


def residue(body: Expr, z: Symbol) -> Expr | None:
    """The residue at zero, or None while the order of the pole depends on an index."""
    order = -body.as_powers_dict().get(z, sp.S.Zero)
    if not order.is_Integer:
        return None
    regular = sp.Mul(*(f for f in sp.Mul.make_args(body) if f.as_base_exp()[0] != z))
    if order <= 0:
        return sp.S.Zero
    return regular.diff(z, order - 1).xreplace({z: sp.S.Zero}) / sp.factorial(order - 1)


def exponential_series(
    body: Expr, k: Symbol, integrated: Sequence[Symbol]
) -> tuple[Expr, list[Symbol], Expr | None]:
    """Sum over k >= 0 by writing He_n(x) = E (x + iY)**n, which leaves the series of exp.

    Returns the integrand, the new variables Y to integrate it over, and, if its exponent gained
    a quadratic term, the quantity whose modulus must be below one for the series to converge.
    """
    outside, inside = body.as_independent(k, as_Add=False)
    powers, weight, gaussians = [], sp.S.One, []
    for factor in sp.Mul.make_args(inside):
        base, power = factor.as_base_exp()
        if isinstance(base, He) and not base.args[1].has(k):
            for _ in range(power):
                gaussians.append(y := Dummy("y", real=True))
                outside *= sp.exp(-(y**2) / 2) / sp.sqrt(2 * sp.pi)
                powers.append((base.args[1] + sp.I * y, base.args[0]))
        elif power.has(k):
            powers.append((base, power))
        else:
            weight *= factor
    polynomial, stride, offset = _over_factorial(weight, k)
    outside *= sp.Mul(*(base ** power.xreplace({k: sp.S.Zero}) for base, power in powers))
    root = sp.Mul(*(base ** (affine(power)[0][k] / stride) for base, power in powers))
    total = _sum_of_powers(polynomial, k, root, stride, offset)
    integrand = sp.Add(*(outside * term for term in sp.Add.make_args(total)))
    return integrand, gaussians, _radius(root, gaussians, integrated)


def _over_factorial(weight: Expr, k: Symbol) -> tuple[Expr, int, Expr]:
    """Write the weight as polynomial(k) / (stride * k + offset)!."""
    for candidate in sorted(weight.atoms(sp.gamma), key=str):
        stride = affine(candidate.args[0])[0].get(k)
        polynomial = sp.cancel(sp.expand_func(weight * candidate))
        if stride in (1, 2, 4) and polynomial.is_polynomial(k):
            return polynomial, int(stride), candidate.args[0].xreplace({k: sp.S.Zero}) - 1
    raise Stuck("an infinite sum is not an exponential generating function")


def _sum_of_powers(polynomial: Expr, k: Symbol, root: Expr, stride: int, offset: Expr) -> Expr:
    """The sum of polynomial(k) root**(stride k) / (stride k + offset)!, by roots of unity."""
    if not offset.is_Integer and not never_negative(-offset):
        raise Stuck("an infinite sum starts at a factorial that depends on an index")
    values = [polynomial.xreplace({k: (j - offset) / stride}) for j in range(sp.degree(polynomial, k) + 1)]
    terms = []
    for order in range(len(values)):  # Newton's series turns the polynomial into derivatives of exp
        for unit in (sp.I ** (4 * turn // stride) for turn in range(stride)):
            scale = sp.expand(values[0]) / (stride * sp.factorial(order))
            terms.append(scale * (unit * root) ** (order - offset) * sp.exp(unit * root))
        values = [after - before for before, after in zip(values, values[1:], strict=False)]
    for back in range(1, offset // stride + 1 if offset.is_Integer else 0):
        early = polynomial.xreplace({k: sp.Integer(-back)}) / sp.factorial(offset - stride * back)
        terms.append(-early * root ** (-stride * back))
    return sp.Add(*terms)


def _radius(root: Expr, gaussians: list[Symbol], integrated: Sequence[Symbol]) -> Expr | None:
    """Summing under the integrals is allowed if the Gaussians dominate exp(|root|)."""
    variables = [*gaussians, *integrated]
    if not root.has(*variables):
        return None
    if root.is_polynomial(*variables):
        expanded = sp.Poly(root, *variables)
        if expanded.total_degree() == 1:
            return None
        if expanded.total_degree() == 2 and not integrated:
            (leading, coefficient), *_ = expanded.terms()
            if sum(leading) == 2:
                radius = sp.Abs(sp.expand(coefficient * max(leading)))
                if (radius >= 1) is sp.true:
                    raise Undefined("an infinite sum is outside its disc of convergence")
                return radius
    raise Stuck("an infinite sum is not known to converge to a Gaussian integral")
