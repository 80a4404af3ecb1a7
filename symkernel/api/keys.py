"""How a caller's object is converted for each key of a problem."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Set
from typing import Any

from symkernel.api.bringing import with_what_kernels_bring
from symkernel.api.incoming import Reader, is_kernel
from symkernel.errors import InputError
from symkernel.problems import entries
from symkernel.problems.problem_files import normal_keys


def plain_keys(keys: Mapping[str, Any], reader: Reader) -> dict[str, Any]:
    """The keys as a problem file would have them, but with formulas and exact numbers where that has text."""
    plain: dict[str, Any] = {}
    # The sort of a given says how its value is read, so the values come last.
    for key, value in sorted(normal_keys(keys).items(), key=lambda pair: pair[0] == "values"):
        if value is not None:
            with entries.about(key):
                if key == "values":
                    plain[key] = plain_values(value, plain.get("given"), reader)
                else:
                    plain[key] = _plain(key, value, reader)
    if isinstance(plain.get("kernel"), tuple) and is_kernel(keys.get("kernel")):
        plain["gram"] = plain.pop("kernel")
    return with_what_kernels_bring(plain, reader.kernels)


def plain_values(values: Any, given: Any, reader: Reader) -> Any:
    """Each value, read by the sort of its given. That of any other name is a number."""
    sorts = given if isinstance(given, Mapping) else {}

    def convert(name: str, value: Any) -> Any:
        kind = str(sorts.get(name)).partition("(")[0].strip().lower()
        with entries.about(name):
            if kind == "kernel":
                return reader.given_kernel(value)
            return as_vector(reader.data(value)) if kind in ("vector", "point") else reader.data(value)

    return reader.mapping(values, convert) if isinstance(values, Mapping) else reader.data(values)


def _plain(key: str, value: Any, reader: Reader) -> Any:
    match key:
        case "data":
            return value
        case "kernel" | "metric":
            return reader.kernel(value)
        case "kernels" if isinstance(value, Iterable) and not isinstance(value, str | Mapping | Set):
            return list(map(reader.kernel, value))
        case "features" | "target" | "domain":
            return reader.function(value)
        case "outcomes" | "weights" | "ridge":
            return as_vector(reader.data(value))
        case "points" | "gram":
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
