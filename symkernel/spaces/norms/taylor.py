"""The Taylor coefficients of a formula at 0."""

from __future__ import annotations

from functools import partial

from flint import fmpq

from symkernel.deadline import require_time
from symkernel.errors import UndecidedError
from symkernel.exact.numbers.functions import SCALAR_FUNCTIONS
from symkernel.exact.numbers.quotient import ONE, ZERO, Scalar, lowest_terms
from symkernel.exact.numbers.relations import tidied
from symkernel.exact.numbers.ring import Generator
from symkernel.exact.numbers.scalars import by_squaring, divide, dot, is_zero
from symkernel.spaces.norms.euler import EULER, HALF, Complex, by_monomials, is_plainly_zero, varies
from symkernel.spaces.norms.rational import Coefficients, require_degree, times


def taylor(value: Scalar, name: str, length: int) -> list[Scalar]:
    """The first coefficients. Only entire functions, logarithms and roots are known, so the series converges on any
    disc in which no divisor and no argument of a logarithm or a root vanishes.
    """
    require_degree(length - 1)
    if not varies(value := lowest_terms(value), [name]):
        return [value, *[ZERO] * length][:length]
    moving = [generator for generator in value.ring.generators if name in generator.symbols]
    series, multiply = [_of_generator(own, name, length) for own in moving], partial(times, length=length)
    parts = []
    for polynomial in value.fraction():
        found = [ZERO] * length
        for powers, coefficient in by_monomials(value.ring, polynomial, moving).items():
            term = [coefficient, *[ZERO] * length]
            for own, exponent in zip(series, powers):
                term = multiply(term, by_squaring(own, exponent, multiply)) if exponent else term
            found = [u + v for u, v in zip(found, term)]
        parts.append(found)
    return list(map(tidied, _quotient(*parts)))


def _quotient(above: Coefficients, below: Coefficients) -> list[Scalar]:
    if below and is_zero(below[0]):
        raise UndecidedError("the formula divides by a term that vanishes at 0")
    found: list[Scalar] = []
    for coefficient in above:
        require_time()
        found.append(lowest_terms(divide(coefficient - dot(below[1:], found[::-1]), below[0])))
    return found


def _of_generator(generator: Generator, name: str, length: int) -> list[Scalar]:
    if generator.kind == "symbol":
        return [ZERO, ONE, *[ZERO] * length][:length]
    if generator.kind not in (*EULER, "log", "sqrt"):
        raise UndecidedError(f"the series of {generator.kind} is not known")
    inner = taylor(generator.arguments[0], name, max(length, 1))
    if generator.kind in EULER:
        sums = [[weight * own for own in _exponential(inner, rate)] for weight, rate in EULER[generator.kind]]
        return [sum(terms, Complex()).real for terms in zip(*sums)]
    # The derivative of log(u) is u'/u, and sqrt(u) is sqrt(u(0)) times the exponential of half of what log(u) adds.
    slopes = _quotient([own * degree for degree, own in enumerate(inner)], inner)
    added = [own * fmpq(1, degree) for degree, own in enumerate(slopes) if degree]
    first = SCALAR_FUNCTIONS[generator.kind].compute(inner[0])
    if generator.kind == "log":
        return [first, *added]
    return [first * own.real for own in _exponential([ZERO, *added], Complex(HALF))]


def _exponential(inner: Coefficients, rate: Complex) -> list[Complex]:
    """The series of `exp(rate*u)`, from its derivative `rate * u' * exp(rate*u)`."""
    found = [(rate * inner[0]).exp()]
    slopes = [(degree, own * degree) for degree, own in enumerate(inner) if degree and not is_plainly_zero(own)]
    for degree in range(1, len(inner)):
        require_time()
        terms = (found[degree - k] * own for k, own in slopes if k <= degree)
        found.append(sum(terms, Complex()) * rate * fmpq(1, degree))
    return found
