"""The terms of `diff`, `integral` and `expect`, which bind a variable, and the rules for their sorts.

| text | body | clauses |
|---|---|---|
| `diff(e, s)` | e | s with the place, which is s itself until a value is put for it |
| `diff(e, a)` | `where(e, ridge=v)` | v with `a` |
| `diff(e, x)` | e | no variable, with x |
| `integral(e, s, low, high)` | e | no variable, with low; s with high |
| `expect(e for z in normal(m))` | e | z with `normal(m)` |

A derivative binds the symbol itself. So no value reaches its body, and the kernel and the data still name it.
"""

from __future__ import annotations

from symkernel.errors import InputError
from symkernel.language.building import size_named_by
from symkernel.language.operators import WHERE, Marks, Parts
from symkernel.language.sizes import Sizes
from symkernel.language.sorts import Sort
from symkernel.language.terms import Binder, Term


def _linear(sizes: Sizes, sort: Sort, name: str) -> Sort:
    """The sort, which must be one whose values can be added and scaled."""
    if sort.item is not None:
        _linear(sizes, sort.item, name)
    elif sort.kind not in ("number", "function", "point", "matrix", "mixed"):
        hint = {"kernel": " Use its values, as in K(x, u).", "truth": " Write '1 if condition else 0'."}
        raise InputError(
            f"{name} takes a number, a matrix or a function, not {sizes.noun(sort)}.{hint.get(sort.kind, '')}"
        )
    return sort


def derivative_sort(sizes: Sizes, parts: Parts, variables: Marks) -> Sort:
    body, place = (part.sort for part in parts)
    if variables[0] is not None:
        sizes.number(place, "the variable of diff")
        return _linear(sizes, body, "diff")
    sizes.scalar(place, "the variable of diff must be a number, not {}.")
    return sizes.scalar(body, "a derivative in x takes a function, not {}.").marked(True)


def integral_sort(sizes: Sizes, parts: Parts, variables: Marks) -> Sort:
    for end in parts[1:]:
        sizes.number(end.sort, "an end of an integral")
    return _linear(sizes, parts[0].sort, "integral")


def mean_sort(sizes: Sizes, parts: Parts, variables: Marks) -> Sort:
    return _linear(sizes, parts[0].sort, "expect")


def normal_sort(sizes: Sizes, parts: Parts, marks: Marks) -> Sort:
    sizes.number(parts[0].sort, "the size of normal")
    return Sort("matrix", size_named_by(parts[0]), 1)


def derivative_parts(term: Binder) -> tuple[Term, Term, Term | None]:
    """The e and the s of `diff(e, s)`, and the value that has been put for s, if one has."""
    ((variable, place),), body = term.clauses, term.body
    if variable is None or variable == place:
        return body, place, None
    is_in_ridge = body.word is WHERE and body.marks == ("", "ridge") and body.parts[1] == variable
    if is_in_ridge and place.is_word("a") and variable not in body.parts[0].free:
        return body.parts[0], place, None
    return body, variable, place
