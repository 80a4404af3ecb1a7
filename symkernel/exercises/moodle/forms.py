"""What a student fills in for each part. A part has one form in every variant, so that the form gives little away."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import combinations_with_replacement
from math import comb
from typing import Any, Literal, NamedTuple

from flint import fmpq

from symkernel.errors import SymkernelError, UndecidedError
from symkernel.evaluation.function import Function
from symkernel.evaluation.operators import SCALARS
from symkernel.exact.deciding.exploration import GenericCase
from symkernel.exact.deciding.signs import certified_digits
from symkernel.exact.matrices.lazy import LazyMatrix
from symkernel.exact.numbers.quotient import Quotient
from symkernel.exercises.marking import KernelKey, Key, TruthKey, ValueKey
from symkernel.language.context import DOMAIN
from symkernel.language.numerals import numeral
from symkernel.spaces.domain import Domain
from symkernel.spaces.evaluator import ClaimEvaluator, setting_of

MOST_BOXES = 64
# Moodle compares floats. With at most 13 digits in all, their error is far below the last place that a student types.
FEWEST_PLACES, _MOST_PLACES, _LARGEST = 3, 6, 10**7
_DIGITS = 25

Powers = tuple[int, ...]
Polynomial = dict[Powers, fmpq]


class Form(NamedTuple):
    """A polynomial has a row for each of its `powers`. `by_hand` is the share of the marks that Moodle cannot give."""

    kind: Literal["numbers", "polynomial", "choice", "none"]
    rows: Sequence[Sequence[fmpq]] = ()
    powers: Sequence[Powers] = ()
    is_yes: bool = False
    by_hand: fmpq = fmpq(0)

    @property
    def numbers(self) -> list[fmpq]:
        return [entry for row in self.rows for entry in row]

    @property
    def fields(self) -> int:
        return 1 if self.kind == "choice" else len(self.numbers)


_BY_HAND = Form("none", by_hand=fmpq(1))


def forms_of(keys: Sequence[Key]) -> list[Form]:
    """From one part's key in each variant. If Moodle cannot mark one of them, all are marked by hand."""
    if values := [key for key in keys if isinstance(key, ValueKey)]:
        try:
            with GenericCase([[]]):
                forms = _value_forms(list(map(_value, values)))
        except SymkernelError:
            forms = []
        if len(forms) == len(keys) and all(map(_fits_moodle, forms)):
            return forms
    return list(map(_choice, keys))


def places_for(forms: Sequence[Form]) -> int:
    """The decimal places that show two digits of each number, so that none is mistaken for 0."""
    smallest = min((abs(entry) for form in forms for entry in form.numbers if entry), default=fmpq(1))
    return next(places for places in range(FEWEST_PLACES, _MOST_PLACES + 1) if smallest * 10**places >= 10)


def _fits_moodle(form: Form) -> bool:
    sizes = [abs(entry) for entry in form.numbers if entry]
    return 0 < form.fields <= MOST_BOXES and all(fmpq(10, 10**_MOST_PLACES) <= size < _LARGEST for size in sizes)


def _choice(key: Key) -> Form:
    if isinstance(key, TruthKey):
        return Form("choice", is_yes=key.value)
    # The reason for a yes, or the points for a no, earn the other half.
    return Form("choice", is_yes=not key.points, by_hand=fmpq(1, 2)) if isinstance(key, KernelKey) else _BY_HAND


def _value(key: ValueKey) -> Any:
    if any(variable.role != "argument" for variable in key.value.free):
        raise UndecidedError("an answer with a symbol is no number")
    context = key.problem.context
    value = ClaimEvaluator(setting_of(context)).value(key.value)
    # On a domain such as {0, 1}, other coefficients give the same function, and Moodle would mark them wrong.
    if isinstance(value, Function) and Domain(context[DOMAIN], value.dimension).centre is None:
        raise UndecidedError("the coefficients may not be unique")
    return value


def _value_forms(values: Sequence[Any]) -> list[Form]:
    dimensions = {value.dimension for value in values if isinstance(value, Function)}
    if not dimensions:
        return [Form("numbers", _rows(value)) for value in values]
    dimension = max(dimensions)
    polynomials = [_polynomial(value, dimension) for value in values]
    degree = max((sum(powers) for polynomial in polynomials for powers in polynomial), default=0)
    # In one variable a spare box hides the degree. In more, the boxes for another degree would be too many.
    degree += dimension == 1
    if comb(degree + dimension, degree) > MOST_BOXES:
        raise UndecidedError("this polynomial has too many coefficients")
    powers = [
        tuple(map(factors.count, range(dimension)))
        for total in range(degree + 1)
        for factors in combinations_with_replacement(range(dimension), total)
    ]
    return [Form("polynomial", [[own.get(each, fmpq(0))] for each in powers], powers) for own in polynomials]


def _polynomial(value: Any, dimension: int) -> Polynomial:
    """In some variants the function may be a constant."""
    if not isinstance(value, Function):
        return {(0,) * dimension: _number(value)}
    if (found := value.in_monomials()) is None or value.dimension != dimension:
        raise UndecidedError("this function is no polynomial")
    pairs = zip(found[0].exponents, map(_number, found[1].entries))
    return {tuple(powers): entry for powers, entry in pairs if entry}


def _rows(value: Any) -> list[list[fmpq]]:
    """A list is a column."""
    items = value.dense.rows() if isinstance(value, LazyMatrix) else value if isinstance(value, list) else [value]
    return [list(map(_number, item)) if isinstance(item, list | tuple) else [_number(item)] for item in items]


def _number(value: Any) -> fmpq:
    """A rational itself, or else certified digits."""
    if isinstance(value, fmpq):
        return value
    is_number = type(value) in SCALARS and not (isinstance(value, Quotient) and value.ring.symbols)
    if not is_number or (digits := numeral(certified_digits(value, _DIGITS))) is None:
        raise UndecidedError("this is no number")
    return digits
