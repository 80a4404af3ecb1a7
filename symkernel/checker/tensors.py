"""Tensor products of spaces, Kronecker products of operators, and their laws."""

from __future__ import annotations

from symkernel.checker.expressions import Expr, Word, identity, of_monomial, of_word, total, trace
from symkernel.checker.facts import Statement
from symkernel.checker.letters import det, letter, maker
from symkernel.checker.nodes import EMPTY, ONE, Space, require
from symkernel.checker.rules import rule

_MOST_PAIRS = 10_000


@maker
def tensor(first: Space, second: Space) -> Space:
    """Its places are the pairs of theirs, in lexicographic order."""
    if EMPTY in (first, second):
        return EMPTY
    return second if first is ONE else first if second is ONE else Space.of("tensor", first, second)


@maker
def kronecker(first: Expr, second: Expr) -> Expr:
    """It is expanded in both factors, so each argument of a letter is one word."""
    require(len(first.terms) * len(second.terms) <= _MOST_PAIRS, "a product is too long")

    def of_words(left: Word, right: Word) -> Expr:
        return _of_words(of_word(left, first.rows), of_word(right, second.rows)) if left or right else identity(rows)

    rows, columns = tensor(first.rows, second.rows), tensor(first.columns, second.columns)
    parts = [
        of_monomial(monomial, c) * of_monomial(other, d) * of_words(left, right)
        for (monomial, left), c in first.terms.items()
        for (other, right), d in second.terms.items()
    ]
    return total(parts, rows, columns)


def _of_words(a: Expr, b: Expr) -> Expr:
    if a.is_number or b.is_number:
        return a * b
    if (a.T.key, b.T.key) < (a.key, b.key):
        return _of_words(a.T, b.T).T
    return letter("kronecker", (a, b), tensor(a.rows, b.rows), tensor(a.columns, b.columns), (a, b) == (a.T, b.T))


@rule
def mixed_product(a: Expr, b: Expr, c: Expr, d: Expr) -> Statement:
    require(a.columns is c.rows and b.columns is d.rows, "the shapes do not fit")
    return Statement(kronecker(a, b) * kronecker(c, d), "==", kronecker(a * c, b * d))


@rule
def factorwise(a: Expr, b: Expr) -> list[Statement]:
    """The trace and the determinant of a Kronecker product. `trace` refuses a factor that is not square."""
    own, traces = kronecker(a, b), trace(a) * trace(b)
    powers = det(det(a) * identity(b.rows)) * det(det(b) * identity(a.rows))
    return [Statement(trace(own), "==", traces), Statement(det(own), "==", powers)]
