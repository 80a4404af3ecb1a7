"""The setting inside a `where`."""

from __future__ import annotations

from typing import Any, Protocol

from flint import fmpq

from symkernel.errors import UndefinedError
from symkernel.evaluation.function import Function
from symkernel.evaluation.indexing import position
from symkernel.evaluation.operators import Value, as_list, as_scalar, as_vector
from symkernel.exact.matrices.matrix import Matrix, column
from symkernel.exact.numbers.case import NONNEGATIVE
from symkernel.exact.numbers.quotient import Scalar
from symkernel.exact.numbers.scalars import holds, is_zero, total
from symkernel.language.context import OUTCOMES
from symkernel.language.terms import Term
from symkernel.spaces.setting import Setting


class Outside(Protocol):
    """The evaluator of the place where a `where` stands."""

    setting: Setting

    def value(self, term: Term) -> Value: ...

    def function(self, value: Value) -> Function: ...

    def points(self, values: list[Value]) -> Matrix: ...


def changed_setting(evaluator: Outside, where: Term) -> Setting:
    """The setting in which the body of the `where` is evaluated."""
    changes = dict(zip(where.marks[1:], map(evaluator.value, where.parts[1:])))
    setting, parts = evaluator.setting, dict[str, Any]()
    if "steps" in changes:
        chosen = [position(step, setting.points.height) for step in as_list(changes["steps"])]
        parts["points"] = setting.points.select(chosen)
        if OUTCOMES in setting.context:
            parts["outcomes"] = setting.outcomes.select(chosen)
    if "ridge" in changes:
        parts["ridge"] = as_scalar(changes["ridge"], "the ridge")
        if not holds(parts["ridge"], NONNEGATIVE):
            raise UndefinedError("the ridge is negative")
    if "outcomes" in changes:
        parts["outcomes"] = column(_numbers(changes["outcomes"], parts.get("points", setting.points).height, "outcomes"))
    if "target" in changes:
        parts["target"] = evaluator.function(changes["target"])
    if "weights" in changes:
        parts["weights"] = _numbers(changes["weights"], len(setting.kernels), "weights")
        if not is_zero(total(parts["weights"]) - fmpq(1)):
            raise UndefinedError("the weights do not sum to 1")
    return setting.changed(**parts)


def _numbers(value: Value, count: int, role: str) -> list[Scalar]:
    entries = [as_scalar(entry, f"each of the {role}") for entry in as_vector(value)]
    if len(entries) != count:
        raise UndefinedError(f"{count} {role} are needed, and there are {len(entries)}")
    return entries
