"""Products as a person writes them: fractions, squares, norms and inner products."""

from __future__ import annotations

from symkernel.checker.expressions import Expr, Word, identity, number, of_word, transposed
from symkernel.checker.letters import features
from symkernel.checker.nodes import ONE, Letter
from symkernel.checker.reading.state import FUNCTIONS
from symkernel.language import building
from symkernel.language.operators import PRODUCT, TRANSPOSE
from symkernel.language.sorts import NUMBER, Sort
from symkernel.language.terms import Applied, Term
from symkernel.provers.algebra.shapes import plain
from symkernel.provers.showing import forms
from symkernel.provers.showing.chunks import Chunks
from symkernel.provers.showing.forms import called, multiplied, sort_of


class Products(Chunks):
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

    def can_cut(self, word: Word, k: int) -> bool:
        """Whether the halves need no name that the whole does not. Points and entries go with their neighbours."""
        if k == len(word):
            return True
        return word[k].rows is not FUNCTIONS and not {word[k].kind, word[k - 1].T.kind} & {"basis", "prefix"}

    def product(self, expr: Expr) -> Term:
        """An expression of one term."""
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
            [own for own in turns if self.can_cut((own[-1], own[0]), 1)] or turns[:1] if atom.kind == "trace" else turns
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
