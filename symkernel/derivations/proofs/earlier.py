"""The numbered lines of a document's earlier proofs, which a later one cites and does not prove again."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from symkernel.derivations.proofs.lines import Line
from symkernel.language.terms import Term
from symkernel.provers.derived import Derived, in_order
from symkernel.provers.search import Found


class EarlierProofs:
    def __init__(self) -> None:
        self.numbers: dict[Line, int] = {}
        self.remarks: set[object] = set()  # These are the remarks on notation that have been made.
        self.abbreviated: set[Term] = set()
        self._lines: dict[Derived, Line] = {}

    def is_new(self, remark: object) -> bool:
        """True the first time that it is asked about."""
        was_made = remark in self.remarks
        self.remarks.add(remark)
        return not was_made

    def add(self, lines: Mapping[Derived, Line]) -> None:
        """Only a line that has a number and stands outside every case can be cited."""
        for fact, line in lines.items():
            if line in self.numbers and all(own.kind != "case" for own in fact.context):
                self._lines[fact] = line

    def open_to(self, found: Found) -> dict[Derived, Line]:
        """The lines whose proofs use only hypotheses that this claim has too."""
        assumed = {(own.form, own.context) for own in found.reading.hypotheses}
        return {fact: line for fact, line in self._lines.items() if set(_hypotheses(fact)) <= assumed}


def _hypotheses(fact: Derived) -> Iterable[object]:
    return ((own.form, own.context) for own in in_order([fact]) if own.rule == "hypothesis")
