"""What a new fact about an indicator or a square root gives at once."""

from __future__ import annotations

from contextlib import suppress

from flint import fmpq

from symkernel.checker.expressions import number, of_letter
from symkernel.checker.facts import Statement
from symkernel.checker.logic import opposite
from symkernel.checker.nodes import Letter, RejectedError
from symkernel.provers.algebra.evident import scaled
from symkernel.provers.algebra.knowledge import LEARNERS, Effort, Knowledge, restated, times
from symkernel.provers.algebra.ranges import kept_by
from symkernel.provers.derived import Derived, by, each_by
from symkernel.provers.tactics.scalars.functions import statement_of
from symkernel.provers.tactics.scalars.premises import is_function, powers_of
from symkernel.provers.tactics.scalars.steps import ABSURD, UNITY, ZERO, either_way, from_absurdity, supposed, weighted

_STATED = ("hypothesis", "instance")


def told_by(equation: Derived, indicator: Letter) -> Derived:
    """Raises RejectedError unless the equation says that the indicator is 1, or that one about numbers is 0."""
    split, slope = statement_of(indicator), equation.expr.terms.get((((indicator, 1),), ()), fmpq(1))
    is_true = ((), ()) in equation.expr.terms
    value = restated(Statement(of_letter(indicator), "==", UNITY if is_true else ZERO), weighted(1 / slope, equation))
    claim, other = split if is_true else opposite(split), supposed(split, not is_true)[0]
    sign = 1 if is_true else -1
    contradiction = restated(ABSURD, by("positive", UNITY, UNITY), weighted(-sign, other), weighted(sign, value))
    branches = (supposed(split, is_true)[1], from_absurdity(claim, contradiction))[::sign]
    return either_way(split, branches[0], branches[1], "the value of its indicator")


def _squared(knowledge: Knowledge, fact: Derived, root: Letter) -> Derived | None:
    """A bound for a root is one for its argument, which is what the tactics for operators can use."""
    powers, own = powers_of(root, fact.expr), of_letter(root)
    if set(powers) - {0} != {1} or (slope := powers[1].rational) is None:
        return None
    if (defined := knowledge.prove(Statement(argument := root.args[1][0], ">="), Effort.SIDE)) is None:
        return None
    (square, sign), bound = each_by("root", defined), powers.get(0, ZERO) * number(-1 / slope)
    if fact.relation == "==":
        parts = times((own + bound) * number(1 / slope), fact), weighted(-1, square)
        return restated(Statement(argument, "==", bound**2), *parts, reason="squaring both sides")
    gap, smaller = (
        weighted(1 / abs(slope), fact),
        sign if slope < 0 else knowledge.prove(Statement(bound, ">="), Effort.EVIDENT),
    )
    if smaller is None:
        return None
    total = restated(Statement(own + bound, gap.relation), gap, weighted(2, smaller))
    larger, lesser = (argument, bound**2) if slope > 0 else (bound**2, argument)
    parts = scaled(gap, total), weighted(-1 if slope > 0 else 1, square)
    return restated(Statement(larger, gap.relation, lesser), *parts, reason="squaring both sides")


def _learn(knowledge: Knowledge, fact: Derived) -> bool:
    """Equations are also kept as they were stated, for the views and the cases."""
    if fact.relation == "==":
        knowledge.notes.setdefault("stated equations", {})[fact.form] = fact
    if not fact.expr.is_number or fact.relation == "!=":
        return False
    letters = fact.expr.letters
    roots = [own for own in letters if is_function(own, "sqrt")]
    with suppress(RejectedError):
        if fact.relation == "==" and fact.rule != "suppose" and [own.kind for own in letters] == ["indicator"]:
            knowledge.learn(told_by(fact, letters[0]))
        elif fact.rule in _STATED and len(roots) == 1 and (squared := _squared(knowledge, fact, roots[0])):
            vanishing = list(kept_by(knowledge, UNITY, squared.expr, squared)) if squared.relation == "==" else []
            for own in (*vanishing, squared):
                knowledge.learn(own)
    return False


LEARNERS.insert(0, _learn)
