"""Splines of bounded support on the line, such as B-splines and Parzen's window, by their spectra."""

from __future__ import annotations

from itertools import pairwise
from math import lcm

from flint import fmpq, fmpz_poly

from symkernel.exact.deciding.exploration import always
from symkernel.exact.numbers.case import NONNEGATIVE
from symkernel.exact.numbers.quotient import ZERO, lowest_terms, symbol
from symkernel.exact.numbers.scalars import divide, holds, is_zero, polynomial_at, total
from symkernel.spaces.calculus.slopes import at, slope
from symkernel.spaces.rules.radial.pieces import RADIUS, Piece, coefficients_of, value_at

_MOST_STEPS = 24


def has_nonnegative_spectrum(pieces: list[Piece]) -> bool:
    """For a continuous profile on the line that ends in a constant, and of whose derivatives only one jumps.

    If the k-th jumps by J(t) at the knots t, and k is odd, then the Fourier transform of the rest is the sum of
    J(t)*cos(w*t) over (i*w)^(k + 1). With knots at multiples of one step, that sum is a polynomial in one cosine.
    """
    written = [coefficients_of(piece.term) for piece in pieces]
    if len(pieces) < 2 or None in written or (tail := written[-1] or {}).keys() - {0}:
        return False
    knots = [lowest_terms(divide(piece.start, pieces[1].start)) for piece in pieces[1:]]
    if not holds(tail.get(0, ZERO), NONNEGATIVE) or any(type(knot) is not fmpq for knot in knots):
        return False
    steps = lcm(*(int(knot.q) for knot in knots))
    degree = max(max(own or [0]) for own in written)
    if degree % 2 == 0 or knots[-1] * steps > _MOST_STEPS:
        return False
    values = [value_at(piece.term, symbol(RADIUS) * pieces[1].start) for piece in pieces]
    jumps = [ZERO]
    for order in range(1, degree + 1):
        if not all(map(is_zero, jumps)):
            return False
        values = [slope(value, RADIUS) for value in values]
        # These are half the jump at 0, where only odd derivatives have one, and the jump at each positive knot.
        jumps = [at(values[0], RADIUS, ZERO) if order % 2 else ZERO]
        jumps += [at(after - before, RADIUS, knot) for (before, after), knot in zip(pairwise(values), knots)]
    cosine = symbol(RADIUS)
    waves = [fmpz_poly.chebyshev_t(int(knot * steps)).coeffs() for knot in [ZERO, *knots]]
    spectrum = total([jump * polynomial_at(list(map(fmpq, wave)), cosine) for jump, wave in zip(jumps, waves)])
    signed = -spectrum if degree % 4 == 1 else spectrum
    return always(lambda: not holds(1 - cosine * cosine, NONNEGATIVE) or holds(signed, NONNEGATIVE))
