"""Profiles that are kernels because their derivatives alternate in sign: the criteria of Pólya and Askey.

Write D for -(1/r) d/dr. If f >= 0 is continuous and D f is a mixture of kernels in d + 2 dimensions, then f is a kernel
in d. So a profile that is flat at 0 is walked down by D until it has a corner there, and only then tested.
"""

from __future__ import annotations

from itertools import pairwise

from flint import fmpq

from symkernel.errors import UndefinedError
from symkernel.exact.deciding.exploration import always
from symkernel.exact.deciding.signs import is_algebraic
from symkernel.exact.numbers.case import NONNEGATIVE, POSITIVE
from symkernel.exact.numbers.quotient import ONE, ZERO, Scalar, coefficients_in, lowest_terms, symbol
from symkernel.exact.numbers.scalars import as_integer, divide, holds, is_zero, power, total
from symkernel.language.arguments import sides
from symkernel.language.building import product_of
from symkernel.language.operators import POWER
from symkernel.language.terms import Term
from symkernel.spaces.calculus.slopes import at, atoms_in, depends, slope
from symkernel.spaces.rules.radial.pieces import RADIUS, Piece, coefficients_of, value_at, vanishes
from symkernel.spaces.rules.radial.profiles import Profile
from symkernel.spaces.rules.shapes import constant, factored

_LONGEST_WALK = 12
_HIGHEST_ORDER, _HIGHEST_ORDER_WITH_ROOTS = 40, 2


def is_continuous(profile: Profile, pieces: list[Piece]) -> bool:
    """But for 0, where the value may be larger: that adds a multiple of the indicator of equal images, a kernel.

    A piece's term is made of continuous functions, so its value at an end is its limit there.
    """
    for before, after in pairwise(pieces):
        value = value_at(profile.term, after.start)
        if not all(is_zero(value_at(own.term, after.start) - value) for own in (before, after)):
            return False
    return holds(value_at(profile.term, ZERO) - value_at(pieces[0].term, ZERO), NONNEGATIVE)


def is_multiply_monotone(pieces: list[Piece], dimension: int) -> bool:
    """For a continuous profile: whether, once walked down, it is a mixture of Euclid's hats.

    The hat in 2n + 1 dimensions is the volume that two equal balls share, and its slope is a multiple of
    -(1 - r^2)_+^n. By Williamson's theorem in r^2, -f' is a mixture of those at all scales if D^j (-f') >= 0 for
    j <= n + 1, these are continuous for j < n, and the n-th jumps only downwards. For n = 0 that is convexity.
    """
    # Each piece has a variable of its own, in units of the first knot, so that one case holds all their formulas.
    unit = pieces[0].end if len(pieces) > 1 else ONE
    names = [f"{RADIUS}{place}" for place in range(len(pieces))]
    knots = [divide(piece.start, unit) for piece in pieces[1:]]

    def derived(values: list[Scalar]) -> list[Scalar]:
        return [lowest_terms(-slope(value, name)) for value, name in zip(values, names)]

    def over_radius(values: list[Scalar]) -> list[Scalar]:
        return [lowest_terms(divide(value, symbol(name))) for value, name in zip(values, names)]

    def drops(values: list[Scalar]) -> list[Scalar]:
        return [at(values[i], names[i], knot) - at(values[i + 1], names[i + 1], knot) for i, knot in enumerate(knots)]

    def are_signs_right() -> bool:
        radii = [symbol(name) * unit for name in names]
        if not all(map(Piece.surrounds, pieces, radii)):
            return True
        values = [value_at(piece.term, radius) for piece, radius in zip(pieces, radii)]
        order, falls = dimension // 2, derived(values)
        most = min(map(_highest_order, falls, names))
        for _ in range(_LONGEST_WALK):
            is_flat = _is_flat(falls[0], names[0])
            if order + is_flat > most or not _are_nonnegative([*falls, values[-1]]):
                return False
            if not is_flat:
                break
            values = over_radius(falls)
            if not all(map(is_zero, drops(values))):
                return False
            order, falls = order + 1, derived(values)
        else:
            return False
        # `order` is n for 2n + 1 dimensions. An even hat serves for the odd dimension below it too.
        if _is_hat(falls, names[0], 2 * (order + dimension % 2)):
            return True
        for _ in range(order):
            if not (all(map(is_zero, drops(falls))) and _are_nonnegative(falls := over_radius(derived(falls)))):
                return False
        return _are_nonnegative([*drops(falls), *derived(falls)])

    return always(are_signs_right)


def _highest_order(fall: Scalar, name: str) -> int:
    """How far signs are quick to decide. Of a transcendental function only convexity is asked."""
    atoms = atoms_in(fall, name)
    return _HIGHEST_ORDER if not atoms else _HIGHEST_ORDER_WITH_ROOTS if all(map(is_algebraic, atoms)) else 0


def _are_nonnegative(values: list[Scalar]) -> bool:
    return all(holds(value, NONNEGATIVE) for value in values)


def _is_flat(fall: Scalar, name: str) -> bool:
    """Whether to walk further down. Either answer is sound."""
    try:
        return depends(fall, name) and is_zero(at(fall, name, ZERO))
    except UndefinedError:
        return False


def _is_hat(falls: list[Scalar], name: str, dimension: int) -> bool:
    """Whether -f' is c*(1 - r^2)^((d - 1)/2) up to the knot and 0 beyond: the hat itself, in an even dimension."""
    if len(falls) != 2 or not atoms_in(falls[0], name) or not is_zero(falls[1]):
        return False
    ratio = divide(falls[0] * falls[0], power(1 - symbol(name) ** 2, dimension - 1))
    return is_zero(slope(ratio, name))


def _falls_to_zero(term: Term, end: Scalar) -> bool:
    """Whether it is a positive multiple of end - R."""
    line = coefficients_of(term) or {}
    return line.keys() == {0, 1} and holds(line[0], POSITIVE) and is_zero(line[0] + line[1] * end)


def is_truncated_power(pieces: list[Piece], dimension: int) -> bool:
    """For a continuous profile: whether it walks down to Askey's c*(s - r)_+^k, with c >= 0 and k >= (d + 1)/2.

    The exponent need not be whole, or a number. D takes (s - r)^k*p to (s - r)^(k - 1)*(k*p - (s - r)*p')/r. Each
    function on the way vanishes at s, as its exponent is positive, so it is the integral of the next.
    """
    if len(pieces) != 2:
        return False
    scale, factors = factored(pieces[0].term)
    end, exponent, others, radius = pieces[0].end, ZERO, [], symbol(RADIUS)
    for factor in factors:
        base, own = factor.parts[0] if factor.parts else factor, fmpq(1, 2) if factor.is_word("sqrt") else None
        if factor.word is POWER and not sides(factor.parts[1]):
            own = constant(factor.parts[1])
        if own is not None and _falls_to_zero(base, end):
            exponent += own  # This leaves out a positive constant.
        else:
            others.append(factor)
    if as_integer(exponent) == 0 or coefficients_of(rest := product_of(others)) is None:
        return False
    cofactor = lowest_terms(scale * value_at(rest, radius * end))
    for _ in range(_LONGEST_WALK):
        if not depends(cofactor, RADIUS):
            is_askey = holds(cofactor, NONNEGATIVE) and holds(2 * exponent - dimension - 1, NONNEGATIVE)
            return is_askey and vanishes(pieces[1])
        fall = exponent * cofactor - (1 - radius) * slope(cofactor, RADIUS)
        terms = coefficients_in(fall, [RADIUS])
        if not is_zero(terms.pop((0,), ZERO)):
            return False
        cofactor = lowest_terms(total([own * power(radius, degree - 1) for (degree,), own in terms.items()]))
        exponent, dimension = exponent - 1, dimension + 2
    return False
