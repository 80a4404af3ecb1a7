"""An ensemble of one size in any inner-product space: n + 1 vectors lie in a space of n + 1 dimensions."""

from __future__ import annotations

from flint import fmpq

from symkernel.errors import InputError
from symkernel.evaluation.data import value_of
from symkernel.evaluation.evaluator import Evaluator
from symkernel.evaluation.function import Function
from symkernel.evaluation.operators import Value
from symkernel.exact.deciding.exploration import always
from symkernel.exact.deciding.signs import NumericCase
from symkernel.exact.numbers.quotient import ONE, ZERO, symbol
from symkernel.exact.numbers.scalars import dot, total
from symkernel.language.tree import Node
from symkernel.problems.goal import Goal
from symkernel.problems.problem import Problem
from symkernel.provers.arithmetic import unsupported
from symkernel.provers.lemmas import DEFINITIONS
from symkernel.provers.members import DEFINED
from symkernel.provers.words import OF_VECTORS, first_unknown


class _Coordinates(Evaluator):
    """A vector is held as a linear form. Anything but a linear form has left the abstract space, and is refused."""

    def name(self, label: str) -> Value:
        if label in DEFINED:
            return _Coordinates(self.constants).value(DEFINITIONS.other_side(label))
        return super().name(label)

    def _power(self, node: Node) -> Value:
        return _require_linear(super()._power(node))

    def _sum(self, node: Node) -> Value:
        return _require_linear(super()._sum(node))

    def call(self, node: Node) -> Value:
        if node.label not in ("norm2", "inner"):
            return _require_linear(super().call(node))
        vectors = self.arguments(node, 1 if node.label == "norm2" else 2, f"{node.label}(…)")
        first, last = (_linear_form(vector) for vector in (vectors[0], vectors[-1]))
        return dot(first.values(), [last.get(key, ZERO) for key in first])


def _require_linear(value: Value) -> Value:
    if type(value) is Function:
        _linear_form(value)
    return value


def _linear_form(vector: Value) -> dict[tuple[int, ...], Value]:
    found = vector.in_monomials() if type(vector) is Function else None
    if found is None or any(sum(exponents) != 1 for exponents in found[0].exponents):
        raise InputError("only combinations of the target and the members have a norm here.")
    return dict(zip(found[0].exponents, found[1].entries))


def holds_for_members(goal: Goal, problem: Problem, count: int) -> bool:
    known = OF_VECTORS | {("name", label) for label in goal.symbols}
    if stranger := first_unknown(goal.conclusion, known):
        raise unsupported(stranger)
    fixed = problem.with_values_applied().weights
    if isinstance(fixed, tuple) and len(fixed) != count:
        return True
    units = [tuple(int(i == j) for j in range(count + 1)) for i in range(count + 1)]
    vectors = [
        Function.polynomial(count + 1, {units[j]: symbol(f"#v{i}_{j}") for j in range(i + 1)}) for i in range(count + 1)
    ]
    hypotheses = [h.node for h in goal.hypotheses if first_unknown(h.node, known) is None]

    def is_true() -> bool:
        free = [symbol(f"#w{p}") for p in range(1, count)]
        weights = [*free, ONE - total(free)] if fixed == "any" else [fmpq(1, count)] * count
        constants = {
            "n": fmpq(count),
            "members": list(map(fmpq, range(1, count + 1))),
            "f": vectors[0],
            "fhat": vectors[1:],
        }
        evaluator = _Coordinates(
            constants | {"w": [value_of(w, "a weight") for w in fixed] if isinstance(fixed, tuple) else weights}
        )
        return not all(map(evaluator.truth, hypotheses)) or evaluator.truth(goal.conclusion)

    try:
        with NumericCase():
            return always(is_true)
    except InputError:
        return False
