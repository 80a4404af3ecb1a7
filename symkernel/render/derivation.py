"""`derive`: a verdict with its workings, as a document."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from symkernel.claims import checking
from symkernel.claims.deciding import evaluator_for
from symkernel.claims.evaluation import setting_of
from symkernel.claims.goal import Goal, prepare
from symkernel.claims.problem import Problem
from symkernel.claims.showing import admissible, is_small
from symkernel.claims.theorem import Theorem
from symkernel.claims.verdict import Verdict
from symkernel.claims.witnesses import read_witness
from symkernel.errors import UndecidedError, UndefinedError
from symkernel.exact.budget import OutOfTimeError, bounded
from symkernel.exact.constants import at_rising_precision
from symkernel.exact.exploration import GenericCase
from symkernel.exact.quotient import Quotient
from symkernel.render.document import Block, Chain, Display, Document, Heading, Paragraph, Table, equation
from symkernel.render.notation import Notation
from symkernel.render.statements import data_chains, notation_for, write_statement
from symkernel.render.workings import Workings
from symkernel.spaces.trees import scalar_tree
from symkernel.syntax.parser import parse
from symkernel.syntax.tree import Node, name, number


def title_of(goal: Goal) -> str:
    return (
        goal.claim.name.replace("_", " ").capitalize() if isinstance(goal.claim, Theorem) else "A claim, worked through"
    )


def derive(
    goal: Goal, problem: Problem, *, notation: Mapping[str, str] | None, data: str | None, seconds: float | None
) -> tuple[Verdict, Document]:
    """The verdict of `check`, and its workings. Raises UndecidedError if the time runs out."""
    Notation(notation)  # refuses bad notation before any long work
    return bounded(partial(_derived, goal, problem, notation, data), seconds)


def _derived(
    goal: Goal, problem: Problem, notation: Mapping[str, str] | None, data: str | None
) -> tuple[Verdict, Document]:
    verdict = checking.check(goal, problem)
    return verdict, derivation(goal, problem, verdict, notation=notation, data=data)


def derivation(
    goal: Goal,
    problem: Problem,
    verdict: Verdict,
    *,
    notation: Mapping[str, str] | None = None,
    data: str | None = None,
) -> Document:
    """A refuted claim is worked on its witness. `data` describes the table that the problem came from."""
    document = Document(title_of(goal), notation=notation_for(goal, problem, notation))
    write_statement(document, goal, problem)
    if verdict.status == "refuted":
        claim, problem = read_witness(verdict.witness)
        goal = prepare(claim, problem)
        document.notation = notation_for(goal, problem, notation)
    document.blocks.append(Heading("A counterexample" if verdict.status == "refuted" else "On this data"))
    document.say(f"The data are from {data}." if data else "Take")
    document.show(*data_chains(problem))
    if verdict.status in ("holds", "refuted"):
        _work(document, goal, problem, verdict.status == "holds")
    write_conclusion(document, verdict)
    return document


def _work(document: Document, goal: Goal, problem: Problem, is_true: bool) -> None:
    setting = setting_of(problem, goal.dimension)

    def write() -> Document:
        draft = replace(document, blocks=[])
        evaluator = evaluator_for(goal.conclusion, goal, setting)
        workings = Workings(evaluator, draft, goal.macros.values())
        if open_functions := [
            k
            for k, kind in goal.given.items()
            if kind == "function" and k not in goal.fixed and k in evaluator.constants
        ]:
            with workings.optional():
                chains = [workings.ledger.chain(name(label)) for label in open_functions]
                draft.say("With free coefficients, every function of the space is of the form")
                draft.show(*chains)
        workings.statement(goal.conclusion, is_true)
        return draft

    try:
        if goal.is_closed(problem) and not is_small(setting, most_rational=10**9):
            draft = at_rising_precision(write)
            draft.say("Every digit shown is certified.")
        else:
            with GenericCase(admissible(goal, setting)[0] if not goal.is_closed(problem) else [[]]) as case:
                draft = write()
                conditions = [c for c in case.conditions() if "#" not in min(c.ring.symbols)]
            if conditions:
                draft.say(
                    "These workings take the following not to vanish. The verdict also covers the values where they do."
                )
                draft.show(
                    *(
                        Node("compare", [scalar_tree(Quotient(c.ring, c.polynomial)), number(0)], ("!=",))
                        for c in conditions
                    )
                )
    except OutOfTimeError:
        raise
    except (UndecidedError, UndefinedError) as error:
        document.say(f"The workings cannot be written out: {error}.")
        return
    document.blocks += [_as_written(block, goal) for block in draft.blocks]


def _as_written(block: Block, goal: Goal) -> Block:
    """With the claim's macros by their names. A chain that works one out starts from its name."""
    if isinstance(block, Paragraph):
        return block._replace(parts=[part if isinstance(part, str) else goal.as_written(part) for part in block.parts])
    if isinstance(block, Table):
        return block._replace(header=list(map(goal.as_written, block.header)))
    if not isinstance(block, Display):
        return block
    return Display(
        [
            Chain(goal.as_written(start), [s._replace(node=goal.as_written(s.node)) for s in steps])
            for start, steps in block.chains
        ]
    )


def write_negative_form(document: Document, evidence: Mapping[str, Any]) -> None:
    if "vector" in evidence:
        where = "points" if "points" in evidence else "rows"
        lists = [parse(str(evidence[key]).replace("'", "")) for key in (where, "vector")]
        form = Node("product", [parse("v.T"), name("G"), name("v")], ("*", "@", "@"))
        exact = evidence.get("form") and not evidence["form"].startswith("~")
        document.say(f"On the {where} ", lists[0], " the Gram matrix has a negative quadratic form:")
        document.show(
            equation(name("v"), lists[1]),
            Node("compare", [form, *([parse(evidence["form"])] if exact else []), number(0)], ("==", "<")[not exact :]),
        )


def write_conclusion(document: Document, verdict: Verdict) -> None:
    write_negative_form(document, verdict.evidence)
    words = {
        "holds": f"The claim holds {verdict.reason}.",
        "refuted": "The hypotheses are met and the claim fails, so it is false.",
        "inapplicable": f"The claim does not apply: {verdict.reason}.",
        "undecided": f"The claim is undecided: {verdict.reason}.",
    }
    document.say(words[verdict.status], *(f" {note}" for note in verdict.notes if "**" not in note), lead="Verdict.")
