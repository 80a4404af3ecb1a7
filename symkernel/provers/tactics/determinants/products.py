"""Relations between products of determinants, powers and roots, which become sums of logarithms."""

from __future__ import annotations

from symkernel.checker.expressions import Expr
from symkernel.checker.facts import Statement
from symkernel.checker.letters import det
from symkernel.checker.rules import log
from symkernel.provers.algebra.knowledge import Effort, Knowledge, restated
from symkernel.provers.derived import Derived
from symkernel.provers.tactics.determinants.laws import matrices_in
from symkernel.provers.tactics.determinants.loewner import exponentiated
from symkernel.provers.tactics.determinants.logarithms import argument_of
from symkernel.provers.tactics.determinants.signs import if_regular
from symkernel.provers.tactics.scalars.growth import from_logarithms
from symkernel.provers.tactics.scalars.premises import atoms_in, is_function
from symkernel.provers.tactics.scalars.steps import either_way, weighted
from symkernel.provers.tactics.sums.flattening import concluded


def sides_of(form: Expr) -> tuple[Expr, Expr]:
    """The terms that are added, and those that are subtracted."""
    added = Expr(form.rows, form.columns, [term for term in form.terms.items() if term[1] > 0])
    return added, added - form


def _unsettled(knowledge: Knowledge, smaller: Expr) -> Derived | None:
    """That a matrix is semidefinite, if it is not known to be definite and its determinant is not known to be 0."""
    for matrix in matrices_in(smaller):
        if (
            matrix == matrix.T
            and knowledge.normal(det(matrix))
            and not knowledge.prove(Statement(matrix, ">"), Effort.SIDE)
        ):
            return knowledge.prove(Statement(matrix, ">="), Effort.SIDE)
    return None


def _by_regularity(knowledge: Knowledge, statement: Statement, semidefinite: Derived) -> Derived | None:
    """The matrix is definite, or else its determinant is 0."""
    split = Statement(det(semidefinite.expr), "!=")
    regular = knowledge.supposing(split)
    regular.learn(definite := if_regular(semidefinite))
    for matrix in (
        own for own in matrices_in(statement.expr) if own.rows is definite.expr.rows and own != definite.expr
    ):
        if gap := knowledge.prove(Statement(matrix, ">=", definite.expr), Effort.SIDE):
            regular.learn(restated(Statement(matrix, ">"), gap, definite))
    if_true = regular.prove(statement)
    if_false = if_true and knowledge.supposing(split, is_true=False).prove(statement)
    return if_true and if_false and either_way(split, if_true, if_false, "whether the matrix is invertible")


def by_logarithms(knowledge: Knowledge, statement: Statement, effort: Effort) -> Derived | None:
    form = statement.expr
    if statement.relation not in (">=", ">") or not form.is_number or any(map(argument_of, form.letters)):
        return None
    if all(len(own.terms) == 1 and not next(iter(own.terms))[1] for own in matrices_in(form)):
        return None
    larger, smaller = (statement.left, statement.right) if statement.left and statement.right else sides_of(form)
    if not larger or not smaller:
        return None
    if split := _unsettled(knowledge, smaller):
        return _by_regularity(knowledge, statement, split)
    first, second = (knowledge.prove(Statement(own, ">"), Effort.SIDE) for own in (larger, smaller))
    logs = first and second and knowledge.prove(Statement(log(larger), statement.relation, log(smaller)))
    return first and second and logs and restated(statement, exponentiated(first, second, logs))


def by_equal_logarithms(knowledge: Knowledge, statement: Statement, effort: Effort) -> Derived | None:
    """Two positive products are equal if their logarithms are. Those have a normal form, which powers lack."""
    form = statement.expr
    if statement.relation != "==" or not form.is_number or any(map(argument_of, form.letters)):
        return None
    if len(form.terms) != 2 and len((form := knowledge.normal(form)).terms) != 2:
        return None
    if not any(is_function(own, "exp", "sqrt") or own.kind == "product" for own in atoms_in(form)):
        return None
    sign, sides = 1, sides_of(form)
    if not sides[0].letters:
        sign, sides = -1, sides[::-1]
    first, second = (knowledge.prove(Statement(own, ">"), Effort.SIDE) for own in sides)
    if first is None or second is None:
        return None
    logarithms = Statement(log(sides[0]), "==", log(sides[1]))
    if (same := concluded(knowledge, logarithms)) is None:
        return None
    return knowledge.conclude(statement, [weighted(sign, from_logarithms(first, second, same, "taking logarithms"))])
