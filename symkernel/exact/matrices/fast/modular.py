"""The recurrences of `sequential` for large integer matrices: modulo primes, and for all steps at once.

The coefficient of λ^(n-j) in every step's polynomials needs only higher coefficients, so the work goes level by level
in j, and a level is one matrix product. A proved bound on the results says how many primes recover them.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import accumulate, chain, pairwise
from math import isqrt
from operator import mul
from typing import Any

import numpy as np
from flint import fmpq, fmpq_poly

from symkernel.counting import counted
from symkernel.deadline import require_time
from symkernel.exact.matrices.fast.packed import Packed, packed
from symkernel.exact.matrices.fast.residues import Array, Basis, Integers, prime_bits, primes_beyond, reduce
from symkernel.exact.matrices.fast.units import Units
from symkernel.exact.numbers.costs import longest_entry, require_affordable, require_characteristic

_STAGES = 10
_BLOCK = 8
_BAND = 20
_CELLS_IN_CACHE = 1 << 16


def whole_entries(integers: Any) -> list[int]:
    return list(map(int, integers.entries()))


def row_norms(entries: list[int], size: int) -> list[int]:
    return [isqrt(sum([e * e for e in entries[i : i + size]])) + 1 for i in range(0, size * size, size)]


def _minor_bounds(norms: list[int]) -> list[int]:
    """Entry j bounds a sum of minors of order j or less that takes each set of rows at most once."""
    sums = [1]
    for norm in norms:
        sums = [same + norm * lower for same, lower in zip([*sums, 0], [0, *sums])]
    return list(accumulate(sums, max))


def prime_groups(moduli: Sequence[int], cells: int, budget: int) -> Iterator[tuple[slice, Array]]:
    """A few primes at a time, each group with its primes shaped to broadcast over matrices."""
    step = max(1, budget // cells)
    for start in counted(range(0, len(moduli), step), "groups of primes"):
        require_time()
        yield slice(start, start + step), np.array(moduli[start : start + step], dtype=np.float64)[:, None, None]


def _sums_before(values: Array, p: Array) -> Array:
    """For each step, the reduced sum over the earlier steps, of products that need not be reduced.

    The last axis holds step `block * _BLOCK + i` in the place `(i, block)`, so that most additions are of whole rows.
    """
    rows = values.reshape(*values.shape[:-1], _BLOCK, -1)
    sums = np.empty(rows.shape)
    totals = reduce(rows.sum(axis=-2), p)
    sums[..., 0, :] = np.cumsum(totals, axis=-1) - totals
    for i in range(1, _BLOCK):
        np.add(sums[..., i - 1, :], rows[..., i - 1, :], out=sums[..., i, :])
    return reduce(sums.reshape(values.shape), p)


def bordered_polynomials(gram: Any, outcomes: Any) -> tuple[list[fmpq_poly], list[fmpq_poly]]:
    """As in `sequential`. Early levels hold short numbers, so primes are added in stages as the numbers grow."""
    size, entries, ys = gram.nrows(), whole_entries(gram), whole_entries(outcomes)
    bounds = [bound * (1 + sum(map(abs, ys))) for bound in _minor_bounds(row_norms(entries, size))]
    reach = max(sum(map(abs, row)) for row in (ys, *(entries[i : i + size] for i in range(0, size * size, size))))
    bits, source = prime_bits(size, bounds[-1].bit_length(), reach), Integers([-value for value in entries + ys])
    determinants: list[list[int]] = [[1] for _ in range(size + 1)]
    numerators: list[list[int]] = [[] for _ in range(size)]
    basis, state = None, np.empty(0)
    for first, last in pairwise(sorted({size * stage // _STAGES for stage in range(_STAGES + 1)})):
        moduli = primes_beyond(bits, bounds[last])
        if basis is None:
            state = np.tile(np.eye(size).ravel(), (len(moduli), 1))
        elif len(moduli) > len(state):
            state = np.vstack([state, basis.extend(state, moduli[len(state) :])])
        basis = Basis(moduli)
        state, found = _bordered_levels(source, state, moduli, size, range(first, last))
        values = iter(basis.integers(found))
        for level in range(first, last):
            for target in (*numerators[level + 1 :], *determinants[level + 1 :]):
                target.append(next(values))
    return [fmpq_poly(c[::-1]) for c in determinants], [fmpq_poly(c[::-1]) for c in numerators]


def _bordered_levels(
    source: Integers, state: Array, moduli: list[int], size: int, levels: range
) -> tuple[Array, Array]:
    """At level j, the row of step t >= j holds minus the coefficient of `adj(K_t + λI) @ k_t`, and then in place t
    the coefficient of D[t]. Times -K, it gives its own successor, and in place t what D[t + 1] has less than D[t].
    """
    below = np.tri(size, k=-1)
    bands = [range(max(start, levels[0]), min(start + _BAND, size)) for start in range(0, size, _BAND)]
    kept = np.zeros((len(moduli), size - levels.stop, size))
    found = np.zeros((len(moduli), len(levels), 2, size + 1))
    for group, p in prime_groups(moduli, _BAND * size, _CELLS_IN_CACHE):
        # Small entries are their own residues, and then one product serves the whole group of primes.
        is_shared = source.bits + 1 < moduli[-1].bit_length()
        data = source.modulo(moduli[:1] if is_shared else moduli[group]).reshape(-1, size + 1, size)
        before = state[group].reshape(len(p), -1, size)
        # Step t needs only the first t + 1 rows and columns, so steps go in bands, each with a corner of its own.
        for band in filter(None, bands):
            first, end = band.start, band.stop
            rows = before[:, first - levels[0] : end - levels[0], :end]
            for level, (numerators, following) in zip(range(levels[0], end), found[group].transpose(1, 2, 0, 3)):
                images = reduce((rows.reshape(len(data), -1, end) @ data[:, :end, :end]).reshape(rows.shape), p)
                running = following[:, first, None] - np.cumsum(np.diagonal(images, first, 1, 2), axis=1)
                following[:, first + 1 : end + 1] = reduce(running, p[:, 0])
                images *= below[first:end, :end]
                numerators[:, first:end] = (images @ data[:, size, :end, None])[:, :, 0]
                images.reshape(len(p), -1)[:, first :: end + 1] = following[:, first:end]
                rows, first = (images[:, 1:], first + 1) if first == level else (images, first)
            if first < end:
                kept[group, first - levels.stop : end - levels.stop, :end] = rows
    outputs = [found[:, place, side, level + 1 : size + side] for place, level in enumerate(levels) for side in (0, 1)]
    return kept.reshape(len(moduli), -1), reduce(np.hstack(outputs), np.array(moduli, dtype=np.float64)[:, None])


def updated_polynomials(units: Units, outcomes: Any) -> tuple[Packed, Packed]:
    """As in `sequential`, for features in their units with a semidefinite mixing, and whole outcomes."""
    steps, size, ys = len(units.columns[0]), len(units.columns), whole_entries(outcomes)
    weights, denominator = units.mixing.numer_denom()
    source, mixing = Integers([*chain(*units.columns), *ys]), Integers([*whole_entries(weights), units.lead])
    require_characteristic(size, 2 * max(max(map(abs, f)) for f in units.columns).bit_length() + longest_entry(weights))
    # Each coefficient of D[t] grows with t, and by Cauchy and Schwarz one of N[t] is at most |y| times as large.
    # N[t] is a difference of two determinants like D[t], so the lead makes it whole too.
    bounds = [int(c.p) for c in ((-units.mixing * units.moments()).charpoly() * units.lead).coeffs()]
    length = isqrt(sum(map(mul, ys, ys))) + 1
    largest = max(bounds) * length
    bits = prime_bits(max(size + 1, _BLOCK), max(largest.bit_length(), source.bits, mixing.bits))
    # The denominator of the mixing divides the lead, so it has an inverse modulo each of these primes.
    moduli, blocks = primes_beyond(bits, largest, avoiding=units.lead), steps // _BLOCK + 1
    held = 64 * steps * size * max(2 * len(moduli), 3 * size)
    require_affordable("the on-line steps", bits=held, word_products=len(moduli) * steps * size**3)
    determinants, numerators = np.empty((len(moduli), size + 1, steps + 1)), np.empty((len(moduli), size, steps))
    for group, p in prime_groups(moduli, steps * size * size, _CELLS_IN_CACHE):
        data = np.zeros((len(p), size + 1, blocks * _BLOCK))
        data[..., :steps] = source.modulo(moduli[group]).reshape(len(p), -1, steps)
        data = _transposed(data, _BLOCK)
        f, y = data[:, :-1], data[:, -1:]
        sigma, lead = np.split(mixing.modulo(moduli[group])[..., None], [-1], axis=1)
        inverse = reduce(np.array([float(pow(int(denominator), -1, q)) for q in moduli[group]])[:, None, None], p)
        g = reduce(reduce(sigma * inverse, p).reshape(-1, size, size) @ f, p)
        vectors, determinants[group, size:] = reduce(g * lead, p), lead
        moments, covariances = _sums_before(f * y, p), _sums_before(g[:, :, None] * f[:, None], p[..., None])
        for power in reversed(range(size)):
            coefficient = _sums_before(reduce(np.einsum("pit,pit->pt", f, vectors), p[:, 0]), p[:, 0])
            top = reduce(np.einsum("pit,pit->pt", moments, vectors), p[:, 0])
            determinants[group, power] = _transposed(coefficient, blocks)[:, : steps + 1]
            numerators[group, power] = _transposed(top, blocks)[:, :steps]
            if power:
                vectors = reduce(g * coefficient[:, None] - np.einsum("pijt,pjt->pit", covariances, vectors), p)
    scale = fmpq(1, units.lead)
    tops = [bound * length for bound in bounds[:-1]]
    return packed(determinants, moduli, bounds, scale), packed(numerators, moduli, tops, scale)


def _transposed(values: Array, width: int) -> Array:
    """The last axis, read as rows of this width, and written out column by column."""
    return np.swapaxes(values.reshape(*values.shape[:-1], -1, width), -1, -2).reshape(values.shape)
