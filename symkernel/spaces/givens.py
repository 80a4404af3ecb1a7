"""Every function of the space and every point of the domain, written with symbols."""

from __future__ import annotations

from itertools import islice

from symkernel.errors import LimitError, UndecidedError, UndefinedError
from symkernel.evaluation.function import Function
from symkernel.evaluation.operators import Value, as_vector, collapsed
from symkernel.evaluation.points import whole_point
from symkernel.exact.deciding.signs import at_rising_precision
from symkernel.exact.matrices.elimination import rank
from symkernel.exact.matrices.matrix import column, from_rows
from symkernel.exact.numbers.quotient import ZERO, Scalar
from symkernel.language.context import Context
from symkernel.language.sorts import FUNCTION, POINT
from symkernel.language.terms import Variable
from symkernel.spaces.evaluator import ClaimEvaluator
from symkernel.spaces.kernel import Remainder, Sections
from symkernel.spaces.setting import Setting
from symkernel.spaces.table_kernel import TableKernel


def given_values(context: Context, setting: Setting) -> dict[Variable, Value]:
    """The value of each given: the one that the context fixes, or else the general one, in unknowns."""
    values: dict[Variable, Value] = {}
    evaluator = ClaimEvaluator(setting)
    for given in (given for given in context.givens if given.sort == POINT):
        if context.is_open(given):
            dimension = setting.space().kernel.dimension
            names = [given.name] if dimension == 1 else unknown_names(given.name, dimension)
            values[given] = whole_point(list(map(setting.unknown, names)))
        else:
            values[given] = collapsed(evaluator.point(evaluator.value(context[given])).transposed())
    points = list(map(as_vector, values.values()))
    for count, given in enumerate((given for given in context.givens if given.sort == FUNCTION), start=1):
        if context.is_open(given):
            values[given] = _any_function(given.name, setting, points, count)
        else:
            values[given] = evaluator.function(evaluator.value(context[given]))
    return values


def unknown_names(name: str, count: int) -> list[str]:
    """The names of a given's coefficients or coordinates. No user can type one."""
    return [f"{name}[{place}]" for place in range(1, count + 1)]


def _any_function(name: str, setting: Setting, given_points: list[list[Scalar]], number: int) -> Function:
    """The general function of the space. `number` counts it among the given functions, from 1."""
    kernel, space = setting.kernel, setting.space()

    def unknowns(count: int, stem: str = name) -> list[Scalar]:
        return list(map(setting.unknown, unknown_names(stem, count)))

    if isinstance(kernel, TableKernel):
        return Function(1, [(Sections(kernel, kernel.basis.points), column(unknowns(len(kernel.table))))])
    if space.is_finite:
        parts = map(Function.scaled, space.basis, unknowns(len(space.basis)))
        return sum(parts, Function.constant(kernel.dimension, ZERO))
    # A witness is a combination of sections, so it needs at least one point to have them at.
    rows = [*setting.points.rows(), *given_points] or list(islice(kernel.samples(), 1))
    span = Sections(kernel, from_rows(rows, kernel.dimension)), column(unknowns(len(rows)))
    if not setting.has_remainders:
        return Function(kernel.dimension, [span])
    if kernel.reason is None:
        raise UndecidedError(f"the formula is not shown to be a kernel, so it may have no space for {name} to lie in")
    # In a Hilbert space, any function is a combination of the sections at the points that a claim can name, plus a
    # part that vanishes at them all. The parts of k functions span at most k dimensions.
    sizes = unknowns(number, f"{name}#rest")
    rest = [(Remainder(kernel, tuple(map(tuple, rows)), place), column([size])) for place, size in enumerate(sizes)]
    return Function(kernel.dimension, [span, *rest])


def is_model_exact(context: Context, setting: Setting) -> bool:
    """Whether every function of the model is really in the space, for a setting without symbols.

    Remainders need a dimension each, beside those of the sections. A regular Gram matrix on so many points shows them.
    """

    def is_regular() -> bool:
        if setting.space().is_finite:
            return True
        named = max(1, setting.points.height + sum(given.sort == POINT for given in context.givens))
        needed = named + sum(given.sort == FUNCTION for given in context.givens)
        points = list(islice(setting.kernel.samples(), needed))
        return len(points) == needed == rank(setting.kernel.gram(from_rows(points, setting.dimension)))

    try:
        return at_rising_precision(is_regular, patient=False)
    except (UndecidedError, UndefinedError, LimitError):
        return False
