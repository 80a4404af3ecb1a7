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
from symkernel.provers.derived import Derived, by, each_by
from symkernel.provers.tactics.scalars.premises import atoms_in, is_function
from symkernel.provers.tactics.scalars.steps import UNITY, ZERO, weighted

_MOST_POINTS, _MOST_FACTORS = 6, 12


class _Point(NamedTuple):
    """A point of the logarithm's graph: that a number is positive, and an equation for its logarithm."""

    sign: Derived
    equation: Derived

    @property
    def height(self) -> Expr:
        return self.equation.right

    @property
    def is_exponential(self) -> bool:
        return bool(self.equation.expr) and any(is_function(atom, "exp") for atom in self.sign.expr.letters)


def _plain(sign: Derived) -> _Point:
    return _Point(sign, restated(Statement(log(sign.expr), "==", log(sign.expr))))


def _exponential(atom: Letter) -> _Point:
    equation, sign = each_by("definition", of_letter(atom), reason="the definition of exp")
    return _Point(sign, equation)


def _points(knowledge: Knowledge, atoms: Sequence[Letter]) -> list[_Point]:
    found: dict[Expr, _Point] = {}
    for atom in atoms:
        if is_function(atom, "exp"):
            found.setdefault(knowledge.normal(of_letter(atom)), _exponential(atom))
        elif is_function(atom, "log") and (positive := knowledge.prove(Statement(atom.args[1][0], ">"), Effort.SIDE)):
            found.setdefault(knowledge.normal(positive.expr), _plain(positive))
    return list(found.values())[:_MOST_POINTS]


def _tangent(knowledge: Knowledge, point: _Point, base: _Point) -> Derived:
    """The graph lies below its tangent at the base. A base that is no unit is multiplied out, so that none is made."""
    p, q, rise = point.sign.expr, base.sign.expr, point.height - base.height
    is_exponential = point.is_exponential or base.is_exponential
    reason = "the convexity of the exponential" if is_exponential else "the concavity of the logarithm"
    tangent = by("tangent", point.sign, base.sign, reason=reason)
    if not point.equation.expr and not base.equation.expr and knowledge.normal(q).is_unit:
        return tangent
    parts = times(-p, by("invert", by("regular", base.sign))), times(q, point.equation), times(-q, base.equation)
    return restated(
        Statement(p, ">=", q + q * rise), scaled(base.sign, tangent), *(own for own in parts if own.expr), reason=reason
    )


def _product(points: Sequence[_Point]) -> _Point:
    sign, equation = _plain(unity(UNITY))
    for point in points:
        law = by("logarithm", point.sign, sign, reason="the logarithm of a product")
        statement = Statement(law.left, "==", equation.right + point.height)
        sign, equation = scaled(point.sign, sign), restated(statement, law, equation, point.equation)
    return _Point(sign, equation)


def _two_products(points: Sequence[_Point], powers: Sequence[fmpq]) -> tuple[_Point, _Point] | None:
    """Those of the positive and of the negative powers, once these are made the least whole numbers."""
    whole = [int(own * lcm(*(int(other.q) for other in powers))) for own in powers]
    whole = [own // gcd(*whole) for own in whole]
    if sum(map(abs, whole)) > _MOST_FACTORS:
        return None
    above, below = ([own for own, k in zip(points, whole) for _ in range(sign * k)] for sign in (1, -1))
    return _product(above), _product(below)


def _laws(knowledge: Knowledge, points: Sequence[_Point]) -> Iterator[Derived]:
    """Products are equal if their logarithms are."""
    heights = [knowledge.normal(own.height) for own in points]
    keys = list({key: None for own in heights for key in own.terms})
    reduced, rank = fmpq_mat(len(keys), len(points), [own.terms.get(key, 0) for key in keys for own in heights]).rref()
    pivots = [next(k for k in range(len(points)) if reduced[row, k]) for row in range(rank)]
    for free in (k for k in range(len(points)) if k not in pivots):
        powers = [-reduced[pivots.index(k), free] if k in pivots else fmpq(k == free) for k in range(len(points))]
        if (pair := _two_products(points, powers)) is None:
            continue
        first, second = pair
        logarithms = Statement(first.equation.left, "==", second.equation.left)
        same = knowledge.conclude(logarithms, [first.equation, weighted(-1, second.equation)])
        if same is not None and first.equation.left:
            parts = [by("congruent", function("exp", (same.left,)), (same,))]
            parts += [weighted(-1, by("exponential", first.sign)), by("exponential", second.sign)]
            yield restated(Statement(first.sign.expr, "==", second.sign.expr), *parts, reason="the law of exponents")


def _gathered(knowledge: Knowledge, form: Expr) -> list[tuple[_Point, _Point]]:
    """The logarithms that have a common coefficient in the form, as those of two products."""
    groups: dict[Monomial, dict[Letter, fmpq]] = {}
    for (monomial, _), c in form.terms.items():
        for atom in (atom for atom, k in monomial if k == 1 and is_function(atom, "log")):
            groups.setdefault(tuple(pair for pair in monomial if pair[0] is not atom), {})[atom] = c
    found = []
    for group in groups.values():
        if len(group) > 1 and len(points := _points(knowledge, list(group))) == len(group):
            found += [pair] if (pair := _two_products(points, list(group.values()))) else []
    return found[:2]


def _further_points(knowledge: Knowledge, points: Sequence[_Point], form: Expr) -> Iterator[_Point]:
    """A product of exponentials in the form, a square root in it, and the reciprocal of a constant."""
    for monomial, _ in form.terms:
        powers = [atom for atom, k in monomial if is_function(atom, "exp") for _ in range(k)]
        if 1 < len(powers) <= _MOST_FACTORS:
            yield _product([_exponential(atom) for atom in powers])
    if any(not own.is_exponential for own in points):
        for atom in (own for own in atoms_in(form) if is_function(own, "sqrt")):
            if positive := knowledge.prove(Statement(of_letter(atom), ">"), Effort.SIDE):
                yield _plain(positive)
    for value in (own.sign.expr for own in points if own.sign.expr.rational and len(points) > 1):
        yield _plain(by("positive", value**-1, UNITY))


def learn_growth(knowledge: Knowledge, goal: Expr, atoms: Sequence[Letter]) -> None:
    """Add the facts about those of the atoms that are logarithms and exponentials."""
    if not (points := _points(knowledge, atoms)):
        return
    for law in list(_laws(knowledge, points)) if any(own.is_exponential for own in points) else ():
        if not law.right.letters or not law.left.letters:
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
