"""The part of the claim language that is real arithmetic. Each kind of proof adds its own quantities to it."""

from __future__ import annotations

from abc import ABC, abstractmethod

from symkernel.language.building import is_scalar_product, literal, number, word
from symkernel.language.operators import AND, COMPARE, IF, NEGATIVE, NOT, OR, POWER, SUM
from symkernel.language.terms import Number, Term
from symkernel.provers.formulas import is_symbol
from symkernel.provers.words import unsupported

_HIGHEST_POWER = 24


class Arithmetic(ABC):
    """Rewrites a term so that only numbers, variables, `+ - * /`, whole powers and scalar functions are left.

    Every leaf is checked, so a matrix or a function is refused even where the data let it stand as a number.
    """

    @abstractmethod
    def quantity(self, term: Term) -> Term | None:
        """The term in the proof's own variables, if it is one of the problem's quantities."""

    def scalar(self, term: Term) -> Term:
        if (found := self.quantity(term)) is not None:
            return found
        parts = term.parts
        if isinstance(term, Number) or is_symbol(term):
            return term
        if term.word is IF:
            return term.rebuilt([self.scalar(parts[0]), self.statement(parts[1]), self.scalar(parts[2])])
        if term.word is POWER and (exponent := literal(parts[1])) is not None:
            if exponent.q == 1 and abs(exponent) <= _HIGHEST_POWER:
                return term.rebuilt([self.scalar(parts[0]), number(exponent)])
            if exponent * 2 == 1:
                return word("sqrt", self.scalar(parts[0]))
        is_function = term.word is not None and term.word.scalar is not None and not term.marks
        if is_function or term.word in (SUM, NEGATIVE) or is_scalar_product(term):
            return term.rebuilt(list(map(self.scalar, parts)))
        raise unsupported(term)

    def statement(self, term: Term) -> Term:
        if term.word is COMPARE:
            return term.rebuilt(list(map(self.scalar, term.parts)))
        if term.word in (AND, OR, NOT, IF):
            return term.rebuilt(list(map(self.statement, term.parts)))
        raise unsupported(term)
