"""Antiderivatives in closed form: of a polynomial times one simple function, and of simple rational functions."""

from __future__ import annotations

from collections.abc import Callable
from math import factorial

from flint import fmpq

from symkernel.errors import UndecidedError, UndefinedError
from symkernel.exact.numbers import angles, elementary
from symkernel.exact.numbers.case import NEGATIVE, POSITIVE
from symkernel.exact.numbers.printing import irreducible
from symkernel.exact.numbers.quotient import (
    ONE,
    ZERO,
    Quotient,
    Scalar,
    coefficients_in,
    generator_value,
    lowest_terms,
    simplest,
    symbol,
)
from symkernel.exact.numbers.ring import Generator
from symkernel.exact.numbers.scalars import divide, holds, is_zero, polynomial_at, power, total
from symkernel.spaces.calculus.slopes import at, atoms_in, depends, slope

_PRIMITIVES: dict[str, Callable[[Scalar], Scalar]] = {
    "sin": lambda v: -elementary.cos(v),
    "cos": elementary.sin,
    "sinh": elementary.cosh,
    "cosh": elementary.sinh,
}


class NoClosedFormError(UndecidedError):
    def __init__(self, message: str = "the integral has no closed form that is known here") -> None:
        super().__init__(message)


def powers_in(value: Scalar, name: str) -> list[Scalar] | None:
    """The coefficients from the constant up, if the value is a polynomial in the symbol. The last may vanish."""
    value = lowest_terms(value)
    if not depends(value, name):
        return [value]
    if atoms_in(value, name) or depends(lowest_terms(Quotient(value.ring, value.fraction()[1])), name):
        return None
    found = coefficients_in(value, [name])
    return [found.get((k,), ZERO) for k in range(max(found)[0] + 1)]


def antiderivative(value: Scalar, name: str) -> Scalar:
    """It is valid on an interval where the value is smooth, and where the current case's answers are right."""
    value = lowest_terms(value)
    if not atoms_in(value, name):
        return _of_fraction(value, name)
    ring, (above, below) = value.ring, value.fraction()
    atoms = {atom: ring.places[atom] for atom in atoms_in(value, name)}
    lowest = [min(exponents[place] for exponents, _ in ring.terms(below)) for place in atoms.values()]

    def grouped(polynomial: object) -> dict[tuple[int, ...], Scalar]:
        """The coefficient of each product of atoms."""
        groups: dict[tuple[int, ...], list[tuple[tuple[int, ...], fmpq]]] = {}
        for exponents, coefficient in ring.terms(polynomial):
            key = tuple(exponents[place] - low for place, low in zip(atoms.values(), lowest))
            rest = tuple(0 if place in atoms.values() else k for place, k in enumerate(exponents))
            groups.setdefault(key, []).append((rest, coefficient))
        return {key: lowest_terms(simplest(ring, ring.from_terms(terms))) for key, terms in groups.items()}

    divisor, *others = grouped(below).values()
    if others:
        raise NoClosedFormError
    terms = [(divide(own, divisor), {g: k for g, k in zip(atoms, key) if k}) for key, own in grouped(above).items()]
    return total([_of_product(factor, powers, name) for factor, powers in terms])


def _of_product(factor: Scalar, atoms: dict[Generator, int], name: str) -> Scalar:
    """Of a factor without atoms, times powers of atoms."""
    if not atoms:
        return _of_fraction(factor, name)
    if powers_in(factor, name) is None:
        raise NoClosedFormError
    if all(atom.kind == "exp" for atom in atoms):
        return _of_exponential(factor, total([atom.arguments[0] * k for atom, k in atoms.items()]), name)
    (atom, count), *others = atoms.items()
    line = powers_in(atom.arguments[0], name)
    if others or count != 1 or line is None or len(line) != 2:
        raise NoClosedFormError
    if is_zero(line[1]):
        return _of_fraction(factor, name) * at(generator_value(atom), name, ZERO)
    if atom.kind in _PRIMITIVES or atom.kind == "sqrt":
        inner = atom.arguments[0]
        if atom.kind == "sqrt":
            shifted = powers_in(at(factor, name, divide(symbol(name) - line[0], line[1])), name) or []
            raised = [ZERO, *(own * fmpq(2, 2 * k + 3) for k, own in enumerate(shifted))]
            return divide(polynomial_at(raised, inner) * generator_value(atom), line[1])
        primitive = divide(_PRIMITIVES[atom.kind](inner), line[1])
        return factor * primitive - antiderivative(slope(factor, name) * primitive, name)
    if atom.kind not in ("log", "atan", "erf"):
        raise NoClosedFormError
    # The constant makes the first term vanish with the atom's argument, where a logarithm has no value.
    primitive, itself = _of_fraction(factor, name), generator_value(atom)
    primitive -= at(primitive, name, divide(-line[0], line[1]))
    return primitive * itself - antiderivative(primitive * slope(itself, name), name)


def _of_exponential(factor: Scalar, exponent: Scalar, name: str) -> Scalar:
    """Of a polynomial times exp(exponent). Each round takes the polynomial's highest term away by parts."""
    rest, line, variable = powers_in(factor, name), powers_in(exponent, name), symbol(name)
    if rest is None or line is None or len(line) > 3:
        raise NoClosedFormError
    while len(line) > 1 and is_zero(line[-1]):
        line.pop()
    exponential = elementary.exp(polynomial_at(line, variable))
    if len(line) == 1:
        return _of_fraction(factor, name) * exponential
    rate, found = [own * k for k, own in enumerate(line)][1:], ZERO
    while len(rest) >= len(rate):
        k = len(rest) - len(rate)
        own = divide(rest.pop(), rate[-1])
        found += own * power(variable, k)
        if len(rate) == 2:
            rest[k] -= own * rate[0]
        if k:
            rest[k - 1] -= own * k
    if not rest or is_zero(rest[0]):
        return found * exponential
    if not holds(line[2], NEGATIVE):
        raise NoClosedFormError
    scale, centre = elementary.sqrt(-line[2]), divide(line[1], line[2] * -2)
    height = elementary.exp(polynomial_at(line, centre)) * divide(elementary.sqrt(elementary.pi()), scale * 2)
    return found * exponential + rest[0] * height * elementary.erf(scale * (variable - centre))


def _of_fraction(value: Scalar, name: str) -> Scalar:
    """Of a rational function. Its linear factors are taken away one by one, which may leave one quadratic."""
    value, variable = lowest_terms(value), symbol(name)
    if (coefficients := powers_in(value, name)) is not None:
        return polynomial_at([ZERO, *(own * fmpq(1, k) for k, own in enumerate(coefficients, start=1))], variable)
    pieces = [(lowest_terms(Quotient(value.ring, own)), k) for own, k in irreducible(value.ring, value.fraction()[1])]
    factors = [(powers_in(own, name) or [], k) for own, k in pieces if depends(own, name)]
    line, times = min(factors, key=lambda factor: len(factor[0]))
    if is_zero(line[-1]):
        raise NoClosedFormError
    if len(line) == 3 and times == len(factors) == 1:
        return _over_a_quadratic(value, line, name)
    if len(line) != 2:
        raise NoClosedFormError
    pole = divide(-line[0], line[1])
    gap = variable - pole
    regular, found = value * power(gap, times), ZERO
    for order in range(times):
        try:
            weight, k = at(regular, name, pole) * fmpq(1, factorial(order)), times - order
        except UndefinedError:
            raise NoClosedFormError from None  # Two poles meet in this case.
        value, regular = value - weight * power(gap, -k), slope(regular, name)
        size = gap if holds(gap, POSITIVE) else -gap
        found += weight * (elementary.log(size) if k == 1 else power(gap, 1 - k) * fmpq(1, 1 - k))
    return found + _of_fraction(value, name)


def _over_a_quadratic(value: Scalar, quadratic: list[Scalar], name: str) -> Scalar:
    variable, (c, b) = symbol(name), (divide(own, quadratic[2]) for own in quadratic[:2])
    below, square = polynomial_at([c, b, ONE], variable), c - b * b * fmpq(1, 4)
    rest, whole = [*(powers_in(value * below, name) or []), ZERO], ZERO
    if not holds(square, POSITIVE):
        raise NoClosedFormError
    while len(rest) > 2:
        own = rest.pop()
        whole += own * power(variable, len(rest) - 2)
        rest[-1], rest[-2] = rest[-1] - own * b, rest[-2] - own * c
    width, half = elementary.sqrt(square), fmpq(1, 2)
    angle = divide(rest[0] - rest[1] * b * half, width) * angles.atan(divide(variable + b * half, width))
    return _of_fraction(whole, name) + rest[1] * half * elementary.log(below) + angle
