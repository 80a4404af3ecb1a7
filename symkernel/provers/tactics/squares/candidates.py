"""Which squares to try for a form, and their normal forms.

One is a candidate if a term of it is a term of the form, or of an earlier candidate's products. That also fixes the
monomial in front of it, so no degrees have to be counted.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from symkernel.checker.expressions import Expr, Key, Monomial, Word, times
from symkernel.checker.nodes import ONE, Letter, Space
from symkernel.deadline import require_time
from symkernel.provers.algebra.evident import atom_sign
from symkernel.provers.algebra.knowledge import Knowledge
from symkernel.provers.algebra.shapes import quotient
from symkernel.provers.derived import Derived
from symkernel.provers.tactics.squares.weights import Weight, weights

_OF_A_PRODUCT, _OF_AN_ENTRY = 15, 6


class Family(NamedTuple):
    """Factors can be combined in one square if they have the same weight, monomial in front, and shape."""

    weight: Weight
    front: Monomial
    rows: Space
    columns: Space


class Member(NamedTuple):
    """A factor: a monomial times one word."""

    monomial: Monomial
    word: Expr


class Candidates:
    def __init__(self, knowledge: Knowledge, form: Expr, signs: Sequence[Derived]) -> None:
        self._knowledge, self._is_traced, self._signs = knowledge, form.is_number, signs
        powers = {atom: [0, *(dict(own).get(atom, 0) for own, _ in form.terms)] for atom in form.letters}
        self._spans = {atom: (min(own), max(own)) for atom, own in powers.items()}
        lefts = [own for rule in knowledge.rules for own, _ in rule.left.terms]
        self._rewrites_monomials = bool(knowledge.open_units) or any(sum(k for _, k in own) > 1 for own in lefts)
        self.work = 0  # It counts terms that are compared, and those that are multiplied out, which take longer.
        self._product, self._halved = cache(self._new_product), cache(self._new_halves)
        self._quotient, self._sign = cache(quotient), cache(lambda atom: atom_sign(knowledge, atom))

    def _new_product(self, weight: Weight, first: Expr, second: Expr) -> Expr:
        """The normal form of what two words add to the square of their sum."""
        if weight.numbers:
            return self._normal(weight.factor * self._product(weight._replace(numbers=()), first, second))
        found = weight.between(first, second, is_traced=self._is_traced)
        if first != second:
            found += found.T if weight.is_symmetric else weight.between(second, first, is_traced=self._is_traced)
        form = self._knowledge.rewritten(found)
        self.work += _OF_A_PRODUCT * (len(found.terms) + len(form.terms))
        return form

    def _normal(self, product: Expr) -> Expr:
        """A product of normal forms, one of them a number, is rewritten only by a rule for a whole monomial."""
        return self._knowledge.rewritten(product) if self._rewrites_monomials else product

    def entry(self, family: Family, first: Member, second: Member) -> Expr:
        """The normal form of what two members add to the square of their sum, or of the square of one."""
        value, count = self._product(family.weight, first.word, second.word), 1
        if first.word == second.word and first.monomial != second.monomial:
            count = 2
        front = times(family.front, times(first.monomial, second.monomial))
        terms = [((times(front, own), word), count * c) for (own, word), c in value.terms.items()]
        self.work += _OF_AN_ENTRY * len(terms)
        return self._normal(Expr(value.rows, value.columns, terms))

    def _new_halves(self, monomial: Monomial, is_bare: bool) -> tuple[Monomial, Monomial, int] | None:
        """Monomials m and s with m s² as given, if no atom of m is negative, and what its powers cost.

        A bare monomial multiplies no word. If one of its atoms is a square, that square's own family has it.
        """
        odd = tuple((atom, 1) for atom, k in monomial if k % 2)
        for atom, _ in odd:
            sign = self._sign(atom)
            if sign is None or (is_bare and atom.kind in ("closed", "trace") and sign.rule in ("square", "trace")):
                return None
        # A power costs more where it lies beyond those that the form has of its atom.
        spans = ((k, *self._spans.get(atom, (0, 0))) for atom, k in monomial)
        cost = sum(abs(k) + 2 * max(0, least - k, k - most) for k, least, most in spans)
        return odd, tuple((atom, k // 2) for atom, k in monomial if k // 2), cost

    def _upright(self, word: Expr) -> Expr:
        """Inside a trace, a factor and its transpose have the same squares, so one of the two shapes is enough."""
        return word.T if self._is_traced and word.columns is not ONE and word.rows.key > word.columns.key else word

    def _touching(self, words: Sequence[Expr], terms: Iterable[Key], most: int) -> Iterator[tuple[int, Family, Member]]:
        near: dict[tuple[Word, Letter | None], list[Monomial]] = {}
        for monomial, letters in terms:
            for atom in (None, *(atom for atom, _ in monomial)):
                near.setdefault((letters, atom), []).append(monomial)
        for word in dict.fromkeys(map(self._upright, words)):
            require_time()
            if self.work > most:
                return
            length = max(len(letters) for _, letters in word.terms)
            for weight in weights(self._signs, word, is_traced=self._is_traced):
                square, found = self._product(weight, word, word), Counter[Monomial | None]()
                for own, letters in square.terms:
                    atom = next((atom for atom, _ in own if atom.kind != "unit"), None)
                    others = near.get((letters, atom), ())
                    found.update([self._quotient(other, own) for other in others])
                    self.work += len(others)
                is_bare = word.is_number and len(weight.numbers) < 2
                for front, count in found.items():
                    if front is not None and (halves := self._halved(front, is_bare)):
                        cost = length + 2 * (len(square.terms) - count) + halves[2]
                        yield cost, Family(weight, halves[0], word.rows, word.columns), Member(halves[1], word)

    def nearest_first(self, words: Sequence[Expr], terms: Iterable[Key], most: int) -> list[tuple[Family, Member]]:
        """Those with few letters, low powers and few new terms come first. Past the `most` work, none is added."""
        found = sorted(self._touching(words, terms, most), key=lambda own: own[0])
        return [(family, member) for _, family, member in found]
