"""Products over the places: their logarithms are sums, and the determinant of a diagonal matrix is one."""

from __future__ import annotations

from symkernel.checker.binding import sum_
from symkernel.checker.expressions import Expr
from symkernel.checker.facts import Statement
from symkernel.checker.letters import MAKERS, after, basis, before
from symkernel.checker.nodes import Time
from symkernel.checker.rules import log
from symkernel.provers.algebra.evident import unity
from symkernel.provers.algebra.knowledge import Effort, Knowledge, restated
from symkernel.provers.derived import Derived, by, each_by
from symkernel.provers.tactics.scalars.steps import UNITY, ZERO, supposed, weighted
from symkernel.provers.tactics.sums.inside import has_room, inside, new_index, proved_at
from symkernel.provers.tactics.sums.signs import is_of_diagonals, term_at


def log_of_product(knowledge: Knowledge, value: Expr) -> Derived | None:
    """If the number is a product of positive terms, induction shows that it is positive, and gives its logarithm."""
    letter = value.letter
    if letter is None or letter.kind != "product" or letter.args[1].kind != "end" or not has_room(knowledge, letter):
        return None
    (bound, _, body), (at, term) = letter.args, term_at(knowledge, letter)
    if (sign := proved_at(knowledge, [at], Statement(term, ">"), Effort.SIDE)) is None:
        return None

    def until(time: Time) -> tuple[Statement, Statement]:
        own = MAKERS["product"](bound, time, body)
        return Statement(own, ">"), Statement(log(own), "==", sum_(bound, time, log(body)))

    (positive, logarithm), (is_positive, is_sum) = until(after(at)), (supposed(own)[1] for own in until(before(at)))
    step = by("advance", value, at)
    parts = [by("congruent", logarithm.left, (step,)), by("logarithm", is_positive, sign), is_sum]
    parts += [weighted(-1, by("advance", logarithm.right, at))] if at in term.free else []
    steps = restated(positive, step, by("scale", is_positive, sign)), restated(logarithm, *parts)
    bases = unity(UNITY), restated(Statement(ZERO, "=="))
    return each_by("induction", at, steps, bases, reason="the logarithm of a product")[1]


def det_of_diagonal(knowledge: Knowledge, form: Expr) -> Derived | None:
    """The determinant of a diagonal matrix is the product of its entries."""
    if not is_of_diagonals(knowledge, form):
        return None
    at = new_index(knowledge, form.rows, form)
    e = basis(at)
    equation = inside(knowledge, at).conclude(Statement(form * e, "==", e.T * form * e * e))
    return equation and by("diagonal", form, at, equation, reason="the matrix is diagonal")
