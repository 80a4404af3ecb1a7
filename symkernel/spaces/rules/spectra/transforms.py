"""The spectrum of a profile in closed form, and the measure by which it mixes Gaussians.

The spectrum in d inputs is the integral of f(|t|)*exp(-i<w, t>), divided by pi^(d/2). Below, s is |w|^2.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from itertools import accumulate
from math import comb, factorial
from typing import NamedTuple

from flint import fmpq

from symkernel.errors import UndecidedError
from symkernel.exact.numbers.case import NONNEGATIVE, POSITIVE
from symkernel.exact.numbers.elementary import pi, sqrt
from symkernel.exact.numbers.quotient import ONE, ZERO, Scalar
from symkernel.exact.numbers.scalars import divide, is_surely, is_zero, power
from symkernel.spaces.rules.spectra.polynomials import Coefficients, added, derivative, multiplied, of_square
from symkernel.spaces.rules.spectra.profiles import HALF, Mode, Profile, by_envelope, collected, is_absent, square_root

Complex = tuple[Coefficients, Coefficients]  # The real and the imaginary part of a polynomial.
_MOST_DENOMINATOR_DEGREE, _MOST_WAVE_DEGREE = 200, 12


class Piece(NamedTuple):
    """`weight * polynomial(u) * exp(exponent(u)) / base(u)^order` on u >= 0, where weight and base are positive."""

    weight: Scalar
    polynomial: Coefficients
    exponent: Coefficients
    base: Sequence[Scalar] = (ONE,)
    order: fmpq = ZERO


class Parts(NamedTuple):
    """A profile by the kind of its spectrum. Each damped mode has a positive rate, each Gaussian a positive gamma."""

    masses: Profile
    damped: Profile
    gaussian: Profile


class Spectrum(NamedTuple):
    """The sum of the pieces has the sign of the density. Their variable is |w|^2 if it `is_in_square`, else |w|."""

    pieces: list[Piece]
    is_in_square: bool


def parts_of(profile: Profile) -> Parts:
    parts = Parts([], [], [])
    for mode in profile:
        match _is_positive(mode.gamma), _is_positive(mode.rate):
            case False, False if not mode.degree and not mode.is_sine:
                parts.masses.append(mode._replace(gamma=ZERO, rate=ZERO))
            case False, True:
                parts.damped.append(mode._replace(gamma=ZERO))
            case True, False if mode.degree % 2 == mode.is_sine:
                parts.gaussian.append(mode._replace(rate=ZERO))
            case _:
                raise UndecidedError("a term has no spectrum in closed form")
    return parts._replace(masses=collected(parts.masses))


def _is_positive(decay: Scalar) -> bool:
    """Otherwise it is zero."""
    if is_surely(decay, POSITIVE):
        return True
    if not is_surely(decay, NONNEGATIVE):
        raise UndecidedError("a term may grow without bound")
    return not is_zero(decay)


def oscillates(profile: Profile) -> bool:
    return not all(is_absent(mode.frequency) for mode in profile)


def mixing_density(damped: Profile) -> list[Piece]:
    """For modes without waves: the m with f(r) = integral of exp(-r^2/(4u)) * m(u)/sqrt(pi*u) over u > 0.

    That is c*exp(-c^2*u) for exp(-c*r). Each further factor r is a derivative by -c.
    """
    pieces = []
    for modes in by_envelope(damped):
        c, terms = modes[0].rate, []
        for mode in modes:
            # The k-th derivative is c^(1 - k)*exp(-c^2*u) times the polynomial in c^2*u with these coefficients.
            own = [1]
            for k in range(mode.degree):
                own = [2 * low - (1 - k + 2 * j) * same for j, (low, same) in enumerate(zip([0, *own], [*own, 0]))]
            terms.append([mode.weight * times * power(c, 1 - mode.degree + 2 * j) for j, times in enumerate(own)])
        pieces.append(Piece(ONE, added(*terms), [ZERO, -c * c]))
    return pieces


def spectrum(parts: Parts, dimension: int) -> Spectrum | None:
    """The density of the decaying modes. In an even dimension a wave has one only if it is damped and alone."""
    if dimension % 2 == 0 and oscillates([*parts.damped, *parts.gaussian]):
        is_alone = not parts.gaussian and len(by_envelope(parts.damped)) == 1
        return Spectrum(_damped_wave(parts.damped, dimension), is_in_square=True) if is_alone else None
    pieces = [_damped(modes, dimension) for modes in by_envelope(parts.damped)]
    if dimension % 2 and pieces:
        pieces = [_over_one_denominator(pieces)]
    pieces += [_gaussian(modes, dimension) for modes in by_envelope(parts.gaussian) if not oscillates(modes)]
    if not oscillates(parts.gaussian):
        return Spectrum(pieces, is_in_square=True)
    lift = [*[ZERO] * max(dimension - 2, 0), ONE]  # The power of |w| by which `_shifted` is multiplied.
    pieces = [
        Piece(weight, multiplied(lift, of_square(polynomial)), of_square(exponent), of_square(list(base)), order)
        for weight, polynomial, exponent, base, order in pieces
    ]
    waves = filter(oscillates, by_envelope(parts.gaussian))
    return Spectrum(pieces + [_shifted(modes, side, dimension) for modes in waves for side in (1, -1)], False)


def _damped(modes: Profile, dimension: int) -> Piece:
    """For modes with one envelope. With a wave, the dimension must be odd."""
    numerator, base, order = _damped_fraction(modes, dimension)
    return Piece(_damped_constant(dimension), numerator[0], [], base, order)


def _damped_wave(modes: Profile, dimension: int) -> list[Piece]:
    """In an even dimension: the spectrum times a positive function.

    For q = z^2 + s, which is not real and negative, conj(sqrt(q)) is a positive multiple of |q| + conj(q).
    """
    numerator, base, order = _damped_fraction(modes, dimension)
    rest = _complex_product(numerator, _conjugate(modes[0]))[0]
    return [Piece(ONE, numerator[0], [], base, order - HALF), Piece(ONE, rest, [], base, order)]


def _conjugate(mode: Mode) -> Complex:
    """Of z^2 + s, for z = rate - i*frequency."""
    return [mode.rate * mode.rate - mode.frequency * mode.frequency, ONE], [2 * mode.rate * mode.frequency]


def _damped_fraction(modes: Profile, dimension: int) -> tuple[Complex, Coefficients, fmpq]:
    """The spectrum is a constant times the real part of numerator/base^order.

    With a wave in an even dimension, the numerator lacks a factor conj(sqrt(z^2 + s)).
    The spectrum of exp(-z*r) is that constant times z/(z^2 + s)^((d + 1)/2), and a factor r is a derivative by -z.
    """
    c, w = modes[0].rate, modes[0].frequency
    order, highest = fmpq(dimension + 1, 2), max(mode.degree for mode in modes)
    conjugate = _conjugate(modes[0])
    is_wave = oscillates(modes)
    base = added(*(multiplied(part, part) for part in conjugate)) if is_wave else added([c * c, ONE])
    if is_wave and highest > _MOST_WAVE_DEGREE:
        raise UndecidedError("a damped wave has too high a degree")
    one: Complex = [ONE], []
    powers = list(accumulate([([c], [-w])] * (highest + 1), _complex_product, initial=one))
    by_order: list[list[Complex]] = [[] for _ in range(highest + 1)]
    own = {(1, 0): ONE}  # The k-th derivative is the sum of factor * z^n / (z^2 + s)^(order + j) over these (n, j).
    for degree in range(highest + 1):
        for mode in (mode for mode in modes if mode.degree == degree):
            for (n, j), factor in own.items():
                # The sine is the real part of -i*exp(i*frequency*r).
                start = ([], [-mode.weight * factor]) if mode.is_sine else ([mode.weight * factor], [])
                by_order[j].append(_complex_product(start, powers[n]))
        before, own = own, {}
        for (n, j), factor in before.items():
            own[n + 1, j + 1] = own.get((n + 1, j + 1), ZERO) + 2 * (order + j) * factor
            if n:
                own[n - 1, j] = own.get((n - 1, j), ZERO) - n * factor
    # Horner's rule puts the orders over one power of the base. For a wave, 1/(z^2 + s) is its conjugate over the base.
    step = conjugate if is_wave else one
    numerator, above = _complex_sum([]), reduce(_complex_product, [step] * int(order.floor()), one)
    for terms in by_order:
        raised = _complex_product(numerator, (base, []))
        numerator = _complex_sum([raised, _complex_product(_complex_sum(terms), above)])
        above = _complex_product(above, step)
    return numerator, base, order + highest


def _complex_sum(terms: list[Complex]) -> Complex:
    return added(*(real for real, _ in terms)), added(*(imaginary for _, imaginary in terms))


def _complex_product(left: Complex, right: Complex) -> Complex:
    real = added(multiplied(left[0], right[0]), multiplied([-ONE], left[1], right[1]))
    return real, added(multiplied(left[0], right[1]), multiplied(left[1], right[0]))


def _damped_constant(dimension: int) -> Scalar:
    """2^d * Gamma((d + 1)/2) / sqrt(pi)."""
    half = dimension // 2
    if dimension % 2:
        return divide(fmpq(2**dimension * factorial(half)), sqrt(pi()))
    return fmpq(factorial(dimension), factorial(half))


def _over_one_denominator(pieces: list[Piece]) -> Piece:
    """The sum of rational pieces that have one weight."""
    if len(pieces) == 1:
        return pieces[0]
    if sum((len(piece.base) - 1) * int(piece.order) for piece in pieces) > _MOST_DENOMINATOR_DEGREE:
        raise UndecidedError("the spectrum's denominator is too long")
    above, below = list[Scalar](), [ONE]
    for piece in pieces:
        own = multiplied(*[list(piece.base)] * int(piece.order))
        above, below = added(multiplied(above, own), multiplied(piece.polynomial, below)), multiplied(below, own)
    return Piece(pieces[0].weight, above, [], below, ONE)


def _gaussian(modes: Profile, dimension: int) -> Piece:
    """r^(2n)*exp(-a*r^2) has the spectrum a^(-d/2 - n) * exp(-s/(4a)) * n! * Laguerre(n, d/2 - 1, s/(4a))."""
    a, terms = modes[0].gamma, []
    slope = divide(-ONE, 4 * a)
    for mode in modes:
        n, own = mode.degree // 2, []
        rising = mode.weight * power(a, -n)
        for j in range(n, -1, -1):
            own.append(rising * comb(n, j) * power(slope, j))
            rising *= fmpq(dimension, 2) + j - 1
        terms.append(own[::-1])
    return Piece(power(square_root(a), -dimension), added(*terms), [ZERO, slope])


def _shifted(modes: Profile, side: int, dimension: int) -> Piece:
    """The half of a Gaussian wave's spectrum that is centred at side*frequency, times |w|^(d - 2) if d > 1.

    On the line a factor r is a derivative by w, times i. The spectrum in two more inputs is -2*F'(w)/w.
    """
    a, centre = modes[0].gamma, side * modes[0].frequency
    exponent = multiplied([divide(-ONE, 4 * a)], [-centre, ONE], [-centre, ONE])

    def differentiated(polynomial: Coefficients) -> Coefficients:
        return added(derivative(polynomial), multiplied(polynomial, derivative(exponent)))

    terms = []
    for mode in modes:
        own = [mode.weight * HALF * (-1) ** (mode.degree // 2) * (side if mode.is_sine else 1)]
        for _ in range(mode.degree):
            own = differentiated(own)
        terms.append(own)
    polynomial = added(*terms)
    if dimension > 1:
        polynomial = multiplied([fmpq(-2)], differentiated(polynomial))
    for lift in range(1, dimension - 2, 2):
        polynomial = added(
            multiplied([fmpq(2 * lift)], polynomial), multiplied([ZERO, fmpq(-2)], differentiated(polynomial))
        )
    return Piece(divide(ONE, square_root(a)), polynomial, exponent)
