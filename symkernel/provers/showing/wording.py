"""An expression as the shortest term that is found for it: collected, factored, and in the claim's own phrases."""

from __future__ import annotations

from collections.abc import Container, Iterator

from symkernel.checker.binding import indices_in
from symkernel.checker.expressions import Expr, identity, number, of_word, transposed
from symkernel.checker.letters import part
from symkernel.checker.nodes import ONE, Index, Letter, Space, Time
from symkernel.checker.reading.state import FUNCTIONS
from symkernel.language import building
from symkernel.language.operators import COMPARE, LIST, SUM
from symkernel.language.sorts import MIXED, NUMBER, TRUTH, Sort
from symkernel.language.terms import Applied, Term
from symkernel.provers.algebra.shapes import denominator
from symkernel.provers.algebra.units import factors
from symkernel.provers.showing import forms, grouping
from symkernel.provers.showing.forms import called, length, multiplied, sort_of
from symkernel.provers.showing.names import Names
from symkernel.provers.showing.phrases import Phrasebook
from symkernel.provers.showing.products import Products
from symkernel.provers.showing.reading_back import Meaning
from symkernel.provers.showing.tidying import opened, tidied

_MOST_TERMS, _MOST_TRIES = 40, 150


class Wording(Products):
    """An inverse letter that is not among the `regular` ones is written as a pseudo-inverse."""

    def __init__(
        self,
        names: Names,
        book: Phrasebook | None = None,
        meanings: dict[Term, Meaning] | None = None,
        regular: Container[Letter] | None = None,
        *,
        has_phrases: bool = True,
    ) -> None:
        super().__init__(names, {} if meanings is None else meanings, book.kernels if book else {})
        self.book, self.regular, self._tries = book, regular, 0
        self._has_phrases, self.aliases = has_phrases, dict[Letter, Expr]()
        self._terms: dict[Expr, Term] = {}
        self._phrases: dict[frozenset[Index], dict[Expr, Term]] = {}

    def tidied(self, expr: Expr) -> Expr:
        return tidied(expr, self.book.kept if self.book else (), self.aliases)

    def written(self, expr: Expr) -> Term:
        """The term for a whole side of a statement, which has been tidied."""
        self._tries = 0
        return self.term(expr)

    def phrases(self, expr: Expr) -> dict[Expr, Term]:
        """Those with the indices of this expression."""
        indices = indices_in(expr)
        if indices not in self._phrases:
            found = self._phrases[indices] = {}
            places = {at: self.place(at) for at in sorted(indices, key=lambda own: own.key)}
            for written, term in self.book.instances(places) if self.book else ():
                if written.letter in self.aliases and written.letter.kind == "let":
                    continue
                value = self.tidied(written)
                kinds = [own.kind for own in value.letters] if len(value.terms) == 1 else []
                is_wanted = self._has_phrases or kinds in (["let"], ["features", "let"])
                if is_wanted and (value not in found or length(term) < length(found[value])):
                    found[value] = self.meaning(term, value) if term.word is forms.AS_VECTOR else term
        return self._phrases[indices]

    def phrase(self, expr: Expr) -> Term | None:
        return self.phrases(expr).get(expr)

    def inversion(self, x: Letter) -> str:
        return "inv" if x.rows is x.columns and (self.regular is None or x in self.regular) else "pinv"

    def condition(self, relation: str, of: Expr) -> Term:
        if len(of.terms) == 1:
            of = number(1 / abs(next(iter(of.terms.values())))) * of
        below = Expr(of.rows, of.columns, [(key, -c) for key, c in of.terms.items() if c < 0])
        if not of.is_number and relation != "==":
            return related(self.term(of), relation, building.ZERO, of)
        if not of + below and ">" in relation:
            return related(self.term(below), relation.replace(">", "<"), building.ZERO, of)
        return related(self.term(of + below), relation, self.term(below), of)

    def term(self, expr: Expr) -> Term:
        if expr not in self._terms:
            self._tries += 1
            self._terms[expr] = min(self._ways(expr), key=length) if expr else building.ZERO
        return self._terms[expr]

    def _ways(self, expr: Expr) -> Iterator[Term]:
        """Of two that are as long, the first is taken."""
        if (found := self.phrase(expr)) is not None:
            yield found
        if (found := self._blocks(expr)) is not None:
            yield found
            return
        if len(expr.terms) == 1:
            yield from (self._summed(*own[1:]) for own in self._sums(expr) if _has_closed_sum(expr))
            yield self.product(expr)
            return
        if (found := self.phrase(-expr)) is not None and found.word is not SUM:
            yield forms.negated(found)
        if len(expr.terms) <= _MOST_TERMS and self._tries < _MOST_TRIES:
            yield from self._factored(expr)
            if pieces := list(self._pieces(expr)):
                value, piece = max(pieces, key=lambda own: self._gain(expr, *own))
                yield _ordered([piece, self.term(expr - value)])
        yield self.expanded(expr)

    def expanded(self, expr: Expr) -> Term:
        return _ordered([self.term(own) for own in grouping.single_terms(expr)])

    def _gain(self, expr: Expr, value: Expr, piece: Term) -> int:
        return -length(piece) - length(self.expanded(expr - value))

    def _factored(self, expr: Expr) -> Iterator[Term]:
        sort, (factor, rest) = sort_of(expr.rows, expr.columns), grouping.common_factor(expr)
        if expr.is_number:
            below = denominator(expr)
            above = opened(below * expr, lambda own: own.args[0].letter is None)
            scale, parts = factors(above) if above else (above, [])
            if (
                sum(k for _, k in parts) > 1
                or (len(parts) == 1 and (len(parts[0][0].terms) < len(expr.terms) or above != below * expr))
                or (parts and any(own.args[0].letter is None for own in below.letters) and parts[0][0] != expr)
            ):
                yield self._product_of(scale * below**-1, parts)
        if factor != number(1):
            yield multiplied([self.term(factor), self.term(rest)])
            return
        if (start := grouping.common_start(expr, self.can_cut)) is not None and start[0][0].rows is not FUNCTIONS:
            yield self.composed([of_word(start[0], ONE), start[1]], sort)
        if (end := grouping.common_start(expr.T, self.can_cut)) is not None:
            yield self.composed([end[1].T, of_word(transposed(end[0]), ONE)], sort)

    def composed(self, parts: list[Expr], sort: Sort) -> Term:
        matrices = [self.term(own) for own in parts if not own.is_number]
        numbers = [self.term(own) for own in parts if own.is_number]
        found = multiplied([*numbers, forms.composed(matrices, sort) if matrices[1:] else matrices[0]])
        return self.meaning(found, parts[0] * parts[1], True) if found.free & self.names.on_values else found

    def _product_of(self, scale: Expr, parts: list[tuple[Expr, int]]) -> Term:
        """A minus goes into a difference, and the claim's own order of a difference is kept."""
        terms = []
        for own, k in parts:
            signs = {c > 0 for c in own.terms.values()}
            is_negative = k % 2 == 1 and max(scale.terms.values()) < 0 and len(signs) == 2
            if signs == {False} or is_negative or (k % 2 == 0 and self.phrase(-own) is not None):
                own, scale = -own, scale * number(-1) ** k
            terms.append(forms.raised(self.term(own), k))
        return multiplied([self.term(scale), *terms])

    def _pieces(self, expr: Expr) -> Iterator[tuple[Expr, Term]]:
        """Parts of the expression, each with a term."""
        for value, phrase in self.phrases(expr).items():
            is_alike = (value.rows, value.columns) == (expr.rows, expr.columns)
            may_fit = is_alike and 1 < len(value.terms) <= len(expr.terms) + 1 and phrase.word is not SUM
            if may_fit and (factor := grouping.multiple_in(expr, value)) is not None:
                yield factor * value, multiplied([self.term(factor), phrase])
        for own in grouping.squares(expr, self.can_cut) if expr.is_number else ():
            weight = of_word(own.weight, own.column.rows)
            yield own.value, multiplied([self.term(own.factor), self.square(own.column, weight)])
        for value, at, time, body in self._sums(expr):
            if len(value.terms) > 1:
                yield value, self._summed(at, time, body)
        yield from ((own, self.term(own)) for own in grouping.groups(expr))

    def _sums(self, expr: Expr) -> Iterator[tuple[Expr, Index, Time, Expr]]:
        return grouping.sums(expr, lambda time: self.names.bound(time.space, expr))

    def _summed(self, at: Index, time: Time, body: Expr) -> Term:
        is_negative, inner = forms.unsigned(self.term(body))
        found = self.folded("sum", at, time, inner)
        return forms.negated(found) if is_negative else found

    def _blocks(self, expr: Expr) -> Term | None:
        """A matrix on a direct sum, block by block, if each of its terms is in one block."""
        words = [word for _, word in expr.terms if word]
        is_split = [
            bool(words) and all(own[k].T.kind == "part" if k else own[0].kind == "part" for own in words)
            for k in (0, -1)
        ]
        if not any(is_split) or (len(words) < len(expr.terms) and not all(is_split)):
            return None
        down, across = (_parts(of) if flag else [identity(of)] for of, flag in zip((expr.rows, expr.columns), is_split))
        rows = [Applied(LIST, [self.term(e.T * expr * f) for f in across], sort=MIXED) for e in down]
        sort = sort_of(expr.rows, expr.columns)
        return self.meaning(called("block", sort, Applied(LIST, rows, sort=MIXED)), expr)


def _parts(of: Space) -> list[Expr]:
    return [part(of, k) for k in range(len(of.args[0]))]


def _has_closed_sum(expr: Expr) -> bool:
    return all(x.kind != "sum" for x in expr.letters)


def _ordered(terms: list[Term]) -> Term:
    """Their sum, with what is added before what is taken away, and the short before the long."""
    parts = [own for term in terms for own in forms.summands(term)]
    return forms.added(sorted(parts, key=lambda own: (forms.unsigned(own)[0], length(own))))


def related(left: Term, relation: str, right: Term, like: Expr) -> Term:
    """The statement about two terms that have this shape."""
    if like.is_number or relation == "==":
        return Applied(COMPARE, [left, right], [relation], TRUTH)
    difference = forms.subtracted(left, right)
    if relation == "!=":
        return related(called("det", NUMBER, difference), "!=", building.ZERO, number(1))
    return called("pd" if relation == ">" else "psd", TRUTH, difference)
