"""A proofread paper as `file:line:` lines, which editors understand."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence

from symkernel.proofreading.results import FAULTS, Result, with_shared_hypotheses
from symkernel.proofreading.steps import Step
from symkernel.typeset.escaping import printable
from symkernel.typeset.text import evidence_lines, shortened

# The word that has the value of each of these keys of a problem.
_WORDS = {"ridge": "a", "outcomes": "Y", "gram": "G", "target": "f"}


def result_text(result: Result, remarks: Sequence[str] = ()) -> str:
    """The faults come first, and the counts last."""
    lines = [line for status in FAULTS for step in result.with_status(status) for line in step_lines(step)]
    for shared, steps in with_shared_hypotheses(result.with_status("holds", "definition")):
        if shared:
            lines.append(f"From {steps[0].reading.place} to {_end(steps)}, each proof assumes: {'; '.join(shared)}")
        lines += [line for step in steps for line in step_lines(step, shared)]
    return "\n".join(map(printable, [*lines, *result.notes, *remarks, result.summary]))


def _end(steps: Sequence[Step]) -> str:
    return f"line {steps[-1].line}" if steps[-1].file == steps[0].file else str(steps[-1].reading.place)


def step_lines(step: Step, shared: Sequence[str] = ()) -> list[str]:
    """The `shared` hypotheses have been said already."""
    head = step.reason if step.status == "unread" else step.claim
    return [f"{step.reading.place}: {step.status}: {head}", *(f"  {line}" for line in _details(step, shared))]


def _details(step: Step, shared: Sequence[str]) -> Iterator[str]:
    if step.status == "unread":
        yield from _listed("Written", [shortened(step.source)])
        yield from _listed("Read as", [step.claim])
    elif step.status == "refuted" and step.witness:
        yield from _counterexample(step)
    elif step.status in ("refuted", "undecided") or is_narrow(step):
        yield sentence(step.reason)
    for label, texts in assumptions(step, shared):
        yield from _listed(label, texts)
    yield from _listed("Met by", _equations(step.instance, step))
    yield from _listed("Rests on", step.rests_on)
    for repair in step.repairs:
        claim, where = repair.claim if repair.claim != step.claim else "it", " and ".join(repair.conditions)
        yield f"Repair: {repair.change}. Then {claim} holds{where and f' where {where}'}."
    if step.status == "unread" and step.advice:
        yield f"In the problem file: {step.advice}"
    else:
        yield from step.advice.splitlines()


def _counterexample(step: Step) -> Iterator[str]:
    yield from _listed("Witness", [*_equations(step.values, step), *_equations(step.at, step)])
    if step.left and step.right:
        yield from (f"left:  {shortened(step.left)}", f"right: {shortened(step.right)}")
    evidence = step.verdict.evidence if step.verdict is not None else {}
    yield from evidence_lines(
        {key: evidence[key] for key in ("points", "rows", "vector", "form") if key in evidence}, shortened
    )
    yield from _listed("Left minus right", [shortened(step.difference)])


def assumptions(step: Step, shared: Sequence[str] = ()) -> list[tuple[str, Sequence[str]]]:
    """Each kind of thing that the step's verdict assumed, after its label."""
    kinds = [
        ("Hypotheses", [text for text in step.hypotheses if text not in shared]),
        ("The display supposes", step.premises),
        ("Defined where", step.conditions),
    ]
    return [(label, texts) for label, texts in kinds if texts]


def is_narrow(step: Step) -> bool:
    """Whether it holds with less than a general proof, as on the problem's own data."""
    return step.status == "holds" and step.verdict is not None and step.verdict.scope != "all" and bool(step.reason)


def sentence(reason: str) -> str:
    """A reason may start with a letter of the paper, so its case stays."""
    return reason if reason.endswith((".", "?")) else f"{reason}."


def _equations(values: Mapping[str, str], step: Step) -> list[str]:
    """Each value under the paper's own spelling, where it has one."""
    spellings = step.reading.spellings
    spelt = {spellings.get(name) or spellings.get(_WORDS.get(name, ""), name): value for name, value in values.items()}
    return [f"{name} = {shortened(value)}" for name, value in spelt.items()]


def _listed(label: str, texts: Iterable[str]) -> list[str]:
    joined = "; ".join(texts)
    return [f"{label}: {joined}"] if joined else []
