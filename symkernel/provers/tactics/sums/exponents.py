"""Equations with exponentials inside sums. Each is split into powers of those of single terms, as a normal form."""

from __future__ import annotations

from flint import fmpq

from symkernel.checker.expressions import Expr, number, of_letter
from symkernel.checker.facts import Statement
from symkernel.checker.letters import function, unit
from symkernel.checker.nodes import Letter
from symkernel.provers.algebra.equations import define
from symkernel.provers.algebra.knowledge import Effort, Knowledge, prepares, restated, times
from symkernel.provers.derived import Derived, by, each_by
from symkernel.provers.tactics.scalars.growth import from_logarithms
from symkernel.provers.tactics.scalars.premises import is_function
from symkernel.provers.tactics.scalars.steps import UNITY, weighted
from symkernel.provers.tactics.sums.flattening import concluded, flat_term
from symkernel.provers.tactics.sums.inside import deep_letters, has_room
from symkernel.provers.tactics.sums.opening import terms_of

_NOTE, _REASON = "splitting exponentials", "the law of exponents"
_HIGHEST_POWER = 4


def _added(u: Expr, v: Expr) -> Derived:
    """That exp(u) exp(v) is exp(u + v). Only their sum may be 0."""
    (log_u, first), (log_v, second) = (each_by("definition", function("exp", (own,))) for own in (u, v))
    law, whole = by("logarithm", first, second), function("exp", (u + v,))
    *log_whole, positive = each_by("definition", whole) if u + v else [by("positive", UNITY, UNITY)]
    parts = law, log_u, log_v, *(weighted(-1, own) for own in log_whole)
    same = restated(Statement(law.left, "==", function("log", (whole,))), *parts)
    return from_logarithms(by("scale", first, second), positive, same, _REASON)


@prepares("function")
def _split(knowledge: Knowledge, letter: Letter) -> None:
    if not knowledge.notes.get(_NOTE) or not is_function(letter, "exp"):
        return
    own, (exponent,) = of_letter(letter), letter.args[1]
    if knowledge.normal(exponent) != exponent:
        return  # The letter with the normal form for its argument is prepared next.
    first, *others = terms_of(exponent)
    (c,) = first.terms.values()
    if not others and c < 0:
        other = function("exp", (-exponent,))
        reciprocal, same = unit(other) ** -1, each_by("invert", by("regular", each_by("definition", other)[1]))[2]
        parts = times(reciprocal, _added(exponent, -exponent)), times(reciprocal * own, same)
        define(knowledge, restated(Statement(own, "==", reciprocal), *parts, reason=_REASON))
    elif others or (c.q == 1 and 1 < c <= _HIGHEST_POWER):
        taken = first if others else first * number(fmpq(1) / c)
        law = _added(taken, exponent - taken)
        define(knowledge, restated(Statement(own, "==", law.left), weighted(-1, law), reason=_REASON))


def by_splitting_exponentials(knowledge: Knowledge, statement: Statement, effort: Effort) -> Derived | None:
    sums = [own for own in deep_letters(statement.expr) if own.kind == "sum"] if statement.relation == "==" else []
    if not any(is_function(x, "exp") for own in sums for x in deep_letters(of_letter(own))):
        return None
    aside = knowledge.fork()
    aside.notes |= {_NOTE: True, "inside": {}, "flat": {}}
    aside.prepared = {own: True for own in aside.prepared if not is_function(own, "exp")}
    # A sum that is divided by has become a unit, behind which flattening would not see it.
    for own in (of_letter(x) for x in sums if of_letter(x).is_number and has_room(aside, x)):
        if aside.normal(own).is_unit and (flat := flat_term(aside, own, is_named=False)):
            aside.learn(flat)
    return concluded(aside, statement, reason=_REASON)
