"""Arithmetic on every kind of value that a formula can have: scalars, matrices, lists and functions."""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce
from typing import Any, TypeAlias

from flint import arb, fmpq

from symkernel.errors import InputError, UndecidedError
from symkernel.evaluation.function import Function
from symkernel.exact.matrices.lazy import IDENTITY, LazyMatrix
from symkernel.exact.matrices.matrix import Matrix, column, from_rows, inner_product
from symkernel.exact.matrices.powers import dense_power
from symkernel.exact.numbers import scalars
from symkernel.exact.numbers.column import Column
from symkernel.exact.numbers.columnwise import at_each
from symkernel.exact.numbers.elementary import absolute, real_power
from symkernel.exact.numbers.quotient import ONE, Quotient, Scalar, unpacked

# A Scalar, a bool, a LazyMatrix, a Function, a kernel, or a list of values.
Value: TypeAlias = Any
SCALARS = frozenset([fmpq, Quotient, arb, Column])
_LAZY_POWERS = 5  # a higher power has too many factors to be kept apart
_NOUNS = {bool: "a truth value", LazyMatrix: "a matrix", Function: "a function", list: "a list"}


class NoRows(list[Value]):
    """An empty list that remembers how long its items would be, so that it is a matrix of the right width."""

    def __init__(self, width: int | None) -> None:
        super().__init__()
        self.width = width


def noun(value: Value) -> str:
    """What a message calls the value. Sorts rule out most misfits; the rest depend on sizes that are computed."""
    nouns = (text for kind, text in _NOUNS.items() if isinstance(value, kind))
    return "a number" if type(value) in SCALARS else next(nouns, "a kernel")


def as_list(value: Value) -> list[Value]:
    """The items of a list, or the entries of a column. A column of one entry is held as that entry."""
    if type(value) in SCALARS or type(value) is Function or (type(value) is LazyMatrix and value.size[1] == 1):
        return as_vector(value)
    if not isinstance(value, list):
        raise InputError(f"a sequence is needed, such as steps or [1, 2, 3], not {noun(value)}.")
    return value


def is_batch(value: Value) -> bool:
    return type(value) is Column or (type(value) is Quotient and value.length is not None)


def as_scalar(value: Value, role: str) -> Scalar:
    if type(value) not in SCALARS:
        hint = " Apply it to a point, as in fit(2)." if type(value) is Function else ""
        raise InputError(f"{role} must be a number, not {noun(value)}.{hint}")
    return value


def as_matrix(value: Value) -> LazyMatrix:
    """A number is a 1×1 matrix, a list of numbers a column, and a list of lists gives the rows."""
    if type(value) is LazyMatrix:
        return value
    if type(value) in SCALARS:
        return LazyMatrix.of(column([value]))
    if not isinstance(value, list):
        raise InputError(f"a matrix is needed, not {noun(value)}.")
    rows = [row if isinstance(row, list) else as_matrix(row).dense.entries for row in value]
    if len(set(map(len, rows))) > 1:
        raise InputError("the rows of a matrix differ in length.")
    entries = [[as_scalar(entry, "an entry of a matrix") for entry in row] for row in rows]
    if (width := len(rows[0]) if rows else getattr(value, "width", 1)) is None:
        raise UndecidedError("the width of a matrix with no rows is not known")
    return LazyMatrix.of(from_rows(entries, width))


def collapsed(matrix: LazyMatrix | Matrix) -> Value:
    """A 1×1 matrix is a scalar."""
    lazy = matrix if isinstance(matrix, LazyMatrix) else LazyMatrix.of(matrix)
    return lazy.dense.at(0) if lazy.shape == (1, 1) else lazy


def as_function(value: Value, dimension: int) -> Function:
    if type(value) is Function:
        return value
    if type(value) not in SCALARS:
        hint = " With several inputs, write x1, x2, …" if isinstance(value, list) else ""
        raise InputError(f"a function is needed, not {noun(value)}.{hint}")
    return Function.constant(dimension, value)


def as_vector(value: Value) -> list[Value]:
    """The coordinates of a point."""
    if isinstance(value, list):
        return value
    if type(value) is Function or type(value) in SCALARS:
        return [value]
    dense = as_matrix(value).dense
    if 1 not in dense.shape:
        raise InputError(f"a vector is needed, not a {dense.height}×{dense.width} matrix.")
    return dense.entries


def add(left: Value, right: Value) -> Value:
    if type(left) in SCALARS and type(right) in SCALARS:
        return left + right
    if Function in (type(left), type(right)):
        dimension = (left if type(left) is Function else right).dimension
        return as_function(left, dimension) + as_function(right, dimension)
    if bool in (type(left), type(right)):
        raise InputError("a truth value is not a number. Write '1 if condition else 0'.")
    return collapsed(as_matrix(left) + as_matrix(right))


def negate(value: Value) -> Value:
    return -value if type(value) in SCALARS else multiply(-ONE, value)


def subtract(left: Value, right: Value) -> Value:
    return left - right if type(left) in SCALARS and type(right) in SCALARS else add(left, negate(right))


def multiply(left: Value, right: Value) -> Value:
    if type(left) in SCALARS and type(right) in SCALARS:
        return left * right
    if type(left) is type(right) is Function:
        return left * right
    factor, other = (left, right) if type(left) in SCALARS else (right, left)
    if type(factor) not in SCALARS or not isinstance(other, Function | LazyMatrix | list):
        hint = " Write @ for a product of matrices, and dot(x, y) for two points." if type(factor) is not bool else ""
        raise InputError(f"* cannot multiply {noun(left)} by {noun(right)}.{hint}")
    return other.scaled(factor) if type(other) is Function else collapsed(as_matrix(other).scaled(factor))


def divide(left: Value, right: Value) -> Value:
    if type(right) is Function:
        return Function.pointwise(scalars.divide, as_function(left, right.dimension), right)
    if type(left) in SCALARS and type(right) in SCALARS:
        return scalars.divide(left, right)
    if type(right) not in SCALARS:
        raise InputError(f"/ cannot divide by {noun(right)}. For a matrix, write inv(M).")
    return multiply(left, scalars.divide(ONE, right))


def matmul(left: Value, right: Value) -> Value:
    return collapsed(as_matrix(left) @ as_matrix(right))


def power(base: Value, exponent: Value) -> Value:
    whole = None if is_batch(exponent) else scalars.as_integer(exponent)
    if whole is not None and type(base) in SCALARS:
        return scalars.power(base, whole)
    if whole is not None and whole >= 0 and type(base) is Function:
        return base**whole
    if isinstance(base, LazyMatrix | list):
        return _matrix_power(as_matrix(base), whole)
    return elementwise(real_power, "a power", base, exponent)


def _matrix_power(base: LazyMatrix, exponent: int | None) -> Value:
    if base.shape and base.shape[0] != base.shape[1]:
        raise InputError("only a square matrix has powers. For the squared length of a vector v, write dot(v, v).")
    if exponent is None or abs(exponent) > 1000:
        raise InputError("the power of a matrix must be a whole number from -1000 to 1000.")
    if not exponent:
        return collapsed(LazyMatrix(base.shape, IDENTITY.terms))
    base = base.inverse() if exponent < 0 else base
    if abs(exponent) <= _LAZY_POWERS or base.shape is None:
        return collapsed(reduce(LazyMatrix.__matmul__, [base] * abs(exponent)))
    return collapsed(dense_power(base.dense, abs(exponent)))


def elementwise(operation: Callable[..., Scalar], name: str, *arguments: Value) -> Value:
    """A function of numbers, applied to numbers, to batches of them, or to functions point by point."""
    for argument in arguments:
        if type(argument) not in SCALARS and type(argument) is not Function:
            raise InputError(f"{name} takes numbers, not {noun(argument)}.")
    if Function in map(type, arguments):
        return Function.pointwise(operation, *arguments)
    return at_each(operation, *map(unpacked, arguments))


def dot(left: Value, right: Value) -> Value:
    if type(left) is type(right) is LazyMatrix and left.size == right.size and left.size[1] == 1:
        return inner_product(left.dense, right.dense)
    return summed([multiply(u, v) for u, v in _paired(left, right)])


def squared_distance(left: Value, right: Value) -> Value:
    return summed([power(subtract(u, v), fmpq(2)) for u, v in _paired(left, right)])


def manhattan_distance(left: Value, right: Value) -> Value:
    return summed([elementwise(absolute, "dist1", subtract(u, v)) for u, v in _paired(left, right)])


def _paired(left: Value, right: Value) -> list[tuple[Value, Value]]:
    first, second = as_vector(left), as_vector(right)
    if len(first) != len(second):
        raise InputError(f"two vectors differ in length: {len(first)} and {len(second)}.")
    return list(zip(first, second))


def summed(values: list[Value]) -> Value:
    if set(map(type, values)) <= SCALARS:
        return scalars.total(values)
    return _chained(add, values)


def multiplied(values: list[Value]) -> Value:
    if set(map(type, values)) <= SCALARS:
        return scalars.product(values)
    return _chained(multiply, values)


def _chained(operation: Callable[[Value, Value], Value], values: list[Value]) -> Value:
    result = values[0]
    if type(result) is bool:
        raise InputError("a truth value is not a number. Write '1 if condition else 0'.")
    for value in values[1:]:
        result = operation(result, value)
    return result


BINARY = {"+": add, "-": subtract, "*": multiply, "/": divide, "@": matmul}
