"""What follows if a sum of squares is 0."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from symkernel.checker.expressions import Expr, identity, number
from symkernel.checker.facts import Statement
from symkernel.checker.letters import features
from symkernel.provers.algebra.evident import parts_of, unity
from symkernel.provers.algebra.knowledge import LEARNERS, Knowledge, restated, times
from symkernel.provers.derived import Derived, by

_MINUS = number(-1)


def _root(part: Derived) -> tuple[Expr, Expr, Derived] | None:
    """A unit c, X and the sign of W, if the fact is about c X* W X."""
    scale = number(1)
    while part.rule == "scale" and part.arguments[0].expr.is_unit:
        scale, part = scale * part.arguments[0].expr, part.arguments[1]
    if part.rule == "square":
        return scale, part.arguments[0], part.arguments[1]
    return None if part.expr.is_number or part.rule == "positive" else (scale, identity(part.expr.rows), part)


def kept_by(
    knowledge: Knowledge, left: Expr, form: Expr, vanishes: Derived, parts: Sequence[Derived] = ()
) -> Iterator[Derived]:
    """If N P is 0, and P is a sum of squares X* W X, then each W X N* is 0. `vanishes` says that N P is 0."""
    parts = parts or parts_of(knowledge, form) or parts_of(knowledge, knowledge.normal(form)) or []
    traces = [by("trace", by("square", left.T, part)) for part in parts]
    zero = by("trace", times(_MINUS, vanishes, left.T))
    for k, part in enumerate(parts):
        below = knowledge.conclude(Statement(-traces[k].expr, ">="), [*traces[:k], *traces[k + 1 :], zero])
        if below and (found := _root(part)):
            scale, factor, weight = found
            yield _cancelled(factor * left.T, weight, times(scale**-1, by("antisymmetry", traces[k], below)))


def _cancelled(factor: Expr, weight: Derived, nothing: Derived) -> Derived:
    """W X is 0 if the trace of X* W X is."""
    reason = "a sum of squares is 0 only if each is"
    if weight.form == unity(factor).form:
        return by("cancel", factor, nothing, reason=reason)
    root, factored = features(weight.expr), by("factor", weight)
    difference = by("trace", times(factor.T, factored, factor))
    norm = restated(Statement(nothing.expr + difference.expr, "=="), nothing, difference)
    parts = times(root, by("cancel", root.T * factor, norm)), times(_MINUS, factored, factor)
    return restated(Statement(weight.expr * factor, "=="), *parts, reason=reason)


def _learn(knowledge: Knowledge, fact: Derived) -> bool:
    """A hypothesis may say that a sum of squares is 0."""
    if fact.rule in ("hypothesis", "suppose") and fact.relation == "==" and fact.expr == fact.expr.T:
        for equation in list(kept_by(knowledge, identity(fact.expr.rows), fact.expr, fact)):
            knowledge.learn(equation)
    return False


LEARNERS.insert(0, _learn)
