"""Schur's formula: the determinant of a matrix of blocks is the product of those of its pivots."""

from __future__ import annotations

from collections.abc import Iterator

from symkernel.checker.expressions import Expr, identity, number, total
from symkernel.checker.facts import Statement
from symkernel.checker.letters import basis, before, det, part, prefix
from symkernel.checker.nodes import Space
from symkernel.provers.algebra.inverses import inverse_of
from symkernel.provers.algebra.knowledge import Effort, Knowledge, restated, times
from symkernel.provers.derived import Derived, by
from symkernel.provers.tactics.determinants.laws import of_equal, of_product, of_turned
from symkernel.provers.tactics.squares.strictness import definite_square

_MOST_STEPS = 32


def inclusions(knowledge: Knowledge, of: Space) -> list[Expr]:
    """Those of the parts of a direct sum, or of the earlier steps and the last one. Other spaces have none."""
    if of.kind == "direct sum":
        return [part(of, k) for k in range(len(of.args[0]))]
    if of.kind != "steps" or of.args[0].kind != "after" or (at := of.args[0].args[0]) not in knowledge.context:
        return []
    return [own for own in (prefix(of.args[0]).T * prefix(before(at)), prefix(of.args[0]).T * basis(at)) if own]


def _factored(knowledge: Knowledge, matrix: Expr, e: Expr, may_invert: bool) -> tuple[Expr, Expr, Expr, bool] | None:
    """U, V and N, and whether the matrix is (I + U V) N and not N (I + U V).

    If only zeros are below or beside the pivot, N has the identity's row and column there. Otherwise it has its column.
    """
    pivot, others = knowledge.normal(e.T * matrix * e), identity(e.rows) - e * e.T
    if not knowledge.normal(matrix * e - e * pivot):
        return e, e.T * matrix - e.T, others * matrix + e * e.T, False
    if not knowledge.normal(e.T * matrix - pivot * e.T):
        return matrix * e - e, e.T, matrix * others + e * e.T, True
    if not may_invert or (turned := inverse_of(knowledge, pivot)) is None:
        return None
    return matrix * e - e, e.T, matrix - (matrix * e - e) * turned * e.T * matrix, True


def _pivot_signs(knowledge: Knowledge, form: Expr, parts: list[Expr]) -> Iterator[Derived | None]:
    """The diagonal blocks of a definite matrix are definite, and so are its Schur complements."""
    if form != form.T or (definite := knowledge.prove(Statement(form, ">"), Effort.SIDE)) is None:
        return
    yield from (definite_square(knowledge, e, definite) for e in parts)
    done: list[tuple[Expr, Expr]] = []
    for e in parts:
        own = e - total((x * turned * knowledge.normal(x.T * form * e) for x, turned in done), e.rows, e.columns)
        yield definite_square(knowledge, own, definite) if done else None
        if e is parts[-1] or (found := inverse_of(knowledge, knowledge.normal(own.T * form * own))) is None:
            return
        done.append((own, found))


def _expanded(knowledge: Knowledge, form: Expr, parts: list[Expr]) -> Derived:
    """That a matrix on the steps up to a place is the sum of its blocks. This gives the last part its rule."""
    time, one = form.rows.args[0], identity(form.rows)
    whole = total((e * e.T for e in parts), form.rows, form.rows)
    complete = restated(Statement(whole, "==", one), times(-prefix(time).T, by("split", time.args[0]), prefix(time)))
    last = parts[-1] * parts[-1].T
    knowledge.add_rule(restated(Statement(last, "==", one - whole + last), complete))
    return restated(
        Statement(form, "==", whole * form * whole), times(-form, complete), times(-one, complete, form * whole)
    )


def by_blocks(knowledge: Knowledge, form: Expr) -> Derived | None:
    """Gauss's elimination. A pivot with only zeros beside it need not be invertible."""
    if not (left := inclusions(knowledge, form.rows)):
        return None
    for sign in filter(None, _pivot_signs(knowledge, form, left)):
        if not knowledge.prove(sign, Effort.EVIDENT):
            knowledge.learn(sign)
    matrix, value, parts = form, number(1), []
    if form.rows.kind == "steps":
        knowledge = knowledge.fork()
        parts.append(of_equal(expanded := _expanded(knowledge, form, left)))
        matrix = expanded.right
    while left:
        options = ((e, own) for flag in (False, True) for e in left if (own := _factored(knowledge, matrix, e, flag)))
        if (found := next(options, None)) is None or len(parts) > _MOST_STEPS:
            return None
        e, (u, v, rest, is_first) = found
        rest, factor = knowledge.normal(rest), identity(form.rows) + u * v
        if not knowledge.normal(e.T * rest - e.T):
            left.remove(e)
        rest, turned = rest if left else identity(form.rows), of_turned(knowledge, factor, u, v)
        parts.append(times(value, of_product(knowledge, matrix, *((factor, rest) if is_first else (rest, factor)))))
        parts.append(times(value * det(rest), turned))
        matrix, value = rest, value * turned.right
    return restated(Statement(det(form), "==", value), *parts, reason="Schur's formula")
