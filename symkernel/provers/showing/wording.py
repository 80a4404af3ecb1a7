"""An expression as the shortest term that is found for it: collected, factored, and in the claim's own phrases."""

from __future__ import annotations

from collections.abc import Container, Iterator

from symkernel.checker.binding import indices_in
from symkernel.checker.expressions import Expr, Word, identity, number, of_word, transposed
from symkernel.checker.letters import features, part
from symkernel.checker.nodes import ONE, Index, Letter, Space, Time
from symkernel.checker.reading.state import FUNCTIONS
from symkernel.language import building
from symkernel.language.operators import COMPARE, LIST, PRODUCT, SUM, TRANSPOSE
from symkernel.language.sorts import MIXED, NUMBER, TRUTH, Sort
from symkernel.language.terms import Applied, Term
from symkernel.provers.algebra.shapes import denominator, plain
from symkernel.provers.algebra.units import factors
from symkernel.provers.showing import forms, grouping
from symkernel.provers.showing.forms import called, length, multiplied, sort_of
from symkernel.provers.showing.letters import Letters
from symkernel.provers.showing.names import Names
from symkernel.provers.showing.phrases import Phrasebook
from symkernel.provers.showing.reading_back import Meaning
from symkernel.provers.showing.tidying import opened, tidied

_MOST_TERMS, _MOST_TRIES = 40, 150


class Wording(Letters):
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
                is_name = len(value.letters) == len(value.terms) == 1 and value.letters[0].kind == "let"
                is_wanted = (
                    self._has_phrases
                    or is_name
                    or (length(term) == 1 and len(value.terms) == 1 and not term.is_word("fit", "alpha"))
                )
                if is_wanted and (value not in found or length(term) < length(found[value])):
                    found[value] = self.meaning(term, value) if term.word is forms.AS_VECTOR else term
        return self._phrases[indices]

    def phrase(self, expr: Expr) -> Term | None:
        return self.phrases(expr).get(expr)

    def inversion(self, x: Letter) -> str:
        return "inv" if x.rows is x.columns and (self.regular is None or x in self.regular) else "pinv"

    def condition(self, relation: str, of: Expr) -> Term:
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
            yield self._product(expr)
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
        if (start := grouping.common_start(expr, self._can_cut)) is not None and start[0][0].rows is not FUNCTIONS:
            yield self.composed([of_word(start[0], ONE), start[1]], sort)
        if (end := grouping.common_start(expr.T, self._can_cut)) is not None:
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
        for own in grouping.squares(expr, self._can_cut) if expr.is_number else ():
            weight = of_word(own.weight, own.column.rows)
            yield own.value, multiplied([self.term(own.factor), self.square(own.column, weight)])
        for value, *rest in self._sums(expr):
            if len(value.terms) > 1:
                yield value, self._summed(*rest)
        yield from ((own, self.term(own)) for own in grouping.groups(expr))

    def _sums(self, expr: Expr) -> Iterator[tuple[Expr, Index, Time, Expr]]:
        return grouping.sums(expr, lambda time: self.names.bound(time.space, expr))

    def _summed(self, at: Index, time: Time, body: Expr) -> Term:
        is_negative, inner = forms.unsigned(self.term(body))
        found = self.folded("sum", at, time, inner)
        return forms.negated(found) if is_negative else found

    def square(self, column: Expr, weight: Expr, middle: Term | None = None) -> Term:
        """X* W X, where `middle` may be the term for W."""
        if column.rows is not ONE and column.columns is not ONE and column == identity(column.rows):
            return middle or self.term(weight)
        if column.is_number or weight.is_number:
            root = self.square(column, identity(ONE)) if weight != number(1) else None
            if root is not None:
                return multiplied([middle or self.term(weight), root])
            if column.is_number:
                return forms.raised(forms.unsigned(self.term(column))[1], 2)
        if column.columns is ONE and weight == identity(weight.rows):
            return self.inner(column, column)
        word = next(iter(weight.terms))[1] if len(weight.terms) == 1 else ()
        if column.columns is ONE and len(word) == 2 and word[1].kind == "coordinates" and weight == of_word(word, ONE):
            return self.inner(of_word(word[1:], ONE) * column, of_word(word[1:], ONE) * column)
        own = forms.unsigned(self.term(column))[1]
        other = forms.unsigned(self.term(column.T))[1] if len(column.terms) == 1 else forms.transposed(own)
        if len(column.terms) > 1 and (own.word is PRODUCT or column == column.T):
            other = forms.unsigned(self.term(column.T))[1]
        return forms.composed([other, middle or self.term(weight), own], sort_of(column.columns, column.columns))

    def inner(self, left: Expr, right: Expr) -> Term:
        """The inner product of two columns, in the space that they are in."""
        ends, space = [left] if left == right else [left, right], left.rows
        if space.kind != "feature space" or space.args[0].rows is not FUNCTIONS:
            terms = [forms.unsigned(self.term(left))[1]] * 2 if left == right else list(map(self.term, ends))
            return called("dot", NUMBER, *map(forms.as_matrix, terms))
        root = features(space.args[0])
        if all(word[0].kind == "coordinates" for own in ends for _, word in own.terms):
            ends = [Expr(FUNCTIONS, ONE, [((m, word[1:]), c) for (m, word), c in own.terms.items()]) for own in ends]
        terms = [forms.unsigned(self.term(ends[0]))[1]] if left == right else list(map(self.term, ends))
        kernel = self.kernel(root)
        return called("norm2" if left == right else "inner", NUMBER, *terms, *[kernel] * (not kernel.is_word("K")))

    def _can_cut(self, word: Word, k: int) -> bool:
        """Whether the halves need no name that the whole does not. Points and entries go with their neighbours."""
        if k == len(word):
            return True
        return word[k].rows is not FUNCTIONS and not {word[k].kind, word[k - 1].T.kind} & {"basis", "prefix"}

    def _product(self, expr: Expr) -> Term:
        (((monomial, word), c),) = expr.terms.items()
        above, below = [building.number(c.p)], [building.number(c.q)]
        for atom, k in monomial:
            (above if k > 0 else below).append(forms.raised(self._atom(atom), abs(k)))
        if word:
            above.append(self.term(of_word(word, ONE)) if expr != of_word(word, ONE) else self._word(word))
        return multiplied([*above, *[building.word("I")] * (not word and not expr.is_number)], below)

    def _word(self, word: Word) -> Term:
        sort = sort_of(word[0].rows, word[-1].columns)
        if (
            word[0].kind == "features"
            and word[0].rows is FUNCTIONS
            and word[1:]
            and word[-1].columns is ONE
            and word[1].kind != "coordinates"
        ):
            inner = self.term(of_word(word[1:], ONE))
            return inner.parts[0] if inner.word is forms.AS_VECTOR else Applied(forms.AS_FUNCTION, [inner])
        chunks = self.chunks(word)
        return self._of_chunks(chunks, word, sort)

    def _atom(self, atom: Letter) -> Term:
        if atom.kind not in ("closed", "trace"):
            return self.letter(atom)
        word = atom.args[0]
        turns = [
            own[k:] + own[:k]
            for own in (word, transposed(word))
            for k in range(len(word) if atom.kind == "trace" else 1)
        ]
        middle = next((k for k, x in enumerate(word) if k and x.kind == "coordinates" and word[k - 1] is x.T), None)
        if middle is not None and atom.kind == "closed" and sum(plain(x).kind == "coordinates" for x in word) == 2:
            return self.inner(of_word(word[:middle], ONE).T, of_word(word[middle:], ONE))
        # A turn that cuts through a name would make up names for its halves.
        turns = (
            [own for own in turns if self._can_cut((own[-1], own[0]), 1)] or turns[:1]
            if atom.kind == "trace"
            else turns
        )
        found = min(map(self.chunks, turns), key=lambda own: (len(own), sum(x.word is TRANSPOSE for x in own)))
        if atom.kind == "trace":
            return called("trace", NUMBER, forms.composed(found, forms.MATRIX))
        half = len(word) // 2
        if len(found) == 2 and word == transposed(word) and len(word) % 2 == 0:
            return self.inner(*[of_word(word[half:], ONE)] * 2)
        if len(word) == len(found) == 2 and word[1].rows.kind == "feature space":
            return self.inner(of_word(word[:1], ONE).T, of_word(word[1:], ONE))
        return self._of_chunks(found, word, NUMBER)

    def _of_chunks(self, chunks: list[Term], word: Word, sort: Sort) -> Term:
        """The reader of claims knows no operator on the values of functions, so such a product is given to it."""
        found = forms.composed(chunks, sort) if chunks[1:] else chunks[0]
        is_on_values = any(own.rows is FUNCTIONS for own in (*word, word[-1].T))
        is_made_up = any(own in self.names.on_values for own in found.free) or forms.AS_VALUES in found.words
        return self.meaning(found, of_word(word, ONE), True) if chunks[1:] and is_on_values and is_made_up else found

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
