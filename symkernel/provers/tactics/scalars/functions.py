"""The rules and signs of indicators and of the scalar functions, which are added when one is first met."""

from __future__ import annotations

from contextlib import suppress
from typing import NamedTuple

from flint import fmpq

from symkernel.checker.expressions import Expr, of_letter
from symkernel.checker.facts import Statement
from symkernel.checker.logic import opposite
from symkernel.checker.nodes import Letter, RejectedError
from symkernel.provers.algebra.equations import define
from symkernel.provers.algebra.knowledge import LEARNERS, Effort, Knowledge, prepares, restated, times
from symkernel.provers.derived import Derived, by, each_by
from symkernel.provers.tactics.scalars.steps import (
    ABSURD,
    UNITY,
    ZERO,
    either_way,
    from_absurdity,
    supposed,
    weighted,
)

IN_PIECES = ("abs", "max", "min")


def is_function(letter: Letter, *labels: str) -> bool:
    return letter.kind == "function" and letter.args[0] in labels


def statement_of(indicator: Letter) -> Statement:
    return Statement(indicator.args[1], indicator.args[0])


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
        return either_way(self.split, branches[0], branches[1], "it bounds each of its pieces")

    def squared(self) -> Derived:
        """The square of an absolute value."""
        equations = [self.chosen(supposed(self.split, is_true)[0]) for is_true in (True, False)]
        statement = Statement(self.value**2, "==", self.first**2)
        first, second = (restated(statement, times(self.value + own.right, own)) for own in equations)
        return either_way(self.split, first, second, "the square of an absolute value")


def _decided(knowledge: Knowledge, statement: Statement, most: Effort) -> Derived | None:
    """The value of the statement's indicator, if the statement or its opposite is readily proved."""
    for effort in (Effort.EVIDENT, Effort.SIDE)[: most + 1]:
        if fact := knowledge.prove(statement, effort):
            return by("discharge", supposed(statement)[0], fact, reason="the condition is true")
        if statement.expr.is_number and (fact := knowledge.prove(opposite(statement), effort)):
            value, assumed = supposed(statement, False)[0], supposed(statement)[1]
            return either_way(statement, from_absurdity(value, clash(assumed, fact)), value, "the condition is false")
    return None


def clash(fact: Derived, contrary: Derived) -> Derived:
    """The contradiction between a statement about numbers and its opposite."""
    if fact.relation in (">=", ">"):
        return restated(ABSURD, fact, contrary)
    equation, other = (fact, contrary) if fact.relation == "==" else (contrary, fact)
    return restated(Statement(ZERO, "!="), other, weighted(-1, equation))


def _is_first_meeting(knowledge: Knowledge, letter: Letter) -> bool:
    """A letter that is still undecided is prepared again in each fork, which has its bounds already."""
    met: set[Letter] = knowledge.notes.setdefault("bounded letters", set())
    is_new = letter not in met
    met.add(letter)
    return is_new


def _learn_bounds(knowledge: Knowledge, *bounds: Derived) -> None:
    """They are noted, since a folded view finds those of its own letters for itself."""
    knowledge.notes.setdefault("bounds of functions", set()).update(bounds)
    for bound in bounds:
        knowledge.learn(bound)


def _is_settled(knowledge: Knowledge, letter: Letter) -> bool:
    return knowledge.rewritten(of_letter(letter)) != of_letter(letter)


@prepares("indicator")
def _indicator(knowledge: Knowledge, letter: Letter) -> bool:
    if _is_settled(knowledge, letter):
        return True
    if value := _decided(knowledge, statement_of(letter), Effort.SIDE):
        define(knowledge, value)
    elif _is_first_meeting(knowledge, letter):
        define(knowledge, by("definition", of_letter(letter), reason="an indicator is 0 or 1"))
    return value is not None


def _in_pieces(knowledge: Knowledge, letter: Letter) -> bool:
    pieces = Pieces.of(letter)
    if equation := _piece_that_applies(knowledge, pieces):
        define(knowledge, equation)
    elif _is_first_meeting(knowledge, letter):
        bounds = [pieces.bound(pieces.first), pieces.bound(pieces.second)]
        if is_function(letter, "abs"):
            halves = (weighted(fmpq(1, 2), own) for own in bounds)
            bounds.append(restated(Statement(pieces.value, ">="), *halves, reason="an absolute value"))
            define(knowledge, pieces.squared())
        elif sign := _sign_of_pieces(knowledge, pieces):
            bounds.append(sign)
        _learn_bounds(knowledge, *bounds)
    return equation is not None


def _piece_that_applies(knowledge: Knowledge, pieces: Pieces) -> Derived | None:
    split = pieces.split
    if fact := knowledge.prove(split, Effort.SIDE):
        return pieces.chosen(by("discharge", supposed(split)[0], fact))
    if (fact := knowledge.prove(Statement(split.right, ">=", split.left), Effort.SIDE)) is None:
        return None
    # If the split is true as well, the two pieces are equal.
    (value, order), second = supposed(split), pieces.chosen(supposed(split, False)[0])
    tie = restated(second, pieces.chosen(value), weighted(pieces.sign, by("antisymmetry", order, fact)))
    return either_way(split, tie, second, "the piece that applies")


def _sign_of_pieces(knowledge: Knowledge, pieces: Pieces) -> Derived | None:
    for relation in (">", ">="):
        claim = Statement(pieces.value, relation)
        signs = [knowledge.prove(Statement(own, relation), Effort.EVIDENT) for own in (pieces.first, pieces.second)]
        for piece, sign in zip((pieces.first, pieces.second), signs):
            if sign and pieces.sign == 1:
                return restated(claim, pieces.bound(piece), sign)
        if signs[0] and signs[1]:
            values = [supposed(pieces.split, is_true)[0] for is_true in (True, False)]
            first, second = (restated(claim, pieces.chosen(own), sign) for own, sign in zip(values, signs) if sign)
            return either_way(pieces.split, first, second, "both pieces have this sign")
    return None


def _root(knowledge: Knowledge, letter: Letter) -> bool:
    own, (argument,) = of_letter(letter), letter.args[1]
    if (sign := knowledge.prove(Statement(argument, ">="), Effort.SIDE)) is None:
        return False
    square, weak = each_by("root", sign, reason="a square root")
    if positive := knowledge.prove(Statement(argument, ">"), Effort.EVIDENT):
        # If the root were 0, its square would be.
        claim = Statement(own, ">")
        excess = by("scale", weak, supposed(claim, False)[1])
        contradiction = restated(ABSURD, excess, square, positive)
        weak = either_way(claim, supposed(claim)[1], from_absurdity(claim, contradiction), "a positive root")
    _learn_bounds(knowledge, weak)
    define(knowledge, square)
    return True


@prepares("function")
def _function(knowledge: Knowledge, letter: Letter) -> bool:
    own, (label, arguments) = of_letter(letter), letter.args
    if label in ("exp", "pi"):
        _learn_bounds(knowledge, each_by("definition", own, reason=f"{label} is positive")[-1])
    elif label == "clip":
        define(knowledge, by("definition", own, reason="the definition of clip"))
    elif label == "sqrt":
        return _root(knowledge, letter)
    elif label in IN_PIECES:
        return _is_settled(knowledge, letter) or _in_pieces(knowledge, letter)
    elif label == "log" and (inner := arguments[0].letter) is not None and is_function(inner, "exp"):
        define(knowledge, by("definition", arguments[0], reason="the logarithm undoes the exponential"))
    return True


def _learn(knowledge: Knowledge, fact: Derived) -> bool:
    """Equations are kept as they were stated, for the views. One that fixes an indicator gives its statement."""
    if fact.relation != "==":
        return False
    knowledge.notes.setdefault("stated equations", {})[fact.form] = fact
    letters = fact.expr.letters
    if fact.rule != "suppose" and fact.expr.is_number and len(letters) == 1 and letters[0].kind == "indicator":
        with suppress(RejectedError):
            knowledge.learn(_told_by(fact, letters[0]))
    return False


def _told_by(equation: Derived, indicator: Letter) -> Derived:
    """Raises RejectedError unless the equation says that the indicator is 1, or that one about numbers is 0."""
    split, slope = statement_of(indicator), equation.expr.terms.get((((indicator, 1),), ()), fmpq(1))
    is_true = (((), ())) in equation.expr.terms
    value = restated(Statement(of_letter(indicator), "==", UNITY if is_true else ZERO), weighted(1 / slope, equation))
    claim, other = split if is_true else opposite(split), supposed(split, not is_true)[0]
    sign = 1 if is_true else -1
    contradiction = restated(ABSURD, by("positive", UNITY, UNITY), weighted(sign, value), weighted(-sign, other))
    branches = (supposed(split, is_true)[1], from_absurdity(claim, contradiction))[::sign]
    return either_way(split, branches[0], branches[1], "its indicator says so")


LEARNERS.insert(0, _learn)
