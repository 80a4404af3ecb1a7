"""What a verdict shows beside its status: the two sides, their difference, a negative form, or a chain of reasons."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

from flint import arb, fmpq

from symkernel.errors import SymkernelError, abridged
from symkernel.evaluation.function import Function
from symkernel.evaluation.operators import SCALARS, Value
from symkernel.exact.deciding.signs import NumericCase, at_rising_precision, certified_digits
from symkernel.exact.matrices.lazy import LazyMatrix
from symkernel.exact.matrices.matrix import RationalMatrix, from_rows
from symkernel.exact.numbers.printing import scalar_text
from symkernel.exact.numbers.quotient import Quotient
from symkernel.exact.numbers.relations import tidied
from symkernel.language.context import POINTS
from symkernel.language.text import text_of
from symkernel.problems.goal import Goal
from symkernel.problems.problem import Problem
from symkernel.spaces.constants import scalar_term
from symkernel.spaces.design import Design
from symkernel.spaces.evaluator import Finding
from symkernel.spaces.formulas import function_term
from symkernel.spaces.indefinite import counterexample, indefinite_part
from symkernel.spaces.kernel import Kernel
from symkernel.spaces.rules.shapes import Reason

_EXPLAINED_ROWS = 100
_MOST_REASONS = 40
_FACTORED_TERMS = 400


def value_text(value: Value) -> str | None:
    """A number or a polynomial function as text. A ball gives the digits that it is sure of."""
    try:
        if type(value) is Function:
            return at_rising_precision(lambda: text_of(function_term(value)))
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
    return text_of(scalar_term(difference, factored=True))


def evidence_of(goal: Goal, finding: Finding | None) -> dict[str, Any]:
    """What the last question of a claim without symbols found."""
    if finding is None:
        return {}
    found: dict[str, Any] = {"at": {k.name: str(v) for k, v in finding.variables.items() if type(v) is fmpq}}
    if finding.comparison is not None:
        terms = map(goal.as_written, finding.comparison.parts[finding.place : finding.place + 2])
        found |= {"comparison": f" {finding.relation} ".join(map(text_of, terms)), "answer": finding.answer}
        found |= {"left": value_text(finding.left), "right": value_text(finding.right)}
    elif finding.relation in ("psd", "pd") and not finding.answer:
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
        found["points"] = Problem({POINTS: tuple(map(tuple, held.points.select(part.places).rows()))}).keys()["points"]
    else:
        found["rows"] = [str(place + 1) for place in part.places]
    return found | ({"vector": list(map(str, part.vector)), "form": value_text(part.form)} if part.vector else {})


def reasons_of(finding: Finding | None) -> dict[str, Any]:
    """If a claim ended by showing a formula to be a kernel: the chain of reasons, indented, and its theorems."""
    if finding is None or not isinstance(finding.left, Kernel) or not finding.answer:
        return {}

    def lines(reason: Reason, depth: int) -> list[str]:
        formula = f"{abridged(text_of(reason.formula), 100)}: " if reason.formula else ""
        below = [line for premise in reason.premises for line in lines(premise, depth + 1)]
        return [f"{'  ' * depth}{formula}{reason.rule}", *below]

    found = lines(finding.reason, 0) if finding.reason else []
    more = [f"… and {len(found) - _MOST_REASONS:,} more"] if len(found) > _MOST_REASONS else []
    cited = [
        {"name": own.name, "statement": own.statement, "source": own.source}
        for own in (finding.reason.theorems() if finding.reason else ())
    ]
    return ({"reasons": found[:_MOST_REASONS] + more} if found else {}) | ({"theorems": cited} if cited else {})
