"""The sorts that `given` can name, such as "point", "pd(m)" and "function(L)"."""

from __future__ import annotations

import re

from symkernel import limits
from symkernel.errors import InputError, abridged, suggestion
from symkernel.language.context import Declaration
from symkernel.language.formulas import Formula
from symkernel.language.parser import is_name
from symkernel.language.sorts import EVERY_SIZE, FUNCTION, KERNEL, NUMBER, POINT, Size, Sort, list_sort

SQUARE_KINDS = ("symmetric", "psd", "pd", "diagonal")
_PLAIN = {"number": NUMBER, "point": POINT, "kernel": KERNEL, "function": FUNCTION}
_USAGES = {kind: kind for kind in _PLAIN} | {"vector": "vector(m)", "matrix": "matrix(m, n)", "points": "points(m)"}
_USAGES |= {kind: f"{kind}(m)" for kind in SQUARE_KINDS}
_FORM = re.compile(r"\s*(\w+)\s*(?:\((.*)\))?\s*", re.DOTALL)


def declared(text: object) -> Declaration:
    """The declaration, with its usual text. The space of a function is read later, with the claim."""
    found = _FORM.fullmatch(text) if isinstance(text, str) else None
    kind, inside = (found[1].lower(), found[2]) if found else ("", None)
    if kind not in _USAGES:
        raise InputError(f"write one of {', '.join(_USAGES.values())} and function(L).{suggestion(kind, _USAGES)}")
    if kind == "function" and inside is not None:
        return Declaration(f"function({Formula.of(inside)})", kind, FUNCTION)
    sizes = [] if inside is None else [_size(part.strip()) for part in inside.split(",")]
    if len(sizes) != (0 if kind in _PLAIN else 2 if kind == "matrix" else 1):
        raise InputError(f"{abridged(str(text))!r} is written {_USAGES[kind]}.")
    if kind in _PLAIN:
        return Declaration(kind, kind, _PLAIN[kind])
    # A matrix of one entry keeps its sort, so that a column stays a column.
    matrix = Sort("matrix", sizes[0], 1 if kind == "vector" else sizes[-1])
    sort = list_sort(POINT, sizes[0]) if kind == "points" else matrix
    return Declaration(f"{kind}({', '.join(map(str, sizes))})", kind, sort)


def space_text(declaration: Declaration) -> Formula | None:
    """The L of `function(L)`."""
    inside = declaration.text.partition("(")[2][:-1]
    return Formula.of(inside) if declaration.kind == "function" and inside else None


def _size(text: str) -> Size:
    if re.fullmatch("[1-9][0-9]{0,8}", text):
        limits.require(int(text), limits.GIVEN_SIZE, "the size of a given")
        return int(text)
    if not is_name(text) or text in ("x", "I", EVERY_SIZE):
        raise InputError(
            f"{abridged(text)!r} cannot be a size. Write a whole number from 1, T, or a new name such as m."
        )
    return text
