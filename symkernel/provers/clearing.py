"""Comparisons with their denominators multiplied out, which solvers find far easier than division."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from functools import reduce
from operator import or_

from symkernel.language.building import ONE, literal
from symkernel.language.canonical import Key, canonical
from symkernel.language.operators import NEGATIVE, POWER, PRODUCT, SUM
from symkernel.language.terms import Term
from symkernel.language.tidying import times

Denominator = Counter[Term]


def cleared(left: Term, right: Term) -> tuple[Term, Term, list[Term]]:
    """Two sides that compare as these do wherever all of the returned divisors are positive."""
    known: dict[Key, Term] = {}
    (first, second), _ = _over_one([left, right], known)
    return first, second, list(known.values())


def _over_one(terms: Sequence[Term], known: dict[Key, Term]) -> tuple[list[Term], Denominator]:
    fractions = [_fraction(term, known) for term in terms]
    common = reduce(or_, (below for _, below in fractions))
    return [times(above, *(common - below).elements()) for above, below in fractions], common


def _fraction(term: Term, known: dict[Key, Term]) -> tuple[Term, Denominator]:
    """`known` collects the divisors, with one spelling for each."""
    if term.word in (SUM, NEGATIVE):
        terms, common = _over_one(term.parts, known)
        return term.rebuilt(terms), common
    if term.word is POWER and (exponent := literal(term.parts[1])) is not None and exponent > 0:
        above, below = _fraction(term.parts[0], known)
        return term.rebuilt([above, term.parts[1]]), Counter({key: k * int(exponent.p) for key, k in below.items()})
    if term.word is not PRODUCT:
        return term, Counter()
    top, bottom = ONE, Denominator()
    for sign, factor in zip(term.marks, term.parts):
        above, below = _fraction(factor, known)
        if sign == "*":
            top, bottom = times(top, above), bottom + below
        else:
            top, bottom = times(top, *below.elements()), bottom + Counter([known.setdefault(canonical(above), above)])
    return top, bottom
