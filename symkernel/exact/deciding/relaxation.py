"""Constraints whose coefficients are irrational constants, loosened to rational ones."""

from __future__ import annotations

from collections.abc import Sequence

from flint import fmpq

from symkernel.errors import UndecidedError
from symkernel.exact.deciding.region import Region, normalised
from symkernel.exact.deciding.signs import enclose, sign_at
from symkernel.exact.numbers.balls import SHORT_REACH, ball_ends
from symkernel.exact.numbers.case import NEGATIVE, NONNEGATIVE, NONPOSITIVE, NULL, POSITIVE, Constraint
from symkernel.exact.numbers.quotient import ZERO, Quotient, Scalar, coefficients_in
from symkernel.exact.numbers.ring import ring_of

_PRECISION = 512


def relaxed(constraints: Sequence[Constraint]) -> list[Constraint] | None:
    """Constraints without atoms that every solution meets, or None if there is nothing to loosen.

    Where the symbols are not negative, a polynomial lies between those of its coefficients' lower and upper bounds.
    """
    plain = [constraint for constraint in constraints if not constraint.ring.has_atoms]
    region, found = Region(plain), []
    for ring, polynomial, signs, _ in constraints:
        if not ring.has_atoms or any(g.symbols for g in ring.generators if g.kind != "symbol"):
            continue
        symbols = ring_of(tuple(g for g in ring.generators if g.kind == "symbol"))
        lines = [ring_of((generator,)) for generator in symbols.generators]
        if any(region.signs(line, line.variables[0]) & NEGATIVE for line in lines):
            continue
        terms = coefficients_in(Quotient(ring, polynomial), [generator.text for generator in symbols.generators])
        bounds = {exponents: _bounds(coefficient) for exponents, coefficient in terms.items()}
        for end, allowed in ((0, NONPOSITIVE), (1, NONNEGATIVE)):
            bound = symbols.from_terms((exponents, pair[end]) for exponents, pair in bounds.items())
            if not signs & ~allowed and not bound.is_constant():
                found.append(normalised(Constraint(symbols, bound, allowed if signs & NULL else signs)))
    return plain + found if found else None


def _bounds(value: Scalar) -> tuple[fmpq, fmpq]:
    if sign_at(value, {}) not in (NEGATIVE, POSITIVE):
        return ZERO, ZERO
    ball = enclose(value, {}, _PRECISION)
    if type(ball) is not fmpq and not ball.is_finite():
        raise UndecidedError("a coefficient has no useful enclosure")
    return (ball, ball) if type(ball) is fmpq else ball_ends(ball, reach=SHORT_REACH)
