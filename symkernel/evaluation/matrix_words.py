"""The words that build matrices from parts, and those for their definiteness and eigenvalues."""

from __future__ import annotations

from flint import fmpq

from symkernel import limits
from symkernel.errors import InputError, UndefinedError
from symkernel.evaluation.evaluator import Evaluator
from symkernel.evaluation.indexing import whole_number
from symkernel.evaluation.operators import Value, as_matrix, collapsed
from symkernel.exact.matrices.matrix import DiagonalMatrix, column
from symkernel.language.building import size_named_by
from symkernel.language.definitions import define
from symkernel.language.operators import Marks, Parts, square_side
from symkernel.language.sizes import Shape, Sizes
from symkernel.language.sorts import EVERY_SIZE, TRUTH, Sort, matrix_sort
from symkernel.language.words import CLAIM


def _fixed_shape(sizes: Sizes, sort: Sort, name: str) -> Shape:
    """The shape of an argument whose size nothing else could fix."""
    if EVERY_SIZE in (shape := sizes.shape(sort)):
        raise InputError(f"nothing fixes the size of I in {name}. For the identity of size m, write diag(ones(m)).")
    return shape


def _of_pd(sizes: Sizes, parts: Parts, marks: Marks) -> Sort:
    if parts[0].sort.kind == "kernel":
        raise InputError("pd takes a matrix, not a kernel. Write psd(K), or pd(G) for its Gram matrix.")
    square_side(sizes, parts[0].sort, "pd needs a square matrix, and this one is {}.")
    return TRUTH


def _is_definite(evaluator: Evaluator, value: Value) -> bool:
    answer = (matrix := as_matrix(value)).is_definite()
    noted = getattr(evaluator, "noted", None)
    return answer if noted is None else bool(noted("pd", matrix, answer))


def _of_ones(sizes: Sizes, parts: Parts, marks: Marks) -> Sort:
    sizes.number(parts[0].sort, "the length of ones")
    count = size_named_by(parts[0])
    return matrix_sort(None if isinstance(count, int) and count < 0 else count, 1)


def _ones(_: Evaluator, length: Value) -> Value:
    if (count := whole_number(length, "the length of ones")) < 0:
        raise UndefinedError("a column cannot have a negative length")
    limits.require(count, limits.SEQUENCE_LENGTH, "the length of ones")
    return collapsed(column([fmpq(1)] * count))


def _of_diag(sizes: Sizes, parts: Parts, marks: Marks) -> Sort:
    sort = parts[0].sort
    rows, columns = _fixed_shape(sizes, sort, "diag")
    if columns == 1 or (sizes.value(columns) == 1 and rows != columns):
        return matrix_sort(rows, rows).marked(sort.of_x)
    if columns is None:
        return matrix_sort(rows, None).marked(sort.of_x)  # Only evaluation can tell a column from a square.
    side = square_side(sizes, sort, "diag needs a column or a square matrix, and this one is {}.")
    return matrix_sort(side, 1).marked(sort.of_x)


def _diag(_: Evaluator, value: Value) -> Value:
    """The two meanings agree on a 1×1 matrix, which is the only square column."""
    if (matrix := as_matrix(value)).size[1] == 1:
        return collapsed(DiagonalMatrix(matrix.dense))
    return collapsed(matrix.diagonal())


define(
    "pd(M)",
    "The matrix is symmetric and positive definite",
    _of_pd,
    compute=_is_definite,
    needs=CLAIM,
    gloss="$pd(M)$ says that $M$ is symmetric and positive definite",
)
define("ones(m)", "A column of `m` ones", _of_ones, compute=_ones, gloss="a column of $m$ ones")
define(
    "diag(M)",
    "The diagonal of a square matrix, as a column. Of a column, the matrix with that diagonal",
    _of_diag,
    compute=_diag,
    gloss="",
)
