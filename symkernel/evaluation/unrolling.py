"""Loops written out: the terms of a comprehension one by one, and a formula whose shape can then be read."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from symkernel import limits
from symkernel.evaluation.evaluator import Evaluator
from symkernel.evaluation.operators import Value, as_list
from symkernel.exact.deciding.signs import NumericCase
from symkernel.exact.numbers.scalars import as_integer
from symkernel.language.arguments import X, Y, argument
from symkernel.language.building import each, folded_loop, number, product_of, sum_of
from symkernel.language.functions import PRODUCT_OF_ALL, TOTAL
from symkernel.language.operators import INDEX, SLICE
from symkernel.language.substitution import substitute
from symkernel.language.terms import Binder, Clause, Term, Variable


def instances(loop: Binder, value: Callable[[Term], Value], as_term: Callable[[Value], Term]) -> Iterator[Term]:
    """The body of a comprehension for each value of its variables, which `as_term` writes."""

    def after(body: Term, clauses: Sequence[Clause]) -> Iterator[Term]:
        if not clauses:
            yield body
            return
        (variable, source), later = clauses[0], clauses[1:]
        if variable is None:
            yield from after(body, later) if value(source) else ()
            return
        items, rest = as_list(value(source)), each(body, *later)
        limits.require(len(items), limits.FORMULA_NODES, "the length of a loop that is written out")
        for item in items:
            own = substitute(rest, {variable: as_term(item)})
            assert isinstance(own, Binder)
            yield from after(own.body, own.clauses)

    return after(loop.body, loop.clauses)


class _OpenLoopError(Exception):
    """A range or a condition depends on the arguments or on a symbol."""


def unrolled(term: Term) -> Term:
    """A kernel's formula with its sums and products over fixed ranges written out, and with x2 for x[2]."""
    if term.word in (TOTAL, PRODUCT_OF_ALL) and (loop := folded_loop(term)):
        terms, size = [], 0
        try:
            for instance in instances(loop, _constant, _whole):
                terms.append(unrolled(instance))
                size += terms[-1].size
                limits.require(size, limits.FORMULA_NODES, "the formula with its loops written out")
        except _OpenLoopError:
            return term
        return sum_of(terms) if term.word is TOTAL else product_of(terms)
    if term.word is INDEX and isinstance(point := term.parts[0], Variable) and point in (X, Y) and len(term.parts) == 2:
        place = None if term.parts[1].free or term.parts[1].word is SLICE else as_integer(_constant(term.parts[1]))
        return argument(f"{point.name}{place}") if place is not None and 0 < place <= limits.INPUT_DIM else term
    if isinstance(term, Binder) or term.words.isdisjoint((TOTAL, PRODUCT_OF_ALL, INDEX)):
        return term
    return term.rebuilt(list(map(unrolled, term.parts)))


def _constant(term: Term) -> Value:
    if term.free:
        raise _OpenLoopError
    with NumericCase():
        return Evaluator().value(term)


def _whole(value: Value) -> Term:
    if (whole := as_integer(value)) is None:
        raise _OpenLoopError
    return number(whole)
