"""One way to fill in what a context leaves open, and the order of simplicity among such ways."""

from __future__ import annotations

from collections.abc import Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from flint import fmpz

from symkernel.evaluation.data import Datum
from symkernel.language.operators import APPLY
from symkernel.language.sorts import INPUT_DIM
from symkernel.language.terms import Number, Term, Variable
from symkernel.spaces.givens import unknown_names

# What a declaration stands for: a datum, a formula, or a tuple of values.
Value = Any


def is_free_object(variable: Variable) -> bool:
    """Whether it is a given matrix, vector, list of points or kernel."""
    return variable.role == "symbol" and variable.sort.kind in ("matrix", "list", "kernel")


class Instance(NamedTuple):
    """A value for each open declaration, with the number of inputs and every other size.

    The value of a given point or function is the tuple of its coordinates or its first coefficients. Any that it
    lacks is 1. That of a free object is as a context holds it.
    """

    values: Mapping[Variable, Value]
    sizes: Mapping[str, int]

    @property
    def dimension(self) -> int:
        return self.sizes[INPUT_DIM]

    @property
    def unknowns(self) -> dict[str, Datum]:
        """The numbers of the symbols and the givens, by the names under which a setting asks for them."""
        found: dict[str, Datum] = {}
        for variable, value in self.values.items():
            if variable.role == "symbol" and not is_free_object(variable):
                numbers = value if isinstance(value, tuple) else (value,)
                names = [variable.name] if len(numbers) == 1 else unknown_names(variable.name, len(numbers))
                found.update(zip(names, numbers))
        return found

    @property
    def free_objects(self) -> dict[Variable, Value]:
        return {variable: value for variable, value in self.values.items() if is_free_object(variable)}

    def with_value(self, variable: Variable, value: Value) -> Instance:
        return Instance({**self.values, variable: value}, self.sizes)


def simplicity(instance: Instance) -> tuple[int, ...]:
    """Smaller is simpler: fewer points, then smaller other sizes, then fewer inputs, then less to write."""
    steps = instance.sizes.get("T", 0)
    others = sum(instance.sizes.values()) - steps - instance.dimension
    return steps, others, instance.dimension, sum(map(length, instance.values.values()))


def length(value: Value) -> int:
    """0, 1, -1, 2, 1/2, … cost ever more; a power of ten costs less than its neighbours; all else costs its parts."""
    if isinstance(value, tuple):
        return sum(map(length, value))
    if isinstance(value, Term):
        return _formula_length(value)
    return _digits(abs(value.p)) + (0 if value.q == 1 else _digits(value.q)) + int(value < 0)


@lru_cache(maxsize=1024)
def _formula_length(term: Term) -> int:
    return sum(length(part.value) if isinstance(part, Number) else 3 for part in term.walk() if part.word is not APPLY)


def _digits(whole: fmpz) -> int:
    return 2 * int(whole.bit_length()) + 2 * len(str(whole).rstrip("0")[1:]) + int(whole == 3)
