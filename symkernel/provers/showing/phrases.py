"""The claim's own terms with their values, so that a proof can speak as the claim does."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice, product
from typing import NamedTuple

from symkernel.checker.binding import indices_in, substituted
from symkernel.checker.expressions import Expr, number
from symkernel.checker.facts import Statement
from symkernel.checker.letters import features, place
from symkernel.checker.nodes import ONE, Index, Letter, RejectedError
from symkernel.checker.reading.functions import form_of, operator_on
from symkernel.checker.reading.state import ANY_SIZE, AT, FIRST, FUNCTIONS, SECOND, Reader, Value
from symkernel.checker.reading.truths import assert_true
from symkernel.language import building
from symkernel.language.operators import COMPARE, INDEX, WHERE
from symkernel.language.terms import Applied, Term, Variable
from symkernel.provers.algebra.shapes import all_letters
from symkernel.provers.showing import forms
from symkernel.provers.showing.reading_back import Macros, ProofReader, index_of

_MOST_INSTANCES = 9
_BLANKS = {AT.letter, FIRST.letter, SECOND.letter}


class Phrase(NamedTuple):
    """A term with its value, where its variables are these indices. That of a function is the vector of its values."""

    term: Term
    value: Expr
    indices: tuple[tuple[Variable, Index], ...]
    source: Term  # This is the term as it was read.
    is_written: bool = True  # Otherwise it is part of a word's definition.


class _Listener(ProofReader):
    """It notes each term that it reads. Inside a word's definition, it notes only what the checker keeps a name for."""

    def __init__(self, reader: Reader, macros: Macros) -> None:
        super().__init__(reader, macros)
        self.heard = [Phrase(building.ZERO, number(0), (), building.ZERO)]
        self.kernels: dict[Expr, Term] = {}
        self.changes: tuple[tuple[Term, Mapping[Variable, Value]], ...] = ()

    def value(self, term: Term) -> Value:
        if term.word is WHERE:
            with self.having(changes=(*self.changes, (term, self.values))):
                value = super().value(term)
        else:
            value = super().value(term)
        if isinstance(value, Expr) and value.rows is not ANY_SIZE:
            self._note(term, value)
        return value

    def _note(self, term: Term, value: Expr) -> None:
        if term.sort.kind == "kernel" and (form := form_of(value)) is not None:
            if not self.changes and not indices_in(form):
                root = features(form)
                self.kernels[root] = min(self.kernels.get(root, term), term, key=forms.length)
            return
        if AT.letter in value.free and (row := operator_on(value, AT)) is not None and value.is_number:
            value = row.T
        elif value.rows is FUNCTIONS:
            return
        is_named = _is_named(value) or (term.is_word("sum") and value.is_number and not self.changes)
        if not _BLANKS.isdisjoint(value.free) or (self.is_in_definition and not is_named):
            return
        indices: dict[Variable, Index] = {}
        found = _with_indices(term, self.values, indices)
        for change, values in reversed(self.changes):
            if found is not None and _may_change(found):
                rest = [_with_indices(own, values, indices) for own in change.parts[1:]]
                found = None if None in rest else Applied(WHERE, [found, *filter(None, rest)], change.marks, found.sort)
        if found is not None and {own for own in indices_in(value) if own.is_variable} <= set(indices.values()):
            self.heard.append(Phrase(found, value, tuple(indices.items()), term, not self.is_in_definition))


def _may_change(term: Term) -> bool:
    return any(word.needs for word in term.words) or any(
        own.role in ("macro", "bound") and own.serial >= 0 for own in term.free
    )


def _with_indices(term: Term, values: Mapping[Variable, Value], indices: dict[Variable, Index]) -> Term | None:
    """The term with a variable named after each index, or None if another of its variables is bound outside it."""
    new: dict[Variable, Term] = {}
    for variable in term.free:
        if variable.role == "bound" and variable in values:
            if (at := index_of(values[variable])) is None:
                return None
            indices[own := forms.index_variable(f"#{at.args[1]}")] = at
            new[variable] = own
    return forms.with_values(term, new)


class Phrasebook:
    """`terms` are the claim, and then its hypotheses. What they say of all the steps is noted of the first steps too.

    `kept` are the inverses that they show, and `identities` the claim's equations whose two sides read alike.
    """

    def __init__(self, reader: Reader, terms: Sequence[Term], macros: Macros) -> None:
        listener = _Listener(reader, macros)
        for term in terms:
            with suppress(RejectedError):
                assert_true(listener, term)
        self.kernels, heard = listener.kernels, {own.source: own for own in reversed(listener.heard)}
        letters = {x for own in listener.heard if own.is_written for y in own.value.letters for x in seen_letters(y)}
        self.kept: set[Letter] = {own for own in letters if own.kind == "inverse"}
        pairs = [
            [(heard[u], mark, heard[v]) for u, mark, v in _links(term) if u in heard and v in heard] for term in terms
        ]
        self._links = [(v, u) if "<" in mark else (u, v) for own in pairs for u, mark, v in own]
        self.is_ascending = any("<" in mark for _, mark, _ in _links(terms[0]))
        self.identities = [(u, v) for u, mark, v in pairs[0] if mark == "==" and u.value == v.value]
        at, t = listener.new_index(reader.problem.space), forms.index_variable("#")
        whole = [own.term for own in listener.heard if not own.indices and own.value.letters]
        on_line = [building.word(key, t) for key in ("gamma[]", "d[]")] if reader.problem.ridge_is_positive else []
        for own in dict.fromkeys([*(found for each in whole for found in _earlier(each, t)), *on_line]):
            with suppress(RejectedError), listener.binding({t: place(at)}), listener.having(scope=(at,)):
                listener.value(own)
        phrases = dict.fromkeys(own for own in listener.heard if own.value.letters and _is_tight(own))
        self._phrases = [own for own in phrases if _is_worth_saying(own)]

    def instances(self, indices: Mapping[Index, Term]) -> Iterator[tuple[Expr, Term]]:
        """Each phrase with any of these indices, which are written as these terms."""
        for phrase in self._phrases:
            for ((value, term),) in _instances([phrase], indices):
                yield value, term
                yield from _as_vector(value, term)

    def link(self, statement: Statement, indices: Mapping[Index, Term]) -> tuple[Term, Term] | None:
        """The two sides as they were written, if the statement is the claim or a hypothesis."""
        for link in self._links:
            for (left, first), (right, second) in _instances(link, indices):
                if all(u == v or not (u or v) for u, v in ((left, statement.left), (right, statement.right))):
                    return first, second
        return None


def _is_worth_saying(phrase: Phrase) -> bool:
    """On the first steps, only a named word is easier to read as the claim has it."""
    is_early = any(forms.steps_kept(own) is not None and own.parts[0].parts for own in phrase.term.walk())
    is_early |= any(own.word is INDEX and own.parts[0].is_word("Phi") for own in phrase.term.walk())
    return phrase.term.sort.kind != "truth" and (_is_named(phrase.value) or not is_early)


def _is_named(value: Expr) -> bool:
    return len(value.terms) == 1 and 0 < len(value.letters) <= 2 and value.letters[-1].kind == "let"


def _is_tight(phrase: Phrase) -> bool:
    """Whether its value shows each of its indices."""
    return all(at in phrase.value.free for _, at in phrase.indices)


def seen_letters(letter: Letter) -> frozenset[Letter]:
    """The letter and those inside it, unless it is a name."""
    return frozenset() if letter.kind == "let" else all_letters(letter)


def _links(term: Term) -> Iterator[tuple[Term, str, Term]]:
    for own in term.walk():
        if own.word is COMPARE:
            yield from zip(own.parts, own.marks, own.parts[1:])
        elif own.is_word("psd", "pd"):
            yield own.parts[0], ">", building.ZERO


def _instances(phrases: Sequence[Phrase], indices: Mapping[Index, Term]) -> Iterator[list[tuple[Expr, Term]]]:
    """The values and terms of the phrases, for each way to put these indices for theirs."""
    own = dict(pair for phrase in phrases for pair in phrase.indices)
    choices = [[other for other in indices if other.space is at.space] for at in own.values()]
    for new in islice(product(*choices), _MOST_INSTANCES):
        values, terms = dict(zip(own.values(), new)), {name: indices[other] for name, other in zip(own, new)}
        with suppress(RejectedError):
            yield [(substituted(each.value, values), forms.with_values(each.term, terms)) for each in phrases]


def _as_vector(value: Expr, term: Term) -> Iterator[tuple[Expr, Term]]:
    """A function that is plainly in a kernel's space is also a vector there."""
    words = [word for _, word in value.terms]
    is_inside = words and all(own[1:] and own[0] is words[0][0] and own[0].kind == "features" for own in words)
    if value.columns is ONE and is_inside:
        terms = [((monomial, word[1:]), c) for (monomial, word), c in value.terms.items()]
        yield Expr(words[0][0].columns, ONE, terms), Applied(forms.AS_VECTOR, [term])


def _earlier(term: Term, t: Variable) -> Iterator[Term]:
    """The term after t steps, and before step t."""
    if not any(word.needs in ("points", "outcomes", "ridge") for word in term.words) and term.word is not None:
        return
    for count in (t, building.difference(t, building.ONE)):
        loop = building.folded_loop(term)
        if loop is not None and len(loop.parts) == 2 and loop.parts[1].is_word("steps"):
            places = building.indexed(loop.parts[1], forms.first(count))
            yield term.rebuilt([loop.rebuilt([loop.body, places]), *term.parts[1:]])
        elif not term.parts and term.word is not None and term.word.definition:
            yield forms.until(term, count)
        elif term.parts and term.parts[0].is_word("variance", "covariance"):
            yield term.rebuilt([forms.until(term.parts[0], count), *term.parts[1:]])
