"""What is left of a false step's two sides when all that they share has cancelled."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from symkernel.checker.nodes import RejectedError
from symkernel.checker.reading.statements import MissingHypothesesError, read
from symkernel.errors import InputError
from symkernel.language.text import text_of
from symkernel.problems.claim import Claim
from symkernel.problems.goal import Goal
from symkernel.problems.preparation import prepare
from symkernel.problems.problem import Problem
from symkernel.proofreading.readings import Reading, statement
from symkernel.proofreading.settling import BRIEF_LOOK, settled
from symkernel.provers.algebra.knowledge import AstrayError, Knowledge
from symkernel.provers.algebra.work import ExhaustedError
from symkernel.provers.derived import Derived
from symkernel.provers.showing.text import shown
from symkernel.provers.tactics.order import prove

_WORK = 12_000
# A form that is nearly as long as the two sides has only been reordered.
_SHORT = 3 / 4


def difference_of(reading: Reading, problem: Problem, seed: int) -> str:
    """The left side less the right, or nothing if no form of it is much shorter than the two sides.

    The algebra that proposes a form is trusted for nothing, so the form is proved before it is shown.
    """
    left, right = reading.sides
    if "0" in reading.sides:
        return ""

    def claim(one: str, other: str) -> Claim:
        return Claim(statement(one, "==", other, reading.loops), assume=reading.premises)

    goal, texts = prepare(claim(left, right), problem, is_open=True), set[str]()
    for text in _forms(goal):
        with suppress(InputError):  # It has a name of the printer's own.
            equation = prepare(claim(f"({left}) - ({right})", text), problem, is_open=True)
            texts.add(text if reading.loops else min(text, _with_macros(equation), key=len))
    for text in sorted(texts, key=lambda own: (len(own), own)):
        is_short = len(text) <= _SHORT * (len(left) + len(right))
        if is_short and settled(claim(f"({left}) - ({right})", text), problem, seed, instances=BRIEF_LOOK).verdict:
            return text
    return ""


def _with_macros(equation: Goal) -> str:
    return text_of(equation.as_written(equation.conclusion.parts[1]))


def _forms(goal: Goal) -> Iterator[str]:
    """The difference multiplied out, and in its normal form."""
    with suppress(RejectedError, AstrayError, ExhaustedError):
        try:
            stated = read(goal.conclusion, goal.context)
        except MissingHypothesesError as error:
            stated = read(goal.conclusion, goal.also_assuming(error.terms).context)
        if len(claims := [own for own in stated.goals if own.role == "claim"]) != 1:
            return
        yield shown(claims[0].expr, stated.reader, goal.conclusion)
        knowledge = Knowledge(prove, is_primal=False)
        knowledge.allowance.left = _WORK
        facts = [*stated.hypotheses, *(own for own in stated.goals if own.role != "claim")]
        for place, fact in enumerate(sorted(facts, key=lambda own: own.relation == "==")):
            knowledge.learn(Derived(fact, "hypothesis", (), place, fact.purpose))
        yield shown(knowledge.normal(claims[0].expr), stated.reader, goal.conclusion)
