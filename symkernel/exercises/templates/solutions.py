"""The worked solution of one draw. They are the workings of `derive`, so the ledger checks every step."""

from __future__ import annotations

from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from functools import partial
from string import ascii_lowercase

from symkernel.derivations.data import data_chains
from symkernel.derivations.drafting import drafted, on_its_witness, opened, with_standard_terms
from symkernel.derivations.shapes import goes_by_name
from symkernel.derivations.statements import WrittenClaim
from symkernel.exercises.formulas import collected, plainly
from symkernel.exercises.templates.by_hand import write_steps_by_hand
from symkernel.exercises.templates.instances import Answer, Instance
from symkernel.language.definitions import filled
from symkernel.language.substitution import replaced
from symkernel.language.terms import Term, Variable
from symkernel.problems.goal import Goal
from symkernel.spaces.evaluator import setting_of
from symkernel.spaces.setting import Setting
from symkernel.typeset.document import Code, Display, Document, mapped_blocks


def write_solution(document: Document, instance: Instance, answers: Sequence[Answer]) -> None:
    """What one part has worked out, such as the Gram matrix, is not worked out again."""
    done: set[object] = set()
    for letter, (goal, key, verdict) in zip(ascii_lowercase, answers):
        document.say("The answer is ", Code(key.answer), ".", lead=f"({letter})")
        written = WrittenClaim(replace(goal, problem=replace(instance.problem, assume=())))
        if chains := [chain for chain in written.definitions() if chain.start not in done]:
            done.update(chain.start for chain in chains)
            document.say("Put")
            document.blocks += mapped_blocks([Display(chains)], collected)
        if verdict is None or verdict or goal.is_closed:
            done = _work(document, goal, instance.setting(goal), None if verdict is None else bool(verdict), done)
            continue
        # A statement about every value of a symbol is worked on the values that refute it.
        witness = on_its_witness(goal, verdict)
        if chains := [own for own in data_chains(witness.problem) if own not in data_chains(instance.problem)]:
            document.say("A counterexample is")
            document.show(*chains)
        _work(document, witness, setting_of(witness.context), False, set())


def _work(document: Document, goal: Goal, setting: Setting, truth: bool | None, done: set[object]) -> set[object]:
    """Write the workings of a value, or of a statement with this truth. Returns all that has now been worked."""
    macros = {name: plainly(body) for name, body in goal.macros.items()}
    term = plainly(goal.conclusion)
    plain = with_standard_terms(replace(goal, conclusion=term, macros=macros))
    notation, worked = copy(document.notation), set(done)
    notation.has_decimals = False  # The answers are exact, so the workings keep their fractions.

    def write() -> Document:
        workings = opened(Document("", notation=notation), plain, setting)
        workings.done |= done
        write_steps_by_hand(workings, plain.conclusion)
        if truth is None:
            workings.ledger.require_definition(goal.conclusion, plain.conclusion)
            # The workings of the fit end with its coefficients, which need no line of their own.
            (workings.prepare_for if term in (filled("alpha"), filled("alpha[:]")) else workings.work)(plain.conclusion)
        else:
            workings.statement(plain.conclusion, truth)
        worked.update(workings.done)
        return workings.document

    names: dict[Term, Term] = {
        body: Variable(name, body.sort, "macro") for name, body in plain.macros.items() if goes_by_name(body)
    }
    blocks = drafted(write, plain, setting, is_admissible=True)
    document.blocks += mapped_blocks(blocks, partial(replaced, values=names))
    return worked
