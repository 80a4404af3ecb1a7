"""Functions of a radius r >= 0 that are sums of powers of r times exponentials, Gaussians and waves.

An operation whose result would leave that class raises `UndecidedError`, as any exact computation out of reach does.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import reduce
from itertools import product as pairs
from typing import NamedTuple

from flint import fmpq

from symkernel.deadline import require_time
from symkernel.errors import UndecidedError
from symkernel.exact.numbers import elementary
from symkernel.exact.numbers.case import NONNEGATIVE, POSITIVE
from symkernel.exact.numbers.printing import scalar_text
from symkernel.exact.numbers.quotient import ONE, ZERO, Quotient, Scalar
from symkernel.exact.numbers.relations import tidied
from symkernel.exact.numbers.scalars import as_integer, divide, is_surely, power, product

_MOST_DEGREE, _MOST_MODES = 60, 120
HALF = fmpq(1, 2)


class Mode(NamedTuple):
    """`weight * r^degree * exp(-gamma*r^2 - rate*r)`, times the cosine or the sine of `frequency*r`."""

    weight: Scalar
    degree: int = 0
    gamma: Scalar = ZERO
    rate: Scalar = ZERO
    frequency: Scalar = ZERO
    is_sine: bool = False

    @property
    def envelope(self) -> tuple[str, ...]:
        """Modes with one key have the same gamma, rate and frequency. Other keys may hide equal numbers too."""
        return tuple(map(scalar_text, (self.gamma, self.rate, self.frequency)))


Profile = list[Mode]


def is_absent(value: Scalar) -> bool:
    """Whether a tidied value is plainly zero. This asks nothing about the symbols."""
    return type(value) is not Quotient and not value


def collected(modes: Iterable[Mode]) -> Profile:
    """The sum, with like modes added."""
    like: dict[tuple[object, ...], Mode] = {}
    for weight, degree, gamma, rate, frequency, is_sine in modes:
        mode = Mode(weight, degree, tidied(gamma), tidied(rate), tidied(frequency), is_sine)
        if elementary.looks_negative(mode.frequency):
            mode = mode._replace(weight=-weight if is_sine else weight, frequency=-mode.frequency)
        if not (is_sine and is_absent(mode.frequency)):
            key = mode.envelope, degree, is_sine
            like[key] = mode._replace(weight=mode.weight + like[key].weight) if key in like else mode
        if degree > _MOST_DEGREE or len(like) > _MOST_MODES:
            raise UndecidedError("the function of the distance has too many terms")
    tidy = (mode._replace(weight=tidied(mode.weight)) for mode in like.values())
    return [mode for mode in tidy if not is_absent(mode.weight)]


def by_envelope(profile: Profile) -> list[Profile]:
    groups: dict[tuple[str, ...], Profile] = {}
    for mode in profile:
        groups.setdefault(mode.envelope, []).append(mode)
    return list(groups.values())


def scaled(profile: Profile, factor: Scalar) -> Profile:
    return collected(mode._replace(weight=mode.weight * factor) for mode in profile)


def times(left: Profile, right: Profile) -> Profile:
    require_time()
    return collected(mode for first, second in pairs(left, right) for mode in _mode_product(first, second))


def _mode_product(u: Mode, v: Mode) -> Profile:
    """A product of two waves is half the sum of waves at the sum and at the difference of their frequencies."""
    frequency, is_sine = u.frequency + v.frequency, u.is_sine != v.is_sine
    both = Mode(u.weight * v.weight, u.degree + v.degree, u.gamma + v.gamma, u.rate + v.rate, frequency, is_sine)
    if is_absent(u.frequency) or is_absent(v.frequency):
        return [both]
    half = both.weight * HALF
    return [
        both._replace(weight=-half if u.is_sine and v.is_sine else half),
        both._replace(weight=-half if v.is_sine and not u.is_sine else half, frequency=u.frequency - v.frequency),
    ]


def _coefficients(profile: Profile, highest: int) -> list[Scalar]:
    if any(m.degree > highest or not all(map(is_absent, (m.gamma, m.rate, m.frequency))) for m in profile):
        raise UndecidedError("an exponent or an angle is not a polynomial of low degree in the distance")
    weights = {mode.degree: mode.weight for mode in profile}
    return [weights.get(degree, ZERO) for degree in range(highest + 1)]


def exponential(profile: Profile) -> Profile:
    constant, linear, quadratic = _coefficients(profile, 2)
    return collected([Mode(elementary.exp(constant), 0, -quadratic, -linear)])


def wave(profile: Profile, *, is_sine: bool) -> Profile:
    phase, frequency = _coefficients(profile, 1)
    sine, cosine = elementary.sin(phase), elementary.cos(phase)
    even, odd = (sine, cosine) if is_sine else (cosine, -sine)
    return collected([Mode(even, frequency=frequency), Mode(odd, frequency=frequency, is_sine=True)])


def _lone(profile: Profile) -> Mode:
    if len(profile) != 1 or not is_absent(profile[0].frequency):
        raise UndecidedError("a function of the distance may change its sign")
    return profile[0]


def absolute(profile: Profile) -> Profile:
    mode = _lone(profile)
    return [mode._replace(weight=elementary.absolute(mode.weight))]


def raised(profile: Profile, exponent: Scalar) -> Profile:
    """The power, which is then defined at every radius, zero included."""
    whole = as_integer(exponent)
    if whole is not None and 0 <= whole <= _MOST_DEGREE:
        return reduce(times, [profile] * whole, [Mode(ONE)])
    mode = _lone(profile)
    degree = as_integer(exponent * mode.degree)
    if degree is None or degree < 0 or (mode.degree and not degree):
        raise UndecidedError("a power of the distance is not whole and positive")
    if whole is not None:
        weight = power(mode.weight, whole)
    elif type(exponent) is fmpq and exponent.q == 2 and is_surely(mode.weight, NONNEGATIVE):
        weight = power(square_root(mode.weight), int(exponent.p))
    elif is_surely(mode.weight, POSITIVE):
        weight = elementary.real_power(mode.weight, exponent)
    else:
        raise UndecidedError("a fractional power of a number that may be negative")
    return collected([Mode(weight, degree, mode.gamma * exponent, mode.rate * exponent)])


def square_root(value: Scalar) -> Scalar:
    """Of a value that is not negative, with squares taken out, so that the root of 3/l^2 cancels against 1/l."""
    value = tidied(value)
    if type(value) is not Quotient:
        return elementary.sqrt(value)
    ring, constant = value.ring, value.numerator.leading_coefficient()  # In lowest terms the numerator is a rational.
    factors = [(Quotient(ring, factor), exponent) for factor, exponent in value.factors]
    outside = product([power(elementary.absolute(f), e // 2) for f, e in factors if e // 2])
    inside = product([f for f, e in factors if e % 2]) * (1 if constant > 0 else -1)
    if not is_surely(inside, NONNEGATIVE):
        return elementary.sqrt(value)
    return tidied(outside * elementary.sqrt(abs(constant)) * elementary.sqrt(inside))


def in_units(profile: Profile, unit: Scalar) -> Profile:
    """The function r -> f(r/unit). For a positive unit its spectrum takes the same signs."""
    step = divide(ONE, unit)
    return collected(
        Mode(weight * power(step, degree), degree, gamma * step * step, rate * step, frequency * step, is_sine)
        for weight, degree, gamma, rate, frequency, is_sine in profile
    )
