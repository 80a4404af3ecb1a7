"""The tree of a formula as it was typed, before any name has a meaning. Nothing outside this folder reads it.

| kind | label | children |
|---|---|---|
| number, name | the rational, the name | |
| word | a word of the table, which no name of the user's can hide | |
| sum, product, compare | one operator for each child (for compare, between each two) | the operands |
| negative, not, transpose, power, and, or, list | | the operands |
| apply, index | | what stands before the bracket, then what stands in it |
| group | | a name in brackets before an index: `(x)[1]` is a coordinate, and `x[1]` is a point |
| keyword | its name | its value |
| slice | | its two ends, either of which may be `blank` |
| if | | the value, the condition, the other value |
| macro | its brackets and its parameters | the body |
| recurrence | "[]" and the name of its index | the first term, then the next |
| each | | the body, then `for` clauses (label: the variable; child: the sequence) and `when` clauses |
"""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from symkernel import limits


@dataclass(frozen=True, slots=True)
class Node:
    """`span` is the text that it was read from, with its start and end there."""

    kind: str
    children: tuple[Node, ...] = ()
    label: Any = None
    span: tuple[str, int, int] | None = field(default=None, compare=False)
    depth: int = field(init=False, compare=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "depth", 1 + max([child.depth for child in self.children], default=0))
        if self.depth > limits.FORMULA_DEPTH:
            limits.require(self.depth, limits.FORMULA_DEPTH, "the depth of the formula")

    @property
    def head(self) -> Node | None:
        """The name or the word before its bracket, if it has one."""
        first = self.children[0] if self.kind in ("apply", "index") else None
        return first if first is not None and first.kind in ("name", "word") else None


BLANK = Node("blank")
