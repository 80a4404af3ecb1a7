"""The derivative at a place. Where a case changes at that place, the two sides must agree."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from flint import fmpq

from symkernel.errors import InputError, UndecidedError, UndefinedError
from symkernel.evaluation.evaluator import Evaluator
from symkernel.evaluation.function import Basis, Function
from symkernel.evaluation.operators import Value, as_scalar
from symkernel.exact.matrices.matrix import Matrix, column, from_rows
from symkernel.exact.numbers.case import current
from symkernel.exact.numbers.quotient import ONE, ZERO, Scalar, symbol
from symkernel.exact.numbers.scalars import is_zero
from symkernel.language.arguments import place_of
from symkernel.language.terms import Binder, Term, Variable
from symkernel.spaces.calculus.body import Body, Tabled, exact, in_a_claim
from symkernel.spaces.calculus.cases import HERE, LEFT, RIGHT, GermCase
from symkernel.spaces.calculus.chain import by_the_chain_rule, value_at_the_place
from symkernel.spaces.calculus.linear import may_hold_balls
from symkernel.spaces.calculus.representer import Inner, Table, in_this_case, require_exact
from symkernel.spaces.calculus.slopes import at, is_pole, slope, with_squares_out
from symkernel.spaces.evaluator import ClaimEvaluator
from symkernel.spaces.kernel import Sections

_CHAIN_RULE_FROM = 5
_NEAR = fmpq(1, 2**40)


class KinkError(UndefinedError):
    """A term has values around a place, and no derivative there."""


def derivative(evaluator: Evaluator, term: Binder) -> Value:
    evaluator, ((variable, source),) = in_a_claim(evaluator), term.clauses
    if variable is None:
        return _in_coordinates(evaluator, term)
    if (found := _on_numbers(evaluator, term)) is not None:
        return found
    body, place = Body(evaluator, term.body, variable), exact(as_scalar(evaluator.value(source), "the variable"))
    operation, check = partial(slopes_at, place), partial(_require_smooth, body, place)
    try:
        return body.transformed(operation, check)
    except KinkError:
        if not term.sort.is_function:
            raise
        return body.representer(operation, check)  # The kinks of its weights may cancel at some points.


def _on_numbers(evaluator: ClaimEvaluator, term: Binder) -> Value | None:
    """The derivative by the chain rule, where there are no symbols and enough points for that to pay."""
    setting = evaluator.setting
    if current().precision is None or setting.count < _CHAIN_RULE_FROM or setting.has_ridge_column:
        return None
    if (slopes := by_the_chain_rule(term)) is None:
        return None
    try:
        evaluator.value(value_at_the_place(term))  # A part that is constant must have a value too.
        return evaluator.value(slopes)
    except (UndefinedError, InputError):
        return None  # The kinks of the parts may cancel, and a singular matrix has a determinant.


def slopes_at(place: Scalar, compute: Tabled) -> Table:
    """The derivative of each number of the table, at a place that is no ball."""
    formulas, case = _formulas(place, RIGHT, compute)
    sides = [formulas]
    if case.is_on_an_edge:
        sides += [_formulas(place, side, compute)[0] for side in (LEFT, HERE)]
    with GermCase(place, RIGHT, (None, None)):
        labels = dict.fromkeys(label for side in sides for label in side)
        slopes = {label: _joined([side.get(label, ZERO) for side in sides], case.name, place) for label in labels}
    return {label: in_this_case(value) for label, value in slopes.items()}


def _formulas(place: Scalar, side: int, compute: Tabled) -> tuple[Table, GermCase]:
    with GermCase(place, side, (place - _NEAR, place + _NEAR)) as case:
        try:
            return {key: with_squares_out(own, case.name) for key, own in compute(case.name).items()}, case
        except UndefinedError as error:
            if not case.is_on_an_edge:
                raise
            raise UndefinedError(f"next to the place of the derivative, {error}") from None


def _joined(formulas: Sequence[Scalar], name: str, place: Scalar) -> Scalar:
    """The derivative, from the formula on the right, and at an edge also those on the left and at the place."""

    def limit(formula: Scalar) -> Scalar:
        try:
            return at(formula, name, place)
        except UndefinedError:
            if not is_pole(formula, name, place):
                raise UndecidedError("the formula is singular here, and its limit is not known") from None
            raise KinkError("it has a pole there") from None

    if len(formulas) == 1:
        return limit(slope(formulas[0], name))
    right, left, here = formulas
    if not all(is_zero(limit(side) - limit(here)) for side in (right, left)):
        raise KinkError("it has a jump there")
    result = limit(slope(right, name))
    if not is_zero(result - limit(slope(left, name))):
        raise KinkError("it has a kink there")
    return result


def _require_smooth(body: Body, place: Scalar, inner: Inner) -> None:
    """Raises UndecidedError unless the difference quotients of the body converge weakly in the space.

    They are bounded if the squared distance from the function at the place has a derivative there. They lie in the
    span of the functions nearby, so they then converge if their inner products with each of those do.
    """

    def distance(name: str) -> Table:
        near = body.function_at(name)
        with GermCase(place, HERE, (None, None)) as case:
            gap = near + body.function_at(case.name).scaled(-ONE)
            return {0: at(inner(gap, gap), case.name, place)}

    def products(name: str) -> Table:
        near = body.function_at(name)
        return slopes_at(place, lambda other: {0: inner(body.function_at(other), near)})

    try:
        slopes_at(place, distance)
        slopes_at(place, products)
    except KinkError:
        raise UndecidedError(
            "the kernel is not shown to be smooth enough to have this derivative in its space"
        ) from None


def _in_coordinates(evaluator: ClaimEvaluator, term: Term) -> Function:
    """The derivative of a function in its own variables. Those that follow each other are taken together."""
    axes: list[int] = []
    while isinstance(term, Binder) and term.is_word("diff") and term.variables[0] is None:
        term, coordinate = term.parts
        if not isinstance(coordinate, Variable) or coordinate.role != "argument":
            raise UndecidedError("a value has been put for the variable of a function")
        evaluator.function(evaluator.value(coordinate))  # This refuses a coordinate that the points do not have.
        axes.append(max(place_of(coordinate), 1) - 1)
    function = evaluator.function(evaluator.value(term))
    if (polynomial := function.in_monomials()) is None:
        body = Body(evaluator, term, None)
        slopes = _Slopes(function, tuple(axes), lambda: evaluator.function(body.value()))
        return Function(function.dimension, [(slopes, column([ONE]))])
    terms = dict(zip(polynomial[0].exponents, polynomial[1].entries))
    for axis in axes:
        terms = {(*k[:axis], k[axis] - 1, *k[axis + 1 :]): own * k[axis] for k, own in terms.items() if k[axis]}
    return Function.polynomial(function.dimension, terms)


@dataclass(frozen=True, eq=False)
class _Slopes(Basis):
    """A function's derivative along these axes, the last first. `afresh` computes the function in the current case."""

    function: Function
    axes: tuple[int, ...]
    afresh: Callable[[], Function]
    is_total = False

    def at(self, points: Matrix) -> Matrix:
        require_exact(points)
        return column(list(map(self._at, points.rows())))

    def _at(self, point: list[Scalar]) -> Scalar:
        parts = self.function.parts
        if all(type(basis) is Sections and not may_hold_balls(basis) for basis, _ in parts):
            try:
                # The weights stay out of the formulas, so they may be balls.
                rows = [from_rows([_along(basis.at, point, self.axes)], weights.height) for basis, weights in parts]
                return sum(((row @ weights).at(0) for row, (_, weights) in zip(rows, parts)), ZERO)
            except KinkError:
                pass  # The kinks of the sections may cancel.
        return _along(lambda row: self.afresh().at(row), point, self.axes)[0]


def _along(values: Callable[[Matrix], Matrix], point: list[Scalar], axes: Sequence[int]) -> list[Scalar]:
    """The derivatives of the values at the point."""
    if not axes:
        return values(from_rows([point], len(point))).entries
    axis = axes[0]

    def table(name: str) -> Table:
        return dict(enumerate(_along(values, [*point[:axis], symbol(name), *point[axis + 1 :]], axes[1:])))

    return list(slopes_at(point[axis], table).values())
