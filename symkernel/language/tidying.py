"""Arithmetic in the form that a person would write: no factor 1, no power 1, and no two signs in a row."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from symkernel.language.building import ONE, ZERO, is_scalar_product, literal, negative, product_of
from symkernel.language.operators import NEGATIVE, POWER, PRODUCT, SUM
from symkernel.language.terms import Applied, Term


def without_sign(term: Term) -> tuple[bool, Term]:
    """Whether it begins with a minus that covers all of it, and the rest."""
    if term.word is NEGATIVE:
        is_negative, rest = without_sign(term.parts[0])
        return not is_negative, rest
    if term.word is PRODUCT and term.parts[0].word is NEGATIVE:
        return True, term.rebuilt([term.parts[0].parts[0], *term.parts[1:]])
    return False, term


def signed_sum(terms: Sequence[tuple[bool, Term]]) -> Term:
    """The sum of terms, each of which comes with whether it is subtracted."""
    if not terms:
        return ZERO
    (is_negative, first), *rest = terms
    if is_negative and first.word is PRODUCT:
        first = first.rebuilt([negative(first.parts[0]), *first.parts[1:]])
    elif is_negative:
        first = negative(first)
    marks = ["+", *("-" if is_subtracted else "+" for is_subtracted, _ in rest)]
    return Applied(SUM, [first, *(term for _, term in rest)], marks) if rest else first


def times(*factors: Term) -> Term:
    """The product, without the factors that are 1."""
    return product_of([factor for factor in factors if literal(factor) != 1])


def weighted_sum(pairs: Iterable[tuple[Term, Term]]) -> Term:
    """The sum of weights times terms, in which a negative weight is subtracted."""
    signed = [(*without_sign(weight), term) for weight, term in pairs]
    return signed_sum([(is_negative, times(size, term)) for is_negative, size, term in signed])


def tidy(term: Term) -> Term:
    """The same value, tidied at the top of the term only. Use it with `rewrite` for all of its parts."""
    if term.word is NEGATIVE:
        return signed_sum([without_sign(term)])
    if term.word is POWER and 1 in (literal(term.parts[0]), literal(term.parts[1])):
        return term.parts[0]
    if term.word is SUM:
        signed = [(mark, *without_sign(part)) for mark, part in zip(term.marks, term.parts)]
        return signed_sum([(is_negative != (mark == "-"), rest) for mark, is_negative, rest in signed])
    if not is_scalar_product(term):
        return term
    kept = [(mark, factor) for mark, factor in zip(term.marks, term.parts) if literal(factor) != 1]
    if not kept or kept[0][0] == "/":
        kept.insert(0, ("*", ONE))
    marks, factors = zip(*kept)
    return Applied(PRODUCT, factors, marks) if len(kept) > 1 else factors[0]
