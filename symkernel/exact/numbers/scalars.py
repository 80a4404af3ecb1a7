"""Signs, division, powers, sums and products, for every kind of scalar."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import reduce
from itertools import permutations
from typing import Any

from flint import arb, fmpq, fmpq_poly
from flint.utils.flint_exceptions import DomainError

from symkernel import limits
from symkernel.deadline import require_time
from symkernel.errors import UndecidedError, UndefinedError
from symkernel.exact.numbers.case import (
    ANY_SIGN,
    NEGATIVE,
    NONZERO,
    NULL,
    POSITIVE,
    Constraint,
    ImpreciseError,
    TieError,
    current,
    mirrored,
)
from symkernel.exact.numbers.column import Column, NeedsLoopError, each, items_of, last_of
from symkernel.exact.numbers.costs import product_cost, require_affordable
from symkernel.exact.numbers.quotient import ONE, ZERO, Quotient, Scalar, folded, lowest_terms, simplest, unpacked
from symkernel.exact.numbers.ring import Ring

_SUMMED_IN_ORDER = 12
_STEPS_BETWEEN_LOOKS = 16  # at the clock
_TIE = 2**300


def rational_sign(value: fmpq) -> int:
    return (POSITIVE if value.p > 0 else NEGATIVE) if value else NULL


def ball_signs(ball: arb) -> int:
    """The signs of the numbers in a ball. Arb's comparisons mean "certainly", so each one only rules signs out."""
    if not ball.is_finite():
        return ANY_SIGN
    signs = NULL if ball.contains(0) else 0
    return signs | (0 if ball >= 0 else NEGATIVE) | (0 if ball <= 0 else POSITIVE)


def holds(value: Scalar, signs: int) -> bool:
    """Whether the value has one of these signs."""
    if type(value) is fmpq:
        return bool(rational_sign(value) & signs)
    if type(value) is arb:
        possible = ball_signs(value)
        if possible & signs and possible & ~signs:
            raise ImpreciseError("the enclosures overlap")
        return bool(possible & signs)
    if type(value) is Column or value.length is not None:
        raise NeedsLoopError
    case, ring = current(), value.ring
    if signs in (NULL, NONZERO):
        above = [value.numerator, *(factor for factor, exponent in value.factors if exponent > 0)]
        return all(case.test(Constraint(ring, part, NONZERO)) for part in above) == (signs == NONZERO)
    polynomial = value.numerator
    for factor, exponent in value.factors:
        if exponent < 0 and exponent % 2 == 0:
            continue
        evident = case.evident_signs(ring, factor) & (NONZERO if exponent < 0 else ANY_SIGN)
        if evident == NEGATIVE and exponent % 2:
            signs = mirrored(signs)
        elif evident not in (POSITIVE, NEGATIVE):
            polynomial = polynomial * factor ** (2 - exponent % 2)
    return case.test(Constraint(ring, polynomial, signs))


def compared(left: Scalar, right: Scalar, signs: int) -> bool:
    """Whether left - right has one of these signs."""
    difference = ZERO if left is right and type(left) is arb else left - right
    try:
        return holds(difference, signs)
    except ImpreciseError:
        if type(difference) is arb and difference.rad() * _TIE < abs(arb(left)):
            raise TieError("the enclosures overlap") from None
        raise


def is_surely(value: Scalar, signs: int) -> bool:
    """`holds`, for choosing a shortcut: where the case cannot tell, the answer is no."""
    try:
        return holds(value, signs)
    except UndecidedError:
        return False


def is_zero(value: Scalar) -> bool:
    return not value if type(value) is fmpq else holds(value, NULL)


def accept_positive(value: Scalar) -> None:
    """Tell the current case what a lemma says: that this value, or each of this batch, is positive."""
    if type(value) is Column and not value.is_rational():
        each(accept_positive, value)
    if type(value) is not Quotient:
        return
    factored = value.factored()
    unknown = [
        (factor, exponent)
        for factor, exponent in factored.factors
        if type(factor) is Column or current().evident_signs(value.ring, factor) != POSITIVE
    ]
    signs = NONZERO
    if len(unknown) == 1 and unknown[0][1] % 2 and factored.length is None:
        signs = rational_sign(factored.numerator.leading_coefficient())
    for factor, _ in unknown:
        current().accept(Constraint(value.ring, factor, signs, proved=True))


def divide(dividend: Scalar, divisor: Scalar) -> Scalar:
    """The only division of scalars, so that no zero of a divisor is ever forgotten."""
    if type(divisor) is Column:
        return dividend * each(divide, ONE, divisor)
    if type(divisor) is not Quotient:
        if is_zero(divisor):
            raise UndefinedError("division by zero")
        return dividend / divisor if type(dividend) in (fmpq, arb) else dividend * (1 / divisor)
    factored = divisor.factored()
    above = [factor for factor, exponent in factored.factors if exponent > 0]
    if not all(items_of(factored.numerator)) or not all(
        current().test(Constraint(divisor.ring, factor, NONZERO)) for factor in above
    ):
        raise UndefinedError("division by zero")
    if type(dividend) is Quotient:
        return dividend.over(factored)
    return dividend * Quotient(divisor.ring, divisor.ring.one).over(factored)


def power(base: Scalar, exponent: int) -> Scalar:
    limits.require(abs(exponent), limits.EXPONENT, "the exponent")
    if exponent < 0:
        return power(divide(ONE, base), -exponent)
    if type(base) is Column and not base.is_rational():
        return each(power, base, exponent)
    if type(base) is arb:
        return by_squaring(base, exponent) if exponent else ONE
    if type(base) is not Quotient:
        bits = (max(map(fmpq.height_bits, items_of(base)), default=0) - 1) * exponent
        limits.require(bits, limits.NUMBER_BITS, "the size in bits of a power")
        if type(base) is Column:
            count = len(base.items)
            require_affordable("a column of powers", bits=count * bits, word_products=count * product_cost(bits))
    return base**exponent


def by_squaring(base: Any, exponent: int, times: Callable[[Any, Any], Any] = operator.mul) -> Any:
    """A positive power from products alone. Arb's own power is nan for a ball around zero."""
    if exponent == 1:
        return base
    half = by_squaring(base, exponent // 2, times)
    square = times(half, half)
    return times(square, base) if exponent % 2 else square


def total(values: Sequence[Scalar]) -> Scalar:
    """The sum. Only neighbours are ever added, which keeps a sum that telescopes small throughout."""
    if len(values) > _SUMMED_IN_ORDER:
        return folded(operator.add, list(values))
    return reduce(operator.add, values) if values else ZERO


def product(values: Sequence[Scalar]) -> Scalar:
    """The product. Numerators become factors first, so that a product that telescopes is never expanded."""
    bits = sum(value.height_bits() for value in values if type(value) is fmpq)
    limits.require(bits, limits.NUMBER_BITS * 10, "the size in bits of a product")
    parts = [value.factored() if type(value) is Quotient else value for value in values]
    return folded(operator.mul, parts) if parts else ONE


def batch_total(batch: Scalar, length: int) -> Scalar:
    """The sum of a batch. A leading stretch that shares a denominator, or telescopes, is summed on bare polynomials."""
    if type(batch) is not Quotient or not batch.length:
        return total(spread(batch, length))
    if (found := _packed_total(batch)) is not None:
        return found
    batch = batch.with_primitive_factors()
    ring, numerators = batch.ring, spread(batch.numerator, length)
    shared = tuple((factor, exponent) for factor, exponent in batch.factors if type(factor) is not Column)
    varying = [(factor.items, exponent) for factor, exponent in batch.factors if type(factor) is Column]
    if not varying:
        return simplest(ring, folded(operator.add, numerators), shared)
    head, done = ZERO, 0
    for (before, first), (after, second) in permutations(varying, 2) if len(varying) == 2 else ():
        if first == second == -1 and before[1:] == after[:-1]:
            running, done = _telescoped(ring, numerators, before, after)
            head = Quotient(ring, running, (*shared, (Column(after[done - 1 : done]), -1))).item(0) if done else ZERO
    if length - done > _SUMMED_IN_ORDER and ring.is_line:
        # Denominators that do not telescope all end up in the result.
        ring.require_room(
            (factor, -exponent) for items, exponent in varying if exponent < 0 for factor in _distinct(items[done:])
        )
    return head + total([batch.item(place) for place in range(done, length)])


def _packed_total(batch: Quotient) -> Scalar | None:
    """The sum of a batch that is all residues, if it telescopes from end to end."""
    shared = tuple((factor, exponent) for factor, exponent in batch.factors if type(factor) is not Column)
    varying = [(factor.packed, exponent) for factor, exponent in batch.factors if type(factor) is Column]
    above = batch.numerator.packed if type(batch.numerator) is Column else None
    if above and len(varying) == 2 and all(factor and exponent == -1 for factor, exponent in varying):
        for (before, _), (after, _) in permutations(varying):
            if (running := above.telescoped(before, after)) is not None:
                return Quotient(batch.ring, running, (*shared, (Column([after.at(-1)]), -1))).item(0)
    return None


def _distinct(polynomials: list[Any]) -> list[Any]:
    return list({str(polynomial): polynomial for polynomial in polynomials}.values())


def _telescoped(ring: Ring, numerators: list[Any], before: list[Any], after: list[Any]) -> tuple[Any, int]:
    """The n and the count k with `n / after[k - 1]` the sum of the first k of `numerators / (before * after)`."""
    running, count = ring.one * 0, 0
    quotient = operator.truediv if ring.are_monic(before) else ring.exact_quotient
    with suppress(DomainError):
        for numerator, old, new in zip(numerators, before, after):
            if not count % _STEPS_BETWEEN_LOOKS:
                require_time()
            running = quotient(running * new + numerator, old)
            count += 1
    return running, count


def spread(batch: Scalar, length: int) -> list[Scalar]:
    """The items of a batch, or that many copies of a lone value."""
    column = unpacked(batch)
    return column.items if type(column) is Column else [column] * length


def dot(left: Iterable[Scalar], right: Iterable[Scalar]) -> Scalar:
    return total([u * v for u, v in zip(left, right) if not (type(u) is fmpq and not u)])


def polynomial_at(coefficients: Sequence[Scalar], point: Scalar) -> Scalar:
    """`sum(coefficients[k] * point ** k)`."""
    if set(map(type, coefficients)) <= {fmpq}:
        return rational_polynomial_at(fmpq_poly(list(coefficients)), point)
    return _horner(coefficients, point)


def rational_polynomial_at(polynomial: fmpq_poly | Column, point: Scalar) -> Scalar:
    """The value of a polynomial with rational coefficients, or of each of a column of them."""
    count = polynomial.length if type(polynomial) is Column else 1
    degree = last_of(polynomial).degree() if count else 0  # the last of a column is the longest
    if type(point) is fmpq:
        limits.require(degree * (point.height_bits() - 1), limits.NUMBER_BITS * 10, "the size in bits of a power")
        return each(lambda p: p(point), polynomial)
    if type(point) is Quotient and point.ring.is_line and all(exponent > 0 for _, exponent in point.factors):
        inner = point.fraction()[0]
        if inner.is_gen():
            return simplest(point.ring, polynomial)
        point.ring.require_room([(inner, max(degree, 1))], copies=count)
        return simplest(point.ring, each(lambda p: p(inner), polynomial))
    return each(lambda p: _horner(p.coeffs(), point), polynomial)


def _horner(coefficients: Sequence[Scalar], point: Scalar) -> Scalar:
    result = ZERO
    for coefficient in reversed(coefficients):
        require_time()
        result = result * point + coefficient
    return result


def as_integer(value: object) -> int | None:
    """The value as a Python integer, if it is one."""
    if type(value) is Quotient:
        value = lowest_terms(value)
    return int(value.p) if type(value) is fmpq and value.q == 1 else None
