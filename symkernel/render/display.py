"""Problems and verdicts as mathematics, for notebooks."""

from __future__ import annotations

from symkernel.claims.goal import Goal
from symkernel.claims.problem import Problem
from symkernel.claims.verdict import Verdict
from symkernel.claims.witnesses import read_witness
from symkernel.render.derivation import write_negative_form
from symkernel.render.document import Document, equation
from symkernel.render.statements import data_chains, notation_for
from symkernel.render.workings import conjuncts
from symkernel.render.writers import as_markdown
from symkernel.syntax.parser import parse
from symkernel.syntax.tree import Node

_LONGEST_VALUE = 2_000


def problem_math(problem: Problem) -> str:
    document = Document("", notation=notation_for(None, problem))
    document.show(*data_chains(problem), *problem.assume)
    return as_markdown(document).strip()


def verdict_document(verdict: Verdict, goal: Goal, problem: Problem) -> Document:
    document = Document("", notation=notation_for(goal, problem))
    document.say(f"{verdict.reason}.", lead=f"holds (scope: {verdict.scope}):" if verdict else f"{verdict.status}:")
    document.show(*conjuncts(goal.claim.statement))
    if goal.hypotheses:
        document.say("Hypotheses:", *(part for h in goal.hypotheses for part in (" ", parse(h.text), ";")))
    if verdict.witness:
        document.say("Counterexample:")
        document.show(*data_chains(read_witness(verdict.witness)[1]))
        evidence = verdict.evidence
        texts = [evidence.get(side, "") for side in ("left", "right")]
        if all(0 < len(text) < _LONGEST_VALUE and "CRootOf" not in text for text in texts):
            left, right = (Node("decimal", (), text[1:]) if text[0] == "~" else parse(text) for text in texts)
            document.say("The left side is ", left, " and the right side is ", right, ".")
        if "difference" in evidence and "[" not in evidence["difference"]:
            document.show(equation(parse("left - right"), parse(evidence["difference"])))
        write_negative_form(document, evidence)
    for note in verdict.notes:
        document.say(note)
    return document
