"""The value of an expression: exact wherever it can be, with certified digits, and with the conditions it needs."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from flint import arb, fmpq

from symkernel.deadline import OutOfTimeError, deadline
from symkernel.errors import LimitError, UndecidedError, UndefinedError
from symkernel.evaluation.function import Function
from symkernel.evaluation.operators import Value
from symkernel.exact.deciding.reliance import reliance
from symkernel.exact.deciding.signs import at_rising_precision, certified_digits
from symkernel.exact.matrices.lazy import LazyMatrix
from symkernel.exact.matrices.matrix import Matrix, RationalMatrix, from_rows
from symkernel.exact.numbers.case import Constraint, current
from symkernel.exact.numbers.piecewise import Piecewise
from symkernel.exact.numbers.printing import constraint_text, scalar_text, sympy_text
from symkernel.exact.numbers.quotient import Quotient, Scalar, symbol
from symkernel.exact.numbers.relations import tidied
from symkernel.exact.numbers.threads import rare_collections
from symkernel.language.arguments import coordinates, takes_whole_point
from symkernel.language.context import INPUT_DIM, POINTS
from symkernel.language.definitions import filled
from symkernel.language.terms import Variable
from symkernel.problems.goal import Goal
from symkernel.problems.outcomes import closed_outcome, evaluator_for, outcomes
from symkernel.spaces.algebra import on_the_domain
from symkernel.spaces.constants import scalar_term
from symkernel.spaces.domain import Domain
from symkernel.spaces.evaluator import setting_of
from symkernel.spaces.expansion import extent
from symkernel.spaces.kernel import FormulaKernel, Kernel
from symkernel.spaces.pairs import values_at_pairs
from symkernel.spaces.setting import OpenDimensionError, Setting, formulas_in
from symkernel.spaces.table_kernel import TableKernel
from symkernel.verbs import shares
from symkernel.verbs.pieces import OutsideDomainError, Splitter
from symkernel.verbs.shapes import leaves, mapped

_SEMIDEFINITE = filled("psd(G)")
_EXACT_IF_IRRATIONAL_UP_TO = 3
_EXACT_IF_RATIONAL_UP_TO = 30


class Shown(NamedTuple):
    """`value` is a scalar, a bool, a Matrix or a list of these. A function or a kernel is a scalar in its arguments.

    A scalar is Piecewise where no one formula is right throughout.
    `digits` has the same shape with text for each scalar, or is None where symbols remain.
    """

    value: Any
    digits: Any
    conditions: tuple[str, ...] = ()

    @property
    def exact(self) -> str | None:
        return self._written(scalar_text)

    @property
    def for_sympy(self) -> str | None:
        """`exact`, with any symbol spelled out whose name SymPy would take for one of its own."""
        return self._written(sympy_text)

    def _written(self, text_of: Callable[[Scalar], str]) -> str | None:
        def written(leaf: Scalar | Piecewise) -> str:
            return leaf.written(text_of) if isinstance(leaf, Piecewise) else text_of(leaf)

        return None if arb in map(type, leaves(self.value)) else _text(mapped(written, self.value))

    @property
    def decimal(self) -> str | None:
        return None if self.digits is None else _text(self.digits)


class _NeedsSymbolsError(Exception):
    """A function is shown as a formula, which only a symbolic case can give."""


def _text(value: Any) -> str:
    if isinstance(value, Matrix):
        return f"Matrix({_text(value.rows())})" if value.entries else f"zeros({value.height}, {value.width})"
    return f"[{', '.join(map(_text, value))}]" if isinstance(value, list) else str(value)


def _concrete(value: Value, setting: Setting) -> Any:
    if isinstance(value, list):
        return [_concrete(item, setting) for item in value]
    if isinstance(value, Kernel):
        return _of_kernel(on_the_domain(value, setting.kernel))
    if isinstance(value, Function) and isinstance(setting.kernel, TableKernel):
        return value.at(setting.kernel.basis.points)
    if isinstance(value, Function):
        if not current().keeps_pieces:
            raise _NeedsSymbolsError
        return _formula(value, setting.kernel)
    return value.dense if isinstance(value, LazyMatrix) else value


def _of_kernel(kernel: Kernel) -> Matrix | Scalar:
    """Its Gram matrix if it is a table, and otherwise its value at two points of symbols."""
    if isinstance(kernel, TableKernel):
        return kernel.gram(kernel.basis.points)
    if kernel.any_dimension:
        raise OpenDimensionError("the kernel's formula depends on the number of inputs. Give input_dim, or points.")
    if not current().keeps_pieces:
        raise _NeedsSymbolsError
    left, right = (from_rows([Domain(None, kernel.dimension).symbolic_point(side)], kernel.dimension) for side in "xy")
    if isinstance(kernel, FormulaKernel) and extent(kernel.formula, kernel.dimension):
        return values_at_pairs(kernel.formula, left, right)[0]
    if not (kernel.contains(left.entries) and kernel.contains(right.entries)):
        raise OutsideDomainError
    return kernel.between(left, right).at(0)


def _formula(function: Function, kernel: Kernel) -> Scalar:
    """The function's value at a point of symbols. A polynomial is the same formula everywhere."""
    point = Domain(None, function.dimension).symbolic_point()
    if found := function.in_monomials():
        function = Function(function.dimension, [found])
    elif not kernel.contains(point):
        raise OutsideDomainError
    return function.at(from_rows([point], function.dimension)).at(0)


def _with_digits(value: Any, digits: int) -> Shown:
    if any(type(leaf) in (bool, Piecewise) or (type(leaf) is Quotient and leaf.ring.symbols) for leaf in leaves(value)):
        return Shown(value, None)
    decimals = mapped(lambda leaf: certified_digits(leaf, digits), value)
    if isinstance(decimals, str) and decimals == "0":
        value = fmpq(0)
    return Shown(value, decimals)


def show(goal: Goal, setting: Setting, digits: int) -> Shown:
    """The value for almost all values of the symbols, with the conditions that it needs.

    Raises UndefinedError if the expression has no value, and UndecidedError if it cannot be found.
    """
    with reliance(setting):  # A later verdict may reuse what is computed here.
        shown = _evaluated(goal, setting, digits, on_symbols=False)
        doubts = _doubts_about_the_gram_matrix(goal, setting)
    is_inferred = goal.dimension and INPUT_DIM.name not in goal.problem.sizes
    inputs = (
        [f"input_dim == {goal.dimension}"]
        if is_inferred and any(map(takes_whole_point, formulas_in(goal.context)))
        else []
    )
    return shown._replace(conditions=(*shown.conditions, *inputs, *doubts))


def whole_value(goal: Goal, setting: Setting, digits: int) -> Shown:
    """The value for a reader who gets no conditions: in pieces, if some values of the symbols are exceptions."""
    with reliance(setting):
        return _evaluated(goal, setting, digits, on_symbols=True)


def without_semidefiniteness(goal: Goal) -> Goal:
    """A formula such as inv(G + a*I) @ Y has a value whether or not G is semidefinite. A norm does not."""
    return goal.assuming([h for h in goal.hypotheses if h.term != _SEMIDEFINITE or h.stated])


def _doubts_about_the_gram_matrix(goal: Goal, setting: Setting) -> list[str]:
    """Without psd(G), such a value is no variance and no fit, and its reader must be told."""
    question = replace(without_semidefiniteness(goal), conclusion=_SEMIDEFINITE)
    if question.hypotheses == goal.hypotheses:
        return []
    try:
        with shares.DOUBT_ABOUT_A_VALUE():
            pieces = [(closed_outcome(question, setting),)] if goal.is_closed else outcomes(question, setting)
            results = {piece[-1].result for piece in pieces} - {"excluded"}
    except (UndecidedError, LimitError, OutOfTimeError):
        results = {"unknown"}
    return [] if results == {"true"} else ["psd(G) is false" if results == {"false"} else "psd(G) may be false"]


@rare_collections()
@deadline(None)
def _evaluated(goal: Goal, setting: Setting, digits: int, *, on_symbols: bool) -> Shown:
    goal = without_semidefiniteness(goal)

    def compute(solutions: Mapping[str, Scalar]) -> Any:
        own = _with_solutions(setting, solutions) if solutions else setting
        return _concrete(evaluator_for(goal.conclusion, goal, own).value(goal.conclusion), own)

    def exactly(pieces: list[list[Constraint]], conditions: list[str]) -> Shown:
        splitter = Splitter(pieces, _variables(setting.dimension), on_symbols=on_symbols)
        shown = _with_digits(splitter.value(compute), digits)
        return shown._replace(conditions=(*conditions, *map(constraint_text, splitter.conditions)))

    if not goal.is_closed:
        return exactly(*admissible(goal, setting))
    outcome = closed_outcome(goal, setting, hypotheses_only=True)
    if outcome.result != "true":
        raise _failure(outcome.result, outcome.detail)
    try:
        enclosed = at_rising_precision(lambda: _with_digits(mapped(tidied, compute({})), digits), start=4 * digits)
    except _NeedsSymbolsError:
        return exactly([[]], [])
    if enclosed.exact is None and is_small(setting):
        with suppress(UndecidedError):
            return enclosed._replace(value=exactly([[]], []).value)
    return enclosed


def _variables(dimension: int) -> dict[str, Scalar]:
    """The symbols for the arguments of a function or a kernel, and those that they are written in."""
    return {
        own: symbol(side + written.name[1:])
        for side in "xy"
        for own, written in zip(Domain(None, dimension).symbol_names(side), coordinates(dimension))
    }


def _with_solutions(setting: Setting, solutions: Mapping[str, Scalar]) -> Setting:
    """The setting with some symbols written in terms of the others."""
    solved = setting_of(setting.context.with_values({Variable(k): scalar_term(v) for k, v in solutions.items()}))
    solved.unknown = lambda label: solutions.get(label, symbol(label))
    return solved


def is_small(setting: Setting, most_rational: int = _EXACT_IF_RATIONAL_UP_TO) -> bool:
    """Whether an exact form is worth looking for when the digits are already known."""
    if POINTS not in setting.context or not setting.context.sources:
        return True
    size = at_rising_precision(lambda: setting.points.height)
    if size <= _EXACT_IF_IRRATIONAL_UP_TO or size > most_rational:
        return size <= _EXACT_IF_IRRATIONAL_UP_TO
    return at_rising_precision(
        lambda: type((setting.design.low_rank or [setting.design.gram] * 2)[1]) is RationalMatrix
    )


def _failure(result: str, detail: str) -> Exception:
    if result == "unknown":
        return UndecidedError(detail)
    return UndefinedError(f"it needs {detail}, which is false here" if result == "excluded" else detail)


def admissible(goal: Goal, setting: Setting) -> tuple[list[list[Constraint]], list[str]]:
    """The pieces on which the hypotheses are met, and the implicit hypotheses that fail elsewhere."""
    found = list(outcomes(goal, setting, hypotheses_only=True))
    pieces = [path for _, path, outcome in found if outcome.result == "true"]
    doubts = [outcome for _, _, outcome in found if outcome.result == "unknown"]
    if doubts or not pieces:
        outcome = (doubts or [found[0][2]])[0]
        raise _failure(outcome.result, outcome.detail)
    unmet = {outcome.unmet for _, _, outcome in found}
    conditions = [h.text for h in goal.hypotheses if h in unmet and not h.stated]
    return pieces, conditions + [f"not where {o.detail}" for _, _, o in found if o.result == "undefined"][:1]
