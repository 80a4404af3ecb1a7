"""The workings of a goal on its data: exact where that is feasible, and otherwise with balls."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from symkernel.derivations.ledger import Ledger
from symkernel.derivations.rounding import ON_DECIMALS
from symkernel.derivations.shapes import standardised
from symkernel.derivations.workings import Workings
from symkernel.exact.deciding.exploration import GenericCase
from symkernel.exact.deciding.signs import at_rising_precision
from symkernel.exact.numbers.quotient import Quotient
from symkernel.language.building import number, related
from symkernel.language.terms import Term, Variable
from symkernel.problems.goal import Goal
from symkernel.problems.outcomes import evaluator_for
from symkernel.problems.preparation import prepare
from symkernel.problems.witnesses import read_witness
from symkernel.spaces.constants import scalar_term
from symkernel.spaces.evaluator import setting_of
from symkernel.spaces.setting import Setting
from symkernel.typeset.document import Block, Document, in_words
from symkernel.typeset.forms import is_rounded
from symkernel.typeset.notation import Notation
from symkernel.verbs.showing import admissible, is_small
from symkernel.verbs.verdict import Verdict

_ANY_SIZE = 10**9


def on_its_witness(goal: Goal, verdict: Verdict) -> Goal:
    """The goal of a refuted claim on its counterexample. Data that were typed as decimals still count as such."""
    claim, problem = read_witness(verdict.witness)
    return prepare(claim, replace(problem, numerals=goal.problem.numerals))


def with_standard_terms(goal: Goal) -> Goal:
    """The same goal, in which each use of a macro is equal to the macro's expansion."""
    macros = {name: standardised(body) for name, body in goal.macros.items()}
    goal = replace(goal, conclusion=standardised(goal.conclusion), macros=macros)
    return goal.assuming([own._replace(term=standardised(own.term)) for own in goal.hypotheses])


def workings_of(notation: Notation, goal: Goal, verdict: Verdict) -> list[Block]:
    setting, is_decided = setting_of(goal.context), verdict.status in ("holds", "refuted")
    write = partial(_draft, notation, goal, setting, verdict)
    return drafted(write, goal, setting, is_admissible=is_decided, ending=" The verdict also covers the other values.")


def drafted(
    write: Callable[[], Document], goal: Goal, setting: Setting, *, is_admissible: bool, ending: str = ""
) -> list[Block]:
    """What `write` gives in one case of the goal, and what that case assumes. The `ending` follows any assumption."""
    conditions: list[Term] = []
    if goal.is_closed and not is_small(setting, most_rational=_ANY_SIZE):
        draft = at_rising_precision(write)
    else:
        with GenericCase(admissible(goal, setting)[0] if is_admissible and not goal.is_closed else [[]]) as case:
            draft = write()
            conditions = [scalar_term(Quotient(own.ring, own.polynomial)) for own in case.conditions()]
    if any(map(is_rounded, draft.formulas())):
        draft.say(ON_DECIMALS)
    if conditions and draft.blocks:
        nonzero = in_words([[related(condition, "!=", number(0))] for condition in conditions])
        draft.say("These workings assume that ", *nonzero, f".{ending}")
    return draft.blocks


def opened(draft: Document, goal: Goal, setting: Setting) -> Workings:
    """Workings for the goal's conclusion, which have said how its open givens are written."""
    workings = Workings(evaluator_for(goal.conclusion, goal, setting), draft, goal.macros.values())
    for declaration in goal.context.declarations.values():
        if declaration.space is not None:
            workings.prepare_for(declaration.space)
    givens = [given for given in goal.open_givens if given in goal.conclusion.free]
    functions, others = (
        [own for own in givens if own.sort.kind in kinds] for kinds in (["function"], ["matrix", "list"])
    )
    space = "its space" if any(goal.context.declarations[own].space for own in functions) else "the space"
    _write_general(workings, others, "Write the entries as symbols:")
    _write_general(workings, functions, f"With free coefficients, every function of {space} is of the form")
    return workings


def _draft(notation: Notation, goal: Goal, setting: Setting, verdict: Verdict) -> Document:
    draft = Document("", notation=notation)
    if verdict.status == "inapplicable":
        _write_failed_hypothesis(draft, goal, setting)
    elif verdict.status != "undecided" or _are_met(goal, setting):
        workings = opened(draft, goal, setting)
        workings.statement(goal.conclusion, {"holds": True, "refuted": False}.get(verdict.status))
    return draft


def _write_general(workings: Workings, givens: Sequence[Variable], words: str) -> None:
    with workings.optional():
        if chains := list(map(workings.ledger.chain, givens)):
            workings.document.say(words)
            workings.show(*chains)


def _are_met(goal: Goal, setting: Setting) -> bool:
    return all(Ledger(evaluator_for(h.term, goal, setting)).truth(h.term) for h in goal.hypotheses)


def _write_failed_hypothesis(draft: Document, goal: Goal, setting: Setting) -> None:
    for hypothesis in goal.hypotheses:
        workings = Workings(evaluator_for(hypothesis.term, goal, setting), draft, goal.macros.values())
        if workings.ledger.truth(hypothesis.term) is False:
            workings.statement(hypothesis.term, False)
            return
