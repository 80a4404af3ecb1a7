"""The conditions under which a term has a value. Each is necessary, so assuming it hides no counterexample."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from symkernel.language.building import (
    ONE,
    each,
    implication,
    literal,
    negation,
    number,
    size_named_by,
    whole_literal,
    word,
)
from symkernel.language.definitions import filled
from symkernel.language.operators import AND, COMPARE, EACH, IF, INDEX, NEGATIVE, OR, POWER, PRODUCT, SUM, WHERE
from symkernel.language.sorts import EVERY_SIZE, NUMBER, Size
from symkernel.language.terms import Binder, Clause, Term, Variable


def conditions_of(term: Term) -> list[Term]:
    """Those of inner terms come first, since the later ones have a meaning only where they are met.

    There may be further conditions, which no statement of the language expresses. A proof then fails for lack of them.
    """
    return list(dict.fromkeys(_conditions(term)))


def _conditions(term: Term) -> Iterator[Term]:
    if isinstance(term, Binder):
        yield from _under_loops(term.body, term.clauses) if term.word is EACH else _under_another_binder(term)
    elif term.word is IF:
        value, test, other = term.parts
        yield from _conditions(test)
        for guard, branch in () if test.sort.of_x else ((test, value), (negation(test), other)):
            yield from (implication(guard, own) for own in _conditions(branch))
    else:
        for part in _always_evaluated(term):
            yield from _conditions(part)
        yield from _own_conditions(term)


def _always_evaluated(term: Term) -> tuple[Term, ...]:
    """Logic stops once it has its answer, and the body of a `where` is about another problem."""
    if term.word in (AND, OR, COMPARE):
        return term.parts[: 2 if term.word is COMPARE else 1]
    return term.parts[1:] if term.word is WHERE else term.parts


def _under_another_binder(term: Binder) -> Iterator[Term]:
    """In a mean or an integral, only what is the same for each value of the variable is a condition on the whole."""
    if term.is_word("expect", "integral"):
        yield from (own for own in _conditions(term.body) if own.free.isdisjoint(term.variables))


def _under_loops(body: Term, clauses: list[Clause]) -> Iterator[Term]:
    for place, part in enumerate([*(source for _, source in clauses), body]):
        yield from filter(None, (throughout(own, clauses[:place]) for own in _conditions(part)))


def throughout(condition: Term, clauses: Sequence[Clause]) -> Term | None:
    """That the condition is met in each round of the loops. It is None if that is plain, or cannot be said."""
    for variable, source in reversed(clauses):
        if source.sort.of_x or (variable is not None and condition in _bounds(variable, _length(source))):
            return None
        if variable is None:
            condition = implication(source, condition)
        elif variable in condition.free or _length(source) is None:  # Otherwise the loop is not empty in any paper.
            condition = word("all", each(condition, (variable, source)))
    return condition


def _length(source: Term) -> Size:
    """The size m, if the sequence is plainly 1, …, m."""
    if source.is_word("steps", "members"):
        return source.sort.rows
    if not source.is_word("range") or source.parts[0] != ONE:
        return None
    stop = source.parts[1]
    if stop.word is SUM and stop.marks == ("+", "+") and stop.parts[1] == ONE:
        return size_named_by(stop.parts[0]) or None
    return whole - 1 if (whole := whole_literal(stop) or 0) > 1 else None


def _own_conditions(term: Term) -> Iterator[Term]:
    if term.word is None or not term.parts:
        return
    first = term.parts[0]
    if term.word is INDEX:
        lengths = (first.sort.rows, first.sort.columns if first.sort.kind == "matrix" else None)
        is_row = len(term.parts) == 2 and first.sort.kind == "matrix" and first.sort.rows == 1
        for index, length in zip(term.parts[1:], lengths[is_row:]):
            yield from _bounds(index, length)
    elif term.word.form == "item":
        yield from _bounds(first, term.word.length)
    elif term.word is PRODUCT:
        for mark, part in zip(term.marks, term.parts):
            yield from _regular(part) if mark == "/" else ()
    elif term.is_word("inv"):
        yield from _regular(first)
    elif term.word is POWER:
        yield from _of_power(*term.parts)
    elif term.word.scalar is not None and term.word.scalar.domain is not None and all(map(_is_value, term.parts)):
        yield filled(term.word.scalar.domain, **dict(zip("uvz", term.parts)))


def _is_value(term: Term) -> bool:
    """Whether it is a number or a matrix of some size. A condition on a function would be one on each point."""
    return term.sort.kind in ("number", "matrix") and not term.sort.of_x and term.sort.rows != EVERY_SIZE


def _is_number(term: Term) -> bool:
    return _is_value(term) and term.sort.rows == term.sort.columns == 1


def _regular(term: Term) -> Iterator[Term]:
    if _is_value(term) and literal(term) is None:
        yield filled("u != 0" if _is_number(term) else "det(u) != 0", u=term)


def _of_power(base: Term, exponent: Term) -> Iterator[Term]:
    """An open exponent gives none: it may be whole, and then the base may be negative."""
    value = literal(exponent)
    if value is None:
        is_minus_size = exponent.word is NEGATIVE and size_named_by(exponent.parts[0])
        yield from _regular(base) if is_minus_size else ()
    elif value.q == 1:
        yield from _regular(base) if value < 0 else ()
    elif _is_number(base) and literal(base) is None:
        yield filled("u > 0" if value < 0 else "u >= 0", u=base)


def _bounds(index: Term, length: Size) -> list[Term]:
    """That the index is a place in a sequence of this length."""
    if index.sort != NUMBER or length is None or not str(length).isalnum() or length == EVERY_SIZE:
        return []
    if size_named_by(index) == length or index == ONE:
        return [filled("T >= 1")] if length == "T" else []  # Every other size is at least 1.
    # The name of a size is read again with the claim, where it may be a word or belong to a given.
    last = number(length) if isinstance(length, int) else Variable(length, NUMBER, "size")
    return [filled("u <= v" if (whole_literal(index) or 0) > 0 else "1 <= u <= v", u=index, v=last)]
