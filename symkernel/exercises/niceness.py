"""The last word on whether an exercise can be done by hand: a look at every number that it prints."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from flint import fmpq

from symkernel.evaluation.data import value_of
from symkernel.language.tree import Node, literal

LARGEST_NUMERATOR = 999
_ARITHMETIC = ("number", "negative", "sum", "product", "power")


def numbers_in(formula: Node) -> Iterator[fmpq]:
    """The value of each piece of plain arithmetic, and the 1/4 in 3x/4."""
    for part in formula.walk():
        if not part.free and all(inner.kind in _ARITHMETIC for inner in part.walk()):
            yield part.label if part.kind == "number" else value_of(part, "a printed number")
        elif part.kind == "product":
            divisors = (literal(child) for sign, child in zip(part.label, part.children) if sign == "/")
            yield from (1 / divisor for divisor in divisors if divisor)


def is_nice(formulas: Iterable[Node], max_denominator: int) -> bool:
    return all(
        value.q <= max_denominator and abs(value.p) <= LARGEST_NUMERATOR
        for formula in set(formulas)
        for value in numbers_in(formula)
    )
