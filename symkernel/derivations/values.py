"""`derive --show`: the workings of a value, about which nothing is claimed."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial, reduce
from typing import NamedTuple

from flint import fmpq

from symkernel.deadline import OutOfTimeError
from symkernel.derivations.data import data_chains
from symkernel.derivations.derivation import write_data
from symkernel.derivations.drafting import drafted, opened, with_standard_terms
from symkernel.derivations.naming import notation_for, other_names
from symkernel.derivations.quantifiers import quantifiers
from symkernel.derivations.rounding import DIGITS, Rounding
from symkernel.derivations.series import derive_each
from symkernel.derivations.shapes import goes_by_name
from symkernel.derivations.shared import Shared
from symkernel.derivations.spellings import demanded, with_spellings
from symkernel.derivations.statements import WrittenClaim, write_meanings
from symkernel.errors import InputError, UndecidedError, UndefinedError
from symkernel.exact.numbers.quotient import Quotient
from symkernel.language.arguments import X, Y, argument, is_argument_name
from symkernel.language.building import applied
from symkernel.language.formulas import Formula
from symkernel.language.substitution import replaced, substitute
from symkernel.language.terms import Term
from symkernel.problems.claim import Claim
from symkernel.problems.entries import about
from symkernel.problems.goal import Goal
from symkernel.problems.preparation import prepare
from symkernel.problems.problem_files import Job
from symkernel.spaces.evaluator import setting_of
from symkernel.spaces.setting import Setting
from symkernel.typeset.document import Block, Chain, Code, Document, Heading, Step, in_words, mapped_blocks
from symkernel.typeset.forms import is_rounded
from symkernel.typeset.notation import Notation
from symkernel.verbs.showing import Shown, show, without_semidefiniteness
from symkernel.verbs.verdict import Verdict
from symkernel.workers.pool import bounded

_LONGEST_TEXT = 400


class WorkedValue(NamedTuple):
    """`obstacle` says why the value was not found, and is empty if it was."""

    text: str
    obstacle: str = ""


def derive_job(
    asked: Sequence[tuple[Claim, Job]], job: Job, *, notation: Mapping[str, str] | None, seconds: float | None
) -> tuple[list[Verdict], list[WorkedValue], Document]:
    """One document for the claims that are `asked`, and then for the values that the job shows."""
    if not job.show:
        verdicts, document = derive_each(asked, notation=notation, seconds=seconds)
        return verdicts, [], document
    # The values are found first, since a bad one should be refused before any long proof.
    values, last = _worked_values(job, notation, seconds)
    if not asked:
        return [], values, last
    verdicts, first = derive_each(asked, notation=notation, seconds=seconds)
    blocks = [*first.blocks, Heading(last.title), *last.blocks]
    return verdicts, values, Document(first.title, blocks, first.notation.joined(last.notation))


def _worked_values(
    job: Job, notation: Mapping[str, str] | None, seconds: float | None
) -> tuple[list[WorkedValue], Document]:
    """Each value has these `seconds`. Raises InputError if an expression has no value."""
    own = dict(notation or {})
    own = demanded({key: value for key, value in job.notation.items() if key not in own}) | own
    with about("show"):
        goals = [prepare(claim, job.problem, others=job.claims + job.show, is_statement=False) for claim in job.show]
    notations = [notation_for(goal, with_spellings(goal, own, job.notation)) for goal in goals]
    title = "Values, worked out" if len(goals) > 1 else "A value, worked out"
    whole = Document(title, notation=reduce(Notation.joined, notations))
    found, shared = [], Shared()
    for goal, its_notation in zip(goals, notations):
        its_notation.require_known(other_names(goal))
        _write_question(whole, goal, job.data, shared)
        obstacle = ""
        try:
            with about("show"):
                blocks = bounded(partial(_workings, goal, its_notation), seconds)
            whole.blocks += shared.new_workings(blocks, its_notation, {goal.conclusion})
        except (UndecidedError, OutOfTimeError) as error:
            obstacle = "time ran out" if isinstance(error, OutOfTimeError) else str(error)
            whole.say(f"The value is undecided: {obstacle}.")
        found.append(WorkedValue(goal.claim.text, obstacle))
    return found, whole


def _write_question(document: Document, goal: Goal, source: str | None, shared: Shared) -> None:
    written = WrittenClaim(goal)
    opening = quantifiers(goal.context, written.read)
    stated = written.hypotheses(own.text for own in goal.hypotheses if own.stated)
    if stated and stated != shared.hypotheses:
        shared.hypotheses = stated
        opening += ["Assume that ", *in_words([[term] for term in stated]), ". "]
    document.say(*opening, "We work out ", written.statement, ".", lead="Example.")
    if definitions := shared.new_definitions(written.definitions()):
        document.say("By definition,")
        document.show(*definitions)
    write_meanings(document, [goal.conclusion], shared)
    if (data := data_chains(goal.problem, goal.claim)) and data != shared.data:
        write_data(document, data, source)
        shared.data = data


def _workings(goal: Goal, notation: Notation) -> list[Block]:
    shown, written = show(goal, setting_of(goal.context), DIGITS), WrittenClaim(goal)
    goal = with_standard_terms(without_semidefiniteness(goal))
    page, setting = Document("", notation=notation), setting_of(goal.context)
    with suppress(UndecidedError, UndefinedError):
        page.blocks = drafted(partial(_draft, notation, goal, setting), goal, setting, is_admissible=True)
    if not page.blocks:
        _write_result(page, goal, shown)
    if shown.conditions:
        page.say(*in_words([[_condition(text, written)] for text in shown.conditions]), ".", lead="Conditions.")
    names: dict[Term, Term] = {
        body: written.macro(name, body) for name, body in goal.macros.items() if goes_by_name(body)
    }
    return mapped_blocks(page.blocks, partial(replaced, values=names))


def _draft(notation: Notation, goal: Goal, setting: Setting) -> Document:
    """It is empty unless the workings reach the value."""
    workings = opened(draft := Document("", notation=notation), goal, setting)
    if workings.work_out(goal.conclusion):
        return draft
    return Document("", notation=notation)


def _write_result(page: Document, goal: Goal, shown: Shown) -> None:
    """For a value that has no workings, such as a kernel, or a formula in pieces."""
    text = shown.exact or shown.decimal or ""
    if type(shown.value) in (fmpq, Quotient):
        value = Rounding(page.notation.has_decimals, page.notation.fractions).term(shown.value)
        inputs = {own: argument(own.name) for own in value.free if is_argument_name(own.name)}
        start = applied(goal.conclusion, X, Y) if goal.conclusion.sort.kind == "kernel" else goal.conclusion
        if start == value:
            page.say("There is nothing to work out.")
        else:
            page.show(Chain(start, [Step("~" if is_rounded(value) else "==", substitute(value, inputs))]))
    elif len(text) <= _LONGEST_TEXT:
        page.say("Its value is ", "about " * (shown.exact is None), Code(text), ".")
    else:
        page.say("Its value is too long to write out.")


def _condition(text: str, written: WrittenClaim) -> str | Term:
    """As mathematics, unless it is a remark in words."""
    try:
        return written.read(Formula.of(text))
    except InputError:
        return Code(text)
