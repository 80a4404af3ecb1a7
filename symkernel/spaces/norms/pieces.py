"""An interval and a function on it, read from their values piece by piece. An end that is None is infinite."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, TypeVar

from symkernel.errors import UndecidedError, UndefinedError
from symkernel.evaluation.function import Basis, Function
from symkernel.exact.deciding.signs import exactly
from symkernel.exact.matrices.matrix import Matrix, column
from symkernel.exact.numbers.case import NEGATIVE, NONZERO, NULL, POSITIVE, Constraint
from symkernel.exact.numbers.quotient import ONE, Quotient, Scalar, simplest, symbol
from symkernel.exact.numbers.relations import tidied
from symkernel.exact.numbers.scalars import holds, is_zero
from symkernel.spaces.calculus.cases import LEFT, RIGHT, GermCase, InnerCase
from symkernel.spaces.calculus.edges import end_of_piece
from symkernel.spaces.calculus.representer import in_this_case, require_exact
from symkernel.spaces.calculus.slopes import at, depends, with_squares_out
from symkernel.spaces.domain import Domain
from symkernel.spaces.norms.exponentials import ExpPolynomial

_MOST_PIECES = 2_000
Found = TypeVar("Found")


class FarCase(InnerCase):
    """The variable is as far out as need be on one side. `asked` has the values whose signs were asked for."""

    def __init__(self, stem: str, side: int) -> None:
        super().__init__([stem])
        self.side, self.name = side, self.names[0]
        self.asked: list[Quotient] = []

    def _answer(self, constraint: Constraint) -> bool:
        value = with_squares_out(simplest(constraint.ring, constraint.polynomial), self.name)
        term = ExpPolynomial.read(value, self.name).dominant(self.side)
        if term is None:
            return bool(constraint.signs & NULL)
        if term.oscillates:
            raise UndecidedError("a sign may change again and again")
        if depends(value, self.name):
            self.asked.append(value)
        if constraint.signs in (NULL, NONZERO):
            return constraint.signs == NONZERO
        is_positive = holds(term.weight, POSITIVE) == (self.side**term.degree > 0)
        return bool(constraint.signs & (POSITIVE if is_positive else NEGATIVE))


def _sweep(
    compute: Callable[[str], Found], low: Scalar | None, high: Scalar | None
) -> Iterator[tuple[Found, Scalar | None]]:
    """The result for a symbol in each open piece, with the piece's upper end. No answer changes inside a piece."""
    for _ in range(_MOST_PIECES):
        case = FarCase("s", LEFT) if low is None else GermCase(low, RIGHT, (low, high))
        with case:
            found = compute(case.name)
            end = end_of_piece(case.asked, case.name, low, high)
        yield found, end
        if end is high:
            return
        low = end
    raise UndecidedError(f"the function has more than {_MOST_PIECES:,} pieces")


class Interval(NamedTuple):
    low: Scalar | None
    high: Scalar | None


def interval_of(domain: Domain) -> Interval | None:
    """The ends of a domain of one dimension, if it is an interval with an interior. It may have either or not."""
    if domain.dimension != 1 or (domain.condition is not None and domain.condition.uses("integer")):
        return None
    flags, ends = zip(*_sweep(lambda name: domain.contains([symbol(name)]), None, None))
    if not any(flags):
        return None
    first, last = flags.index(True), len(flags) - 1 - flags[::-1].index(True)
    for place, end in enumerate(ends[:-1]):
        if place not in (first - 1, last) and domain.contains([end]) != (first <= place < last):
            return None
    return Interval(ends[first - 1] if first else None, ends[last]) if all(flags[first : last + 1]) else None


@dataclass(frozen=True, eq=False)
class Pieces(Basis):
    """One function on a domain. It has a formula before the first knot, and one after each knot."""

    domain: Domain
    knots: Sequence[Scalar]
    formulas: Sequence[ExpPolynomial]
    is_total, is_exact = False, True

    def formula_at(self, place: Scalar) -> ExpPolynomial:
        """At a knot it is the formula that ends there."""
        later = (formula for knot, formula in zip(self.knots, self.formulas) if not holds(place - knot, POSITIVE))
        return next(later, self.formulas[-1])

    def at(self, points: Matrix) -> Matrix:
        require_exact(points)
        if not all(map(self.domain.contains, points.rows())):
            raise UndefinedError("a point is outside the domain")
        return column([in_this_case(exactly(partial(self._value_at, place))) for place in points.entries])

    def _value_at(self, place: Scalar) -> Scalar:
        return self.formula_at(place).at(place)

    def is_smooth(self, order: int) -> bool:
        """Whether the formulas meet at the knots, with their derivatives below this order."""
        steps = zip(self.knots, self.formulas, self.formulas[1:])
        return all(is_zero((after - before).at(knot, k)) for knot, before, after in steps for k in range(order))

    def as_function(self) -> Function:
        """In monomials, if it is one polynomial."""
        first, *rest = self.formulas
        is_polynomial = all(is_zero(term.rate) and not term.oscillates for term in first.terms)
        if is_polynomial and all((own - first).is_zero() for own in rest):
            return Function.polynomial(1, {(term.degree,): in_this_case(term.weight) for term in first.terms})
        return Function(1, [(self, column([ONE]))])


def pieces_of(function: Function, domain: Domain, interval: Interval) -> Pieces | None:
    """None if its value at a knot, or at an end that the domain has, is not the limit of a formula beside it."""

    def value(place: Scalar) -> Scalar:
        return function.at(column([place])).at(0)

    def piece(name: str) -> tuple[ExpPolynomial, Callable[[Scalar], Scalar]]:
        """The formula as it came has the same atoms as the values, so it is the easier one to compare with them."""
        formula = tidied(with_squares_out(value(symbol(name)), name))
        return ExpPolynomial.read(formula, name), partial(at, formula, name)

    try:
        found, ends = zip(*_sweep(piece, *interval))
        formulas, limits = zip(*found)
        edges = [(own, end) for own, end in ((limits[0], interval.low), *zip(limits, ends)) if end is not None]
        gaps = [value(end) - own(end) for own, end in edges if domain.contains([end])]
    except UndefinedError as error:
        raise UndecidedError(f"the function is not defined on the whole domain: {error}") from None
    return Pieces(domain, ends[:-1], formulas) if all(map(is_zero, gaps)) else None
