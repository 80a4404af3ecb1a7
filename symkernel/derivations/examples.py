"""A claim whose hypotheses fix its data is a worked example, and they are read as data."""

from __future__ import annotations

from contextlib import suppress

from symkernel.derivations.ledger import Ledger
from symkernel.derivations.shapes import is_section
from symkernel.errors import LimitError, UndecidedError, UndefinedError
from symkernel.exact.deciding.exploration import GenericCase
from symkernel.language.building import conjuncts, folded_loop
from symkernel.language.functions import ALL
from symkernel.language.operators import COMPARE
from symkernel.language.terms import Term
from symkernel.problems.goal import Goal
from symkernel.problems.outcomes import evaluator_for
from symkernel.spaces.evaluator import setting_of
from symkernel.typeset.document import Chain

# The words for the data themselves, and for the sizes that the data have.
_OF_DATA = {"x[]", "y[]", "w[]", "kernel[]", "K", "f", "a", "T", "n", "steps", "members", "input_dim", "dim"}
_OF_SIZES = {"basis", "len", "all", "psd"}
_MOST_SECTIONS = 8


def describes_data(hypothesis: Term) -> bool:
    """Whether it only says what the data are, or that their kernels are kernels."""
    if any(own.role not in ("bound", "argument") for own in hypothesis.free):
        return False
    if hypothesis.word is ALL and (loop := folded_loop(hypothesis)):
        return all(map(describes_data, conjuncts(loop.body)))
    is_equation = hypothesis.word is COMPARE and set(hypothesis.marks) == {"=="}
    named = {word.key for word in hypothesis.words if word.form != "syntax"}
    return (is_equation or hypothesis.is_word("psd")) and named <= _OF_DATA | _OF_SIZES


def is_example(goal: Goal) -> bool:
    """Whether a hypothesis lists the points."""
    parts = [part for own in goal.hypotheses for part in conjuncts(own.term) if part.word is COMPARE]
    return goal.is_closed and any(describes_data(own) and own.parts[0].is_word("x[]") for own in parts)


def section_chains(goal: Goal) -> list[Chain]:
    """The sections at fixed points that the claim uses, written out so that a reader can add them up."""
    found = dict.fromkeys(own for own in goal.conclusion.walk() if is_section(own) and not own.parts[2].free)
    if len(found) > _MOST_SECTIONS:
        return []
    with suppress(UndecidedError, UndefinedError, LimitError), GenericCase([[]]):
        ledger = Ledger(evaluator_for(goal.conclusion, goal, setting_of(goal.context)))
        return [chain for chain in map(ledger.chain, found) if chain.steps]
    return []
