"""Whether a value of one sort may serve where another is needed. All that is known of sizes is kept here."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace

from symkernel import limits
from symkernel.errors import InputError
from symkernel.language.sorts import EVERY_SIZE, FEATURES, INPUT_DIM, MIXED, NUMBER, RIDGE_ROWS, Size, Sort

Shape = tuple[Size, Size]
_SHAPED = ("number", "point", "matrix", "mixed")


class Sizes:
    """A size that the data fix counts as that number. Different names never fit, nor does an open name fit a number.

    The number of inputs is the exception: if it is open, the first use that needs one number fixes it, as `x*y` does.
    """

    def __init__(self, known: Mapping[str, Size] | None = None, least_inputs: int = 0) -> None:
        self.known: dict[str, Size] = {FEATURES: None, **(known or {})}
        self.least_inputs = least_inputs

    def value(self, size: Size) -> Size:
        """The number that a size is known to be, or else the size itself."""
        return self.known.get(size, size) if isinstance(size, str) else size

    def fit(self, first: Size, second: Size) -> bool:
        """Whether the two sizes can be the same. If that takes a number of inputs, it is fixed from now on."""
        sizes = {self.value(first), self.value(second)}
        if len(sizes) == 1 or None in sizes or EVERY_SIZE in sizes:
            return True
        count = next((size for size in sizes if isinstance(size, int)), 0)
        if INPUT_DIM not in sizes or count < max(self.least_inputs, 1):
            return False
        self.known[INPUT_DIM] = count
        return True

    def require_input(self, place: int, name: str) -> None:
        """Note that the coordinate with this number is used."""
        limits.require(place, limits.INPUT_DIM, "the number of inputs")
        if isinstance(count := self.value(INPUT_DIM), int) and place > count:
            raise InputError(f"{name} is not an input: the points have {count} coordinate{'s' * (count > 1)}.")
        self.least_inputs = max(self.least_inputs, place)

    @contextmanager
    def changed(self, name: str, size: Size, *, is_resolved: bool = True) -> Iterator[None]:
        """Within the block the name stands for this size, as T does inside a `where` with new steps."""
        outer, self.known[name] = self.value(name), self.value(size) if is_resolved else size
        try:
            yield
        finally:
            self.known[name] = outer

    @property
    def ridge_sort(self) -> Sort:
        """The ridge is a number, or a column with an entry for each point."""
        return Sort("matrix", "T", 1) if self.known.get(RIDGE_ROWS) == "T" else NUMBER

    def text(self, shape: Shape) -> str:
        return "×".join("?" if size in (None, EVERY_SIZE) else str(size) for size in map(self.value, shape))

    def is_number(self, sort: Sort) -> bool:
        """Whether it is surely a number or a 1×1 matrix."""
        return sort.kind in _SHAPED and self.value(sort.rows) == self.value(sort.columns) == 1

    def may_be_number(self, sort: Sort) -> bool:
        return sort.kind in _SHAPED and {self.value(sort.rows), self.value(sort.columns)} <= {1, None, INPUT_DIM}

    def noun(self, sort: Sort) -> str:
        """What a message calls the sort, with the sizes that are known."""
        if sort.kind == "point" and isinstance(count := self.value(INPUT_DIM), int):
            return "a number" if count == 1 else f"a point of {count} coordinates"
        return replace(sort, rows=self.value(sort.rows), columns=self.value(sort.columns)).noun

    def scalar(self, sort: Sort, complaint: str = "a number is needed, not {}.") -> Sort:
        """The sort as a number or a function. This is the one place where a 1×1 matrix becomes a number."""
        if sort.is_scalar:
            return sort
        if self.may_be_number(sort) and self.fit(sort.rows, 1) and self.fit(sort.columns, 1):
            return NUMBER.marked(sort.of_x)
        hint = " Write dot(x, y), dist2(x, y) or x1, x2, …, or choose one column with inputs." * (sort.kind == "point")
        raise InputError(complaint.format(self.noun(sort)) + hint)

    def number(self, sort: Sort, role: str) -> None:
        """Refuse what is not a plain number."""
        if self.scalar(sort, f"{role} must be a number, not {{}}.").is_function:
            raise InputError(f"{role} must be a number, not a function. Apply it to a point, as in fit(2).")

    def shape(self, sort: Sort) -> Shape:
        """Its size as a matrix. A number is 1×1, a list of numbers is a column, and a list of lists gives the rows."""
        if sort.kind in _SHAPED:
            return sort.rows, sort.columns
        if sort.item is None:
            raise InputError(f"a matrix is needed, not {sort.noun}.")
        if sort.is_ragged:
            raise InputError("the rows of a matrix differ in length.")
        entry = sort.item.item or sort.item
        if entry.kind == "function" or entry.kind not in _SHAPED:
            raise InputError(f"an entry of a matrix must be a number, not {entry.noun}.")
        if sort.item.item is not None:
            self.scalar(entry, "an entry of a matrix must be a number, not {}.")
            return sort.rows, sort.item.rows
        return sort.rows, entry.rows if entry.columns == 1 else entry.columns if entry.rows == 1 else None

    def length(self, sort: Sort) -> Size:
        """Its length as a vector: a number, a list, a row or a column."""
        if sort.kind == "function":
            return 1
        if sort.item is not None:
            self.scalar(sort.item, "a coordinate must be a number, not {}.")
            return sort.rows
        rows, columns = self.shape(sort)
        if 1 not in (self.value(rows), self.value(columns)) and None in (self.value(rows), self.value(columns)):
            return None
        if self.value(columns) != 1 and self.value(rows) == 1:
            return columns
        if self.fit(columns, 1):
            return rows
        raise InputError(f"a vector is needed, not {self.noun(sort)}.")

    def require_point(self, sort: Sort) -> None:
        if not self.fit(length := self.length(sort), INPUT_DIM):
            count = self.known.get(INPUT_DIM) or f"at least {max(self.least_inputs, 1)}"
            raise InputError(f"a point has {count} coordinates here, not {self.value(length)}.")

    def item(self, sort: Sort, role: str) -> Sort:
        """The sort of the items of a list. Those of a point or a column are its entries."""
        if sort.kind == "point" or (sort.kind == "matrix" and self.value(sort.columns) == 1):
            return NUMBER.marked(sort.of_x)
        if sort.item is None and sort.kind != "mixed":
            raise InputError(f"{role} needs a sequence such as steps or [1, 2, 3], not {self.noun(sort)}.")
        return sort.item or MIXED

    def require_truth(self, sort: Sort, *, at_one_point: bool = False) -> None:
        """A condition such as `x > 0` is true or false only `at_one_point`."""
        if sort.kind == "condition" and not at_one_point:
            raise InputError(
                "<, <=, > and >= compare numbers, not functions. Apply a function to a point, which may be given."
            )
        if sort.kind not in ("truth", "condition", "mixed"):
            raise InputError(f"it is {self.noun(sort)}, not true or false. Compare it with ==, <= or the like.")

    def require(self, wanted: Sort, found: Sort, role: str) -> None:
        """Refuse a value that cannot serve as one of the wanted sort."""
        if found.kind == "mixed" or wanted.kind == "mixed":
            return
        if wanted.item is not None:
            self.require(wanted.item, self.item(found, role), role)
        elif wanted.is_scalar:
            self.scalar(found, f"{role} takes {wanted.kind}s, not {{}}.")
        elif wanted.kind == "point":
            self.require_point(found)
        elif wanted.kind == "matrix":
            shape = self.shape(found)
            if not (self.fit(shape[0], wanted.rows) and self.fit(shape[1], wanted.columns)):
                raise InputError(f"{role} takes {self.noun(wanted)}, not a {self.text(shape)} one.")
        elif wanted.kind == "truth":
            self.require_truth(found)
        elif found.kind != "kernel":
            raise InputError(f"a kernel is needed, such as K or kernel[p], not {self.noun(found)}.")


class AnySizes(Sizes):
    """For the terms that symkernel builds itself, apart from any problem: all sizes fit, and none is remembered."""

    def fit(self, first: Size, second: Size) -> bool:
        return True

    def may_be_number(self, sort: Sort) -> bool:
        return sort.kind in _SHAPED

    def require_input(self, place: int, name: str) -> None:
        """Any coordinate may be used."""


def narrower(first: Size, second: Size) -> Size:
    """Of two sizes that fit, the one that says more."""
    if first == EVERY_SIZE or isinstance(second, int):
        return second
    return second if first is None and second != EVERY_SIZE else first
