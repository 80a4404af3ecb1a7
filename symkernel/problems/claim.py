"""A claim: a statement with its own hypotheses, macros and quantifiers."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Self

from symkernel.errors import InputError, suggestion
from symkernel.language.formulas import Formula, Use
from symkernel.problems.entries import about, formula, statements
from symkernel.problems.reading import READERS


@dataclass(frozen=True, init=False, eq=False)
class Claim:
    """`assume` is a statement, a list of them, or a mapping that gives each a name by which it can be dropped.

    `let` defines macros, and `given` makes the claim one about every "function" in the space or "point" of the domain.
    """

    statement: Formula
    assume: Mapping[str, Formula]
    let: Mapping[str, Formula]
    given: Mapping[str, str]
    dropped: frozenset[str]
    typed: str

    def __init__(
        self, statement: Any, *, assume: Any = (), let: Any = None, given: Any = None, dropped: Iterable[str] = ()
    ) -> None:
        with about("claim"):
            fields: dict[str, Any] = {"statement": formula(statement), "dropped": frozenset(dropped)}
        fields["typed"] = statement.strip() if isinstance(statement, str) else str(fields["statement"])
        with about("assume"):
            if isinstance(assume, Mapping):
                fields["assume"] = {str(label): formula(value) for label, value in assume.items()}
            else:
                fields["assume"] = {str(text): text for text in statements(assume)}
        for key, value in (("let", let), ("given", given)):
            with about(key):
                fields[key] = READERS[key](value or {})
        vars(self).update(fields)

    @property
    def text(self) -> str:
        """What a verdict calls the claim."""
        return self.typed

    @property
    def macros(self) -> Mapping[str, Formula]:
        """The macros that it adds to those of the problem."""
        return self.let

    @property
    def hypotheses(self) -> list[Formula]:
        """Those that have not been dropped."""
        return [text for label, text in self.assume.items() if label not in self.dropped]

    def uses(self, macros: Mapping[str, Formula]) -> set[Use]:
        """The names in its statement and its hypotheses, beside a problem with these macros."""
        return {use for text in (self.statement, *self.hypotheses) for use in text.uses({**macros, **self.let})}

    def names(self, macros: Mapping[str, Formula]) -> tuple[set[str], set[str]]:
        """The plain names that it makes claims about, and those that it assumes something of."""
        macros = {**macros, **self.let}
        return self.statement.names(macros), {name for text in self.hypotheses for name in text.names(macros)}

    def without(self, *hypotheses: str) -> Claim:
        """The claim with these hypotheses dropped, each by its name or its text, to see why it is needed."""
        texts = {str(own): label for label, own in self.assume.items()}
        labels = set()
        for hypothesis in hypotheses:
            text = hypothesis if hypothesis in self.assume else str(formula(hypothesis))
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
