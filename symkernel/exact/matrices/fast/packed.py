"""A column of polynomials as residues, so that NumPy takes each operation for all of them at once.

Arithmetic only notes what is to be done, with a proved bound on the result. A question about the whole column is
answered modulo as many primes as that bound needs. If the polynomials themselves are wanted, FLINT does the arithmetic.
"""

from __future__ import annotations

import operator
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import prod
from typing import Any

import numpy as np
from flint import fmpq, fmpq_poly, fmpz

from symkernel.deadline import require_time
from symkernel.exact.matrices.fast.residues import (
    EXACT,
    Array,
    Basis,
    Integers,
    largest_residue,
    prime_bits,
    primes_beyond,
    reduce,
)

_MOST_OPERATIONS = 64
_MOST_BITS = 20_000
_MOST_CELLS = 1 << 24
_SPARE_BITS = 8


class _Whole(ABC):
    """`length` polynomials, each with at most `terms` whole coefficients, whose sizes add up to at most `bound`."""

    terms: int
    length: int
    bound: int
    operations = 0

    @abstractmethod
    def residues(self, field: _Field) -> tuple[Array, int]:
        """A row for each power from the lowest up, and the most that an entry can be in size."""

    @abstractmethod
    def at(self, place: int) -> Any:
        """One item, found without the others."""

    @property
    @abstractmethod
    def items(self) -> list[Any]:
        """All of them."""


class _Field:
    """Arithmetic modulo one of some primes. What an expression uses twice is found once."""

    def __init__(self, prime: int, moduli: Sequence[int]) -> None:
        require_time()
        self.prime, self.moduli, self.reach = prime, moduli, largest_residue(prime)
        self._known: dict[_Whole, tuple[Array, int]] = {}

    def loose(self, whole: _Whole) -> tuple[Array, int]:
        if whole not in self._known:
            self._known[whole] = whole.residues(self)
        return self._known[whole]

    def reduced(self, whole: _Whole) -> Array:
        values, reach = self.loose(whole)
        if reach > self.reach:
            # Whatever shares this array keeps its residues, and its entries only shrink.
            self._known[whole] = reduce(values, self.prime), self.reach
        return values


class _Stored(_Whole):
    """Residues by prime, power and item. The primes recover any integer up to each of `bounds`, one for each power."""

    def __init__(self, residues: Array, moduli: list[int], bounds: list[int]) -> None:
        _, self.terms, self.length = residues.shape
        self._residues, self._basis, self._bounds, self.bound = residues, Basis(moduli), bounds, sum(bounds)
        self._by_prime = dict(zip(moduli, residues))

    def residues(self, field: _Field) -> tuple[Array, int]:
        if field.prime not in self._by_prime:
            missing = [prime for prime in field.moduli if prime not in self._by_prime]
            self._by_prime.update(zip(missing, _extended(self._basis, self._residues, missing)))
        return self._by_prime[field.prime], field.reach

    def at(self, place: int) -> Any:
        return fmpq_poly(self._basis.integers(self._residues[:, :, place]))

    @cached_property
    def items(self) -> list[Any]:
        moduli, powers = self._basis.moduli, []
        for power, bound in enumerate(self._bounds):
            require_time()
            count = next(k for k in range(1, len(moduli) + 1) if prod(moduli[:k]) > 4 * bound)
            powers.append(Basis(moduli[:count]).integers(self._residues[:count, power]))
        return [fmpq_poly([*row]) for row in zip(*powers)]


class _Given(_Whole):
    """Coefficients by power and then by item: of one polynomial for all items, or of a number for each."""

    def __init__(self, coefficients: list[int], terms: int, length: int) -> None:
        self._coefficients, self._source, self.terms, self.length = coefficients, Integers(coefficients), terms, length
        self._is_shared = len(coefficients) == terms
        self.bound = (sum if self._is_shared else max)(map(abs, coefficients))

    def residues(self, field: _Field) -> tuple[Array, int]:
        # A number below a quarter of the prime is its own reduced residue.
        reach = self.bound if 4 * self.bound < field.prime else field.reach
        values = self._source.modulo([field.prime]).reshape(self.terms, -1)
        return np.broadcast_to(values, (self.terms, self.length)), reach

    def at(self, place: int) -> Any:
        return fmpq_poly(self._coefficients if self._is_shared else [self._coefficients[place]])

    @property
    def items(self) -> list[Any]:
        return [self.at(0)] * self.length if self._is_shared else self._coefficients


class _Part(_Whole):
    def __init__(self, source: _Whole, where: slice) -> None:
        self._source, self._where, self._places = source, where, range(source.length)[where]
        self.terms, self.length, self.bound = source.terms, len(self._places), source.bound
        self.operations = source.operations + 1

    def residues(self, field: _Field) -> tuple[Array, int]:
        values, reach = field.loose(self._source)
        return values[:, self._where], reach

    def at(self, place: int) -> Any:
        return self._source.at(self._places[place])

    @property
    def items(self) -> list[Any]:
        return self._source.items[self._where]


class _Result(_Whole):
    """A sum, difference or product. The sum of the sizes of coefficients is subadditive and submultiplicative."""

    def __init__(self, operation: Callable[[Any, Any], Any], left: _Whole, right: _Whole) -> None:
        self._operation, self._left, self._right = operation, left, right
        self.length, self.operations = left.length, left.operations + right.operations + 1
        if operation is operator.mul:
            self.terms, self.bound = left.terms + right.terms - 1, left.bound * right.bound
        else:
            self.terms, self.bound = max(left.terms, right.terms), left.bound + right.bound

    def _reach(self, field: _Field) -> int:
        first, second = field.loose(self._left)[1], field.loose(self._right)[1]
        if self._operation is operator.mul:
            return first * second * min(self._left.terms, self._right.terms)
        return first + second

    def residues(self, field: _Field) -> tuple[Array, int]:
        read = field.reduced if self._reach(field) > EXACT else lambda whole: field.loose(whole)[0]
        left, right = read(self._left), read(self._right)
        reach = self._reach(field)
        assert reach <= EXACT
        if self._operation is operator.mul:
            return _product(left, right, self.terms), reach
        return self._operation(_padded(left, self.terms), _padded(right, self.terms)), reach

    def at(self, place: int) -> Any:
        return self._operation(self._left.at(place), self._right.at(place))

    @cached_property
    def items(self) -> list[Any]:
        left, right = self._left.items, self._right.items
        require_time()
        return list(map(self._operation, left, right))


@dataclass(frozen=True, eq=False)
class Packed:
    """A non-zero rational `scale` times a column of whole polynomials, with primes below 2^bits to work in."""

    whole: _Whole
    scale: fmpq
    bits: int

    @property
    def length(self) -> int:
        return self.whole.length

    def at(self, place: int) -> Any:
        return self.whole.at(place) * self.scale

    def items(self) -> list[Any]:
        return self.whole.items if self.scale == 1 else [item * self.scale for item in self.whole.items]

    def part(self, where: slice) -> Packed:
        return Packed(_Part(self.whole, where), self.scale, self.bits)

    def combined(self, operation: Callable[[Any, Any], Any], other: Any) -> Packed | None:
        """The sum, difference or product with a rational, a polynomial, a list of rationals or another like this.

        None for any other operand, and for a result that has outgrown the primes.
        """
        if operation is operator.mul and type(other) in (int, fmpq) and other:
            return Packed(self.whole, self.scale * other, self.bits)
        if (other := self._lifted(other)) is None:
            return None
        if operation is operator.mul:
            left, right, scale = self.whole, other.whole, self.scale * other.scale
        else:
            scale = self.scale.gcd(other.scale)
            left, right = self._in_units_of(scale), other._in_units_of(scale)
        whole = _Result(operation, left, right)
        summed = min(left.terms, right.terms) if operation is operator.mul else 1
        fits = whole.operations <= _MOST_OPERATIONS and self._fits(summed, whole.bound)
        return Packed(whole, scale, self.bits) if fits else None

    def _fits(self, summed: int, bound: int) -> bool:
        """Whether our primes keep sums of so many products exact, and recover integers of this size."""
        return bound.bit_length() <= _MOST_BITS and self.bits <= prime_bits(summed, bound.bit_length())

    def _lifted(self, value: Any) -> Packed | None:
        if type(value) is Packed:
            return value if (value.bits, value.length) == (self.bits, self.length) else None
        if type(value) in (int, fmpq, fmpq_poly):
            polynomial = fmpq_poly(value)
            coefficients = polynomial.numer().coeffs() or [fmpz(0)]
            terms = len(coefficients)
        elif type(value) is list and len(value) == self.length and set(map(type, value)) == {fmpq}:
            polynomial = fmpq_poly([*value, 1])  # FLINT finds the common denominator, and the 1 keeps final zeros
            coefficients, terms = polynomial.numer().coeffs()[:-1], 1
        else:
            return None
        given = _Given(list(map(int, coefficients)), terms, self.length)
        return Packed(given, fmpq(1, polynomial.denom()), self.bits) if self._fits(1, given.bound) else None

    def _in_units_of(self, unit: fmpq) -> _Whole:
        """For a unit of which the scale is a whole multiple."""
        if unit == self.scale:
            return self.whole
        return _Result(operator.mul, self.whole, _Given([int((self.scale / unit).p)], 1, self.length))

    def is_same_as(self, other: Packed) -> bool:
        if self.whole is other.whole and self.scale == other.scale:
            return True
        if (difference := self.combined(operator.sub, other)) is None:
            return self.items() == other.items()
        # An integer that primes with a larger product all divide is zero.
        moduli = primes_beyond(self.bits, difference.whole.bound)
        return not any(_Field(prime, moduli).reduced(difference.whole).any() for prime in moduli)

    def common_lead(self) -> fmpq | None:
        """The leading coefficient of the last item, if all have the same positive degree and seem to share it."""
        if self.whole.terms < 2 or not self.length or not (lead := self.whole.at(-1)[self.whole.terms - 1]):
            return None
        moduli = primes_beyond(self.bits, 1, avoiding=int(lead.p))
        leads = _Field(moduli[0], moduli).reduced(self.whole)[-1]
        return None if ((leads - leads[-1]) % moduli[0]).any() else lead * self.scale

    def telescoped(self, before: Packed, after: Packed) -> Any:
        """The n with `n / after[-1] == sum(self / (before * after))`, or None if the sum is not seen to telescope.

        With S[0] = 0, it does if `before[t + 1] == after[t]` and `S[t + 1] * before[t] - S[t] * after[t] == self[t]`.
        Series at infinity propose the S, modulo primes that seem enough. Only those identities are relied on.
        """
        top, old, new = self.whole, before.whole, after.whole
        terms = top.terms - old.terms + 1
        if terms < 1 or (before.scale, before.bits, old.terms) != (after.scale, after.bits, new.terms):
            return None
        if self.bits != before.bits or not (lead := int(old.at(-1)[old.terms - 1].p)):
            return None
        proposing = primes_beyond(self.bits, (self.length * top.bound << _SPARE_BITS) // old.bound + 1, avoiding=lead)
        # Whatever the residues are, the integers that they stand for are smaller than the product of the primes.
        bound = prod(proposing) * (old.bound + new.bound) + top.bound
        if not self._fits(old.terms, bound):
            return None
        moduli = primes_beyond(self.bits, bound, avoiding=lead)
        if len(moduli) * terms * self.length > _MOST_CELLS:
            return None
        if not before.part(slice(1, None)).is_same_as(after.part(slice(-1))):
            return None
        sums = np.zeros((len(moduli), terms, self.length + 1))
        for place, prime in enumerate(moduli):
            if place == len(proposing):
                sums[place:] = _extended(Basis(proposing), sums[:place], moduli[place:])
            field = _Field(prime, moduli)
            above, first, second = map(field.reduced, (top, old, new))
            if place < len(proposing):
                sums[place, :, 1:] = _proposed_sums(above, first, second, lead, prime)
            # Each product is below 2^52 by more than four squares of residues, so the rest and its reduction are exact.
            rest = _product(sums[place, :, 1:], first, top.terms)
            rest -= _product(sums[place, :, :-1], second, top.terms)
            rest -= above
            if reduce(rest, prime).any():
                return None
        return fmpq_poly(Basis(moduli).integers(sums[:, :, -1])) * (self.scale / before.scale)


def packed(residues: Array, moduli: list[int], bounds: list[int], scale: fmpq) -> Packed:
    """From reduced residues by prime, power and item, with a bound on the coefficients of each power."""
    return Packed(_Stored(residues, moduli, bounds), scale, moduli[0].bit_length())


def _extended(basis: Basis, residues: Array, moduli: Sequence[int]) -> Array:
    return basis.extend(residues.reshape(len(residues), -1), moduli).reshape(-1, *residues.shape[1:])


def _padded(values: Array, terms: int) -> Array:
    return values if len(values) == terms else np.vstack([values, np.zeros((terms - len(values), values.shape[1]))])


def _product(left: Array, right: Array, terms: int) -> Array:
    """The first terms of the products, not reduced."""
    if min(len(left), len(right)) == 1:
        return (left * right)[:terms]
    found = np.empty((terms, left.shape[1]))
    for k, row in enumerate(found):
        low, high = max(0, k + 1 - len(right)), min(k + 1, len(left))
        np.einsum("it,it->t", left[low:high], right[k + 1 - high : k + 1 - low][::-1], out=row)
    return found


def _proposed_sums(above: Array, before: Array, after: Array, lead: int, prime: int) -> Array:
    """The polynomial part of `after * cumsum(above / (before * after))`, if both divisors always lead with `lead`."""
    terms, inverse = len(above) - len(before) + 1, (pow(lead, -1, prime) + prime // 2) % prime - prime // 2
    series = above[::-1][:terms].copy()
    for divisor in (before[::-1], after[::-1]):
        for k, row in enumerate(series):
            if count := min(k, len(divisor) - 1):
                row -= np.einsum("it,it->t", divisor[1 : count + 1], series[k - count : k][::-1])
                reduce(row, prime)
            if inverse != 1:
                row *= inverse
                reduce(row, prime)
    return reduce(_product(reduce(np.cumsum(series, axis=1), prime), after[::-1], terms), prime)[::-1]
