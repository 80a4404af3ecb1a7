"""The formulas of one proof: the sides of its facts, and the parts of its inequalities."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager

from symkernel.checker.binding import indices_in, substituted
from symkernel.checker.expressions import Expr, identity, number, of_letter
from symkernel.checker.facts import Statement
from symkernel.checker.letters import coordinates, inverse, name, unit
from symkernel.checker.nodes import ONE, Letter
from symkernel.checker.reading.state import FUNCTIONS
from symkernel.language import building
from symkernel.language.sorts import NUMBER, POINT, TRUTH
from symkernel.language.terms import Term, Variable
from symkernel.provers.algebra.shapes import coefficients, plain
from symkernel.provers.derived import Derived, in_order
from symkernel.provers.search import Found
from symkernel.provers.showing import forms
from symkernel.provers.showing.names import Names
from symkernel.provers.showing.phrases import Phrasebook
from symkernel.provers.showing.reading_back import Macros, ProofReader
from symkernel.provers.showing.tidying import are_same, tidied
from symkernel.provers.showing.wording import Wording, related


class MisprintError(Exception):
    """A term does not read back as the expression that it was made for."""


class Formulas:
    """`terms` are the claim and its hypotheses as they were written. No made-up name is among those `taken`.

    `values` has what is written for a letter just now: 0 or 1 for an indicator in a case, or a name for an atom.
    """

    def __init__(self, found: Found, terms: Sequence[Term], macros: Macros, taken: Iterable[str]) -> None:
        facts, reader = in_order(found.facts), found.reading.reader
        self.terms, self.names, self.values = terms, Names(taken), dict[Letter, Expr]()
        self.names.meet([indices_in((fact, *fact.context)) for fact in facts])
        self.book, self.reader = Phrasebook(reader, terms, macros), ProofReader(reader, macros)
        self._regular = regular = _regular_inverses(facts)
        self._inverses = tuple(regular)
        self.wording = Wording(self.names, self.book, self.reader.meanings, regular)
        self._plain = Wording(self.names, self.book, self.reader.meanings, regular, has_phrases=False)
        self.wording.aliases = self._plain.aliases = _aliases(facts)
        self._follow_inverses()

    @contextmanager
    def having(self, values: Mapping[Letter, Expr], *, is_afresh: bool = False) -> Iterator[None]:
        """Tidying may turn an atom into a multiple of another, which then gets the value."""
        before, self.values = self.values, {} if is_afresh else dict(self.values)
        for atom, value in values.items():
            tidy = self.wording.tidied(of_letter(atom))
            if len(own := [x for x in tidy.letters if x.kind != "unit"]) == len(tidy.terms) == 1:
                factor = substituted(tidy, {own[0]: number(1)})
                self.values |= {own[0]: factor**-1 * self.wording.tidied(value)} if factor.is_unit else {}
        if self.values:
            self._follow_inverses()
        try:
            yield
        finally:
            self.values = before

    def _follow_inverses(self) -> None:
        """An inverse is one however it is written."""
        found = [x for own in self._inverses for x in self.tidied(of_letter(own)).letters]
        self._regular.update(plain(own) for own in found if plain(own).kind == "inverse")

    def tidied(self, expr: Expr) -> Expr:
        found = self.wording.tidied(expr)
        return tidied(found, self.book.kept, self.values) if self.values else found

    def are_same(self, first: Expr, second: Expr) -> bool:
        """Whether a reader sees no difference."""
        return are_same(first, second) or are_same(self.tidied(first), self.tidied(second))

    def confirms(self, term: Term, expr: Expr) -> bool:
        """Whether the term reads back as the expression, which has been tidied."""
        return self.reader.confirms(term, expr, self.names.variables(expr), self.tidied)

    def is_trivial(self, fact: Statement) -> bool:
        return fact.relation in ("==", ">=") and self.are_same(fact.left, fact.right)

    def _confirmed(self, write: Callable[[Expr], Term], expr: Expr) -> Term:
        expr = self.tidied(expr)
        for way in (write, self._plain.expanded):
            if self.confirms(term := way(expr), expr):
                return term
        raise MisprintError(term, expr)

    def term(self, expr: Expr) -> Term:
        return self._confirmed(self.wording.written, expr)

    def term_by_term(self, expr: Expr) -> Term:
        return self._confirmed(self.wording.expanded, expr)

    def expanded(self, expr: Expr) -> Term:
        """Without the claim's own phrases, which would hide what they come to."""
        return self._confirmed(self._plain.written, expr)

    def is_claimed(self, statement: Statement) -> bool:
        """Whether it is the claim or a hypothesis."""
        return self._link(statement) is not None

    def is_made_up(self, term: Term) -> bool:
        """Whether it has a name that the proof itself defines."""
        return any(own in self.names.glosses for own in term.free)

    def identities(self) -> Iterator[tuple[Term, Term, Term]]:
        """The equations of the claim whose two sides read alike, each with what they come to in the middle."""
        for left, right in self.book.identities:
            self.names.meet([[at for _, at in (*left.indices, *right.indices)]])
            new: dict[Variable, Term] = {own: self.names.variable(at) for own, at in (*left.indices, *right.indices)}
            yield forms.with_values(left.term, new), self.expanded(left.value), forms.with_values(right.term, new)

    def sides(self, statement: Statement) -> tuple[Term, Term]:
        """Those of the claim or of a hypothesis are as they were written."""
        found = self._link(statement)
        if found is None and isinstance(statement, Derived) and statement.rule == "schwarz":
            found = self._of_schwarz(statement)
        return found or (self.term(statement.left), self.term(statement.right))

    def _link(self, statement: Statement) -> tuple[Term, Term] | None:
        places = {at: self.wording.place(at) for at in sorted(indices_in(statement), key=lambda own: own.key)}
        return self.book.link(statement, places)

    def _of_schwarz(self, fact: Derived) -> tuple[Term, Term] | None:
        """Its two vectors are to be seen on both sides."""
        first, weight, second = map(self.tidied, (fact.arguments[0], fact.arguments[1].expr, fact.arguments[2]))
        if first.columns is not ONE or first.rows is ONE:
            return None
        first, second = (-own if max(own.terms.values(), default=0) < 0 else own for own in (first, second))
        if weight == identity(weight.rows):
            product = self.wording.inner(first, second)
        else:
            product = forms.composed([forms.transposed(self.term(first)), self.term(weight), self.term(second)], NUMBER)
        found = (
            forms.multiplied([self.wording.square(own, weight) for own in (first, second)]),
            forms.raised(forms.unsigned(product)[1], 2),
        )
        return found if all(map(self.confirms, found, map(self.tidied, (fact.left, fact.right)))) else None

    def statement(self, statement: Statement) -> Term:
        if (root := _space_asked(statement)) is not None:
            kernel = self.wording.kernel(root)
            return forms.called("member", TRUTH, self.term(statement.right), *[kernel] * (not kernel.is_word("K")))
        if statement.relation == "==" and statement.left.rows is statement.left.columns is FUNCTIONS:
            u, v = (self.names.made(k, "u v z u1 v1", POINT).name for k in range(2))
            first, second = (name(f"given {own}", FUNCTIONS, ONE) for own in (u, v))
            sides = (self.wording.written(first.T * own * second) for own in (statement.left, statement.right))
            return building.related(next(sides), "==", next(sides))
        left, right = self.sides(statement)
        if statement.left.is_number and ">" in statement.relation and self.is_turned(right):
            return related(right, statement.relation.replace(">", "<"), left, statement.left)
        if not statement.left.is_number and statement.relation != "==":
            left, right = self.difference(statement), building.ZERO
        return related(left, statement.relation, right, statement.left)

    def is_turned(self, lesser: Term) -> bool:
        """Whether an inequality is written with its lesser side first, as the claim is."""
        return self.book.is_ascending and lesser != building.ZERO

    def difference(self, statement: Statement) -> Term:
        """What the two sides have in common is cancelled, unless they are the claim's own."""
        found = forms.subtracted(*self.sides(statement))
        is_shared = len(statement.expr.terms) < len(statement.left.terms) + len(statement.right.terms)
        return (
            min(found, self.term(statement.expr), key=forms.length)
            if is_shared and not self.is_claimed(statement)
            else found
        )


def _space_asked(statement: Statement) -> Expr | None:
    """The features of the space, if the statement says that a function is in one."""
    roots = [of_letter(own.args[0]) for own in statement.left.letters if own.kind == "coordinates"]
    is_function = statement.relation == "==" and statement.right.rows is FUNCTIONS and statement.right.columns is ONE
    found = (own for own in roots if is_function and own * coordinates(own) * statement.right == statement.left)
    return next(found, None)


def _regular_inverses(facts: Sequence[Derived]) -> set[Letter]:
    """Those of the matrices that are shown to be invertible. Any other is a pseudo-inverse."""
    found = [inverse(fact.expr) for fact in facts if fact.relation in ("!=", ">")]
    return {plain(x) for own in found for x in (*own.letters, *tidied(own).letters) if plain(x).kind == "inverse"}


def _is_unconditional(fact: Derived) -> bool:
    return all(own.kind != "case" for own in fact.context) and fact.right.letter not in fact.left.letters


def _aliases(facts: Sequence[Derived]) -> dict[Letter, Expr]:
    """A word that only defines another goes by that one's name, and the search's name for a word is that word."""
    found: dict[Letter, Expr] = {}
    for fact in facts:
        left, right = fact.left.letter, fact.right.letter
        if fact.relation in ("!=", ">") and list(scalar := coefficients(fact.expr)) == [()]:
            own = inverse(tidied(fact.expr)).letter
            found |= {own: unit(tidied(scalar[()])) ** -1 * identity(fact.left.rows)} if own else {}
        if fact.rule == "definition" and left and right and left.args[0] == "clip" and right.kind == "function":
            found[right] = fact.left
        if fact.rule == "definition" and left and left.args[0] in ("lambda", "S") and len(fact.right.terms) == 1:
            found[left] = fact.right
        if fact.relation != "==" or right is None or right.kind != "let":
            continue
        if fact.rule == "definition":
            found[right] = fact.left
        elif right.args[0] == "S" and list(fact.left.terms.values()) == [1] and _is_unconditional(fact):
            found.setdefault(right, fact.left)
    return found
