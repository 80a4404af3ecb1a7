"""`derive --show`: the workings of a value, about which nothing is claimed."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from symkernel.deadline import OutOfTimeError
from symkernel.derivations.data import data_chains
from symkernel.derivations.display import value_term
from symkernel.derivations.drafting import drafted, opened, with_standard_terms
from symkernel.derivations.naming import notation_for, other_names
from symkernel.derivations.quantifiers import quantifiers
from symkernel.derivations.rounding import DIGITS
from symkernel.derivations.shapes import goes_by_name
from symkernel.derivations.shared import Shared
from symkernel.derivations.spellings import demanded, with_spellings
from symkernel.derivations.statements import WrittenClaim
from symkernel.errors import InputError, UndecidedError, UndefinedError
from symkernel.language.formulas import Formula
from symkernel.language.substitution import replaced
from symkernel.language.terms import Term
from symkernel.problems.entries import about
from symkernel.problems.goal import Goal
from symkernel.problems.preparation import prepare
from symkernel.problems.problem_files import Job
from symkernel.spaces.evaluator import setting_of
from symkernel.spaces.setting import Setting
from symkernel.typeset.document import Block, Code, Document, in_words, mapped_blocks
from symkernel.typeset.glossary import meanings
from symkernel.typeset.notation import Notation
from symkernel.verbs.showing import Shown, show, without_semidefiniteness
from symkernel.workers.pool import bounded

_LONGEST_TEXT = 400


class WorkedValue(NamedTuple):
    """`obstacle` says why the value was not found, and is empty if it was."""

    text: str
    document: Document
    obstacle: str = ""


def worked_values(
    job: Job, *, notation: Mapping[str, str] | None, seconds: float | None, shared: Shared | None = None
) -> list[WorkedValue]:
    """A page for each expression that the job shows. What an earlier one has said, or has been `shared`, is left out.

    Raises InputError if an expression has no value.
    """
    own = dict(notation or {})
    own = demanded({key: value for key, value in job.notation.items() if key not in own}) | own
    found, shared = [], shared or Shared()
    for claim in job.show:
        with about("show"):
            goal = prepare(claim, job.problem, others=job.claims + job.show, is_statement=False)
        document = Document("A value, worked out", notation=notation_for(goal, with_spellings(goal, own, job.notation)))
        document.notation.require_known(other_names(goal))
        _write_question(document, goal, job.data, shared)
        obstacle = ""
        try:
            with about("show"):
                blocks = bounded(partial(_workings, goal, document.notation), seconds)
            document.blocks += shared.new_workings(blocks, document.notation, ())
        except (UndecidedError, OutOfTimeError) as error:
            obstacle = "time ran out" if isinstance(error, OutOfTimeError) else str(error)
            document.say(f"The value is undecided: {obstacle}.")
        found.append(WorkedValue(claim.text, document, obstacle))
    return found


def _write_question(document: Document, goal: Goal, source: str | None, shared: Shared) -> None:
    written = WrittenClaim(goal)
    opening = quantifiers(goal.context, written.read)
    if stated := written.hypotheses(own.text for own in goal.hypotheses if own.stated):
        opening += ["Assume that ", *in_words([[term] for term in stated]), ". "]
    document.say(*opening, "We work out ", written.statement, ".")
    if definitions := shared.new_definitions(written.definitions()):
        document.say("By definition,")
        document.show(*definitions)
    if words := meanings([goal.conclusion], shared.explained):
        document.say("Here ", *in_words(words), ".")
    shared.explained |= goal.conclusion.words
    if (data := data_chains(goal.problem, goal.claim)) and data != shared.data:
        document.say(f"The data are from {source}." if source else "Take")
        document.show(*data)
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
    if shown.exact is not None and (value := value_term(text, goal)) is not None:
        page.say("Its value is ", value, ".")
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
