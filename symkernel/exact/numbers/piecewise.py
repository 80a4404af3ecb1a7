"""A formula in pieces. It is a result to be shown, and takes part in no arithmetic."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from symkernel.exact.numbers.case import RELATIONS
from symkernel.exact.numbers.printing import scalar_text
from symkernel.exact.numbers.quotient import Scalar

_NAMED_RELATIONS = {"==": "Eq", "!=": "Ne"}


class Condition(NamedTuple):
    """The value has one of these signs."""

    value: Scalar
    signs: int

    @property
    def relation(self) -> str:
        return next(relation for relation, signs in RELATIONS.items() if signs == self.signs)

    @property
    def text(self) -> str:
        return self.written(scalar_text)

    def written(self, text_of: Callable[[Scalar], str]) -> str:
        """In SymPy's syntax."""
        if self.relation in _NAMED_RELATIONS:
            return f"{_NAMED_RELATIONS[self.relation]}({text_of(self.value)}, 0)"
        return f"{text_of(self.value)} {self.relation} 0"


class Piece(NamedTuple):
    """The value where all the conditions are true. It is None where the formula is undefined."""

    value: Scalar | None
    conditions: tuple[Condition, ...]

    def mapped(self, function: Callable[[Scalar], Scalar]) -> Piece:
        conditions = tuple(Condition(function(value), signs) for value, signs in self.conditions)
        return Piece(None if self.value is None else function(self.value), conditions)


@dataclass(frozen=True)
class Piecewise:
    """The value of the first piece that applies. The last has no conditions."""

    pieces: tuple[Piece, ...]

    def written(self, text_of: Callable[[Scalar], str]) -> str:
        """In SymPy's syntax."""
        pairs = []
        for value, conditions in self.pieces:
            texts = [condition.written(text_of) for condition in conditions]
            condition = f"And({', '.join(texts)})" if len(texts) > 1 else texts[0] if texts else "True"
            pairs.append(f"({'nan' if value is None else text_of(value)}, {condition})")
        return f"Piecewise({', '.join(pairs)})"
