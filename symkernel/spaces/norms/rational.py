"""Rational functions of one variable: where their poles lie, and sums over their Taylor coefficients.

A polynomial is the list of its coefficients, from the constant up. No root is ever computed.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import zip_longest
from typing import NamedTuple, TypeAlias

from symkernel.deadline import require_time
from symkernel.errors import UndecidedError
from symkernel.exact.matrices.elimination import solve_any
from symkernel.exact.matrices.matrix import column, from_rows
from symkernel.exact.numbers.case import POSITIVE
from symkernel.exact.numbers.quotient import ZERO, Scalar
from symkernel.exact.numbers.relations import tidied
from symkernel.exact.numbers.ring import Exponents
from symkernel.exact.numbers.scalars import divide, dot, holds, is_zero, power

Coefficients: TypeAlias = Sequence[Scalar]
HIGHEST_DEGREE = 500


class Fraction(NamedTuple):
    above: Coefficients
    below: Coefficients

    def by_degree(self) -> Fraction:
        """`x * f'(x)`, whose Taylor coefficients are those of f times their degrees."""
        top, bottom = ([value * degree for degree, value in enumerate(part)] for part in self)
        return Fraction(minus(times(top, self.below), times(self.above, bottom)), times(self.below, self.below))


def listed(coefficients: Mapping[Exponents, Scalar]) -> list[Scalar]:
    degree = max(coefficients, default=(-1,))[0]
    require_degree(degree)
    return [coefficients.get((k,), ZERO) for k in range(degree + 1)]


def require_degree(degree: int) -> None:
    if degree > HIGHEST_DEGREE:
        raise UndecidedError(f"a norm by series is out of reach past the degree {HIGHEST_DEGREE}")


def times(left: Coefficients, right: Coefficients, length: int | None = None) -> list[Scalar]:
    """The product, or so many of its first coefficients."""
    require_time()
    length = len(left) + len(right) - 1 if length is None else length
    padded = [*right, *[ZERO] * length]
    return [dot(left, padded[degree::-1]) for degree in range(length)]


def minus(left: Coefficients, right: Coefficients) -> list[Scalar]:
    return [u - v for u, v in zip_longest(left, right, fillvalue=ZERO)]


def _trimmed(polynomial: Coefficients) -> list[Scalar]:
    kept = list(map(tidied, polynomial))
    while kept and is_zero(kept[-1]):
        kept.pop()
    return kept


def _divided(dividend: Coefficients, divisor: Coefficients) -> tuple[list[Scalar], list[Scalar]]:
    """The quotient and the remainder."""
    rest, quotient = list(dividend), []
    while len(rest) >= len(divisor):
        require_time()
        quotient.append(factor := tidied(divide(rest[-1], divisor[-1])))
        rest = minus(rest, [*[ZERO] * (len(rest) - len(divisor)), *(factor * value for value in divisor)])[:-1]
    return quotient[::-1], _trimmed(rest)


def reduced(above: Coefficients, below: Coefficients) -> Fraction:
    """With no common root in the current case, and with a denominator whose leading coefficient is 1."""
    common, rest = _trimmed(below), _trimmed(above)
    below = common
    while rest:
        common, rest = rest, _divided(common, rest)[1]
    if len(common) > 1:
        above, below = _divided(above, common)[0], _divided(below, common)[0]
    return Fraction(*([tidied(divide(value, below[-1])) for value in part] for part in (above, below)))


def has_no_root_within(polynomial: Coefficients, squared_radius: Scalar) -> bool:
    """Whether every complex root lies outside the closed disc, by Schur and Cohn's test."""
    # p(z) * p(-z) is a polynomial in z^2, so no square root of the radius is needed.
    even = times(polynomial, [value * (-1) ** degree for degree, value in enumerate(polynomial)])[::2]
    rest = [value * power(squared_radius, degree) for degree, value in enumerate(even)]
    while len(rest) > 1:
        require_time()
        # The product of the roots has the size of rest[0]/rest[-1]. If it is above 1, Rouché's theorem says that
        # taking a multiple of the reversed polynomial away keeps the roots in the disc as many as they were.
        if not holds(rest[0] * rest[0] - rest[-1] * rest[-1], POSITIVE):
            return False
        ratio = divide(rest[-1], rest[0])
        rest = [tidied(own - ratio * opposite) for own, opposite in zip(rest[:-1], rest[::-1])]
    return True


def paired(left: Fraction, right: Fraction, rate: Scalar) -> Scalar:
    """The sum of `f[n] * g[n] * rate^n` over Taylor coefficients, if no pole is within the radius `sqrt(rate)`.

    It is the constant term of `f(z) * g(rate/z)` on that circle. That is `U/Q + V/S`, where Q is the denominator of f
    and S has its roots inside the circle. With V of lower degree than S, only U/Q has a constant term.
    """
    length = max(map(len, right))
    above, inside = (
        [value * power(rate, degree) for degree, value in enumerate([*part, *[ZERO] * (length - len(part))])][::-1]
        for part in right
    )
    wanted = times(left.above, above)
    count = max(len(left.below), len(left.above))  # of the coefficients of U
    height = count + length - 1
    shifted = [[*[ZERO] * k, *inside] for k in range(count)] + [[*[ZERO] * k, *left.below] for k in range(length - 1)]
    system = from_rows([[*own, *[ZERO] * (height - len(own))] for own in shifted], height).transposed()
    solution = solve_any(system, column([*wanted, *[ZERO] * (height - len(wanted))]))
    assert solution is not None  # Q and S have no root in common
    return divide(solution.at(0), left.below[0])
