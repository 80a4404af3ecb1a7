"""The sign of a sum, from that of its terms, and what follows for diagonal matrices and for sums of kernels."""

from __future__ import annotations

from symkernel.checker.binding import substituted, sum_
from symkernel.checker.expressions import Expr, identity, number, of_letter, trace
from symkernel.checker.facts import Statement
from symkernel.checker.letters import basis, unit
from symkernel.checker.nodes import Index, Letter
from symkernel.provers.algebra.evident import parts_of, scaled, unity
from symkernel.provers.algebra.knowledge import Effort, Knowledge, prepares, restated, times
from symkernel.provers.algebra.ranges import kept_by
from symkernel.provers.derived import Derived, by
from symkernel.provers.tactics.sums.flattening import concluded
from symkernel.provers.tactics.sums.inside import has_room, inside, new_index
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
    projection = by("square", basis(at).T, unity(number(1)))
    for fact in [fact for fact in there.signs if fact.expr.is_number and at in fact.context]:
        varying = [x for x in fact.expr.letters if at in x.free]
        if fact.rule != "combine" and varying == list(entry.letters) and len(fact.expr.terms) > 1:
            knowledge.learn(by("add_up", scaled(fact, projection), at, time, reason="the bound on each entry"))
    if there.prove(Statement(entry, "!="), Effort.SIDE):
        other = sum_(at, time, unit(entry) ** -1 * projection.expr)
        if product := concluded(knowledge, Statement(own * other, "==", identity(own.rows))):
            regular = by("invertible", own, other, product, reason="no entry is 0")
            knowledge.learn(by("definite", sign, regular, reason="its entries are positive") if sign else regular)
            hints = knowledge.notes.setdefault("hints", {})
            hints[own] = [*hints.get(own, ()), other]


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
