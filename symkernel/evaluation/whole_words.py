"""The condition that a number is whole."""

from __future__ import annotations

from symkernel.errors import InputError
from symkernel.evaluation.operators import SCALARS, Value, noun
from symkernel.exact.numbers.column import Column
from symkernel.exact.numbers.whole import whole_value
from symkernel.language.definitions import define
from symkernel.language.operators import Marks, Parts
from symkernel.language.sizes import Sizes
from symkernel.language.sorts import TRUTH, Sort, scalar_sort


def _sort(sizes: Sizes, parts: Parts, marks: Marks) -> Sort:
    """As a comparison is, it is a condition on x if its argument depends on x."""
    return TRUTH.marked(scalar_sort(sizes.scalar(parts[0].sort, "integer takes a number, not {}.")).is_function)


def _is_whole(_: object, value: Value) -> bool:
    if type(value) not in (*SCALARS, Column):
        raise InputError(f"integer takes a number, not {noun(value)}.")
    return whole_value(value) is not None


define("integer(v)", "`v` is a whole number", _sort, compute=_is_whole, layout="integer")
