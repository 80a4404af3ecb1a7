"""The proof of a step, or its witness, typeset in the paper's own symbols."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from symkernel.derivations.data import data_chains
from symkernel.derivations.display import value_term, write_evidence
from symkernel.derivations.generality import with_what_is_needed
from symkernel.derivations.naming import notation_for
from symkernel.derivations.proofs.page import write_proof
from symkernel.derivations.spellings import with_spellings
from symkernel.derivations.statements import WrittenClaim, write_statement
from symkernel.language.context import OUTCOMES
from symkernel.language.formulas import Formula
from symkernel.problems.goal import Goal
from symkernel.problems.preparation import prepare
from symkernel.problems.witnesses import read_witness
from symkernel.proofreading.steps import Step
from symkernel.typeset.document import Chain, Code, Document, equation


def _blank(goal: Goal, step: Step) -> Document:
    return Document("", notation=notation_for(goal, with_spellings(goal, {}, step.reading.spellings)))


def proof_page(step: Step) -> Document | None:
    """The statement with all that it assumes, and its proof. A step that was computed on data has none."""
    if step.verdict is None or (proof := step.verdict.proof) is None:
        return None
    goal = with_what_is_needed(proof.goal, proof)
    page = _blank(goal, step)
    write_statement(page, written := WrittenClaim(goal))
    write_proof(page, proof, written)
    return page


def witness_page(step: Step) -> Document:
    """The values at which the step is false, those of its two sides there, and their difference in general."""
    goal = prepare(*read_witness(step.witness))
    page, written = _blank(goal, step), WrittenClaim(goal)
    # A witness with a ridge has outcomes, whether or not the step uses them.
    parts = {own: value for own, value in goal.problem.parts.items() if own != OUTCOMES or own.name in step.values}
    chains = data_chains(replace(goal.problem, parts=parts), goal.claim)
    chains += _spelt_values(step, written, chains)
    page.say("Take" if chains else "The step has no letter to choose.", lead="Witness.")
    page.show(*chains)
    if step.at:
        page.say("It fails at ", Code(", ".join(f"{name} = {value}" for name, value in step.at.items())), ".")
    evidence = step.verdict.evidence if step.verdict is not None else {}
    write_evidence(page, {**evidence, "left": step.left, "right": step.right, "difference": ""}, goal)
    if step.difference:
        page.say("In general, the left side minus the right is")
        page.show(written.read(Formula.of(step.difference)))
    return page


def _spelt_values(step: Step, written: WrittenClaim, data: Sequence[Chain]) -> list[Chain]:
    """The value of each word that the paper has a letter for, such as the Gram matrix, unless the data show it."""
    shown, fixed = {chain.start for chain in data}, {*step.witness, *step.witness.get("values", ())}
    pairs = [
        (written.read(Formula.of(key)), value_term(value, written.goal))
        for key, value in step.values.items()
        if key not in fixed
    ]
    return [equation(term, value) for term, value in pairs if value is not None and term not in shown]
