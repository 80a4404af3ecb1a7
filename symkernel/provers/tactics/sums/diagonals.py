"""Diagonal matrices: their signs and their inverses are those of their entries."""

from __future__ import annotations

from symkernel.checker.binding import leg, substituted
from symkernel.checker.expressions import Expr, Word, number, of_letter, of_monomial, total, trace
from symkernel.checker.facts import Statement
from symkernel.checker.letters import basis, end, let
from symkernel.checker.nodes import Letter
from symkernel.provers.algebra.evident import scaled, unity
from symkernel.provers.algebra.knowledge import LEARNERS, Effort, Knowledge, restated, times
from symkernel.provers.algebra.shapes import letters_in, occurs
from symkernel.provers.derived import Derived, by, each_by
from symkernel.provers.tactics.sums.flattening import flattened
from symkernel.provers.tactics.sums.inside import (
    deep_letters,
    has_room,
    inside,
    marked,
    new_index,
    proved_at,
    quietly,
    rewritten_by,
)
from symkernel.provers.tactics.sums.signs import is_diagonal, is_of_diagonals, reciprocals, term_at

_MOST_DIAGONALS = 2


def _diagonals(knowledge: Knowledge, expr: Expr) -> list[Expr]:
    """A sum over the places is split into its terms, so those that stand between the same factors are put together."""
    found: dict[tuple[Word, Word], Expr] = {}
    for (monomial, word), c in expr.terms.items():
        for k, own in enumerate(word):
            if own.kind == "sum" and has_room(knowledge, own) and is_diagonal(own, *term_at(knowledge, own)):
                around, part = (word[:k], word[k + 1 :]), of_monomial(monomial, c) * of_letter(own)
                found[around] = found[around] + part if around in found else part
    return list(found.values())


def _sign(knowledge: Knowledge, diagonal: Expr, effort: Effort) -> Derived | None:
    if not diagonal or knowledge.prove(Statement(diagonal, ">="), Effort.EVIDENT):
        return None
    at = new_index(knowledge, diagonal.rows, diagonal)
    entry = total(
        of_monomial(monomial, c) * trace(substituted(own.args[2], {own.args[0]: at}))
        for (monomial, (own,)), c in diagonal.terms.items()
    )
    sign = proved_at(knowledge, [at], Statement(entry, ">="), effort)
    projection = by("square", basis(at).T, unity(entry))
    return sign and by("add_up", scaled(sign, projection), at, end(at.space), reason="no entry is negative")


def by_diagonals(knowledge: Knowledge, statement: Statement, effort: Effort) -> Derived | None:
    """The goal is tried again with the signs of its diagonal matrices, which may be terms, weights or ridges."""
    if statement.relation == "==" or knowledge.notes.get("diagonals") or knowledge.indices:
        return None
    matrices = [own.args[0] for own in deep_letters(statement.expr) if own.kind in ("inverse", "det")]
    diagonals = list(
        dict.fromkeys(own for matrix in (statement.expr, *matrices) for own in _diagonals(knowledge, matrix))
    )
    with marked(knowledge, "diagonals"), quietly(knowledge):
        signs = [_sign(knowledge, own, effort) for own in diagonals[:_MOST_DIAGONALS]]
        if not any(signs):
            return None
        aside = knowledge.fork()
        aside.notes["pending"] = set()
        aside.prepared = {own: True for own in aside.prepared if own.kind not in ("inverse", "det")}
        for sign in filter(None, signs):
            aside.learn(sign)
        return aside.prove(statement, effort)


def _inverse_by_entries(knowledge: Knowledge, letter: Letter) -> Derived | None:
    own, matrix = of_letter(letter), letter.args[0]
    if not is_of_diagonals(knowledge, knowledge.normal(matrix)):
        return None
    at = new_index(knowledge, matrix.rows, matrix)
    entry = inside(knowledge, at).normal(basis(at).T * matrix * basis(at))
    if (found := reciprocals(knowledge, matrix, at, entry)) is None:
        return None
    (other, product), undone = found, each_by("invert", by("invertible", matrix, *found))[1]
    parts = times(-own, product), times(number(1), undone, other)
    return restated(Statement(own, "==", other), *parts, reason="the inverse of a diagonal matrix")


def by_diagonal_inverses(knowledge: Knowledge, statement: Statement, effort: Effort) -> Derived | None:
    """Woodbury's formula needs such an inverse whole. So only an equation that stays open has it written out."""
    if statement.relation != "==":
        return None
    inverses = dict.fromkeys(own for own in letters_in(knowledge.normal(statement.expr)) if own.kind == "inverse")
    if not (rules := [rule for own in inverses if (rule := _inverse_by_entries(knowledge, own))]):
        return None
    simple = knowledge.simplified(statement.expr)
    written = rewritten_by(simple.right, rules)
    flat = flattened(knowledge, written.right)
    rest = knowledge.prove(Statement(flat.right, "=="), Effort.SIDE)
    return rest and restated(statement, simple, written, flat, rest)


def _learn(knowledge: Knowledge, fact: Derived) -> bool:
    """A matrix that is given as diagonal is written by a name for its diagonal, or its entries would go in a circle."""
    own, fold = fact.left.letter, fact.right.letter
    if fact.rule != "hypothesis" or fact.relation != "==" or own is None or fold is None or fold.kind != "sum":
        return False
    if own.kind != "name" or not occurs(own, fact.right) or knowledge.rewritten(fact.left) != fact.left:
        return False
    at, term = term_at(knowledge, fold)
    entry = trace(term).letter if is_diagonal(fold, at, term) else None
    if entry is None or (column := leg(entry, basis(at))) is None or at in column.free:
        return False
    name = let("diagonal", column)
    knowledge.prepared[name.letters[0]] = True
    entries = times(number(1), times(basis(at).T, by("definition", name)), basis(at) * basis(at).T)
    whole = by("add_up", entries, at, end(at.space))
    rule = Statement(fact.left, "==", fact.right + whole.expr)
    knowledge.add_rule(restated(rule, fact, times(number(-1), whole), reason=fact.reason))
    return True


LEARNERS.insert(0, _learn)
