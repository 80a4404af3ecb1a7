"""Verdicts and values as plain text."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from symkernel.errors import abridged
from symkernel.problems.problem_files import as_toml
from symkernel.verbs.verdict import Verdict

_WIDTH = 200
Shorten = Callable[[str], str]


def shortened(text: str) -> str:
    return text if len(text) <= _WIDTH else f"{abridged(text, _WIDTH - 60)}  [{len(text):,} characters]"


def verdict_text(verdict: Verdict, shorten: Shorten = shortened) -> str:
    """The status and its scope come first."""
    status = f"holds (scope: {verdict.scope})" if verdict else verdict.status
    lines = [shorten(_sentence(verdict.reason))]
    lines += evidence_lines(verdict.evidence, shorten)
    if verdict.hypotheses:
        lines.append("Hypotheses: " + "; ".join(verdict.hypotheses))
    if verdict.rests_on:
        lines.append("Rests on: " + ", ".join(verdict.rests_on))
    lines += verdict.notes
    if verdict.witness:
        lines += [
            "Witness, as a problem file:",
            *(f"  {shorten(line)}" for line in as_toml(verdict.witness).splitlines()),
        ]
    return "\n".join([f"{status}: {shorten(verdict.claim)}", *(f"  {line}" for line in lines)])


def _sentence(reason: str) -> str:
    """A reason starts with a word of ours, and never with a name from the claim, whose case would have to stay."""
    return f"{reason[0].upper()}{reason[1:]}."


def evidence_lines(evidence: Mapping[str, Any], shorten: Shorten) -> Iterator[str]:
    if "comparison" in evidence:
        place = "".join(f" at {label} = {value}" for label, value in evidence.get("at", {}).items())
        yield f"{shorten(evidence['comparison'])} is {str(evidence['answer']).lower()}{place}."
        yield from (f"  {side + ':':6} {shorten(evidence[side])}" for side in ("left", "right") if side in evidence)
    yield from evidence.get("reasons", ())
    if "theorems" in evidence:
        yield "Theorems used: " + "; ".join(f"{own['name']} ({own['source']})" for own in evidence["theorems"]) + "."
    if "open_step" in evidence:
        yield f"The goal that stayed open: {shorten(evidence['open_step'])}"
    if "difference" in evidence:
        yield f"Left minus right, with the symbols kept: {shorten(evidence['difference'])}"
    for key in ("points", "rows"):
        if key in evidence:
            start = f"On the {key} {shorten(_listed(evidence[key]))}"
            if "vector" not in evidence:
                yield f"{start} the matrix is not symmetric."
            else:
                form = f"= {evidence['form']}" if evidence.get("form") else "< 0"
                matrix = "G" if key == "points" else "(the matrix)"
                yield f"{start}, v = {shorten(_listed(evidence['vector']))} gives v.T @ {matrix} @ v {shorten(form)}."


def _listed(value: Any) -> str:
    return f"[{', '.join(map(_listed, value))}]" if isinstance(value, list) else str(value)


def value_text(label: str, exact: str | None, decimal: str | None, conditions: Sequence[str], shorten: Shorten) -> str:
    if exact is None:
        lines = [f"{label} ≈ {shorten(decimal or '')}  (every digit certified)"]
    else:
        lines = [f"{label} = {shorten(exact)}"]
        if decimal is not None and "[" not in decimal and not (exact.lstrip("-").isdigit() and len(exact) < 16):
            lines.append(f"  ≈ {decimal}")
    return "\n".join([*lines, *([f"  where {shorten(' and '.join(conditions))}"] if conditions else [])])
