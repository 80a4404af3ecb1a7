"""The leading minors of a symmetric matrix, by elimination modulo many primes at once.

Each route gives the minors, and the same with their last column replaced by the right side. A proved bound on those
says how many primes recover them.
"""

from __future__ import annotations

from collections.abc import Callable
from itertools import repeat
from math import isqrt, prod
from typing import Any, NamedTuple

import numpy as np
from flint import fmpq

from symkernel.counting import counted
from symkernel.deadline import require_time
from symkernel.exact.matrices.fast.modular import prime_groups, row_norms, whole_entries
from symkernel.exact.matrices.fast.residues import Array, Basis, Integers, prime_bits, primes, primes_beyond, reduce
from symkernel.exact.matrices.fast.units import Units
from symkernel.exact.numbers.costs import require_affordable

Minors = tuple[list[int], list[int]]
_PANEL, _STEPS_AT_ONCE = 16, 32
_CELLS_IN_CACHE, _CELLS_IN_MEMORY = 1 << 16, 1 << 21


class Eliminated(NamedTuple):
    """By prime: the rows as their pivots find them, the pivots' inverses, and the minors from the empty one on."""

    upper: Array
    inverses: Array
    minors: Array

    def outputs(self) -> Array:
        """The minors, and those with the right side, which is the first column after the square. It is not reduced."""
        return np.stack([self.minors[:, 1:], self.minors[:, :-1] * self.upper[:, :, self.upper.shape[1]]], axis=1)


def eliminated(rows: Array, moduli: list[int], p: Array, first: Array) -> Eliminated:
    """In panels, so that most of the work is one matrix product for each. Every minor is multiplied by `first`."""
    size, column = rows.shape[1], p[:, 0, 0]
    upper, inverses, minors = np.zeros(rows.shape), np.zeros((len(p), 1, size)), np.empty((len(p), size + 1))
    minors[:, 0] = first
    for start in range(0, size, _PANEL):
        end = min(start + _PANEL, size)
        panel = rows[:, start:end, start:]
        if start:
            ratios = reduce(upper[:, :start, start:end].transpose(0, 2, 1) * inverses[:, :, :start], p)
            panel = reduce(panel - ratios @ upper[:, :start, start:], p)
        for t in range(start, end):
            ratios = reduce(upper[:, None, start:t, t] * inverses[:, :, start:t], p)
            upper[:, t : t + 1, t:] = reduce(panel[:, None, t - start, t - start :] - ratios @ upper[:, start:t, t:], p)
            # After a pivot of 0 every minor is 0, which marks the prime as unlucky. So any inverse will do for it.
            pivots = upper[:, t, t].astype(np.int64)
            pivots[pivots == 0] = 1
            inverses[:, 0, t] = reduce(np.fromiter(map(pow, pivots.tolist(), repeat(-1), moduli), np.float64), column)
            minors[:, t + 1] = reduce(upper[:, t, t] * minors[:, t], column)
    return Eliminated(upper, inverses, minors)


def _recovered(modulo: Callable[[list[int], Array], Array], bits: int, bound: int, cells: int) -> Minors | None:
    """From the residues by prime, kind and step. None if a minor other than the last seems to vanish."""
    needed = len(primes_beyond(bits, bound)) + 1
    lucky: list[int] = []
    outputs, tried = [], 0
    while prod(lucky) <= 4 * bound:
        moduli = primes(bits, tried + max(needed - len(lucky), 2))[tried:]
        tried += len(moduli)
        for group, p in prime_groups(moduli, cells, _CELLS_IN_MEMORY):
            found = reduce(modulo(moduli[group], p), p)
            # A prime that divides a minor cannot go on. If all do, the minor itself is most likely zero.
            usable = found[:, 0, :-1].all(axis=1)
            if (len(p) > 1 and not usable.any()) or tried > 2 * needed + 8:
                return None
            lucky += [prime for prime, good in zip(moduli[group], np.ravel(usable)) if good]
            outputs.append(found[usable].reshape(-1, found[0].size))
    values = Basis(lucky).integers(np.vstack(outputs))
    return values[: len(values) // 2], values[len(values) // 2 :]


def leading_minors(symmetric: Any, right: Any) -> Minors | None:
    """Those of a matrix of integers, under Hadamard's bound."""
    size, entries, ys = symmetric.nrows(), whole_entries(symmetric), whole_entries(right)
    bound = prod(row_norms(entries, size)) * (1 + sum(map(abs, ys)))
    bits, source = prime_bits(size, bound.bit_length()), Integers(entries + ys)

    def modulo(moduli: list[int], p: Array) -> Array:
        rows = source.modulo(moduli).reshape(-1, size + 1, size).transpose(0, 2, 1)
        return eliminated(rows, moduli, p, np.ones(len(p))).outputs()

    return _recovered(modulo, bits, bound, size * size)


def minor_bound(units: Units, outcomes: list[int], ridges: list[int]) -> int:
    """At least the size of all that `updated_minors` gives, for a semidefinite K = F @ mixing @ F.T.

    The minors D[t] grow, since each pivot is a ridge plus a variance, and so at least 1 + d[t]. The other outputs are
    D[t-1] (y[t] - gamma[t]). The weights that gamma[t] gives the outcomes have a squared norm of at most d[t]. So by
    Cauchy and Schwarz (y[t] - gamma[t])^2 <= (1 + d[t]) |y|^2, and those outputs are at most |y| sqrt(D[t-1] D[t]).
    The last minor is at most the product of the ridges times det(I + K), which is det(I + mixing @ F.T @ F) by
    Sylvester. If mixing is diagonal, that matrix is similar to a definite one with the same diagonal, so Hadamard's
    inequality bounds it.
    """
    mixing, size = units.mixing, len(units.columns)
    if sum(map(bool, mixing.entries())) == sum(bool(mixing[i, i]) for i in range(size)):
        last = prod(1 + mixing[i, i] * sum([entry * entry for entry in own]) for i, own in enumerate(units.columns))
    else:
        system = mixing * units.moments()
        last = (system + system**0).det()
    return int((fmpq(units.lead) * last).ceil()) * prod(ridges) * (isqrt(sum([y * y for y in outcomes])) + 1)


def updated_minors(units: Units, outcomes: list[int], ridges: list[int]) -> Minors | None:
    """Those of `F @ mixing @ F.T + diag(ridges)`, each times the lead, for a semidefinite mixing and positive ridges.

    The steps, at least two, are taken a few at a time. All that the earlier ones leave is a mean and a covariance in
    feature space.
    """
    size, steps, bound = len(units.columns), len(outcomes), minor_bound(units, outcomes, ridges)
    require_affordable(
        "the on-line steps",
        bits=8 * steps * bound.bit_length(),
        word_products=steps * size**2 * bound.bit_length() / 100,
    )
    whole, below = units.mixing.numer_denom()
    data = Integers([entry for own in (*units.columns, outcomes, ridges) for entry in own])
    mixing = Integers(whole_entries(whole))
    # Each sum below has one product for each feature or for each step of a batch, and one more term.
    bits = prime_bits(max(size, _STEPS_AT_ONCE) + 1, max(bound.bit_length(), data.bits, mixing.bits))

    def modulo(moduli: list[int], p: Array) -> Array:
        # A prime that divides a denominator divides the lead too. So all its minors are 0, and it is passed over.
        scalars = [(units.lead % prime, pow(int(below % prime), prime - 2, prime)) for prime in moduli]
        last, inverse = reduce(np.array(scalars, dtype=np.float64), p[:, 0]).T
        state = np.zeros((len(p), size, 1 + size))  # It holds minus the mean, and then the covariance.
        state[:, :, 1:] = reduce(mixing.modulo(moduli).reshape(-1, size, size) * inverse[:, None, None], p)
        residues, found = data.modulo(moduli).reshape(len(p), size + 2, steps), []
        for start in counted(range(0, steps, _STEPS_AT_ONCE), "groups of steps"):
            require_time()
            batch = residues[:, :, start : start + _STEPS_AT_ONCE]
            done = eliminated(_system(batch, state, moduli), moduli, p, last)
            found.append(done.outputs())
            last = done.minors[:, -1]
            if start + _STEPS_AT_ONCE < steps:
                _update(state, done, moduli)
        return np.concatenate(found, axis=2)

    return _recovered(modulo, bits, bound, size * max(size, _STEPS_AT_ONCE, steps // 4))


def _system(batch: Array, state: Array, moduli: list[int]) -> Array:
    """For a batch of steps: their covariance plus the ridges, their errors, and their covariance with the features."""
    features, outcomes, ridges = batch[:, :-2], batch[:, -2], batch[:, -1:]
    size, count = features.shape[1:]
    rows = np.empty((len(moduli), count, count + 1 + size))
    for few, p in prime_groups(moduli, size * size, _CELLS_IN_CACHE):
        right = features[few].transpose(0, 2, 1) @ state[few]
        right[:, :, 0] += outcomes[few]
        rows[few, :, count:] = reduce(right, p)
        rows[few, :, :count] = reduce(right[:, :, 1:] @ features[few] + np.eye(count) * ridges[few], p)
    return rows


def _update(state: Array, done: Eliminated, moduli: list[int]) -> None:
    """Take the batch's share out of the state, a few primes at a time so that the work stays in the cache."""
    count = done.upper.shape[1]
    for few, p in prime_groups(moduli, state[0].size, _CELLS_IN_CACHE):
        gains = reduce(done.upper[few, :, count + 1 :] * done.inverses[few, 0, :, None], p)
        state[few] -= gains.transpose(0, 2, 1) @ done.upper[few, :, count:]
        reduce(state[few], p)
