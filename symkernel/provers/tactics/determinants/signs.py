"""The sign of a determinant, from that of its matrix."""

from __future__ import annotations

from symkernel.checker.expressions import Expr, of_word, trace
from symkernel.checker.facts import Statement
from symkernel.checker.letters import det, inverse
from symkernel.checker.nodes import ONE
from symkernel.provers.algebra.evident import weakened
from symkernel.provers.algebra.inverses import regular
from symkernel.provers.algebra.knowledge import Effort, Knowledge, restated, times
from symkernel.provers.algebra.shapes import coefficients
from symkernel.provers.derived import Derived, by, each_by
from symkernel.provers.tactics.determinants.laws import matrix_in, nonzero
from symkernel.provers.tactics.scalars.steps import ABSURD, either_way, from_absurdity, supposed


def positive(definite: Derived) -> Derived:
    return each_by("regular", definite, reason="the matrix is definite")[1]


def if_regular(semidefinite: Derived) -> Derived:
    """That the matrix is definite, in the case that its determinant is not 0."""
    regular = by("nonsingular", semidefinite.expr, supposed(Statement(det(semidefinite.expr), "!="))[1])
    return by("definite", semidefinite, regular)


def not_negative(semidefinite: Derived) -> Derived:
    """The matrix is definite, or else its determinant is 0."""
    claim, split = (Statement(det(semidefinite.expr), own) for own in (">=", "!="))
    both = restated(claim, positive(if_regular(semidefinite))), restated(claim, supposed(split, is_true=False)[1])
    return either_way(split, *both, "the sign of a semidefinite matrix")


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


def by_singularity(knowledge: Knowledge, statement: Statement, effort: Effort) -> Derived | None:
    """A determinant is 0 if its matrix takes to 0 something that is not 0, and with which a rule ends."""
    letter = statement.expr.letter
    if statement.relation != "==" or letter is None or letter.kind != "det":
        return None
    split, matrix = Statement(statement.expr, "!="), letter.args[0]
    undone = each_by("invert", by("nonsingular", matrix, supposed(split)[1]))[1]
    kept = [own for rule in knowledge.rules for own in (rule.left, rule.left.T) if own.rows is matrix.rows]
    ends = [of_word(word[k:], ONE) for own in kept for _, word in own.terms for k in range(len(word))]
    for x in (x for x in ends if x.rows is matrix.rows and not knowledge.normal(matrix * x)):
        size = knowledge.prove(Statement(trace(x.T * x), ">"), Effort.SIDE)
        if size:
            killed = times(-x.T * inverse(matrix), knowledge.follows(Statement(matrix * x, "==")))
            absurd = restated(ABSURD, size, by("trace", times(x.T, undone, x)), by("trace", killed))
            vanishes = supposed(split, is_true=False)[1]
            both = from_absurdity(statement, absurd), restated(statement, vanishes)
            return either_way(split, *both, "a vector that the matrix takes to 0")
    return None
