"""Series whose coefficients follow one law from some degree on. The law says which functions are in the space."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass
from math import factorial

from flint import fmpq

from symkernel.errors import UndecidedError
from symkernel.exact.numbers.case import POSITIVE
from symkernel.exact.numbers.quotient import ONE, ZERO, Scalar, symbol
from symkernel.exact.numbers.relations import tidied
from symkernel.exact.numbers.scalars import as_integer, divide, holds, is_zero, power, total
from symkernel.spaces.calculus.slopes import slope
from symkernel.spaces.norms.closed_forms import ClosedForm, closed_form, independent, vanishes
from symkernel.spaces.norms.euler import HALF, fraction_of, polynomial_in, varies
from symkernel.spaces.norms.fock import fock_inner, fock_member
from symkernel.spaces.norms.germs import germ
from symkernel.spaces.norms.rational import Fraction, has_no_root_within, listed, paired, reduced
from symkernel.spaces.norms.taylor import taylor

_NO_SUM = "the series of this inner product has no known sum"
_NEARLY_ALL = 1 - fmpq(1, 2**20)


@dataclass(frozen=True)
class Tail(ABC):
    """The law of the coefficients c[n] for n from `start` on."""

    start: int

    @abstractmethod
    def member(self, form: ClosedForm) -> ClosedForm | None:
        """The form, if the sum of `f[n]^2 / c[n]` from the start on is finite."""

    @abstractmethod
    def weight(self, degree: int) -> Scalar:
        """What the law gives for 1/c[n], or 0 where it gives no c[n]."""

    @abstractmethod
    def product(self, left: ClosedForm, right: ClosedForm, name: str) -> Scalar:
        """The sum of `f[n] * g[n] * weight(n)` over all n."""


@dataclass(frozen=True)
class ExponentialTail(Tail):
    """`c[n] = scales[n % 2] * rate^n / n!`, as in exp, cosh and sinh. One scale may be 0."""

    rate: Scalar
    scales: tuple[Scalar, Scalar]

    def member(self, form: ClosedForm) -> ClosedForm | None:
        if form.fraction is not None or (modes := fock_member(form.modes, [self.rate])) is None:
            return None
        for sign, scale in zip((ONE, -ONE), self.scales):
            part = [*modes, *(mode.reflected().scaled(sign) for mode in modes)]
            for polynomial, exponent, _ in independent(part) if is_zero(scale) else ():
                late = {key: value for key, value in polynomial.items() if key[0] >= self.start}
                if not (vanishes(exponent) and vanishes(late)):
                    return None
        return form._replace(modes=modes)

    def weight(self, degree: int) -> Scalar:
        scale = self.scales[degree % 2]
        return ZERO if is_zero(scale) else divide(fmpq(factorial(degree)), scale * power(self.rate, degree))

    def product(self, left: ClosedForm, right: ClosedForm, name: str) -> Scalar:
        """Reflecting one function turns the signs of the odd terms, which parts them from the even ones."""
        even, odd = self.weight(0), self.weight(1) * self.rate
        value = fock_inner(left.modes, right.modes, [self.rate]) * (even + odd)
        if even != odd:
            value += fock_inner(left.modes, [mode.reflected() for mode in right.modes], [self.rate]) * (even - odd)
        return value * HALF


@dataclass(frozen=True)
class BinomialTail(Tail):
    """`c[n + 1]/c[n] = rate * (n + order)/(n + 1)`, as in `(1 - rate*t)^(-order)`, or a logarithm if the order is 0.

    So c[n] is about `rate^n * n^(order - 1)`. `first` is c[start].
    """

    rate: Scalar
    order: Scalar
    first: Scalar

    def member(self, form: ClosedForm) -> ClosedForm | None:
        """A function that is analytic past the circle is a member, and one with a pole inside it is not. A pole on it
        makes the terms at least `n^(1 - order)` on average.
        """
        squared_radius = divide(ONE, self.rate)
        if form.fraction is None or has_no_root_within(form.fraction.below, squared_radius):
            return form
        if holds(self.order - 2, POSITIVE) and has_no_root_within(form.fraction.below, squared_radius * _NEARLY_ALL):
            raise UndecidedError("the function has a pole on the circle of convergence, or next to it")
        return None

    def weight(self, degree: int) -> Scalar:
        ratio = fmpq(degree, self.start) if is_zero(self.order) else ONE
        return divide(ratio * power(self.rate, self.start - degree), self.first)

    def product(self, left: ClosedForm, right: ClosedForm, name: str) -> Scalar:
        if (order := as_integer(self.order)) not in (0, 1):
            raise UndecidedError(_NO_SUM)
        first, second = _as_fraction(left, name), _as_fraction(right, name)
        value = paired(first if order else first.by_degree(), second, divide(ONE, self.rate))
        return value * self.weight(1) * self.rate


def _as_fraction(form: ClosedForm, name: str) -> Fraction:
    above, below = (polynomial_in(part, [name]) for part in fraction_of(form.value))
    if above is None or below is None:
        raise UndecidedError(_NO_SUM)
    return reduced(listed(above), listed(below))


def exponential_tail(series: Scalar, name: str) -> Tail | None:
    """For a polynomial plus multiples of `exp(c*t)` and `exp(-c*t)`."""
    form = closed_form(series, [name])
    modes = independent(form.modes)
    plain = [mode for mode in modes if vanishes(mode.exponent)]
    growing = [mode for mode in modes if mode not in plain]
    if form.fraction is not None or not growing:
        return None
    if any(set(mode.polynomial) != {(0,)} or set(mode.exponent) != {(1,)} for mode in growing):
        return None
    rates = [mode.exponent[1,] for mode in growing]
    if not all(own.is_plainly_real and is_zero(own.real**2 - rates[0].real ** 2) for own in rates):
        return None
    rate = rates[0].real if holds(rates[0].real, POSITIVE) else -rates[0].real
    sizes = [(mode.polynomial[0,] * mode.shift.exp()).real for mode in growing]
    odd = total([size * divide(own.real, rate) for size, own in zip(sizes, rates)])
    start = max((key[0] + 1 for mode in plain for key in mode.polynomial), default=0)
    return ExponentialTail(start, rate, (tidied(total(sizes)), tidied(odd)))


def binomial_tail(series: Scalar, name: str, rate: Scalar) -> Tail | None:
    """For a solution of `(1 - rate*t) * F' - rate * order * F = polynomial`, which is the law written for the sum."""
    if not (varies(series, [name]) and holds(rate, POSITIVE)):
        return None
    # Two late coefficients propose the order, and the equation verifies it.
    late = sum(series.ring.degrees(series.fraction()[0])) + 2
    before, after = taylor(series, name, late + 2)[-2:]
    if is_zero(before):
        return None
    order = tidied(divide(after * (late + 1), before * rate) - late)
    rest = germ(lambda: (1 - rate * symbol(name)) * slope(series, name) - rate * order * series, {name: ZERO})
    polynomial = None if rest is None else polynomial_in(tidied(rest.value), [name])
    if polynomial is None or max(polynomial, default=(0,))[0] >= late:
        return None
    # With late + order > 0 and c[late] > 0, every later coefficient is positive.
    is_positive = holds(order + late, POSITIVE) and holds(before, POSITIVE)
    return BinomialTail(late, rate, order, before) if is_positive else None
