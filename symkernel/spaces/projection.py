"""The projection onto the span of any functions of a space."""

from __future__ import annotations

from collections.abc import Sequence

from symkernel.errors import UndefinedError
from symkernel.evaluation.function import Function
from symkernel.exact.matrices.elimination import solve_any
from symkernel.exact.matrices.matrix import column, from_rows
from symkernel.exact.numbers.quotient import ZERO
from symkernel.spaces.rkhs import Space


def projected(space: Space, function: Function, span: Sequence[Function]) -> Function:
    """The combination of `span` that is nearest to the function. Those of `span` may depend on each other."""
    if not space.contains(function):
        raise UndefinedError("the function is not in the kernel's space")
    if not span:
        return Function.constant(function.dimension, ZERO)
    places = range(len(span))
    lower = [[space.inner(span[i], span[j]) for j in range(i + 1)] for i in places]
    gram = from_rows([[lower[max(i, j)][min(i, j)] for j in places] for i in places], len(span))
    weights = solve_any(gram, column([space.inner(own, function) for own in span]))
    if weights is None:
        raise UndefinedError("the inner product is indefinite, and there is no projection")
    first, *rest = map(Function.scaled, span, weights.entries)
    return sum(rest, first)
