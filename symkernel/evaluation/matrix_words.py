"""The words that build matrices from parts, and those for their definiteness and eigenvalues."""

from __future__ import annotations

from flint import fmpq

from symkernel import limits
from symkernel.errors import InputError, UndefinedError
from symkernel.evaluation.evaluator import Evaluator
from symkernel.evaluation.indexing import whole_number
from symkernel.evaluation.operators import Value, as_matrix, collapsed
from symkernel.exact.matrices import assembly
from symkernel.exact.matrices.lazy import LazyMatrix
from symkernel.exact.matrices.matrix import DiagonalMatrix, column
from symkernel.exact.matrices.spectrum import eigenvalues
from symkernel.language.building import size_named_by
from symkernel.language.definitions import define
from symkernel.language.operators import Marks, Parts, square_side
from symkernel.language.sizes import Shape, Sizes, narrower
from symkernel.language.sorts import EVERY_SIZE, MIXED, NUMBER, TRUTH, Size, Sort, list_sort, matrix_sort
from symkernel.language.terms import Term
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
    return Sort("matrix", None if isinstance(count, int) and count < 0 else count, 1)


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
    if sort.kind == "mixed":
        return MIXED
    side = square_side(sizes, sort, "diag needs a column or a square matrix, and this one is {}.")
    return Sort("matrix", side, 1).marked(sort.of_x)


def _diag(evaluator: Evaluator, term: Term) -> Value:
    """The two meanings agree on a 1×1 matrix. A matrix whose computed width happens to be 1 is not a column."""
    matrix, sort = as_matrix(evaluator.value(term.parts[0])), term.parts[0].sort
    if matrix.size[1] == 1 and not (sort.kind == "matrix" and sort.columns is None):
        return collapsed(DiagonalMatrix(matrix.dense))
    return collapsed(matrix.diagonal())


def _of_hadamard(sizes: Sizes, parts: Parts, marks: Marks) -> Sort:
    first, second = (sizes.shape(part.sort) for part in parts)
    if EVERY_SIZE in first or EVERY_SIZE in second:
        other = parts[1 if EVERY_SIZE in first else 0].sort
        _fixed_shape(sizes, other, "hadamard")
        square_side(sizes, other, "hadamard with I needs a square matrix, and this one is {}.")
    if not all(map(sizes.fit, first, second)):
        raise InputError(f"hadamard needs matrices of one size, not {sizes.text(first)} and {sizes.text(second)}.")
    rows, columns = map(narrower, first, second)
    return Sort("matrix", rows, columns).marked(any(part.sort.of_x for part in parts))


def _hadamard(_: Evaluator, left: Value, right: Value) -> Value:
    first, second = as_matrix(left), as_matrix(right)
    if first.shape and second.shape and first.shape != second.shape:
        shapes = " and ".join("{}×{}".format(*side.size) for side in (first, second))
        raise InputError(f"hadamard needs matrices of one size, not {shapes}.")
    if not (first.is_plainly_diagonal or second.is_plainly_diagonal):
        return collapsed(assembly.hadamard(first.dense, second.dense))
    diagonals = (LazyMatrix(first.shape or second.shape, side.terms).diagonal() for side in (first, second))
    return collapsed(DiagonalMatrix(assembly.hadamard(*diagonals)))


def _of_kron(sizes: Sizes, parts: Parts, marks: Marks) -> Sort:
    def times(first: Size, second: Size) -> Size:
        if isinstance(first, int) and isinstance(second, int):
            return first * second
        return second if first == 1 else first if second == 1 else None

    rows, columns = map(times, *(_fixed_shape(sizes, part.sort, "kron") for part in parts))
    return Sort("matrix", rows, columns).marked(any(part.sort.of_x for part in parts))


def _of_eig(sizes: Sizes, parts: Parts, marks: Marks) -> Sort:
    _fixed_shape(sizes, parts[0].sort, "eig")
    return list_sort(NUMBER, square_side(sizes, parts[0].sort, "eig needs a square matrix, and this one is {}."))


define(
    "pd(M)",
    "The matrix is symmetric and positive definite",
    _of_pd,
    compute=_is_definite,
    needs=CLAIM,
    layout="definite",
    gloss="",
)
define("ones(m)", "A column of `m` ones", _of_ones, compute=_ones, layout="ones", gloss="a column of $m$ ones")
define(
    "diag(M)",
    "The diagonal of a square matrix, as a column. Of a column, the matrix with that diagonal",
    _of_diag,
    evaluate=_diag,
    symbol=r"\operatorname{diag}",
    gloss="",
)
define(
    "hadamard(A, B)",
    "The product entry by entry",
    _of_hadamard,
    compute=_hadamard,
    symbol=r"\circ",
    layout="infix",
    gloss="the product entry by entry",
)
define(
    "kron(A, B)",
    "The Kronecker product",
    _of_kron,
    compute=lambda _, left, right: collapsed(assembly.kronecker(as_matrix(left).dense, as_matrix(right).dense)),
    symbol=r"\otimes",
    layout="infix",
    gloss="the Kronecker product",
)
define(
    "eig(M)",
    "The list of the eigenvalues of a symmetric matrix, ascending, with repeats",
    _of_eig,
    compute=lambda _, m: eigenvalues(as_matrix(m)),
    symbol=r"\lambda",
    spare=r"\mu for the eigenvalues",
    layout="eigenvalues",
    gloss="the list of the eigenvalues of $M$, in ascending order",
)
