"""Inequalities s² <= P Q. They follow once P t² - 2 s t + Q is a sum of squares, for a new number t.

Each square is then that of t x - z. With all the x stacked, and all the z, the inequality is Schwarz's.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice, product

from flint import fmpq

from symkernel.checker import expressions
from symkernel.checker.expressions import Expr, identity, number, of_letter, of_monomial, total
from symkernel.checker.facts import Statement
from symkernel.checker.letters import direct_sum, features, name, part
from symkernel.checker.nodes import ONE, Letter, Space
from symkernel.provers.algebra.evident import evident, scaled, unity
from symkernel.provers.algebra.knowledge import Knowledge, restated, times
from symkernel.provers.algebra.units import factors
from symkernel.provers.derived import Derived, by
from symkernel.provers.tactics.squares.decomposition import Decomposition, Reach, decomposed
from symkernel.provers.tactics.squares.weights import Square, Weight

_PARAMETER = name("#parameter", ONE, ONE)
_MOST_SPLITS, _MOST_TERMS = 8, 80
_REASON = "the Cauchy–Schwarz inequality"


def _by_power(form: Expr, atom: Letter) -> dict[int, Expr]:
    """The coefficient of each power of the atom."""
    found: dict[int, Expr] = {}
    for (monomial, word), c in form.terms.items():
        powers = dict(monomial)
        k = powers.pop(atom, 0)
        term = Expr(form.rows, form.columns, [((tuple(powers.items()), word), c)])
        found[k] = found[k] + term if k in found else term
    return found


def _splits(knowledge: Knowledge, form: Expr) -> Iterator[tuple[Derived, Expr, Expr, Expr]]:
    """Ways to write the form as c (P Q - s²), with the sign of c."""
    seen, is_about_operators = set(), any(own.kind in ("closed", "trace", "let") for own in form.letters)
    for atom in form.letters if is_about_operators else ():
        powers = _by_power(form, atom)
        if (
            max(powers) != 2
            or min(powers) < 0
            or not (c := -powers[2]).is_unit
            or not (sign := evident(knowledge, Statement(c, ">")))
        ):
            continue
        s = of_letter(atom) - powers.get(1, number(0)) * (number(2) * c) ** -1
        if (rest := form * c**-1 + s * s) in seen or not rest:
            continue
        seen.add(rest)
        scale, parts = factors(rest)
        shares = sorted(
            product(*(range(k + 1) for _, k in parts)), key=lambda own: abs(2 * sum(own) - sum(k for _, k in parts))
        )
        for own in shares:
            if own >= (others := tuple(k - n for (_, k), n in zip(parts, own))):
                p, q = (expressions.product((f**k for (f, _), k in zip(parts, n)), number(1)) for n in (own, others))
                yield from ((sign, side * p, side * scale * q, s) for side in (number(1), number(-1)))


def _inclusions(spaces: Sequence[Space]) -> list[Expr]:
    whole = direct_sum(tuple(spaces))
    return [part(whole, k) for k in range(len(spaces))] if len(spaces) > 1 else [identity(whole)]


def _stacked(knowledge: Knowledge, pairs: Sequence[tuple[Square, Expr, Expr]]) -> tuple[Derived, Derived, Derived]:
    """For the stacked x and z: that the square of x is not negative, nor that of z, and Schwarz's inequality."""
    rows, columns = _inclusions([x.rows for _, x, _ in pairs]), _inclusions([x.columns for _, x, _ in pairs])
    if all(x.columns is ONE for _, x, _ in pairs):
        columns = [number(1)] * len(pairs)
    blocks = [
        scaled(own.multiplier(knowledge), by("square", e.T, own.weight.inner or unity(x)))
        for e, (own, x, _) in zip(rows, pairs)
    ]
    weight = restated(Statement(total((own.expr for own in blocks), *[rows[0].rows] * 2), ">="), *blocks)
    x, z = (
        total((e * own[k] * f.T for e, f, own in zip(rows, columns, pairs)), rows[0].rows, columns[0].rows)  # type: ignore[operator]
        for k in (1, 2)
    )
    first, second = (by("trace", by("square", own, weight)) for own in (x, z))
    return first, second, by("schwarz", x, weight, z, reason=_REASON)


def _without_outer(knowledge: Knowledge, square: Square) -> Square:
    """The same square with its weight on one side only. Of two weights, the outer one is split as F F*."""
    numbers, inner, outer = square.weight
    if outer is None:
        return square
    if inner is None:
        return replace(square, weight=Weight(numbers, outer), factor=square.factor.T)
    root = features(outer.expr)
    if knowledge.normal(root * root.T) == root * root.T:
        knowledge.add_rule(by("factor", outer, reason="a semidefinite matrix is a square"))
    return replace(square, weight=Weight(numbers, inner), factor=square.factor * root)


def _parts(knowledge: Knowledge, found: Decomposition, p: Expr, q: Expr, s: Expr) -> list[Derived] | None:
    """Facts whose sum is P Q - s². The squares of t x alone, or of z alone, are what P and Q have to spare."""
    t, pairs = _PARAMETER.letters[0], []
    spare: dict[int, list[Derived]] = {0: [], 1: [], 2: []}
    for square in (_without_outer(knowledge, own) for own in found.squares):
        halves, k = _by_power(square.factor, t), dict(square.monomial).get(t, 0)
        if k or max(halves) > 1:
            return None
        if len(halves) == 2:
            pairs.append((square, halves[1], -halves[0]))
        else:
            spare[2 * max(halves)].append(replace(square, factor=halves[max(halves)]).fact(knowledge, is_traced=True))
    for multiple, c in found.zeros:
        ((k, left),) = _by_power(multiple.left, t).items()
        spare.setdefault(k, []).append(replace(multiple, left=left).fact(c))
    if not pairs:
        return None
    first, second, schwarz = _stacked(knowledge, pairs)
    above = [
        knowledge.follows(Statement(own, ">=", low.expr), spare[k]) for own, low, k in ((p, first, 2), (q, second, 0))
    ]
    parts = [schwarz]
    if knowledge.normal(above[0].expr):
        parts.append(by("scale", above[0], restated(Statement(q, ">="), above[1], second)))
    if knowledge.normal(above[1].expr):
        parts.append(by("scale", first, above[1]))
    # The inner product of the stacked x and z differs from s by half of these zeros.
    gap = total(own.expr for own in spare[1]) * of_monomial((), fmpq(1, 2))
    return parts + [times(s + gap * of_monomial((), fmpq(1, 2)), own) for own in spare[1]]


def by_schwarz(knowledge: Knowledge, statement: Statement, reach: Reach, lemmas: Sequence[Derived]) -> Derived | None:
    """The form is split as it stands, where a name may still hide a long factor, and then in normal form."""
    if statement.relation != ">=" or not statement.expr.is_number:
        return None
    t, tried = _PARAMETER, set()
    for form in dict.fromkeys((statement.expr, knowledge.normal(statement.expr))):
        for sign, p, q, s in islice(_splits(knowledge, form), _MOST_SPLITS if len(form.terms) <= _MOST_TERMS else 0):
            quadratic = knowledge.normal(p * t * t - number(2) * s * t + q)
            found = None if quadratic in tried else decomposed(knowledge, quadratic, reach, lemmas)
            if parts := found and _parts(knowledge, found, p, q, s):
                parts = [times(sign.expr, own) if own.relation == "==" else scaled(sign, own) for own in parts]
                return knowledge.follows(statement, parts, _REASON)
            tried.add(quadratic)
    return None
