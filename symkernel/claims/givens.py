"""Every function of the space and every point of the domain, written with symbols."""

from __future__ import annotations

from collections.abc import Callable

from symkernel.claims.evaluation import ClaimEvaluator
from symkernel.claims.goal import Goal
from symkernel.claims.setting import Setting
from symkernel.exact.lazy import LazyMatrix
from symkernel.exact.matrix import column
from symkernel.exact.quotient import ZERO, Scalar
from symkernel.spaces.function import Function
from symkernel.spaces.kernel import Sections, TableKernel
from symkernel.spaces.operators import Value, collapsed

Unknown = Callable[[str], Scalar]


def given_values(goal: Goal, setting: Setting) -> dict[str, Value]:
    values = {}
    for label, what in goal.given.items():
        if label in goal.fixed:
            evaluator = ClaimEvaluator(setting)
            value = evaluator.value(goal.fixed[label])
            values[label] = (
                evaluator.function(value) if what == "function" else collapsed(evaluator.point(value).transposed())
            )
        else:
            values[label] = (_function if what == "function" else _point)(label, setting, setting.unknown)
    return values


def _point(label: str, setting: Setting, unknown: Unknown) -> Value:
    kernel = setting.space().kernel
    if kernel.dimension > 1:
        return LazyMatrix.of(column([unknown(f"{label}[{place}]") for place in range(1, kernel.dimension + 1)]))
    return unknown(label)


def _function(label: str, setting: Setting, unknown: Unknown) -> Function:
    kernel = setting.kernel
    if isinstance(kernel, TableKernel):
        weights = column([unknown(f"{label}[{place}]") for place in range(1, len(kernel.table) + 1)])
        return Function(1, [(Sections(kernel, kernel.basis.points), weights)])
    parts = [member.scaled(unknown(f"{label}[{place}]")) for place, member in enumerate(setting.space().basis, start=1)]
    return sum(parts, Function.constant(kernel.dimension, ZERO))
