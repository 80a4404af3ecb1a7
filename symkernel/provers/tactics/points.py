"""A matrix on a written list of points, whose entries are the values of one operator."""

from __future__ import annotations

from symkernel.checker.expressions import Expr, of_letter, total
from symkernel.checker.facts import Statement
from symkernel.checker.letters import part
from symkernel.checker.nodes import ONE
from symkernel.checker.reading.functions import operator_on
from symkernel.checker.reading.state import FUNCTIONS
from symkernel.provers.algebra.knowledge import Effort, Knowledge
from symkernel.provers.algebra.shapes import letters_in
from symkernel.provers.derived import Derived, by


def _point_of(entry: Expr) -> Expr | None:
    """The one point that an entry depends on."""
    points = {x for x in letters_in(entry) if x.kind == "name" and x.rows is FUNCTIONS and x.columns is ONE}
    return of_letter(points.pop()) if len(points) == 1 else None


def by_written_points(knowledge: Knowledge, statement: Statement, effort: Effort) -> Derived | None:
    """If the entries are u* M v for its points u and v, the matrix is semidefinite with M."""
    of = statement.expr.rows
    if statement.relation != ">=" or of.kind != "direct sum" or set(of.args[0]) != {ONE}:
        return None
    units = [part(of, k) for k in range(len(of.args[0]))]
    points = [point for e in units if (point := _point_of(knowledge.normal(e.T * statement.expr * e)))]
    if len(points) < len(units):
        return None
    row = operator_on(knowledge.normal(units[0].T * statement.expr * units[1]), points[1])
    operator = row and operator_on(row.T, points[0])
    if not operator or (form := knowledge.prove(Statement(operator, ">="), effort)) is None:
        return None
    columns = total((point * e.T for point, e in zip(points, units)), FUNCTIONS, of)
    return knowledge.conclude(statement, [by("square", columns, form, reason="the same holds at any points")])
