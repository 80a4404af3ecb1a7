"""What is true of the logarithms and exponentials of a goal: tangents between them, and the laws of powers."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import permutations
from math import gcd, lcm
from typing import NamedTuple

from flint import fmpq, fmpq_mat

from symkernel.checker.expressions import Expr, Monomial, of_letter
from symkernel.checker.facts import Statement
from symkernel.checker.letters import function, unit
from symkernel.checker.nodes import Letter
from symkernel.checker.rules import log
from symkernel.provers.algebra.evident import scaled, unity
from symkernel.provers.algebra.knowledge import Effort, Knowledge, restated, times
from symkernel.provers.algebra.shapes import ratio
from symkernel.provers.derived import Derived, by, each_by
from symkernel.provers.tactics.scalars.premises import atoms_in, is_function
from symkernel.provers.tactics.scalars.steps import UNITY, ZERO, divided, weighted

_MOST_POINTS, _MOST_FACTORS = 6, 12
_CONCAVITY, _CONVEXITY = "the concavity of the logarithm", "the convexity of the exponential"


class Point(NamedTuple):
    """A point of the logarithm's graph: that a number is positive, and an equation for its logarithm."""

    sign: Derived
    equation: Derived

    @property
    def height(self) -> Expr:
        return self.equation.right

    @property
    def is_exponential(self) -> bool:
        return bool(self.equation.expr) and any(is_function(atom, "exp") for atom in self.sign.expr.letters)


def _plain(sign: Derived) -> Point:
    return Point(sign, restated(Statement(log(sign.expr), "==", log(sign.expr))))


def _exponential(atom: Letter) -> Point:
    equation, sign = each_by("definition", of_letter(atom), reason="the definition of exp")
    return Point(sign, equation)


def points_of(knowledge: Knowledge, atoms: Sequence[Letter]) -> list[Point]:
    found = []
    for atom in dict.fromkeys(atoms):
        if is_function(atom, "exp"):
            found.append(_exponential(atom))
        elif is_function(atom, "log") and (positive := knowledge.prove(Statement(atom.args[1][0], ">"), Effort.SIDE)):
            found.append(_plain(positive))
    distinct: dict[tuple[Expr, Expr], Point] = {}
    for point in found:
        distinct.setdefault((knowledge.normal(point.sign.expr), knowledge.normal(point.height)), point)
    return list(distinct.values())[:_MOST_POINTS]


def cleared_tangent(point: Point, base: Point) -> Derived:
    """The graph lies below its tangent at the base. Both sides are multiplied by the base."""
    p, q = point.sign.expr, base.sign.expr
    parts = times(-p, by("invert", by("regular", base.sign))), times(q, point.equation), times(-q, base.equation)
    return restated(
        Statement(p, ">=", q + q * (point.height - base.height)),
        scaled(base.sign, by("tangent", point.sign, base.sign)),
        *(own for own in parts if own.expr),
        reason=_CONVEXITY if point.is_exponential or base.is_exponential else _CONCAVITY,
    )


def _tangent(knowledge: Knowledge, point: Point, base: Point) -> Derived:
    """It divides only by a base that is a unit already, so that the normal forms stay as they are."""
    if point.equation.expr or base.equation.expr or not knowledge.normal(base.sign.expr).is_unit:
        return cleared_tangent(point, base)
    return by("tangent", point.sign, base.sign, reason=_CONCAVITY)


def point_of_product(points: Sequence[Point]) -> Point:
    sign, equation = _plain(unity(UNITY))
    for point in points:
        law = by("logarithm", point.sign, sign, reason="the logarithm of a product")
        statement = Statement(law.left, "==", equation.right + point.height)
        sign, equation = scaled(point.sign, sign), restated(statement, law, equation, point.equation)
    return Point(sign, equation)


def _two_products(points: Sequence[Point], powers: Sequence[fmpq]) -> tuple[Point, Point] | None:
    """Those of the positive and of the negative powers, once these are made the least whole numbers."""
    whole = [int(own * lcm(*(int(other.q) for other in powers))) for own in powers]
    whole = [own // gcd(*whole) for own in whole]
    if sum(map(abs, whole)) > _MOST_FACTORS:
        return None
    above, below = ([own for own, k in zip(points, whole) for _ in range(sign * k)] for sign in (1, -1))
    return point_of_product(above), point_of_product(below)


def _relations(values: Sequence[Expr]) -> Iterator[list[fmpq]]:
    """A basis of the rational combinations of the values that are 0. The last weight that is not 0 is 1."""
    keys, places = list({key: None for own in values for key in own.terms}), range(len(values))
    reduced, rank = fmpq_mat(len(keys), len(values), [own.terms.get(key, 0) for key in keys for own in values]).rref()
    pivots = [next(k for k in places if reduced[row, k]) for row in range(rank)]
    for free in (k for k in places if k not in pivots):
        yield [-reduced[pivots.index(k), free] if k in pivots else fmpq(int(k == free)) for k in places]


def by_monotony(knowledge: Knowledge, statement: Statement, atoms: Sequence[Letter]) -> Derived | None:
    """A goal that compares the logarithms of two products follows from the order of the products."""
    form = knowledge.normal(statement.expr)
    if not any(is_function(own, "log") for own in form.letters):
        return None
    points = points_of(knowledge, [*form.letters, *(own for own in atoms if is_function(own, "exp"))])
    relation = next(
        (own for own in _relations([*(knowledge.normal(own.height) for own in points), form]) if own[-1]), None
    )
    if relation is None or (pair := _two_products(points, [-own for own in relation[:-1]])) is None:
        return None
    larger, smaller = pair
    if (order := knowledge.prove(Statement(larger.sign.expr, statement.relation, smaller.sign.expr))) is None:
        return None
    claim = Statement(larger.height, statement.relation, smaller.height)
    multiple = restated(
        Statement(larger.sign.expr * claim.expr, claim.relation), order, cleared_tangent(smaller, larger)
    )
    fact = divided(claim, multiple, larger.sign, "the monotony of the logarithm")
    scale = ratio(form, knowledge.normal(claim.expr))
    return knowledge.conclude(statement, [weighted(scale.rational, fact)]) if scale and scale.rational else None


def from_logarithms(first: Derived, second: Derived, same: Derived, reason: str) -> Derived:
    """Two positive numbers are equal, since the equation says so of their logarithms. The first is not written as 1."""
    parts = [by("congruent", function("exp", (same.left,)), (same,))]
    parts += [weighted(-1, by("exponential", first)), by("exponential", second)]
    return restated(Statement(first.expr, "==", second.expr), *parts, reason=reason)


def _laws(knowledge: Knowledge, points: Sequence[Point]) -> Iterator[Derived]:
    """Products are equal if their logarithms are."""
    for powers in _relations([knowledge.normal(own.height) for own in points]):
        if (pair := _two_products(points, powers)) is None:
            continue
        first, second = pair
        logarithms = Statement(first.equation.left, "==", second.equation.left)
        same = knowledge.conclude(logarithms, [first.equation, weighted(-1, second.equation)])
        if same is not None and first.equation.left:
            yield from_logarithms(first.sign, second.sign, same, "the law of exponents")


def _gathered(knowledge: Knowledge, form: Expr) -> list[tuple[Point, Point]]:
    """The logarithms that have a common coefficient in the form, as those of two products."""
    groups: dict[Monomial, dict[Letter, fmpq]] = {}
    for (monomial, _), c in form.terms.items():
        for atom in (atom for atom, k in monomial if k == 1 and is_function(atom, "log")):
            groups.setdefault(tuple(pair for pair in monomial if pair[0] is not atom), {})[atom] = c
    found = []
    for group in groups.values():
        if len(group) > 1 and len(points := points_of(knowledge, list(group))) == len(group):
            found += [pair] if (pair := _two_products(points, list(group.values()))) else []
    return found[:2]


def _further_points(knowledge: Knowledge, points: Sequence[Point], form: Expr) -> Iterator[Point]:
    """A product of exponentials in the form, a square root in it, and the reciprocal of a constant."""
    for monomial, _ in form.terms:
        powers = [atom for atom, k in monomial if is_function(atom, "exp") for _ in range(k)]
        if 1 < len(powers) <= _MOST_FACTORS:
            yield point_of_product([_exponential(atom) for atom in powers])
    if any(not own.is_exponential for own in points):
        for atom in (own for own in atoms_in(form) if is_function(own, "sqrt")):
            if positive := knowledge.prove(Statement(of_letter(atom), ">"), Effort.SIDE):
                yield _plain(positive)
    for value in (own.sign.expr for own in points if own.sign.expr.rational and len(points) > 1):
        yield _plain(by("positive", value**-1, UNITY))


def learn_growth(knowledge: Knowledge, goal: Expr, atoms: Sequence[Letter]) -> None:
    """Add the facts about those of the atoms that are logarithms and exponentials."""
    if not (points := points_of(knowledge, atoms)):
        return
    for law in list(_laws(knowledge, points)) if any(own.is_exponential for own in points) else ():
        if law.expr.letters and not (law.right.letters and law.left.letters):
            knowledge.normal(unit(of_letter(law.expr.letters[0])))  # Another factor is then solved for.
        knowledge.learn(law)
    points = [*points, *_further_points(knowledge, points, knowledge.normal(goal))][:_MOST_POINTS]
    origin = _plain(unity(UNITY))
    pairs = [(own, origin) for own in points] + _gathered(knowledge, knowledge.normal(goal))
    seen = {ZERO}
    for point, base in (*(own for pair in pairs for own in (pair, pair[::-1])), *permutations(points, 2)):
        tangent = _tangent(knowledge, point, base)
        if (form := knowledge.normal(tangent.expr)) not in seen:
            seen.add(form)
            knowledge.learn(tangent)
