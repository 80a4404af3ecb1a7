"""Rational functions with factored denominators.

The same few determinants recur in every quantity of a problem, so matching factors and trial division do the work of
a gcd at a fraction of its cost. A quotient is zero exactly when its numerator is, whether or not it is in lowest terms.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any, TypeAlias

from flint import fmpq
from flint.utils.flint_exceptions import DomainError

from symkernel.deadline import require_time
from symkernel.exact.numbers.column import Column, each, last_of
from symkernel.exact.numbers.costs import require_polynomial
from symkernel.exact.numbers.ring import Exponents, Generator, Polynomial, Ring, joined, ring_of

# An fmpq, a Quotient or an arb ball, or a Column of them. FLINT's stubs cannot express how these mix.
Scalar: TypeAlias = Any
Factors: TypeAlias = tuple[tuple[Polynomial, int], ...]
ZERO, ONE = fmpq(0), fmpq(1)
_UNCHECKED_FACTORS, _UNCHECKED_DEGREE = 16, 100
_UNCHECKED_TERM_PRODUCTS = 100_000


class Quotient:
    """`numerator * prod(factor ** exponent)`, where each factor is primitive and an exponent may be negative.

    With Columns for polynomials it is a batch of quotients of one shape, in which a packed factor need not be
    primitive. There is no `/`: `scalars.divide` is the one way to divide, because it first asks whether the divisor
    vanishes.
    """

    __slots__ = ("factors", "numerator", "ring")
    absorbs_columns = True

    def __init__(self, ring: Ring, numerator: Polynomial, factors: Factors = ()) -> None:
        self.ring, self.numerator, self.factors = ring, numerator, factors

    @property
    def length(self) -> int | None:
        """How many quotients the batch holds, or None for a single one."""
        for part in (self.numerator, *(factor for factor, _ in self.factors)):
            if type(part) is Column:
                return part.length
        return None

    def into(self, ring: Ring) -> Quotient:
        if ring is self.ring:
            return self
        move, own = partial(ring.convert, source=self.ring), self.with_primitive_factors()
        return Quotient(ring, each(move, own.numerator), tuple((each(move, f), e) for f, e in own.factors))

    def with_primitive_factors(self) -> Quotient:
        """The same value with no packed factor."""
        if not any(type(factor) is Column and factor.packed for factor, _ in self.factors):
            return self
        numerator, factors = self.numerator, []
        for factor, exponent in self.factors:
            is_packed = type(factor) is Column and factor.packed
            content, primitive = _primitive(self.ring, factor) if is_packed else (ONE, factor)
            numerator = _times(numerator, content**exponent)
            factors.append((primitive, exponent))
        return Quotient(self.ring, numerator, _merged((), factors))

    def _combine(self, other: Scalar, same_ring: Callable[[Quotient, Quotient], Scalar], plain: Any) -> Scalar:
        if type(other) is Quotient:
            ring = self.ring if other.ring is self.ring else joined(self.ring, other.ring)
            return same_ring(self.into(ring), other.into(ring))
        if type(other) is Column and not other.is_rational():
            return each(plain, unpacked(self), other)
        if type(other) not in (fmpq, int, Column):
            return NotImplemented
        if plain is operator.mul:
            return simplest(self.ring, _times(self.numerator, other), self.factors)
        if type(other) is not Column and not other:
            return self
        return same_ring(self, Quotient(self.ring, other))

    def __add__(self, other: Scalar) -> Scalar:
        return self._combine(other, _add, operator.add)

    def __mul__(self, other: Scalar) -> Scalar:
        return self._combine(other, _multiply, operator.mul)

    __radd__ = __add__
    __rmul__ = __mul__

    def __neg__(self) -> Quotient:
        return Quotient(self.ring, -self.numerator, self.factors)

    def __sub__(self, other: Scalar) -> Scalar:
        if type(other) is Quotient and other.ring is self.ring and other.factors == self.factors:
            return simplest(self.ring, self.numerator - other.numerator, self.factors)
        return self + -other

    def __rsub__(self, other: Scalar) -> Scalar:
        return -self + other

    def __pow__(self, exponent: int) -> Scalar:
        if exponent == 0:
            return ONE
        numerator = _expand(self.ring, self.ring.one, [(self.numerator, exponent)], check=True)
        return Quotient(self.ring, numerator, tuple((f, e * exponent) for f, e in self.factors))

    def factored(self) -> Quotient:
        """The same value with a rational for a numerator, unless it is a batch with a zero in it."""
        ring = self.ring
        if type(self.numerator) is not Column:
            content, factors = ring.split(self.numerator)
        elif self.numerator.packed and (lead := self.numerator.packed.common_lead()):
            # Residues do not show a content. Monic factors match each other just as well.
            content, factors = lead, [(self.numerator * (1 / lead), 1)]
        elif all(self.numerator.items) and not all(item.is_constant() for item in self.numerator.items):
            content, primitive = _primitive(ring, self.numerator)
            factors = [(primitive, 1)]
        else:
            return self
        return Quotient(ring, content * ring.one, _merged(self.factors, factors))

    def over(self, divisor: Quotient) -> Scalar:
        """`self / divisor`, for a divisor that is factored and known not to vanish."""
        ring = joined(self.ring, divisor.ring)
        dividend, divisor = self.into(ring), divisor.into(ring)
        inverse = tuple((f, -e) for f, e in divisor.factors)
        numerator = dividend.numerator
        if type(divisor.numerator) is Column or not divisor.numerator.is_one():
            numerator = numerator * each(lambda constant: 1 / constant.leading_coefficient(), divisor.numerator)
        factors = _merged(dividend.factors, inverse)
        if type(numerator) is Column:
            return simplest(ring, numerator, factors)
        return _cancelled(ring, numerator, factors, [f for f, e in inverse if e < 0 and type(f) is not Column])

    def item(self, index: int) -> Scalar:
        """One quotient of a batch."""
        numerator = self.numerator.items[index] if type(self.numerator) is Column else self.numerator
        factors = []
        for factor, exponent in self.factors:
            content, pieces = self.ring.split(factor.items[index]) if type(factor) is Column else (ONE, [(factor, 1)])
            if content != 1:
                numerator = numerator * content**exponent
            factors += [(piece, k * exponent) for piece, k in pieces]
        return simplest(self.ring, numerator, _merged((), factors))

    def fraction(self) -> tuple[Polynomial, Polynomial]:
        """Numerator and denominator, expanded and in lowest terms, with the denominator primitive."""
        ring = self.ring
        above = _expand(ring, self.numerator, [(f, e) for f, e in self.factors if e > 0], check=True)
        below = _expand(ring, ring.one, [(f, -e) for f, e in self.factors if e < 0], check=True)
        if ring.is_line and len(below) > _UNCHECKED_DEGREE:
            require_polynomial("a fraction", len(above) + len(below), ring.bits(above) + ring.bits(below), products=10)
        common = above.gcd(below)
        if not common.is_constant():
            common = common / ring.content(common)
            above, below = ring.exact_quotient(above, common), ring.exact_quotient(below, common)
        return above, below


def simplest(ring: Ring, numerator: Polynomial, factors: Factors = ()) -> Scalar:
    """A quotient, or an fmpq if it is plainly constant."""
    if type(numerator) is not Column:
        if numerator.is_zero():
            return ZERO
        if not factors and numerator.is_constant():
            return numerator.leading_coefficient()
    return Quotient(ring, numerator, factors)


def generator_value(generator: Generator) -> Quotient:
    ring = ring_of((generator,))
    return Quotient(ring, ring.one, ((ring.variables[0], 1),))


def symbol(name: str) -> Quotient:
    return generator_value(Generator("symbol", name, symbols=frozenset([name])))


def unpacked(value: Scalar) -> Scalar:
    """A batch of quotients as a Column of single ones. Anything else is returned as it is."""
    if type(value) is Quotient and (length := value.length) is not None:
        return Column(map(value.item, range(length)))
    return value


def lowest_terms(value: Scalar) -> Scalar:
    """The value over the generators that it really depends on: an fmpq if there are none."""
    if type(value) is not Quotient:
        return value
    above, below = value.fraction()
    degrees = map(max, value.ring.degrees(above), value.ring.degrees(below))
    used = tuple(generator for generator, degree in zip(value.ring.generators, degrees) if degree > 0)
    if not used:
        return above.leading_coefficient() if above else ZERO
    ring = ring_of(used)
    inverse = tuple((f, -e) for f, e in ring.split(ring.convert(below, value.ring))[1])
    top = Quotient(ring, ring.convert(above, value.ring)).factored()
    return Quotient(ring, top.numerator, top.factors + inverse)


def coefficients_in(value: Scalar, names: Sequence[str]) -> dict[Exponents, Scalar]:
    """The coefficients of a value that is a polynomial in these symbols, by their exponents."""
    if type(value) is not Quotient:
        return {(0,) * len(names): value} if value else {}
    ring = value.ring
    places = {g.text: place for place, g in enumerate(ring.generators) if g.kind == "symbol" and g.text in names}
    chosen = [places.get(name) for name in names]
    others = [place for place in range(len(ring.generators)) if place not in chosen]
    above, below = value.fraction()
    groups: dict[Exponents, list[tuple[Exponents, fmpq]]] = {}
    for exponents, coefficient in ring.terms(above):
        key = tuple([0 if place is None else exponents[place] for place in chosen])
        groups.setdefault(key, []).append((tuple([exponents[place] for place in others]), coefficient))
    if not others:
        return {key: terms[0][1] for key, terms in groups.items()}
    rest = ring_of(tuple(ring.generators[place] for place in others))
    inverse = tuple((f, -e) for f, e in rest.split(rest.convert(below, ring))[1])
    return {key: lowest_terms(simplest(rest, rest.from_terms(terms), inverse)) for key, terms in groups.items()}


def _primitive(ring: Ring, polynomials: Column) -> tuple[Scalar, Column]:
    """The contents of non-zero polynomials, and what is left of them."""
    if ring.are_monic(polynomials.items):
        return ONE, Column(polynomials.items)
    content = each(ring.content, polynomials)
    return content, each(operator.truediv, polynomials, content)


def _aligned(first: Iterable[tuple[Polynomial, int]], second: Iterable[tuple[Polynomial, int]]) -> list[list[Any]]:
    """Rows of a factor, its exponent in the first product, and its exponent in the second."""
    rows: list[list[Any]] = [[factor, exponent, 0] for factor, exponent in first]
    known = [row[0] for row in rows]
    for factor, exponent in second:
        if factor in known:
            rows[known.index(factor)][2] += exponent
        else:
            known.append(factor)
            rows.append([factor, 0, exponent])
    return rows


def _merged(first: Factors, second: Iterable[tuple[Polynomial, int]]) -> Factors:
    return tuple((factor, left + right) for factor, left, right in _aligned(first, second) if left + right)


def _expand(ring: Ring, start: Polynomial, powers: list[tuple[Polynomial, int]], *, check: bool = False) -> Polynomial:
    if not powers:
        return start
    require_time()
    if (
        check
        or len(powers) > _UNCHECKED_FACTORS
        or any(e > _UNCHECKED_FACTORS or (not ring.is_line and len(last_of(f)) > 100) for f, e in powers)
    ):
        ring.require_room((last_of(f) * ring.one, e) for f, e in [(start, 1), *powers])
    parts = [factor if exponent == 1 else factor**exponent for factor, exponent in powers]
    return folded(_times, [*parts, start])


def _times(left: Polynomial, right: Polynomial) -> Polynomial:
    """Spares a whole batch its multiplication by one."""
    if type(left) is Column and type(right) is not Column and right == 1:
        return left
    if type(right) is Column and type(left) is not Column and left == 1 and type(last_of(right)) is type(left):
        return right
    return left * right


def folded(operation: Callable[[Any, Any], Any], values: list[Any]) -> Any:
    """Combine neighbours, then their results, so that operands stay of like size."""
    while len(values) > 1:
        require_time()
        values = [*map(operation, values[::2], values[1::2]), *values[len(values) & ~1 :]]
    return values[0]


def _multiply(left: Quotient, right: Quotient) -> Scalar:
    ring = left.ring
    first, second = last_of(left.numerator), last_of(right.numerator)
    if len(first) * len(second) > _UNCHECKED_TERM_PRODUCTS:
        ring.require_room([(first, 1), (second, 1)])
    return simplest(ring, _times(left.numerator, right.numerator), _merged(left.factors, right.factors))


def _beside(term: Quotient, other: Quotient) -> Quotient:
    """The term, factored if its numerator is a factor of a batch, which then keeps that factor out of its items."""
    if type(other.numerator) is Column and type(term.numerator) is type(term.ring.one) and len(term.numerator) > 1:
        factored = term.factored()
        if any(exponent > 0 and (factor, exponent) in other.factors for factor, exponent in factored.factors):
            return factored
    return term


def _add(left: Quotient, right: Quotient) -> Scalar:
    ring = left.ring
    if left.factors == right.factors:
        return simplest(ring, left.numerator + right.numerator, left.factors)
    left, right = _beside(left, right), _beside(right, left)
    rows = _aligned(left.factors, right.factors)
    first = _expand(ring, left.numerator, [(f, e - other) for f, e, other in rows if e > other])
    second = _expand(ring, right.numerator, [(f, e - other) for f, other, e in rows if e > other])
    factors = tuple((f, min(e, other)) for f, e, other in rows if min(e, other))
    if type(first) is Column or type(second) is Column:
        return simplest(ring, first + second, factors)
    # Only a factor that both denominators have to the same power can cancel.
    return _cancelled(ring, first + second, factors, [f for f, e, other in rows if e == other < 0])


def _cancelled(ring: Ring, numerator: Polynomial, factors: Factors, candidates: list[Polynomial]) -> Scalar:
    kept = []
    for factor, exponent in factors:
        try:
            while exponent < 0 and factor in candidates:
                numerator = ring.exact_quotient(numerator, factor)
                exponent += 1
        except DomainError:
            pass
        if exponent:
            kept.append((factor, exponent))
    return simplest(ring, numerator, tuple(kept))
