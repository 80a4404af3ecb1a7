"""The words that make new sequences from old ones."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

from symkernel import limits
from symkernel.errors import InputError
from symkernel.evaluation.evaluator import Evaluator
from symkernel.evaluation.operators import NoRows, Value, as_list, as_matrix, collapsed
from symkernel.exact.matrices.lazy import LazyMatrix
from symkernel.language.definitions import define
from symkernel.language.operators import Marks, Parts
from symkernel.language.sizes import Sizes
from symkernel.language.sorts import MIXED, Size, Sort, common_sort, list_sort
from symkernel.language.terms import Term

MOST_SUBSET_ITEMS = 16


def total_size(parts: Sequence[Size]) -> Size:
    """The sum of sizes, or None if only evaluation can tell it."""
    kept = [part for part in parts if part != 0]
    numbers = [part for part in kept if isinstance(part, int)]
    return sum(numbers) if len(numbers) == len(kept) else kept[0] if len(kept) == 1 else None


def _of_join(sizes: Sizes, parts: Parts, marks: Marks) -> Sort:
    first, second = (part.sort for part in parts)
    if "mixed" in (first.kind, second.kind):
        return MIXED
    length = total_size([first.rows, second.rows])
    if first.item and second.item and 0 in (first.rows, second.rows):
        return first if second.rows == 0 else second
    if first.is_points != second.is_points:
        raise InputError(
            "a list of points joins only with another, such as X, a given points(m), or [u] for a given point u. "
            "A written list of numbers is one point."
        )
    if first.item and second.item:
        joined = list_sort(common_sort(first.item, second.item), length)
        return replace(joined, is_ragged=first.is_ragged or second.is_ragged)
    for sort in (first, second):
        if sort.kind != "number":
            sizes.number(sizes.item(sort, "join"), "an entry of a column")
    return Sort("matrix", length, 1).marked(first.of_x or second.of_x)


def _join(evaluator: Evaluator, term: Term) -> Value:
    first, second = (as_list(evaluator.value(part)) for part in term.parts)
    limits.require(len(first) + len(second), limits.SEQUENCE_LENGTH, "the length of a join")
    return collapsed(as_matrix(first + second)) if term.sort.kind == "matrix" else first + second


def _of_subsets(sizes: Sizes, parts: Parts, marks: Marks) -> Sort:
    return list_sort(list_sort(sizes.item(parts[0].sort, "subsets")))


def _subsets(_: Evaluator, sequence: Value) -> Value:
    if not (items := as_list(sequence)):
        return [items]
    fix = "Take a slice of it, as in subsets(steps[:8])."
    limits.require(len(items), MOST_SUBSET_ITEMS, "the length of the list in subsets", fix)
    # The empty one keeps the width of the points or rows that it might have had.
    first = items[0]
    width = len(first) if isinstance(first, list) else max(first.shape or (1,)) if type(first) is LazyMatrix else 1
    return [NoRows(width), *(list(own) for count in range(len(items)) for own in combinations(items, count + 1))]


define(
    "join(p, q)",
    "Two lists, columns or lists of points, end to end",
    _of_join,
    evaluate=_join,
    layout="join",
    gloss="the two end to end",
)
define(
    "subsets(list)",
    f"All its sublists, from the empty one, by length and then by position. It may have {MOST_SUBSET_ITEMS} items",
    _of_subsets,
    compute=_subsets,
    layout="subsets",
    gloss="",
)
