"""Matrices that are put together from others: by blocks, entry by entry, and by Kronecker's product."""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence

from flint import fmpq

from symkernel.deadline import require_time
from symkernel.exact.matrices.matrix import (
    DiagonalMatrix,
    Matrix,
    RationalMatrix,
    column,
    from_rows,
    matrix,
    require_cells,
)
from symkernel.exact.numbers.costs import require_affordable
from symkernel.exact.numbers.quotient import Scalar


def from_blocks(blocks: Sequence[Sequence[Matrix]]) -> Matrix:
    """The matrix with these rows of blocks, whose sizes must fit."""
    width = sum(block.width for block in blocks[0])
    require_cells(sum(band[0].height for band in blocks), width)
    rows = [[entry for part in parts for entry in part] for band in blocks for parts in zip(*map(Matrix.rows, band))]
    return from_rows(rows, width)


class _Products:
    """Multiplies each pair of objects once, so that symmetric matrices of balls give one that is plainly symmetric."""

    def __init__(self) -> None:
        self._known: dict[tuple[object, object], Scalar] = {}

    def __call__(self, left: Scalar, right: Scalar) -> Scalar:
        key = _identity(left), _identity(right)
        if key not in self._known:
            self._known[key] = left * right
        return self._known[key]


def _identity(value: Scalar) -> object:
    return (value.p, value.q) if type(value) is fmpq else id(value)


def _multiplier(left: Matrix, right: Matrix, cells: int) -> Callable[[Scalar, Scalar], Scalar]:
    if type(left) is RationalMatrix and type(right) is RationalMatrix:
        require_affordable("a matrix", bits=cells * (left.bits + right.bits))
        return operator.mul
    return _Products()


def hadamard(left: Matrix, right: Matrix) -> Matrix:
    """The product entry by entry of two matrices of one size."""
    times = _multiplier(left, right, left.height * left.width)
    return matrix(left.height, left.width, map(times, left.entries, right.entries))


def kronecker(left: Matrix, right: Matrix) -> Matrix:
    """The matrix whose blocks are `right` times each entry of `left`."""
    if type(left) is type(right) is DiagonalMatrix:
        return DiagonalMatrix(kronecker(column(left.diagonal()), column(right.diagonal())))
    height, width = left.height * right.height, left.width * right.width
    require_cells(height, width)
    times, inner, entries = _multiplier(left, right, height * width), right.rows(), list[Scalar]()
    for outer in left.rows():
        require_time()
        entries += [times(u, v) for row in inner for u in outer for v in row]
    return matrix(height, width, entries)
