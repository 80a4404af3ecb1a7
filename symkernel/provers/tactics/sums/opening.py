"""Writing a term as a sum over indices: of the sums that it shows, and of the entries that its products run over."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from symkernel.checker.binding import substituted, sum_
from symkernel.checker.expressions import Expr, Word, number, of_letter, of_monomial, of_word, times, trace
from symkernel.checker.facts import Statement
from symkernel.checker.letters import basis, end
from symkernel.checker.nodes import ONE, Index, Letter, Space, Time
from symkernel.provers.algebra.knowledge import Knowledge, restated
from symkernel.provers.algebra.shapes import letters_in, plain
from symkernel.provers.derived import Derived, by
from symkernel.provers.tactics.sums.inside import new_index, unfolded

Loop = tuple[Index, Time]
_UNITY = number(1)


class Site(NamedTuple):
    """A term is `outer` times `left` S `right`, or times its trace. S is the letter, or else the sum of all e e*."""

    time: Time
    outer: Expr
    left: Expr
    letter: Letter | None
    right: Expr
    is_traced: bool = False

    def middle(self, at: Index) -> Expr:
        if self.letter is None:
            return basis(at) * basis(at).T
        if self.letter.kind == "dimension":
            return _UNITY
        bound, _, body = plain(self.letter).args
        term: Expr = substituted(body, {bound: at})
        return term if self.letter.kind == "sum" else term.T

    def body(self, at: Index) -> Expr:
        inner = self.left * self.middle(at) * self.right
        return self.outer * (trace(inner) if self.is_traced else inner)

    def equation(self, at: Index) -> Derived:
        """That the term is the sum of its body."""
        fact = by("distribute", self.left, at, self.time, self.middle(at), self.right, self.is_traced)
        return fact if self.outer == _UNITY else by("multiply", self.outer, fact, _UNITY)


def terms_of(expr: Expr) -> list[Expr]:
    return [Expr(expr.rows, expr.columns, [term]) for term in expr.terms.items()]


def _factors(term: Expr) -> Iterator[tuple[Expr, Word, Space, bool]]:
    """Each word of a term and the rows of that, between what multiplies it and whether its trace is taken."""
    (((monomial, word), c),) = term.terms.items()
    if not term.is_number:
        yield _UNITY, word, term.rows, False
    for atom, k in monomial:
        if k > 0:
            outer = of_monomial(times(monomial, ((atom, -1),)), c) * of_word(word, term.rows if not word else ONE)
            own = atom.args[0] if atom.kind in ("closed", "trace") else (atom,)
            yield outer, own, own[0].rows, atom.kind == "trace"


def _piece(word: Word, space: Space) -> Expr:
    return of_letter(word[0]) if len(word) == 1 else of_word(word, space)


def sites(term: Expr, time: Time | None = None) -> list[Site]:
    """Where the term shows a sum. With a time, only sums up to it, and then the products that run over its steps."""
    (((monomial, _), c),) = term.terms.items()
    shown, hidden = list[Site](), list[Site]()
    for place, (outer, word, rows, is_traced) in enumerate(_factors(term)):
        scale = of_monomial(monomial, c) if not place and not term.is_number else _UNITY
        for k, x in enumerate(word):
            own = plain(x)
            is_count = own.kind == "dimension" and time is not None and _time_of(own.args[0]) is time
            if is_count or (own.kind == "sum" and time in (None, own.args[1])):
                left, right = scale * _piece(word[:k], rows), _piece(word[k + 1 :], x.columns)
                site = Site(time or own.args[1], outer, left, x, right, is_traced)
                (hidden if is_count else shown).append(site)
        if time is not None and not any(plain(x).kind in ("inverse", "sum") for x in word):
            for i, j in _passes(word, rows, time):
                if is_traced and i == len(word):
                    continue
                left, right = scale * _piece(word[:i], rows), _piece(word[j:], time.space)
                hidden.append(Site(time, outer, left, None, right, is_traced))
    return sorted(shown, key=lambda own: not own.left.is_number) + sorted(hidden, key=lambda own: bool(own.letter))


def _time_of(of: Space) -> Time:
    time: Time = of.args[0] if of.kind == "steps" else end(of)
    return time


def _passes(word: Word, rows: Space, time: Time) -> Iterator[tuple[int, int]]:
    """The pieces of a word that are the projection onto the steps. Beside a unit vector, only one step counts."""
    if time.kind != "end":
        pairs = enumerate(pairwise(word))
        yield from ((k, k + 2) for k, (x, y) in pairs if x.kind == "prefix" and x.args[0] is time and y is x.T)
        return
    for k, space in enumerate((rows, *(x.columns for x in word))):
        if space is time.space and not any(plain(x).kind in ("basis", "prefix") for x in word[max(k - 1, 0) : k + 1]):
            yield k, k


def nested(loops: Sequence[Loop], body: Expr) -> Expr:
    for at, time in reversed(loops):
        body = sum_(at, time, body)
    return body


def added_up(fact: Derived, loops: Sequence[Loop], reason: str = "") -> Derived:
    for at, time in reversed(loops):
        fact = by("add_up", fact, at, time, reason=reason if at is loops[0][0] else "")
    return fact


class Opened(NamedTuple):
    """What was opened, less the sum of the body over the loops, is the sum of the equations."""

    loops: tuple[Loop, ...]
    body: Expr
    equations: tuple[Derived, ...] = ()


def opened(knowledge: Knowledge, term: Expr, time: Time | None = None, taken: tuple[Index, ...] = ()) -> list[Opened]:
    """The term as sums whose bodies have no site left. The first of them carries all the equations."""
    if not (found := sites(term, time)):
        return [Opened((), term)]
    site = found[0]
    at = new_index(knowledge, site.time.space, term, taken)
    loop, named = (at, site.time), unfolded(site.body(at))
    parts = [own for inner in terms_of(named.right) for own in opened(knowledge, inner, time, (*taken, at))]
    equations = [own for own in (site.equation(at),) if own.expr]
    if inner_equations := [own for own in (named, *(e for part in parts for e in part.equations)) if own.expr]:
        value = sum((nested(own.loops, own.body) for own in parts), Expr(term.rows, term.columns))
        equations.append(added_up(restated(Statement(named.left, "==", value), *inner_equations), [loop]))
    parts = parts or [Opened((), named.right)]
    return [Opened((loop, *own.loops), own.body, tuple(equations) * (not k)) for k, own in enumerate(parts)]


def times_in(expr: Expr) -> list[Time]:
    """Those that it plainly sums up to."""
    expr = unfolded(expr).right
    return list(dict.fromkeys(own.args[1] for own in letters_in(expr) if own.kind == "sum"))


def gathered(expr: Expr, at: Index, time: Time) -> tuple[Expr, Expr, list[Derived]]:
    """A body and a rest, with the equations that make the expression the sum of the one, plus the other."""
    equations = [unfolded(expr)]
    body = rest = expr - expr
    for term in terms_of(equations[0].right):
        if found := sites(term, time):
            body, equations = body + found[0].body(at), [*equations, found[0].equation(at)]
        else:
            rest += term
    return body, rest, [own for own in equations if own.expr]
