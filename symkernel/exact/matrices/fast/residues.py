"""Integers as residues modulo primes, held in float64 so that BLAS can multiply them.

Nothing is rounded. A reduced residue is at most p/2 + 2 in size, and the primes are chosen so small that every sum
of products that we form stays below 2^53, where float64 arithmetic on integers is exact in any order.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property
from math import prod
from typing import Any, TypeAlias

import numpy as np
from flint import fmpz, fmpz_poly
from numpy.typing import NDArray

from symkernel import limits

Array: TypeAlias = NDArray[np.float64]
EXACT = 2**52  # leaves room to reduce
_LIMB, _HALF = 16, 15
_LARGEST_PRIME_BITS = 30
_MOST_BITS = 500_000  # keeps the sums over limbs and over primes below 2^52, with primes to spare
_SHORT_LIMBS = 12
_CELLS_AT_ONCE = 1 << 21
_CELLS_IN_CACHE = 1 << 15
_LEAST_COLUMNS = 256
_PRIMES: dict[int, list[int]] = {}


def prime_bits(terms: int, value_bits: int, reach: int | None = None) -> int:
    """The size of primes for which sums of this many products of residues are exact, and so is reconstruction.

    If one factor of each product is a plain integer, and these sum to at most `reach` in size, primes may be larger.
    """
    limits.require(value_bits, _MOST_BITS, "the size in bits of this problem's determinants", "Use fewer points.")
    by_terms = (54 - (terms + 4).bit_length()) // 2
    by_limbs = 36 - (value_bits // _LIMB + 4).bit_length()
    return min(_LARGEST_PRIME_BITS, by_limbs, max(by_terms, 0 if reach is None else 52 - reach.bit_length()))


def primes(bits: int, count: int) -> list[int]:
    """The largest primes that are well below 2^bits."""
    found = _PRIMES.setdefault(bits, [])
    candidate = found[-1] if found else 2**bits - 15
    while len(found) < count:
        candidate -= 2
        if candidate < 2 ** (bits - 1):
            limits.require(count, len(found), "the number of primes that this problem needs", "Use fewer points.")
        if fmpz(candidate).is_prime():
            found.append(candidate)
    return found[:count]


def primes_beyond(bits: int, bound: int, avoiding: int = 1) -> list[int]:
    """Enough primes to recover any integer of at most this size: their product is over four times as large.

    None of them divides `avoiding`, which is not zero.
    """
    chosen, product = [], 1
    for prime in primes(bits, (bound.bit_length() + avoiding.bit_length() + 1) // (bits - 1) + 1):
        if avoiding % prime:
            chosen.append(prime)
            if (product := product * prime) > 4 * bound:
                break
    return chosen


def reduce(values: Array, moduli: Array | float) -> Array:
    """Reduce in place, to the residue nearest zero or next to it."""
    multiples = values * (1.0 / moduli)
    np.rint(multiples, out=multiples)
    multiples *= moduli
    values -= multiples
    return values


def _times(operation: Callable[[Array, Array], Array], left: Array, right: Array, moduli: Array, reach: int) -> Array:
    """A reduced product of residues, entry by entry or as matrices, whose entries would be at most `reach` in size.

    If that is too long, the left goes as high * 2^15 + low, each of at most 2^14 or so.
    """
    if reach <= EXACT:
        return reduce(operation(left, right), moduli)
    high = np.rint(left * 2.0**-_HALF)
    low = left - high * 2.0**_HALF
    return reduce(reduce(operation(high, right), moduli) * 2.0**_HALF + operation(low, right), moduli)


def largest_residue(prime: int) -> int:
    return prime // 2 + 2


class Integers:
    """A list of integers of any size, ready to be reduced modulo many primes."""

    def __init__(self, values: Sequence[int]) -> None:
        self.bits = bits = max(map(int.bit_length, values), default=0)
        self._limbs = np.array(values, dtype=np.float64)[None] if bits < 52 else _limbs(values, bits // _LIMB + 1).T

    def modulo(self, moduli: Sequence[int]) -> Array:
        """One row of residues for each prime."""
        column = np.array(moduli, dtype=np.float64)[:, None]
        weights = np.ones((len(moduli), len(self._limbs)))
        for place in range(1, len(self._limbs)):
            weights[:, place : place + 1] = reduce(weights[:, place - 1 : place] * 2.0**_LIMB, column)
        return reduce(weights @ self._limbs, column)


def _limbs(values: Sequence[int], count: int) -> Array:
    """Digits in base 2^16, lowest first, of which the last carries the sign."""
    raw = b"".join([value.to_bytes(2 * count, "little", signed=True) for value in values])
    digits = np.frombuffer(raw, dtype="<u2").reshape(len(values), count).astype(np.float64)
    digits[:, -1] -= (digits[:, -1] >= 2 ** (_LIMB - 1)) * 2.0**_LIMB
    return digits


def _from_words(digits: NDArray[np.int64]) -> list[Any]:
    """FLINT takes in a machine word far faster than a long Python integer, so short numbers go in by words."""
    digits &= 2**_LIMB - 1
    digits[-1] -= (digits[-1] >> (_LIMB - 1)) << _LIMB
    whole = fmpz_poly()
    for start in reversed(range(0, len(digits), 3)):
        words = sum(row << (_LIMB * place) for place, row in enumerate(digits[start : start + 3]))
        whole = whole * 2 ** (3 * _LIMB) + fmpz_poly(np.asarray(words).tolist())
    found = whole.coeffs()
    return found + [0] * (digits.shape[1] - len(found))


class Basis:
    """Recovers integers smaller than a quarter of the product M of its primes, by the Chinese remainder theorem."""

    def __init__(self, moduli: Sequence[int]) -> None:
        self.moduli, whole = list(moduli), prod(moduli)
        self._column = np.array(moduli, dtype=np.float64)[:, None]
        self._reach = largest_residue(max(moduli, default=0))
        self._parts = [*(whole // p for p in moduli), -whole]
        inverses = [pow(part % p, -1, p) for part, p in zip(self._parts, moduli)]
        self._inverses = reduce(np.array(inverses, dtype=np.float64)[:, None], self._column)

    def _coordinates(self, residues: Array) -> Array:
        """The c with value == c @ parts. The last is the nearest integer to a sum that is within 1/4 of one."""
        weights = _times(np.multiply, self._inverses, residues, self._column, self._reach**2)
        return np.vstack([weights, np.rint((1.0 / self._column).T @ weights)])

    def extend(self, residues: Array, moduli: Sequence[int]) -> Array:
        """The residues of the same integers modulo other primes."""
        table = Integers(self._parts).modulo(moduli)
        column, found = np.array(moduli, dtype=np.float64)[:, None], np.empty((len(moduli), residues.shape[1]))
        # The last coordinate is at most the number of primes, which is less than the largest residue.
        reach = len(self._parts) * self._reach * largest_residue(max(moduli))
        step = max(_LEAST_COLUMNS, _CELLS_IN_CACHE // len(self._parts))
        for start in range(0, residues.shape[1], step):
            coordinates = self._coordinates(residues[:, start : start + step])
            found[:, start : start + step] = _times(np.matmul, table, coordinates, column, reach)
        return found

    @cached_property
    def _digits(self) -> Array:
        return _limbs(self._parts, self._parts[-1].bit_length() // _LIMB + 1).T

    def integers(self, residues: Array) -> list[Any]:
        """The integer that each column of residues stands for."""
        found, size = list[Any](), 2 * len(self._digits)
        step = max(1, _CELLS_AT_ONCE // len(self._digits))
        for start in range(0, residues.shape[1], step):
            digits = (self._digits @ self._coordinates(residues[:, start : start + step])).astype(np.int64)
            for place in range(len(digits) - 1):
                digits[place + 1] += digits[place] >> _LIMB
            if len(digits) <= _SHORT_LIMBS:
                found += _from_words(digits)
                continue
            raw = digits.astype("<u2").T.tobytes()
            found += [int.from_bytes(raw[i : i + size], "little", signed=True) for i in range(0, len(raw), size)]
        return found
