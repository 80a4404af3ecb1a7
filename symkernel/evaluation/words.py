"""The words for vectors, matrices and sequences, which every formula may use whatever problem it belongs to."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from flint import fmpq

from symkernel import limits
from symkernel.errors import InputError
from symkernel.evaluation import operators
from symkernel.evaluation.indexing import whole_number
from symkernel.evaluation.operators import Value, as_list, as_matrix, as_vector, collapsed
from symkernel.exact.matrices import elimination
from symkernel.exact.numbers import elementary
from symkernel.language.building import whole_literal
from symkernel.language.definitions import define
from symkernel.language.operators import Marks, Parts, square_side
from symkernel.language.sizes import Sizes
from symkernel.language.sorts import NUMBER, Sort, list_sort, matrix_sort, scalar_sort
from symkernel.language.words import SortRule


def _of_two_vectors(sizes: Sizes, parts: Parts, marks: Marks) -> Sort:
    first, second = (sizes.length(part.sort) for part in parts)
    if not sizes.fit(first, second):
        raise InputError(f"two vectors differ in length: {sizes.value(first)} and {sizes.value(second)}.")
    return scalar_sort(*(part.sort for part in parts))


def _of_square(name: str, *, is_number: bool) -> SortRule:
    def rule(sizes: Sizes, parts: Parts, marks: Marks) -> Sort:
        side = square_side(sizes, parts[0].sort, f"{name} needs a square matrix, and this one is {{}}.")
        return (NUMBER if is_number else matrix_sort(side, side)).marked(parts[0].sort.of_x)

    return rule


def _of_range(sizes: Sizes, parts: Parts, marks: Marks) -> Sort:
    for end in parts:
        sizes.number(end.sort, "each end of a range")
    start, stop = map(whole_literal, parts)
    return list_sort(NUMBER, None if start is None or stop is None else max(stop - start, 0))


def _of_reversed(sizes: Sizes, parts: Parts, marks: Marks) -> Sort:
    item, sort = sizes.item(parts[0].sort, "reversed"), parts[0].sort
    return list_sort(item, sort.rows) if sort.kind == "matrix" else sort


def _distance(left: Value, right: Value) -> Value:
    first, second = as_vector(left), as_vector(right)
    if len(first) == len(second) == 1:
        return operators.elementwise(elementary.absolute, "dist", operators.subtract(*first, *second))
    return operators.elementwise(elementary.sqrt, "dist", operators.squared_distance(left, right))


def _range(_: object, start: Value, stop: Value) -> list[Value]:
    first, end = whole_number(start, "the start of a range"), whole_number(stop, "the end of a range")
    limits.require(end - first, limits.SEQUENCE_LENGTH, "the length of a range")
    return list(map(fmpq, range(first, end)))


def _define_for_two_vectors(name: str, meaning: str, compute: Callable[[Value, Value], Value], **page: Any) -> None:
    usage = f"{name}(u, v)"
    define(usage, meaning, _of_two_vectors, compute=lambda _, u, v: compute(u, v), symmetry="unordered", **page)


_define_for_two_vectors("dot", "The inner product of two points or vectors", operators.dot, layout="angles")
_define_for_two_vectors("dist2", "Their squared distance", operators.squared_distance, layout="squared distance")
_define_for_two_vectors("dist", "Their distance", _distance, layout="distance")
_define_for_two_vectors("dist1", "Their Manhattan distance", operators.manhattan_distance, gloss="")
define(
    "det(M)",
    "The determinant",
    _of_square("det", is_number=True),
    compute=lambda _, m: as_matrix(m).determinant(),
    symbol=r"\det",
    layout="prefix",
)
define(
    "trace(M)",
    "The trace",
    _of_square("trace", is_number=True),
    compute=lambda _, m: as_matrix(m).trace(),
    symbol=r"\operatorname{tr}",
)
define(
    "rank(M)",
    "The rank",
    "matrix -> number",
    compute=lambda _, m: fmpq(elimination.rank(as_matrix(m).compressed())),
    gloss="",
)
define(
    "inv(M)",
    "The inverse",
    _of_square("inv", is_number=False),
    compute=lambda _, m: collapsed(as_matrix(m).inverse()),
    symbol="-1",
    layout="superscript",
)
define(
    "pinv(M)",
    "The Moore–Penrose inverse",
    lambda sizes, parts, _: matrix_sort(*sizes.shape(parts[0].sort)[::-1]),
    compute=lambda _, m: collapsed(as_matrix(m).pseudo_inverse()),
    symbol="+",
    layout="superscript",
)
define(
    "dense(M)",
    "The same matrix, multiplied out, so that what follows takes no shortcut through its factors",
    lambda sizes, parts, _: matrix_sort(*sizes.shape(parts[0].sort)),
    compute=lambda _, m: collapsed(as_matrix(m).dense),
    layout="argument alone",
)
define(
    "range(start, stop)",
    "The whole numbers from `start`, up to but without `stop`",
    _of_range,
    compute=_range,
    gloss="",
)
define(
    "reversed(sequence)",
    "The sequence from its end",
    _of_reversed,
    compute=lambda _, items: as_list(items)[::-1],
    layout="falling run",
)
define(
    "len(sequence)", "Its length", "list(mixed) -> number", compute=lambda _, items: fmpq(len(as_list(items))), gloss=""
)
