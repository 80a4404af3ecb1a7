"""A small exact linear programme: a vector as a combination of given ones, with weights that are not negative."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from typing import TypeVar

from flint import fmpq, fmpq_mat

from symkernel.deadline import require_time

Row = TypeVar("Row", bound=Hashable)
# A pivot updates the whole inverse of the basis, so the work is counted in its entries.
_MOST_PIVOTS, _MOST_WORK = 400, 500_000


def _usable(columns: Sequence[Mapping[Row, fmpq]], target: Mapping[Row, fmpq]) -> list[int] | None:
    """A column is of no use if no other can cancel one of its entries. Gives None if the target is out of reach."""
    signs = [[(row, value > 0) for row, value in column.items()] for column in columns]
    wanted, kept = {(row, value > 0) for row, value in target.items()}, list(range(len(columns)))
    while True:
        offered = {entry for k in kept for entry in signs[k]}
        if not wanted <= offered:
            return None
        idle = {(row, sign) for row, sign in offered - wanted if (row, not sign) not in offered}
        if not idle:
            return kept
        kept = [k for k in kept if idle.isdisjoint(signs[k])]


def combination(columns: Sequence[Mapping[Row, fmpq]], target: Mapping[Row, fmpq]) -> dict[int, fmpq] | None:
    """The positive weights, by the place of their column. It is the first phase of the revised simplex method."""
    if (kept := _usable(columns, target)) is None:
        return None
    rows = {row: k for k, row in enumerate({row: None for own in (target, *(columns[k] for k in kept)) for row in own})}
    if (size := len(rows)) ** 3 > 2 * _MOST_WORK:
        return None
    entries = [[(rows[row], value) for row, value in columns[k].items()] for k in kept]
    # The basis starts with one artificial column for each row, which None stands for.
    basis: list[int | None] = [None] * size
    values, inverse = [abs(target.get(row, fmpq(0))) for row in rows], fmpq_mat(size, size)
    for row, k in rows.items():
        inverse[k, k] = -1 if target.get(row, 0) < 0 else 1
    for count in range(min(_MOST_PIVOTS, 1 + _MOST_WORK // (size * size + 1))):
        require_time()
        if not any(value for value, own in zip(values, basis) if own is None):
            return {kept[own]: value for value, own in zip(values, basis) if own is not None and value}
        prices = (fmpq_mat(1, size, [int(own is None) for own in basis]) * inverse).entries()
        if (entering := _entering(entries, prices, is_cautious=count > 2 * size)) is None:
            return None
        column = fmpq_mat(size, 1)
        for k, value in entries[entering]:
            column[k, 0] = value
        direction = (inverse * column).entries()
        step, _, leaving = min(
            (values[k] / own, -1 if basis[k] is None else basis[k], k) for k, own in enumerate(direction) if own > 0
        )
        values = [step if k == leaving else value - step * direction[k] for k, value in enumerate(values)]
        shares = [(own - (k == leaving)) / direction[leaving] for k, own in enumerate(direction)]
        inverse -= fmpq_mat(size, 1, shares) * fmpq_mat(1, size, [inverse[leaving, k] for k in range(size)])
        basis[leaving] = entering
    return None


def _entering(
    entries: Sequence[Sequence[tuple[int, fmpq]]], prices: Sequence[fmpq], *, is_cautious: bool
) -> int | None:
    """The column that gains most for its length. Bland's rule, which takes the first that gains, cannot cycle."""
    best, most = None, fmpq(0)
    for k, column in enumerate(entries):
        gain = sum([prices[row] * value for row, value in column], fmpq(0))
        if gain > 0 and (gain := gain / sum([abs(value) for _, value in column], fmpq(0))) > most:
            if is_cautious:
                return k
            best, most = k, gain
    return best
