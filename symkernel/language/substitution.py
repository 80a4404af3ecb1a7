"""Putting terms for variables. No variable is ever captured."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterable, Mapping
from itertools import count

from symkernel.language.sorts import Sort
from symkernel.language.terms import Binder, Clause, Term, Variable


def bound_variable(name: str, sort: Sort, taken: Container[Variable] = ()) -> Variable:
    """A variable for a binder, which differs from all that are taken."""
    return next(new for serial in count() if (new := Variable(name, sort, "bound", serial)) not in taken)


def free_in(terms: Iterable[Term]) -> frozenset[Variable]:
    return frozenset[Variable]().union(*(term.free for term in terms))


def substitute(term: Term, values: Mapping[Variable, Term]) -> Term:
    """The term with each value in place of the free uses of its variable, all at once."""
    if term.free.isdisjoint(values):
        return term
    if isinstance(term, Variable):
        return values[term]
    if not isinstance(term, Binder):
        return term.rebuilt([substitute(part, values) for part in term.parts])
    inner = {variable: value for variable, value in values.items() if variable in term.free}
    incoming, clauses = free_in(inner.values()), list[Clause]()
    for variable, clause in term.clauses:
        clause, own = substitute(clause, inner), variable
        if variable is not None:
            inner.pop(variable, None)
            if variable in incoming:
                # A value has a free variable just like this one, so this one steps aside.
                taken = {*incoming, *free_in(term.parts), *filter(None, term.variables)}
                own = inner[variable] = bound_variable(variable.name, variable.sort, taken)
                incoming |= {own}
        clauses.append((own, clause))
    return Binder(term.word, substitute(term.body, inner), clauses)


def rewrite(term: Term, rule: Callable[[Term], Term]) -> Term:
    """The term with the rule applied to every part, from the leaves up. The rule must bring in no bound variable."""
    parts = [rewrite(part, rule) for part in term.parts]
    return rule(term if all(new is old for new, old in zip(parts, term.parts)) else term.rebuilt(parts))


def replaced(term: Term, values: Mapping[Term, Term]) -> Term:
    """The term with a value in place of each largest part that has one. No value may bring in a bound variable."""
    if term in values:
        return values[term]
    return term.rebuilt([replaced(part, values) for part in term.parts]) if term.parts else term
