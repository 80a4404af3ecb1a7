"""The sign of a product from those of its factors, and that a number is 0."""

from __future__ import annotations

from collections.abc import Sequence

from symkernel.checker.expressions import Expr, product
from symkernel.checker.facts import Statement
from symkernel.provers.algebra.evident import monomial_sign, nonzero_unit, scaled, unity
from symkernel.provers.algebra.knowledge import Effort, Knowledge, restated
from symkernel.provers.algebra.units import factors
from symkernel.provers.derived import Derived, by
from symkernel.provers.tactics.scalars.premises import Premise
from symkernel.provers.tactics.scalars.steps import (
    UNITY,
    ZERO,
    by_contradiction,
    nonzero_product,
    product_of,
    square_of,
    weighted,
)


def either_sign(knowledge: Knowledge, value: Expr, relation: str, effort: Effort) -> Derived | None:
    """That the number, or else its negative, has this relation to 0."""
    for own in (Effort.EVIDENT, Effort.SIDE, Effort.FULL)[: effort + 1]:
        for signed in (value, -value):
            if fact := knowledge.prove(Statement(signed, relation), own):
                return fact
    return None


def _factored(knowledge: Knowledge, value: Expr) -> tuple[Expr, list[tuple[Expr, int]]]:
    """As `factors`, over a common denominator."""
    multiplier, form = knowledge.cleared(value)
    scale, found = factors(form) if form else (ZERO, [])
    return scale * multiplier**-1, found


def as_nonzero_product(knowledge: Knowledge, statement: Statement, effort: Effort) -> Derived | None:
    scale, found = _factored(knowledge, statement.expr)
    if not scale or ([k for _, k in found] == [1] and scale.rational is not None):
        return None
    facts = [nonzero_unit(scale)]
    for factor, k in found:
        if (fact := knowledge.prove(Statement(factor, "!="), effort)) is None:
            return None
        facts += [fact] * k
    return knowledge.conclude(statement, [nonzero_product(facts)], "no factor is 0")


def by_factors(knowledge: Knowledge, statement: Statement, effort: Effort) -> Derived | None:
    """Squares and factors of known sign are taken out. The others stay together, as a smaller goal."""
    (scale, found), relation = _factored(knowledge, statement.expr), statement.relation
    if not scale:
        return None
    ((monomial, _),) = scale.terms
    signed = tuple(pair for pair in monomial if monomial_sign(knowledge, (pair,)))
    is_split = len(found) > 1 or any(k > 1 for _, k in found)
    if not is_split and knowledge.cleared(statement.expr)[0] == UNITY:
        return None
    signs = [monomial_sign(knowledge, signed) or unity(UNITY)]
    rest = [scale * signs[0].expr ** -1]
    for factor, k in found:
        if k > 1:
            nonzero = knowledge.prove(Statement(factor, "!="), Effort.SIDE) if relation == ">" else None
            if relation == ">" and nonzero is None:
                return None
            signs += [square_of(factor, nonzero)] * (k // 2)
        if k % 2 and (sign := either_sign(knowledge, factor, relation, Effort(min(effort, Effort.SIDE)))):
            signs.append(sign)
            rest[0] = rest[0] if sign.expr == factor else -rest[0]
        elif k % 2:
            rest.append(factor)
    remainder = Statement(product(rest, UNITY), relation)
    if remainder.expr == knowledge.normal(statement.expr):
        last = _by_hard_factor(knowledge, rest, relation, effort)
    else:
        last = knowledge.prove(remainder, effort)
    return last and knowledge.conclude(statement, [product_of([*signs, last])], "factorising")


def _by_hard_factor(knowledge: Knowledge, found: Sequence[Expr], relation: str, effort: Effort) -> Derived | None:
    """The product of a unit and of factors whose signs are not plain."""
    if effort < Effort.FULL or (sign := either_sign(knowledge, found[-1], relation, effort)) is None:
        return None
    rest = knowledge.prove(
        Statement(product(found[:-1], UNITY if sign.expr == found[-1] else -UNITY), relation), effort
    )
    return rest and scaled(sign, rest)


def by_two_inequalities(knowledge: Knowledge, statement: Statement) -> Derived | None:
    first = knowledge.prove(Statement(statement.left, ">=", statement.right))
    second = first and knowledge.prove(Statement(statement.right, ">=", statement.left))
    return (
        first and second and restated(statement, by("antisymmetry", first, second), reason="each is at least the other")
    )


def as_zero_factor(knowledge: Knowledge, statement: Statement, premises: Sequence[Premise]) -> Derived | None:
    """A number is 0 if a power of it is, or its product with one that is not 0."""
    form = knowledge.normal(statement.expr)
    wanted = {own for own, _ in factors(form)[1]} if form else set()
    for known, fact in (own for own in premises if own.relation == "==" and own.form):
        scale, found = factors(known)
        if wanted.isdisjoint(own for own, _ in found):
            continue
        split = Statement(form, "==")
        inside = knowledge.supposing(split, False)
        facts = [inside.prove(Statement(own, "!="), Effort.SIDE) for own, k in found for _ in range(k)]
        if all(facts):
            nonzero = nonzero_product([nonzero_unit(scale), *filter(None, facts)])
            absurdity = knowledge.follows(Statement(ZERO, "!="), [nonzero, weighted(-1, fact)])
            return knowledge.conclude(statement, [by_contradiction(split, absurdity, "cancelling the other factors")])
    return None
