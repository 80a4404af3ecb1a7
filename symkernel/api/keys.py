"""How a caller's object is converted for each key of a problem."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Set
from typing import Any

from symkernel.api.incoming import Reader
from symkernel.errors import InputError


def plain_key(key: str, value: Any, reader: Reader) -> Any:
    """The value as a problem file would have it, but with formulas and exact numbers where that has text."""
    match key:
        case "data":
            return value
        case "kernel" | "metric":
            return reader.kernel(value)
        case "kernels" if isinstance(value, Iterable) and not isinstance(value, str | Mapping | Set):
            return list(map(reader.kernel, value))
        case "features" | "target" | "domain":
            return reader.function(value)
        case "outcomes" | "weights":
            return as_vector(reader.data(value))
        case "points" | "gram" | "ridge" | "values":
            return reader.data(value)
    return reader.plain(value)


def as_vector(values: Any) -> Any:
    """A matrix of one column or one row as a flat list. What is no matrix is left for the caller to judge."""
    if not isinstance(values, list | tuple) or not values or not all(isinstance(row, list | tuple) for row in values):
        return values
    if all(len(row) == 1 for row in values):
        return [row[0] for row in values]
    if len(values) == 1:
        return values[0]
    raise InputError(f"one column is needed, and there are {max(map(len, values))}. Give one at a time.")
