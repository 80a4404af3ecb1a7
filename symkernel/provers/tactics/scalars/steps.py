"""Small derivations that the scalar tactics share. None of them searches."""

from __future__ import annotations

from collections.abc import Iterable
from functools import reduce

from flint import fmpq

from symkernel.checker.expressions import Expr, number
from symkernel.checker.facts import Statement, case
from symkernel.checker.letters import inverse
from symkernel.provers.algebra.evident import scaled, unity
from symkernel.provers.algebra.knowledge import restated, times
from symkernel.provers.derived import Derived, by, each_by

ZERO, UNITY = number(0), number(1)
ABSURD = Statement(ZERO, ">")


def supposed(statement: Statement, is_true: bool = True) -> list[Derived]:
    """The value of the statement's indicator in this case, and then the statement or its opposite."""
    return each_by("suppose", statement.left, statement.relation, statement.right, is_true, reason="in this case")


def either_way(split: Statement, if_true: Derived, if_false: Derived, reason: str = "") -> Derived:
    """What follows both if the split is true and if it is false."""
    for fact, is_true in ((if_true, True), (if_false, False)):
        if case(*split.form, is_true) not in fact.context:
            return fact
    return by("cases", *split.form, if_true, if_false, reason=reason)


def from_absurdity(statement: Statement, contradiction: Derived) -> Derived:
    return by("absurd", statement.left, statement.relation, statement.right, contradiction, reason="this cannot be")


def by_contradiction(statement: Statement, contradiction: Derived, reason: str = "") -> Derived:
    """The statement, given the contradiction that its opposite leads to."""
    return either_way(statement, supposed(statement)[1], from_absurdity(statement, contradiction), reason)


def weighted(weight: fmpq | int, fact: Derived) -> Derived:
    """A multiple of the fact. That of an inequality must be positive."""
    if weight == 1:
        return fact
    if fact.relation == "==":
        return times(number(weight), fact)
    return scaled(by("positive", number(weight), UNITY), fact)


def product_of(signs: Iterable[Derived]) -> Derived:
    return reduce(scaled, signs, unity(UNITY))


def square_of(value: Expr, nonzero: Derived | None = None) -> Derived:
    """The square of a number is not negative. It is positive if the number is known not to be 0."""
    weak = by("square", value, unity(value), reason="a square")
    return weak if nonzero is None else by("definite", weak, nonzero_product([nonzero, nonzero]))


def nonzero_product(factors: Iterable[Derived]) -> Derived:
    """A product of numbers that are not 0 has the product of their inverses as its inverse."""
    value, other, parts = UNITY, UNITY, []
    for fact in factors:
        parts.append(times(value * other, by("invert", fact)))
        value, other = value * fact.expr, other * inverse(fact.expr)
    equation = restated(Statement(value * other, "==", UNITY), *parts)
    return by("invertible", value, other, equation, reason="no factor is 0")


def divided(statement: Statement, multiple: Derived, positive: Derived, reason: str = "") -> Derived:
    """The statement, from its multiple by a positive number."""
    if positive.expr == UNITY:
        return restated(statement, multiple, reason=reason)
    reciprocal, product = inverse(positive.expr), by("invert", by("regular", positive))
    weak = restated(Statement(reciprocal, ">="), by("square", reciprocal, positive), times(-reciprocal, product))
    sign = by("definite", weak, by("invertible", reciprocal, positive.expr, product))
    return restated(statement, by("scale", sign, multiple), times(-statement.expr, product), reason=reason)
