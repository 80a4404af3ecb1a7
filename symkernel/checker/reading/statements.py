"""From a claim in its context to the hypotheses that a proof may use, and the goals that it must reach."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from symkernel.checker.binding import fresh_index, substituted
from symkernel.checker.expressions import identity
from symkernel.checker.facts import Fact, Statement
from symkernel.checker.nodes import Index, RejectedError, require
from symkernel.checker.reading import calculus, definitions, matrices, recurrences  # noqa: F401 (they enter words)
from symkernel.checker.reading.kernels import IS_FINITE
from symkernel.checker.reading.places import fixed_in, require_place
from symkernel.checker.reading.problem import known_of_problem, reader_of, require_data
from symkernel.checker.reading.state import AT, FIRST, SECOND, TRUE, Met, Reader, every
from symkernel.checker.reading.truths import assert_true
from symkernel.language.building import conjuncts
from symkernel.language.context import Context
from symkernel.language.definitions import filled
from symkernel.language.terms import Term
from symkernel.language.text import text_of


class MissingHypothesesError(RejectedError):
    """The model serves only where these are true."""

    def __init__(self, terms: tuple[Term, ...]) -> None:
        super().__init__(f"it needs the hypothesis {' and '.join(map(text_of, terms))}")
        self.terms = terms


class Stated(Fact):
    """A hypothesis or a goal. Its `role`, `purpose` and `condition` are as in `state.Met`.

    Where a guard is false, the statement becomes 0 == 0 or I > 0. The indices get the names of their loops.
    """

    def __init__(self, reader: Reader, met: Met) -> None:
        guard, relation, names = every(met.guards), met.statement.relation, dict[Index, Index]()
        left, right = guard * met.statement.left, guard * met.statement.right
        left = left + (TRUE - guard) * identity(left.rows) if relation in (">", "!=") else left
        for at in met.scope:
            names[at] = fresh_index(substituted(at.space, names), *names.values(), stem=reader.loop_names[at])
        left, right, context = substituted((left, right, met.scope), names)
        super().__init__(Statement(left, relation, right), context)
        self.role, self.purpose, self.condition = met.role, met.purpose, met.condition


class Reading(NamedTuple):
    """The `reader` is there for a printer, which may ask it what the user's macros stand for."""

    hypotheses: list[Stated]
    goals: list[Stated]
    reader: Reader


def _missing(reader: Reader) -> tuple[Term, ...]:
    """On the data's points alone, a semidefinite Gram matrix is all that the model needs of K."""
    assumed, needs = {own.term for own in reader.context.hypotheses}, set(reader.needs)
    require(not {"norms", "order"} <= reader.traits, "an order between kernels, beside norms, is beyond the checker")
    if "K" in reader.traits and filled("psd(K)") not in assumed:
        needs.add(filled("psd(K)" if "off the data" in reader.traits else "psd(G)"))
    if {"features", "off the data"} <= reader.traits and "phi" not in reader.traits:
        needs.add(filled(IS_FINITE))
    return tuple(sorted(needs - assumed, key=text_of))


def _hypotheses(reader: Reader, state: Callable[[], None]) -> list[Stated]:
    """A hypothesis is left out if the model does not serve for it, or if it might be misread."""
    with reader.having(met=[], fixed_places=[], needs=set(), traits=set(reader.traits), is_hypothesis=True):
        try:
            state()
            is_read = not _missing(reader) and not any(own.role == "model" and own.is_open for own in reader.met)
        except RejectedError:
            is_read = False
        found, traits = [Stated(reader, own) for own in reader.met if is_read and own.role == "claim"], reader.traits
    if any(blank.letter in own.free for own in found for blank in (AT, FIRST, SECOND)):
        return []  # A goal that shows a blank is about every point.
    reader.traits |= traits if found else set()
    return found


def _goals(reader: Reader, conclusion: Term) -> list[Stated]:
    """Each fixed place that a goal shows must exist wherever that goal says anything."""
    require_data(reader)
    assert_true(reader, conclusion)
    if missing := _missing(reader):
        raise MissingHypothesesError(missing)
    for met in reader.met:  # The list grows, by statements about simpler places.
        with reader.having(scope=met.scope, guards=met.guards):
            for at in fixed_in((met.statement, met.scope, met.guards)):
                require_place(reader, at)
    conditions = sorted((own for own in reader.met if own.is_open), key=lambda own: own.role != "index")
    return [Stated(reader, own) for own in (*conditions, *(own for own in reader.met if own.role == "claim"))]


def read(conclusion: Term, context: Context) -> Reading:
    """Raises RejectedError if the claim is beyond the checker. The goals that it is defined come first."""
    reader = reader_of(context)
    goals = _goals(reader, conclusion)
    assumed = [part for own in context.hypotheses for part in conjuncts(own.term)]
    hypotheses = [found for part in assumed for found in _hypotheses(reader, partial(assert_true, reader, part))]
    hypotheses += [found for state in known_of_problem(reader) for found in _hypotheses(reader, state)]
    return Reading(_distinct(hypotheses), _distinct(goals), reader)


def _distinct(facts: list[Stated]) -> list[Stated]:
    return list({(own.form, own.context): own for own in facts}.values())
