"""One part of a sum, in the form that shows why it has its sign or is 0: a square stays a square."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator

from symkernel.checker.expressions import Expr, identity, number
from symkernel.derivations.proofs.formulas import Formulas
from symkernel.derivations.proofs.rules import is_sum_of_parts
from symkernel.language import building
from symkernel.language.sorts import NUMBER
from symkernel.language.terms import Term
from symkernel.provers.derived import Derived
from symkernel.provers.showing import forms
from symkernel.provers.showing.grouping import common_factor

# This is a product of a number, which is plain to see, and of terms.
Factors = tuple[Expr, list[Term]]
_ONE = number(1)


class Parts:
    """A fact that `is_cited` is the difference of its sides. With `opens_all`, even G is written as a square."""

    def __init__(self, formulas: Formulas, is_cited: Callable[[Derived], bool], *, opens_all: bool = False) -> None:
        self._formulas, self._is_cited, self._opens_all = formulas, is_cited, opens_all

    def sum(self, facts: list[Derived]) -> Term:
        """A part that is itself a sum keeps its brackets."""
        facts = [own for fact in facts for own in self._summands(fact)]
        terms = [self._confirmed(own) for own in facts if self._formulas.tidied(own.expr)]
        return forms.added(terms, is_flat=len(terms) < 2)

    def _summands(self, fact: Derived) -> Iterator[Derived]:
        """The parts of a sum that shows its sign by them, and otherwise the fact itself."""
        parts = self._shown_parts(fact) if not self._is_cited(fact) and not self._is_plain(fact) else []
        yield from (own for part in parts for own in self._summands(part)) if parts else [fact]

    def _shown_parts(self, fact: Derived) -> list[Derived]:
        """A sum of what the reader has met is better written as its value."""
        if fact.rule != "combine" or fact.relation == "==" or not is_sum_of_parts(fact):
            return []
        parts = [own for own in fact.arguments[3] if self._formulas.tidied(own.expr)]
        has_form = any(own.rule in ("square", "add_up") or self._is_product(own) for own in self._opened(parts))
        return parts if all(own.relation != "==" for own in parts) and (has_form or len(parts) == 1) else []

    def _confirmed(self, fact: Derived) -> Term:
        term = self._term(fact)
        return (
            term if self._formulas.confirms(term, self._formulas.tidied(fact.expr)) else self._formulas.term(fact.expr)
        )

    def _term(self, fact: Derived) -> Term:
        size, terms = self._factors(fact)
        return forms.multiplied([self._formulas.term(size), *terms]) if size else building.ZERO

    def _factors(self, fact: Derived) -> Factors:
        formulas, rule, inner = self._formulas, fact.rule, list(fact.premises)
        value = formulas.tidied(fact.expr)
        if not value:
            return number(0), []
        if self._is_plain(fact):
            return value, []
        if self._is_cited(fact):
            return self._as_stated(fact, value)
        if rule == "scale":
            (first, left), (second, right) = map(self._factors, inner)
            return first * second, [*left, *right]
        if rule == "square" and not self._opens_all and len(value.terms) == 1:
            size, rest = common_factor(value)
            if size.is_unit and forms.length(term := formulas.term(rest)) == 1:
                return size, [term]  # A Gram matrix or an eigenvalue is known to have its sign.
        if rule == "square":
            return self._square(formulas.tidied(fact.arguments[0]), inner[0])
        if rule == "multiply":
            return _ONE, [self._multiple(fact)]
        if rule in ("definite", "discharge") or (rule == "trace" and inner[0].left.is_number):
            return self._factors(inner[0])
        if rule == "trace":
            size, terms = self._factors(inner[0])
            return size, [forms.called("trace", NUMBER, forms.multiplied(terms))]
        if rule == "trace_of_product":
            return _ONE, [forms.called("trace", NUMBER, forms.composed(list(map(self._term, inner)), forms.MATRIX))]
        if rule == "add_up":
            # Its terms are read back one by one, since equal fractions may be split into different sums.
            found = formulas.wording.folded("sum", fact.arguments[1], fact.arguments[2], self._confirmed(inner[0]))
            return _ONE, [formulas.wording.meaning(found, value, is_needed=True)]
        if parts := self._shown_parts(fact):
            return self._factors(parts[0]) if len(parts) == 1 else (_ONE, [forms.added(list(map(self._term, parts)))])
        return self._as_stated(fact, value)

    def _as_stated(self, fact: Derived, value: Expr) -> Factors:
        size, rest = common_factor(value)
        is_multiple = len(value.terms) == 1 and size.is_unit
        return (size, [self._formulas.term(rest)]) if is_multiple else (_ONE, [self._formulas.difference(fact)])

    def _is_plain(self, fact: Derived) -> bool:
        """Whether it is one product of atoms that shows its sign without more."""
        value = self._formulas.tidied(fact.expr)
        are_plain = all(own.kind not in ("closed", "trace", "sum") for own in value.letters)
        return value.is_number and len(value.terms) == 1 and are_plain

    def _is_product(self, fact: Derived) -> bool:
        return fact.rule == "scale" and all(own.expr.rational is None for own in fact.premises)

    def _opened(self, facts: Iterable[Derived]) -> Iterator[Derived]:
        """These facts, and all in them that a reader has not met."""
        for fact in facts:
            if not self._is_cited(fact) and not self._is_plain(fact):
                yield fact
                yield from self._opened(fact.premises)

    def _square(self, column: Expr, form: Derived) -> Factors:
        """What the terms of the column have in common is taken out."""
        wording, weight = self._formulas.wording, self._formulas.tidied(form.expr)
        (factor, column), (size, terms) = common_factor(column), self._factors(form)
        if not factor.is_unit:
            factor, column = _ONE, factor * column
        size *= factor * factor
        if column.is_number:
            return size, [*terms, *[wording.square(column, _ONE)] * (column != _ONE)]
        if weight.is_number:
            return size, [*terms, wording.square(column, _ONE)]
        if form.rule == "positive":
            return factor * factor * form.arguments[0], [wording.square(column, identity(column.rows))]
        return size, [wording.square(column, weight, forms.multiplied(terms))]

    def _multiple(self, fact: Derived) -> Term:
        left, inner, right = fact.arguments
        terms = self._formulas.term(left), self._term(inner), self._formulas.term(right)
        pairs = list(zip(terms, (left, inner.expr, right)))
        numbers, matrices = ([term for term, value in pairs if value.is_number == flag] for flag in (True, False))
        sort = forms.sort_of(fact.left.rows, fact.left.columns)
        return forms.multiplied([*numbers, *[forms.composed(matrices, sort)] * bool(matrices)])
