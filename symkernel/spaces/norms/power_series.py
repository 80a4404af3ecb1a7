"""The space of a kernel `sum(c[n] * dot(x, y)^n)`. With one input, `inner(f, g)` is `sum(f[n] * g[n] / c[n])`."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from math import factorial, prod

from flint import fmpq

from symkernel.errors import UndecidedError, UndefinedError
from symkernel.exact.deciding.signs import exactly
from symkernel.exact.numbers.case import POSITIVE, tracked
from symkernel.exact.numbers.quotient import ONE, ZERO, Scalar, lowest_terms, symbol
from symkernel.exact.numbers.ring import Exponents
from symkernel.exact.numbers.scalars import divide, dot, holds, is_zero, total
from symkernel.exact.numbers.substitution import substitute
from symkernel.spaces.kernel import FormulaKernel
from symkernel.spaces.norms.analytic import AnalyticModel
from symkernel.spaces.norms.closed_forms import ClosedForm
from symkernel.spaces.norms.euler import is_plainly_zero, polynomial_in
from symkernel.spaces.norms.germs import SIDE, Germ, germ
from symkernel.spaces.norms.proposals import near_origin, pair_names
from symkernel.spaces.norms.tails import Tail, binomial_tail, exponential_tail
from symkernel.spaces.norms.taylor import taylor

_PRODUCT = "#product"  # the symbol for dot(x, y)


class SeriesModel(AnalyticModel):
    """The kernel is `series` at dot(x, y). It is singular at most where `rate * dot(x, y) = 1` for one of `rates`.

    No c[n] is negative: an analytic kernel that is semidefinite on an open set is so wherever its series converges.
    """

    def __init__(self, kernel: FormulaKernel, series: Scalar, rates: Sequence[Scalar]) -> None:
        super().__init__(kernel)
        self._series, self._rates, self._names = series, rates, kernel.domain.symbol_names(SIDE)

    @tracked
    def _tail(self) -> Tail:
        tail = None
        if len(self._names) == 1 and not self._rates:
            tail = exponential_tail(self._series, _PRODUCT)
        elif len(self._names) == len(self._rates) == 1:
            tail = binomial_tail(self._series, _PRODUCT, self._rates[0])
        if tail is None:
            raise UndecidedError("only polynomials can be placed in the space of this series")
        return tail

    def _coefficients(self, length: int) -> list[Scalar]:
        return taylor(self._series, _PRODUCT, length)

    def _head(self, form: ClosedForm, length: int) -> dict[Exponents, Scalar]:
        """The function's Taylor coefficients below a degree. With several inputs it is a polynomial."""
        if (polynomial := polynomial_in(form.value, self._names)) is not None:
            return {key: value for key, value in polynomial.items() if sum(key) < length}
        return {(degree,): own for degree, own in enumerate(taylor(form.value, self._names[0], length))}

    def _length(self, form: ClosedForm) -> int | None:
        """One more than the degree, if the function is a polynomial."""
        polynomial = polynomial_in(form.value, self._names)
        return None if polynomial is None else max(map(sum, polynomial), default=0) + 1

    def member(self, form: ClosedForm) -> ClosedForm | None:
        if (length := self._length(form)) is None:
            if (kept := self._tail.member(form)) is None:
                return None
            form, length = kept, self._tail.start
        missing = [degree for degree, own in enumerate(self._coefficients(length)) if is_zero(own)]
        head = self._head(form, length) if missing else {}
        return form if all(is_zero(value) for key, value in head.items() if sum(key) in missing) else None

    def product(self, left: ClosedForm, right: ClosedForm) -> Scalar:
        lengths = [length for form in (left, right) if (length := self._length(form)) is not None]
        if lengths:
            return self._finite_sum(left, right, self._weights(min(lengths)))
        tail = self._tail
        value = tail.product(left, right, self._names[0])
        corrections = [own - tail.weight(degree) for degree, own in enumerate(self._weights(tail.start))]
        return value + self._finite_sum(left, right, corrections)

    def _weights(self, length: int) -> list[Scalar]:
        """1/c[n], or 0 for a power that no member has."""
        return [ZERO if is_zero(own) else divide(ONE, own) for own in self._coefficients(length)]

    def _finite_sum(self, left: ClosedForm, right: ClosedForm, weights: Sequence[Scalar]) -> Scalar:
        """The coefficient of a monomial in `dot(x, y)^n` is a multinomial."""
        if all(is_plainly_zero(lowest_terms(weight)) for weight in weights):
            return ZERO
        first, second = self._head(left, len(weights)), self._head(right, len(weights))
        shares = {key: fmpq(prod(map(factorial, key)), factorial(sum(key))) for key in first.keys() & second.keys()}
        return total([first[key] * second[key] * weights[sum(key)] * shares[key] for key in sorted(shares)])


def series_model(kernel: FormulaKernel) -> SeriesModel | None:
    return exactly(partial(_recognised, kernel))


def _recognised(kernel: FormulaKernel) -> SeriesModel | None:
    if kernel.domain.centre is None or (formula := near_origin(kernel)) is None:
        return None
    with suppress(UndefinedError):  # A formula of another kind may have no value at the points that are tried.
        return _from_formula(kernel, formula)
    return None


def _from_formula(kernel: FormulaKernel, formula: Germ) -> SeriesModel | None:
    series, *edges = (_in_the_product(value, pair_names(kernel)) for value in (formula.value, *formula.edges))
    lines = [None if edge is None else polynomial_in(edge, [_PRODUCT]) for edge in edges]
    if series is None or not all(line and set(line) == {(0,), (1,)} for line in lines):
        return None
    taylor(series, _PRODUCT, 1)  # raises unless the edges are all that can stop it from converging
    rates: list[Scalar] = []
    for rate in (divide(-line[1,], line[0,]) for line in lines if line):
        if not any(is_zero(rate - known) for known in rates):
            rates.append(rate)
    # By Cauchy and Schwarz, no pair of points then reaches an edge, or leaves the disc of convergence.
    if not all(kernel.domain.everywhere(partial(_is_within, rate)) for rate in rates):
        return None
    return SeriesModel(kernel, series, rates)


def _is_within(rate: Scalar, point: list[Scalar]) -> bool:
    reach = rate * dot(point, point)
    return holds(1 - reach, POSITIVE) and holds(1 + reach, POSITIVE)


def _in_the_product(value: Scalar, names: Sequence[str]) -> Scalar | None:
    """The F with `value == F(dot(x, y))`, if that is how it is written."""
    size, origin = len(names) // 2, dict.fromkeys([*names, _PRODUCT], ZERO)
    on_an_axis = dict.fromkeys(names, ZERO) | {names[0]: symbol(_PRODUCT), names[size]: ONE}
    if (series := germ(partial(substitute, value, on_an_axis), origin)) is None:
        return None
    product = dot(map(symbol, names[:size]), map(symbol, names[size:]))
    gap = germ(lambda: substitute(series.value, {_PRODUCT: product}) - value, origin)
    return series.value if gap is not None and is_plainly_zero(gap.value) else None
