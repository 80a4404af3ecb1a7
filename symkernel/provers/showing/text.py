"""A statement as plain text, in the words of its claim."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from symkernel.checker.binding import indices_in
from symkernel.checker.expressions import Expr, dimension, of_letter
from symkernel.checker.facts import Statement
from symkernel.checker.nodes import Index, Letter, Node, Space, Time
from symkernel.checker.reading.state import Reader
from symkernel.language.building import negation
from symkernel.language.terms import Term, Variable
from symkernel.language.text import text_of
from symkernel.provers.showing import forms
from symkernel.provers.showing.names import Names
from symkernel.provers.showing.phrases import Phrasebook
from symkernel.provers.showing.wording import Wording, related


def shown(value: Any, reader: Reader | None = None, conclusion: Term | None = None) -> str:
    """A statement, an expression, a node or a tuple of them. Given a claim, it uses that claim's terms."""
    book = None if reader is None or conclusion is None else Phrasebook(reader, [conclusion], {})
    names = Names(reader.context.named if reader else ())
    names.meet([indices_in(value)])
    terms = list(_terms(value, Wording(names, book)))
    glosses = [] if book is None else ["".join(map(_plain, parts)) for parts in names.explained(terms)]
    return "; ".join(map(_plain, terms)) + (f", where {'; '.join(glosses)}" if glosses else "")


def _terms(value: Any, wording: Wording) -> Iterator[Term]:
    if isinstance(value, Statement):
        left, right = _terms((value.left, value.right), wording)
        yield related(left, value.relation, right, value.left)
    elif isinstance(value, Expr | Letter | Space):
        expr = dimension(value) if isinstance(value, Space) else value if isinstance(value, Expr) else of_letter(value)
        yield wording.written(wording.tidied(expr))
    elif isinstance(value, Index | Time):
        yield wording.place(value) if isinstance(value, Index) else wording.count(value)
    elif isinstance(value, Node):
        relation, of, is_true = value.args
        yield wording.condition(relation, of) if is_true else negation(wording.condition(relation, of))
    elif isinstance(value, tuple | list):
        yield from (term for own in value for term in _terms(own, wording))
    else:
        yield Variable(str(value))


def _plain(term: Term | str) -> str:
    return term if isinstance(term, str) else text_of(forms.seen(term))
