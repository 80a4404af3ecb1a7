"""A recurrence on a page: its two equations, and a table of its first terms."""

from __future__ import annotations

from collections.abc import Iterable

from symkernel.derivations.builder import DocumentBuilder, some_steps
from symkernel.language.building import ONE, indexed, number, sum_of
from symkernel.language.operators import RECURRENCE
from symkernel.language.sorts import NUMBER
from symkernel.language.substitution import bound_variable, substitute
from symkernel.language.terms import Binder, Term
from symkernel.typeset.document import Chain, Table, equation
from symkernel.typeset.forms import length, name_of

_STEP = bound_variable("t", NUMBER)
_LONGEST_TERM = 100


def recurrence_chains(terms: Iterable[Term]) -> list[Chain]:
    """The first term and the next term of each recurrence in the terms. One may be defined inside another."""
    chains: dict[str, list[Chain]] = {}
    pending = list(terms)
    while pending:
        term = pending.pop(0)
        if not isinstance(term, Binder) or term.word is not RECURRENCE:
            pending += term.parts
        elif (name := name_of(term)).name not in chains:
            _, sequence, index = term.variables
            assert sequence is not None and index is not None
            first, step = term.parts[1], substitute(term.body, {sequence: name})
            chains[name.name] = [
                equation(indexed(name, ONE), first),
                equation(indexed(name, sum_of([index, ONE])), step),
            ]
            pending += [first, step]
    return [chain for pair in chains.values() for chain in pair]


def write_terms(builder: DocumentBuilder, recurrence: Term) -> None:
    """The table ends before the first term that is too long to read."""
    steps, left_out = some_steps(builder.setting.points.height + 1)
    rows = []
    for step in map(number, steps):
        value = builder.ledger.result(term := indexed(recurrence, step))
        if length(value) > _LONGEST_TERM:
            break
        builder.note(equation(term, value))
        rows.append([step, value])
    if rows:
        is_whole = len(rows) == len(steps)
        builder.document.say("The terms of " if is_whole else "The first terms of ", recurrence, " are:")
        builder.document.blocks.append(Table([_STEP, indexed(recurrence, _STEP)], rows, left_out if is_whole else 0))
