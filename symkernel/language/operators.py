"""The words of the syntax itself, such as + and if, each with the rule that gives its sort."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import partial, reduce
from typing import Any

from symkernel.errors import InputError
from symkernel.language import sorts
from symkernel.language.sizes import Sizes, narrower
from symkernel.language.sorts import (
    CONDITION,
    EVERY_SIZE,
    MIXED,
    NUMBER,
    TRUTH,
    Size,
    Sort,
    common_sort,
    list_sort,
    matrix_sort,
    scalar_sort,
)
from symkernel.language.terms import Number, Term
from symkernel.language.words import CLAIM, SortRule, Word, entered

Parts = Sequence[Term]
Marks = Sequence[Any]
_TRUTHS = ("truth", "condition")
_NO_NUMBER = "a truth value is not a number. Write '1 if condition else 0'."
_CONDITION_ON_X = (
    "a condition on x can only choose between two numbers, by comparing numbers, with and, or and not. "
    "Write a sum of such terms, as in sum(1 if x == x[t] else 0 for t in steps)."
)


def _of_kernels(sizes: Sizes, *sides: Sort) -> Sort:
    """Kernels are added and multiplied point by point, with each other and with numbers."""
    for side in sides:
        if side.kind not in ("kernel", "mixed"):
            sizes.number(side, "what is combined with a kernel")
    return sorts.KERNEL


def added(sizes: Sizes, left: Sort, right: Sort) -> Sort:
    """The sort of a sum or a difference."""
    kinds = left.kind, right.kind
    if left.is_scalar and right.is_scalar:
        return scalar_sort(left, right)
    if left.kind in _TRUTHS or right.kind in _TRUTHS:
        raise InputError(_NO_NUMBER)
    if "kernel" in kinds:
        return _of_kernels(sizes, left, right)
    if "mixed" in kinds:
        return MIXED
    if "function" in kinds:
        return scalar_sort(*(sizes.scalar(side, "a function is needed, not {}.") for side in (left, right)))
    first, second = sizes.shape(left), sizes.shape(right)
    if "point" in kinds and "number" in kinds:
        return scalar_sort(sizes.scalar(left), sizes.scalar(right))
    if not all(map(sizes.fit, first, second)):
        shapes = f"{sizes.text(first)} and {sizes.text(second)}"
        hint = " To add c to the diagonal, write c*I." * ("number" in kinds)
        raise InputError(f"matrices of different sizes are added or compared: {shapes}.{hint}")
    return matrix_sort(*map(narrower, first, second)).marked(left.of_x or right.of_x)


def multiplied(sizes: Sizes, left: Sort, right: Sort) -> Sort:
    """The sort of `left * right`, of which one must be a number or a function."""
    if left.is_scalar and right.is_scalar:
        return scalar_sort(left, right)
    kinds = {left.kind, right.kind}
    if not kinds.isdisjoint(_TRUTHS):
        raise InputError(_NO_NUMBER)
    if "kernel" in kinds:
        return _of_kernels(sizes, left, right)
    if "mixed" in kinds:
        return MIXED
    other, factor = sorted((left, right), key=lambda s: (s.is_scalar, sizes.is_number(s), sizes.may_be_number(s)))
    if {left.columns, right.columns} == {1, EVERY_SIZE} and not (factor.is_scalar or sizes.may_be_number(factor)):
        raise InputError("a column cannot multiply I. For the matrix with v on its diagonal, write diag(v).")
    if not (factor.is_scalar or sizes.may_be_number(factor)):
        raise InputError(
            f"* cannot multiply {sizes.noun(left)} by {sizes.noun(right)}. Write @ for a product of matrices, "
            "hadamard(A, B) for that of their entries, and dot(x, y) for two points."
        )
    if kinds == {"point"} or factor.is_function:
        return scalar_sort(sizes.scalar(left), sizes.scalar(right))
    if not (factor.is_scalar or sizes.is_number(factor)) and sizes.may_be_number(other):
        return matrix_sort(None, None)  # Only evaluation can tell which of the two is the number.
    return matrix_sort(*sizes.shape(other)).marked(sizes.scalar(factor).of_x or other.of_x)


def _divided(sizes: Sizes, left: Sort, right: Sort) -> Sort:
    return multiplied(sizes, left, sizes.scalar(right, "/ cannot divide by {}. For a matrix, write inv(M)."))


def _composed(sizes: Sizes, left: Sort, right: Sort) -> Sort:
    first, second = sizes.shape(left), sizes.shape(right)
    if not sizes.fit(first[1], second[0]):
        advice = " A transpose is written .T." if first == second else ""
        raise InputError(f"a {sizes.text(first)} matrix cannot be multiplied by a {sizes.text(second)} one.{advice}")
    shape = second if first[0] == EVERY_SIZE else first if second[1] == EVERY_SIZE else (first[0], second[1])
    return matrix_sort(*shape).marked(left.of_x or right.of_x)


_BINARY = {"+": added, "-": added, "*": multiplied, "/": _divided, "@": _composed}


def _chain(sizes: Sizes, parts: Parts, marks: Marks) -> Sort:
    sort = parts[0].sort
    for sign, part in zip(marks[1:], parts[1:]):
        sort = _BINARY[sign](sizes, sort, part.sort)
    return sort


def square_side(sizes: Sizes, sort: Sort, complaint: str) -> Size:
    """The number of rows of a matrix that must be square."""
    if sort.kind == "point":
        sizes.scalar(sort)
    if not sizes.fit(*(shape := sizes.shape(sort))):
        raise InputError(complaint.format(sizes.text(shape)))
    return narrower(*shape)


def _power(sizes: Sizes, parts: Parts, marks: Marks) -> Sort:
    base, exponent = parts[0].sort, sizes.scalar(parts[1].sort, "an exponent must be a number, not {}.")
    if base.kind == "kernel":
        return _of_kernels(sizes, exponent)
    if base.is_scalar or base.kind == "mixed":
        return scalar_sort(base, exponent) if base.is_scalar else MIXED
    complaint = "only a square matrix has powers, not a {} one. For the squared length of a vector v, write dot(v, v)."
    side = square_side(sizes, base, complaint)
    return scalar_sort(base, exponent) if sizes.value(side) == 1 else matrix_sort(side, side)


def _require_equatable(sizes: Sizes, left: Sort, right: Sort) -> None:
    if left.item and right.item:  # Lists of different lengths are simply unequal.
        _require_equatable(sizes, left.item, right.item)
    elif "kernel" in (left.kind, right.kind):
        raise InputError("kernels cannot be compared. Compare their values, as in K(u, v), or their Gram matrices.")
    elif not {left.kind, right.kind} <= {"truth", "mixed"}:
        added(sizes, left, right)


def _comparison(sizes: Sizes, parts: Parts, marks: Marks) -> Sort:
    of_x = any(part.sort.of_x for part in parts) and not any(part.sort.kind == "function" for part in parts)
    for left, relation, right in zip(parts, marks, parts[1:]):
        if relation not in ("==", "!="):
            sides = [left.sort, right.sort]
            if not all(sizes.may_be_number(side) for side in sides):
                raise InputError(
                    f"{relation} compares numbers, not {' and '.join(map(sizes.noun, sides))}. For matrices write "
                    "psd(A - B); apply a function to a point, which may be given."
                )
            for side in sides:
                sizes.scalar(side)
        else:
            # As on paper, a lone 0 is the zero of any size.
            sides = [side.sort for side in (left, right) if not (isinstance(side, Number) and side.value == 0)]
            if len(sides) == 2:
                _require_equatable(sizes, *sides)
            elif sides and sides[0].kind == "kernel":
                _require_equatable(sizes, sides[0], NUMBER)
            elif sides:
                multiplied(sizes, NUMBER, sides[0])
    if not of_x or any(part.sort.item and part.sort.item.kind == "function" for part in parts):
        return TRUTH
    return TRUTH.marked(True) if set(marks) <= {"==", "!="} else CONDITION


def _connective(sizes: Sizes, parts: Parts, marks: Marks) -> Sort:
    for part in parts:
        sizes.require_truth(part.sort, at_one_point=True)
    return reduce(common_sort, [part.sort for part in parts if part.sort.kind != "mixed"], TRUTH)


def is_pointwise(condition: Term) -> bool:
    """Whether it is asked at each point, as `x > 0` and `x^2 == 1` are. `K(x, 0) == 1` compares whole functions."""
    if condition.sort.kind == "condition" or not condition.sort.of_x:
        return condition.sort.of_x
    if condition.word in (AND, OR, NOT):
        return any(map(is_pointwise, condition.parts))
    is_named = any(variable.sort.of_x and variable.role != "argument" for variable in condition.free)
    return not is_named and not any(part.word is APPLY and part.sort.of_x for part in condition.walk())


def _can_be_asked_at_a_point(sizes: Sizes, condition: Term) -> bool:
    if condition.word in (AND, OR, NOT):
        return all(_can_be_asked_at_a_point(sizes, part) for part in condition.parts)
    is_of_numbers = all(sizes.may_be_number(part.sort) and sizes.scalar(part.sort) for part in condition.parts)
    return not condition.sort.of_x or (condition.word is COMPARE and is_of_numbers)


def _conditional(sizes: Sizes, parts: Parts, marks: Marks) -> Sort:
    """With a condition on x and numbers for branches, it is a function in pieces."""
    first, condition, second = (part.sort for part in parts)
    sizes.require_truth(condition, at_one_point=True)
    if is_pointwise(parts[1]):
        are_numbers = all(side.is_scalar or sizes.may_be_number(side) for side in (first, second))
        if not (are_numbers and _can_be_asked_at_a_point(sizes, parts[1])):
            raise InputError(_CONDITION_ON_X)
        return scalar_sort(sizes.scalar(first), sizes.scalar(second), condition)
    if (first.kind in _TRUTHS) != (second.kind in _TRUTHS) and "mixed" not in (first.kind, second.kind):
        raise InputError(f"one branch is {sizes.noun(first)} and the other {sizes.noun(second)}.")
    return common_sort(first, second)


def _list(sizes: Sizes, parts: Parts, marks: Marks) -> Sort:
    items = list(dict.fromkeys(part.sort for part in parts))
    if any(item.kind == "number" for item in items):  # Beside a number, a point of the line is one too.
        items = [NUMBER.marked(item.of_x) if sizes.is_number(item) else item for item in items]
    for item in items:
        if item.kind == "condition":
            sizes.require_truth(item)
    lengths = {item.rows for item in items if item.kind in ("list", "number") and isinstance(item.rows, int)}
    sort = list_sort(reduce(common_sort, items) if items else MIXED, len(parts))
    return replace(sort, is_ragged=True) if len(lengths) > 1 else sort


def _comprehension(sizes: Sizes, parts: Parts, variables: Marks) -> Sort:
    body, *clauses = parts
    for variable, clause in [*zip(variables, clauses), *[(None, body)] * (body.sort.kind == "condition")]:
        if variable is None:
            sizes.require_truth(clause.sort)
    if any(variable is None and is_pointwise(clause) for variable, clause in zip(variables, clauses)):
        raise InputError(_CONDITION_ON_X)
    return list_sort(body.sort, clauses[0].sort.rows if len(clauses) == 1 and variables[0] is not None else None)


def _slice(sizes: Sizes, parts: Parts, marks: Marks) -> Sort:
    for end in parts:
        sizes.number(end.sort, "the end of a slice")
    return sorts.SLICE


def _count(sizes: Sizes, index: Term, length: Size) -> Size:
    """How many of so many places an index, a list of them or a slice selects."""
    if index.sort.item is not None:
        sizes.number(index.sort.item, "an index")
        return index.sort.rows
    if index.word is not SLICE:
        sizes.number(index.sort, "an index")
        return 1
    start, end = (int(part.value) if isinstance(part, Number) else part.word for part in index.parts)
    if end is BLANK and start in (BLANK, 1):
        return length
    start = 1 if start is BLANK else start
    return max(end - start + 1, 0) if isinstance(start, int) and isinstance(end, int) else None


def selected(sizes: Sizes, item: Sort, length: Size, index: Term) -> Sort:
    """The sort of an entry of a sequence, or of several."""
    count = _count(sizes, index, length)
    return list_sort(item, count) if index.word is SLICE or index.sort.item is not None else item


def _part_of(whole: Sort, indices: Parts, rows: Size, columns: Size) -> Sort:
    """A slice of one entry stays a column, so that it can be summed."""
    is_slice = any(index.word is SLICE or index.sort.item is not None for index in indices)
    return (Sort("matrix", 1, 1) if is_slice and rows == columns == 1 else matrix_sort(rows, columns)).marked(
        whole.of_x
    )


def _index(sizes: Sizes, parts: Parts, marks: Marks) -> Sort:
    head, indices = parts[0].sort, parts[1:]
    if head.kind == "mixed":
        return MIXED
    if head.item is not None and len(indices) == 1:
        return selected(sizes, head.item, head.rows, indices[0])
    rows, columns = sizes.shape(head)
    if len(indices) == 2:
        return _part_of(head, indices, _count(sizes, indices[0], rows), _count(sizes, indices[1], columns))
    if len(indices) != 1 or not {sizes.value(rows), sizes.value(columns)} & {1, None, sorts.INPUT_DIM}:
        raise InputError(f"a {sizes.text((rows, columns))} matrix takes two indices, as in M[1, 2] or M[1, :].")
    count = _count(sizes, indices[0], sizes.length(head))
    if count == 1 or sizes.value(columns) == 1:
        return _part_of(head, indices, count, 1)
    return matrix_sort(1, count) if sizes.value(rows) == 1 else matrix_sort(None, None)


def _application(sizes: Sizes, parts: Parts, marks: Marks) -> Sort:
    head, points = parts[0].sort, [part.sort for part in parts[1:]]
    if head.kind == "kernel" and len(points) != 2:
        raise InputError("a kernel takes two points, as in K(u, v).")
    if head.kind not in ("kernel", "mixed"):
        if not (head.kind == "function" or head.of_x):
            raise InputError(f"{sizes.noun(head)} takes no arguments. Write * for a product.")
        sizes.scalar(head, "a function is needed, not {}.")
        points = points if len(points) == 1 else [_list(sizes, parts[1:], ())]
    if head.kind == "mixed":
        return MIXED if any(point.is_points for point in points) else scalar_sort(*points)
    if not any(point.is_points for point in points) or len(points) < len(parts) - 1:
        for point in points:
            sizes.require_point(point)
        return scalar_sort(*points)
    for point in points:
        sizes.require_point(point.item if point.item and point.is_points else point)
        if scalar_sort(point).is_function:
            raise InputError("beside a list of points, no point may depend on x. Write a sum over the list.")
    rows, columns, *_ = *(point.rows if point.is_points else 1 for point in points), 1
    return Sort("matrix", rows, columns)


def _root(sizes: Sizes, parts: Parts, variables: Marks) -> Sort:
    sizes.number(parts[1].sort, "the number of the root")
    return NUMBER


def _where(sizes: Sizes, parts: Parts, marks: Marks) -> Sort:
    """Inside, T counts the new steps. So the result has their number wherever it has the size T."""
    changes, count = dict(zip(marks[1:], (part.sort for part in parts[1:]))), sizes.value("T")
    if "steps" in changes:
        sizes.number(sizes.item(changes["steps"], "steps="), "a step")
        count = changes["steps"].rows
    if "points" in changes:
        sizes.require(list_sort(sorts.POINT), changes["points"], "points=")
        count = changes["points"].rows
    if "kernel" in changes:
        sizes.require(sorts.KERNEL, changes["kernel"], "kernel=")
    if "ridge" in changes and not is_column_of_ridges(changes["ridge"]):
        sizes.number(changes["ridge"], "the ridge")
    elif "ridge" in changes and not sizes.fit(length := sizes.length(changes["ridge"]), count):
        raise InputError(f"a ridge for each point has {sizes.value(count)} entries here, not {sizes.value(length)}.")
    if "target" in changes:
        sizes.scalar(changes["target"], "a function is needed, not {}.")
    for key in changes.keys() & {"outcomes", "weights"}:
        sizes.length(changes[key])  # A wrong number of them leaves the term undefined.
    sort = parts[0].sort.resized(sorts.FEATURES, None) if "kernel" in changes else parts[0].sort
    return sort.resized("T", count) if changes.keys() & {"steps", "points"} else sort


def is_column_of_ridges(sort: Sort) -> bool:
    """Whether a ridge of this sort has an entry for each point."""
    return sort.kind == "list" or (
        sort.kind == "matrix" and {None, sorts.FEATURES}.isdisjoint((sort.rows, sort.columns))
    )


def _recurrence(sizes: Sizes, parts: Parts, variables: Marks) -> Sort:
    sort: Sort = variables[1].sort
    return sort


def _kernel_formula(sizes: Sizes, parts: Parts, variables: Marks) -> Sort:
    sizes.number(parts[0].sort, "a kernel's value")
    return sorts.KERNEL


def _syntax(usage: str, rule: SortRule) -> Word:
    return entered(Word(usage, "", rule))


SUM = _syntax("u + v", _chain)
PRODUCT = _syntax("u * v", _chain)
NEGATIVE = _syntax("-v", lambda sizes, parts, _: multiplied(sizes, NUMBER, parts[0].sort))
POWER = _syntax("u ^ v", _power)
TRANSPOSE = _syntax("M.T", lambda sizes, parts, _: matrix_sort(*sizes.shape(parts[0].sort)[::-1]))
COMPARE = _syntax("u == v", _comparison)
AND, OR, NOT = map(partial(_syntax, rule=_connective), ["p and q", "p or q", "not p"])
IF = _syntax("u if p else v", _conditional)
LIST = _syntax("[u, v]", _list)
EACH = _syntax("[u for t in s]", _comprehension)
INDEX = _syntax("(M)[i]", _index)
SLICE = _syntax("i:j", _slice)
BLANK = _syntax("…", lambda *_: NUMBER)  # This is the end of a slice that is left out.
APPLY = _syntax("(g)(u)", _application)
ROOT = entered(
    Word(
        "root(polynomial, k)",
        "The k-th real root, from below, of a polynomial in one unknown with rational coefficients",
        _root,
    )
)
# Its body is the next term. Its clauses are the first term, the sequence itself with the steps, and t with the steps.
RECURRENCE = _syntax("h[t + 1] = u", _recurrence)
# Each argument that its formula uses has a clause, whose term means nothing.
KERNEL_OF = entered(
    Word(
        "kernel(formula)",
        "The kernel with this formula in `x` and `y`, named kernels included",
        _kernel_formula,
        needs=CLAIM,
    )
)
# The keyword of each change, and the part that a problem must have for it.
CHANGES = {
    "ridge": "ridge",
    "outcomes": "ridge",
    "steps": "points",
    "points": "kernel",
    "kernel": "kernel",
    "target": "target",
    "weights": "target",
}
WHERE = entered(
    Word(
        "where(expression, key=value)",
        "The expression on [a changed problem](#a-changed-problem-where)",
        _where,
        keywords=tuple(CHANGES),
        needs="kernel",
    )
)
