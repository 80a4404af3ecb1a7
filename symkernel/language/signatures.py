"""Sort rules from signatures such as "function, [kernel] -> number", which serve for most words."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any

from symkernel.errors import InputError
from symkernel.language.operators import selected
from symkernel.language.sizes import Sizes
from symkernel.language.sorts import Sort, read_sort, scalar_sort
from symkernel.language.terms import Term
from symkernel.language.words import SortRule


def parameter_sorts(signature: str) -> list[Sort]:
    """The sorts before the arrow."""
    return list(map(read_sort, re.findall(r"\w+(?:\([^)]*\))?", signature.rpartition("->")[0])))


def call_rule(name: str, parameters: Sequence[Sort], result: Sort, *, is_pointwise: bool = False) -> SortRule:
    """A word that `is_pointwise` takes functions where it takes numbers or points, and then gives a function."""

    def rule(sizes: Sizes, parts: Sequence[Term], marks: Sequence[Any]) -> Sort:
        varying = []
        for wanted, part in zip(parameters, parts):
            sizes.require(wanted, part.sort, name)
            if wanted.kind in ("number", "point", "matrix") and scalar_sort(part.sort).is_function:
                varying.append(part.sort)
        if varying and not is_pointwise:
            raise InputError(f"{name} takes no function of x here. Apply the function to a point, as in fit(2).")
        return scalar_sort(*varying) if varying else result

    return rule


def sequence_rule(sequence: Sort) -> SortRule:
    """For a word such as `x[t]`, which is an entry or a slice of a list of this sort."""

    def rule(sizes: Sizes, parts: Sequence[Term], marks: Sequence[Any]) -> Sort:
        return selected(sizes, sizes.item(sequence, ""), sequence.rows, parts[0])

    return rule
