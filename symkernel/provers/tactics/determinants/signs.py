"""The sign of a determinant, from that of its matrix."""

from __future__ import annotations

from symkernel.checker.expressions import Expr, number
from symkernel.checker.facts import Statement
from symkernel.checker.letters import det
from symkernel.provers.algebra.evident import weakened
from symkernel.provers.algebra.inverses import regular
from symkernel.provers.algebra.knowledge import Effort, Knowledge, restated
from symkernel.provers.algebra.shapes import coefficients
from symkernel.provers.derived import Derived, by, each_by
from symkernel.provers.tactics.determinants.laws import matrix_in, nonzero

ZERO = number(0)


def positive(definite: Derived) -> Derived:
    return each_by("regular", definite, reason="the matrix is definite")[1]


def if_regular(semidefinite: Derived) -> Derived:
    """That the matrix is definite, in the case that its determinant is not 0."""
    supposed = each_by("suppose", det(semidefinite.expr), "!=", ZERO, True, reason="in this case")[1]
    return by("definite", semidefinite, by("nonsingular", semidefinite.expr, supposed))


def not_negative(semidefinite: Derived) -> Derived:
    """The matrix is definite, or else its determinant is 0."""
    value = det(semidefinite.expr)
    claim, vanishes = Statement(value, ">="), each_by("suppose", value, "!=", ZERO, False)[1]
    both = restated(claim, positive(if_regular(semidefinite))), restated(claim, vanishes)
    return by("cases", "!=", value, *both, reason="the matrix is semidefinite")


def sign_of(knowledge: Knowledge, matrix: Expr, effort: Effort = Effort.SIDE) -> Derived | None:
    """The most that is found of the determinant: that it is positive, is not 0, or is not negative."""
    form = knowledge.normal(matrix)
    if form == form.T and (fact := knowledge.prove(Statement(matrix, ">"), effort)):
        return positive(fact)
    is_known = list(coefficients(form)) == [()] or any(matrix in (own.expr, own.expr.T) for own in knowledge.regular)
    weak = knowledge.prove(Statement(matrix, ">="), effort) if form == form.T else None
    if is_known and (fact := regular(knowledge, matrix)):
        return positive(by("definite", weak, fact)) if weak else nonzero(fact)
    return weak and not_negative(weak)


def by_sign(knowledge: Knowledge, statement: Statement, effort: Effort) -> Derived | None:
    """The statement compares one determinant with 0."""
    letter = statement.expr.letter
    if letter is None or letter.kind != "det" or statement.relation == "==" or (matrix := matrix_in(letter)) is None:
        return None
    if (fact := sign_of(knowledge, matrix, effort)) and fact.relation in (">", statement.relation):
        return weakened(fact, statement)
    if statement.relation == "!=" and (fact := regular(knowledge, matrix)):
        return weakened(nonzero(fact), statement)
    return None
