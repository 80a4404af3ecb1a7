"""The determinant of a function of a symmetric matrix is a product over the eigenvalues."""

from __future__ import annotations

from symkernel.checker.binding import product_, sum_
from symkernel.checker.expressions import Expr, identity, trace
from symkernel.checker.facts import Statement
from symkernel.checker.letters import after, basis, before, det, eigenvectors, end
from symkernel.checker.nodes import Index, Time
from symkernel.checker.rules import log
from symkernel.provers.algebra.evident import unity
from symkernel.provers.algebra.knowledge import Knowledge, restated, times
from symkernel.provers.derived import Derived, by, each_by
from symkernel.provers.tactics.determinants.laws import chained, flipped, of_equal
from symkernel.provers.tactics.determinants.logarithms import log_of_equal
from symkernel.provers.tactics.scalars.steps import UNITY, ZERO, supposed
from symkernel.provers.tactics.spectral.eigenbasis import Eigenbasis, eigenbasis


def as_product(basis_: Eigenbasis, operator: Expr) -> tuple[Derived, Expr] | None:
    """That the determinant is a product, and the factor of that at the place."""
    if operator.rows is not basis_.at.space or (value := basis_.factor(operator)) is None:
        return None
    turn, at, knowledge = eigenvectors(basis_.matrix), basis_.at, basis_.knowledge
    turned, entry = turn.T * operator * turn, basis_.vector.T * operator * basis_.vector
    is_diagonal = knowledge.follows(Statement(turned * basis(at), "==", entry * basis(at)))
    same = restated(Statement(operator, "==", operator * turn * turn.T), times(-operator, by("definition", turn)))
    laws = by("multiplicative", operator * turn, turn.T), flipped(by("multiplicative", turn.T, operator * turn))
    factor = basis_.unnamed(value)
    entries = by("termwise", "product", knowledge.follows(Statement(entry, "==", factor)), at, end(at.space))
    diagonal = by("diagonal", turned, at, is_diagonal)
    return chained(of_equal(same), *laws, diagonal, entries, reason="the spectral theorem"), factor


def _hypothesis(statement: Statement) -> Derived:
    fact = supposed(statement)[1]
    fact.reason = "the induction hypothesis"
    return fact


def _log_of_product(sign: Derived, at: Index) -> Derived:
    """The logarithm of a product of positive numbers is the sum of theirs. The factors must depend on the place."""

    def claims(time: Time) -> tuple[Statement, Statement]:
        whole = product_(at, time, sign.expr)
        return Statement(whole, ">"), Statement(log(whole), "==", sum_(at, time, log(sign.expr)))

    now, (positive, equal) = claims(after(at)), map(_hypothesis, claims(before(at)))
    grown, added = by("advance", now[0].left, at), by("advance", now[1].right, at)
    parts = log_of_equal(grown), by("logarithm", positive, sign), equal, flipped(added)
    steps = restated(now[0], grown, by("scale", positive, sign)), restated(now[1], *parts)
    bases = unity(UNITY), restated(Statement(ZERO, "=="))
    return each_by("induction", at, steps, bases, reason="the logarithm of a product")[1]


def as_sum_of_logarithms(basis_: Eigenbasis, operator: Expr) -> tuple[Derived, Expr] | None:
    """That the logarithm of the determinant is a sum, and the term of that at the place."""
    found = as_product(basis_, operator)
    if found is None or basis_.at not in found[1].free:
        return None
    if (sign := basis_.knowledge.prove(Statement(found[1], ">"))) is None:
        return None
    return chained(log_of_equal(found[0]), _log_of_product(sign, basis_.at)), log(found[1])


def above_trace(knowledge: Knowledge, semidefinite: Derived) -> Derived | None:
    """The determinant of I + A is at least 1 + tr A, since each further eigenvalue adds at least itself to it."""
    matrix = semidefinite.expr
    basis_, operator = eigenbasis(knowledge, matrix, matrix), identity(matrix.rows) + matrix
    if (found := as_product(basis_, operator)) is None:
        return None
    at, factor, sign = basis_.at, found[1], by("square", basis_.vector, semidefinite)

    def claims(time: Time) -> tuple[Statement, Statement]:
        whole = product_(at, time, factor)
        return Statement(whole, ">=", UNITY), Statement(whole, ">=", UNITY + sum_(at, time, sign.expr))

    now, (first, second) = claims(after(at)), map(_hypothesis, claims(before(at)))
    inner, grown = knowledge.at(at), (by("advance", now[0].left, at), by("scale", sign, first))
    steps = inner.follows(now[0], [*grown, first, sign]), inner.follows(now[1], [*grown, second])
    bases = (restated(Statement(UNITY, ">=", UNITY)),) * 2
    bound = each_by("induction", at, steps, bases, reason="induction over the eigenvalues")[1]
    return knowledge.follows(Statement(det(operator), ">=", UNITY + trace(matrix)), [found[0], bound])
