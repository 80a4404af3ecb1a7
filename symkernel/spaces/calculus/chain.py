"""The chain rule on terms, which leaves derivatives only of small parts, such as the entries of G.

The algebra on matrices is then done on numbers or balls, where with a symbol in it a few points would be too many.
"""

from __future__ import annotations

from symkernel.language.building import negative, sum_of, whole_literal
from symkernel.language.calculus import derivative_parts
from symkernel.language.context import PARTS
from symkernel.language.definitions import by_definition, filled
from symkernel.language.operators import APPLY, NEGATIVE, POWER, PRODUCT, SUM, TRANSPOSE
from symkernel.language.substitution import substitute
from symkernel.language.terms import Applied, Binder, Term, Variable

# The derivative of a word of one argument u, whose own derivative is v. Where both have values, the word is smooth.
_RULES = {
    "trace": "trace(v)",
    "inv": "-inv(u) @ v @ inv(u)",
    "det": "det(u)*trace(inv(u) @ v)",
    "log": "v/u",
    "exp": "exp(u)*v",
    "sqrt": "v/(2*sqrt(u))",
}
_ENTRIES = "[[K(x[i], x[j]) for j in steps] for i in steps]"
_FIT = "dot(k(u), inv(G + a*I) @ Y)"
_OBJECTIVE = "a*dot(Y, inv(G + a*I) @ Y)"
_OF_THE_DATA = ("Y", "y[]")


def by_the_chain_rule(derivative: Binder) -> Term | None:
    """A term that is the derivative wherever it and the body have values, or None if no rule applies."""
    rule = _ChainRule(derivative)
    found = rule.of(rule.body)
    return None if found is None or found == rule.left_to_compute(rule.body) else found


def value_at_the_place(derivative: Binder) -> Term:
    rule = _ChainRule(derivative)
    return rule.here(rule.body)


class _ChainRule:
    """For a problem whose ridge is one number."""

    def __init__(self, derivative: Binder) -> None:
        self._whole, (self.body, self._variable, self._place) = derivative, derivative_parts(derivative)
        self._is_in_ridge = self._variable.is_word("a")

    def left_to_compute(self, term: Term) -> Term:
        """`diff` of this part."""
        whole = self._whole
        body = whole.body.rebuilt([term, whole.body.parts[1]]) if self._is_in_ridge else term
        return whole.rebuilt([body, whole.parts[1]])

    def here(self, term: Term) -> Term:
        if self._place is None or not isinstance(self._variable, Variable):
            return term
        return substitute(term, {self._variable: self._place})

    def _is_constant(self, term: Term) -> bool:
        needs = {word.needs for word in term.words if not (self._is_in_ridge and word.key in _OF_THE_DATA)}
        if self._is_in_ridge:
            return needs.isdisjoint(("ridge", "outcomes"))
        is_symbol = isinstance(self._variable, Variable) and self._variable.role == "symbol"
        # The norm of a function uses the kernel without naming it.
        uses_parts = not needs.isdisjoint(PARTS) or any(part.sort.is_function for part in term.walk())
        return self._variable not in term.free and not (is_symbol and uses_parts)

    def of(self, term: Term) -> Term | None:
        """None stands for zero."""
        if self._is_constant(term):
            return None
        if not isinstance(term, Applied) or any(own.sort.kind == "kernel" or own.sort.of_x for own in term.parts):
            return self.left_to_compute(term)
        parts, word = term.parts, term.word
        if word is APPLY and parts[0].is_word("fit") and len(parts) == 2 and not parts[1].sort.is_points:
            return self.of(filled(_FIT, u=parts[1]))
        if any(own.sort.is_function for own in (term, *parts)):
            return self.left_to_compute(term)
        if word is SUM:
            slopes = [(sign, own) for sign, part in zip(term.marks, parts) if (own := self.of(part)) is not None]
            return _total([own if sign == "+" else negative(own) for sign, own in slopes])
        if word in (PRODUCT, NEGATIVE, TRANSPOSE) or term.is_word("dot"):
            return _total([own for place in range(len(parts)) if (own := self._in_factor(term, place)) is not None])
        if word is POWER and parts[0].sort.is_scalar and whole_literal(parts[1]):
            return self._chained("p*u^(p - 1)*v", parts[0], p=parts[1])
        if term.is_word("log") and parts[0].is_word("det"):
            return self._chained("trace(inv(u) @ v)", parts[0].parts[0])
        if word.key in _RULES:
            return self._chained(_RULES[word.key], parts[0])
        if term.is_word("norm2") and parts[0].sort.kind == "matrix":
            return self._chained("2*dot(u, v)", parts[0])
        if term.is_word("objective"):
            return self.of(filled(_OBJECTIVE))
        if term.is_word("G"):
            return self.left_to_compute(filled(_ENTRIES))
        if word.form == "name" and word.definition is not None and not isinstance(by_definition(term), Binder):
            return self.of(by_definition(term))
        return self.left_to_compute(term)

    def _chained(self, rule: str, inner: Term, **others: Term) -> Term | None:
        slope = self.of(inner)
        return None if slope is None else filled(rule, u=self.here(inner), v=slope, **others)

    def _in_factor(self, term: Applied, place: int) -> Term | None:
        """The term with one of its factors replaced by its derivative."""
        is_divisor = term.word is PRODUCT and term.marks[place] == "/"
        slope = self._chained("-v/u^2", term.parts[place]) if is_divisor else self.of(term.parts[place])
        if slope is None:
            return None
        parts = [slope if other == place else self.here(part) for other, part in enumerate(term.parts)]
        marks = ["*" if is_divisor and other == place else mark for other, mark in enumerate(term.marks)]
        return Applied(term.word, parts, marks, term.sort)


def _total(terms: list[Term]) -> Term | None:
    return sum_of(terms) if terms else None
