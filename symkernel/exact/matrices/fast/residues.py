"""Integers as residues modulo primes, held in float64 so that BLAS can multiply them.

Nothing is rounded. A reduced residue is at most p/2 + 2 in size, and the primes are chosen so small that every sum
of products that we form stays below 2^53, where float64 arithmetic on integers is exact in any order.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from math import prod
from typing import Any, TypeAlias

import numpy as np
from flint import fmpz, fmpz_poly
from numpy.typing import NDArray

from symkernel import limits

Array: TypeAlias = NDArray[np.float64]
_LIMB, _HALF = 16, 15
_LARGEST_PRIME_BITS = 30
_MOST_BITS = 500_000  # keeps the sums over limbs and over primes below 2^52, with primes to spare
_SHORT_LIMBS = 12
_CELLS_AT_ONCE = 1 << 21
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


def _halves(residues: Array) -> tuple[Array, Array]:
    """high * 2^15 + low, each of at most 2^14 or so, for products that would otherwise be too long."""
    high = np.rint(residues * 2.0**-_HALF)
    return high, residues - high * 2.0**_HALF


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
        self._parts = [*(whole // p for p in moduli), -whole]
        inverses = [pow(part % p, -1, p) for part, p in zip(self._parts, moduli)]
        self._inverses = reduce(np.array(inverses, dtype=np.float64)[:, None], self._column)

    def _coordinates(self, residues: Array) -> Array:
        """The c with value == c @ parts. The last is the nearest integer to a sum that is within 1/4 of one."""
        high, low = _halves(self._inverses)
        weights = reduce(reduce(residues * high, self._column) * 2.0**_HALF + residues * low, self._column)
        return np.vstack([weights, np.rint((1.0 / self._column).T @ weights)])

    def extend(self, residues: Array, moduli: Sequence[int]) -> Array:
        """The residues of the same integers modulo other primes."""
        table = Integers(self._parts).modulo(moduli)
        column, coordinates = np.array(moduli, dtype=np.float64)[:, None], self._coordinates(residues)
        high, low = _halves(table)
        return reduce(reduce(high @ coordinates, column) * 2.0**_HALF + low @ coordinates, column)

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
