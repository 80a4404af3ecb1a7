"""From a claim in its context to the hypotheses that a proof may use, and the goals that it must reach."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from symkernel.checker.binding import fresh_index, indices_in, substituted
from symkernel.checker.facts import Fact, Statement
from symkernel.checker.nodes import RejectedError, require
from symkernel.checker.reading import calculus  # noqa: F401 (importing it enters its words)
from symkernel.checker.reading.problem import known_of_problem, reader_of
from symkernel.checker.reading.state import Met, Reader
from symkernel.checker.reading.truths import assert_true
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
    """A hypothesis or a goal. Its `role`, `purpose` and `condition` are as in `state.Met`."""

    def __init__(self, reader: Reader, met: Met) -> None:
        scope = {*met.scope, *(own for own in indices_in(met.statement) if own.is_variable)}
        places = [own for own in reader.fixed_places if all(at in scope for at in indices_in(own) if at.is_variable)]
        names: dict[Any, Any] = {}
        for at in met.scope:
            names[at] = fresh_index(substituted(at.space, names), *names.values(), stem=reader.loop_names[at])
        items = (met.statement.left, met.statement.right, (*met.scope, *places * (met.role != "index")))
        left, right, context = substituted(items, names)
        super().__init__(Statement(left, met.statement.relation, right), context)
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
    return tuple(sorted(needs - assumed, key=text_of))


def _hypotheses(reader: Reader, state: Callable[[], None]) -> list[Stated]:
    """A hypothesis is left out if the model does not serve for it, or if it might be misread."""
    with reader.having(met=[], fixed_places=[], needs=set(), traits=set(reader.traits), is_hypothesis=True):
        try:
            state()
            is_read = not _missing(reader) and all(own.role != "model" for own in reader.met)
        except RejectedError:
            is_read = False
        found, traits = [Stated(reader, own) for own in reader.met if is_read and own.role == "claim"], reader.traits
    reader.traits |= traits if found else set()
    return found


def read(conclusion: Term, context: Context) -> Reading:
    """Raises RejectedError if the claim is beyond the checker. The goals that it is defined come first."""
    reader = reader_of(context)
    assert_true(reader, conclusion)
    if missing := _missing(reader):
        raise MissingHypothesesError(missing)
    goals = [Stated(reader, own) for own in sorted(reader.met, key=lambda own: own.role == "claim")]
    hypotheses = [
        found for own in context.hypotheses for found in _hypotheses(reader, partial(assert_true, reader, own.term))
    ]
    hypotheses += [found for state in known_of_problem(reader) for found in _hypotheses(reader, state)]
    return Reading(_distinct(hypotheses), _distinct(goals), reader)


def _distinct(facts: list[Stated]) -> list[Stated]:
    return list({(own.form, own.context): own for own in facts}.values())
