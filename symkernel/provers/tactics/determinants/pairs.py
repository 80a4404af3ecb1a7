"""The logarithms of determinants in a sum, and the ways to pair each with one of the other sign."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

from symkernel.checker.expressions import Expr, dimension, identity, number, of_letter, of_monomial, total
from symkernel.checker.facts import Statement
from symkernel.checker.letters import inverse, unit
from symkernel.checker.nodes import Space
from symkernel.provers.algebra.knowledge import Effort, Knowledge
from symkernel.provers.algebra.shapes import coefficients, ratio
from symkernel.provers.tactics.determinants.laws import matrix_in
from symkernel.provers.tactics.determinants.logarithms import argument_of
from symkernel.provers.tactics.scalars.steps import UNITY, ZERO

_MOST_TERMS = 4


@dataclass(frozen=True)
class Term:
    """The logarithm of the determinant of a matrix, times a weight that is not negative."""

    weight: Expr
    matrix: Expr


@dataclass(frozen=True)
class Pair:
    """The weight times log det(above) - log det(below)."""

    weight: Expr
    above: Expr
    below: Expr

    @property
    def is_alone(self) -> bool:
        """Whether a term is paired with a multiple of the identity."""
        sides = self.above, self.below
        return UNITY in sides or any(not own.is_number and list(coefficients(own)) == [()] for own in sides)


def logarithms_in(form: Expr) -> dict[Expr, Expr]:
    """The coefficient of the logarithm of each number, and of the determinant of each matrix."""
    found: dict[Expr, Expr] = {}
    for (monomial, _), c in form.terms.items():
        for atom, value in ((atom, value) for atom, k in monomial if k == 1 and (value := argument_of(atom))):
            weight = of_monomial(tuple(pair for pair in monomial if pair[0] is not atom), c)
            (powers, _), scale = next(iter(value.terms.items()))
            parts = [(matrix_in(x) or of_letter(x), k) for x, k in powers] + [(number(scale), 1)] * (scale != 1)
            for own, k in parts if len(value.terms) == 1 else [(value, 1)]:
                own, power = _as_power(own)
                found[own] = found.get(own, ZERO) + number(k) * power * weight
    return {own: weight for own, weight in found.items() if weight}


def _as_power(matrix: Expr) -> tuple[Expr, Expr]:
    words = coefficients(matrix)
    return (words[()], dimension(matrix.rows)) if list(words) == [()] else (matrix, UNITY)


def apart(logs: dict[Expr, Expr]) -> tuple[dict[Expr, Expr], dict[Expr, Expr]]:
    """Those of matrices, and those of numbers. If there is no matrix, a number with a quadratic form counts as one."""
    terms = [own for own in logs if not own.is_number]
    terms = terms or [own for own in logs if any(x.kind == "closed" for x in own.letters)]
    return {own: logs[own] for own in terms}, {own: logs[own] for own in logs if own not in terms}


def signed(knowledge: Knowledge, logs: dict[Expr, Expr]) -> tuple[list[Term], list[Term]] | None:
    """The terms that are added, and those that are subtracted."""
    added, subtracted = list[Term](), list[Term]()
    for matrix, weight in logs.items():
        own = next((w for w in (weight, -weight) if knowledge.prove(Statement(w, ">="), Effort.SIDE)), None)
        if own is None or len(logs) > _MOST_TERMS:
            return None
        (added if own == weight else subtracted).append(Term(own, matrix))
    return added, subtracted


def pairings(added: list[Term], subtracted: list[Term]) -> Iterator[list[Pair]]:
    """A term may also be paired with the identity, or with the inverse in another term of its own sign."""
    is_above = len(added) > len(subtracted)
    more, fewer = (added, subtracted) if is_above else (subtracted, added)
    if not more:
        yield []
        return
    first = more[0]
    fitting = [own for own in fewer if own.matrix.rows is first.matrix.rows]
    options = [
        (own.matrix, more[1:], [*(x for x in fewer if x is not own), *[replace(own, weight=left)] * bool(left)])
        for own in fitting
        if not (left := own.weight - first.weight) or len(fitting) == 1
    ]
    for own in more[1:] if not fitting else ():
        if own.matrix.rows is first.matrix.rows and own.weight == first.weight:
            options.append((inverse(own.matrix), [x for x in more[1:] if x is not own], fewer))
    for other, *rest in (*options, (identity(first.matrix.rows), more[1:], fewer)):
        pair = Pair(first.weight, *((first.matrix, other) if is_above else (other, first.matrix)))
        yield from ([pair, *own] for own in pairings(*(rest if is_above else rest[::-1])))


def exponent(knowledge: Knowledge, coefficient: Expr, weight: Expr, of: Space) -> int:
    """The whole number k, if the coefficient is k times the weight times the dimension, and otherwise 0."""
    found = ratio(knowledge.normal(coefficient), knowledge.normal(weight * dimension(of)))
    return int(k.p) if found is not None and (k := found.rational) is not None and k.q == 1 else 0


def rescaled(knowledge: Knowledge, pairs: list[Pair], logs: dict[Expr, Expr]) -> list[Pair]:
    """A dimension times the logarithm of a number scales a matrix that all pairs share, or else one of a pair."""
    numbers, found = dict(logs), []
    is_shared = 1 in (len({own.above for own in pairs}), len({own.below for own in pairs}))
    for group in [pairs] if is_shared else [[own] for own in sorted(pairs, key=lambda own: not own.is_alone)]:
        first, weight, scale = group[0], total(own.weight for own in group), UNITY
        is_below = first.below == identity(first.below.rows) or len({own.above for own in group}) > 1
        for own, coefficient in list(numbers.items()):
            if k := exponent(knowledge, -coefficient if is_below else coefficient, weight, first.above.rows):
                scale *= (own if k > 0 else unit(own)) ** k
                del numbers[own]
        found += [replace(x, below=scale * x.below) if is_below else replace(x, above=scale * x.above) for x in group]
    return found
