"""The triangle inequality and Schwarz's, for sums and products of norms and absolute values.

Each term of the larger side bounds the length of a column. If those columns add up, with some signs, to the one whose
length is the smaller side, the inequality follows with no search for squares.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial, reduce
from itertools import product as choices
from typing import NamedTuple

from symkernel.checker.expressions import Expr, Monomial, number, of_monomial, of_word, product, transposed
from symkernel.checker.facts import Statement
from symkernel.checker.letters import function
from symkernel.checker.nodes import ONE, Letter
from symkernel.provers.algebra.evident import monomial_sign, scaled, unity
from symkernel.provers.algebra.knowledge import Effort, Knowledge, restated
from symkernel.provers.algebra.units import factors
from symkernel.provers.derived import Derived, by, each_by
from symkernel.provers.tactics.scalars.pieces import Pieces
from symkernel.provers.tactics.scalars.premises import is_function
from symkernel.provers.tactics.scalars.roots import from_squares
from symkernel.provers.tactics.scalars.signs import on_a_guess
from symkernel.provers.tactics.scalars.steps import UNITY, ZERO, square_of, weighted

_MOST_TERMS = 6
_SCHWARZ, _TRIANGLE = "the Cauchy–Schwarz inequality", "the triangle inequality"


class _Bound(NamedTuple):
    """That a number is not negative, and that its square is at least the squared length of the column."""

    sign: Derived
    square: Derived
    column: Expr

    @classmethod
    def of(cls, sign: Derived, column: Expr, *parts: Derived, reason: str = "") -> _Bound:
        return cls(sign, restated(Statement(sign.expr**2, ">=", column.T * column), *parts, reason=reason), column)


def _times(first: _Bound, second: _Bound) -> _Bound:
    """A number scales a column, and two columns give their inner product."""
    u, v, sign = first.column, second.column, scaled(first.sign, second.sign)
    parts = (
        by("scale", first.square, square_of(second.sign.expr)),
        by("scale", by("square", u, unity(u)), second.square),
    )
    if u.is_number or v.is_number:
        return _Bound.of(sign, u * v, *parts)
    return _Bound.of(sign, u.T * v, *parts, by("schwarz", u, unity(u), v), reason=_SCHWARZ)


def _plus(first: _Bound, second: _Bound) -> _Bound:
    both = _times(first, second)
    inner = first.column.T * second.column
    sign = restated(Statement(first.sign.expr + second.sign.expr, ">="), first.sign, second.sign)
    parts = first.square, second.square, weighted(2, from_squares(both.sign, both.square, inner))
    return _Bound.of(sign, first.column + second.column, *parts, reason=_TRIANGLE)


def _root_of(value: Expr) -> Expr | None:
    """A polynomial whose square is the number."""
    scale, parts = factors(value)
    (((monomial, _), c),) = scale.terms.items()
    root = function("sqrt", (number(c),))
    if root.letters or any(k % 2 for _, k in (*monomial, *parts)):
        return None
    return product((own ** (k // 2) for own, k in parts), root * of_monomial(tuple((x, k // 2) for x, k in monomial)))


def _column_of(square: Expr) -> Expr | None:
    """A column with this squared length. Its terms are read from their own squares, and their signs from the rest."""
    weights: dict[Expr, Expr] = {}
    for (monomial, _), c in square.terms.items():
        for atom, k in monomial:
            word = atom.args[0] if atom.kind == "closed" and k == 1 else ()
            if word and word == transposed(word) and len(word) % 2 == 0:
                own = of_word(word[len(word) // 2 :], ONE)
                weights[own] = weights.get(own, ZERO) + of_monomial(tuple(p for p in monomial if p[0] is not atom), c)
    terms = [root * own for own, weight in weights.items() if (root := _root_of(weight))]
    if not terms or any(own.rows is not terms[0].rows for own in terms):
        return None
    column = terms[0]
    for term in terms[1:]:
        column = min(column + term, column - term, key=lambda own: len((square - own.T * own).terms))
    return column if column.T * column == square else None


def _of_atom(knowledge: Knowledge, atom: Letter) -> _Bound | None:
    """An absolute value is the length of a number, and a root may be that of a column."""
    if is_function(atom, "abs"):
        pieces = Pieces.of(atom)
        return _Bound.of(pieces.not_negative(), pieces.first, pieces.squared())
    if not is_function(atom, "sqrt"):
        return None
    (argument,) = atom.args[1]
    if (column := _column_of(argument) or _column_of(knowledge.normal(argument))) is None:
        return None
    if (same := knowledge.conclude(Statement(argument, "==", column.T * column))) is None:
        return None
    square, sign = each_by("root", restated(Statement(argument, ">="), by("square", column, unity(column)), same))
    return _Bound.of(sign, column, square, same)


def _of_term(knowledge: Knowledge, monomial: Monomial, scale: Expr) -> _Bound | None:
    lengths = {atom: own for atom, k in monomial if k == 1 and (own := _of_atom(knowledge, atom))}
    if (sign := monomial_sign(knowledge, tuple(pair for pair in monomial if pair[0] not in lengths))) is None:
        return None
    sign = scaled(by("positive", scale, UNITY), sign)
    spaces = [own.column.rows for own in lengths.values() if not own.column.is_number]
    if len(spaces) > 2 or len(set(spaces)) > 1:
        return None
    return reduce(_times, lengths.values(), _Bound.of(sign, sign.expr))


def _is_length(atom: Letter) -> bool:
    return is_function(atom, "sqrt", "abs")


def _below(knowledge: Knowledge, bounds: Sequence[_Bound], smaller: Expr) -> Derived | None:
    """That the bounds add up to at least this number, if it is the length of a signed sum of their columns."""
    square = knowledge.normal(smaller * smaller)
    for signs in choices((UNITY, -UNITY), repeat=len(bounds) - 1):
        signed = [own._replace(column=sign * own.column) for sign, own in zip((UNITY, *signs), bounds)]
        column = sum((own.column for own in signed[1:]), signed[0].column)
        if knowledge.normal(column.T * column) == square:
            whole = reduce(_plus, signed)
            squares = knowledge.follows(Statement(whole.sign.expr**2, ">=", smaller**2), [whole.square])
            return from_squares(whole.sign, squares, smaller)
    return None


def by_lengths(knowledge: Knowledge, statement: Statement, effort: Effort) -> Derived | None:
    form = statement.expr
    if statement.relation != ">=" or not form.is_number:
        return None
    if not any(map(_is_length, form.letters)) and not any(map(_is_length, (form := knowledge.normal(form)).letters)):
        return None
    terms = [(own, c) for (own, _), c in form.terms.items() if c > 0 and any(_is_length(x) for x, _ in own)]
    bounds = [own for monomial, c in terms[:_MOST_TERMS] if (own := _of_term(knowledge, monomial, number(c)))]
    if not bounds or any(own.column.rows is not bounds[0].column.rows for own in bounds):
        return None
    smaller = sum((own.sign.expr for own in bounds), -form)
    if fact := _below(knowledge, bounds, smaller):
        return knowledge.conclude(statement, [fact])
    # The terms with no length in them may have a sign by themselves.
    spare = -Expr(ONE, ONE, [(key, c) for key, c in smaller.terms.items() if not any(_is_length(x) for x, _ in key[0])])
    if not spare or (fact := _below(knowledge, bounds, smaller + spare)) is None:
        return None
    sign = knowledge.prove(Statement(spare, ">="), Effort.SIDE)
    return sign and knowledge.conclude(statement, [fact, sign])


def _likeness(first: Expr, second: Expr) -> float:
    """The share of their names that the two have in common."""
    return len(first.free & second.free) / (len(first.free | second.free) or 1)


def by_parts_of_length(knowledge: Knowledge, statement: Statement, effort: Effort) -> Derived | None:
    """The smaller side is one length. Its column is shared out among the other terms, and each must bound its part."""
    form = statement.expr
    if statement.relation != ">=" or not form.is_number or not 2 < len(form.terms) <= _MOST_TERMS + 1:
        return None
    larger = [of_monomial(own, c) for (own, _), c in form.terms.items() if c > 0]
    smaller = sum(larger, -form)
    if len(smaller.terms) != 1 or not any(map(_is_length, smaller.letters)):
        return None
    (((monomial, _), c),) = smaller.terms.items()
    if (length := _of_term(knowledge, monomial, number(c))) is None:
        return None
    nothing = length.column - length.column
    parts = dict.fromkeys(larger, nothing)
    for summand in length.column.terms.items():
        own = Expr(nothing.rows, ONE, [summand])
        parts[max(larger, key=partial(_likeness, own))] += own
    if sum(map(bool, parts.values())) < 2:
        return None
    bounds = []
    for term, part in parts.items():
        sign = knowledge.prove(Statement(term, ">="), Effort.SIDE)
        if sign is None or (square := on_a_guess(knowledge, Statement(term**2, ">=", part.T * part))) is None:
            return None
        bounds.append(_Bound.of(sign, part, square))
    fact = _below(knowledge, bounds, smaller)
    return fact and knowledge.conclude(statement, [fact])
