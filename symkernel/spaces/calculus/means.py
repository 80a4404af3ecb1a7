"""The mean of a polynomial in a standard normal column."""

from __future__ import annotations

from math import prod

from flint import fmpq

from symkernel import limits
from symkernel.deadline import require_time
from symkernel.errors import UndecidedError, UndefinedError
from symkernel.evaluation.evaluator import Evaluator
from symkernel.evaluation.indexing import whole_number
from symkernel.evaluation.operators import Value, collapsed, multiply, summed
from symkernel.exact.matrices.matrix import column
from symkernel.exact.numbers.quotient import ONE, ZERO, Quotient, Scalar, coefficients_in, lowest_terms, symbol
from symkernel.exact.numbers.scalars import total
from symkernel.language.terms import Binder, Term, Variable
from symkernel.spaces.calculus.body import Body, in_a_claim
from symkernel.spaces.calculus.cases import NoiseCase
from symkernel.spaces.calculus.degrees import degree
from symkernel.spaces.calculus.linear import Layout, MovingBasisError
from symkernel.spaces.calculus.representer import in_this_case
from symkernel.spaces.calculus.slopes import atoms_in
from symkernel.spaces.evaluator import ClaimEvaluator

_NO_POLYNOMIAL = "expect takes a polynomial in the normal column, and this is not shown to be one"
_EXACT_ON_AXES = 3  # Up to this degree, the values on the axes give the mean.


def mean(evaluator: Evaluator, term: Binder) -> Value:
    evaluator, ((variable, source),) = in_a_claim(evaluator), term.clauses
    assert variable is not None
    length = whole_number(evaluator.value(source.parts[0]), "the size of normal")
    if length < 0:
        raise UndefinedError("the size of the normal column is negative")
    limits.require(length * length, limits.SEQUENCE_LENGTH * 10, "the square of the size of the normal column")
    if degree(term.body, variable) <= _EXACT_ON_AXES:
        return _from_axes(evaluator, term.body, variable, length)
    limits.require(length, limits.OPEN_ENTRIES, "the size of the normal column")
    body, layout = Body(evaluator, term.body, variable), Layout(evaluator.setting.dimension)
    with NoiseCase(length) as case:
        try:
            table = layout.table(body.value(collapsed(column(list(map(symbol, case.names))))), case.names)
        except MovingBasisError:
            raise UndecidedError(_NO_POLYNOMIAL) from None
        means = {label: _from_moments(entry, case.names) for label, entry in table.items()}
    return layout.value({label: in_this_case(entry) for label, entry in means.items()})


def _from_moments(value: Scalar, names: list[str]) -> Scalar:
    """The mean of z^k is 1*3*…*(k - 1) for an even k, and the entries are independent."""
    value = lowest_terms(value)
    if type(value) is not Quotient:
        return value
    below = Quotient(value.ring, value.fraction()[1])
    is_divided = type(below := lowest_terms(below)) is Quotient and not below.ring.symbols.isdisjoint(names)
    if is_divided or any(atoms_in(value, name) for name in names):
        raise UndecidedError(_NO_POLYNOMIAL)
    even = [(powers, own) for powers, own in coefficients_in(value, names).items() if not any(k % 2 for k in powers)]
    return total([own * prod(odd for k in powers for odd in range(1, k, 2)) for powers, own in even])


def _from_axes(evaluator: ClaimEvaluator, body: Term, variable: Variable, length: int) -> Value:
    """The value at 0, and half the second difference along each axis. This needs no symbols, so balls will do."""

    def at(axis: int | None, step: Scalar) -> Value:
        require_time()
        entries = [step if place == axis else ZERO for place in range(length)]
        return evaluator.value_with(body, {**evaluator.variables, variable: collapsed(column(entries))})

    values = [at(axis, step) for axis in range(length) for step in (ONE, -ONE)]
    return _combined([at(None, ZERO), *values], [fmpq(1 - length), *[fmpq(1, 2)] * len(values)])


def _combined(values: list[Value], weights: list[Scalar]) -> Value:
    if isinstance(values[0], list):
        return [_combined(list(items), weights) for items in zip(*values)]
    return summed(list(map(multiply, weights, values)))
