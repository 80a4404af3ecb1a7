"""`derive`: a verdict with its workings, as a document."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

from symkernel.deadline import OutOfTimeError, deadline
from symkernel.derivations.data import data_chains
from symkernel.derivations.generality import more_general, time_for_a_proof, with_what_is_needed
from symkernel.derivations.ledger import Ledger
from symkernel.derivations.naming import notation_for
from symkernel.derivations.shapes import goes_by_name, standardised
from symkernel.derivations.spellings import demanded, with_spellings
from symkernel.derivations.statements import WrittenClaim, write_statement
from symkernel.derivations.workings import Workings
from symkernel.errors import InputError, LimitError, UndecidedError, UndefinedError
from symkernel.exact.deciding.exploration import GenericCase
from symkernel.exact.deciding.signs import at_rising_precision
from symkernel.exact.numbers.quotient import Quotient
from symkernel.language.building import number, related
from symkernel.language.context import KERNEL
from symkernel.language.substitution import replaced
from symkernel.language.terms import Term, Variable
from symkernel.language.text import text_of
from symkernel.problems.claim import Claim
from symkernel.problems.goal import Goal
from symkernel.problems.outcomes import evaluator_for
from symkernel.problems.preparation import prepare
from symkernel.problems.problem import Problem
from symkernel.problems.problem_files import Job
from symkernel.problems.theorem import Theorem
from symkernel.problems.witnesses import read_witness
from symkernel.provers.record import Proof
from symkernel.searching.space import SearchSpace
from symkernel.spaces.evaluator import setting_of
from symkernel.spaces.formulas import scalar_term
from symkernel.spaces.setting import Setting
from symkernel.typeset.document import (
    Block,
    Document,
    Heading,
    in_words,
    mapped_blocks,
)
from symkernel.typeset.notation import Notation
from symkernel.verbs import fallback, shares
from symkernel.verbs.proving import prove
from symkernel.verbs.showing import admissible, is_small
from symkernel.verbs.verdict import Verdict, verdict_on
from symkernel.workers.pool import bounded

_ANY_SIZE = 10**9


def title_of(goal: Goal, *, is_proved: bool = False) -> str:
    if isinstance(goal.claim, Theorem):
        return goal.claim.name.replace("_", " ").capitalize()
    return "A claim and its proof" if is_proved else "A claim, worked through"


def derive(
    claim: Claim, job: Job, *, notation: Mapping[str, str] | None, seconds: float | None, earlier: Sequence[Proof] = ()
) -> tuple[Verdict, Document]:
    """The verdict of `check` with its workings, or of `prove` with its proof if the problem leaves something open.

    A proof may cite the `earlier` ones. Raises UndecidedError if the time runs out.
    """
    own = dict(notation or {})
    own = demanded({key: value for key, value in job.notation.items() if key not in own}) | own
    Notation(own)  # refuses bad notation before any long work
    space = SearchSpace(claim, job.problem, job.claims + job.show)
    own = with_spellings(space.goal, own, job.notation)
    if space.varies_data and not space.hunts_points and not _can_be_checked(space):
        work = partial(_in_general, space, job.size, own, job.data, earlier)
    else:
        work = partial(_on_data, prepare(claim, space.problem, others=space.others), own, job.data)
    try:
        return bounded(work, seconds)
    except OutOfTimeError:
        raise UndecidedError("time ran out. Allow more with seconds") from None


def _can_be_checked(space: SearchSpace) -> bool:
    """Whether the kernel is fixed and the claim needs none of the open parts, as `variance` needs no outcomes."""
    if not space.problem.sources:
        return False
    try:
        prepare(space.claim, space.problem, others=space.others)
    except InputError:
        return False
    return True


def _in_general(
    space: SearchSpace, size: int | None, notation: Mapping[str, str], data: str | None, earlier: Sequence[Proof]
) -> tuple[Verdict, Document]:
    claim, goal, problem = space.claim, space.goal, space.problem
    with time_for_a_proof():
        verdict = prove(claim, problem, others=space.others, size=size, earlier=earlier)
    if verdict.status == "refuted":
        return verdict, derivation(goal, verdict, notation=notation)
    is_bare = isinstance(claim, Theorem) and problem == Problem({KERNEL: claim.kernel} if claim.kernel else {})
    if isinstance(claim, Theorem) and is_bare and not (verdict or claim.dropped) and size is None:
        return _on_its_example(claim, goal, notation, verdict.reason)
    proof = verdict.proof
    if proof is not None:
        goal, proof = more_general(space, proof, earlier) or (goal, proof)
        goal = with_what_is_needed(goal, proof)
    document = Document(title_of(goal, is_proved=proof is not None), notation=notation_for(goal, notation))
    write_statement(document, written := WrittenClaim(goal))
    if fixed := data_chains(problem, claim):
        document.say(f"These are fixed, with the data from {data}:" if data else "These are fixed:")
        document.show(*fixed)
    if proof is not None:
        _write_proof(document, proof, written)
    write_conclusion(document, verdict)
    return verdict, document


def _on_its_example(theorem: Theorem, goal: Goal, notation: Mapping[str, str], reason: str) -> tuple[Verdict, Document]:
    """For a theorem that has no general proof. An example can refute it, but an example that holds proves nothing."""
    on_example, document = _on_data(prepare(theorem, theorem.example_problem), notation, None)
    if on_example.status == "refuted":
        return on_example, document
    document.say("No proof was found for all data, so the claim itself is undecided.", lead="In general.")
    note = f"On the theorem's own example, which is worked instead, the verdict is {on_example.status}."
    return verdict_on(goal, "undecided", reason, notes=(note,)), document


def _on_data(goal: Goal, notation: Mapping[str, str] | None, data: str | None) -> tuple[Verdict, Document]:
    verdict = fallback.check(goal)
    return verdict, derivation(goal, verdict, notation=notation, data=data)


def derivation(
    goal: Goal,
    verdict: Verdict,
    *,
    notation: Mapping[str, str] | None = None,
    data: str | None = None,
) -> Document:
    """A refuted claim is worked on its witness. `data` describes the table that the problem came from."""
    document = Document(title_of(goal), notation=notation_for(goal, notation))
    write_statement(document, written := WrittenClaim(goal))
    if verdict.status == "refuted":
        goal = prepare(*read_witness(verdict.witness))
        document.notation = notation_for(goal, notation)
    fixed = data_chains(goal.problem, goal.claim)
    heading = "A counterexample" if verdict.status == "refuted" else "On this data"
    document.blocks.append(Heading(heading if fixed else "Workings"))
    if fixed:
        document.say(f"The data are from {data}." if data else "Take")
        document.show(*fixed)
    goal = _with_standard_terms(goal)
    try:
        # Where the verdict needed a proof, the same numbers may be too slow to work out here.
        with deadline(None) if verdict.proof is None else shares.WORKINGS_BESIDE_A_PROOF():
            blocks = _workings(document.notation, goal, verdict)
        names: dict[Term, Term] = {
            body: written.macro(name, body) for name, body in goal.macros.items() if goes_by_name(body)
        }
        document.blocks += mapped_blocks(blocks, partial(replaced, values=names))
    except (OutOfTimeError, LimitError):
        if verdict.proof is None:
            raise
        document.say("The workings on this data are too long to write out.")
    except (UndecidedError, UndefinedError) as error:
        if verdict.status in ("holds", "refuted"):  # any other verdict gives the cause itself
            document.say(f"The workings cannot be written out: {error}.")
    if verdict.proof is not None:
        _write_proof(document, verdict.proof, written)
    write_conclusion(document, verdict, [*map(Variable, goal.open_symbols), *goal.open_givens])
    return document


def _with_standard_terms(goal: Goal) -> Goal:
    """The same goal, in which each use of a macro is equal to the macro's expansion."""
    macros = {name: standardised(body) for name, body in goal.macros.items()}
    goal = replace(goal, conclusion=standardised(goal.conclusion), macros=macros)
    return goal.assuming([own._replace(term=standardised(own.term)) for own in goal.hypotheses])


def _workings(notation: Notation, goal: Goal, verdict: Verdict) -> list[Block]:
    setting = setting_of(goal.context)
    write = partial(_draft, notation, goal, setting, verdict)
    is_closed, is_decided = goal.is_closed, verdict.status in ("holds", "refuted")
    if is_closed and not is_small(setting, most_rational=_ANY_SIZE):
        draft = at_rising_precision(write)
        draft.say("The decimals are rounded, and every digit shown is certified.")
        return draft.blocks
    with GenericCase(admissible(goal, setting)[0] if is_decided and not is_closed else [[]]) as case:
        draft = write()
        conditions = [Quotient(condition.ring, condition.polynomial) for condition in case.conditions()]
    if conditions and draft.blocks:
        nonzero = in_words([[related(scalar_term(condition), "!=", number(0))] for condition in conditions])
        draft.say("These workings assume that ", *nonzero, ". The verdict also covers the other values.")
    return draft.blocks


def _draft(notation: Notation, goal: Goal, setting: Setting, verdict: Verdict) -> Document:
    draft = Document("", notation=notation)
    if verdict.status == "inapplicable":
        _write_failed_hypothesis(draft, goal, setting)
        return draft
    if verdict.status == "undecided" and not _are_met(goal, setting):
        return draft
    evaluator = evaluator_for(goal.conclusion, goal, setting)
    workings = Workings(evaluator, draft, goal.macros.values())
    for declaration in goal.context.declarations.values():
        if declaration.space is not None:
            workings.prepare_for(declaration.space)
    givens = [given for given in goal.open_givens if given in goal.conclusion.free]
    functions, others = (
        [own for own in givens if own.sort.kind in kinds] for kinds in (["function"], ["matrix", "list"])
    )
    space = "its space" if any(goal.context.declarations[own].space for own in functions) else "the space"
    _write_general(workings, others, "Write the entries as symbols:")
    _write_general(workings, functions, f"With free coefficients, every function of {space} is of the form")
    workings.statement(goal.conclusion, {"holds": True, "refuted": False}.get(verdict.status))
    return draft


def _write_general(workings: Workings, givens: Sequence[Variable], words: str) -> None:
    with workings.optional():
        if chains := list(map(workings.ledger.chain, givens)):
            workings.document.say(words)
            workings.show(*chains)


def _are_met(goal: Goal, setting: Setting) -> bool:
    return all(Ledger(evaluator_for(h.term, goal, setting)).truth(h.term) for h in goal.hypotheses)


def _write_failed_hypothesis(draft: Document, goal: Goal, setting: Setting) -> None:
    for hypothesis in goal.hypotheses:
        workings = Workings(evaluator_for(hypothesis.term, goal, setting), draft, goal.macros.values())
        if workings.ledger.truth(hypothesis.term) is False:
            workings.statement(hypothesis.term, False)
            return


def _write_proof(document: Document, proof: Proof, written: WrittenClaim) -> None:
    """Most pages have no proof, and need not import the prover."""
    from symkernel.derivations.proofs.page import write_proof

    write_proof(document, proof, written)


def write_conclusion(document: Document, verdict: Verdict, varied: Sequence[Variable] = ()) -> None:
    """`varied` are the symbols and givens that a claim holds for every value of."""
    parts: list[str | Term]
    if verdict.status == "holds" and varied:
        symbols = in_words([[variable] for variable in sorted(varied, key=text_of)])
        parts = ["The claim holds on this data, for every admissible ", *symbols, "."]
    elif verdict.status == "holds":
        parts = [f"The claim holds {verdict.reason}."]
    elif verdict.status == "refuted":
        parts = ["The hypotheses are met and the claim fails" if verdict.hypotheses else "The claim fails here"]
        parts.append(", so it is false.")
    elif verdict.status == "inapplicable":
        parts = [f"The claim does not apply: {verdict.reason}."]
    else:
        parts = [f"The claim is undecided: {verdict.reason}."]
    if verdict.status == "holds" and verdict.proof is None and "z3" in verdict.rests_on:
        parts.append(" Part of that was checked only by z3.")
    # A note that quotes a power in Python's syntax is for the screen.
    notes = [f" {note}" for note in verdict.notes if "**" not in note]
    document.say(*parts, *notes, lead="Verdict.")
