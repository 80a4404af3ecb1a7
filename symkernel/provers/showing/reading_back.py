"""The checker's reader, taught the macros and the words of a proof, so that a printed term can be read back."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import NamedTuple

from symkernel.checker.binding import substituted
from symkernel.checker.expressions import Expr
from symkernel.checker.letters import features, place
from symkernel.checker.nodes import ONE, Index, RejectedError
from symkernel.checker.reading.algebra import fitted, loose
from symkernel.checker.reading.functions import form_of, vector_of
from symkernel.checker.reading.sequences import as_matrix
from symkernel.checker.reading.state import AT, FUNCTIONS, Reader, Value
from symkernel.language.operators import APPLY, INDEX
from symkernel.language.terms import Term, Variable
from symkernel.provers.showing import forms
from symkernel.provers.showing.tidying import are_same

# The definition of a macro is its two sides. The left is its name, with its parameters if it has any.
Macros = Mapping[Variable, tuple[Term, Term]]


class Meaning(NamedTuple):
    """What a made-up name stands for, where its variables are these indices."""

    value: Expr
    indices: Mapping[Variable, Index]


def index_of(value: Value) -> Index | None:
    """The index whose place the value is."""
    letter = value.letter if isinstance(value, Expr) else None
    return letter.args[0] if letter is not None and letter.kind == "place" else None


class ProofReader(Reader):
    def __init__(self, reader: Reader, macros: Macros) -> None:
        vars(self).update(vars(reader), met=[], fixed_places=[], needs=set(), traits=set(), loop_names={})
        self.macros, self.meanings = macros, dict[Term, Meaning]()

    def value(self, term: Term) -> Value:
        is_outside = self.setting is self.problem and not self.is_in_definition
        if is_outside and (meaning := self.meanings.get(term)) is not None:
            now = {at: index_of(self.values.get(own)) or at for own, at in meaning.indices.items()}
            return substituted(meaning.value, {old: new for old, new in now.items() if old is not new})
        head = term.parts[0] if term.word in (APPLY, INDEX) else term
        if isinstance(head, Variable) and head in self.macros:
            name, body = self.macros[head]
            if bool(name.parts) == bool(term.parts):
                parameters = [own for own in name.parts[1:] if isinstance(own, Variable)]
                with self.binding(dict(zip(parameters, map(self.value, term.parts[1:])))):
                    return self.value(body)
        if term.word is forms.AS_FUNCTION:
            vector = loose(self, term.parts[0])
            return AT.T * features(vector.rows.args[0]) * vector
        if term.word is forms.AS_VALUES:
            inner = loose(self, term.parts[0])
            return vector_of(inner) if AT.letter in inner.free else form_of(inner)
        if term.is_word("norm2", "inner") and term.parts[0].sort.kind == "matrix":
            return loose(self, term.parts[0]).T * loose(self, term.parts[term.is_word("inner")])
        return super().value(term)

    def expression(self, term: Term, indices: Mapping[Variable, Index]) -> Expr:
        """Its value, with these indices for its variables."""
        values = {own: place(at) for own, at in indices.items()}
        with self.binding(values), self.having(scope=tuple(indices.values()), met=[]):
            return loose(self, term)

    def confirms(
        self, term: Term, expr: Expr, indices: Mapping[Variable, Index], tidied: Callable[[Expr], Expr]
    ) -> bool:
        """Whether the term, with these indices for its variables, reads as the expression once it is tidied."""
        try:
            value = fitted(self.expression(term, indices), expr.rows)
            if not value:
                return are_same(Expr(expr.rows, expr.columns), expr)
            if value.is_number and expr.rows is FUNCTIONS:
                value = vector_of(value) if expr.columns is ONE else form_of(value) or value
            elif expr.rows is FUNCTIONS:
                expr = as_matrix(self, expr)
            return (value.rows, value.columns) == (expr.rows, expr.columns) and (
                are_same(value, expr) or are_same(tidied(value), expr)
            )
        except RejectedError:
            return False
