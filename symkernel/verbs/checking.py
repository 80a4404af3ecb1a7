"""`check`: the verdict on one problem, for every admissible value of its symbols."""

from __future__ import annotations

from contextlib import suppress
from copy import copy
from dataclasses import replace
from functools import partial
from typing import Any

from symkernel.deadline import OutOfTimeError
from symkernel.errors import InputError, UndecidedError, UndefinedError, abridged
from symkernel.exact.deciding.feasible import Point
from symkernel.exact.numbers.printing import scalar_text
from symkernel.exact.numbers.threads import rare_collections
from symkernel.language.unparser import unparse
from symkernel.problems import witnesses
from symkernel.problems.dimension import OpenDimensionError, declared_dimension, highest_named
from symkernel.problems.evaluation import setting_of
from symkernel.problems.givens import is_model_exact
from symkernel.problems.goal import Goal, prepare
from symkernel.problems.outcomes import Outcome, closed_outcome, outcomes
from symkernel.problems.problem import Problem
from symkernel.problems.setting import Setting
from symkernel.problems.theorem import Theorem
from symkernel.verbs.showing import show
from symkernel.verbs.verdict import Status, Verdict
from symkernel.workers.pool import bounded

_PIECES_TRIED = 3
_NO_WITNESS = "it may take a function that cannot be written in sections"


def verdict_on(goal: Goal, status: Status, reason: str, **details: Any) -> Verdict:
    return Verdict(goal.claim.text, status, reason=reason, hypotheses=tuple(h.text for h in goal.hypotheses), **details)


def within(goal: Goal, work: partial[Verdict], seconds: float | None) -> Verdict:
    """The verdict of the work, or `undecided` if the time runs out first."""
    try:
        return bounded(work, seconds)
    except OutOfTimeError:
        return verdict_on(goal, "undecided", "time ran out. Allow more with seconds")


@rare_collections()
def check(goal: Goal, problem: Problem, setting: Setting | None = None) -> Verdict:
    """A setting may be passed so that several claims share its work."""
    setting = setting or setting_of(problem, goal.dimension)
    try:
        verdict = (_check_closed if goal.is_closed(problem) else _check_symbolic)(goal, problem, setting)
    except OpenDimensionError:
        # The formulas name a number of inputs. What fails with that many is false, whatever more might do.
        if max(goal.least_dimension - 1, highest_named(problem)) > 0:
            least = replace(problem, input_dim=goal.least_dimension)
            if (verdict := check(replace(goal, dimension=goal.least_dimension), least)).status == "refuted":
                return replace(verdict, reason=f"{verdict.reason}, with input_dim = {goal.least_dimension}")
        raise
    if isinstance(goal.claim, Theorem) and verdict.status in ("holds", "refuted"):
        notes = [_remark(goal, problem, setting, *remark) for remark in goal.claim.remarks]
        return replace(verdict, notes=(*verdict.notes, *filter(None, notes)))
    return verdict


def _remark(goal: Goal, problem: Problem, setting: Setting, text: str, *wordings: str) -> str | None:
    """A statement with the words for true and for false, or an expression with the words that introduce its value."""
    remark = Theorem("remark", {"statement": text, "meaning": "", "source": "", "example": {}})
    try:
        own = prepare(remark, problem, symbols=goal.symbols | problem.values.keys())
        if len(wordings) == 1:
            return (
                f"{wordings[0]} {abridged(show(own, problem, setting, 15).exact or 'known only by enclosures', 400)}."
            )
    except (InputError, UndefinedError, UndecidedError):
        return None
    return dict(zip(("holds", "refuted"), wordings)).get(check(own, problem, setting).status)


def where_it_lives(goal: Goal, problem: Problem) -> str:
    """A clause on the domain and the number of inputs, where the verdict is about more than the problem's points."""
    if problem.points and not goal.given:
        return ""
    domain = "" if problem.domain is None else f" on the domain {unparse(problem.domain)}"
    is_inferred = problem.sources and goal.dimension is not None and declared_dimension(problem) is None
    return domain + (f" with input_dim = {goal.dimension}, as the formulas suggest" if is_inferred else "")


def _extent(goal: Goal, problem: Problem) -> str:
    return ("for this kernel" if problem.kind == "kernel" else "on this data") + where_it_lives(goal, problem)


def _check_closed(goal: Goal, problem: Problem, setting: Setting) -> Verdict:
    outcome = closed_outcome(goal, setting)
    if outcome.result == "true":
        return verdict_on(goal, "holds", _extent(goal, problem), evidence=witnesses.reasons_of(outcome.finding))
    if outcome.result == "false":
        return _refuted(goal, problem, outcome)
    if outcome.result == "excluded":
        reason = f"the hypothesis {outcome.detail} is false here"
        return verdict_on(goal, "inapplicable", reason, evidence=witnesses.evidence_of(goal, outcome.finding))
    return verdict_on(goal, "inapplicable" if outcome.result == "undefined" else "undecided", outcome.detail)


def _refuted(goal: Goal, problem: Problem, outcome: Outcome) -> Verdict:
    evidence = witnesses.evidence_of(goal, outcome.finding)
    keys = witnesses.witness_keys(goal, witnesses.closed_problem(goal, problem, {}))
    if "points" in evidence and problem.kind == "kernel":
        with_points = {key: value for key, value in keys.items() if key != "input_dim"} | {"points": evidence["points"]}
        keys = with_points if _replay(with_points)[2].result == "false" else keys
    return verdict_on(goal, "refuted", _extent(goal, problem), witness=keys, evidence=evidence)


def _replay(keys: dict[str, Any]) -> tuple[Goal, Problem, Outcome]:
    """Read a witness as a user's file would be read, and evaluate it from nothing."""
    try:
        claim, problem = witnesses.read_witness(keys)
        goal = prepare(claim, problem)
    except ValueError as error:
        return None, None, Outcome("unknown", str(error))  # type: ignore[return-value]
    assert goal.is_closed(problem)
    return goal, problem, closed_outcome(goal, setting_of(problem, goal.dimension))


def refutation_at(goal: Goal, problem: Problem, point: Point) -> Verdict | Outcome:
    """The verdict `refuted`, if the witness at this point is false when checked on its own; else what it came to."""
    try:
        keys = witnesses.witness_keys(goal, witnesses.closed_problem(goal, problem, point))
    except (ValueError, ArithmeticError, UndecidedError) as error:
        return Outcome("unknown", str(error))
    closed_goal, closed, outcome = _replay(keys)
    if outcome.result != "false":
        return outcome
    found = _refuted(closed_goal, closed, outcome)
    reason = f"at {place}" if (place := _place(goal, problem, point)) else "on this data"
    return verdict_on(goal, "refuted", reason, witness=found.witness, evidence=found.evidence)


def open_symbols(goal: Goal, problem: Problem) -> list[str]:
    return sorted((problem.data_symbols | problem.ridge_symbols | goal.symbols).difference(problem.values))


def _place(goal: Goal, problem: Problem, point: Point) -> str:
    return ", ".join(f"{label} = {scalar_text(point.get(label, 1))}" for label in open_symbols(goal, problem))


def _check_symbolic(goal: Goal, problem: Problem, setting: Setting) -> Verdict:
    """A counterexample anywhere outweighs an undefined term, which outweighs a doubt."""
    seen: dict[str, list[tuple[Point, Outcome]]] = {}
    try:
        for point, _, outcome in outcomes(goal, setting):
            if outcome.result in ("false", "unknown"):
                confirmed = refutation_at(goal, problem, point)
                if isinstance(confirmed, Verdict):
                    difference = witnesses.difference_text(outcome.finding)
                    return replace(
                        confirmed, evidence={**confirmed.evidence, **({"difference": difference} if difference else {})}
                    )
                if outcome.result == "false":
                    outcome = Outcome(
                        "unknown",
                        f"it seems to fail, but no witness could be confirmed: {confirmed.detail or _NO_WITNESS}",
                    )
            seen.setdefault(outcome.result, []).append((point, outcome))
    except UndecidedError as error:
        seen.setdefault("unknown", []).append(({}, Outcome("unknown", str(error))))
    decisive = next(filter(seen.__contains__, ("undefined", "unknown", "true")), None)
    if decisive in ("undefined", "true") and not _is_attained(goal, problem, setting, seen[decisive]):
        return verdict_on(goal, "undecided", "it may rest on a function that so small a space does not have")
    if "undefined" in seen:
        point, outcome = seen["undefined"][0]
        is_somewhere = "true" in seen and (place := _place(goal, problem, point))
        return verdict_on(goal, "inapplicable", f"at {place}, {outcome.detail}" if is_somewhere else outcome.detail)
    if "unknown" in seen:
        return verdict_on(goal, "undecided", seen["unknown"][0][1].detail)
    if "true" not in seen:
        failed = [outcome for _, outcome in seen["excluded"]]
        last = max(failed, key=lambda outcome: goal.hypotheses.index(outcome.unmet)).detail
        is_alone = len({outcome.unmet for outcome in failed}) == 1
        others = " for every value of the symbols" if is_alone else " wherever those before it are true"
        return verdict_on(goal, "inapplicable", f"nothing meets the hypotheses: {last} is false{others}")
    varied = ", ".join([*open_symbols(goal, problem), *sorted(goal.given.keys() - goal.fixed.keys())])
    return verdict_on(
        goal,
        "holds",
        f"{_extent(goal, problem)}, for every admissible {varied}",
        evidence=witnesses.reasons_of(seen["true"][0][1].finding),
    )


def _is_attained(goal: Goal, problem: Problem, setting: Setting, found: list[tuple[Point, Outcome]]) -> bool:
    """Whether real functions give this outcome. The model of a given function may have more than its space does."""
    functions = {label for label, sort in goal.given.items() if sort == "function"} - goal.fixed.keys()
    result = found[0][1].result
    if not functions or (result == "true" and all(h.node.free.isdisjoint(functions) for h in goal.hypotheses)):
        return True
    without_givens = replace(goal, given={})
    for point, _ in found[:_PIECES_TRIED]:
        closed = setting_of(witnesses.closed_problem(without_givens, problem, point), goal.dimension)
        if is_model_exact(goal, closed):
            return True
    in_sections = copy(setting)
    in_sections.has_remainders = False
    with suppress(UndecidedError):
        pieces = outcomes(goal, in_sections, hypotheses_only=result == "true")
        return any(outcome.result == result for _, _, outcome in pieces)
    return False
