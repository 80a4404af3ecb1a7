"""When to turn to the eigenvalues."""

from __future__ import annotations

from collections.abc import Iterator

from symkernel.checker.binding import indices_in
from symkernel.checker.expressions import Expr, identity
from symkernel.checker.facts import Statement
from symkernel.provers.algebra.knowledge import Effort, Knowledge, restated
from symkernel.provers.algebra.shapes import coefficients
from symkernel.provers.derived import Derived, by
from symkernel.provers.tactics.determinants.classical import with_lemmas
from symkernel.provers.tactics.determinants.laws import matrices_in
from symkernel.provers.tactics.determinants.links import proved_again
from symkernel.provers.tactics.determinants.products import sides_of
from symkernel.provers.tactics.spectral.eigenbasis import eigenbasis
from symkernel.provers.tactics.spectral.extremes import orders, places, rayleigh
from symkernel.provers.tactics.spectral.matrices import candidates, degree, with_eigenvalues
from symkernel.provers.tactics.spectral.products import above_trace
from symkernel.provers.tactics.spectral.reduction import reduced
from symkernel.provers.tactics.sums.inside import deep_letters

# From this degree on, one eigenvalue is simpler than a sum of squares of matrices.
_HIGH_DEGREE = 3


def _is_off(knowledge: Knowledge) -> bool:
    """One eigenbasis is enough, and the step of an induction changes the matrix."""
    return bool(knowledge.notes.get("diagonalised") or knowledge.notes.get("inducting"))


def _is_urgent(knowledge: Knowledge, statement: Statement) -> bool:
    form = knowledge.normal(statement.expr)
    return bool(with_eigenvalues(form) or matrices_in(form)) or degree(statement.expr) >= _HIGH_DEGREE


def _by_reduction(knowledge: Knowledge, statement: Statement) -> Derived | None:
    form = knowledge.normal(statement.expr)
    named = [own for fact in knowledge.universal for own in with_eigenvalues(fact.expr) if own.free <= form.free]
    for matrix in dict.fromkeys((*named, *candidates(knowledge, form))):
        if indices_in(matrix) <= knowledge.context:
            basis = eigenbasis(knowledge, matrix, form)
            basis.knowledge.notes["diagonalised"] = True
            if fact := reduced(knowledge, statement, basis):
                return fact
    return None


def _at_own_place(knowledge: Knowledge, statement: Statement, matrix: Expr) -> Derived | None:
    """The statement shows the eigenvalue of one place."""
    if len(found := places(matrix, statement.expr)) != 1 or found[0] not in knowledge.context:
        return None
    inner = eigenbasis(knowledge, matrix, statement.expr, found[0]).knowledge
    inner.notes["diagonalised"] = True
    return proved_again(inner, statement)


def _lemmas(knowledge: Knowledge, statement: Statement) -> Iterator[Derived | None]:
    form = statement.expr
    has_trace = any(own.kind == "trace" for own in deep_letters(form))
    for matrix in with_eigenvalues(form):
        yield from orders(knowledge, matrix, form)
        yield from rayleigh(knowledge, matrix, form)
        sign = knowledge.prove(Statement(matrix, ">="), Effort.SIDE) if has_trace else None
        yield sign and by("below_trace", sign)
    larger, smaller = sides_of(form)
    for matrix in matrices_in(larger) if (has_trace or statement.relation == ">") and not matrices_in(smaller) else ():
        rest = knowledge.normal(matrix) - identity(matrix.rows)
        if rest == rest.T and () not in coefficients(rest) and not any(x.kind == "inverse" for x in deep_letters(form)):
            sign = knowledge.prove(Statement(rest, ">="), Effort.SIDE)
            yield sign and above_trace(knowledge, sign)


def by_spectral_bounds(knowledge: Knowledge, statement: Statement, effort: Effort) -> Derived | None:
    """An equation between extreme eigenvalues is two inequalities."""
    form = statement.expr
    if _is_off(knowledge):
        return None
    if statement.relation != "==":
        return with_lemmas(knowledge, statement, _lemmas(knowledge, statement), "spectral bounds")
    if not form.is_number or not with_eigenvalues(form) or all(own.kind != "largest" for own in form.letters):
        return None
    above = knowledge.prove(Statement(statement.left, ">=", statement.right))
    below = above and knowledge.prove(Statement(statement.right, ">=", statement.left))
    return above and below and restated(statement, by("antisymmetry", above, below))


def _if_urgent(knowledge: Knowledge, statement: Statement) -> Derived | None:
    """Named eigenvalues, determinants and high powers go to the spectral theorem before any sum of squares."""
    if _is_off(knowledge) or len(with_eigenvalues(statement.expr)) > 1 or not _is_urgent(knowledge, statement):
        return None
    facts = (_at_own_place(knowledge, statement, own) for own in with_eigenvalues(statement.expr))
    return next(filter(None, facts), None) or _by_reduction(knowledge, statement)


def by_eigenvalues(knowledge: Knowledge, statement: Statement, effort: Effort) -> Derived | None:
    """Other statements go there afterwards."""
    return None if _is_off(knowledge) or _is_urgent(knowledge, statement) else _by_reduction(knowledge, statement)


def by_named_eigenvalues(knowledge: Knowledge, statement: Statement, effort: Effort) -> Derived | None:
    """A sum over the eigenvalues must not be taken for one over the steps, so this comes before the laws of sums."""
    return _if_urgent(knowledge, statement) if with_eigenvalues(statement.expr) else None


def by_spectrum(knowledge: Knowledge, statement: Statement, effort: Effort) -> Derived | None:
    return None if with_eigenvalues(statement.expr) else _if_urgent(knowledge, statement)
