"""Where the formula of one piece stops being right. An end that is None is infinite."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import count

from flint import fmpq_poly

from symkernel.errors import UndecidedError
from symkernel.exact.deciding.exploration import always
from symkernel.exact.numbers import elementary
from symkernel.exact.numbers.case import NEGATIVE, NONNEGATIVE, NONZERO, POSITIVE
from symkernel.exact.numbers.printing import irreducible, scalar_text
from symkernel.exact.numbers.quotient import Quotient, Scalar, lowest_terms, symbol
from symkernel.exact.numbers.roots import real_roots
from symkernel.exact.numbers.scalars import divide, holds, is_zero
from symkernel.spaces.calculus.antiderivatives import powers_in
from symkernel.spaces.calculus.quadrature import has_no_zero
from symkernel.spaces.calculus.slopes import depends


def end_of_piece(asked: list[Quotient], name: str, low: Scalar | None, high: Scalar | None) -> Scalar | None:
    """The first place after `low` where a value that was asked about vanishes, or else `high` itself."""
    end, doubtful = high, []
    for factor in {scalar_text(own): own for own in factors_in(list(asked), name)}.values():
        if (zeros := zeros_of(factor, name)) is None:
            doubtful.append(factor)
        for zero in zeros or ():
            if _is_between(zero, low, end):
                end = zero
    for factor in doubtful:
        if not _keeps_its_sign(factor, name, low, end):
            raise UndecidedError("the places where the integrand has a kink or a singularity could not be found")
    return end


def _is_between(value: Scalar, low: Scalar | None, high: Scalar | None) -> bool:
    return (low is None or holds(value - low, POSITIVE)) and (high is None or holds(value - high, NEGATIVE))


def factors_in(values: list[Quotient], name: str) -> Iterator[Quotient]:
    for value in values:
        for polynomial in value.fraction():
            pieces = (lowest_terms(Quotient(value.ring, own)) for own, _ in irreducible(value.ring, polynomial))
            yield from (piece for piece in pieces if depends(piece, name))


def zeros_of(factor: Quotient, name: str) -> list[Scalar] | None:
    """All the real zeros of an irreducible factor, if they can be written down."""
    if factor.ring.is_line and factor.ring.has_atoms and factor.fraction()[0].is_gen():
        # A lone exponential has none. Those of a lone root are its argument's, which was asked about.
        return [] if factor.ring.generators[0].kind in ("exp", "cosh", "sqrt") else None
    if (line := powers_in(factor, name)) is None:
        return None
    while len(line) > 1 and is_zero(line[-1]):
        line.pop()
    if len(line) <= 2:
        return [divide(-line[0], own) for own in line[1:]]
    if len(line) == 3:
        if not holds(square := line[1] * line[1] - line[0] * line[2] * 4, NONNEGATIVE):
            return []
        if is_zero(square):
            return [divide(-line[1], line[2] * 2)]
        return [divide(elementary.sqrt(square) * sign - line[1], line[2] * 2) for sign in (1, -1)]
    if not factor.ring.is_line:
        return None
    polynomial = fmpq_poly(line)
    return [elementary.root(polynomial, k) for k, _ in zip(count(1), real_roots(polynomial))]


def is_closed(name: str, *values: Scalar) -> bool:
    return all(type(value) is not Quotient or value.ring.symbols <= {name} for value in values)


def _keeps_its_sign(factor: Quotient, name: str, low: Scalar | None, high: Scalar | None) -> bool:
    if low is not None and high is not None and is_closed(name, factor, low, high):
        return has_no_zero(factor, name, low, high)
    return always(lambda: not _is_between(symbol(name), low, high) or holds(factor, NONZERO))
