"""Inequalities with logarithms of determinants. Each such term is paired with one of the other sign, and is bounded."""

from __future__ import annotations

from itertools import islice, permutations

from symkernel.checker.expressions import Expr, identity, total
from symkernel.checker.facts import Statement
from symkernel.checker.nodes import ONE, Space
from symkernel.provers.algebra.evident import scaled
from symkernel.provers.algebra.knowledge import Effort, Knowledge, times
from symkernel.provers.algebra.shapes import coefficients
from symkernel.provers.derived import Derived
from symkernel.provers.tactics.determinants.laws import matrices_in, of_turned
from symkernel.provers.tactics.determinants.links import splits
from symkernel.provers.tactics.determinants.loewner import capped, monotone, slope, submodular, tangent
from symkernel.provers.tactics.determinants.logarithms import log_of_equal
from symkernel.provers.tactics.determinants.pairs import (
    Pair,
    Term,
    apart,
    exponent,
    logarithms_in,
    pairings,
    rescaled,
    signed,
)
from symkernel.provers.tactics.scalars.steps import ZERO
from symkernel.provers.tactics.squares.lemmas import inverses_reversed

_MOST_PLANS, _MOST_FULL_PLANS = 8, 2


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


def _ordered(knowledge: Knowledge, above: Derived, below: Derived, effort: Effort) -> Derived | None:
    """A bound without inverses, if the two matrices are in order. The order of their inverses is learnt."""
    p, q = above.expr, below.expr
    if gap := knowledge.prove(Statement(p, ">=", q), effort):
        for fact in (gap, slope(above, gap), inverses_reversed(above, below, gap)):
            knowledge.learn(fact)
        return monotone(above, below, gap)
    if (gap := knowledge.prove(Statement(q, ">=", p), effort)) is None:
        return None
    for fact in (gap, inverses_reversed(below, above, gap)):
        knowledge.learn(fact)
    ridge = coefficients(p).get((), ZERO) * identity(p.rows)
    floor = knowledge.prove(Statement(ridge, ">"), Effort.EVIDENT) if ridge else None
    if floor is None or (rest := knowledge.prove(Statement(p, ">=", ridge), Effort.SIDE)) is None:
        return None
    return capped(above, below, gap, inverses_reversed(above, floor, rest))


def _by_pairs(knowledge: Knowledge, statement: Statement, pairs: list[Pair], effort: Effort) -> Derived | None:
    """The order of each pair is used if that is enough, and otherwise its tangent."""
    aside, ordered, tangents = knowledge.fork(), [], []
    for pair in pairs:
        if (signs := _signs(aside, pair.weight, pair.above, pair.below)) is None:
            return None
        weight, above, below = signs
        tangents.append(scaled(weight, tangent(above, below)))
        bound = _ordered(aside, above, below, effort if len(pairs) == 1 and not pair.is_alone else Effort.SIDE)
        ordered.append(scaled(weight, bound) if bound else tangents[-1])
    found = _closed(aside, statement, ordered, Effort.SIDE) if ordered != tangents else None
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


def _moved(knowledge: Knowledge, form: Expr) -> Derived | None:
    """A term goes by Sylvester's identity to the space whose dimension multiplies the logarithm of a number."""
    logs = logarithms_in(form)

    def fits(weight: Expr, of: Space) -> bool:
        return any(exponent(knowledge, logs[own], weight, of) for own in logs if own.is_number)

    for matrix, weight in logs.items():
        for u, v in splits(matrix) if not matrix.is_number and not fits(weight, matrix.rows) else ():
            if v.rows is not ONE and u * v + identity(u.rows) == matrix and fits(weight, v.rows):
                return times(weight, log_of_equal(of_turned(knowledge, matrix, u, v)))
    return None


def _by_plans(knowledge: Knowledge, statement: Statement) -> Derived | None:
    """The terms are taken as they are written, and then in normal form."""
    plans: list[list[Pair]] = []
    for form in dict.fromkeys((statement.expr, knowledge.normal(statement.expr))):
        matrices, logs = apart(logarithms_in(form))
        terms = signed(knowledge, matrices)
        if terms is not None and any(terms):
            if fact := _by_gains(knowledge, statement, *terms):
                return fact
            plans += [rescaled(knowledge, own, logs) for own in islice(pairings(*terms), _MOST_PLANS)]
    plans = sorted((own for k, own in enumerate(plans) if own not in plans[:k]), key=len)
    # A tangent at a multiple of the identity is coarse, so two of them are not worth a long search.
    promising = [own for own in plans if len(own) == 1 or not any(pair.is_alone for pair in own)]
    promising = promising if statement.relation == ">=" else []
    for tried, own in ((plans, Effort.SIDE), (promising[:_MOST_FULL_PLANS], Effort.FULL)):
        for pairs in tried:
            if fact := _by_pairs(knowledge, statement, pairs, own):
                return fact
    return None


def by_tangents(knowledge: Knowledge, statement: Statement, effort: Effort) -> Derived | None:
    if statement.relation not in (">=", ">") or not statement.expr.is_number:
        return None
    if not matrices_in(statement.expr) and not matrices_in(knowledge.normal(statement.expr)):
        return None
    if moved := _moved(knowledge, knowledge.normal(statement.expr)):
        fact = _by_plans(knowledge, Statement(knowledge.normal(statement.expr) - moved.expr, statement.relation))
        return fact and knowledge.conclude(statement, [fact, moved])
    return _by_plans(knowledge, statement)
