"""Exact solves of many principal subsystems of one rational `A + s*I`, for a symmetric semidefinite A and s > 0.

One elimination modulo primes proposes all the solutions, and nothing rests on it. Each is put back into the
subsystem's own equations, in exact arithmetic, and a definite system has no other solution.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce as folded
from itertools import accumulate
from typing import Any

import numpy as np
from flint import fmpq, fmpz, fmpz_mat

from symkernel.deadline import require_time
from symkernel.exact.matrices.fast.minors import eliminated
from symkernel.exact.matrices.fast.modular import prime_groups, row_norms, whole_entries
from symkernel.exact.matrices.fast.residues import Array, Basis, Integers, prime_bits, primes, reduce
from symkernel.exact.matrices.matrix import Matrix, RationalMatrix, principal_product

_MOST_CELLS, _CELLS_AT_ONCE = 1 << 25, 1 << 20
_MOST_BITS = 100_000
_SPARE_BITS = 256  # for a right side that is longer than a row, and for primes that divide a minor
_BASES = 12


class ExactPrincipalSystems:
    """The `places` of a subsystem are distinct, in any order, and leave out at most one row before the last of them."""

    def __init__(self, base: Matrix, shift: fmpq) -> None:
        system = base.shifted(shift)
        assert type(system) is RationalMatrix
        self._system, size, entries = system, system.height, whole_entries(system.integers)
        # By Hadamard, these are about the lengths of the leading minors.
        self._lengths = list(accumulate(int(norm).bit_length() for norm in row_norms(entries, size)))
        self._moduli: list[int] = []
        self._bases: dict[int, Basis] = {}
        length = self._lengths[-1] + system.bits + _SPARE_BITS
        self._bits = prime_bits(size, min(length, _MOST_BITS))
        count = length // (self._bits - 1) + 1
        if length <= _MOST_BITS and count * size**2 <= _MOST_CELLS:
            self._factorise(Integers(entries), primes(self._bits, count))

    def _factorise(self, source: Integers, moduli: list[int]) -> None:
        """Beside the identity, elimination leaves the W with `inv(system) == W.T @ inv(pivots) @ W`, by prime."""
        size = self._system.height
        self._factor = np.empty((len(moduli), size, size))
        self._inverses, self._minors = np.empty((len(moduli), 1, size)), np.empty((len(moduli), size + 1))
        for group, p in prime_groups(moduli, size * size, _CELLS_AT_ONCE):
            require_time()
            rows = source.modulo(moduli[group]).reshape(-1, size, size)
            rows = np.concatenate([rows, np.broadcast_to(np.eye(size), rows.shape)], axis=2)
            done = eliminated(rows, moduli[group], p, np.ones(len(p)))
            lucky = np.flatnonzero(done.minors[:, -1])
            kept = slice(len(self._moduli), len(self._moduli) + len(lucky))
            self._factor[kept], self._inverses[kept] = done.upper[lucky, :, size:], done.inverses[lucky]
            self._minors[kept] = done.minors[lucky]
            self._moduli += [moduli[group][place] for place in lucky]

    def solve(self, places: Sequence[int], right: Matrix) -> Matrix | None:
        """`inv(A[places, places] + s*I) @ right` for one column, or None if these factors do not give it."""
        end = max(places) + 1
        if type(right) is not RationalMatrix or end > len(places) + 1:
            return None
        count = (self._lengths[end - 1] + right.bits + end.bit_length() + 2) // (self._bits - 1) + 1
        if count > len(self._moduli):
            return None
        count += (len(self._moduli) - count) % (len(self._moduli) // _BASES + 1)  # so that few bases are built
        if count not in self._bases:
            self._bases[count] = Basis(self._moduli[:count])
        found = list(map(fmpz, self._bases[count].integers(self._by_cramer(places, right.integers, count))))
        if found[-1] <= 0:
            return None
        common = folded(fmpz.gcd, found)
        *above, below = (entry // common for entry in found)
        numerators = fmpz_mat(len(places), 1, above)
        if principal_product(self._system.integers, places, numerators) != right.integers * below:
            return None
        return RationalMatrix(numerators, below).scaled(fmpq(self._system.denominator, right.denominator))

    def _by_cramer(self, places: Sequence[int], right: Any, count: int) -> Array:
        """Modulo the first primes: the numerators of Cramer's rule, and then the determinant."""
        moduli, end = self._moduli[:count], max(places) + 1
        p, missing = np.array(moduli, dtype=np.float64)[:, None], list(set(range(end)) - set(places))
        sides = np.zeros((count, 1 + len(missing), end))
        sides[:, 0, places] = Integers(whole_entries(right)).modulo(moduli)
        sides[:, -1, missing] = 1
        factor, each = self._factor[:count, :end, :end], p[:, None]
        half = reduce(reduce(sides @ factor.transpose(0, 2, 1), each) * self._inverses[:count, :, :end], each)
        solved = reduce(half @ factor, each)
        values, scale = solved[:, 0], np.ones((count, 1))
        if missing:
            # A multiple of the inverse's column for the missing row cancels the unknown of that row.
            scale = solved[:, 1, missing]
            values = reduce(reduce(values * scale, p) - solved[:, 1] * values[:, missing], p)
        return reduce(np.hstack([values[:, places], scale]) * self._minors[:count, end : end + 1], p)
