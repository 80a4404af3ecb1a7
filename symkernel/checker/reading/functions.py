"""From a function or a kernel, which is held as its value at blank points, to its vector or its operator."""

from __future__ import annotations

from symkernel.checker.binding import leg, sum_
from symkernel.checker.expressions import Expr, of_monomial, of_word, times, total
from symkernel.checker.nodes import ONE, Index, RejectedError, Time
from symkernel.checker.reading.state import AT, FIRST, FUNCTIONS, SECOND


def operator_on(column: Expr, point: Expr) -> Expr | None:
    """The operator that takes the point to the column, if the column is plainly linear in it."""
    parts = []
    for (monomial, word), coefficient in column.terms.items():
        if word and word[-1] is point.letter:
            parts.append(of_monomial(monomial, coefficient) * of_word(word[:-1], column.rows))
        elif found := next(((atom, own) for atom, _ in monomial if (own := leg(atom, point)) is not None), None):
            rest = of_monomial(times(monomial, ((found[0], -1),)), coefficient)
            parts.append(rest * of_word(word, ONE) * found[1].T)
        else:
            return None
    operator = total(parts, column.rows, FUNCTIONS)
    return None if point.letter in operator.free else operator


def vector_of(function: Expr) -> Expr:
    if not function.is_number or (row := operator_on(function, AT)) is None:
        raise RejectedError("a function is no plain combination of sections and named functions")
    return row.T


def form_of(kernel: Expr) -> Expr | None:
    row = operator_on(kernel, FIRST)
    form = None if row is None else operator_on(row.T, SECOND)
    return None if form is None or AT.letter in form.free else form


def summed(at: Index, time: Time, body: Expr) -> Expr:
    """Functions and kernels are added as vectors and operators, so that their sum is plainly linear too."""
    if body.is_number and AT.letter in body.free and (row := operator_on(body, AT)) is not None:
        return AT.T * sum_(at, time, row.T)
    if body.is_number and FIRST.letter in body.free and (form := form_of(body)) is not None:
        return FIRST.T * sum_(at, time, form) * SECOND
    return sum_(at, time, body)
