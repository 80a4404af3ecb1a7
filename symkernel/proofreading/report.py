"""A proofread paper as a document: each step as it is written and as it was read, with witnesses and proofs."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path

from symkernel.deadline import OutOfTimeError, deadline
from symkernel.errors import SymkernelError
from symkernel.proofreading.messages import assumptions, is_narrow, sentence
from symkernel.proofreading.pages import proof_page, witness_page
from symkernel.proofreading.results import FAULTS, Result, with_shared_hypotheses
from symkernel.proofreading.steps import Step
from symkernel.typeset.document import Code, Document, Heading, Inset, Quotation
from symkernel.typeset.escaping import printable
from symkernel.typeset.text import shortened

_HEADINGS = {"refuted": "False steps", "undecided": "Undecided steps", "unread": "Steps that were not read"}
_SECONDS_FOR_A_PAGE = 20


def report(result: Result, *, with_proofs: bool = True) -> Document:
    """The faults come first."""
    document = Document(printable(f"Proofreading of {Path(result.paper).name}"))
    document.say(f"{result.summary}.")
    document.say("Each step is judged alone, and only as it was read.")
    for note in result.notes:
        document.say(printable(note))
    for status in FAULTS:
        if steps := result.with_status(status):
            document.blocks.append(Heading(_HEADINGS[status]))
        for step in steps:
            _write_step(document, step, result.paper)
    if sound := result.with_status("holds", "definition"):
        document.blocks.append(Heading("Proved steps and definitions"))
    for shared, steps in with_shared_hypotheses(sound):
        if not with_proofs:
            _say(document, f"Each proof in the next {len(steps)} steps assumes", shared)
        for step in steps:
            _write_step(document, step, result.paper, shared=() if with_proofs else shared, with_proof=with_proofs)
    return document


def _write_step(
    document: Document, step: Step, paper: str, *, shared: Sequence[str] = (), with_proof: bool = False
) -> None:
    place = f"Line {step.line}" if Path(step.file) == Path(paper) else f"{step.file}, line {step.line}"
    document.blocks.append(Quotation(step.source, printable(f"{place}: {step.status}")))
    _say(document, "Read as", [step.claim])
    if step.status == "refuted" and step.witness:
        _write_witness(document, step)
    elif step.status in FAULTS or is_narrow(step):
        document.say(printable(sentence(step.reason)), lead="Why:" if step.status in FAULTS else "Scope:")
    page = _page(proof_page, step) if with_proof and step.status == "holds" else None
    # The statement above a proof has the hypotheses.
    for label, texts in assumptions(step, shared if page is None else step.hypotheses):
        _say(document, f"{label}:", texts)
    _say(document, "Met by:", _equations(step.instance))
    if step.rests_on:
        document.say(f"Rests on: {', '.join(step.rests_on)}")
    if page is not None:
        document.blocks.append(Inset(page))
    for repair in step.repairs:
        claim = Code(repair.claim) if repair.claim != step.claim else "it"
        where = [" where ", Code(" and ".join(repair.conditions))] if repair.conditions else []
        document.say(f"{printable(repair.change)}. Then ", claim, " holds", *where, ".", lead="Repair:")
    if step.status == "unread":
        _say(document, "In the problem file:", [step.advice])
    elif step.advice:
        document.say(printable(" ".join(step.advice.split())))


def _write_witness(document: Document, step: Step) -> None:
    if (page := _page(witness_page, step)) is not None:
        document.blocks.append(Inset(page))
        return
    _say(document, "It is false at", [*_equations(step.values), *_equations(step.at)])
    for label, value in (("The left side", step.left), ("The right side", step.right)):
        _say(document, f"{label} is", [shortened(value)])
    _say(document, "In general, the left side minus the right is", [shortened(step.difference)])


def _page(write: Callable[[Step], Document | None], step: Step) -> Document | None:
    """What cannot be typeset is given as text, or left out. No verdict rests on a page."""
    try:
        with deadline(_SECONDS_FOR_A_PAGE):
            return write(step)
    except (SymkernelError, OutOfTimeError):
        return None


def _equations(values: Mapping[str, str]) -> list[str]:
    return [f"{name} = {shortened(value)}" for name, value in values.items()]


def _say(document: Document, opening: str, texts: Iterable[str]) -> None:
    """A sentence that ends in these formulas of the claim language, if there are any."""
    if parts := [part for text in texts if text for part in ("; ", Code(text))]:
        document.say(f"{opening} ", *parts[1:], "" if opening.endswith(":") else ".")
