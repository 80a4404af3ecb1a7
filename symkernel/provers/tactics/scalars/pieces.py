"""What is true of abs, max and min, each of which is one of two pieces."""

from __future__ import annotations

from typing import NamedTuple

from flint import fmpq

from symkernel.checker.expressions import Expr, of_letter
from symkernel.checker.facts import Statement
from symkernel.checker.nodes import Letter
from symkernel.provers.algebra.knowledge import restated, times
from symkernel.provers.derived import Derived, by
from symkernel.provers.tactics.scalars.steps import either_way, supposed, weighted

IN_PIECES = ("abs", "max", "min")


class Pieces(NamedTuple):
    """The value is `first` where `split` is true, and otherwise `second`. A minimum has the sign -1."""

    value: Expr
    first: Expr
    second: Expr
    sign: int

    @classmethod
    def of(cls, letter: Letter) -> Pieces:
        label, (first, *others) = letter.args
        return cls(of_letter(letter), first, others[0] if others else -first, -1 if label == "min" else 1)

    @property
    def split(self) -> Statement:
        larger, smaller = (self.first, self.second)[:: self.sign]
        return Statement(larger, ">=", smaller)

    def chosen(self, indicator_value: Derived) -> Derived:
        """The piece that this value of the split's indicator selects."""
        piece = self.first if indicator_value.right else self.second
        parts = by("definition", self.value), times(self.first - self.second, indicator_value)
        return restated(Statement(self.value, "==", piece), *parts, reason="the piece that applies")

    def bound(self, piece: Expr) -> Derived:
        """A maximum is at least each piece, and a minimum at most."""
        larger, smaller = (self.value, piece)[:: self.sign]
        branches = []
        for is_true in (True, False):
            indicator_value, order = supposed(self.split, is_true)
            equation = self.chosen(indicator_value)
            parts = [weighted(self.sign, equation), *[order] * (equation.right != piece)]
            branches.append(restated(Statement(larger, ">=", smaller), *parts))
        return either_way(self.split, branches[0], branches[1], "the definition of the function in pieces")

    def at_least(self, low: Expr, first: Derived, second: Derived) -> Derived:
        """The value is at least a number that each piece is. The two facts have the same relation."""
        claim, values = (
            Statement(self.value, first.relation, low),
            (supposed(self.split, own)[0] for own in (True, False)),
        )
        if_true, if_false = (restated(claim, self.chosen(value), fact) for value, fact in zip(values, (first, second)))
        return either_way(self.split, if_true, if_false, "the same bound for each piece")

    def not_negative(self) -> Derived:
        """An absolute value is at least the mean of its two pieces."""
        halves = (weighted(fmpq(1, 2), self.bound(own)) for own in (self.first, self.second))
        return restated(Statement(self.value, ">="), *halves, reason="an absolute value")

    def squared(self) -> Derived:
        """The square of an absolute value."""
        equations = [self.chosen(supposed(self.split, is_true)[0]) for is_true in (True, False)]
        statement = Statement(self.value**2, "==", self.first**2)
        first, second = (restated(statement, times(self.value + own.right, own)) for own in equations)
        return either_way(self.split, first, second, "the square of an absolute value")
