"""A claim: a statement with its own hypotheses, macros and quantifiers."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Self

from symkernel.errors import InputError, suggestion
from symkernel.language.tree import Node
from symkernel.language.unparser import unparse
from symkernel.problems.entries import about, statements, tree
from symkernel.problems.reading import READERS


@dataclass(frozen=True, init=False, eq=False)
class Claim:
    """`assume` is a statement, a list of them, or a mapping that gives each a name by which it can be dropped.

    `let` defines macros, and `given` makes the claim one about every "function" in the space or "point" of the domain.
    """

    statement: Node
    assume: Mapping[str, Node]
    let: Mapping[str, Node]
    given: Mapping[str, str]
    dropped: frozenset[str]
    typed: str

    def __init__(
        self, statement: Any, *, assume: Any = (), let: Any = None, given: Any = None, dropped: Iterable[str] = ()
    ) -> None:
        with about("claim"):
            fields: dict[str, Any] = {"statement": tree(statement), "dropped": frozenset(dropped)}
        fields["typed"] = statement.strip() if isinstance(statement, str) else unparse(fields["statement"])
        with about("assume"):
            if isinstance(assume, Mapping):
                fields["assume"] = {str(label): tree(value) for label, value in assume.items()}
            else:
                fields["assume"] = {unparse(node): node for node in statements(assume)}
        for key, value in (("let", let), ("given", given)):
            with about(key):
                fields[key] = READERS[key](value or {})
        vars(self).update(fields)

    @property
    def text(self) -> str:
        """What a verdict calls the claim."""
        return self.typed

    def without(self, *hypotheses: str) -> Claim:
        """The claim with these hypotheses dropped, each by its name or its text, to see why it is needed."""
        texts = {unparse(node): label for label, node in self.assume.items()}
        labels = set()
        for hypothesis in hypotheses:
            text = hypothesis if hypothesis in self.assume else unparse(tree(hypothesis))
            if text not in self.assume and text not in texts and text not in IMPLICIT:
                known = [*self.assume, *IMPLICIT]
                options = f"It has: {', '.join(known)}.{suggestion(text, known)}"
                raise InputError(f"{hypothesis!r} is not a hypothesis of {self.text}. {options}")
            label = texts.get(text, text)
            labels |= {label, *(text for text in IMPLICIT if texts.get(text) == label)}
        return self.changed(dropped=self.dropped | labels)

    def changed(self, **fields: Any) -> Self:
        other = object.__new__(type(self))
        vars(other).update(vars(self), **fields)
        return other

    def __repr__(self) -> str:
        return f"Claim({self.text!r})"


IMPLICIT = ("psd(G)", "psd(K)")
