"""Schur's formula: the determinant of a matrix of blocks is the product of those of its pivots."""

from __future__ import annotations

from symkernel.checker.expressions import Expr, identity, number
from symkernel.checker.facts import Statement
from symkernel.checker.letters import basis, before, det, part, prefix
from symkernel.checker.nodes import Space
from symkernel.provers.algebra.inverses import inverse_of
from symkernel.provers.algebra.knowledge import Knowledge, restated, times
from symkernel.provers.derived import Derived, by
from symkernel.provers.tactics.determinants.laws import of_product, of_turned


def inclusions(knowledge: Knowledge, of: Space) -> list[Expr]:
    """Those of the parts of a direct sum, or of the earlier steps and the last one. Other spaces have none."""
    if of.kind == "direct sum":
        return [part(of, k) for k in range(len(of.args[0]))]
    if of.kind != "steps" or of.args[0].kind != "after" or (at := of.args[0].args[0]) not in knowledge.context:
        return []
    return [own for own in (prefix(of.args[0]).T * prefix(before(at)), prefix(of.args[0]).T * basis(at)) if own]


def _factored(knowledge: Knowledge, matrix: Expr, e: Expr, may_invert: bool) -> tuple[Expr, Expr, Expr, bool] | None:
    """U, V and N, and whether the matrix is (I + U V) N and not N (I + U V). In N, this pivot is the identity."""
    pivot, one = knowledge.normal(e.T * matrix * e), identity(e.columns)
    if not knowledge.normal(matrix * e - e * pivot):
        return e, (pivot - one) * e.T, matrix + (e - matrix * e) * e.T, False
    if not knowledge.normal(e.T * matrix - pivot * e.T):
        return e, (pivot - one) * e.T, matrix + e * (e.T - e.T * matrix), True
    if not may_invert or (turned := inverse_of(knowledge, pivot)) is None:
        return None
    return matrix * e - e, e.T, matrix - (matrix * e - e) * turned * e.T * matrix, True


def by_blocks(knowledge: Knowledge, form: Expr) -> Derived | None:
    """Gauss's elimination. A pivot with only zeros beside it need not be invertible."""
    if not (left := inclusions(knowledge, form.rows)):
        return None
    if form.rows.kind == "steps":
        knowledge, time = knowledge.fork(), form.rows.args[0]
        knowledge.learn(times(number(1), by("split", time.args[0]), prefix(time)))
    matrix, value, parts, one = form, number(1), [], identity(form.rows)
    while left:
        options = ((e, _factored(knowledge, matrix, e, flag)) for flag in (False, True) for e in left)
        e, found = next((pair for pair in options if pair[1]), (one, None))
        if found is None:
            return None
        u, v, rest, is_first = found
        left.remove(e)
        rest, factor = knowledge.normal(rest) if left else one, one + u * v
        turned = of_turned(knowledge, factor, u, v)
        parts.append(times(value, of_product(knowledge, matrix, *((factor, rest) if is_first else (rest, factor)))))
        parts.append(times(value * det(rest), turned))
        matrix, value = rest, value * turned.right
    return restated(Statement(det(form), "==", value), *parts, reason="Schur's formula")
