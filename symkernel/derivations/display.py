"""Problems and verdicts as mathematics, for notebooks."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from symkernel.derivations.statements import data_chains, notation_for, printed_names, with_names, written_hypotheses
from symkernel.derivations.workings import conjuncts
from symkernel.errors import InputError
from symkernel.language.parser import parse
from symkernel.language.tree import Node
from symkernel.problems.goal import Goal
from symkernel.problems.problem import Problem
from symkernel.problems.witnesses import read_witness
from symkernel.typeset.document import Document, in_words, is_rounded
from symkernel.typeset.writers import as_display
from symkernel.verbs.verdict import Verdict

_LONGEST_VALUE = 2_000


def problem_math(problem: Problem) -> str:
    """One `$$` display, which KaTeX and MathJax both take."""
    document = Document("", notation=notation_for(None, problem))
    document.show(*data_chains(problem), *problem.assume)
    return as_display(document)


def verdict_document(verdict: Verdict, goal: Goal, problem: Problem) -> Document:
    document = Document("", notation=notation_for(goal, problem))
    document.say(f"{verdict.reason}.", lead=f"holds (scope: {verdict.scope}):" if verdict else f"{verdict.status}:")
    document.show(*conjuncts(with_names(goal.claim.statement, printed_names(goal, problem))))
    if hypotheses := written_hypotheses(verdict.hypotheses, goal, problem):
        document.say("Hypotheses: ", *in_words([[hypothesis] for hypothesis in hypotheses]), ".")
    if verdict.witness:
        document.say("Counterexample:")
        document.show(*data_chains(read_witness(verdict.witness)[1]))
        _write_evidence(document, verdict.evidence)
    for note in verdict.notes:
        document.say(note)
    return document


def _value(text: str) -> Node | None:
    """A value of the evidence, unless it is too long or outside the claim language."""
    if not 0 < len(text) < _LONGEST_VALUE or "CRootOf" in text:
        return None
    if text.startswith("~"):
        return Node("decimal", (), text[1:])
    try:
        return parse(text)
    except InputError:
        return None


def _write_evidence(document: Document, evidence: Mapping[str, Any]) -> None:
    left, right, difference, form = (_value(evidence.get(key) or "") for key in ("left", "right", "difference", "form"))
    if left and right:
        document.say("The left side is ", *_about(left), " and the right side is ", *_about(right), ".")
    if difference:
        document.say("In general, the left side minus the right is ", difference, ".")
    if form:
        key = "points" if "points" in evidence else "rows"
        places, vector = _nested(evidence[key]), _nested(evidence["vector"])
        document.say(f"On the {key} ", places, ", the quadratic form of ", vector, " is ", *_about(form), ".")


def _about(value: Node) -> list[str | Node]:
    return ["about ", value] if is_rounded(value) else [value]


def _nested(texts: str | list[Any]) -> Node:
    return parse(texts) if isinstance(texts, str) else Node("list", list(map(_nested, texts)))
