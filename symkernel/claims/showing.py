"""The value of an expression: exact wherever it can be, with certified digits, and with the conditions it needs."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

from flint import arb, fmpq

from symkernel.claims.deciding import closed_outcome, evaluator_for, outcomes
from symkernel.claims.goal import Goal
from symkernel.claims.problem import Problem
from symkernel.claims.setting import Setting
from symkernel.errors import InputError, UndecidedError, UndefinedError
from symkernel.exact.budget import OutOfTimeError, rare_collections
from symkernel.exact.case import Constraint, current
from symkernel.exact.constants import at_rising_precision, certified_digits
from symkernel.exact.elementary import substitute
from symkernel.exact.exploration import GenericCase
from symkernel.exact.lazy import LazyMatrix
from symkernel.exact.matrix import Matrix, RationalMatrix, from_rows
from symkernel.exact.printing import constraint_text, scalar_text
from symkernel.exact.quotient import Quotient, Scalar, symbol
from symkernel.exact.relations import tidied
from symkernel.spaces.domain import Domain
from symkernel.spaces.function import Function
from symkernel.spaces.kernel import Kernel
from symkernel.spaces.operators import Value
from symkernel.spaces.table_kernel import TableKernel
from symkernel.spaces.trees import coordinate_names

_EXACT_IF_IRRATIONAL_UP_TO = 3
_EXACT_IF_RATIONAL_UP_TO = 30


class Shown(NamedTuple):
    """`value` is a scalar, a bool, a Matrix or a list of these; a function is a scalar in its coordinates.

    `digits` has the same shape with text for each scalar, or is None where symbols remain.
    """

    value: Any
    digits: Any
    conditions: tuple[str, ...] = ()

    @property
    def exact(self) -> str | None:
        return None if arb in map(type, leaves(self.value)) else _text(mapped(scalar_text, self.value))

    @property
    def decimal(self) -> str | None:
        return None if self.digits is None else _text(self.digits)


class _NeedsSymbolsError(Exception):
    """A function is shown as a formula, which only a symbolic case can give."""


def mapped(function: Callable[[Scalar], Any], value: Any) -> Any:
    if isinstance(value, Matrix):
        return Matrix(value.height, value.width, list(map(function, value.entries)))
    if isinstance(value, list):
        return [mapped(function, item) for item in value]
    return value if isinstance(value, bool) else function(value)


def leaves(value: Any) -> list[Any]:
    if isinstance(value, list):
        return [leaf for item in value for leaf in leaves(item)]
    return value.entries if isinstance(value, Matrix) else [value]


def _text(value: Any) -> str:
    if isinstance(value, Matrix):
        return f"Matrix({_text(value.rows())})" if value.entries else f"zeros({value.height}, {value.width})"
    return f"[{', '.join(map(_text, value))}]" if isinstance(value, list) else str(value)


def _concrete(value: Value, setting: Setting) -> Any:
    if isinstance(value, list):
        return [_concrete(item, setting) for item in value]
    if isinstance(value, Kernel):
        raise InputError("a kernel has no single value. Show K(u, v) at two points, or G.")
    if isinstance(value, Function) and isinstance(setting.kernel, TableKernel):
        return value.at(setting.kernel.basis.points)
    if isinstance(value, Function):
        if not current().keeps_pieces:
            raise _NeedsSymbolsError
        return _formula(value)
    return value.dense if isinstance(value, LazyMatrix) else value


def _formula(function: Function) -> Scalar:
    if found := function.in_monomials():
        function = Function(function.dimension, [found])
    variables = Domain(None, function.dimension)
    value = function.at(from_rows([variables.symbolic_point()], function.dimension)).at(0)
    return substitute(value, dict(zip(variables.symbol_names(), map(symbol, coordinate_names(function.dimension)))))


def _with_digits(value: Any, digits: int) -> Shown:
    value = mapped(tidied, value)
    if any(isinstance(leaf, bool) or (type(leaf) is Quotient and leaf.ring.symbols) for leaf in leaves(value)):
        return Shown(value, None)
    decimals = mapped(lambda leaf: certified_digits(leaf, digits), value)
    if isinstance(decimals, str) and decimals == "0":
        value = fmpq(0)
    return Shown(value, decimals)


@rare_collections()
def show(goal: Goal, problem: Problem, setting: Setting, digits: int) -> Shown:
    """Raises UndefinedError if the expression has no value, and UndecidedError if it cannot be found."""
    # A formula such as inv(G + a*I) @ Y has a value whether or not G is semidefinite. A norm does not.
    goal = replace(goal, hypotheses=tuple(h for h in goal.hypotheses if h.text != "psd(G)" or h.stated))

    def compute() -> Any:
        return _concrete(evaluator_for(goal.conclusion, goal, setting).value(goal.conclusion), setting)

    if not goal.is_closed(problem):
        return _generic(compute, *admissible(goal, setting), digits)
    outcome = closed_outcome(goal, setting, hypotheses_only=True)
    if outcome.result != "true":
        raise _failure(outcome.result, outcome.detail)
    try:
        enclosed = at_rising_precision(lambda: _with_digits(compute(), digits), start=4 * digits)
    except _NeedsSymbolsError:
        return _generic(compute, [[]], [], digits)
    if enclosed.exact is None and is_small(setting):
        try:
            return enclosed._replace(value=_generic(compute, [[]], [], digits).value)
        except OutOfTimeError:
            raise
        except UndecidedError:
            pass
    return enclosed


def is_small(setting: Setting, most_rational: int = _EXACT_IF_RATIONAL_UP_TO) -> bool:
    """Whether an exact form is worth looking for when the digits are already known."""
    if setting.kind == "kernel":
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
    failed = {outcome.detail for _, _, outcome in found if outcome.result == "excluded"}
    conditions = [h.text for h in goal.hypotheses if h.text in failed and not h.stated]
    return pieces, conditions + [f"not where {o.detail}" for _, _, o in found if o.result == "undefined"][:1]


def _generic(compute: Callable[[], Any], pieces: list[list[Constraint]], conditions: list[str], digits: int) -> Shown:
    with GenericCase(pieces) as case:
        value = compute()
        found = [*conditions, *(constraint_text(c) for c in case.conditions() if "#" not in min(c.ring.symbols))]
    return _with_digits(value, digits)._replace(conditions=tuple(found))
