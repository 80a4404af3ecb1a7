"""Kernels that are Green's functions on an interval, and their integrals against measures.

Such a kernel is a sum of products p(x) q(y) of exponential polynomials where x <= y, and its formulas for the two sides
of the diagonal differ by a function j of x - y. That covers Brownian motion, bridges, splines, the exponential and
half-integer Matérn kernels, and their sums with each other and with polynomial kernels.

The Laplace transform of j is a fraction P/Q. If the kernel's integral against a density u is f, then P(D) u and Q(D) f
differ only by what the polynomial part of the kernel adds.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count, pairwise
from typing import NamedTuple

from flint import fmpq

from symkernel.errors import UndecidedError
from symkernel.exact.deciding.exploration import always
from symkernel.exact.matrices.matrix import column
from symkernel.exact.numbers.case import NEGATIVE, POSITIVE
from symkernel.exact.numbers.quotient import ONE, ZERO, Scalar, symbol
from symkernel.exact.numbers.scalars import divide, dot, holds, is_zero, polynomial_at, total
from symkernel.spaces.calculus.cases import RIGHT, GermCase
from symkernel.spaces.calculus.edges import factors_in, zeros_of
from symkernel.spaces.calculus.slopes import at, depends, slope, with_squares_out
from symkernel.spaces.kernel import FormulaKernel
from symkernel.spaces.norms.exponentials import ExpPolynomial, Summand
from symkernel.spaces.norms.pieces import Interval, Pieces

_X, _Y = "#below", "#above"
Products = list[tuple[ExpPolynomial, ExpPolynomial]]


class Mass(NamedTuple):
    """Takes a function to `weight` times its derivative of this order, at the knot with this number."""

    knot: int
    order: int
    weight: Scalar = ONE


@dataclass(frozen=True)
class Measure:
    """A density between each two knots, and masses. The first and the last knot are the ends."""

    knots: Sequence[Scalar]
    densities: Sequence[ExpPolynomial]
    masses: Sequence[Mass] = ()

    def of(self, function: Pieces) -> Scalar:
        """The integral of a function that has the derivatives for the masses. Its knots are between the ends."""
        formulas, last, done = function.formulas, len(self.densities), 0
        terms, beside = [], [formulas[0]]
        for number, (density, (low, high)) in enumerate(zip(self.densities, pairwise(self.knots)), start=1):
            # An end may be a symbol that stands for infinity, so it is never compared.
            while done < len(function.knots) and (number == last or holds(function.knots[done] - high, NEGATIVE)):
                terms.append((density * formulas[done]).integral(low, function.knots[done]))
                low, done = function.knots[done], done + 1
            terms.append((density * formulas[done]).integral(low, high))
            beside.append(formulas[done])
        return total(terms + [weight * beside[knot].at(self.knots[knot], k) for knot, k, weight in self.masses])

    def image(self, products: Products) -> list[ExpPolynomial]:
        """On each piece, the integral over y of the symmetric kernel that is the sum of p(x) q(y) where x <= y."""
        found: list[list[Summand]] = [[] for _ in self.densities]
        for p, q in products:
            # The part of the measure below x meets p(y), and the part above it meets q(y).
            for own, below, above in zip(found, self._running(p, is_below=True), self._running(q, is_below=False)):
                own += (q * below).terms + (p * above).terms
        return list(map(ExpPolynomial, found))

    def _running(self, function: ExpPolynomial, *, is_below: bool) -> list[ExpPolynomial]:
        """On each piece, the function's integral over all that is below x, or all that is above it."""
        found, so_far, sign = [], ZERO, ONE if is_below else -ONE
        for piece in range(len(self.densities))[:: 1 if is_below else -1]:
            start, stop = (piece, piece + 1) if is_below else (piece + 1, piece)
            so_far += total([w * function.at(self.knots[start], k) for knot, k, w in self.masses if knot == start])
            primitive = ExpPolynomial((self.densities[piece] * function).antiderivative().times(sign))
            found.append(primitive + ExpPolynomial.constant(so_far - primitive.at(self.knots[start])))
            so_far = found[-1].at(self.knots[stop])
        return found if is_below else found[::-1]


def products_of(kernel: FormulaKernel, interval: Interval) -> Products:
    """The kernel's one formula for x <= y. It is read near one point, and then proved for every pair in the domain."""

    def value(x: str, y: str) -> Scalar:
        found = kernel.between(column([symbol(x)]), column([symbol(y)])).at(0)
        return with_squares_out(with_squares_out(found, x), y)

    def agrees_above() -> bool:
        is_pair = holds(y.variable - x.variable, POSITIVE) and all(kernel.contains([own.variable]) for own in (x, y))
        return not is_pair or is_zero(value(x.name, y.name) - formula)

    def agrees_on_the_diagonal() -> bool:
        return not kernel.contains([y.variable]) or is_zero(value(y.name, y.name) - at(formula, x.name, y.variable))

    low, high = interval
    start = low if low is not None else ZERO if high is None else high - ONE
    with GermCase(start, RIGHT, (start, high)) as y, GermCase(start, RIGHT, (start, high)) as x:
        formula = value(x.name, y.name)
        products = _products_in(formula, x.name, y.name)
    if not (always(agrees_above) and always(agrees_on_the_diagonal)):
        raise UndecidedError("the kernel has more than one formula above the diagonal")
    return products


def _formula(products: Products, x: str, y: str) -> Scalar:
    return total([p.at(symbol(x)) * q.at(symbol(y)) for p, q in products])


def _products_in(formula: Scalar, x: str = _X, y: str = _Y) -> Products:
    """The formula as a sum of p(x) q(y), with independent p."""
    terms = ExpPolynomial.read(formula, x).terms
    if any(depends(term.rate, y) or depends(term.frequency, y) for term in terms):
        raise UndecidedError("the kernel is no finite sum of products")
    return [(ExpPolynomial([term.weighing(ONE)]), ExpPolynomial.read(term.weight, y)) for term in terms]


@dataclass(frozen=True)
class Green:
    """The jump j first has a derivative at 0 that is not zero at 2*order - 1. `operator` is Q over the leading
    coefficient of P, from the constant up. `poles` are the roots of Q, and `zeros` those of P.
    """

    products: Products
    order: int
    operator: list[Scalar]
    poles: list[Scalar]
    zeros: list[Scalar]

    @classmethod
    def of(cls, products: Products) -> Green | None:
        gap = _formula(products, _Y, _X) - _formula(products, _X, _Y)
        if not all(q.is_zero() for _, q in _products_in(slope(gap, _X) + slope(gap, _Y))):
            return None
        terms = (term for p, q in _products_in(gap) for term in p.times(q.at(ZERO)))
        jump = ExpPolynomial(term for term in terms if not is_zero(term.weight))
        if not jump.terms or any(term.oscillates for term in jump.terms):
            return None
        highest = [own for own in jump.terms if not any(_is_above(other, own) for other in jump.terms)]
        poles, below = [own.rate for own in highest for _ in range(own.degree + 1)], [ONE]
        for pole in poles:
            below = [lower - own * pole for lower, own in zip([ZERO, *below], [*below, ZERO])]
        series = [jump.at(ZERO, k) for k in range(len(poles))]
        first = next(k for k in count() if not is_zero(series[k]))
        above = [dot(below[k + 1 :], series) for k in range(len(poles) - first)]
        factors = factors_in([polynomial_at(above, symbol(_X))], _X) if len(above) > 1 else ()
        zeros = [zero for factor in factors for zero in zeros_of(factor, _X) or ()]
        if len(zeros) != len(above) - 1:
            return None
        return cls(products, (first + 1) // 2, [divide(own, series[first]) for own in below], poles, zeros)

    def inner_measure(self, function: Pieces, low: Scalar, high: Scalar) -> Measure:
        """A proposal, whose image should differ from the function by one formula on the whole interval."""
        knots, formulas = [low, *function.knots, high], list(function.formulas)
        for zero in self.zeros:
            formulas = list(_solutions(zero, formulas, function.knots))
        densities = [
            ExpPolynomial(term for k, weight in enumerate(self.operator) for term in own.derivative(k).times(weight))
            for own in formulas
        ]
        masses = []
        for knot, (before, after) in enumerate(pairwise(formulas), start=1):
            # A jump in one derivative puts a mass into the next, and derivatives of that mass into the later ones.
            jumps = [(after - before).at(knots[knot], k) for k in range(len(self.poles))]
            masses += [Mass(knot, k, dot(self.operator[k + 1 :], jumps) * fmpq(-1) ** k) for k in range(self.order)]
        return Measure(knots, densities, masses)

    def corrections(self, low: Scalar, high: Scalar) -> list[Measure]:
        """The measures without inner knots whose images should span that difference, if the function is a member."""
        wanted = [Summand(zero, 0) for zero in self.zeros]
        for term in (term for p, q in self.products for term in p.terms + q.terms):
            lost, gained = (sum(is_zero(term.rate - own) for own in roots) for roots in (self.poles, self.zeros))
            degrees = range(term.degree + 1 + (0 if term.oscillates else gained - lost))
            wanted += [Summand(term.rate, k, ONE, term.frequency, kind) for k in degrees for kind in (False, True)]
        ends, nothing = [low, high], [ExpPolynomial()]
        masses = [Measure(ends, nothing, [Mass(end, k)]) for end in (0, 1) for k in range(self.order)]
        return masses + [Measure(ends, [ExpPolynomial([own.weighing(ONE)])]) for own in ExpPolynomial(wanted).terms]


def _is_above(one: Summand, other: Summand) -> bool:
    return one.degree > other.degree and is_zero(one.rate - other.rate)


def _solutions(rate: Scalar, formulas: Sequence[ExpPolynomial], knots: Sequence[Scalar]) -> Iterator[ExpPolynomial]:
    """The pieces of a continuous u with `u' - rate*u` equal to these."""
    rising, falling = (ExpPolynomial([Summand(own, 0)]) for own in (rate, -rate))
    primitive = (formulas[0] * falling).antiderivative()
    yield primitive * rising
    for knot, formula in zip(knots, formulas[1:]):
        following = (formula * falling).antiderivative()
        primitive = following + ExpPolynomial.constant((primitive - following).at(knot))
        yield primitive * rising
