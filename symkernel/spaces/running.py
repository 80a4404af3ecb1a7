"""Sums over the first rows of a matrix, for loops that ask for one prefix after another, or leave out each row."""

from __future__ import annotations

from functools import cached_property

from symkernel.exact.matrices.matrix import Matrix


class RunningProduct:
    """`left[:t].T @ right[:t]` for rational matrices. Each costs only the rows between it and the one before."""

    def __init__(self, left: Matrix, right: Matrix) -> None:
        self._left, self._right = left, right
        self._last = 0, self._over(range(0))

    def _over(self, rows: range) -> Matrix:
        return self._left.select(rows).transposed() @ self._right.select(rows)

    @cached_property
    def _whole(self) -> Matrix:
        return self._left.transposed() @ self._right

    def without(self, place: int) -> Matrix:
        """The product over all the other rows, by a downdate of rank one."""
        return self._whole - self._over(range(place, place + 1))

    def up_to(self, count: int) -> Matrix:
        place, product = self._last
        if count > place:
            product = product + self._over(range(place, count))
        elif count < place:
            product = product - self._over(range(count, place)) if place < 2 * count else self._over(range(count))
        self._last = count, product
        return product
