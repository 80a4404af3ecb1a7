"""The values of a formula's arguments at a point."""

from __future__ import annotations

from collections.abc import Sequence

from symkernel.evaluation.operators import Value
from symkernel.exact.matrices.lazy import LazyMatrix
from symkernel.exact.matrices.matrix import Matrix
from symkernel.exact.numbers.quotient import Scalar
from symkernel.language.arguments import argument
from symkernel.language.terms import Variable


def whole_point(coordinates: Sequence[Scalar]) -> Value:
    """A point on the line is a number, and any other is a column."""
    return coordinates[0] if len(coordinates) == 1 else LazyMatrix.of(Matrix(len(coordinates), 1, list(coordinates)))


def at_point(side: str, coordinates: Sequence[Scalar]) -> dict[Variable, Value]:
    """The values of x, x1, x2, … or of y, y1, y2, …"""
    named = {argument(f"{side}{place}"): value for place, value in enumerate(coordinates, start=1)}
    return {argument(side): whole_point(coordinates)} | named
