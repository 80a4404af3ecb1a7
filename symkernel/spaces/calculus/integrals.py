"""A definite integral, piece by piece.

The integrand is evaluated just to the right of the lower end. That formula is right until one of the values whose
signs it asked for vanishes, and there the next piece begins.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from symkernel.deadline import require_time
from symkernel.errors import UndecidedError, UndefinedError
from symkernel.evaluation.evaluator import Evaluator
from symkernel.evaluation.function import Function
from symkernel.evaluation.operators import Value, as_scalar
from symkernel.exact.deciding.signs import exactly
from symkernel.exact.matrices.matrix import column
from symkernel.exact.numbers.case import NEGATIVE, NONZERO, current
from symkernel.exact.numbers.quotient import ZERO, Quotient, Scalar, lowest_terms, symbol
from symkernel.exact.numbers.scalars import dot, holds, is_zero
from symkernel.language.operators import APPLY
from symkernel.language.terms import Binder
from symkernel.spaces.calculus.antiderivatives import NoClosedFormError, antiderivative
from symkernel.spaces.calculus.body import Body, Tabled, in_a_claim
from symkernel.spaces.calculus.cases import HERE, RIGHT, GermCase
from symkernel.spaces.calculus.edges import end_of_piece, is_closed
from symkernel.spaces.calculus.linear import may_hold_balls
from symkernel.spaces.calculus.quadrature import enclosed_integral
from symkernel.spaces.calculus.representer import Inner, Table, in_this_case
from symkernel.spaces.calculus.slopes import at, atoms_in, depends, is_pole, with_squares_out
from symkernel.spaces.evaluator import ClaimEvaluator
from symkernel.spaces.kernel import Sections

_MOST_PIECES = 2_000


def integral(evaluator: Evaluator, term: Binder) -> Value:
    evaluator = in_a_claim(evaluator)
    ends = [as_scalar(evaluator.value(end), "an end of an integral") for end in term.parts[1:]]
    if may_hold_balls(ends):
        ends = [exactly(Body(evaluator, end, None).value) for end in term.parts[1:]]
    body, operation = Body(evaluator, term.body, term.variables[1]), partial(integrals_over, *ends)
    if (found := _of_sections(evaluator, term, operation)) is not None:
        return found
    return body.transformed(operation, partial(_require_bounded, body, operation))


def _of_sections(evaluator: ClaimEvaluator, term: Binder, operation: Callable[[Tabled], Table]) -> Scalar | None:
    """The integral of g(s), section by section, if g is a combination of them whose weights are balls."""
    body, variable = term.body, term.variables[1]
    if current().precision is None or body.word is not APPLY or body.parts[1:] != (variable,):
        return None
    if variable in body.parts[0].free or type(function := evaluator.value(body.parts[0])) is not Function:
        return None
    bases, weights = zip(*function.parts)
    if not may_hold_balls(weights) or any(type(basis) is not Sections or may_hold_balls(basis) for basis in bases):
        return None

    def values(name: str) -> Table:
        point = column([symbol(name)])
        evaluator.setting.kernel.require_inside(point)
        return dict(enumerate(value for basis in bases for value in basis.at(point).entries))

    try:
        return dot(operation(values).values(), [weight for own in weights for weight in own.entries])
    except UndefinedError:
        return None  # The poles of the sections may cancel.


def _require_bounded(body: Body, operation: Callable[[Tabled], Table], inner: Inner) -> None:
    """Raises UndecidedError unless the squared norms have an integral, which puts the body's integral in the space."""

    def squared_norm(name: str) -> Table:
        function = body.function_at(name)
        return {0: inner(function, function)}

    try:
        operation(squared_norm)
    except UndefinedError as error:
        raise UndecidedError(f"the integral is not shown to be in the kernel's space: {error}") from None


def integrals_over(low: Scalar, high: Scalar, compute: Tabled) -> Table:
    """The integral of each number of the table, between ends that are no balls."""
    with GermCase(low, HERE, (None, None)) as case:
        if is_zero(high - low):
            return dict.fromkeys(compute(case.name), ZERO)
        is_backwards = holds(high - low, NEGATIVE)
    if is_backwards:
        return {label: -value for label, value in integrals_over(high, low, compute).items()}
    result: Table = {}
    for _ in range(_MOST_PIECES):
        require_time()
        with GermCase(low, RIGHT, (low, high)) as case:
            name = case.name
            formulas = {label: lowest_terms(with_squares_out(own, name)) for label, own in compute(name).items()}
            for formula in formulas.values():
                _ask_for_poles(formula, name)
            end = end_of_piece(case.asked, name, low, high)
            found = {label: _on_piece(formula, name, low, end) for label, formula in formulas.items()}
        for label, value in found.items():
            own = _enclosed(formulas[label], name, low, end) if value is None else in_this_case(value)
            result[label] = result.get(label, ZERO) + own
        if end is high:
            return result
        low = end
    raise UndecidedError(f"the integrand has more than {_MOST_PIECES:,} pieces")


def _ask_for_poles(formula: Scalar, name: str) -> None:
    """Every divisor is asked about, even one that a lemma vouched for."""
    for factor, exponent in formula.factors if type(formula) is Quotient else ():
        if exponent < 0 and depends(divisor := lowest_terms(Quotient(formula.ring, factor)), name):
            holds(divisor, NONZERO)
    for atom in atoms_in(formula, name):
        for argument in atom.arguments:
            _ask_for_poles(argument, name)


def _on_piece(formula: Scalar, name: str, low: Scalar, high: Scalar) -> Scalar | None:
    """The integral of a formula that is smooth strictly between the ends, or None if it has no closed form."""
    for end in (low, high):
        try:
            at(formula, name, end)
        except UndefinedError:
            if is_pole(formula, name, end):
                raise UndefinedError("the integrand has a pole") from None
            raise UndecidedError("the integrand is singular at a point, and may have no integral") from None
    try:
        primitive = antiderivative(formula, name)
        return at(primitive, name, high) - at(primitive, name, low)
    except (NoClosedFormError, UndefinedError):
        return None


def _enclosed(formula: Scalar, name: str, low: Scalar, high: Scalar) -> Scalar:
    if current().precision is None or not is_closed(name, formula, low, high):
        raise NoClosedFormError
    return enclosed_integral(formula, name, low, high)
