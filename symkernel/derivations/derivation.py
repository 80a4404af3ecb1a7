"""The page of one claim: its statement, its workings or its proof, and its verdict."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import partial

from symkernel.deadline import OutOfTimeError, deadline
from symkernel.derivations.data import data_chains
from symkernel.derivations.drafting import on_its_witness, with_standard_terms, workings_of
from symkernel.derivations.examples import is_example
from symkernel.derivations.naming import notation_for
from symkernel.derivations.shapes import goes_by_name
from symkernel.derivations.shared import Shared
from symkernel.derivations.statements import WrittenClaim, write_statement
from symkernel.derivations.subjects import Subject
from symkernel.errors import LimitError, UndecidedError, UndefinedError
from symkernel.language.substitution import replaced
from symkernel.language.terms import Term, Variable
from symkernel.language.text import text_of
from symkernel.problems.goal import Goal
from symkernel.problems.theorem import Theorem
from symkernel.provers.record import Proof
from symkernel.typeset.document import (
    Chain,
    Document,
    Heading,
    in_words,
    mapped_blocks,
)
from symkernel.verbs import shares
from symkernel.verbs.verdict import Verdict


def title_of(goal: Goal, *, is_proved: bool = False) -> str:
    if isinstance(goal.claim, Theorem):
        return goal.claim.name.replace("_", " ").capitalize()
    return "A claim and its proof" if is_proved else "A claim, worked through"


def page(subject: Subject, shared: Shared) -> Document:
    """The statement, and its workings or its proof, less what the document has `shared` already."""
    goal, verdict, proof = subject.goal, subject.verdict, subject.proof
    document = Document(title_of(goal, is_proved=proof is not None), notation=notation_for(goal, subject.notation))
    if not subject.is_general:
        _write_on_data(document, subject, shared)
        if subject.in_general is not None:
            document.say("No proof was found for all data, so the claim itself is undecided.", lead="In general.")
        return document
    write_statement(document, written := WrittenClaim(goal), shared)
    if (fixed := data_of(subject)) and fixed != shared.data:
        document.say(f"These are fixed, with the data from {subject.data}:" if subject.data else "These are fixed:")
        document.show(*fixed)
    if proof is not None:
        _write_proof(document, proof, written, shared)
    write_conclusion(document, verdict)
    return document


def derivation(
    goal: Goal, verdict: Verdict, *, notation: Mapping[str, str] | None = None, data: str | None = None
) -> Document:
    """The page for a verdict of `check`. `data` describes the table that the problem came from."""
    return page(Subject(goal, verdict, notation or {}, data), Shared())


def _worked_goal(subject: Subject) -> Goal:
    """A refuted claim is worked on its witness."""
    return on_its_witness(subject.goal, subject.verdict) if subject.verdict.status == "refuted" else subject.goal


def data_of(subject: Subject) -> list[Chain]:
    goal = _worked_goal(subject)
    return data_chains(goal.problem, goal.claim)


def write_data(document: Document, chains: Sequence[Chain], source: str | None) -> None:
    if chains:
        document.say(f"The data are from {source}." if source else "Take")
        document.show(*chains)


def _is_example(subject: Subject) -> bool:
    return subject.verdict.status == "holds" and is_example(subject.goal)


def _write_on_data(document: Document, subject: Subject, shared: Shared) -> None:
    verdict, written, goal = subject.verdict, WrittenClaim(subject.goal), _worked_goal(subject)
    fixed = data_chains(goal.problem, goal.claim)
    is_shared, is_example = fixed == shared.data, _is_example(subject)
    write_statement(document, written, shared, fixed if is_example and not is_shared else ())
    document.notation = notation_for(goal, subject.notation)
    if fixed and not is_shared and not is_example:
        document.blocks.append(Heading("A counterexample" if verdict.status == "refuted" else "On this data"))
        write_data(document, fixed, subject.data)
    else:
        document.blocks.append(Heading("Workings"))
    goal = with_standard_terms(goal)
    try:
        # Where the verdict needed a proof, the same numbers may be too slow to work out here.
        with deadline(None) if verdict.proof is None else shares.WORKINGS_BESIDE_A_PROOF():
            blocks = workings_of(document.notation, goal, verdict)
        names: dict[Term, Term] = {
            body: written.macro(name, body) for name, body in goal.macros.items() if goes_by_name(body)
        }
        blocks = mapped_blocks(blocks, partial(replaced, values=names))
        wanted = set(replaced(goal.conclusion, names).walk())
        document.blocks += shared.new_workings(blocks, document.notation, wanted) if is_shared else blocks
    except (OutOfTimeError, LimitError):
        if verdict.proof is None:
            raise
        document.say("The workings on this data are too long to write out.")
    except (UndecidedError, UndefinedError) as error:
        if verdict.status in ("holds", "refuted"):  # any other verdict gives the cause itself
            document.say(f"The workings cannot be written out: {error}.")
    if verdict.proof is not None:
        _write_proof(document, verdict.proof, written, shared)
    write_conclusion(document, verdict, [*map(Variable, goal.open_symbols), *goal.open_givens])


def _write_proof(document: Document, proof: Proof, written: WrittenClaim, shared: Shared) -> None:
    """Most pages have no proof, and need not import the prover."""
    from symkernel.derivations.proofs.page import write_proof

    write_proof(document, proof, written, shared)


def write_conclusion(document: Document, verdict: Verdict, varied: Sequence[Variable] = ()) -> None:
    """`varied` are the symbols and givens that a claim holds for every value of."""
    parts: list[str | Term]
    if verdict.status == "holds" and varied:
        symbols = in_words([[variable] for variable in sorted(varied, key=text_of)])
        parts = ["The claim holds on this data, for every admissible ", *symbols, "."]
    elif verdict.status == "holds":
        parts = [f"The claim holds {verdict.reason}."]
    elif verdict.status == "refuted":
        parts = ["The hypotheses are met and the claim fails" if verdict.hypotheses else "The claim fails here"]
        parts.append(", so it is false.")
    elif verdict.status == "inapplicable":
        parts = [f"The claim does not apply: {verdict.reason}."]
    else:
        parts = [f"The claim is undecided: {verdict.reason}."]
    if verdict.status == "holds" and verdict.proof is None and "z3" in verdict.rests_on:
        parts.append(" Part of that was checked only by z3.")
    # A note that quotes a power in Python's syntax is for the screen.
    notes = [f" {note}" for note in verdict.notes if "**" not in note]
    document.say(*parts, *notes, lead="Verdict.")
