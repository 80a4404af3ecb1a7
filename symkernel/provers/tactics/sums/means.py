"""Weights whose sum is 1, and terms whose sum is 0. Either may be put into a sum so that each term has a sign."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import permutations

from symkernel.checker.binding import indices_in, substituted, sum_
from symkernel.checker.expressions import Expr, number, of_letter
from symkernel.checker.facts import Statement
from symkernel.checker.letters import basis, unit
from symkernel.checker.nodes import ONE, Index, Letter, Time
from symkernel.provers.algebra.knowledge import Effort, Knowledge
from symkernel.provers.tactics.sums.inside import deep_letters
from symkernel.provers.tactics.sums.opening import Loop, gathered, terms_of

_UNITY = number(1)
_MOST_SYMBOLS = 3


def _mean_weights(knowledge: Knowledge, expr: Expr, at: Index, time: Time) -> Iterator[Expr]:
    """Weights for the places, whose sum is 1: those that the expression uses, and equal ones."""
    for letter in deep_letters(expr):
        if letter.kind == "name" and (letter.rows, letter.columns) == (at.space, ONE):
            weight = basis(at).T * of_letter(letter)
            if (whole := knowledge.normal(sum_(at, time, weight))).is_unit:
                yield weight * whole**-1
    for atom in (own for own in expr.letters if own.kind == "unit" and at not in own.free):
        inner, outside, _ = gathered(atom.args[0], at, time)
        if inner.letters and not outside:
            yield inner * of_letter(atom) ** -1  # The expression divides by this sum.
    count = sum_(at, time, _UNITY)
    if knowledge.prove(Statement(count, ">"), Effort.EVIDENT):
        yield unit(count) ** -1


def mean_weight(knowledge: Knowledge, expr: Expr, at: Index, time: Time) -> Expr | None:
    return next(_mean_weights(knowledge, expr, at, time), None)


def _tangent(term: Expr, atom: Letter, power: int) -> tuple[Expr, Expr] | None:
    """The argument of a convex or concave factor of the term, and the derivative of the term in that."""
    own = of_letter(atom)
    if atom.kind == "unit":
        return atom.args[0], number(power) * term * own**-1
    if atom.kind != "function" or power != 1 or atom.args[0] not in ("log", "exp", "sqrt"):
        return None
    label, (argument,) = atom.args
    slope = own if label == "exp" else unit(argument if label == "log" else own + own) ** -1
    return argument, substituted(term, {atom: slope})


def _jensen(rest: Expr, loop: Loop, weight: Expr) -> Expr:
    """The slope of each function of a mean, times how far the term at the place is from that mean."""
    found = rest - rest
    for term in terms_of(rest):
        for mean, slope in filter(None, (_tangent(term, *pair) for pair in next(iter(term.terms))[0])):
            inner, outside, _ = gathered(mean, *loop)
            if any(own.kind in ("sum", "closed") for own in mean.letters):
                found += slope * (inner + weight * (outside - mean))
    return found


def _multiples(knowledge: Knowledge, body: Expr, loop: Loop) -> Iterator[Expr]:
    """Lagrange's multipliers: a symbol of the body times the term of a sum that is assumed to be 0."""
    symbols = [of_letter(own) for own in deep_letters(body) if own.kind == "name" and own.rows is own.columns is ONE]
    for rule in knowledge.rules:
        if not rule.right and rule.left.is_number and not indices_in(rule):
            inner, outside, _ = gathered(rule.left, *loop)
            for symbol in symbols[:_MOST_SYMBOLS] if not outside else ():
                yield from (symbol * inner, -symbol * inner)


def balanced(knowledge: Knowledge, body: Expr, rest: Expr, loop: Loop) -> Iterator[Expr]:
    """Other terms, whose sum is that of the body plus the rest."""
    if rest:
        if (weight := mean_weight(knowledge, body + rest, *loop)) is None:
            return
        body += weight * rest
        if tangents := _jensen(rest, loop, weight):
            yield body + tangents
        yield body
    if any(own.kind == "function" and own.args[0] == "log" for own in body.letters):
        weights = list(_mean_weights(knowledge, body, *loop))[:2]
        yield from (body + first - second for first, second in permutations(weights, 2))  # This is Gibbs's argument.
    if body.is_number:
        yield from (body + own for own in _multiples(knowledge, body, loop))
