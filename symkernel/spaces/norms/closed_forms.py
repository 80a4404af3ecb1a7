"""Sums of polynomials times exponentials of polynomials, of which one may have poles."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, TypeAlias

from symkernel.errors import UndecidedError
from symkernel.exact.numbers.quotient import ZERO, Scalar
from symkernel.exact.numbers.ring import Exponents
from symkernel.spaces.norms.euler import Complex, Exponential, as_exponentials, fraction_of, polynomial_in
from symkernel.spaces.norms.rational import Fraction, listed, reduced

Coefficients: TypeAlias = Mapping[Exponents, Complex]
_NO_FORM = "the function is not a sum of polynomials times exponentials, nor a rational function"


class Mode(NamedTuple):
    """`polynomial * exp(shift + exponent)`, where the exponent is a polynomial with no constant term."""

    polynomial: Coefficients
    exponent: Coefficients
    shift: Complex

    def scaled(self, factor: Scalar) -> Mode:
        return self._replace(polynomial={key: value * factor for key, value in self.polynomial.items()})

    def reflected(self) -> Mode:
        """The function at -x."""
        polynomial, exponent = (
            {key: value * (-1) ** sum(key) for key, value in part.items()} for part in (self.polynomial, self.exponent)
        )
        return Mode(polynomial, exponent, self.shift)


class ClosedForm(NamedTuple):
    """The sum of the modes, which is entire, and of a fraction that has a pole, times an exponential.

    `value` is the formula that it was read from.
    """

    value: Scalar
    modes: list[Mode]
    fraction: Fraction | None


def closed_form(value: Scalar, names: Sequence[str]) -> ClosedForm:
    if (terms := as_exponentials(value, names)) is None:
        raise UndecidedError(_NO_FORM)
    modes, fractions = [], []
    for term in terms:
        if (exponent := _coefficients(term.exponent, names)) is None:
            raise UndecidedError(_NO_FORM)
        shift = exponent.pop((0,) * len(names), Complex())
        if (polynomial := _coefficients(term.amplitude, names)) is None:
            fraction = _fraction(term, names)
            if len(fraction.below) > 1:
                fractions.append(fraction)
                continue
            polynomial = {(power,): Complex(entry) for power, entry in enumerate(fraction.above)}
        modes.append(Mode(polynomial, exponent, shift))
    if len(fractions) > 1:
        raise UndecidedError("the poles of several terms may cancel")
    return ClosedForm(value, modes, fractions[0] if fractions else None)


def _coefficients(value: Complex, names: Sequence[str]) -> dict[Exponents, Complex] | None:
    real, imaginary = polynomial_in(value.real, names), polynomial_in(value.imaginary, names)
    if real is None or imaginary is None:
        return None
    return {key: Complex(real.get(key, ZERO), imaginary.get(key, ZERO)) for key in real | imaginary}


def _fraction(term: Exponential, names: Sequence[str]) -> Fraction:
    above, below = (polynomial_in(part, names) for part in fraction_of(term.amplitude.real))
    if len(names) > 1 or above is None or below is None or not term.amplitude.is_plainly_real:
        raise UndecidedError(_NO_FORM)
    return reduced(listed(above), listed(below))


def plus(left: Coefficients, right: Coefficients, factor: Complex | int = 1) -> Coefficients:
    """`left + factor * right`."""
    return {key: left.get(key, Complex()) + right.get(key, Complex()) * factor for key in {**left, **right}}


def vanishes(coefficients: Coefficients) -> bool:
    return all(value.is_zero() for value in coefficients.values())


def independent(modes: Iterable[Mode]) -> list[Mode]:
    """The same sum, with exponents that are proved to differ and polynomials that are proved not to vanish.

    Such modes are linearly independent, so the sum is zero exactly if none is left.
    """
    found: list[Mode] = []
    for mode in modes:
        for place, known in enumerate(found):
            if vanishes(plus(known.exponent, mode.exponent, -1)):
                factor = (mode.shift - known.shift).exp()
                found[place] = known._replace(polynomial=plus(known.polynomial, mode.polynomial, factor))
                break
        else:
            found.append(mode)
    return [mode for mode in found if not vanishes(mode.polynomial)]
