"""The worked solution of one draw. They are the workings of `derive`, so the ledger checks every step."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from string import ascii_lowercase

from symkernel.derivations.data import data_chains
from symkernel.derivations.shapes import goes_by_name, standardised
from symkernel.derivations.statements import WrittenClaim
from symkernel.derivations.workings import Workings
from symkernel.exercises.formulas import collected, plainly
from symkernel.exercises.templates.instances import Answer, Instance
from symkernel.language.substitution import replaced
from symkernel.language.terms import Term, Variable
from symkernel.problems.goal import Goal
from symkernel.problems.outcomes import evaluator_for
from symkernel.problems.preparation import prepare
from symkernel.problems.witnesses import read_witness
from symkernel.typeset.document import Code, Display, Document, mapped_blocks


def write_solution(document: Document, instance: Instance, answers: Sequence[Answer]) -> None:
    """What one part has worked out, such as the Gram matrix, is not worked out again."""
    done: set[object] = set()
    for letter, answer in zip(ascii_lowercase, answers):
        document.say("The answer is ", Code(answer.key.answer), ".", lead=f"({letter})")
        goal, written = answer.goal, WrittenClaim(replace(answer.goal, problem=replace(instance.problem, assume=())))
        if chains := [chain for chain in written.definitions() if chain.start not in done]:
            done.update(chain.start for chain in chains)
            document.say("Put")
            document.blocks += mapped_blocks([Display(chains)], collected)
        if answer.verdict is not None and not goal.is_closed:
            _decide_in_general(document, instance, answer)
            continue
        with instance.case(goal):
            _work(document, instance, goal, None if answer.verdict is None else bool(answer.verdict), done)


def _work(document: Document, instance: Instance, goal: Goal, truth: bool | None, done: set[object]) -> None:
    draft = Document("", notation=document.notation)
    macros = {name: standardised(plainly(body)) for name, body in goal.macros.items()}
    term = standardised(plainly(goal.conclusion))
    workings = Workings(evaluator_for(term, goal, instance.setting(goal)), draft, macros.values())
    workings.done = done
    if truth is None:
        workings.ledger.require_equal(goal.conclusion, term)
        workings.work(term)
    else:
        workings.statement(term, truth)
    done |= workings.done
    names: dict[Term, Term] = {
        body: Variable(name, body.sort, "macro") for name, body in macros.items() if goes_by_name(body)
    }
    document.blocks += mapped_blocks(draft.blocks, partial(replaced, values=names))


def _decide_in_general(document: Document, instance: Instance, answer: Answer) -> None:
    """A statement about every value of a symbol is worked in that symbol, or on the values that refute it."""
    assert answer.verdict is not None
    goal = answer.goal
    if not answer.verdict:
        goal = prepare(*read_witness(answer.verdict.witness))
        if chains := [own for own in data_chains(goal.problem) if own not in data_chains(instance.problem)]:
            document.say("A counterexample is")
            document.show(*chains)
    with instance.case(goal):
        _work(document, instance, goal, bool(answer.verdict), set())
