"""The functions that kernels are made of, on a whole column of numbers in balls.

Each gives a rational exactly where its namesake in `elementary` does, and otherwise a ball around the same number.
"""

from __future__ import annotations

import operator
from collections.abc import Callable
from itertools import repeat
from typing import Any

from flint import arb, fmpq

from symkernel import limits
from symkernel.exact.numbers import elementary
from symkernel.exact.numbers.case import current
from symkernel.exact.numbers.column import Column, each
from symkernel.exact.numbers.quotient import ONE, Scalar


def _exp(values: list[Any]) -> Column | None:
    balls = list(map(arb, values))
    if any(map(operator.gt, balls, repeat(arb(limits.EXPONENT**2 - 1)))):
        return None
    return Column([ONE if type(v) is fmpq and not v else ball.exp() for v, ball in zip(values, balls)])


def _sqrt(values: list[Any]) -> Column | None:
    if arb in map(type, values) or min(values, default=0) < 0:
        return None
    return Column(
        [fmpq(v.p.isqrt(), v.q.isqrt()) if v.p.is_square() and v.q.is_square() else arb(v).sqrt() for v in values]
    )


# None leaves a column to the function itself, which knows what to refuse.
_AT_ONCE: dict[Callable[..., Scalar], Callable[[list[Any]], Column | None]] = {
    elementary.exp: _exp,
    elementary.sqrt: _sqrt,
    elementary.absolute: lambda values: Column(map(abs, values)),
}


def at_each(function: Callable[..., Scalar], *arguments: Any) -> Any:
    """`each`, without asking of every item what kind of number it is."""
    if function in _AT_ONCE and type(column := arguments[0]) is Column:
        case = current()
        if case.precision is not None and set(map(type, column.items)) <= {fmpq, arb}:
            found = _AT_ONCE[function](column.items)
            if found is not None:
                if arb in map(type, found.items):
                    case.note_mode()
                return found
    return each(function, *arguments)
