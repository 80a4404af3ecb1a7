"""sin(r)/r is the mean of the plane waves over a sphere in three dimensions, and so a kernel in up to three."""

from __future__ import annotations

from symkernel.exact.numbers.case import NONNEGATIVE
from symkernel.exact.numbers.quotient import ZERO, Scalar
from symkernel.exact.numbers.scalars import holds, power, total
from symkernel.language.building import product_of, whole_literal
from symkernel.language.operators import POWER
from symkernel.language.substitution import substitute
from symkernel.language.terms import Term
from symkernel.spaces.rules.radial.pieces import Piece, R, coefficients_of, value_at
from symkernel.spaces.rules.radial.profiles import Profile
from symkernel.spaces.rules.shapes import Prover, Reason, distributed, factored

_MOST_DIMENSIONS = 3


def beside_sincs(profile: Profile, pieces: list[Piece], kernel: Prover) -> tuple[Reason, ...] | None:
    """If it is a sum of products of sincs and kernels, with weights >= 0: the reasons for those kernels.

    At 0 it must be no less than the sum is with 1 for each sinc.
    """
    if profile.dimension > _MOST_DIMENSIONS or len(pieces) != 1:
        return None
    weights, premises = [], []
    for scale, factors in distributed(pieces[0].term):
        others = [factor for factor in factors if _of_factor(factor, 1) is None]
        found = _leading_term(scale, [factor for factor in factors if factor not in others], 1)
        if found is None or found[1] or not holds(found[0], NONNEGATIVE):
            return None
        if others:
            if (reason := kernel(substitute(product_of(others), {R: profile.radius}))) is None:
                return None
            premises.append(reason)
        weights.append(found[0] * value_at(product_of(others), ZERO))
    return tuple(premises) if holds(value_at(profile.term, ZERO) - total(weights), NONNEGATIVE) else None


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
        if not whole or (whole < 0 and factor.uses("sin")):
            return None
        return _leading_term(*factored(factor.parts[0]), times * whole)
    line = coefficients_of(factor.parts[0] if factor.is_word("sin") else factor)
    if line is None or not line.keys() <= {1} or not (line or factor.is_word("sin")):
        return None
    return power(line.get(1, ZERO), times), times
