"""The formulas of real arithmetic that a proof is made of: its own names, definedness, and linear forms."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cache
from itertools import count

from symkernel.exact.numbers.functions import LETTERS
from symkernel.language.building import (
    ONE,
    ZERO,
    conjunction,
    conjuncts,
    implication,
    is_scalar_product,
    literal,
    negation,
    negative,
    related,
)
from symkernel.language.definitions import filled
from symkernel.language.operators import AND, IF, NEGATIVE, OR, POWER, PRODUCT, SUM
from symkernel.language.sorts import NUMBER
from symkernel.language.substitution import substitute
from symkernel.language.terms import Applied, Term, Variable
from symkernel.language.tidying import tidy

Linear = dict[Term, Term]


def own_variable(name: str) -> Variable:
    """A variable of the proof. No loop of a claim has its serial, so it differs from all of the claim's."""
    return Variable(name, NUMBER, "bound", serial=-1)


class Names:
    """Makes the variables of one proof, under names that a reader cannot take for anything in these terms."""

    def __init__(self, terms: Iterable[Term]) -> None:
        self._taken = {"T", "a", "n"}
        for term in terms:
            self._taken |= {variable.name for variable in term.free} | {word.name for word in term.words}

    def fresh(self, stem: str, preferred: Iterable[str] = ()) -> Variable:
        """A new variable, with the first preferred name that is free, or else with a number after the stem."""
        numbered = (name for number in count(1) if (name := f"{stem}{number}") not in self._taken)
        name = next((name for name in preferred if name not in self._taken), None) or next(numbered)
        self._taken.add(name)
        return own_variable(name)


@cache
def in_letters(text: str) -> Term:
    """A text in our own words and the letters u, v and z, which stand for any numbers."""
    return filled(text, **{letter: own_variable(letter) for letter in LETTERS})


def at_numbers(term: Term, numbers: Iterable[Term]) -> Term:
    """The term with these for the letters u, v and z."""
    return substitute(term, dict(zip(map(own_variable, LETTERS), numbers)))


def is_symbol(term: Term) -> bool:
    """Whether it is a real symbol, which a given is not."""
    return isinstance(term, Variable) and term.role == "symbol" and term.sort == NUMBER


def definedness(term: Term) -> Term:
    """The condition under which evaluating the formula meets no undefined term. Logic short-circuits."""
    parts = term.parts
    if term.word in (AND, OR):
        reached = [part if term.word is AND else negation(part) for part in parts]
        return conjunction(implication(conjunction(reached[:k]), definedness(part)) for k, part in enumerate(parts))
    if term.word is IF:
        cases = implication(parts[1], definedness(parts[0])), implication(negation(parts[1]), definedness(parts[2]))
        return conjunction([definedness(parts[1]), *cases])
    own = []
    if term.word is PRODUCT:
        own = [related(part, "!=", ZERO) for sign, part in zip(term.marks, parts) if sign == "/" and not literal(part)]
    elif term.word is POWER and parts[1].word is NEGATIVE:
        own = [related(parts[0], "!=", ZERO)]
    elif term.word is not None and term.word.scalar is not None and term.word.scalar.domain is not None:
        own = [at_numbers(in_letters(term.word.scalar.domain), parts)]
    return all_of([*map(definedness, parts), *own])


def all_of(statements: Iterable[Term]) -> Term:
    """Their conjunction, with no conjunction inside it."""
    return conjunction(part for statement in statements for part in conjuncts(statement))


def linear(term: Term, is_variable: Callable[[Term], bool]) -> Linear | None:
    """The coefficient of each variable, with the constant term under the key ONE; None if the formula is not linear."""
    if is_variable(term):
        return {term: ONE}
    if not any(map(is_variable, term.walk())):
        return {ONE: term}
    forms = [form for part in term.parts if (form := linear(part, is_variable)) is not None]
    if len(forms) < len(term.parts):
        return None
    if term.word in (SUM, NEGATIVE):
        found: Linear = {}
        for sign, form in zip(term.marks or "-", forms):
            for key, value in form.items():
                first = value if sign == "+" else negative(value)
                found[key] = Applied(SUM, [found[key], value], ("+", sign)) if key in found else first
        return found
    moving = [place for place, form in enumerate(forms) if form.keys() != {ONE}]
    if not is_scalar_product(term) or len(moving) != 1 or term.marks[place := moving[0]] == "/":
        return None
    before, after = term.parts[:place], term.parts[place + 1 :]
    return {key: tidy(term.rebuilt([*before, value, *after])) for key, value in forms[place].items()}
