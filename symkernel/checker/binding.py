"""Substitution, and the letters that bind an index: sums, products, maxima and recurrences."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import count
from typing import Any

from symkernel.checker.expressions import (
    Expr,
    Monomial,
    Word,
    dimension,
    identity,
    number,
    of_letter,
    of_monomial,
    of_word,
    product,
    times,
    total,
    trace,
    transposed,
)
from symkernel.checker.letters import MAKERS, basis, index, letter, maker, name, prefix, steps
from symkernel.checker.nodes import BINDERS, EMPTY, ONE, Index, Letter, Node, Space, Time, free_in, require

_PREVIOUS = "#previous"


def fresh_index(of: Space, *avoided: Any, stem: str = "#") -> Index:
    """An index whose label no free index of these has."""
    taken = {own.args[1] for own in free_in((of, *avoided)) if isinstance(own, Index)}
    return index(of, next(label for k in count() if (label := stem + "'" * k) not in taken))


def substituted(value: Any, values: Mapping[Any, Any]) -> Any:
    """The value with these indices, times or letters replaced, all at once. A letter is replaced by an expression."""
    done, shown = dict(values), [key.free for key in values]

    def mapped(own: Any) -> Any:
        if isinstance(own, tuple):
            return tuple(map(mapped, own))
        if not isinstance(own, Node | Expr):
            return own
        if not any(map(own.free.issuperset, shown)):
            return of_letter(own) if isinstance(own, Letter) else own
        if isinstance(own, Expr):
            rows, columns = mapped(own.rows), mapped(own.columns)
            terms = [
                product([*(mapped(x) ** k for x, k in monomial), product(map(mapped, word), identity(rows))], number(c))
                for (monomial, word), c in own.terms.items()
            ]
            return total(terms, rows, columns)
        if own not in done:
            done[own] = MAKERS[own.kind](*(_under_binder(own, values) if own.kind in BINDERS else mapped(own.args)))
        return done[own]

    return mapped(value)


def _under_binder(node: Node, values: Mapping[Any, Any]) -> tuple[Any, ...]:
    bound, *outside, body = node.args
    apart = fresh_index(bound.space, body, *values, *values.values())
    return (*substituted((apart, *outside), values), substituted(substituted(body, {bound: apart}), values))


def _bound(kind: str, at: Index, time: Time, body: Expr, *others: object) -> Expr:
    """The letter, with the first label that is free, so that the name of a bound index does not matter."""
    own = fresh_index(at.space, *(indices_in(body) - {at}))
    body = body if own is at else substituted(body, {at: own})
    if kind == "sum" and body.T.key < body.key:
        return letter(kind, (own, time, body.T), body.columns, body.rows).T
    return letter(kind, (own, time, *others, body), body.rows, body.columns, kind == "sum" and body == body.T)


def _is_empty(at: Index, time: Time, body: Expr, *bound: Letter | None) -> bool:
    """Refuses to bind an index on which a shape, another index, or the `previous` of another letter depends."""
    earlier = {own for own in body.free if own.kind == "name" and own.args[0] == _PREVIOUS and at in own.free}
    require(earlier <= set(bound), "only its own recurrence has a term before")
    outside = free_in((body.rows, body.columns, *(indices_in(body) - {at})))
    require(at.is_variable and time.space is at.space and at not in outside, "this index cannot be bound here")
    return steps(time) is EMPTY


def indices_in(value: Any) -> frozenset[Index]:
    return frozenset(own for own in free_in(value) if isinstance(own, Index))


@maker
def product_(at: Index, time: Time, body: Expr) -> Expr:
    """The product of numbers over the places up to this time."""
    require(body.is_number, "only numbers have a product")
    return number(1) if _is_empty(at, time, body) or body == number(1) else _bound("product", at, time, body)


@maker
def largest(at: Index, time: Time, body: Expr) -> Expr:
    """The largest of the numbers, or 0 if there are none."""
    require(body.is_number, "only numbers have a largest")
    return number(0) if _is_empty(at, time, body) or not body else _bound("largest", at, time, body)


def previous(at: Index, like: Expr) -> Expr:
    """In the step of a recurrence, this stands for the term before."""
    return name(_PREVIOUS, like.rows, like.columns, (at,))


@maker
def recurrence(at: Index, time: Time, label: str, first: Expr, step: Expr) -> Expr:
    """The term at this time, of the sequence that starts with `first` and takes this step at each place."""
    require((first.rows, first.columns) == (step.rows, step.columns), "the terms of a recurrence differ in shape")
    is_empty = _is_empty(at, time, step, previous(at, step).letter)
    return first if is_empty else _bound("recurrence", at, time, step, label, first)


@maker
def sum_(at: Index, time: Time, body: Expr) -> Expr:
    """The sum over the places up to this time. What does not depend on the index is taken outside."""
    parts = []
    for (monomial, word), coefficient in () if _is_empty(at, time, body) else body.terms.items():
        outside = of_monomial(tuple(pair for pair in monomial if at not in pair[0].free), coefficient)
        inside = tuple(pair for pair in monomial if at in pair[0].free)
        places = [k for k, x in enumerate(word) if at in x.free]
        first, last = (places[0], places[-1] + 1) if places else (0, 0)
        middle = _summed_term(at, time, inside, word[first:last])
        parts.append(outside * of_word(word[:first], body.rows) * middle * of_word(word[last:], body.columns))
    return total(parts, body.rows, body.columns)


def leg(atom: Letter, vector: Expr) -> Expr | None:
    """The column u, if the atom is u* times this vector, which is a letter."""
    words = (atom.args[0], transposed(atom.args[0])) if atom.kind == "closed" else ()
    return next((of_word(word[:-1], ONE).T for word in words if word[-1] is vector.letter), None)


def _summed_term(at: Index, time: Time, monomial: Monomial, word: Word) -> Expr:
    """The products e e* of the unit vectors add up to the projection onto the steps."""
    term, e, projection = of_monomial(monomial) * of_word(word, ONE), basis(at), prefix(time) * prefix(time).T
    inner = [x for atom, k in monomial for x in (atom.args[0] if atom.kind == "closed" else (atom,)) * abs(k)]
    uses = [x for x in (*inner, *word) if at in x.free]
    is_plain = len(uses) <= 2 and all(e.letter in (x, x.T) for x in uses)
    if is_plain and len(uses) < 2:
        return substituted(term, {e.letter: _bound("sum", at, time, e)}) if uses else dimension(steps(time))
    for atom, _ in monomial:
        if (other := leg(atom, e)) is None or at in other.free:
            continue
        rest = of_monomial(times(monomial, ((atom, -1),))) * of_word(word, ONE)
        if is_plain:
            return substituted(rest, {e.letter: projection * other})  # type: ignore[no-any-return]
        if other.letter is not None and other.letter.kind == "basis":
            return other.T * projection * other * substituted(rest, {at: other.letter.args[0]})  # type: ignore[no-any-return]
    if is_plain:
        return projection if word else trace(of_word(monomial[0][0].args[0][1:-1], at.space) * projection)
    return _bound("sum", at, time, term)
