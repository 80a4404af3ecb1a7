"""What a term stands for: a truth value, a number, a matrix of some size, and so on."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from typing import Literal

# A size is a number, or a name such as T. It is None if only evaluation can tell, as for the length of `steps[:t]`.
Size = int | str | None
INPUT_DIM = "input_dim"
RIDGE_ROWS = "rows of the ridge"  # This is 1, or T where each point has its own.
FEATURES = "number of features"  # Only evaluation can tell it, so it fits any size.
EVERY_SIZE = "any"  # The identity matrix has whichever size fits.
Kind = Literal["truth", "condition", "number", "function", "point", "matrix", "list", "kernel", "slice", "mixed"]

_NOUNS = {"truth": "a truth value", "condition": "a condition on x", "mixed": "a value"}


@dataclass(frozen=True, slots=True)
class Sort:
    """A list has `rows` items of the sort `item`. A point is a column of `input_dim` rows.

    In a claim, `1 + x` is a function that is written by its value at x. Its sort is that of the value, marked `of_x`.
    A "condition" is a truth value such as `x > 0`, which has a meaning only at one point.
    A "mixed" value comes from a list of different things, and is checked when it is evaluated.
    """

    kind: Kind
    rows: Size = 1
    columns: Size = 1
    item: Sort | None = None
    of_x: bool = False
    is_ragged: bool = False  # A list of lists whose lengths differ cannot serve as a matrix.

    @property
    def is_scalar(self) -> bool:
        """Whether it is a number, or a function with numbers for values."""
        return self.kind in ("number", "function")

    @property
    def is_function(self) -> bool:
        """Whether it is a function, by name or as a formula in x."""
        return self.kind == "function" or (self.kind == "number" and self.of_x)

    @property
    def is_points(self) -> bool:
        """Whether it is a list of points, as X is. A written list of numbers is one point."""
        return self.item is not None and self.item.kind == "point"

    @property
    def noun(self) -> str:
        """What a message calls it."""
        if self.kind == "matrix" and self.rows not in (None, EVERY_SIZE) and self.columns is not None:
            return f"a {self.rows}×{self.columns} matrix"
        if self.is_points:
            return "a list of points"
        return "a function" if self.is_function else _NOUNS.get(self.kind, f"a {self.kind}")

    def marked(self, of_x: bool) -> Sort:
        """The same sort, as that of a formula in x if `of_x`."""
        return replace(self, of_x=True) if of_x and not self.of_x and self.kind != "function" else self

    def resized(self, name: str, size: Size) -> Sort:
        """The sort with this size wherever it had the named one."""
        rows, columns = (size if own == name else own for own in (self.rows, self.columns))
        return replace(self, rows=rows, columns=columns, item=self.item and self.item.resized(name, size))


TRUTH, CONDITION, NUMBER = Sort("truth"), Sort("condition", of_x=True), Sort("number")
FUNCTION, KERNEL, POINT = Sort("function"), Sort("kernel"), Sort("point", INPUT_DIM)
SLICE, MIXED = Sort("slice"), Sort("mixed", None, None)
_NAMED = {sort.kind: sort for sort in (TRUTH, NUMBER, FUNCTION, KERNEL, POINT, MIXED)}


def matrix_sort(rows: Size, columns: Size) -> Sort:
    """A 1×1 matrix is a number, and a column with an entry for each input is a point."""
    if columns == 1 and rows in (1, INPUT_DIM):
        return NUMBER if rows == 1 else POINT
    return Sort("matrix", rows, columns)


def list_sort(item: Sort, length: Size = None) -> Sort:
    return Sort("list", length, item=item, of_x=item.of_x)


def read_sort(text: str) -> Sort:
    """The sort that a word's signature writes as `number`, `matrix(T, ?)`, `list(point)` or `list(number, T)`."""
    head, *rest = re.findall(r"[\w?]+", text)
    if head == "list":
        return list_sort(read_sort(rest[0]), *map(_read_size, rest[1:]))
    return matrix_sort(*map(_read_size, rest or "??")) if head == "matrix" else _NAMED[head]


def _read_size(text: str) -> Size:
    return int(text) if text.isdigit() else {"?": None, "features": FEATURES}.get(text, text)


def scalar_sort(*sorts: Sort) -> Sort:
    """The sort of a number that is computed from values of these sorts: a function, if any of them is one."""
    if any(sort.kind == "function" or (sort.item and sort.item.kind == "function") for sort in sorts):
        return FUNCTION
    return NUMBER.marked(any(sort.of_x for sort in sorts))


def common_sort(first: Sort, second: Sort) -> Sort:
    """The narrowest sort that covers both, for the items of a list or the branches of a conditional."""
    if first == second:
        return first
    kinds, of_x = {first.kind, second.kind}, first.of_x or second.of_x
    rows = first.rows if first.rows == second.rows else None
    if first.is_scalar and second.is_scalar:
        return scalar_sort(first, second)
    if kinds <= {"truth", "condition"}:
        return CONDITION if "condition" in kinds else TRUTH.marked(of_x)
    if first.item and second.item:
        return list_sort(common_sort(first.item, second.item), rows)
    if kinds <= {"number", "point", "matrix"}:
        return matrix_sort(rows, first.columns if first.columns == second.columns else None).marked(of_x)
    return MIXED
