"""The known signs that bear on a goal, and the squares that they weigh."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

from flint import fmpq

from symkernel.checker.expressions import Expr, Monomial, identity, number, of_letter, product, trace, transposed
from symkernel.checker.facts import Statement
from symkernel.checker.letters import after, prefix
from symkernel.checker.nodes import Letter
from symkernel.provers.algebra.evident import monomial_sign, scaled, unity
from symkernel.provers.algebra.knowledge import AstrayError, Knowledge, restated
from symkernel.provers.algebra.shapes import letters_in
from symkernel.provers.derived import Derived, by

_MOST_SIGNS, _MOST_PAIRED = 24, 6


@dataclass(frozen=True)
class Weight:
    """It makes of X the square s X* W X, or s tr(X* W X V), where s is the product of the `numbers`.

    W is `inner` and V is `outer`. One that is missing is the identity.
    """

    numbers: tuple[Derived, ...] = ()
    inner: Derived | None = None
    outer: Derived | None = None

    def between(self, first: Expr, second: Expr, *, is_traced: bool) -> Expr:
        """The bilinear form whose square this is, without the numbers."""
        found = first.T * second if self.inner is None else first.T * self.inner.expr * second
        found = found if self.outer is None else found * self.outer.expr
        return trace(found) if is_traced and not found.is_number else found

    @property
    def factor(self) -> Expr:
        return product((own.expr for own in self.numbers), number(1))


@dataclass(frozen=True)
class Square:
    """The weight's square of the factor, times a positive coefficient and a monomial that is not negative."""

    coefficient: fmpq
    monomial: Monomial
    weight: Weight
    factor: Expr

    def multiplier(self, knowledge: Knowledge) -> Derived:
        if (sign := monomial_sign(knowledge, self.monomial)) is None:
            raise AstrayError
        for own in (*self.weight.numbers, by("positive", number(self.coefficient), number(1))):
            sign = scaled(own, sign)
        return sign

    def fact(self, knowledge: Knowledge, *, is_traced: bool) -> Derived:
        form = self.weight.inner or unity(self.factor)
        if self.factor != identity(self.factor.rows):
            form = by("square", self.factor, form, reason="a square")
        if self.weight.outer is not None:
            form = by(
                "trace_of_product", form, self.weight.outer, reason="the trace of a product of semidefinite matrices"
            )
        elif is_traced and not form.expr.is_number:
            form = by("trace", form)
        return scaled(self.multiplier(knowledge), form)


def _is_plain(knowledge: Knowledge, form: Expr, relation: str) -> bool:
    """Whether the search finds this sign by itself: it is that of one atom, or of positive terms, or of squares."""
    if relation == "==" or any(c < 0 for c in form.terms.values()):
        return False
    if not form.is_number:
        are_squares = (len(word) % 2 == 0 and word == transposed(word) and not own for own, word in form.terms)
        return relation == ">=" and all(are_squares)
    is_of_units = all(own.kind == "unit" for own in form.letters)
    return form.letter is not None or (is_of_units and all(monomial_sign(knowledge, own) for own, _ in form.terms))


def _defined_by(letter: Letter) -> Iterator[Expr]:
    if letter.kind == "coordinates":
        yield of_letter(letter.args[0])
    elif letter.kind == "inverse" or (letter.kind == "features" and letter.args[0].letter is None):
        yield letter.args[0]


def subjects(knowledge: Knowledge, form: Expr) -> set[Letter]:
    """The letters through which a fact may bear on a goal. An inverse or a factor brings those of its argument."""
    found, waiting = set[Letter](), [form]
    while waiting:
        new = {own for own in letters_in(waiting.pop()) if own.kind not in ("closed", "trace")} - found
        waiting += [knowledge.rewritten(value) for own in new for value in _defined_by(own)]
        found |= new
    return found


def complements(knowledge: Knowledge, form: Expr) -> Iterator[Derived]:
    """That I - E E* is semidefinite, for each E in the form that picks some of the places."""
    for letter in sorted(subjects(knowledge, form), key=lambda own: own.key):
        inclusions = [of_letter(letter)] * (letter.kind in ("prefix", "chosen"))
        if letter.kind == "prefix" and letter.args[0].kind == "before" and letter.args[0].args[0] in knowledge.context:
            inclusions.append(prefix(after(letter.args[0].args[0])))
        for own in inclusions:
            one = identity(own.rows)
            square = by("square", one - own * own.T, unity(one))
            yield restated(Statement(one, ">=", own * own.T), square, reason="leaving out the other places")


def bearing_on(knowledge: Knowledge, form: Expr, facts: Sequence[Derived]) -> list[Derived]:
    """The facts that share a letter with the form, or with another that does, each in normal form."""
    forms = {knowledge.normal(fact.expr): fact for fact in sorted(facts, key=lambda own: own.relation == ">")}
    kept = [own for own, fact in forms.items() if own and not _is_plain(knowledge, own, fact.relation)]
    # The sign of an inverse follows from other signs, so it brings no further letters.
    inverses = [own for own in kept if (letter := forms[own].expr.letter) is not None and letter.kind == "inverse"]
    waiting = {own: subjects(knowledge, own) for own in kept if own not in inverses}
    reached, found = subjects(knowledge, form), list[Expr]()
    while near := [own for own, letters in waiting.items() if not letters.isdisjoint(reached)]:
        near.sort(key=lambda own: len(waiting[own] - reached))
        found += near
        reached = reached.union(*map(waiting.pop, near))
    found += [own for own in inverses if subjects(knowledge, own) <= reached]
    normal = (
        forms[own] if forms[own].expr == own else knowledge.conclude(Statement(own, forms[own].relation), [forms[own]])
        for own in found[:_MOST_SIGNS]
    )
    return [own for own in normal if own is not None]


def weights(signs: Sequence[Derived], factor: Expr, *, is_traced: bool) -> Iterator[Weight]:
    """Those that fit a factor of this shape, the simplest first."""
    numbers, matrices = ([own for own in signs if own.expr.is_number == flag] for flag in (True, False))
    inner = [None, *(own for own in matrices if own.expr.rows is factor.rows)]
    outer = [None, *(own for own in matrices if is_traced and own.expr.rows is factor.columns)]
    pairs = list(combinations(numbers[:_MOST_PAIRED], 2)) if factor.is_number else []
    for chosen in [(), *((own,) for own in numbers), *pairs]:
        yield from (Weight(chosen, first, second) for second in outer for first in inner)


def alphabet(knowledge: Knowledge, forms: Sequence[Expr]) -> list[Letter]:
    """The letters that are no numbers in these forms and inside their inverses, with their transposes."""
    letters = {own for form in forms for own in subjects(knowledge, form) if not of_letter(own).is_number}
    return sorted({own for letter in letters for own in (letter, letter.T)}, key=lambda own: own.key)
