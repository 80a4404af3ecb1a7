"""sin(r)/r is the mean of the plane waves over a sphere in three dimensions, and so a kernel in up to three."""

from __future__ import annotations

from symkernel.exact.numbers.case import NONNEGATIVE
from symkernel.exact.numbers.quotient import ZERO, Scalar
from symkernel.exact.numbers.scalars import holds, power, total
from symkernel.language.arguments import sides
from symkernel.language.building import whole_literal
from symkernel.language.operators import POWER
from symkernel.language.terms import Term
from symkernel.spaces.rules.radial.pieces import Piece, coefficients_of, value_at
from symkernel.spaces.rules.radial.profiles import Profile
from symkernel.spaces.rules.shapes import distributed, factored

_MOST_DIMENSIONS = 3


def is_made_of_sincs(profile: Profile, pieces: list[Piece]) -> bool:
    """Whether it is a sum of products of sincs with weights >= 0, and at 0 no less than its limit there."""
    if profile.dimension > _MOST_DIMENSIONS or len(pieces) != 1:
        return False
    weights = []
    for scale, factors in distributed(pieces[0].term):
        found = _leading_term(scale, factors, 1)
        if found is None or found[1] or not holds(found[0], NONNEGATIVE):
            return False
        weights.append(found[0])
    return holds(value_at(profile.term, ZERO) - total(weights), NONNEGATIVE)


def _leading_term(scale: Scalar, factors: list[Term], times: int) -> tuple[Scalar, int] | None:
    """The c and n for which this power of the product is c*r^n times sincs, none of them a divisor."""
    scale, degree = power(scale, times), 0
    for factor in factors:
        if (found := _of_factor(factor, times)) is None:
            return None
        scale, degree = scale * found[0], degree + found[1]
    return scale, degree


def _of_factor(factor: Term, times: int) -> tuple[Scalar, int] | None:
    if factor.word is POWER:
        whole = whole_literal(factor.parts[1])
        # A sine may not divide even twice over, since the formula is then undefined at its zeros.
        if not whole or (whole < 0 and any(own.is_word("sin") and sides(own) for own in factor.walk())):
            return None
        return _leading_term(*factored(factor.parts[0]), times * whole)
    line = coefficients_of(factor.parts[0] if factor.is_word("sin") else factor)
    if line is None or not line.keys() <= {1} or not (line or factor.is_word("sin")):
        return None
    return power(line.get(1, ZERO), times), times
