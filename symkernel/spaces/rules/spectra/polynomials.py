"""Polynomials in one variable as lists of scalars, lowest first, and their sign on the half-line."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from itertools import zip_longest

from flint import fmpq, fmpq_poly

from symkernel.deadline import require_time
from symkernel.exact.deciding.exploration import always
from symkernel.exact.numbers.case import NONNEGATIVE
from symkernel.exact.numbers.quotient import ONE, ZERO, Quotient, Scalar, symbol
from symkernel.exact.numbers.relations import tidied
from symkernel.exact.numbers.roots import real_roots
from symkernel.exact.numbers.scalars import holds, is_surely, polynomial_at, total
from symkernel.spaces.rules.spectra.profiles import is_absent

Coefficients = list[Scalar]
_MOST_SOLVED_DEGREE = 16


def trimmed(values: Sequence[Scalar]) -> Coefficients:
    tidy = list(map(tidied, values))
    while tidy and is_absent(tidy[-1]):
        tidy.pop()
    return tidy


def added(*terms: Coefficients) -> Coefficients:
    return trimmed([total(column) for column in zip_longest(*terms, fillvalue=ZERO)])


def convolved(left: Coefficients, right: Coefficients, length: int) -> Coefficients:
    """The first coefficients of the product. They may be balls."""
    return [
        total([left[i] * right[k - i] for i in range(max(0, k - len(right) + 1), min(k + 1, len(left)))])
        for k in range(length)
    ]


def multiplied(*factors: Coefficients) -> Coefficients:
    def pair(left: Coefficients, right: Coefficients) -> Coefficients:
        require_time()
        if is_rational([*left, *right]):
            return list((fmpq_poly(left) * fmpq_poly(right)).coeffs())
        return trimmed(convolved(left, right, len(left) + len(right) - 1))

    return reduce(pair, factors, [ONE])


def derivative(values: Coefficients) -> Coefficients:
    return [degree * value for degree, value in enumerate(values)][1:]


def of_square(values: Coefficients) -> Coefficients:
    """p(u^2), given p(u)."""
    return [own for value in values for own in (value, ZERO)][:-1]


def is_rational(values: Sequence[Scalar]) -> bool:
    return all(type(value) is fmpq for value in values)


def has_symbols(values: Sequence[Scalar]) -> bool:
    return any(type(value) is Quotient and value.ring.symbols for value in values)


def has_no_negative_coefficient(values: Coefficients) -> bool:
    return all(is_surely(value, NONNEGATIVE) for value in values)


def is_nonnegative(values: Coefficients) -> bool:
    """True only if the polynomial is nowhere negative on u >= 0. For rational coefficients that is decided."""
    if has_no_negative_coefficient(values):
        return True
    if not is_surely(values[0], NONNEGATIVE) or not is_surely(values[-1], NONNEGATIVE):
        return False
    if is_rational(values):
        # It is positive far out, and changes its sign just at the roots of odd multiplicity.
        factors = fmpq_poly(values).factor_squarefree()[1]
        return values[-1] > 0 and not any(real_roots(factor, ZERO) for factor, times in factors if times % 2)
    return is_either_nonnegative(values)


def is_either_nonnegative(*choices: Coefficients) -> bool:
    """True only if at each u >= 0 one of the polynomials is not negative."""
    u = symbol("#frequency")
    return max(map(len, choices)) <= _MOST_SOLVED_DEGREE + 1 and always(
        lambda: not holds(u, NONNEGATIVE) or any(holds(polynomial_at(own, u), NONNEGATIVE) for own in choices)
    )
