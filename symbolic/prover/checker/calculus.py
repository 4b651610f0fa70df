"""Read a claim as a sum of products without poles, under sums, integrals and residues."""

from functools import reduce
from itertools import product as pairs
from typing import NamedTuple

import sympy as sp
from sympy import Dummy, Expr, Symbol

from .algebra import He, Sums, linear, need, nonnegative, nonzero, whole

K = Dummy("k", integer=True, nonnegative=True)
LINES = [Dummy(name, real=True) for name in "uvwpqr"]
CIRCLES = [Dummy(name) for name in ("z", "zeta", "omega")]
SUM, INTEGRAL, RESIDUE, DERIVATIVE = map(sp.Function, ("sum", "integral", "residue", "derivative"))


class Product(NamedTuple):
    """`body`, summed over K = 0, ..., `upper`, integrated over LINES and round CIRCLES, as `bound` says."""

    body: Expr
    bound: frozenset[Symbol] = frozenset()
    upper: Expr | None = None

    def enclose(self, body: Expr) -> Expr:
        for v in (v for v in CIRCLES + LINES if v in self.bound):
            body = (INTEGRAL if v in LINES else RESIDUE)(body, v)
        return body if self.upper is None else SUM(body, K, self.upper)

    def rebind(self, variable: Symbol, names: list[Symbol]) -> "Product":
        name = next(name for name in names if name not in self.bound)
        return Product(self.body.xreplace({variable: name}), self.bound | {name}, self.upper)


def read(e: Expr, names: dict[Symbol, Expr]) -> Expr:
    """Give each bound variable a new symbol, and replace what SymPy would evaluate by itself."""
    if isinstance(e, sp.Sum | sp.Integral):
        *inner, (variable, low, high) = e.limits
        body = e.func(e.function, *inner) if inner else e.function
        if isinstance(e, sp.Integral):
            need((low, high) == (-sp.oo, sp.oo))
            return INTEGRAL(read(body, names | {variable: (x := Dummy(real=True))}), x)
        k, low = Dummy(integer=True, nonnegative=True), read(low, names)
        need(low.is_finite)
        return SUM(
            read(body, names | {variable: k + low}), k, high if high == sp.oo else read(high, names) - low
        )
    if isinstance(e, sp.Derivative):
        orders = [(names.get(x, Dummy()), read(order, names)) for x, order in e.variable_count]
        return reduce(lambda f, order: DERIVATIVE(f, *order), orders, read(e.expr, names))
    need(not e.is_Float and not hasattr(e, "bound_symbols"))
    args = [read(argument, names) for argument in e.args]
    if isinstance(e, sp.hermite):
        return sp.sqrt(2) ** args[0] * He(args[0], sp.sqrt(2) * args[1])
    return (
        names[e] if e.is_Symbol else (He if isinstance(e, sp.hermite_prob) else e.func)(*args) if args else e
    )


def algebraic(e: Expr, sums: Sums) -> bool:
    """Built by arithmetic and roots, with no denominator that vanishes at some index."""
    if e.is_Pow:
        return e.exp.is_Rational and algebraic(e.base, sums) and (e.exp > 0 or nonzero(e.base, sums))
    if e.is_Add or e.is_Mul:
        return all(algebraic(argument, sums) for argument in e.args)
    return e.is_Symbol or e.is_Rational or e in (sp.I, sp.pi)


def polynomial_times_exponential(body: Expr, variables: list[Symbol], sums: Sums) -> tuple[Expr, Expr]:
    """The polynomial and the quadratic exponent; anything else is rejected."""
    polynomial, exponent = sp.S.One, sp.S.Zero
    for factor in sp.Mul.make_args(body):
        base, power = factor.as_base_exp()
        if base is sp.E:
            exponent += power
            continue
        polynomial *= factor
        if factor.has(*variables):
            degree, inner = base.args if isinstance(base, He) else (power, base)
            need(whole(degree) and nonnegative(degree, sums) and inner.is_polynomial(*variables))
    need(exponent.is_polynomial(*variables) and sp.total_degree(exponent, *variables) <= 2)
    return polynomial, exponent


def need_decay(body: Expr, variables: list[Symbol], sums: Sums) -> None:
    exponent = polynomial_times_exponential(body, variables, sums)[1]
    form = -sp.hessian(exponent, variables).applyfunc(lambda entry: sp.re(sp.cancel(entry)))
    need(all(sp.factor(form[: i + 1, : i + 1].det()).is_positive for i in range(len(variables))))


def gaussian(body: Expr, x: Symbol, sums: Sums) -> Expr:
    """The integral over the line: the heat flow of the polynomial, taken at the Gaussian's mean."""
    outside, inside = body.as_independent(x, as_Add=False)
    polynomial, exponent = polynomial_times_exponential(inside, [x], sums)
    precision = sp.factor(-exponent.diff(x, 2))
    mean = sp.cancel(exponent.diff(x).xreplace({x: sp.S.Zero}) / precision)
    terms: list[Expr] = []
    while polynomial != 0:
        terms.append(
            polynomial.xreplace({x: mean}) / (2 * precision) ** len(terms) / sp.factorial(len(terms))
        )
        polynomial = polynomial.diff(x).diff(x)
    peak = sp.exp(exponent.xreplace({x: mean}))
    return outside * sp.Add(*terms) * peak * sp.sqrt(2 * sp.pi) / sp.sqrt(precision)


class Reader:
    """Expands expressions into products, and notes what must be below one for series to converge."""

    def __init__(self) -> None:
        self.below_one: set[Expr] = set()
        self.known: dict[tuple[Expr, Sums], list[Product]] = {}

    def expand(self, e: Expr, sums: Sums = ()) -> list[Product]:
        if (e, sums) not in self.known:
            weights: dict[Product, Expr] = {}
            for product in [Product(e)] if algebraic(e, sums) else self.split(e, sums):
                weight, rest = product.body.as_coeff_Mul()
                key = product._replace(body=rest)
                weights[key] = weights.get(key, 0) + weight
            self.known[e, sums] = [p._replace(body=w * p.body) for p, w in weights.items() if w != 0]
        return self.known[e, sums]

    def split(self, e: Expr, sums: Sums) -> list[Product]:
        if e.is_Add:
            return [p for argument in e.args for p in self.expand(argument, sums)]
        if e.is_Mul:
            return self.multiply(e.args, sums)
        if e.is_Pow or e.func == sp.exp or e is sp.E:
            return self.power(*e.as_base_exp(), sums)
        if e.func in (SUM, INTEGRAL, RESIDUE, DERIVATIVE):
            return getattr(self, e.name)(*e.args, sums)
        if e.func == He:
            need(whole(e.args[0]) and algebraic(e.args[1], sums))
            return [Product(e)]
        if e.func == sp.gamma:
            slopes, rest = linear(e.args[0])
            need(all(slope.is_Integer for slope in slopes.values()) and rest.is_polynomial())
            need(
                nonnegative(e.args[0] - 1, sums) if rest.is_Integer else rest.is_Rational or rest.free_symbols
            )
            return [Product(e)]
        if e.func == sp.binomial:
            n, k = e.args
            need(whole(k))
            return self.multiply((sp.gamma(n + 1), 1 / sp.gamma(k + 1), 1 / sp.gamma(n - k + 1)), sums)
        if e.func in (sp.ff, sp.rf):
            n, k = e.args
            return self.multiply((sp.binomial(n if e.func == sp.ff else n + k - 1, k), sp.factorial(k)), sums)
        if e.func == sp.factorial2:
            half = e.args[0] / 2
            need(whole(half) or whole(half + sp.S.Half))
            return self.expand(
                2**half * sp.gamma(half + 1) * (1 if whole(half) else sp.sqrt(2 / sp.pi)), sums
            )
        need(e.func in (sp.factorial, sp.sin, sp.cos, sp.sinh, sp.cosh))
        return self.expand(e.rewrite(sp.gamma if e.func == sp.factorial else sp.exp, deep=False), sums)

    def multiply(self, factors: tuple[Expr, ...], sums: Sums) -> list[Product]:
        result = []
        for choice in pairs(*(self.expand(factor, sums) for factor in factors)):
            total = Product(sp.S.One)
            for body, bound, upper in choice:
                need(upper is None or total.upper is None)
                names: dict[Symbol, Symbol] = {}
                for pool in (LINES, CIRCLES):
                    free = (name for name in pool if name not in total.bound)
                    names |= {name: next(free) for name in pool if name in bound}
                upper = total.upper if upper is None else upper
                total = Product(total.body * body.xreplace(names), total.bound | set(names.values()), upper)
            result.append(total)
        return result

    def power(self, base: Expr, power: Expr, sums: Sums) -> list[Product]:
        if base is sp.E:
            need(algebraic(power, sums))
        elif not power.is_Rational:
            need(algebraic(base, sums) and nonzero(base) and not any(s.is_integer for s in base.free_symbols))
        elif power.is_Integer and power > 0:
            return self.multiply((base,) * power, sums)
        elif base.func in (sp.gamma, sp.factorial) and power.is_Integer:  # an entire function
            base = base.rewrite(sp.gamma, deep=False)
            if whole(base.args[0]) and nonnegative(-base.args[0], sums):
                return []
        else:
            (only,) = self.expand(base, sums)
            need(
                only == Product(only.body)
                and not only.body.has(He)
                and not (algebraic(base, sums) and power < 0)
            )
            factors = [factor.as_base_exp() for factor in sp.Mul.make_args(only.body)]
            if power.is_Integer:
                return self.multiply(tuple(b ** (p * power) for b, p in factors), sums)
            need(all(b.is_positive and p.is_real for b, p in factors))
            return [Product(sp.Mul(*(b ** (p * power) for b, p in factors)))]
        return [Product(base**power)]

    def sum(self, body: Expr, k: Symbol, upper: Expr, sums: Sums) -> list[Product]:
        if upper == sp.oo:
            return [
                q for p in self.expand(body, ((k, sp.S.Zero, upper), *sums)) for q in self.series(p, k, sums)
            ]
        need(whole(upper) and nonnegative(upper + 1, sums))
        if upper.is_Integer:
            return [p for i in range(upper + 1) for p in self.expand(body.xreplace({k: sp.Integer(i)}), sums)]
        need(not sums)
        return [p._replace(upper=upper) for p in self.expand(body.xreplace({k: K}), ((K, sp.S.Zero, upper),))]

    def integral(self, body: Expr, x: Symbol, sums: Sums, dominated: bool = False) -> list[Product]:
        result = []
        for p in self.expand(body, sums):
            inside = sums if p.upper is None else ((K, sp.S.Zero, p.upper),)
            others = [v for v in LINES if v in p.bound]
            factors = [factor.as_base_exp() for factor in sp.Mul.make_args(p.body)]
            fixed = not others and all(
                (b.args[0] if b.func == He else m).is_Integer for b, m in factors if b.has(x)
            )
            if not (dominated and fixed):
                need_decay(p.body, [*others, x], inside)
            if fixed:
                result += [p._replace(body=q.body) for q in self.expand(gaussian(p.body, x, inside), inside)]
            else:
                result.append(p.rebind(x, LINES))
        return result

    def residue(self, body: Expr, z: Symbol, sums: Sums) -> list[Product]:
        result = []
        for p in self.expand(body, sums):
            powers = [factor for factor in sp.Mul.make_args(p.body) if factor.as_base_exp()[0] == z]
            order = -sp.Add(*(factor.as_base_exp()[1] for factor in powers))
            regular = sp.Mul(*(factor for factor in sp.Mul.make_args(p.body) if factor not in powers))
            self.expand(
                p.enclose(regular.xreplace({z: sp.S.Zero})) if not order.is_Integer else sp.S.One, sums
            )
            if not order.is_Integer:
                result.append(p.rebind(z, CIRCLES))
            else:
                taylor = regular.diff(z, max(order - 1, 0)).xreplace({z: sp.S.Zero})
                result += self.expand(p.enclose(taylor / sp.factorial(order - 1)), sums)
        return result

    def derivative(self, body: Expr, x: Symbol, order: Expr, sums: Sums) -> list[Product]:
        need(x.is_Symbol and not x.is_integer and whole(order) and nonnegative(order, sums))
        products, z = self.expand(body, sums), Dummy()
        if not order.is_Integer:  # Cauchy's formula
            shifted = sp.Add(*(p.enclose(p.body.xreplace({x: x + z})) for p in products))
            return self.residue(sp.gamma(order + 1) * z ** (-order - 1) * shifted, z, sums)
        for _ in range(order):
            products = self.expand(sp.Add(*(p.enclose(p.body.diff(x)) for p in products)), sums)
        return products

    def series(self, p: Product, k: Symbol, sums: Sums) -> list[Product]:
        """With He_n(x) = E (x + iY)^n, the summand is polynomial(k) u^(step k) / (step k + start)!."""
        need(p.upper is None and p.bound <= set(LINES))
        outside, inside = p.body.as_independent(k, as_Add=False)
        weight, powers, new = sp.S.One, [], []
        for base, power in (factor.as_base_exp() for factor in sp.Mul.make_args(inside)):
            if base.func == He:
                ys = [Dummy(real=True) for _ in range(power)]
                powers, new = powers + [(base.args[1] + sp.I * y, base.args[0]) for y in ys], new + ys
            elif power.has(k):
                powers.append((base, power))
            else:
                weight *= base**power
        need(not any(base.has(k) for base, _ in powers))
        quotients = ((g.args[0] - 1, sp.cancel(sp.expand_func(weight * g))) for g in weight.atoms(sp.gamma))
        bottom, polynomial = next(q for q in quotients if q[1].is_polynomial(k) and q[0].diff(k) in (1, 2, 4))
        step, start, u = bottom.diff(k), bottom.xreplace({k: sp.S.Zero}), Dummy()
        need(whole(start) and (start.is_Integer or nonnegative(-start)))
        units = [sp.I ** (4 * j // step) for j in range(step)]
        plain = sp.Add(*(unit**-start * u**-start * sp.exp(unit * u) / step for unit in units))
        if start.is_Integer:
            plain -= sp.Add(*(u ** (j - start) / sp.factorial(j) for j in range(start % step, start, step)))
        total = reduce(
            lambda f, c: sp.expand_mul(u * f.diff(u) / step + c * plain),
            sp.Poly(polynomial, k).all_coeffs(),
            sp.S.Zero,
        )
        root = sp.Mul(*(base ** (linear(power)[0][k] / step) for base, power in powers))
        outside *= sp.Mul(*(base ** power.xreplace({k: sp.S.Zero}) for base, power in powers))
        outside *= sp.Mul(*(sp.exp(-(y**2) / 2) / sp.sqrt(2 * sp.pi) for y in new))
        quadratic = self.dominate(root, new, p.bound)
        body = outside * total.xreplace({u: root})
        for y in new:
            body = sp.Add(*(q.enclose(q.body) for q in self.integral(body, y, sums, dominated=quadratic)))
        return self.expand(p.enclose(body), sums)

    def dominate(self, root: Expr, new: list[Symbol], bound: frozenset[Symbol]) -> bool:
        """The Gaussians must outweigh exp(|root|) for the sum to pass under them. True if it is quadratic."""
        if not root.has(*new, *bound):
            return False
        polynomial = sp.Poly(root, *new, *bound)
        if polynomial.total_degree() == 1:
            return False
        ((powers, coefficient),) = (term for term in polynomial.terms() if sum(term[0]) > 1)
        radius = sp.Abs(sp.expand(max(powers) * coefficient))
        need(sum(powers) == 2 and not bound and (radius < 1) is not sp.false)
        need(not any(s.is_Dummy or s.is_integer for s in radius.free_symbols))
        self.below_one |= set() if (radius < 1) is sp.true else {radius}
        return True
