"""Counterexamples as complete problem files, and what they show."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from flint import arb, fmpq

from symkernel.errors import SymkernelError, abridged
from symkernel.evaluation.function import Function
from symkernel.evaluation.operators import SCALARS, Value, as_vector
from symkernel.exact.deciding.feasible import Point
from symkernel.exact.deciding.signs import NumericCase, at_rising_precision, certified_digits
from symkernel.exact.matrices.lazy import LazyMatrix
from symkernel.exact.matrices.matrix import RationalMatrix, from_rows
from symkernel.exact.numbers.printing import scalar_text
from symkernel.exact.numbers.quotient import ONE, Quotient
from symkernel.exact.numbers.relations import tidied
from symkernel.language.unparser import unparse
from symkernel.problems.catalogue import as_claim
from symkernel.problems.claim import Claim
from symkernel.problems.evaluation import Finding, setting_of
from symkernel.problems.givens import given_values
from symkernel.problems.goal import Goal
from symkernel.problems.problem import DEFAULT_RIDGE, Problem, as_datum
from symkernel.problems.reading import read_problem
from symkernel.problems.theorem import Theorem
from symkernel.spaces.design import Design
from symkernel.spaces.indefinite import counterexample, indefinite_part
from symkernel.spaces.kernel import Kernel
from symkernel.spaces.rules.shapes import Reason
from symkernel.spaces.trees import function_tree, point_tree, scalar_tree

_EXPLAINED_ROWS = 60
_MOST_REASONS = 40
_FACTORED_TERMS = 400


def closed_problem(goal: Goal, problem: Problem, point: Point) -> Problem:
    """The problem with every symbol and every given fixed as at the point."""
    symbols = (problem.data_symbols | problem.ridge_symbols | goal.symbols).difference(problem.values)
    values = {**problem.values, **{label: scalar_tree(point.get(label, ONE)) for label in sorted(symbols)}}
    closed = replace(problem, values=values)
    if problem.outcomes is not None and problem.ridge_or_default == DEFAULT_RIDGE:
        closed = replace(closed, ridge=as_datum(values.pop("a")))
    if open_givens := goal.given.keys() - goal.fixed.keys():
        setting = setting_of(closed, goal.dimension)
        setting.unknown, setting.has_remainders = lambda label: point.get(label, ONE), False
        with NumericCase():
            found = given_values(goal, setting)
            for label in sorted(open_givens):
                value = found[label]
                values[label] = function_tree(value) if type(value) is Function else point_tree(as_vector(value))
    return replace(closed, values=values, given={**problem.given, **goal.given})


def witness_keys(goal: Goal, problem: Problem) -> dict[str, Any]:
    """A problem file with the one claim. What the claim brought with it is written into the file."""
    claim = goal.claim
    keys = problem.table()
    if isinstance(claim, Theorem) and not (claim.given or claim.dropped):
        keys["claims"] = [claim.text]
    elif isinstance(claim, Theorem):
        keys.pop("let", None)
        keys["assume"] = [unparse(hypothesis.node) for hypothesis in goal.hypotheses if hypothesis.stated]
        keys["claims"] = [unparse(goal.conclusion)]
    else:
        own = [unparse(node) for label, node in claim.assume.items() if label not in claim.dropped]
        keys |= {"assume": keys.get("assume", []) + own, "claims": [claim.text]}
        keys["let"] = keys.get("let", {}) | {label: unparse(node) for label, node in claim.let.items()}
    keys["drop"] = sorted(claim.dropped - claim.assume.keys())
    if not problem.points and problem.input_dim is None and (goal.dimension or 1) > 1:
        keys["input_dim"] = str(goal.dimension)
    return _without_unused_values({key: value for key, value in keys.items() if value or key in ("points", "outcomes")})


def _without_unused_values(keys: dict[str, Any]) -> dict[str, Any]:
    """A value that only another claim of the file needed would be refused here."""
    claim, problem = read_witness(keys)
    trees = [claim.statement, *problem.assume, *problem.let.values(), *filter(None, [problem.domain])]
    used = (problem.data_symbols | problem.ridge_symbols).union(*(tree.free for tree in trees))
    values = {label: text for label, text in keys.get("values", {}).items() if label in used}
    return {key: value for key, value in (keys | {"values": values}).items() if key != "values" or value}


def read_witness(keys: Mapping[str, Any]) -> tuple[Claim, Problem]:
    problem = read_problem({key: value for key, value in keys.items() if key not in ("claims", "drop")})
    return as_claim(keys["claims"][0]).without(*keys.get("drop", ())), problem


def value_text(value: Value) -> str | None:
    """A number or a polynomial function as text. A ball gives the digits that it is sure of."""
    try:
        if type(value) is Function:
            return at_rising_precision(lambda: unparse(function_tree(value)))
        if type(value) is arb:
            return "0" if value.is_zero() else "~" + certified_digits(value, 12)
    except SymkernelError:
        return None
    return scalar_text(tidied(value)) if type(value) in SCALARS else None


def difference_text(finding: Finding | None) -> str | None:
    """For an identity that fails, left minus right in factors, if it has symbols in it and is short."""
    if finding is None or finding.relation != "==" or not {type(finding.left), type(finding.right)} <= {fmpq, Quotient}:
        return None
    difference = finding.left - finding.right
    if type(difference) is not Quotient or not difference.ring.symbols:
        return None
    if sum(len(part) for part in (difference.numerator, *(f for f, _ in difference.factors))) > _FACTORED_TERMS:
        return None
    return unparse(scalar_tree(difference, factored=True))


def evidence_of(goal: Goal, finding: Finding | None) -> dict[str, Any]:
    """What the last question of a claim without symbols found."""
    if finding is None:
        return {}
    found: dict[str, Any] = {"at": {k: str(v) for k, v in finding.variables.items() if type(v) is fmpq}}
    if finding.node is not None:
        terms = map(goal.as_written, finding.node.children[finding.place : finding.place + 2])
        found |= {"comparison": f" {finding.relation} ".join(map(unparse, terms)), "answer": finding.answer}
        found |= {"left": value_text(finding.left), "right": value_text(finding.right)}
    elif finding.relation == "psd" and not finding.answer:
        with suppress(SymkernelError):  # the verdict stands without it
            found |= _indefinite_evidence(finding.left)
    return {key: value for key, value in found.items() if value not in (None, {})}


def _indefinite_evidence(subject: Kernel | Design | LazyMatrix) -> dict[str, Any]:
    found: dict[str, Any] = {}
    if isinstance(subject, Kernel):
        with NumericCase():
            example = counterexample(subject)
        if example is None:
            return found
        subject = Design(example[0], from_rows(example[1], example[0].dimension))
    held = subject
    if (held.size if isinstance(held, Design) else held.size[0]) > _EXPLAINED_ROWS:
        return found
    part = at_rising_precision(lambda: indefinite_part(held.gram if isinstance(held, Design) else held.dense))
    if part is None:
        return found
    if isinstance(held, Design) and type(held.points) is RationalMatrix:
        found["points"] = Problem(points=tuple(map(tuple, held.points.select(part.places).rows()))).table()["points"]
    else:
        found["rows"] = [str(place + 1) for place in part.places]
    return found | ({"vector": list(map(str, part.vector)), "form": value_text(part.form)} if part.vector else {})


def reasons_of(finding: Finding | None) -> dict[str, Any]:
    """If a claim ended by showing a formula to be a kernel: the chain of reasons, indented."""
    if finding is None or not isinstance(finding.left, Kernel) or not finding.answer:
        return {}

    def lines(reason: Reason, depth: int) -> list[str]:
        formula = f"{abridged(unparse(reason.formula), 100)}: " if reason.formula else ""
        below = [line for premise in reason.premises for line in lines(premise, depth + 1)]
        return [f"{'  ' * depth}{formula}{reason.rule}", *below]

    found = lines(finding.reason, 0) if finding.reason else []
    more = [f"… and {len(found) - _MOST_REASONS:,} more"] if len(found) > _MOST_REASONS else []
    return {"reasons": found[:_MOST_REASONS] + more} if found else {}
