"""`check` by computing: the verdict on one problem, for every admissible value of its symbols."""

from __future__ import annotations

from contextlib import suppress
from copy import copy
from dataclasses import replace
from functools import partial

from flint import fmpq

from symkernel.deadline import OutOfTimeError
from symkernel.errors import InputError, UndecidedError, UndefinedError, abridged
from symkernel.exact.deciding.feasible import Point
from symkernel.exact.deciding.reliance import reliance
from symkernel.exact.numbers.threads import rare_collections
from symkernel.language.arguments import highest_coordinate
from symkernel.language.context import DOMAIN, INPUT_DIM, KERNEL, KERNELS, OUTCOMES, POINTS, RIDGE
from symkernel.language.definitions import filled
from symkernel.language.sorts import FUNCTION
from symkernel.language.text import text_of
from symkernel.problems.goal import Goal
from symkernel.problems.outcomes import Outcome, closed_outcome, outcomes
from symkernel.problems.preparation import prepare
from symkernel.problems.problem import DEFAULT_RIDGE
from symkernel.problems.theorem import Theorem
from symkernel.problems.witnesses import with_symbols_fixed
from symkernel.spaces.evaluator import setting_of
from symkernel.spaces.givens import is_model_exact
from symkernel.spaces.setting import OpenDimensionError, Setting, formulas_in
from symkernel.verbs.evidence import difference_text, evidence_of, reasons_of
from symkernel.verbs.refuting import place_text, refutation_at, refuted
from symkernel.verbs.showing import show
from symkernel.verbs.verdict import Verdict, verdict_on
from symkernel.workers.pool import bounded

_PIECES_TRIED = 3
_NO_WITNESS = "it may take a function that cannot be written in sections"
_Pieces = list[tuple[Point, Outcome]]


def within(goal: Goal, work: partial[Verdict], seconds: float | None) -> Verdict:
    """The verdict of the work, or `undecided` if the time runs out first."""
    try:
        return bounded(work, seconds)
    except OutOfTimeError:
        return verdict_on(goal, "undecided", "time ran out. Allow more with seconds")


@rare_collections()
def check(goal: Goal, setting: Setting | None = None) -> Verdict:
    """A setting may be passed so that several claims share its work."""
    setting = setting or setting_of(goal.context)
    try:
        with reliance(setting) as trusted:
            verdict = (_check_closed if goal.is_closed else _check_symbolic)(goal, setting)
    except OpenDimensionError:
        # The formulas name a number of inputs. What fails with that many is false, whatever more might do.
        least = goal.least_dimension
        if least > 1 or highest_coordinate(formulas_in(goal.context)):
            problem, context = goal.problem.with_parts({INPUT_DIM: least}), goal.context.with_sizes(input_dim=least)
            if (verdict := check(replace(goal, problem=problem, context=context))).status == "refuted":
                return replace(verdict, reason=f"{verdict.reason}, with input_dim = {least}")
        raise
    # A counterexample to a claim with symbols rests only on the replay of its witness, however it was found.
    if verdict.status != "undecided" and (goal.is_closed or verdict.status != "refuted"):
        verdict = replace(verdict, rests_on=tuple(sorted(trusted)))
    if verdict.status == "undecided" and (simpler := _without_idle_ridge(goal)):
        return check(simpler)
    if isinstance(goal.claim, Theorem) and verdict.status in ("holds", "refuted"):
        notes = [_remark(goal, setting, *remark) for remark in goal.claim.remarks]
        return replace(verdict, notes=(*verdict.notes, *filter(None, notes)))
    return verdict


def _without_idle_ridge(goal: Goal) -> Goal | None:
    """The goal with a number for its only symbol, if that is a ridge which nothing uses. Balls can then decide it."""
    if goal.context[RIDGE] != DEFAULT_RIDGE or goal.open_symbols != [DEFAULT_RIDGE.name] or goal.open_givens:
        return None
    kept = [hypothesis for hypothesis in goal.hypotheses if hypothesis.term != filled("a > 0")]
    terms = [goal.conclusion, *(hypothesis.term for hypothesis in kept)]
    if any(word.needs in (RIDGE.name, OUTCOMES.name) for term in terms for word in term.words):
        return None
    values = {own: value for own, value in goal.context.values.items() if own != DEFAULT_RIDGE}
    context = replace(goal.context, values=values | {RIDGE: fmpq(1)}, hypotheses=tuple(kept))
    return replace(goal, context=context)


def _remark(goal: Goal, setting: Setting, text: str, *wordings: str) -> str | None:
    """A statement with the words for true and for false, or an expression with the words that introduce its value."""
    remark = Theorem("remark", {"statement": text, "meaning": "", "source": "", "example": {}})
    try:
        own = prepare(
            remark, goal.problem, others=[goal.claim], is_statement=len(wordings) > 1, symbols=goal.open_symbols
        )
        if len(wordings) == 1:
            return f"{wordings[0]} {abridged(show(own, setting, 15).exact or 'known only by enclosures', 400)}."
    except (InputError, UndefinedError, UndecidedError):
        return None
    return dict(zip(("holds", "refuted"), wordings)).get(check(own, setting).status)


def where_it_lives(goal: Goal) -> str:
    """A clause on the domain and the number of inputs, where the verdict is about more than the problem's points."""
    problem = goal.problem
    if problem[POINTS] and not goal.context.givens:
        return ""
    domain = f" on the domain {text_of(problem[DOMAIN])}" if DOMAIN in problem else ""
    has_kernel = KERNEL in goal.context or KERNELS in goal.context
    is_inferred = has_kernel and goal.dimension is not None and INPUT_DIM.name not in problem.sizes
    return domain + (f" with input_dim = {goal.dimension}, as the formulas suggest" if is_inferred else "")


def _extent(goal: Goal) -> str:
    if POINTS in goal.context:
        return "on this data" + where_it_lives(goal)
    if goal.context.sources:
        return "for this kernel" + where_it_lives(goal)
    named = goal.context.named
    sizes = [f"{name} = {count}" for name, count in goal.context.sizes.items() if name in named]
    return f"with {', '.join(sizes)}" if sizes else "as it stands"


def _check_closed(goal: Goal, setting: Setting) -> Verdict:
    outcome = closed_outcome(goal, setting)
    if outcome.result == "true":
        return verdict_on(goal, "holds", _extent(goal), evidence=reasons_of(outcome.finding))
    if outcome.result == "false":
        return refuted(goal, outcome, _extent(goal))
    if outcome.result == "excluded":
        reason = f"the hypothesis {outcome.detail} is false here"
        return verdict_on(goal, "inapplicable", reason, evidence=evidence_of(goal, outcome.finding))
    return verdict_on(goal, "inapplicable" if outcome.result == "undefined" else "undecided", outcome.detail)


def _check_symbolic(goal: Goal, setting: Setting) -> Verdict:
    """The verdict of the first confirmed counterexample, or else that of all the pieces together."""
    seen: dict[str, _Pieces] = {}
    try:
        for point, _, outcome in outcomes(goal, setting):
            if outcome.result in ("false", "unknown"):
                confirmed = refutation_at(goal, point)
                if isinstance(confirmed, Verdict):
                    gap = difference_text(outcome.finding)
                    return replace(confirmed, evidence={**confirmed.evidence, **({"difference": gap} if gap else {})})
                if outcome.result == "false":
                    cause = confirmed.detail or _NO_WITNESS
                    outcome = Outcome("unknown", f"it seems to fail, but no witness could be confirmed: {cause}")
            seen.setdefault(outcome.result, []).append((point, outcome))
    except UndecidedError as error:
        seen.setdefault("unknown", []).append(({}, Outcome("unknown", str(error))))
    return _of_all_pieces(goal, setting, seen)


def _of_all_pieces(goal: Goal, setting: Setting, seen: dict[str, _Pieces]) -> Verdict:
    """An undefined term anywhere outweighs a doubt, which outweighs the pieces where the claim is true."""
    decisive = next(filter(seen.__contains__, ("undefined", "unknown", "true")), None)
    if decisive in ("undefined", "true") and not _is_attained(goal, setting, seen[decisive]):
        return verdict_on(goal, "undecided", "it may rest on a function that so small a space does not have")
    if decisive == "undefined":
        point, outcome = seen["undefined"][0]
        is_somewhere = "true" in seen and (place := place_text(goal, point))
        return verdict_on(goal, "inapplicable", f"at {place}, {outcome.detail}" if is_somewhere else outcome.detail)
    if decisive == "unknown":
        return verdict_on(goal, "undecided", seen["unknown"][0][1].detail)
    if decisive is None:
        failed = [outcome for _, outcome in seen["excluded"]]
        last = max(failed, key=lambda outcome: goal.hypotheses.index(outcome.unmet)).detail
        is_alone = len({outcome.unmet for outcome in failed}) == 1
        others = " for every value of the symbols" if is_alone else " wherever those before it are true"
        return verdict_on(goal, "inapplicable", f"nothing meets the hypotheses: {last} is false{others}")
    varied = ", ".join([*goal.open_symbols, *sorted(given.name for given in goal.open_givens)])
    reason = f"{_extent(goal)}, for every admissible {varied}"
    return verdict_on(goal, "holds", reason, evidence=reasons_of(seen["true"][0][1].finding))


def _is_attained(goal: Goal, setting: Setting, found: _Pieces) -> bool:
    """Whether real functions give this outcome. The model of a given function may have more than its space does."""
    functions, result = [given for given in goal.open_givens if given.sort == FUNCTION], found[0][1].result
    if not functions or (result == "true" and all(h.term.free.isdisjoint(functions) for h in goal.hypotheses)):
        return True
    for point, _ in found[:_PIECES_TRIED]:
        context = replace(with_symbols_fixed(goal, point).context, sizes=goal.context.sizes)
        if is_model_exact(goal.context, setting_of(context)):
            return True
    in_sections = copy(setting)
    in_sections.has_remainders = False
    with suppress(UndecidedError):
        pieces = outcomes(goal, in_sections, hypotheses_only=result == "true")
        return any(outcome.result == result for _, _, outcome in pieces)
    return False
