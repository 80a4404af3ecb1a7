"""Covariances of Gauss-Markov processes: u(x)*v(y) for x <= y, where u/v is not negative and increases.

That is v(x)*v(y)*min(q(x), q(y)) with q = u/v. For F(x, y) = u(x)*v(y), the diagonal F(t, t) is v^2*q, and the drop of
its slope there, F_x - F_y, is v^2*q'. If F is analytic on an interval and neither is negative there, then q has no
pole inside it, since it could not be increasing and not negative on both sides of one. So q increases throughout, and
the zeros of v are no exception, by continuity.
"""

from __future__ import annotations

from collections.abc import Callable
from itertools import pairwise

from symkernel.exact.deciding.signs import is_identically_zero
from symkernel.exact.numbers.case import NONNEGATIVE, POSITIVE
from symkernel.exact.numbers.quotient import Scalar, lowest_terms, symbol
from symkernel.exact.numbers.scalars import holds, is_zero
from symkernel.exact.numbers.substitution import substitute
from symkernel.language.arguments import X, Y, arguments_in, place_of, sides
from symkernel.language.building import difference, is_scalar_product, negative, whole_literal
from symkernel.language.operators import IF, NEGATIVE, POWER, SUM
from symkernel.language.terms import Term, Variable
from symkernel.spaces.calculus.slopes import slope
from symkernel.spaces.rules.shapes import KernelDomain, Prover, Reason
from symkernel.spaces.rules.symmetric import value_at

_KINKS = ("min", "max", "abs", "dist")
_ANALYTIC = ("exp", "log", "sin", "cos", "sinh", "cosh", "tanh", "atan", "erf")  # wherever they are defined
_TIMES = ("#early", "#late")


def markov(term: Term, domain: KernelDomain, kernel: Prover) -> Reason | None:
    """For a formula in one coordinate."""
    places = {place_of(variable) for variable in arguments_in(term)}
    if len(places) != 1 or not (term.uses(*_KINKS) or IF in term.words) or _is_stationary(term):
        return None
    if domain.differs_by_dimension(term) or (places == {0} and domain.points.dimension > 1):
        return None
    line = _Line(domain, max(*places, 1) - 1)
    above = line.above_diagonal(term)
    if above is None or not line.everywhere(lambda s, t: _is_markov(above, line, s, t)):
        return None

    def agrees(u: list[Scalar], v: list[Scalar]) -> bool:
        v = v if holds(v[line.place] - u[line.place], POSITIVE) else u
        return all(is_zero(value_at(above, u, v) - own) for own in (value_at(term, u, v), value_at(term, v, u)))

    return Reason("the covariance of a Gauss-Markov process", term) if domain.points.at_all_pairs(agrees) else None


def _is_stationary(term: Term) -> bool:
    """Whether it is written in x - y alone. Other rules judge those, and at less cost."""
    if not sides(term) or (term.is_word("dist", "dist1", "dist2") and set(term.parts) == {X, Y}):
        return True
    if term.word is SUM and sorted(term.marks) == ["+", "-"] and all(isinstance(own, Variable) for own in term.parts):
        return True
    return not isinstance(term, Variable) and all(map(_is_stationary, term.parts))


class _Line:
    """The least interval that has one coordinate of all the domain's points."""

    def __init__(self, domain: KernelDomain, place: int) -> None:
        self.points, self.place = domain.points, place

    def value(self, term: Term, first: Scalar, second: Scalar) -> Scalar:
        return value_at(term, [first] * self.points.dimension, [second] * self.points.dimension)

    def everywhere(self, condition: Callable[[Scalar, Scalar], bool]) -> bool:
        """At any two of its numbers, which are symbols."""
        times = list(map(symbol, _TIMES))

        def is_met(u: list[Scalar], v: list[Scalar]) -> bool:
            steps = [b - a for time in times for a, b in pairwise([u[self.place], time, v[self.place]])]
            return not all(holds(step, NONNEGATIVE) for step in steps) or condition(*times)

        return self.points.at_all_pairs(is_met)

    def above_diagonal(self, term: Term) -> Term | None:
        """A guess at the formula for x < y that has no kinks. What is not analytic by its shape gives None."""
        if not sides(term) or isinstance(term, Variable):
            return term
        if any(part.sort.item or part.sort.kind == "matrix" for part in term.parts):
            return None
        if term.word is IF or (term.is_word(*_KINKS) and not term.marks):
            gap = difference(*term.parts) if term.is_word("dist") else term.parts[0]
            pieces = (
                term.parts[::2]
                if term.word is IF
                else term.parts
                if term.is_word("min", "max")
                else (gap, negative(gap))
            )
            chosen = next((piece for piece in pieces if self._agree_above(term, piece)), None)
            return chosen and self.above_diagonal(chosen)
        if not (term.word in (SUM, NEGATIVE, POWER) or is_scalar_product(term) or term.is_word("sqrt", *_ANALYTIC)):
            return None
        parts = [own for part in term.parts if (own := self.above_diagonal(part))]
        return term.rebuilt(parts) if len(parts) == len(term.parts) else None

    def _agree_above(self, term: Term, piece: Term) -> bool:
        return self.points.at_all_pairs(
            lambda u, v: (
                not holds(v[self.place] - u[self.place], POSITIVE)
                or is_zero(value_at(term, u, v) - value_at(piece, u, v))
            )
        )


def _is_markov(above: Term, line: _Line, s: Scalar, t: Scalar) -> bool:
    for part in above.walk():
        is_root = part.is_word("sqrt") or (part.word is POWER and whole_literal(part.parts[1]) is None)
        if is_root and sides(part) and not holds(line.value(part.parts[0], s, t), POSITIVE):
            return False
    early, late = _TIMES
    value = line.value(above, s, t)
    in_first, in_second = slope(value, early), slope(value, late)
    # An analytic F is u(x)*v(y) if its logarithm has no mixed derivative.
    if not is_identically_zero(value * slope(in_first, late) - in_first * in_second):
        return False
    return all(holds(lowest_terms(substitute(own, {late: s})), NONNEGATIVE) for own in (value, in_first - in_second))
