"""Problems and verdicts as mathematics, for notebooks."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from symkernel.derivations.data import data_chains
from symkernel.derivations.naming import notation_for
from symkernel.derivations.statements import WrittenClaim
from symkernel.errors import InputError
from symkernel.language.building import conjuncts, list_of
from symkernel.language.elaboration import Elaborator
from symkernel.language.formulas import Formula
from symkernel.language.scope import Scope
from symkernel.language.sizes import AnySizes
from symkernel.language.sorts import MIXED, NUMBER
from symkernel.language.terms import ANY_SIZES, Term, Variable
from symkernel.problems.givens import with_givens
from symkernel.problems.goal import Goal
from symkernel.problems.names import with_needed_parts, words_in
from symkernel.problems.problem import Problem
from symkernel.problems.reading import KERNEL_ALONE
from symkernel.problems.witnesses import read_witness
from symkernel.typeset.document import Document, in_words
from symkernel.typeset.forms import decimal, is_rounded
from symkernel.typeset.writers import as_display
from symkernel.verbs.verdict import Verdict

_LONGEST_VALUE = 2_000


def problem_math(problem: Problem) -> str:
    """One `$$` display, which KaTeX and MathJax both take."""
    document = Document("", notation=notation_for(problem))
    document.show(*data_chains(problem), *_assumptions(problem))
    return as_display(document)


def _assumptions(problem: Problem) -> list[Term]:
    """Those that have a meaning without a claim."""
    uses = {use for text in problem.assume for use in text.uses(problem.let)}
    try:
        context = with_givens(
            with_needed_parts(problem, words_in(problem, uses, problem.given), problem.given), problem.given
        )
    except InputError:
        return []
    reader = Elaborator(Scope(context, macros=problem.let, any_symbol=True), AnySizes(context.sizes), folds_macros=True)
    found = []
    for text in problem.assume:
        with suppress(InputError):
            found.append(reader.term(text))
    return found


def verdict_document(verdict: Verdict, goal: Goal) -> Document:
    document, written = Document("", notation=notation_for(goal)), WrittenClaim(goal)
    document.say(f"{verdict.reason}.", lead=f"holds (scope: {verdict.scope}):" if verdict else f"{verdict.status}:")
    document.show(*conjuncts(written.statement))
    if hypotheses := written.hypotheses(verdict.hypotheses):
        document.say("Hypotheses: ", *in_words([[hypothesis] for hypothesis in hypotheses]), ".")
    if verdict.witness:
        if chains := data_chains(read_witness(verdict.witness)[1]):
            document.say("Counterexample:")
            document.show(*chains)
        write_evidence(document, verdict.evidence, goal)
    for note in verdict.notes:
        document.say(note)
    return document


def value_term(text: str | list[Any], goal: Goal) -> Term | None:
    """A value of the evidence, unless it is too long or outside the claim language."""
    if isinstance(text, list):
        items = [value_term(item, goal) for item in text]
        return None if None in items else list_of(list(filter(None, items)))
    if not 0 < len(text) < _LONGEST_VALUE:
        return None
    if text.startswith("~"):
        return decimal(text[1:])
    # A given is written by its coefficients, such as g[1].
    names = {name: Variable(name, MIXED if own.sort != NUMBER else NUMBER) for name, own in goal.context.named.items()}
    reader = Elaborator(Scope(KERNEL_ALONE, terms=names, any_symbol=True), ANY_SIZES)
    try:
        return reader.term(Formula.of(text))
    except InputError:
        return None


def write_evidence(document: Document, evidence: Mapping[str, Any], goal: Goal) -> None:
    key = "points" if "points" in evidence else "rows"
    left, right, difference, form, places, vector = (
        value_term(evidence.get(own) or "", goal) for own in ("left", "right", "difference", "form", key, "vector")
    )
    if left and right:
        document.say("The left side is ", *_about(left), " and the right side is ", *_about(right), ".")
    if difference:
        document.say("In general, the left side minus the right is ", difference, ".")
    if form and places and vector:
        document.say(f"On the {key} ", places, ", the quadratic form of ", vector, " is ", *_about(form), ".")


def _about(value: Term) -> list[str | Term]:
    return ["about ", value] if is_rounded(value) else [value]
