"""The sign of a sum, from that of its terms, and what follows for diagonal matrices and for sums of kernels."""

from __future__ import annotations

from symkernel.checker.binding import substituted, sum_
from symkernel.checker.expressions import Expr, identity, number, of_letter, trace
from symkernel.checker.facts import Statement
from symkernel.checker.letters import basis, end, unit
from symkernel.checker.nodes import Index, Letter
from symkernel.provers.algebra.equations import define
from symkernel.provers.algebra.evident import parts_of, scaled, unity
from symkernel.provers.algebra.knowledge import Effort, Knowledge, prepares, restated, times
from symkernel.provers.algebra.ranges import kept_by
from symkernel.provers.derived import Derived, by
from symkernel.provers.tactics.sums.inside import deep_letters, has_room, inside, new_index
from symkernel.provers.tactics.sums.termwise import above_term

_REASON = "no term is negative"


def term_at(knowledge: Knowledge, fold: Letter) -> tuple[Index, Expr]:
    """A new index, and the term of the letter there."""
    at = new_index(knowledge, fold.args[0].space, fold)
    return at, substituted(fold.args[-1], {fold.args[0]: at})


def is_diagonal(fold: Letter, at: Index, term: Expr) -> bool:
    """Whether the sum, which has this term at the index, is a diagonal matrix."""
    is_whole = term.rows is term.columns is at.space and fold.args[1].kind == "end"
    return is_whole and term == trace(term) * basis(at) * basis(at).T


def is_of_diagonals(knowledge: Knowledge, form: Expr) -> bool:
    """Whether it is a polynomial in diagonal matrices, and no mere multiple of the identity."""
    letters = [x for _, word in form.terms for x in word]
    return bool(letters) and all(
        x.kind == "sum" and has_room(knowledge, x) and is_diagonal(x, *term_at(knowledge, x)) for x in letters
    )


def reciprocals(knowledge: Knowledge, matrix: Expr, at: Index, entry: Expr) -> tuple[Expr, Derived] | None:
    """The inverse of a diagonal matrix that has this entry at the index, and that their product is the identity."""
    there, projection = inside(knowledge, at, is_named=True), basis(at) * basis(at).T
    if there.prove(Statement(entry, "!="), Effort.SIDE) is None:
        return None
    term = unit(entry) ** -1 * projection
    if (column := there.conclude(Statement(matrix * term, "==", projection))) is None:
        return None
    return sum_(at, end(at.space), term), by("add_up", column, at, end(at.space))


@prepares("sum")
def _sign(knowledge: Knowledge, letter: Letter) -> None:
    if letter.T is not letter or not has_room(knowledge, letter):
        return
    (at, term), time = term_at(knowledge, letter), letter.args[1]
    there = inside(knowledge, at, is_named=True)
    if sign := there.prove(Statement(term, ">="), Effort.EVIDENT):
        knowledge.learn(sign := by("add_up", sign, at, time, reason=_REASON))
    if is_diagonal(letter, at, term):
        _of_diagonal(knowledge, letter, at, trace(term), sign)


def _of_diagonal(knowledge: Knowledge, letter: Letter, at: Index, entry: Expr, sign: Derived | None) -> None:
    """A bound on each entry is one on the matrix, and the inverse has the reciprocal entries."""
    own, time, there = of_letter(letter), letter.args[1], inside(knowledge, at, is_named=True)
    if not any(x.kind == "name" for x in deep_letters(entry)) and at not in there.normal(entry).free:
        term = there.simplified(entry * basis(at) * basis(at).T)
        define(knowledge, by("add_up", term, at, time, reason="each entry is the same"))
        return
    projection = by("square", basis(at).T, unity(number(1)))
    for fact in [fact for fact in there.signs if fact.expr.is_number and at in fact.context]:
        varying = [x for x in fact.expr.letters if at in x.free]
        if fact.rule != "combine" and varying == list(entry.letters) and len(fact.expr.terms) > 1:
            knowledge.learn(by("add_up", scaled(fact, projection), at, time, reason="the bound on each entry"))
    if found := reciprocals(knowledge, own, at, entry):
        regular = by("invertible", own, *found, reason="no entry is 0")
        knowledge.learn(by("definite", sign, regular, reason="its entries are positive") if sign else regular)
        hints = knowledge.notes.setdefault("hints", {})
        hints[own] = [*hints.get(own, ()), found[0]]


@prepares("coordinates")
def _members(knowledge: Knowledge, letter: Letter) -> None:
    """The space of a sum of kernels over the members has that of each member in it."""
    root, form = of_letter(letter.args[0]), letter.args[0].args[0]
    for fold in [own for own in form.letters if own.kind == "sum" and own.args[1].kind == "end"]:
        (at, term), rest = term_at(knowledge, fold), parts_of(knowledge, form - of_letter(fold))
        other = new_index(knowledge, at.space, fold, at)
        squares = [parts_of(inside(knowledge, own), substituted(term, {at: own})) for own in (at, other)]
        is_kernel = knowledge.prove(Statement(form, ">="), Effort.SIDE)
        if rest is None or is_kernel is None or not squares[0] or not squares[1] or len(squares[0]) > 1:
            continue
        outside = identity(root.rows) - root * of_letter(letter)
        vanishes = restated(Statement(outside * form, "=="), times(-outside, by("factor", is_kernel)))
        parts = [squares[1][0], above_term(squares[0][0], at, other), *rest]
        if fact := next(kept_by(inside(knowledge, other), outside, form, vanishes, parts), None):
            fact.reason = "a member's space lies in that of the sum"
            knowledge.learn(fact)
