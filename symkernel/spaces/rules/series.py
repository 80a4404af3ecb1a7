"""A power series with no negative coefficient, taken at a kernel u, is a kernel where it converges.

By Cauchy and Schwarz, |u| is at most its largest value on the diagonal. So it is enough that the diagonal is below 1.
It may reach 1 if the formula is continuous on [-1, 1]: the coefficients then add up to its value at 1, by monotone
convergence, and the series converges uniformly.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from symkernel.errors import UndecidedError
from symkernel.exact.numbers import elementary
from symkernel.exact.numbers.case import ANY_SIGN, NONNEGATIVE, NONZERO, POSITIVE
from symkernel.exact.numbers.quotient import ONE, ZERO, Scalar
from symkernel.exact.numbers.scalars import as_integer, divide, is_surely, power
from symkernel.language.arguments import on_diagonal, sides
from symkernel.language.building import difference, number
from symkernel.language.operators import SUM
from symkernel.language.terms import Term
from symkernel.spaces.rules.coefficients import (
    ASIN,
    LOG_ABOVE,
    LOG_BELOW,
    Piece,
    Series,
    collected,
    has_no_negative_coefficient,
    product,
)
from symkernel.spaces.rules.folding import by_cosines, lone_base
from symkernel.spaces.rules.monomials import CONSTANT, Form, Monomial, Powers, constant_in, key_of, monomial
from symkernel.spaces.rules.normal import NormalForm
from symkernel.spaces.rules.shapes import Prover, Reason

_MOST_CANDIDATES, _HIGHEST_POWER = 8, 24


class _OtherShapeError(UndecidedError):
    """The formula is not read as a function of the inner kernel."""


def power_series(term: Term, normal: NormalForm, kernel: Prover) -> Reason | None:
    """For `g(x)*g(y)*f(u)`, perhaps plus other kernels."""
    form = normal.form(term)
    inners = {normal.written(inner): inner for inner in islice(_candidates(normal, form), _MOST_CANDIDATES)}
    for written, inner in inners.items():
        reader = _Reader(normal, inner)
        weight, series, rest = reader.split(form)
        if not series or not has_no_negative_coefficient(series):
            continue
        parts = [written, *(normal.written(own) for own in (monomial(ONE, weight) if weight else {}, rest) if own)]
        premises = [reason for part in parts if (reason := kernel(part))]
        if len(premises) == len(parts) and (
            reader.room == ANY_SIGN
            or normal.ranges.has(normal.term(difference(number(1), on_diagonal(written))), reader.room)
        ):
            return Reason("a power series in a kernel, with no negative coefficient", term, tuple(premises))
    return None


def _is_mixed(base: Term) -> bool:
    return len(sides(base)) == 2


def _candidates(normal: NormalForm, form: Form, is_singular: bool = False) -> Iterator[Form]:
    """Each u for which the formula has `asin(u)`, `exp(±u)`, or a logarithm or a power of `1 ± u`."""
    form = by_cosines(normal, form)
    if is_singular and len(form) > 1 and is_surely(constant_in(form), NONZERO):
        varying = {key: own for key, own in form.items() if key != CONSTANT}
        yield from (normal.scaled(varying, divide(sign, constant_in(form))) for sign in (-ONE, ONE))
        return
    for _, powers in form.values():
        mixed = {base: own for base, own in powers.items() if _is_mixed(base) and base in normal.inside}
        for base, exponent in mixed.items():
            if base.is_word("asin"):
                yield from (normal.scaled(normal.inside[base], sign) for sign in (ONE, -ONE))
            elif base.word is SUM or base.is_word("log", "sin"):
                is_root = base.is_word("log") or is_singular or (as_integer(exponent) or -1) < 0
                yield from _candidates(normal, normal.inside[base], is_root)
        if varying := {k: own for k, own in by_cosines(normal, normal.exponent_of(mixed)).items() if k != CONSTANT}:
            yield from (normal.scaled(varying, sign) for sign in (ONE, -ONE))


class _Reader:
    """It reads a form as a weight, whose factors have one argument each, times a function of u.

    `room` is the sign that 1 - |u| must have for all that it has read to be defined and continuous.
    """

    def __init__(self, normal: NormalForm, inner: Form) -> None:
        self.normal, self.inner, self.room = normal, by_cosines(normal, inner), ANY_SIGN

    def split(self, form: Form) -> tuple[Powers, Series, Form]:
        """The terms that have the weight of the last one read, and the others."""
        form, read = by_cosines(self.normal, form), {}
        for key, own in form.items():
            with suppress(_OtherShapeError):
                read[key] = self._monomial(own)
        if not read.keys() - {CONSTANT}:
            return {}, [], form
        weight = [own for key, (own, _) in read.items() if key != CONSTANT][-1]
        kept = {key: series for key, (own, series) in read.items() if key_of(own) == key_of(weight)}
        rest = {key: own for key, own in form.items() if key not in kept}
        return weight, collected(piece for series in kept.values() for piece in series), rest

    def _sum(self, form: Form) -> tuple[Powers, Series]:
        form = by_cosines(self.normal, form)
        varying, own = ({key: it for key, it in each.items() if key != CONSTANT} for each in (form, self.inner))
        if (slope := self.normal.ratio(varying, own)) is not None:
            return {}, collected([Piece((constant_in(form) - slope * constant_in(self.inner), slope))])
        read = list(map(self._monomial, form.values()))
        _expect(len({key_of(weight) for weight, _ in read}) == 1)
        return read[0][0], collected(piece for _, series in read for piece in series)

    def _linear(self, form: Form) -> tuple[Scalar, Scalar]:
        """The p and q of p + q*u."""
        weight, series = self._sum(form)
        _expect(not weight and len(series) == 1 and not any(series[0].counts) and as_integer(series[0].rate) == 0)
        polynomial, below, above = series[0].polynomial, as_integer(series[0].below), as_integer(series[0].above)
        if (below, above, len(polynomial)) == (0, 0, 2):
            return polynomial[0], polynomial[1]
        _expect((below, above, len(polynomial)) in ((1, 0, 1), (0, 1, 1)))
        return polynomial[0], polynomial[0] if above else -polynomial[0]

    def _monomial(self, own: Monomial) -> tuple[Powers, Series]:
        normal, weight = self.normal, dict(own.powers)
        series: Series = collected([Piece((own.scale,)).times(self._take_powers(weight))])
        if exponentials := {b: weight.pop(b) for b in list(weight) if _is_mixed(b) and normal.is_exp(b)}:
            start, rate = self._linear(normal.exponent_of(exponentials))
            series = product(series, [Piece((elementary.exp(start),), rate=rate)])
        for base, exponent in [(base, weight.pop(base)) for base in list(weight) if _is_mixed(base)]:
            more, factor = self._base(base)
            series = product(series, self._raised(factor, exponent))
            for part, count in more.items():
                self._add_to(weight, part, count * exponent)
        return weight, series

    def _add_to(self, weight: dict[Term, Scalar], base: Term, exponent: Scalar) -> None:
        _expect(self.normal.ranges.has(base, POSITIVE))
        if as_integer(total := weight.pop(base, ZERO) + exponent) != 0:
            weight[base] = total

    def _take_powers(self, weight: dict[Term, Scalar]) -> Piece:
        """If u is a monomial, a whole power of it leaves the weight. Its factors are defined, since u is a kernel."""
        if len(self.inner) != 1 or CONSTANT in self.inner:
            return Piece()
        [(scale, powers)] = self.inner.values()
        pivot = max(powers, key=lambda base: (_is_mixed(base), not elementary.looks_negative(powers[base])))
        if pivot not in weight:
            return Piece()
        _expect(is_surely(powers[pivot], NONZERO) and is_surely(scale, NONZERO))
        count = as_integer(divide(weight[pivot], powers[pivot])) or 0
        _expect(0 < count <= _HIGHEST_POWER)
        for base, exponent in powers.items():
            if as_integer(weight.get(base, ZERO) - count * exponent) == 0:
                weight.pop(base, None)
            else:
                self._add_to(weight, base, -count * exponent)
        return Piece((*[ZERO] * count, power(scale, -count)))

    def _base(self, base: Term) -> tuple[Powers, Series]:
        _expect(base in self.normal.inside)
        inside = self.normal.inside[base]
        if base.word is SUM:
            return self._sum(inside)
        if base.is_word("log"):
            weight, series = self._sum(inside)
            unit = self._unit(series)
            _expect(not weight and is_surely(unit.polynomial[0], POSITIVE))
            self.room &= POSITIVE
            logarithms = LOG_BELOW.times(Piece((-unit.below,))), LOG_ABOVE.times(Piece((unit.above,)))
            return {}, collected([Piece((elementary.log(unit.polynomial[0]), unit.rate)), *logarithms])
        if base.is_word("sin") and len(inside) == 1:
            [(scale, powers)] = inside.values()
            angle = lone_base(powers, 1)
            if as_integer(scale) == 1 and angle is not None and angle.is_word("asin"):
                return {}, [Piece((ZERO, self._base(angle)[1][0].polynomial[0]))]
        _expect(base.is_word("asin"))
        start, slope = self._linear(inside)
        _expect(as_integer(start) == 0 and as_integer(slope) in (1, -1))
        self.room &= NONNEGATIVE
        return {}, [ASIN.times(Piece((slope,)))]

    def _unit(self, series: Series) -> Piece:
        """A function without a zero between -1 and 1."""
        _expect(len(series) == 1 and len(series[0].polynomial) == 1 and not any(series[0].counts))
        return series[0]

    def _raised(self, series: Series, exponent: Scalar) -> Series:
        whole = as_integer(exponent)
        if whole is not None and whole >= 0:
            _expect(whole * max(len(series), 1) <= _HIGHEST_POWER)
            result: Series = [Piece()]
            for _ in range(whole):
                result = product(result, series)
            return result
        unit = self._unit(series)
        _expect(is_surely(unit.polynomial[0], POSITIVE if whole is None else NONZERO))
        self.room &= NONNEGATIVE if is_surely(exponent, POSITIVE) else POSITIVE
        scale = elementary.real_power(unit.polynomial[0], exponent)
        return [Piece((scale,), unit.below * exponent, unit.above * exponent, unit.rate * exponent)]


def _expect(is_met: bool) -> None:
    if not is_met:
        raise _OtherShapeError("the formula is not a known function of one kernel")
