"""Every function of the space and every point of the domain, written with symbols."""

from __future__ import annotations

from itertools import islice

from symkernel.errors import LimitError, UndecidedError, UndefinedError
from symkernel.evaluation.function import Function
from symkernel.evaluation.operators import Value, as_vector, collapsed
from symkernel.exact.deciding.signs import at_rising_precision
from symkernel.exact.matrices.elimination import rank
from symkernel.exact.matrices.lazy import LazyMatrix
from symkernel.exact.matrices.matrix import column, from_rows
from symkernel.exact.numbers.quotient import ZERO, Scalar
from symkernel.problems.evaluation import ClaimEvaluator
from symkernel.problems.goal import Goal
from symkernel.problems.setting import Setting
from symkernel.spaces.kernel import Remainder, Sections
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
    # A witness is a combination of sections, so it needs at least one point to have them at.
    rows = [*setting.points.rows(), *given_points] or list(islice(kernel.samples(), 1))
    span = Sections(kernel, from_rows(rows, kernel.dimension)), column(_unknowns(label, setting, len(rows)))
    if not setting.has_remainders:
        return Function(kernel.dimension, [span])
    if kernel.reason is None:
        raise UndecidedError(f"the formula is not shown to be a kernel, so it may have no space for {label} to lie in")
    # In a Hilbert space, any function is a combination of the sections at the points that a claim can name, plus a
    # part that vanishes at them all. The parts of k functions span at most k dimensions.
    sizes = _unknowns(f"{label}_rest", setting, number)
    rest = [(Remainder(kernel, tuple(map(tuple, rows)), place), column([size])) for place, size in enumerate(sizes)]
    return Function(kernel.dimension, [span, *rest])


def is_model_exact(goal: Goal, setting: Setting) -> bool:
    """Whether every function of the model is really in the space, for a setting without symbols.

    Remainders need a dimension each, beside those of the sections. A regular Gram matrix on so many points shows them.
    """

    def is_regular() -> bool:
        if setting.space().is_finite:
            return True
        named = max(1, setting.points.height + sum(sort == "point" for sort in goal.given.values()))
        needed = named + sum(sort == "function" for sort in goal.given.values())
        points = list(islice(setting.kernel.samples(), needed))
        return len(points) == needed == rank(setting.kernel.gram(from_rows(points, setting.dimension)))

    try:
        return at_rising_precision(is_regular, patient=False)
    except (UndecidedError, UndefinedError, LimitError):
        return False
