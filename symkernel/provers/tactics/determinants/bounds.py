"""Inequalities with logarithms of determinants. Each such term is paired with one of the other sign, and is bounded."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice, permutations

from symkernel.checker.expressions import Expr, dimension, identity, number, of_letter, of_monomial, total
from symkernel.checker.facts import Statement
from symkernel.checker.letters import inverse, unit
from symkernel.provers.algebra.evident import scaled
from symkernel.provers.algebra.knowledge import Effort, Knowledge
from symkernel.provers.algebra.shapes import coefficients, ratio
from symkernel.provers.derived import Derived
from symkernel.provers.tactics.determinants.laws import matrices_in, matrix_in
from symkernel.provers.tactics.determinants.loewner import inverses_reversed, monotone, slope, submodular, tangent
from symkernel.provers.tactics.determinants.logarithms import argument_of
from symkernel.provers.tactics.scalars.steps import UNITY, ZERO

_MOST_TERMS, _MOST_PLANS, _MOST_FULL_PLANS = 4, 8, 3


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


def _signed(knowledge: Knowledge, logs: dict[Expr, Expr]) -> tuple[list[Term], list[Term]] | None:
    """The terms that are added, and those that are subtracted."""
    added, subtracted = list[Term](), list[Term]()
    for matrix, weight in logs.items():
        if not matrix.is_number:
            own = next((w for w in (weight, -weight) if knowledge.prove(Statement(w, ">="), Effort.SIDE)), None)
            if own is None or len(added + subtracted) == _MOST_TERMS:
                return None
            (added if own == weight else subtracted).append(Term(own, matrix))
    return added, subtracted


def _pairings(added: list[Term], subtracted: list[Term]) -> Iterator[list[Pair]]:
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
        yield from ([pair, *own] for own in _pairings(*(rest if is_above else rest[::-1])))


def _rescaled(pairs: list[Pair], logs: dict[Expr, Expr]) -> list[Pair]:
    """A dimension times the logarithm of a number scales one matrix of a pair, and the identity if there is one."""
    numbers, found = {own: weight for own, weight in logs.items() if own.is_number}, []
    for pair in sorted(pairs, key=lambda own: identity(own.above.rows) not in (own.above, own.below)):
        is_below, scale = pair.below == identity(pair.below.rows), UNITY
        for own, weight in list(numbers.items()):
            times = ratio(weight, pair.weight * dimension(pair.above.rows))
            if times is not None and (k := times.rational) is not None and k.q == 1:
                power = -int(k.p) if is_below else int(k.p)
                scale *= (own if power > 0 else unit(own)) ** power
                del numbers[own]
        found.append(replace(pair, below=scale * pair.below) if is_below else replace(pair, above=scale * pair.above))
    return found


def _signs(knowledge: Knowledge, weight: Expr, *matrices: Expr) -> list[Derived] | None:
    """That the weight is not negative, and that each matrix is definite."""
    found = []
    for statement in (Statement(weight, ">="), *(Statement(own, ">") for own in matrices)):
        if statement.expr != statement.expr.T or (fact := knowledge.prove(statement, Effort.SIDE)) is None:
            return None
        found.append(fact)
    return found


def _closed(knowledge: Knowledge, statement: Statement, parts: list[Derived], effort: Effort) -> Derived | None:
    """The statement, if these parts take its logarithms of determinants and the rest is not negative."""
    rest = statement.expr - total(own.expr for own in parts)
    form = knowledge.normal(rest)
    if any(not own.is_number for own in logarithms_in(form)):
        return None
    if not form and statement.relation == ">=":
        return knowledge.conclude(statement, parts)
    fact = knowledge.prove(Statement(form if matrices_in(rest) else rest, statement.relation), effort)
    return fact and knowledge.conclude(statement, [*parts, fact], "bounding each logarithm")


def _by_pairs(knowledge: Knowledge, statement: Statement, pairs: list[Pair], effort: Effort) -> Derived | None:
    """The order of a pair is used if that is enough, and otherwise its tangent."""
    aside, ordered, tangents = knowledge.fork(), [], []
    for pair in pairs:
        if (signs := _signs(aside, pair.weight, pair.above, pair.below)) is None:
            return None
        weight, above, below = signs
        tangents.append(scaled(weight, tangent(above, below)))
        if gap := aside.prove(Statement(pair.above, ">=", pair.below), Effort.SIDE):
            ordered.append(scaled(weight, monotone(above, below, gap)))
            facts = [gap, slope(above, gap), inverses_reversed(above, below, gap)]
        elif gap := aside.prove(Statement(pair.below, ">=", pair.above), Effort.SIDE):
            facts = [gap, inverses_reversed(below, above, gap)]
        for fact in facts if gap else ():
            aside.learn(fact)
    found = _closed(aside, statement, ordered, Effort.SIDE) if len(ordered) == len(pairs) else None
    return found or _closed(aside, statement, tangents, effort)


def _by_gains(knowledge: Knowledge, statement: Statement, added: list[Term], subtracted: list[Term]) -> Derived | None:
    """The terms are those of P and Q + B, less those of P + B and Q."""
    for first, second in permutations(added, 2):
        for third in subtracted:
            if len({(own.weight, own.matrix.rows) for own in (first, second, third)}) > 1:
                continue
            step = third.matrix - first.matrix
            if signs := _signs(knowledge, first.weight, first.matrix, second.matrix - step):
                gap = knowledge.prove(Statement(third.matrix, ">=", second.matrix), Effort.SIDE)
                if gap and (gain := knowledge.prove(Statement(step, ">="), Effort.SIDE)):
                    part = scaled(signs[0], submodular(signs[1], signs[2], gap, gain))
                    if fact := _closed(knowledge, statement, [part], Effort.SIDE):
                        return fact
    return None


def by_tangents(knowledge: Knowledge, statement: Statement, effort: Effort) -> Derived | None:
    """The terms are taken as they are written, and then in normal form."""
    if statement.relation not in (">=", ">") or not statement.expr.is_number:
        return None
    plans: list[list[Pair]] = []
    for form in dict.fromkeys((statement.expr, knowledge.normal(statement.expr))):
        terms = _signed(knowledge, logs := logarithms_in(form))
        if terms is not None and any(terms):
            if fact := _by_gains(knowledge, statement, *terms):
                return fact
            plans += [_rescaled(own, logs) for own in islice(_pairings(*terms), _MOST_PLANS)]
    plans = sorted((own for k, own in enumerate(plans) if own not in plans[:k]), key=len)
    for tried, own in ((plans, Effort.SIDE), (plans[:_MOST_FULL_PLANS], Effort.FULL)):
        for pairs in tried:
            if fact := _by_pairs(knowledge, statement, pairs, own):
                return fact
    return None
