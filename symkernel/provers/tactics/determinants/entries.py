"""The determinant of a small matrix of numbers, whose pivots may be 0. Each case of Gauss's elimination gives it."""

from __future__ import annotations

from symkernel.checker.expressions import Expr, identity, of_letter, total
from symkernel.checker.facts import Statement
from symkernel.checker.letters import det, let, unit
from symkernel.checker.nodes import ONE
from symkernel.provers.algebra.knowledge import AstrayError, Effort, Knowledge, restated, times
from symkernel.provers.derived import Derived, by
from symkernel.provers.tactics.determinants.blocks import by_blocks, inclusions
from symkernel.provers.tactics.determinants.laws import chained, of_equal
from symkernel.provers.tactics.scalars.steps import UNITY, ZERO, either_way

_MOST_ROWS = 4


def _laplace(rows: list[list[Expr]]) -> Expr:
    minors = ([row[1:] for row in (*rows[:k], *rows[k + 1 :])] for k in range(len(rows)))
    return total((-UNITY) ** k * rows[k][0] * _laplace(own) for k, own in enumerate(minors)) if rows else UNITY


def _added(knowledge: Knowledge, matrix: Expr, column: Expr, e: Expr) -> tuple[Derived, Expr]:
    """Multiples of one row are added to the others. This gives the equation of the determinants, and the new matrix."""
    shear = identity(e.rows) + column * e.T
    parts = times(-UNITY, by("multiplicative", shear, matrix)), times(-det(matrix), by("sylvester", column, e.T))
    same = restated(Statement(det(matrix), "==", det(shear * matrix)), *parts, reason="adding one row to others")
    simplified = knowledge.simplified(shear * matrix)
    return chained(same, of_equal(simplified)), simplified.right


def _eliminated(knowledge: Knowledge, start: Derived, matrix: Expr, value: Expr, k: int, i: int) -> Derived:
    """The `start` equates the determinant with the matrix's, which is triangular up to column k and row i."""
    units = inclusions(knowledge, matrix.rows)
    if k == len(units) - 1:
        if matrix == identity(matrix.rows):
            return chained(start, knowledge.follows(Statement(UNITY, "==", value)))
        if (product := by_blocks(knowledge, matrix)) is None:
            raise AstrayError
        return chained(start, product, knowledge.follows(Statement(product.right, "==", value)))
    if i == len(units):
        return _eliminated(knowledge, start, matrix, value, k + 1, k + 1)
    if not (pivot := knowledge.normal(units[i].T * matrix * units[k])):
        return _eliminated(knowledge, start, matrix, value, k, i + 1)
    split = Statement(pivot, "!=")
    is_known = knowledge.prove(split, Effort.EVIDENT)
    case = knowledge if is_known else knowledge.supposing(split)
    below = total((e * e.T * matrix * units[k] for e in units[k + 1 :]), matrix.rows, ONE)
    first, raised = _added(case, matrix, units[k] if i > k else units[k] - units[k], units[i])
    second, cleared = _added(case, raised, -(unit(pivot) ** -1) * below, units[k])
    if_true = _eliminated(case, chained(start, first, second), cleared, value, k + 1, k + 1)
    if is_known:
        return if_true
    if_false = _eliminated(knowledge.supposing(split, is_true=False), start, matrix, value, k, i + 1)
    return either_way(split, if_true, if_false, "expanding the determinant")


def _named(entry: Expr, label: str, form: Expr) -> Expr:
    """With a name in each entry, a pivot that is 0 can be solved for one. A rational has none unless it is shifted."""
    atoms = [own for letter in form.letters if (own := of_letter(letter)).is_number]
    shift = atoms[0] if atoms and entry.rational else ZERO
    return let(label, entry + shift) - shift


def by_entries(knowledge: Knowledge, form: Expr) -> Derived | None:
    units = inclusions(knowledge, form.rows)
    if form.rows.kind != "direct sum" or len(units) > _MOST_ROWS or any(e.columns is not ONE for e in units):
        return None
    named = [
        [_named(knowledge.normal(e.T * form * f), f"m{i}{j}", form) for j, f in enumerate(units, 1)]
        for i, e in enumerate(units, 1)
    ]
    aside = knowledge.fork()
    aside.prepared |= {letter: True for row in named for own in row for letter in own.letters if letter.kind == "let"}
    matrix = total((own * e * f.T for e, row in zip(units, named) for f, own in zip(units, row)), form.rows, form.rows)
    return _eliminated(aside, of_equal(knowledge.follows(Statement(form, "==", matrix))), matrix, _laplace(named), 0, 0)
