"""The values of the givens. An open one is the general matrix, point or function, written with symbols."""

from __future__ import annotations

from itertools import islice

from symkernel import limits
from symkernel.deadline import require_time
from symkernel.errors import LimitError, UndecidedError, UndefinedError
from symkernel.evaluation.data import matrix_of
from symkernel.evaluation.function import Function
from symkernel.evaluation.operators import Value, collapsed
from symkernel.evaluation.points import whole_point
from symkernel.exact.deciding.signs import at_rising_precision
from symkernel.exact.matrices.elimination import rank
from symkernel.exact.matrices.matrix import Matrix, column, from_rows
from symkernel.exact.numbers.quotient import ZERO, Scalar
from symkernel.language.context import Context
from symkernel.language.sorts import FUNCTION, POINT, Size
from symkernel.language.terms import Variable
from symkernel.spaces.evaluator import ClaimEvaluator, as_kernel
from symkernel.spaces.kernel import Kernel, Remainder, Sections
from symkernel.spaces.setting import Setting
from symkernel.spaces.table_kernel import TableKernel

_OPEN_FIX = "Give it a value or a smaller size, or use search."
_SECONDS_FOR_AN_EXPONENT = 2e-5  # with the atoms that irrational values of a kernel bring


def given_values(context: Context, setting: Setting) -> dict[Variable, Value]:
    """The value of each given: the one that the context fixes, or else the general one, in unknowns."""
    values: dict[Variable, Value] = {}
    evaluator, points = ClaimEvaluator(setting, values), list[list[Scalar]]()
    functions = [given for given in context.givens if given.sort == FUNCTION]
    for given in context.givens:
        kind = context.declarations[given].kind
        if kind == "kernel":
            values[given] = setting.kernel_of(context[given])
        elif kind in ("point", "points"):
            points += (rows := _points(given, context, evaluator))
            values[given] = whole_point(rows[0]) if kind == "point" else list(map(whole_point, rows))
        elif kind != "function":
            values[given] = collapsed(_matrix(given, context, evaluator))
    for count, given in enumerate(functions, start=1):
        space = context.declarations[given].space
        if context.is_open(given):
            kernel = setting.kernel if space is None else as_kernel(evaluator.value(space))
            values[given] = _any_function(given.name, kernel, evaluator, points, count)
        else:
            values[given] = evaluator.function(evaluator.value(context[given]))
    return values


def _count(size: Size, evaluator: ClaimEvaluator) -> int:
    count = evaluator.size(size)
    assert count is not None
    return count


def _points(given: Variable, context: Context, evaluator: ClaimEvaluator) -> list[list[Scalar]]:
    """The coordinates of a point, or of each point of a list."""
    setting, value = evaluator.setting, context[given]
    if value is not None:
        rows = matrix_of(value, setting.dimension) if given.sort.is_points else evaluator.point(evaluator.value(value))
        return rows.rows()
    dimension = setting.space().kernel.dimension
    stems = unknown_names(given.name, _count(given.sort.rows, evaluator)) if given.sort.is_points else [given.name]
    return [list(map(setting.unknown, [stem] if dimension == 1 else unknown_names(stem, dimension))) for stem in stems]


def _matrix(given: Variable, context: Context, evaluator: ClaimEvaluator) -> Matrix:
    height, width = _count(given.sort.rows, evaluator), _count(given.sort.columns, evaluator)
    if not context.is_open(given):
        return matrix_of(context[given], width)
    limits.require(height * width, limits.OPEN_ENTRIES, f"the number of entries of {given.name}", _OPEN_FIX)
    kind, unknown = context.declarations[given].kind, evaluator.setting.unknown

    def entry(row: int, place: int) -> Scalar:
        if kind in ("vector", "diagonal"):
            return unknown(f"{given.name}[{row}]") if kind == "vector" or row == place else ZERO
        first, second = (row, place) if kind == "matrix" else sorted((row, place))
        return unknown(f"{given.name}[{first}][{second}]")

    return from_rows([[entry(i, j) for j in range(1, width + 1)] for i in range(1, height + 1)], width)


def unknown_names(name: str, count: int) -> list[str]:
    """The names of a given's coefficients or coordinates. No user can type one."""
    return [f"{name}[{place}]" for place in range(1, count + 1)]


def _any_function(
    name: str, kernel: Kernel, evaluator: ClaimEvaluator, given_points: list[list[Scalar]], number: int
) -> Function:
    """The general function of the kernel's space. `number` counts it among the given functions, from 1."""
    setting, space = evaluator.setting, evaluator.space(kernel)

    def unknowns(count: int, stem: str = name) -> list[Scalar]:
        return list(map(setting.unknown, unknown_names(stem, count)))

    if isinstance(kernel, TableKernel):
        return Function(1, [(Sections(kernel, kernel.basis.points), column(unknowns(len(kernel.table))))])
    if space.is_finite:
        parts = map(Function.scaled, space.basis, unknowns(len(space.basis)))
        return sum(parts, Function.constant(kernel.dimension, ZERO))
    # A witness is a combination of sections, so it needs at least one point to have them at.
    rows = [*setting.points.rows(), *given_points] or list(islice(kernel.samples(), 1))
    # Its norm has a term for each pair of these unknowns, and each term has an exponent for every unknown.
    require_time(len(rows) ** 3 * _SECONDS_FOR_AN_EXPONENT)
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

    def is_regular(kernel: Kernel) -> bool:
        if setting.space(kernel).is_finite:
            return True
        lists = sum(_count(given.sort.rows, evaluator) for given in context.givens if given.sort.is_points)
        named = max(1, setting.points.height + lists + sum(given.sort == POINT for given in context.givens))
        needed = named + len(spaces)
        points = list(islice(kernel.samples(), needed))
        return len(points) == needed == rank(kernel.gram(from_rows(points, setting.dimension)))

    def are_regular() -> bool:
        evaluator.constants = given_values(context, setting) if any(spaces) else {}
        return all(is_regular(setting.kernel if own is None else as_kernel(evaluator.value(own))) for own in spaces)

    evaluator = ClaimEvaluator(setting)
    spaces = [own.space for own in context.declarations.values() if own.kind == "function"]
    try:
        return at_rising_precision(are_regular, patient=False)
    except (UndecidedError, UndefinedError, LimitError):
        return False
