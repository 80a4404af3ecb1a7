"""How a problem's numbers were typed. It changes no value, and lets a page print them as their author would."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from itertools import islice
from typing import Any, NamedTuple

from flint import fmpq

from symkernel.errors import LimitError
from symkernel.language.numerals import DECIMAL, decimal, decimal_places, numeral

_TOKEN = re.compile(rf"(?<![\w.]){DECIMAL}")
_OF_DATA = ("kernel", "features", "gram", "kernels", "metric", "points", "outcomes", "ridge", "target", "weights")
_FIRST_ITEMS = 100  # A page shows fewer than these of any list.


class Numerals(NamedTuple):
    """`fractions` has each entry that was typed as a fraction among decimals, with its key."""

    has_decimals: bool = False
    fractions: frozenset[tuple[str, fmpq]] = frozenset()


def decimals_in(text: str) -> set[fmpq]:
    """The numbers in a formula that are typed as decimals, and are not whole."""
    with suppress(LimitError):
        return {value for value in map(decimal, _TOKEN.findall(text)) if value.q > 1}
    return set()


def are_decimals(cells: Iterable[Any]) -> bool:
    """Whether the cells of a table are not all whole, and are not fractions such as 1/3 either."""
    parts = list(islice((cell for cell in cells if type(cell) is fmpq and cell.q > 1), _FIRST_ITEMS))
    return bool(parts) and all(decimal_places(cell) is not None for cell in parts)


def numerals_of(keys: Mapping[str, Any], *, has_decimals: bool = False) -> Numerals:
    """For valid keys. `has_decimals` tells of decimals that have been read already, from a table or an array."""
    cells = [(key, cell) for key in (*_OF_DATA, "values") for cell in _cells(keys.get(key))]
    if not has_decimals and not any(_is_decimal(cell) for _, cell in cells):
        return Numerals()
    return Numerals(True, frozenset((key, value) for key, cell in cells for value in _fractions(cell)))


def _cells(value: Any) -> Iterator[Any]:
    if isinstance(value, Mapping):
        value = list(value.values())
    if isinstance(value, list | tuple):
        for item in value[:_FIRST_ITEMS]:
            yield from _cells(item)
    else:
        yield value


def _is_decimal(cell: Any) -> bool:
    return bool(decimals_in(str(cell))) if isinstance(cell, str | float | Decimal) else False


def _fractions(cell: Any) -> list[fmpq]:
    if isinstance(cell, Fraction):
        return [fmpq(*cell.as_integer_ratio())]
    items = re.split(r"[][,]", cell) if isinstance(cell, str) else []
    return [value for item in items if "/" in item and (value := numeral(item)) is not None]
