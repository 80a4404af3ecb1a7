"""Parts of an expression that a person would write as one: a common factor, a square, or one sum over an index."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from functools import reduce
from typing import NamedTuple

from flint import fmpq

from symkernel.checker.binding import substituted
from symkernel.checker.expressions import Expr, Key, Monomial, Word, number, of_monomial, of_word, times, transposed
from symkernel.checker.nodes import ONE, Index, Letter, Time
from symkernel.provers.algebra.shapes import plain, quotient


class Square(NamedTuple):
    """The factor times X* W X, where W is this word and X is a column or a number."""

    factor: Expr
    column: Expr
    weight: Word

    @property
    def value(self) -> Expr:
        return self.factor * self.column.T * of_word(self.weight, self.column.rows) * self.column


def single_terms(expr: Expr) -> list[Expr]:
    return [Expr(expr.rows, expr.columns, [own]) for own in expr.terms.items()]


def common_factor(expr: Expr) -> tuple[Expr, Expr]:
    """The number that divides each term, and the rest."""
    powers = [dict(monomial) for monomial, _ in expr.terms]
    shared = [(x, min((own.get(x, 0) for own in powers), key=abs)) for x in powers[0]]
    monomial = tuple((x, k) for x, k in shared if all(own.get(x, 0) * k > 0 for own in powers))
    sizes = [abs(own) for own in expr.terms.values()]
    content = reduce(lambda u, v: fmpq(u.p.gcd(v.p), u.q.lcm(v.q)), sizes)
    content = (content if content in sizes else fmpq(1)) * (-1 if max(expr.terms.values()) < 0 else 1)
    inverse = tuple((x, -k) for x, k in monomial)
    rest = [((times(own, inverse), word), c / content) for (own, word), c in expr.terms.items()]
    return of_monomial(monomial, content), Expr(expr.rows, expr.columns, rest)


def common_start(expr: Expr, can_cut: Callable[[Word, int], bool]) -> tuple[Word, Expr] | None:
    """The longest word that each term starts with and may be cut after, and the rest."""
    words = [word for _, word in expr.terms]
    for k in range(min(map(len, words)), 0, -1):
        # A cut between the two halves of a kernel, in every term, would bring in features that nothing needs.
        is_in_kernel = words[0][k - 1].kind == "features" and all(own[k : k + 1] == (own[k - 1].T,) for own in words)
        if not is_in_kernel and all(own[:k] == words[0][:k] and can_cut(own, k) for own in words):
            rows = words[0][k - 1].columns
            rest = (of_monomial(own, c) * of_word(word[k:], rows) for (own, word), c in expr.terms.items())
            return words[0][:k], reduce(Expr.__add__, rest)
    return None


def groups(expr: Expr) -> Iterator[Expr]:
    """Some of its terms that have a word, a denominator, an atom or an end in common."""
    tests: list[Callable[[Key], list[Hashable]]] = [
        lambda key: [key[1]] if key[1] or not expr.is_number else [],
        lambda key: [tuple(x for x, k in key[0] if k < 0 and x.args[0].letter is None) or None],
        lambda key: [(x, k > 0) for x, k in key[0]],
        lambda key: [(0, key[1][0]), (1, key[1][-1])] if key[1] else [],
    ]
    for test in tests:
        found: dict[Hashable, list[Key]] = {}
        for key in expr.terms:
            for mark in test(key):
                found.setdefault(mark, []).append(key)
        proper = [keys for mark, keys in found.items() if mark is not None and 1 < len(keys) < len(expr.terms)]
        for keys in sorted(proper, key=len, reverse=True)[:2]:
            yield Expr(expr.rows, expr.columns, [(key, expr.terms[key]) for key in keys])


def multiple_in(expr: Expr, part: Expr) -> Expr | None:
    """A term c such that c times the part has all its terms in the expression, or all but one of many."""
    best, most = None, max(1, len(part.terms) - 3)
    for (lead, word), lead_c in list(part.terms.items())[:2]:
        for (monomial, own), c in expr.terms.items():
            if own == word and (ratio := quotient(monomial, lead)) is not None:
                factor = of_monomial(ratio, c / lead_c)
                if (gain := len(expr.terms) - len((expr - factor * part).terms)) > most:
                    best, most = factor, gain
    return best


def _forms(monomial: Monomial) -> Iterator[tuple[Monomial, Word]]:
    """Each closed word in the monomial, read both ways, with the rest."""
    for atom, k in monomial:
        if atom.kind == "closed" and k > 0:
            rest = times(monomial, ((atom, -1),))
            yield from ((rest, word) for word in dict.fromkeys([atom.args[0], transposed(atom.args[0])]))


def squares(expr: Expr, can_cut: Callable[[Word, int], bool]) -> Iterator[Square]:
    """Squares of sums, all of whose terms are in this number."""
    forms = [(rest, word, c) for (monomial, _), c in expr.terms.items() for rest, word in _forms(monomial)]
    for rest, word, c in forms:
        for k in range(1, len(word) // 2 + 1) if word == transposed(word) else ():
            head, weight, factor = word[: len(word) - k], word[k : len(word) - k], of_monomial(rest, c)
            if weight and not can_cut(word, k):
                continue
            found = Square(factor, of_word(word[len(word) - k :], ONE), weight)
            for own, other, other_c in forms:
                if other != word and other[: len(head)] == head and (ratio := quotient(own, rest)) is not None:
                    more = of_monomial(ratio, other_c / (2 * c)) * of_word(other[len(head) :], ONE)
                    wider = found._replace(column=found.column + more)
                    if wider.value.terms.items() <= expr.terms.items():
                        found = wider
            if len(found.column.terms) > 1:
                yield found


def _sum_in(term: Expr) -> tuple[Letter, Callable[[Expr], Expr]] | None:
    """A sum that the term is linear in, and the function that puts something else in its place."""
    (((monomial, word), c),) = term.terms.items()
    if len(word) == 1 and word[0].kind == "sum":
        return word[0], lambda body: of_monomial(monomial, c) * body
    for atom, k in monomial if not word else ():
        rest = of_monomial(times(monomial, ((atom, -1),)), c) * of_word((), term.rows)
        if atom.kind == "sum" and k == 1:
            return atom, lambda body, rest=rest: body * rest
        for own in (atom.args[0], transposed(atom.args[0])) if atom.kind == "closed" and k == 1 else ():
            for place, x in enumerate(own):
                if (
                    x.kind == "sum"
                    and any(plain(y).kind == "basis" for y in x.args[2].letters)
                    and len(own) - place < 3
                ):
                    left, right = of_word(own[:place], ONE), of_word(own[place + 1 :], ONE)
                    if len(own) == 2 or x.columns is not ONE:
                        return x, lambda body, ends=(left, right, rest): ends[0] * body * ends[1] * ends[2]
    return None


def sums(expr: Expr, new_index: Callable[[Time], Index]) -> Iterator[tuple[Expr, Index, Time, Expr]]:
    """Its terms that are sums up to one time, with an index, that time and the body of their one sum."""
    found: dict[Time, tuple[Expr, Expr]] = {}
    for term in single_terms(expr):
        if (inside := _sum_in(term)) is not None:
            bound, time, body = inside[0].args
            part, before = found.get(time, (number(0) * term,) * 2)
            found[time] = part + term, before + inside[1](substituted(body, {bound: new_index(time)}))
    yield from ((part, new_index(time), time, body) for time, (part, body) in found.items())
