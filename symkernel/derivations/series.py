"""`derive`: one claim or several as one document, which says what they share once."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import partial, reduce

from symkernel.counting import counted
from symkernel.deadline import OutOfTimeError, deadline, seconds_left
from symkernel.derivations.derivation import data_of, page, write_data
from symkernel.derivations.quantifiers import quantifiers
from symkernel.derivations.shared import Shared
from symkernel.derivations.statements import WrittenClaim, assumed, stated_hypotheses, statement_name, write_meanings
from symkernel.derivations.subjects import Subject, planned
from symkernel.errors import UndecidedError
from symkernel.problems.claim import Claim
from symkernel.problems.problem_files import Job
from symkernel.provers.record import Proof
from symkernel.typeset.document import Document, Heading, run_in
from symkernel.typeset.notation import Notation
from symkernel.verbs.verdict import Verdict, certified_in
from symkernel.workers.pool import bounded

Plan = Callable[[Sequence[Proof]], Subject]


def derive_all(
    claims: Sequence[Claim], job: Job, *, notation: Mapping[str, str] | None, seconds: float | None
) -> tuple[list[Verdict], Document]:
    """As `derive_each`, for claims about one problem."""
    return derive_each([(claim, job) for claim in claims], notation=notation, seconds=seconds)


def derive_each(
    asked: Sequence[tuple[Claim, Job]], *, notation: Mapping[str, str] | None, seconds: float | None
) -> tuple[list[Verdict], Document]:
    """The verdict of `check` with its workings, or of `prove` with its proof if the problem leaves something open.

    Each claim has these `seconds`, and its proof may cite the earlier ones. Raises UndecidedError if time runs out.
    """
    plans = [planned(claim, job, notation) for claim, job in asked]
    try:
        # One process does it all, since a later proof cites the very facts of an earlier one.
        return bounded(partial(_derived, plans, seconds), seconds and seconds * len(plans))
    except OutOfTimeError:
        raise UndecidedError("time ran out. Allow more with seconds") from None


def _derived(plans: Sequence[Plan], seconds: float | None) -> tuple[list[Verdict], Document]:
    subjects, left = list[Subject](), list[float | None]()
    for plan in counted(plans, "claims"):
        with deadline(seconds):
            subjects.append(plan(certified_in(own.verdict for own in subjects)))
            left.append(seconds and seconds_left())
    shared, is_alone = Shared(), len(subjects) == 1
    whole, pages = Document("") if is_alone else _setting(subjects, shared), []
    for place, (subject, time) in enumerate(zip(subjects, left), start=1):
        shared.number = None if is_alone else place
        for lemma in subject.lemmas:
            _name(shared, lemma, _in_a_sentence(lemma.goal.claim.text))
        with deadline(time):
            pages.append(own := page(subject, shared))
        whole.blocks += [Heading(own.title, is_title=True), *own.blocks]
        for proof in certified_in([subject.verdict]):
            _name(shared, proof, statement_name(subject.goal.claim, place))
    whole.notation = reduce(Notation.joined, (own.notation for own in pages))
    verdicts = [own.verdict if own.in_general is None else own.in_general for own in subjects]
    return verdicts, pages[0] if is_alone else whole


def _in_a_sentence(label: str) -> str:
    return f"the {label.replace('_', ' ')}"


def _name(shared: Shared, proof: Proof, name: str) -> None:
    shared.names |= {goal.purpose: name for goal in proof.found.reading.goals if goal.role == "claim"}


def _setting(subjects: Sequence[Subject], shared: Shared) -> Document:
    """The givens, hypotheses, data and notation of all the claims, which are `shared` from now on."""
    document, claims = Document(""), [WrittenClaim(own.goal) for own in subjects]
    first, *others = (quantifiers(own.goal.context, own.read) for own in claims)
    shared.quantifiers = first if all(own == first for own in others) else ()
    hypotheses, *rest = map(stated_hypotheses, claims)
    shared.hypotheses = [
        own
        for own in hypotheses
        if all(own in each for each in rest)
        and not any(name.role in ("macro", "bound") or not shared.quantifiers for name in own.free)
    ]
    data = [data_of(own) for own in subjects if own.verdict.status != "refuted"] or list(map(data_of, subjects))
    shared.data = data[0] if all(own == data[0] for own in data) else None
    if opening := [*shared.quantifiers, *assumed(shared.hypotheses)]:
        document.say(*opening, "This applies to every claim below.")
    write_data(document, shared.data or (), subjects[0].data)
    if document.blocks:
        write_meanings(document, [term for own in subjects for term in own.goal.terms], shared)
        document.blocks = run_in([Heading("Setting"), *document.blocks])
    return document
