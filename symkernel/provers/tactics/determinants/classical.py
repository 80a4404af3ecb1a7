"""Inequalities of determinants that take more than a tangent: Hadamard's, and that for a sum of matrices."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import permutations, product

from symkernel.checker.binding import product_, sum_
from symkernel.checker.expressions import ISOMETRIES, Expr, dimension, identity, of_letter
from symkernel.checker.facts import Statement
from symkernel.checker.letters import after, basis, det, inverse, prefix
from symkernel.checker.rules import log
from symkernel.provers.algebra.evident import unity
from symkernel.provers.algebra.knowledge import Effort, Knowledge, restated
from symkernel.provers.derived import Derived, by
from symkernel.provers.tactics.determinants.laws import matrices_in
from symkernel.provers.tactics.determinants.loewner import exponentiated, log_det, monotone, restricted, tangent
from symkernel.provers.tactics.determinants.logarithms import argument_of, reciprocal
from symkernel.provers.tactics.determinants.products import sides_of
from symkernel.provers.tactics.determinants.signs import positive
from symkernel.provers.tactics.induction.steps import induct
from symkernel.provers.tactics.scalars.steps import UNITY, divided
from symkernel.provers.tactics.sums.inside import deep_letters, new_index


def with_lemmas(
    knowledge: Knowledge, statement: Statement, lemmas: Iterable[Derived | None], note: str
) -> Derived | None:
    """The lemmas are learnt, so later tactics have them too. The note keeps one from being used in its own proof."""
    if statement.relation not in (">=", ">") or knowledge.notes.get(note):
        return None
    knowledge.notes[note] = True
    try:
        found = [own for own in lemmas if own and all(own.form != known.form for known in knowledge.signs)]
    finally:
        knowledge.notes[note] = False
    for fact in found:
        knowledge.learn(fact)
    return knowledge.prove(statement, Effort.SIDE) if found else None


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


def _definite(knowledge: Knowledge, matrix: Expr) -> Derived | None:
    return knowledge.prove(Statement(matrix, ">"), Effort.SIDE) if matrix == matrix.T else None


def _of_diagonals(knowledge: Knowledge, form: Expr) -> Iterator[Derived | None]:
    larger, smaller = sides_of(form)
    for fold in (own for own in deep_letters(larger) if own.kind in ("sum", "product")):
        has_logs = fold.kind == "sum"
        is_plain = all(own.kind not in ("let", "eigenvectors") for own in deep_letters(fold.args[2]))
        for matrix in matrices_in(smaller) if is_plain else ():
            fits = matrix.rows is fold.args[0].space and (not has_logs or any(map(argument_of, fold.args[2].letters)))
            yield hadamard(knowledge, matrix, has_logs=has_logs) if fits and _definite(knowledge, matrix) else None


def _of_corners(knowledge: Knowledge, form: Expr) -> Iterator[Derived | None]:
    for whole, corner in product(*map(matrices_in, sides_of(form))):
        firsts = (word[0].T for _, word in corner.terms if word)
        for e in dict.fromkeys(of_letter(own) for own in firsts if own.kind in ISOMETRIES):
            if e.rows is whole.rows and e.T * whole * e == corner:
                sign = knowledge.prove(Statement(whole, ">=", identity(e.rows)), Effort.SIDE)
                yield sign and restricted(sign, e)


def _of_sums(knowledge: Knowledge, form: Expr) -> Iterator[Derived | None]:
    larger, smaller = sides_of(form)
    for whole, p in product(matrices_in(larger), matrices_in(smaller)) if len(smaller.terms) > 1 else ():
        if p.rows is whole.rows and (whole - p in matrices_in(smaller) or whole - p == identity(p.rows)):
            first, second = _definite(knowledge, p), _definite(knowledge, whole - p)
            some = knowledge.prove(Statement(dimension(p.rows), ">=", UNITY), Effort.SIDE)
            if first and second and some and not any(map(argument_of, form.letters)):
                yield superadditive(knowledge, first, second, some)
                return


def _of_hypotheses(knowledge: Knowledge, form: Expr) -> Iterator[Derived]:
    """What is supposed of a determinant bears on traces through the tangents."""
    if matrices_in(form) or not any(own.kind == "trace" for own in form.letters):
        return
    facts = [own for own in (*knowledge.rules, *knowledge.signs) if matrices_in(own.expr)]
    stated = [own for fact in facts for own in (fact, *fact.premises) if own.rule == "hypothesis"]
    matrices = dict.fromkeys(own for fact in stated if fact.expr.letter is None for own in matrices_in(fact.expr))
    signs = [sign for own in matrices if (sign := _definite(knowledge, own))]
    yield from (tangent(unity(own.expr), own) for own in signs)
    for first, second in permutations(signs, 2):
        for own in (first.expr, inverse(first.expr)) if first.expr.rows is second.expr.rows else ():
            yield from (tangent(sign, second) for sign in [_definite(knowledge, own)] if sign)


def by_classical_bounds(knowledge: Knowledge, statement: Statement, effort: Effort) -> Derived | None:
    if not statement.expr.is_number:
        return None
    kinds = _of_diagonals, _of_corners, _of_sums, _of_hypotheses
    lemmas = (own for kind in kinds for own in kind(knowledge, statement.expr))
    return with_lemmas(knowledge, statement, lemmas, "classical bounds")
