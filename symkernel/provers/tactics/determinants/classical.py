"""Inequalities of determinants that take more than a tangent: Hadamard's, and that for a sum of matrices."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import combinations, permutations

from symkernel.checker.binding import product_, sum_
from symkernel.checker.expressions import ISOMETRIES, Expr, dimension, identity, of_letter
from symkernel.checker.facts import Statement
from symkernel.checker.letters import after, basis, det, prefix
from symkernel.checker.rules import log
from symkernel.provers.algebra.knowledge import Effort, Knowledge, restated
from symkernel.provers.derived import Derived, by
from symkernel.provers.tactics.determinants.laws import matrices_in
from symkernel.provers.tactics.determinants.loewner import exponentiated, log_det, monotone, restricted, tangent
from symkernel.provers.tactics.determinants.logarithms import argument_of, reciprocal
from symkernel.provers.tactics.determinants.signs import positive
from symkernel.provers.tactics.induction.steps import induct
from symkernel.provers.tactics.scalars.steps import UNITY, divided
from symkernel.provers.tactics.sums.inside import deep_letters, new_index


def with_lemmas(
    knowledge: Knowledge, statement: Statement, lemmas: Iterable[Derived | None], note: str
) -> Derived | None:
    """The statement is tried again with the lemmas known. The note keeps the same ones from being derived twice."""
    if statement.relation not in (">=", ">") or knowledge.notes.get(note):
        return None
    knowledge.notes[note] = True
    try:
        found, aside = list(filter(None, lemmas)), knowledge.fork()
    finally:
        knowledge.notes[note] = False
    for fact in found:
        aside.learn(fact)
    aside.notes["pending"].discard((statement.form, aside.context, Effort.FULL))
    return aside.prove(statement) if found else None


def superadditive(knowledge: Knowledge, first: Derived, second: Derived, some: Derived) -> Derived:
    """P + Q is a mean of multiples of P and Q, each with at least the determinant det P + det Q.

    The weights are in the ratio of the two determinants, and `some` says that the dimension is at least 1.
    """
    whole, signs = (
        restated(Statement(first.expr + second.expr, ">"), first, second),
        (positive(first), positive(second)),
    )
    both, parts = restated(Statement(signs[0].expr + signs[1].expr, ">"), *signs), []
    for own, sign, other in zip((first, second), signs, signs[::-1]):
        multiple = by("scale", by("scale", both, reciprocal(sign)), own)
        gap = by("scale", some, monotone(both, sign, other))
        parts += [by("scale", sign, tangent(whole, multiple)), by("scale", sign, gap)]
    logs = Statement(log_det(whole.expr), ">=", log(both.expr))
    weighted = knowledge.follows(Statement(both.expr * logs.expr, ">="), parts, "the concavity of the logarithm")
    return exponentiated(positive(whole), both, divided(logs, weighted, both))


def hadamard(knowledge: Knowledge, matrix: Expr, *, has_logs: bool) -> Derived | None:
    """Each further row multiplies the determinant by a Schur complement, which is at most the diagonal entry."""
    at = new_index(knowledge, matrix.rows, matrix)
    entry, corner = basis(at).T * matrix * basis(at), prefix(after(at)).T * matrix * prefix(after(at))
    if has_logs:
        now = Statement(sum_(at, after(at), log(entry)), ">=", log_det(corner))
    else:
        now = Statement(product_(at, after(at), entry), ">=", det(corner))
    facts = induct(knowledge, now, at, Effort.FULL)
    return facts[0] if facts else None


def _lemmas(knowledge: Knowledge, form: Expr) -> Iterator[Derived | None]:
    def definite(matrix: Expr) -> Derived | None:
        return knowledge.prove(Statement(matrix, ">"), Effort.SIDE) if matrix == matrix.T else None

    matrices = matrices_in(form)
    for fold in (own for own in deep_letters(form) if own.kind in ("sum", "product")):
        has_logs = fold.kind == "sum"
        for matrix in matrices if not has_logs or any(map(argument_of, fold.args[2].letters)) else ():
            if matrix.rows is fold.args[0].space and definite(matrix):
                yield hadamard(knowledge, matrix, has_logs=has_logs)
    for whole, corner in permutations(matrices, 2):
        added = whole - identity(whole.rows)
        for e in dict.fromkeys(
            of_letter(word[0].T) for _, word in corner.terms if word and word[0].T.kind in ISOMETRIES
        ):
            if e.rows is whole.rows and e.T * whole * e == corner:
                sign = knowledge.prove(Statement(added, ">="), Effort.SIDE)
                yield sign and restricted(sign, e)
    for p, q in combinations([*matrices, *(identity(own.rows) for own in matrices[:1])], 2):
        if p.rows is q.rows and p + q in matrices and not any(map(argument_of, form.letters)):
            first, second = definite(p), definite(q)
            some = knowledge.prove(Statement(dimension(p.rows), ">=", UNITY), Effort.SIDE)
            yield first and second and some and superadditive(knowledge, first, second, some)


def by_classical_bounds(knowledge: Knowledge, statement: Statement, effort: Effort) -> Derived | None:
    return with_lemmas(knowledge, statement, _lemmas(knowledge, statement.expr), "classical bounds")
