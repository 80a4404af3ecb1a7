"""Inequalities between polynomials in the atoms: by factors, by a bound for one atom, and by completing a square."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from symkernel.checker.expressions import Expr, number, of_letter, of_monomial, product
from symkernel.checker.facts import Statement
from symkernel.checker.nodes import Letter
from symkernel.provers.algebra.evident import monomial_sign, nonzero_unit, scaled, unity
from symkernel.provers.algebra.knowledge import Effort, Knowledge, restated
from symkernel.provers.algebra.units import factors
from symkernel.provers.derived import Derived, by
from symkernel.provers.tactics.scalars.premises import Premise, atoms_in
from symkernel.provers.tactics.scalars.steps import (
    UNITY,
    ZERO,
    by_contradiction,
    divided,
    nonzero_product,
    product_of,
    square_of,
    weighted,
)

_MOST_BOUNDS, _MOST_SQUARES = 8, 2


def powers_of(atom: Letter, form: Expr) -> dict[int, Expr]:
    """The coefficient of each power of the atom."""
    found: dict[int, Expr] = {}
    for (monomial, _), c in form.terms.items():
        k = dict(monomial).get(atom, 0)
        found[k] = found.get(k, ZERO) + of_monomial(tuple(pair for pair in monomial if pair[0] is not atom), c)
    return found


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
    if not scale or ([k for _, k in found] == [1] and scale == UNITY):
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


def _over(
    knowledge: Knowledge, statement: Statement, positive: Derived, parts: Sequence[Derived], reason: str
) -> Derived | None:
    """The statement, if its multiple by the positive number is the sum of the parts."""
    if positive.expr == UNITY:
        return knowledge.conclude(statement, parts, reason)
    multiple = knowledge.conclude(Statement(positive.expr * statement.expr, statement.relation), parts, reason)
    return multiple and divided(statement, multiple, positive, "dividing by a positive number")


def _divisor(knowledge: Knowledge, value: Expr) -> tuple[Expr, Derived] | None:
    """A unit u and a positive number p, with value * u == p. That is 1 if the value is a unit."""
    if (sign := knowledge.prove(Statement(value, ">"), Effort.SIDE)) is None:
        return None
    return (value**-1, unity(UNITY)) if value.is_unit else (UNITY, sign)


def _bounds(
    knowledge: Knowledge, form: Expr, atom: Letter, premises: Sequence[Premise]
) -> Iterator[tuple[Derived, Derived]]:
    """A positive multiplier of the form, and a multiple of a premise that has the same term in the atom."""
    if (
        set(own := powers_of(atom, form)) - {0} != {1}
        or (slope := either_sign(knowledge, own[1], ">=", Effort.SIDE)) is None
    ):
        return
    direction = UNITY if slope.expr == own[1] else -UNITY
    for premise in premises:
        known = powers_of(atom, premise.form)
        if premise.relation not in (">=", ">") or set(known) - {0} != {1}:
            continue
        if divisor := _divisor(knowledge, direction * known[1]):
            sign = knowledge.prove(Statement(divisor[0], ">"), Effort.SIDE)
            yield from [(divisor[1], product_of([sign, slope, premise.fact]))] if sign else []


def by_bound(
    knowledge: Knowledge, statement: Statement, atoms: Sequence[Letter], premises: Sequence[Premise]
) -> Derived | None:
    """An atom in which the goal is linear is replaced by a bound for it."""
    form, tried = knowledge.normal(statement.expr), 0
    used: frozenset[Letter] = knowledge.notes.get("replaced atoms", frozenset())
    for atom in (own for own in atoms if own not in used):
        found = [
            (p, bound, knowledge.normal(p.expr * form - bound.expr))
            for p, bound in _bounds(knowledge, form, atom, premises)
        ]
        found = [own for own in found if used.isdisjoint(own[2].letters)]
        found.sort(key=lambda own: (sum(x.kind == "function" for x in own[2].letters), len(own[2].terms)))
        for positive, bound, rest in found[: _MOST_BOUNDS - tried]:
            tried += 1
            relation = ">=" if bound.relation == ">" else statement.relation
            knowledge.notes["replaced atoms"] = used | {atom}
            try:
                fact = knowledge.prove(Statement(rest, relation))
            finally:
                knowledge.notes["replaced atoms"] = used
            if fact and (result := _over(knowledge, statement, positive, [bound, fact], "")):
                return result
    return None


def by_completing_square(knowledge: Knowledge, statement: Statement) -> Derived | None:
    """With A > 0, the number A x² + B x + C is a square and C - B²/4A. The x may be a power of an atom."""
    form, found = knowledge.normal(statement.expr), []
    for atom in form.letters:
        own = powers_of(atom, form)
        low, high = min(own), max(own)
        low = min(low, 0)
        if high > low and set(own) <= {low, (low + high) / 2, high} and (low + high) / 2 in own:
            if (base := monomial_sign(knowledge, ((atom, low),) * bool(low))) and (
                divisor := _divisor(knowledge, own[high])
            ):
                found.append(
                    (of_letter(atom) ** ((high - low) // 2), own[high], own[(low + high) // 2], base, *divisor)
                )
    found.sort(key=lambda own: (own[5].expr != UNITY, any(x.kind == "unit" for x in own[0].letters)))
    for x, a, b, base, reciprocal, positive in found[:_MOST_SQUARES]:
        root = reciprocal * (a * x + b * number(2) ** -1)
        weight = knowledge.prove(Statement(reciprocal**-1, ">"), Effort.SIDE)
        square = weight and product_of([weight, base, square_of(root)])
        rest = square and knowledge.prove(
            Statement(knowledge.normal(positive.expr * form - square.expr), statement.relation)
        )
        if square and rest:
            return _over(knowledge, statement, positive, [square, rest], "completing the square")
    return None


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
        found = factors(known)[1]
        if not set(atoms_in(form)) & set(atoms_in(known)) or not wanted & {own for own, _ in found}:
            continue
        split = Statement(form, "==")
        inside = knowledge.supposing(split, False)
        if nonzero := inside.prove(Statement(known, "!="), Effort.SIDE):
            absurdity = knowledge.conclude(Statement(ZERO, "!="), [nonzero, weighted(-1, fact)])
            return absurdity and knowledge.conclude(
                statement, [by_contradiction(split, absurdity, "no other factor is 0")]
            )
    return None
