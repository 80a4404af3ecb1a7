"""A rational combination of logarithms has the sign of a product of their arguments, less one."""

from __future__ import annotations

from flint import fmpq

from symkernel.exact.numbers.quotient import Quotient, Scalar
from symkernel.exact.numbers.ring import Polynomial, Ring
from symkernel.exact.numbers.scalars import power, product

_HIGHEST_DEGREE = 600
_MOST_TERMS = 5_000


def has_logarithms(ring: Ring) -> bool:
    return ring.has_atoms and any(generator.kind == "log" for generator in ring.generators)


def without_logarithms(ring: Ring, polynomial: Polynomial) -> Scalar | None:
    """A value with the sign of the polynomial, if that is a rational combination of logarithms and nothing else.

    An atom is made only where its argument is positive, and there the logarithm is increasing.
    """
    if not has_logarithms(ring) or len(polynomial) > len(ring.generators) + 1:
        return None
    terms, unit = ring.terms(polynomial), abs(ring.content(polynomial))
    if any(sum(exponents) != 1 or ring.generators[exponents.index(1)].kind != "log" for exponents, _ in terms):
        return None
    powers = [(ring.generators[exponents.index(1)].arguments[0], int((c / unit).p)) for exponents, c in terms]
    if not _is_affordable(powers):
        return None
    above, below = (product([power(base, k * side) for base, k in powers if k * side > 0]) for side in (1, -1))
    return above - below


def _is_affordable(powers: list[tuple[Scalar, int]]) -> bool:
    """Whether the product is small enough to expand. If it is not, the logarithms stay as they are."""
    degrees: dict[object, int] = {}
    for base, exponent in powers:
        if type(base) is fmpq:
            continue
        assert type(base) is Quotient
        for generator, *both in zip(base.ring.generators, *map(base.ring.degrees, base.fraction())):
            degrees[generator] = degrees.get(generator, 0) + abs(exponent) * max(both)
    terms = 1
    for degree in degrees.values():
        terms *= degree + 1
    return terms <= _MOST_TERMS and max([*degrees.values(), *(abs(k) for _, k in powers)]) <= _HIGHEST_DEGREE
