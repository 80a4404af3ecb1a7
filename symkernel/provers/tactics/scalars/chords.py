"""The logarithm lies above its chords, and so the exponential lies below its own."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations

from symkernel.checker.expressions import Expr, of_letter
from symkernel.checker.facts import Statement
from symkernel.provers.algebra.evident import atom_sign, scaled
from symkernel.provers.algebra.knowledge import Knowledge, restated
from symkernel.provers.algebra.shapes import ratio
from symkernel.provers.derived import Derived
from symkernel.provers.tactics.scalars.growth import Point, cleared_tangent, point_of_product, points_of
from symkernel.provers.tactics.scalars.premises import atoms_in
from symkernel.provers.tactics.scalars.signs import on_a_guess
from symkernel.provers.tactics.scalars.steps import divided

_MOST_POINTS = 3


def _triples(points: list[Point]) -> Iterator[tuple[Point, ...]]:
    """Of log(a + u) - log(a) and log(1 + v), the points are a, a + u and a (1 + v)."""
    yield from combinations([point_of_product([]), *points], 3)
    for k, point in enumerate(points if len(points) == 3 else ()):
        others = points[:k] + points[k + 1 :]
        yield from ((*others, point_of_product([point, base])) for base in others)


def _chord(low: Point, middle: Point, high: Point) -> Statement:
    p, m, q = (own.sign.expr for own in (low, middle, high))
    return Statement((q - p) * middle.height, ">=", (q - m) * low.height + (m - p) * high.height)


def _proved(knowledge: Knowledge, low: Point, middle: Point, high: Point) -> Derived | None:
    """It is a mean of the tangent at the middle point, taken at the two ends."""
    parts = []
    for larger, smaller, end in ((middle, low, high), (high, middle, low)):
        if (order := on_a_guess(knowledge, Statement(larger.sign.expr, ">=", smaller.sign.expr))) is None:
            return None
        parts.append(scaled(order, cleared_tangent(end, middle)))
    chord = _chord(low, middle, high)
    multiple = restated(Statement(middle.sign.expr * chord.expr, ">="), *parts)
    return divided(chord, multiple, middle.sign, "the logarithm lies above its chord")


def _factor(knowledge: Knowledge, value: Expr, of: Expr) -> Expr | None:
    (below, form), (above, other) = knowledge.cleared(value), knowledge.cleared(of)
    found = ratio(form, other) if form and other else None
    return found * above * below**-1 if found else None


def by_chord(knowledge: Knowledge, statement: Statement) -> Derived | None:
    """The goal is a multiple of the inequality for three points. Their order is not known, so each is tried."""
    points = points_of(knowledge, atoms_in(knowledge.normal(statement.expr))) if statement.relation == ">=" else []
    for first, second, third in _triples(points) if len(points) <= _MOST_POINTS else ():
        if (factor := _factor(knowledge, statement.expr, _chord(first, second, third).expr)) is None:
            continue
        for atom in (own for own in factor.letters if not atom_sign(knowledge, own)):
            if positive := on_a_guess(knowledge, Statement(of_letter(atom), ">")):
                knowledge.learn(positive)
        # Exchanging two points changes the sign of the inequality, and a rotation keeps it.
        for own, order in ((factor, [first, second, third]), (-factor, [third, second, first])):
            sign = on_a_guess(knowledge, Statement(own, ">="))
            for k in range(3) if sign else ():
                if sign and (chord := _proved(knowledge, *order[k:], *order[:k])):
                    return knowledge.conclude(statement, [scaled(sign, chord)])
    return None
