"""The recurrences of `sequential` for large integer matrices: modulo primes, and for all steps at once.

The coefficient of λ^(n-j) in every step's polynomials needs only higher coefficients, so the work goes level by level
in j, and a level is one matrix product. A proved bound on the results says how many primes recover them.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import accumulate, islice, pairwise
from math import isqrt
from operator import mul
from typing import Any

import numpy as np
from flint import fmpq_poly

from symkernel.deadline import require_time
from symkernel.exact.matrices.fast.residues import Array, Basis, Integers, prime_bits, primes_beyond, reduce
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
    for start in range(0, len(moduli), step):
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


def updated_polynomials(features: Any, sigma: Any, outcomes: Any) -> tuple[list[fmpq_poly], list[fmpq_poly]]:
    """As in `sequential`, for `K = features @ sigma @ features.T` with a semidefinite sigma."""
    steps, size = features.nrows(), features.ncols()
    fs, weights, ys = whole_entries(features.transpose()), whole_entries(sigma), whole_entries(outcomes)
    require_characteristic(size, 2 * longest_entry(features) + longest_entry(sigma))
    # Each coefficient of D[t] grows with t, and by Cauchy and Schwarz one of N[t] is at most |y| times as large.
    last = (-sigma * (features.transpose() * features)).charpoly().coeffs()[::-1]
    length = isqrt(sum(map(mul, ys, ys))) + 1
    bounds = list(accumulate((int(coefficient) * length for coefficient in last), max))
    source, mixing = Integers(fs + ys), Integers(weights)
    bits = prime_bits(max(size, _BLOCK), max(bounds[-1].bit_length(), source.bits, mixing.bits))
    moduli, blocks = primes_beyond(bits, bounds[-1]), steps // _BLOCK + 1
    held = 64 * steps * size * max(2 * len(moduli), 3 * size)
    require_affordable("the on-line steps", bits=held, word_products=len(moduli) * steps * size**3)
    found = np.empty((size, len(moduli), 2, blocks * _BLOCK))
    for group, p in prime_groups(moduli, steps * size * size, _CELLS_IN_CACHE):
        data = np.zeros((len(p), size + 1, blocks * _BLOCK))
        data[..., :steps] = source.modulo(moduli[group]).reshape(len(p), -1, steps)
        data = _transposed(data, _BLOCK)
        f, y = data[:, :-1], data[:, -1:]
        vectors = g = reduce(mixing.modulo(moduli[group]).reshape(-1, size, size) @ f, p)
        moments, covariances = _sums_before(f * y, p), _sums_before(g[:, :, None] * f[:, None], p[..., None])
        for level in range(size):
            coefficient = _sums_before(reduce(np.einsum("pit,pit->pt", f, vectors), p[:, 0]), p[:, 0])
            found[level, group, 0] = coefficient
            found[level, group, 1] = reduce(np.einsum("pit,pit->pt", moments, vectors), p[:, 0])
            if level + 1 < size:
                vectors = reduce(g * coefficient[:, None] - np.einsum("pijt,pjt->pit", covariances, vectors), p)
    levels = []
    for residues, bound in zip(found, bounds[1:]):
        require_time()
        basis = Basis(primes_beyond(bits, bound))
        in_order = _transposed(residues[: len(basis.moduli)], blocks)[..., : steps + 1]
        levels.append(basis.integers(in_order.reshape(len(in_order), -1)))
    rows = zip(*levels[::-1])
    return [fmpq_poly([*row, 1]) for row in islice(rows, steps + 1)], [fmpq_poly([*row]) for row in islice(rows, steps)]


def _transposed(values: Array, width: int) -> Array:
    """The last axis, read as rows of this width, and written out column by column."""
    return np.swapaxes(values.reshape(*values.shape[:-1], -1, width), -1, -2).reshape(values.shape)
