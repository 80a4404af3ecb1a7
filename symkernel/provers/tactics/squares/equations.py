"""Multiples of the equations that are no rules, such as (b - a) R S = R - S for two resolvents."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, product

from flint import fmpq

from symkernel.checker.expressions import (
    Expr,
    Key,
    Monomial,
    Word,
    identity,
    number,
    of_monomial,
    of_word,
    trace,
    transposed,
)
from symkernel.checker.expressions import times as merged
from symkernel.checker.nodes import ONE, Space
from symkernel.provers.algebra.knowledge import Knowledge, times
from symkernel.provers.algebra.shapes import quotient, word_order
from symkernel.provers.derived import Derived, by


@dataclass(frozen=True)
class Multiple:
    """The equation between two factors, and then perhaps its trace."""

    left: Expr
    equation: Derived
    right: Expr
    is_traced: bool = False

    @property
    def expr(self) -> Expr:
        found = self.left * self.equation.expr * self.right
        return trace(found) if self.is_traced else found

    def fact(self, coefficient: fmpq) -> Derived:
        found = times(number(coefficient) * self.left, self.equation, self.right)
        return by("trace", found) if self.is_traced else found


def _words_in(key: Key, space: Space) -> Iterator[tuple[Monomial, Word, bool]]:
    """Each way to see a term as a monomial times a word, or times the trace of one."""
    monomial, word = key
    if space is not ONE:
        yield monomial, word, False
    for atom, _ in monomial if space is ONE else ():
        if atom.kind in ("closed", "trace") and (rest := quotient(monomial, ((atom, 1),))) is not None:
            own = atom.args[0]
            for k in range(len(own) if atom.kind == "trace" else 1):
                yield rest, own[k:] + own[:k], atom.kind == "trace"
    closed = [atom for atom, k in monomial if space is ONE and atom.kind == "closed" for _ in range(min(k, 2))]
    for first, second in combinations(closed, 2):
        if (rest := quotient(monomial, merged(((first, 1),), ((second, 1),)))) is not None:
            for u, v in product(*((own.args[0], transposed(own.args[0])) for own in (first, second))):
                yield rest, u + v, False


def cut_rules(knowledge: Knowledge) -> list[Derived]:
    """The rules for a word that passes through the numbers. Between two vectors it is cut, and they do not match."""
    words = ((rule, word) for rule in knowledge.rules for _, word in rule.left.terms)
    return [rule for rule, word in words if any(own.rows is ONE for own in word[1:])]


class Equations:
    def __init__(self, equations: Sequence[Derived]) -> None:
        turned = [by("transpose", own) for own in equations if own.expr.T not in (own.expr, -own.expr)]
        self._leads: list[tuple[Derived, Monomial, Word]] = []
        for equation in (*equations, *turned):
            lead = max((word for _, word in equation.expr.terms), key=word_order)
            terms = [own for own, word in equation.expr.terms if len(word) == len(lead) and (own or word)]
            words = [word for own, word in equation.expr.terms if len(word) == len(lead) and (own or word)]
            self._leads += [(equation, own, word) for own, word in zip(terms, words)]

    def through(self, key: Key, space: Space) -> Iterator[Multiple]:
        """The multiples in which a longest term of an equation becomes this term, of an operator on the space."""
        for equation, lead, piece in self._leads:
            if equation.expr.is_number and (factor := quotient(key[0], lead)) is not None:
                yield Multiple(of_monomial(factor), equation, of_word(key[1], space))
            for monomial, word, is_traced in _words_in(key, space) if piece else ():
                for k in range(1 if is_traced else len(word)):
                    if word[k : k + len(piece)] == piece and (factor := quotient(monomial, lead)) is not None:
                        left = of_monomial(factor) * of_word(word[:k], piece[0].rows)
                        right = of_word(word[k + len(piece) :], piece[-1].columns)
                        yield Multiple(left, equation, right if right else identity(ONE), is_traced)
