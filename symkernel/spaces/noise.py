"""A ridge with one positive entry for each point. It is held as a column, where one ridge for all is a scalar."""

from __future__ import annotations

from symkernel.errors import UndefinedError
from symkernel.exact.matrices.matrix import DiagonalMatrix, Matrix, column, matrix
from symkernel.exact.numbers.case import POSITIVE
from symkernel.exact.numbers.quotient import ONE, Scalar
from symkernel.exact.numbers.scalars import divide, holds


def ridge_column(entries: list[Scalar]) -> Matrix:
    """The column of these entries. It is undefined unless they are all positive."""
    for place, entry in enumerate(entries, start=1):
        if not holds(entry, POSITIVE):
            raise UndefinedError(f"entry {place} of the ridge is not positive")
    return column(entries)


def precisions(ridges: Matrix) -> Matrix:
    """`inv(diag(ridges))`. With the rows of a system scaled by it, the ridge is 1 and a low rank stays low."""
    return DiagonalMatrix(column([divide(ONE, entry) for entry in ridges.entries]))


def plus_diagonal(square: Matrix, diagonal: list[Scalar]) -> Matrix:
    """`square + diag(diagonal)`."""
    entries, step = list(square.entries), square.width + 1
    entries[::step] = [entry + own for entry, own in zip(entries[::step], diagonal)]
    return matrix(*square.shape, entries)
