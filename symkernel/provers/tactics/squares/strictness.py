"""That a square is definite: its weight is, and its factor is injective."""

from __future__ import annotations

from collections.abc import Iterator

from symkernel.checker.expressions import ISOMETRIES, Expr, identity, number, of_letter, trace
from symkernel.checker.facts import Statement
from symkernel.checker.letters import coordinates, inverse
from symkernel.checker.nodes import Letter
from symkernel.provers.algebra.evident import scaled, unity
from symkernel.provers.algebra.knowledge import Effort, Knowledge, restated, times
from symkernel.provers.algebra.shapes import plain
from symkernel.provers.derived import Derived, by
from symkernel.provers.tactics.squares.weights import Square

_MOST_TERMS = 4


def _left_inverse(knowledge: Knowledge, letter: Letter) -> Expr | None:
    own = of_letter(letter)
    if letter.kind in ISOMETRIES or letter.kind == "features":
        return coordinates(own) if letter.kind == "features" else own.T
    if plain(letter).kind == "inverse":
        matrix: Expr = plain(letter).args[0]
        return matrix if letter is plain(letter) else matrix.T
    if any(fact.expr in (own, own.T) for fact in (*knowledge.regular, *knowledge.signs) if fact.relation != ">="):
        return inverse(own)
    # A hypothesis such as W A == I gives one too.
    words = [word for rule in knowledge.rules if rule.right == identity(letter.columns) for _, word in rule.left.terms]
    return next((of_letter(word[0]) for word in words if word[1:] == (letter,)), None)


def _undoings(knowledge: Knowledge, factor: Expr) -> Iterator[Expr]:
    """Operators that may undo the first letters of a term of the factor."""
    yield identity(factor.rows)
    for _, word in list(factor.terms)[:_MOST_TERMS]:
        found = identity(factor.rows)
        for letter in word:
            if (own := _left_inverse(knowledge, letter)) is None:
                break
            yield (found := own * found)


def _floor(factor: Expr, weight: Derived, left: Expr) -> tuple[Derived, Derived]:
    """A positive number s, and that s² X* W X is at least s Z* Z, where Z is L X."""
    v, z, one = inverse(weight.expr), left * factor, number(1)
    product = by("invert", by("regular", weight))
    above = by("square", left.T, restated(Statement(v, ">="), by("square", v, weight), times(-v, product)))
    s = restated(Statement(trace(above.expr) + one, ">"), by("trace", above), unity(one))
    y = left.T * z
    cross = times(s.expr * factor.T, product, y)
    squares = by("square", s.expr * factor - v * y, weight), by("square", z, by("below_trace", above))
    zeros = cross, by("transpose", cross), times(-y.T * v, product, y)
    claim = Statement(s.expr**2 * factor.T * weight.expr * factor, ">=", s.expr * z.T * z)
    return s, restated(claim, *squares, by("square", z, unity(z)), *zeros)


def _definite(form: Derived, s: Derived, floor: Derived, below: Derived) -> Derived:
    """The form is definite, since s² times it is at least s times something definite."""
    multiple = restated(Statement(s.expr**2 * form.expr, ">"), floor, scaled(s, below))
    regular = by("invertible", form.expr, s.expr**2 * inverse(multiple.expr), by("invert", by("regular", multiple)))
    return by("definite", form, regular, reason="a definite matrix between injective factors")


def _congruent(knowledge: Knowledge, factor: Expr, weight: Derived) -> Derived | None:
    """That X* W X is definite."""
    if weight.relation != ">" or weight.expr != weight.expr.T:
        return None
    if factor == identity(factor.rows):
        return weight
    for left in _undoings(knowledge, factor):
        z = left * factor
        if below := knowledge.prove(Statement(z.T * z, ">"), Effort.EVIDENT):
            is_plain = z == factor and weight.expr == identity(factor.rows)
            return below if is_plain else _definite(by("square", factor, weight), *_floor(factor, weight, left), below)
    return None


def _traced(knowledge: Knowledge, form: Derived, other: Derived | None) -> Derived | None:
    """That the trace of a definite matrix, or of its product with another, is positive."""
    one = identity(form.expr.rows)
    if other is None:
        below = knowledge.prove(Statement(trace(one), ">"), Effort.EVIDENT)
    else:
        below = _traced(knowledge, other, None) if other.relation == ">" and other.expr == other.expr.T else None
    if below is None or (other is None and form.expr == one):
        return below
    s, floor = _floor(one, form, one)
    weak, floor = (by("trace", own) if other is None else by("trace_of_product", own, other) for own in (form, floor))
    return _definite(weak, s, floor, below)


def strict_fact(knowledge: Knowledge, square: Square, *, is_traced: bool) -> Derived | None:
    """That the square is definite, if that can be shown."""
    multiplier = square.multiplier(knowledge)
    if multiplier.relation != ">":
        return None
    form = _congruent(knowledge, square.factor, square.weight.inner or unity(square.factor))
    if form is not None and is_traced and not form.expr.is_number:
        form = _traced(knowledge, form, square.weight.outer)
    return form and scaled(multiplier, form)
