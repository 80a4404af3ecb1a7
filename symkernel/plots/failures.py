"""Whether a claim is true at a sample. Only exact values and enclosures are compared, never the drawn floats."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from typing import Literal

from symkernel.errors import LimitError, UndecidedError, UndefinedError
from symkernel.exact.deciding.signs import QUICK_PRECISIONS, NumericCase
from symkernel.exact.numbers.case import ImpreciseError
from symkernel.language.context import POINTS
from symkernel.language.operators import AND, COMPARE, NOT, OR
from symkernel.language.terms import Applied, Term
from symkernel.plots.chart import Label, Places
from symkernel.plots.sampling import EXACT_UP_TO
from symkernel.problems.goal import Goal
from symkernel.problems.outcomes import closed_outcome, evaluator_for
from symkernel.spaces.evaluator import ClaimEvaluator
from symkernel.spaces.setting import Setting

Truth = Literal["true", "false", "excluded", "undefined", "unknown"]
_TIES_UP_TO = 6  # points, since an exact solve with an irrational kernel grows steeply with them


def truth_of(statement: Term, evaluator: ClaimEvaluator) -> Truth:
    """At the precision that is in use."""
    try:
        return "true" if evaluator.truth(statement) else "false"
    except UndefinedError:
        return "undefined"
    except (ImpreciseError, UndecidedError, LimitError):
        return "unknown"


def on_a_closer_look(goal: Goal, setting: Setting) -> Truth:
    """For sides whose enclosures overlap. The hypotheses are known to be met.

    Those of an identity overlap at every sample, so an exact tie is sought only where it could make the claim false.
    """
    if (size := len(goal.context[POINTS] or ())) > EXACT_UP_TO:
        return "unknown"
    with suppress(ImpreciseError, UndecidedError, LimitError):
        if size <= _TIES_UP_TO and _may_fail_at_a_tie(goal.conclusion):
            return closed_outcome(goal.assuming([]), setting).result
        with NumericCase(QUICK_PRECISIONS[1]):
            return truth_of(goal.conclusion, evaluator_for(goal.conclusion, goal, setting))
    return "unknown"


def _may_fail_at_a_tie(term: Term) -> bool:
    if term.word in (AND, OR):
        return any(map(_may_fail_at_a_tie, term.parts))
    is_comparison = isinstance(term, Applied) and term.word is COMPARE
    return term.word is NOT or (is_comparison and not {"<", ">", "!="}.isdisjoint(term.marks))


def failures(truths: Mapping[float, Truth]) -> Places:
    places = sorted(place for place, truth in truths.items() if truth == "false")
    return Places("fails", (f"fails at {len(places)} of {len(truths)} samples",), places)


def remark(truths: Mapping[float, Truth]) -> Label:
    """What a reader must not conclude from a sample that has no mark."""
    count = list(truths.values()).count("unknown")
    return (f"at {count} of {len(truths)} samples the sides are too close to tell apart",) if count else ()
