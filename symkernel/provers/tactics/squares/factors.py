"""The words X whose squares may make up a goal: the ends of its own words, and those with a few more letters."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations

from symkernel.checker.expressions import Expr, Word, identity, of_letter, of_word, transposed
from symkernel.checker.letters import coordinates, inverse
from symkernel.checker.nodes import ONE, Letter, Space
from symkernel.checker.reading.state import FUNCTIONS
from symkernel.provers.algebra.knowledge import Knowledge
from symkernel.provers.algebra.shapes import word_order
from symkernel.provers.tactics.squares.relevance import alphabet

_MOST_FACTORS = 200


def _ends(word: Word) -> Iterator[Word]:
    """The right ends of the word and of its transpose. The middle letter may go with either half."""
    for own in (word, transposed(word)):
        yield from (own[k:] for k in range(len(own)))


def _of_number(form: Expr) -> Iterator[Word]:
    has_trace = any(own.kind in ("trace", "dimension") for own in form.letters)
    for atom in form.letters:
        word = atom.args[0] if atom.kind in ("closed", "trace") else ()
        if atom.kind == "closed":
            yield from (own for own in _ends(word) if len(own) < len(word))
        for k in range(len(word) if atom.kind == "trace" else 0):
            yield from (own for own in _ends(word[k:] + word[:k]) if len(own) <= len(word) // 2 + 2)
    for monomial, _ in form.terms if has_trace else ():
        # A product of two closed words is the trace of a square of rank one.
        closed = [atom.args[0] for atom, k in monomial if atom.kind == "closed" for _ in range(min(k, 2))]
        for first, second in combinations(closed, 2):
            halves = [[own for own in _ends(word) if abs(2 * len(own) - len(word)) <= 1] for word in (first, second)]
            for u, v in ((u, v) for u in halves[0] for v in halves[1]):
                yield from (u + transposed(v), v + transposed(u))


def _spaces(form: Expr) -> Iterator[Space]:
    yield form.rows
    for atom in form.letters if form.is_number else ():
        if atom.kind == "dimension":
            yield atom.args[0]
        elif atom.kind == "trace":
            yield from (own.rows for own in atom.args[0])


def _kept(knowledge: Knowledge, words: Sequence[Word], forms: Sequence[Expr]) -> list[Expr]:
    """The words of their normal forms. One that ends among all functions needs a weight there, as L - K is."""
    barred = [] if any(own.rows is FUNCTIONS for own in forms) else [FUNCTIONS]
    normal = [knowledge.rewritten(of_word(word, ONE)) for word in dict.fromkeys(words)]
    found = {word: None for own in normal if {own.rows, own.columns}.isdisjoint(barred) for _, word in own.terms}
    return [of_word(word, ONE) for word in sorted(found, key=word_order) if word]


def first_factors(knowledge: Knowledge, form: Expr, signs: Sequence[Expr]) -> list[Expr]:
    """From the form, and from the numbers among the forms that have a known sign."""
    words = [own for _, word in form.terms for own in _ends(word)]
    words += [own for value in (form, *signs) if form.is_number and value.is_number for own in _of_number(value)]
    spaces = [own for own in dict.fromkeys(_spaces(form)) if own is not FUNCTIONS or own is form.rows]
    return [*map(identity, spaces), *_kept(knowledge, words, [form, *signs])][:_MOST_FACTORS]


def _left_inverses(knowledge: Knowledge, letters: Sequence[Letter], forms: Sequence[Expr]) -> list[Expr]:
    """They carry a hypothesis about M* S M back to S, and one about two kernels back to their features."""
    found = [inverse(own.expr) for own in knowledge.regular if own.expr.letter in letters]
    if any(own.rows is FUNCTIONS for own in forms):
        found += [coordinates(of_letter(own)) for own in letters if own.kind == "features"]
    return [knowledge.normal(own) for own in found]


def longer_factors(knowledge: Knowledge, factors: Sequence[Expr], forms: Sequence[Expr]) -> list[Expr]:
    """These, and each with one more letter of the forms. Passing through the space of functions counts as one."""
    letters = alphabet(knowledge, [*forms, *_left_inverses(knowledge, alphabet(knowledge, forms), forms)])
    steps: list[Word] = [(own,) for own in letters if own.rows is not ONE]
    steps += [(x, z) for x in letters for z in letters if x.columns is z.rows is FUNCTIONS and x.rows is not ONE]
    words = [
        step + word
        for factor in factors
        for _, word in factor.terms
        for step in steps
        if step[-1].columns is factor.rows and (not word or factor.rows is not ONE)
    ]
    return list(dict.fromkeys([*factors, *_kept(knowledge, words, forms)]))[:_MOST_FACTORS]
