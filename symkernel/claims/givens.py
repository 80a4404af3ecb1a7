"""Every function of the space and every point of the domain, written with symbols."""

from __future__ import annotations

from symkernel.claims.evaluation import ClaimEvaluator
from symkernel.claims.goal import Goal
from symkernel.claims.setting import Setting
from symkernel.exact.lazy import LazyMatrix
from symkernel.exact.matrix import column, from_rows
from symkernel.exact.quotient import ZERO, Scalar, symbol
from symkernel.spaces.function import Function
from symkernel.spaces.kernel import Remainder, Sections
from symkernel.spaces.operators import Value, as_vector, collapsed
from symkernel.spaces.table_kernel import TableKernel


def given_values(goal: Goal, setting: Setting) -> dict[str, Value]:
    values: dict[str, Value] = {}
    evaluator = ClaimEvaluator(setting)
    for label in (label for label, what in goal.given.items() if what == "point"):
        is_fixed = label in goal.fixed
        values[label] = (
            collapsed(evaluator.point(evaluator.value(goal.fixed[label])).transposed())
            if is_fixed
            else _point(label, setting)
        )
    points = [as_vector(point) for point in values.values()]
    for number, label in enumerate((label for label, what in goal.given.items() if what == "function"), start=1):
        is_fixed = label in goal.fixed
        values[label] = (
            evaluator.function(evaluator.value(goal.fixed[label]))
            if is_fixed
            else _function(label, setting, points, number)
        )
    return values


def _unknowns(label: str, setting: Setting, count: int) -> list[Scalar]:
    return [setting.unknown(f"{label}[{place}]") for place in range(1, count + 1)]


def _point(label: str, setting: Setting) -> Value:
    dimension = setting.space().kernel.dimension
    return setting.unknown(label) if dimension == 1 else LazyMatrix.of(column(_unknowns(label, setting, dimension)))


def _function(label: str, setting: Setting, given_points: list[list[Scalar]], number: int) -> Function:
    kernel, space = setting.kernel, setting.space()
    if space.is_finite and not isinstance(kernel, TableKernel):
        parts = map(Function.scaled, space.basis, _unknowns(label, setting, len(space.basis)))
        return sum(parts, Function.constant(kernel.dimension, ZERO))
    if isinstance(kernel, TableKernel):
        return Function(
            1, [(Sections(kernel, kernel.basis.points), column(_unknowns(label, setting, len(kernel.table))))]
        )
    # Any function is a combination of the sections at the points that a claim can name, plus a part that vanishes at
    # them all. The parts of k functions span at most k dimensions. A witness must be written down, so it has none.
    rows = [*setting.points.rows(), *given_points] or [next(kernel.samples())]
    span = Sections(kernel, from_rows(rows, kernel.dimension)), column(_unknowns(label, setting, len(rows)))
    sizes = _unknowns(f"{label}_rest", setting, number) if setting.unknown is symbol else []
    rest = [(Remainder(kernel, tuple(map(tuple, rows)), place), column([size])) for place, size in enumerate(sizes)]
    return Function(kernel.dimension, [span, *rest])
