"""The formulas of one proof: the sides of its facts, and the parts of its inequalities."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence

from symkernel.checker.binding import indices_in, substituted
from symkernel.checker.expressions import Expr, identity, number, of_letter
from symkernel.checker.facts import Statement
from symkernel.checker.letters import inverse
from symkernel.checker.nodes import ONE, Letter
from symkernel.language import building
from symkernel.language.sorts import NUMBER
from symkernel.language.terms import Term, Variable
from symkernel.provers.algebra.shapes import denominator, plain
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
    """`terms` are the claim and its hypotheses as they were written. No made-up name is among those `taken`."""

    def __init__(self, found: Found, terms: Sequence[Term], macros: Macros, taken: Iterable[str]) -> None:
        self.terms = terms
        facts, self.names = in_order(found.facts), Names(taken)
        self.names.meet([[*indices_in(tuple(fact.context)), *indices_in(fact)] for fact in facts])
        self.book, self._reader = (
            Phrasebook(found.reading.reader, terms, macros),
            ProofReader(found.reading.reader, macros),
        )
        self._ridge = found.reading.reader.problem.ridge
        self._regular: set[Letter] = set()
        for fact in facts:
            if fact.relation in ("!=", ">"):
                self._regular.update(map(plain, inverse(fact.expr).letters[:1] if fact.expr else ()))
        for letter in list(self._regular):
            self._regular.update(own for own in tidied(of_letter(letter)).letters if own.kind == "inverse")
        self._regular = set(map(plain, self._regular))
        self.wording = Wording(self.names, self.book, self._reader.meanings, self._regular)
        self._plain = Wording(self.names, self.book, self._reader.meanings, self._regular, has_phrases=False)

    def confirmed(self, term: Term, expr: Expr) -> Term:
        if not self._reader.confirms(term, expr, self.names.variables(expr)):
            raise MisprintError(term, expr)
        return term

    def term(self, expr: Expr, names: dict[Letter, Expr] | None = None) -> Term:
        """With these names for these letters."""
        expr = tidied(expr, self.book.kept, names and self._tidy_names(names))
        return self.confirmed(self.wording.written(expr), expr)

    def _tidy_names(self, names: dict[Letter, Expr]) -> dict[Letter, Expr]:
        """Tidying turns an atom into a multiple of another."""
        found = {}
        for atom, value in names.items():
            tidy = tidied(of_letter(atom), self.book.kept)
            if len(own := [x for x in tidy.letters if x.kind != "unit"]) == len(tidy.terms) == 1:
                factor = substituted(tidy, {own[0]: number(1)})
                found |= {own[0]: factor**-1 * value} if factor.is_unit else {}
        return found

    def are_same_with(self, left: Expr, right: Expr, names: dict[Letter, Expr]) -> bool:
        return are_same(*(tidied(own, self.book.kept, self._tidy_names(names)) for own in (left, right)))

    def is_made_up(self, term: Term) -> bool:
        """Whether it is a name that the proof itself defines."""
        return any(own in self.names.glosses for own in term.free)

    def sign(self, fact: Statement) -> Term:
        """The statement, with its denominators cleared if it is about a matrix."""
        if fact.left.is_number or fact.expr in self.wording.phrases(fact.expr) or fact.relation == "!=":
            return self.statement(fact)
        below = denominator(fact.expr)
        return self.statement(Statement(below * fact.expr, fact.relation) if below == self._ridge else fact)

    def identities(self) -> Iterator[tuple[Term, Term, Term]]:
        """The equations of the claim whose two sides read alike, each with what they come to in the middle."""
        for left, right in self.book.identities:
            self.names.meet([[at for _, at in (*left.indices, *right.indices)]])
            new: dict[Variable, Term] = {own: self.names.variable(at) for own, at in (*left.indices, *right.indices)}
            yield forms.with_values(left.term, new), self.expanded(left.value), forms.with_values(right.term, new)

    def expanded(self, expr: Expr) -> Term:
        """Without the claim's own phrases, which would hide what they come to."""
        return self.confirmed(self._plain.written(expr := self.wording.tidied(expr)), expr)

    def sides(self, statement: Statement) -> tuple[Term, Term]:
        """Those of the claim or of a hypothesis are as they were written."""
        places = {at: self.wording.place(at) for at in sorted(indices_in(statement), key=lambda own: own.key)}
        return self.book.link(statement, places) or (self.term(statement.left), self.term(statement.right))

    def statement(self, statement: Statement) -> Term:
        left, right = self.sides(statement)
        if statement.left.is_number and ">" in statement.relation and self.is_turned(right):
            return related(right, statement.relation.replace(">", "<"), left, statement.left)
        return related(left, statement.relation, right, statement.left)

    def is_turned(self, lesser: Term) -> bool:
        """Whether an inequality is written with its lesser side first, as the claim is."""
        return self.book.is_ascending and lesser != building.ZERO

    def difference(self, statement: Statement) -> Term:
        return forms.subtracted(*self.sides(statement))

    def part(self, fact: Derived, is_cited: Callable[[Derived], bool]) -> Term:
        """The difference of its sides, in the form that shows why it is 0 or has its sign."""
        term = self._part(fact, is_cited)
        expr = self.wording.tidied(fact.expr)
        is_right = self._reader.confirms(term, expr, self.names.variables(expr))
        return term if is_right else self.term(fact.expr)

    def _part(self, fact: Derived, is_cited: Callable[[Derived], bool]) -> Term:
        rule, arguments, wording = fact.rule, fact.arguments, self.wording
        inner = list(fact.premises)
        if is_cited(fact) or not fact.expr:
            return self.difference(fact)
        if rule == "scale":
            return forms.multiplied([self._part(own, is_cited) for own in inner])
        if rule == "square":
            column, weight = (wording.tidied(own) for own in (arguments[0], inner[0].expr))
            if column.is_number and not weight.is_number:
                return forms.multiplied([wording.square(column, number(1)), self._part(inner[0], is_cited)])
            if (size := weight.terms.get(((), ()))) and len(weight.terms) == 1:
                return forms.multiplied([building.number(size), wording.square(column, identity(column.rows))])
            return wording.square(column, weight, self._part(inner[0], is_cited))
        if rule == "multiply":
            left, right = arguments[0], arguments[2]
            if inner[0].expr.is_number or (left.is_number and right == identity(right.rows)):
                return forms.multiplied(
                    [self.term(left * right if inner[0].expr.is_number else left), self._part(inner[0], is_cited)]
                )
            terms = [self.term(left), self._part(inner[0], is_cited), self.term(right)]
            numbers = [own for own, value in zip(terms, (left, inner[0].expr, right)) if value.is_number]
            sort = forms.sort_of(fact.left.rows, fact.left.columns)
            return forms.multiplied([*numbers, forms.composed([own for own in terms if own not in numbers], sort)])
        if rule == "transpose":
            return self.difference(fact)
        if rule == "trace" and inner[0].left.rows is not ONE:
            return forms.called("trace", NUMBER, self._part(inner[0], is_cited))
        if rule == "add_up":
            return wording.folded("sum", arguments[1], arguments[2], self._part(inner[0], is_cited))
        if rule in ("trace", "definite", "discharge"):
            return self._part(inner[0], is_cited)
        if rule == "trace_of_product":
            return forms.called(
                "trace", NUMBER, forms.composed([self._part(own, is_cited) for own in inner], forms.MATRIX)
            )
        if rule == "combine" and (parts := [own for own in arguments[3] if own.expr]) and fact.relation != "==":
            if are_same(fact.expr, sum((own.expr for own in parts[1:]), parts[0].expr)):
                return forms.added([self._part(own, is_cited) for own in parts])
        return self.difference(fact)
