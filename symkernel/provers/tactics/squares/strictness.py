"""That a sum of squares X* W X is definite: the weights are, and no vector is lost by all the factors.

The second is shown by operators L for which Z, the sum of the L X, is the identity or a vector that is not 0.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from symkernel.checker.expressions import (
    ISOMETRIES,
    Expr,
    Key,
    identity,
    number,
    of_letter,
    of_monomial,
    of_word,
    total,
    trace,
)
from symkernel.checker.facts import Statement
from symkernel.checker.letters import coordinates, inverse
from symkernel.checker.nodes import ONE, Letter
from symkernel.provers.algebra.evident import scaled, unity
from symkernel.provers.algebra.knowledge import LEARNERS, Effort, Knowledge, restated, times
from symkernel.provers.algebra.shapes import plain
from symkernel.provers.derived import Derived, by, each_by
from symkernel.provers.tactics.squares.relevance import alphabet
from symkernel.provers.tactics.squares.vectors import Vector, solution
from symkernel.provers.tactics.squares.weights import Square

Term = tuple[Expr, Derived]  # It has a factor X, and that its weight W is definite.
_MOST_TERMS, _MOST_UNDOINGS = 6, 150
_UNITY = number(1)


def _positive_norm(operator: Expr, fact: Derived) -> Derived:
    """The fact is that the indicator of the operator's being 0 is 0."""
    norm, zero = by("trace", by("square", operator, unity(operator))), number(0)
    vanishes, differs = (each_by("suppose", norm.expr, "==", zero, flag)[1] for flag in (True, False))
    supposed = by("suppose", operator, "==", operator - operator, True)
    is_zero = by("discharge", supposed, by("cancel", operator, vanishes))
    absurd = restated(Statement(zero, ">"), unity(_UNITY), is_zero, times(-_UNITY, fact))
    regular = by("cases", "==", norm.expr, by("absurd", norm.expr, "!=", zero, absurd), differs)
    return by("definite", norm, regular, reason="it is not 0")


def _learn(knowledge: Knowledge, fact: Derived) -> None:
    letter = fact.expr.letter if fact.relation == "==" else None
    if letter is not None and letter.kind == "indicator" and letter.args[0] == "==" and not letter.args[1].is_number:
        knowledge.learn(_positive_norm(letter.args[1], fact))


# It comes first, since the learner that makes a rule of an equation takes it away.
LEARNERS.insert(0, _learn)


def inverted(definite: Derived) -> list[Derived]:
    """P R and R P are the identity, and the inverse R is semidefinite. P must be symmetric as it is written."""
    first, second = each_by("invert", by("regular", definite))[:2]
    own = inverse(definite.expr)
    return [first, second, restated(Statement(own, ">="), by("square", own, definite), times(-own, first))]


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
    for monomial, word in list(factor.terms)[:_MOST_TERMS]:
        found = of_monomial(tuple((atom, -k) for atom, k in monomial if atom.kind == "unit")) * identity(factor.rows)
        yield found
        for letter in word:
            if (own := _left_inverse(knowledge, letter)) is None:
                break
            yield (found := own * found)


def _recovered(knowledge: Knowledge, factors: Sequence[Expr]) -> tuple[list[Expr], Derived] | None:
    """An operator L for each factor, and that Z* Z is definite."""
    space = factors[0].columns
    tails = [of_word(word[k:], space) for own in factors for _, word in own.terms for k in range(len(word))]
    lefts = [(k, left) for k, own in enumerate(factors) for left in dict.fromkeys(_undoings(knowledge, own))]
    pairings = [rule.left for rule in knowledge.rules if rule.left.is_number and rule.right.rational]
    undone = [left * factors[k] for k, left in lefts]
    steps = [of_letter(own) for own in alphabet(knowledge, [*factors, *pairings])]
    steps += [x * z for x in steps for z in steps if x.columns is z.rows and not z.is_number]
    lefts += [(k, step * left) for step in steps for k, left in lefts if step.columns is left.rows]
    rows: dict[Key, int] = {}

    def vector(value: Expr) -> Vector:
        return {rows.setdefault(key, len(rows)): c for key, c in knowledge.normal(value).terms.items()}

    for z in dict.fromkeys((*factors, identity(space), *tails, *undone[:_MOST_TERMS])):
        if (below := knowledge.prove(Statement(z.T * z, ">"), Effort.EVIDENT)) is None:
            continue
        fitting = [(k, left) for k, left in lefts if left.rows is z.rows][:_MOST_UNDOINGS]
        if shares := solution([vector(left * factors[k]) for k, left in fitting], vector(z)):
            found = [Expr(z.rows, own.rows) for own in factors]
            for n, c in shares.items():
                found[fitting[n][0]] += number(c) * fitting[n][1]
            whole = total((left * own for left, own in zip(found, factors)), z.rows, space)
            return found, knowledge.follows(Statement(whole.T * whole, ">"), [below])
    return None


def _sum(facts: Sequence[Derived]) -> Derived:
    space = facts[0].expr.rows
    whole = total((own.expr for own in facts), space, space)
    return facts[0] if len(facts) == 1 else restated(Statement(whole, ">="), *facts)


def _floor(terms: Sequence[Term], lefts: Sequence[Expr]) -> tuple[Derived, Derived]:
    """A positive number s, and that s² times the sum of the X* W X is at least s Z* Z."""
    z = total((left * x for left, (x, _) in zip(lefts, terms)), lefts[0].rows, terms[0][0].columns)
    inverses = [inverted(weight) for _, weight in terms]
    above = _sum([by("square", left.T, own[2]) for left, own in zip(lefts, inverses)])
    s = restated(Statement(trace(above.expr) + _UNITY, ">"), by("trace", above), unity(_UNITY))
    parts = [by("square", z, by("below_trace", above)), by("square", z, unity(z))]
    for (x, weight), left, (product, _, v) in zip(terms, lefts, inverses):
        y = left.T * z
        cross = times(s.expr * x.T, product, y)
        parts += [by("square", s.expr * x - v.expr * y, weight), cross, by("transpose", cross)]
        parts.append(times(-y.T * v.expr, product, y))
    whole = total((x.T * weight.expr * x for x, weight in terms), z.columns, z.columns)
    return s, restated(Statement(s.expr**2 * whole, ">=", s.expr * z.T * z), *parts)


def _definite(form: Derived, s: Derived, floor: Derived, below: Derived) -> Derived:
    """The form is definite, since s² times it is at least s times something definite."""
    multiple = restated(Statement(s.expr**2 * form.expr, ">"), floor, scaled(s, below))
    regular = by("invertible", form.expr, s.expr**2 * inverse(multiple.expr), by("invert", by("regular", multiple)))
    return by("definite", form, regular, reason="a definite matrix between injective factors")


def _is_definite(weight: Derived) -> bool:
    return weight.relation == ">" and weight.expr == weight.expr.T


def _definite_sum(knowledge: Knowledge, terms: Sequence[Term]) -> Derived | None:
    if (found := _recovered(knowledge, [x for x, _ in terms])) is None:
        return None
    form = _sum([by("square", x, weight) for x, weight in terms])
    return found[1] if form.expr == found[1].expr else _definite(form, *_floor(terms, found[0]), found[1])


def definite_square(knowledge: Knowledge, factor: Expr, weight: Derived) -> Derived | None:
    """That X* W X is definite."""
    if weight.relation == ">" and factor == identity(factor.rows):
        return weight
    return _definite_sum(knowledge, [(factor, weight)]) if _is_definite(weight) else None


def _definite_trace(knowledge: Knowledge, factor: Expr, weight: Derived, other: Derived | None) -> Derived | None:
    """That tr(X* W X V) is positive, if W is definite and the trace is positive without it."""

    def traced(form: Derived) -> Derived:
        return by("trace", form) if other is None else by("trace_of_product", form, other)

    one, plain_form = identity(factor.rows), by("square", factor, unity(factor))
    if not _is_definite(weight):
        return None
    below = knowledge.prove(Statement(traced(plain_form).expr, ">"), Effort.EVIDENT)
    if below is None and other is not None:
        below = _definite_trace(knowledge, factor.T, other, None)
    if below is None or weight.expr == one:
        return below
    s, floor = _floor([(factor, weight)], [one])
    return _definite(traced(by("square", factor, weight)), s, traced(floor), below)


def _definite_alone(
    knowledge: Knowledge, factor: Expr, inner: Derived, outer: Derived | None, *, is_traced: bool
) -> Derived | None:
    if not is_traced or factor.columns is ONE:
        return definite_square(knowledge, factor, inner)
    for x, w, v in ((factor, inner, outer), (factor.T, outer or unity(factor.T), inner)):
        if found := _definite_trace(knowledge, x, w, v):
            return found
        if (form := definite_square(knowledge, x, w)) and (
            found := _definite_trace(knowledge, identity(x.columns), form, v)
        ):
            return found
    return None


def strict_part(
    knowledge: Knowledge, squares: Sequence[Square], *, is_traced: bool
) -> tuple[Derived, list[Square]] | None:
    """That one of the squares is definite, or else the sum of those with definite weights, and the other squares."""
    terms: dict[Square, Term] = {}
    for square in squares:
        multiplier, weight = square.multiplier(knowledge), square.weight.inner or unity(square.factor)
        if multiplier.relation != ">":
            continue
        if form := _definite_alone(knowledge, square.factor, weight, square.weight.outer, is_traced=is_traced):
            return scaled(multiplier, form), [own for own in squares if own is not square]
        if _is_definite(weight) and (not is_traced or square.factor.columns is ONE):
            terms[square] = square.factor, scaled(multiplier, weight)
    form = _definite_sum(knowledge, list(terms.values())) if len(terms) > 1 else None
    return None if form is None else (form, [own for own in squares if own not in terms])
