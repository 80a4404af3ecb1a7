"""Values that hold scalars: a scalar, a truth value, a matrix, or a list of these."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from symkernel.exact.matrices.matrix import Matrix
from symkernel.exact.numbers.quotient import Scalar


def mapped(function: Callable[[Scalar], Any], value: Any) -> Any:
    """The value with the function applied to each scalar, in the order of `leaves`. Truth values stay."""
    if isinstance(value, Matrix):
        return Matrix(value.height, value.width, list(map(function, value.entries)))
    if isinstance(value, list):
        return [mapped(function, item) for item in value]
    return value if isinstance(value, bool) else function(value)


def leaves(value: Any) -> list[Any]:
    """The scalars and the truth values, in order."""
    if isinstance(value, list):
        return [leaf for item in value for leaf in leaves(item)]
    return value.entries if isinstance(value, Matrix) else [value]


def outline(value: Any) -> Any:
    """All of the value but its scalars: its lengths, its sizes and its truth values."""
    if isinstance(value, list):
        return list(map(outline, value))
    return value.shape if isinstance(value, Matrix) else value if isinstance(value, bool) else None
