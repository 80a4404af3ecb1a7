"""The last word on whether an exercise can be done by hand: a look at every number that it prints."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from flint import fmpq

from symkernel.evaluation.data import value_of
from symkernel.exercises.formulas import ARITHMETIC
from symkernel.language.building import literal
from symkernel.language.operators import PRODUCT
from symkernel.language.terms import Term

LARGEST_NUMERATOR = 999


def numbers_in(formula: Term) -> Iterator[fmpq]:
    """The value of each piece of plain arithmetic, and the 1/4 in 3x/4."""
    for part in formula.walk():
        if not part.free and part.words <= ARITHMETIC:
            if isinstance(value := value_of(part), fmpq):  # A power may be irrational.
                yield value
        elif part.word is PRODUCT:
            divisors = (literal(factor) for sign, factor in zip(part.marks, part.parts) if sign == "/")
            yield from (1 / divisor for divisor in divisors if divisor)


def is_nice(formulas: Iterable[Term], max_denominator: int) -> bool:
    """Whether every number in the formulas has a small enough denominator and numerator."""
    return all(
        value.q <= max_denominator and abs(value.p) <= LARGEST_NUMERATOR
        for formula in set(formulas)
        for value in numbers_in(formula)
    )
