"""Trying instances in batches, here or on an executor, until one is a counterexample."""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Executor, Future
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain, islice, repeat, zip_longest

from symkernel.counting import advance, board_at, counting
from symkernel.deadline import OutOfTimeError, deadline, require_time, seconds_left
from symkernel.errors import InputError, LimitError
from symkernel.exact.numbers.threads import rare_collections
from symkernel.language.context import POINTS
from symkernel.problems.claim import Claim
from symkernel.problems.outcomes import Outcome
from symkernel.problems.problem import Problem
from symkernel.searching.instance import Instance
from symkernel.searching.numbers import Draw, SmallDraw
from symkernel.searching.proposals import Proposer
from symkernel.searching.solving import solved
from symkernel.searching.space import SearchSpace

_BATCH = 200
_IN_FLIGHT = 64
_SOLVED_STEPS, _SOLVED_INPUTS, _SOLVED_SIZE = 4, 3, 2


@dataclass
class Tally:
    """How many instances came to each result, the first counterexample, and the first undefined term.

    `largest` is the most points that were proposed for an instance on which the claim was true.
    """

    counts: Counter[str] = field(default_factory=Counter)
    found: Instance | None = None
    undefined: str | None = None
    largest: int = 0

    def add(self, later: Tally) -> None:
        self.counts += later.counts
        self.found, self.undefined = self.found or later.found, self.undefined or later.undefined
        self.largest = max(self.largest, later.largest)


def tried(space: SearchSpace, *, seed: int, executor: Executor | None, most: int | None) -> Tally:
    """The tally up to the first counterexample, the current deadline, or the `most` instances."""
    whole = Tally()
    with counting("instances", most):
        for tally in _tallies(Proposer(space), seed, executor, most):
            whole.add(tally)
            if whole.found is not None or seconds_left() <= 0:
                break
    return whole


def _tallies(proposer: Proposer, seed: int, executor: Executor | None, most: int | None) -> Iterator[Tally]:
    """Those of the batches, in a fixed order, so that a seed gives the same counterexample wherever they run."""
    simple = proposer.simple(most and (most + 1) // 2)
    ordered = (_tally(proposer, simple[at : at + _BATCH], SmallDraw(seed)) for at in range(0, len(simple), _BATCH))
    drawn = _random_tallies(proposer, seed, executor, None if most is None else most - len(simple))
    # The simplest come first, and later ones take turns with random batches, so that a slow claim meets both.
    yield from islice(ordered, 2)
    yield from filter(None, chain.from_iterable(zip_longest(ordered, drawn)))


def _random_tallies(proposer: Proposer, seed: int, executor: Executor | None, left: int | None) -> Iterator[Tally]:
    sizes = repeat(_BATCH) if left is None else (min(_BATCH, left - done) for done in range(0, left, _BATCH))
    if executor is None:
        yield from (_random_tally(proposer, seed, number, size) for number, size in enumerate(sizes))
        return
    space, pending = proposer.space, deque[Future[Tally]]()
    try:
        for number, size in chain(enumerate(sizes), [(0, 0)] * _IN_FLIGHT):
            if size:
                arguments = space.claim, space.problem, tuple(space.others), seed, number, size, seconds_left()
                pending.append(executor.submit(_remote_tally, *arguments))
            if pending and (not size or len(pending) >= _IN_FLIGHT):
                tally = pending.popleft().result(min(max(seconds_left(), 0), 1e6))
                advance("instances", tally.counts.total())
                yield tally
    except TimeoutError:
        return
    finally:
        for future in pending:
            future.cancel()


def _remote_tally(
    claim: Claim, problem: Problem, others: tuple[Claim, ...], seed: int, number: int, size: int, seconds: float
) -> Tally:
    with deadline(seconds), rare_collections(), board_at(None):  # A forked process inherits the board.
        return _random_tally(Proposer(SearchSpace(claim, problem, others)), seed, number, size)


def _random_tally(proposer: Proposer, seed: int, number: int, size: int) -> Tally:
    return _tally(proposer, proposer.batch(seed, number, size), SmallDraw(f"{seed}/{number}/solve"))


def _tally(proposer: Proposer, instances: Iterable[Instance], draw: Draw) -> Tally:
    """That of one batch. An excluded instance is rebuilt if it can be.

    Now and then a small instance has one of its numbers solved for.
    """
    space, tally = proposer.space, Tally()
    with suppress(OutOfTimeError):
        for place, instance in enumerate(instances):
            require_time()
            outcome, steps = _outcome(space, instance), len(instance.values.get(POINTS, ()))
            if (built := proposer.builder.built(instance, outcome, draw)) is not None:
                instance, outcome = built, _outcome(space, built)
            is_due = outcome.result in ("true", "excluded") and place % (50 if outcome.result == "true" else 4) == 3
            is_small = steps <= _SOLVED_STEPS and instance.dimension <= _SOLVED_INPUTS and not space.hunts_points
            is_small &= all(instance.sizes[name] <= _SOLVED_SIZE for name in space.context.open_sizes)
            if is_due and is_small and (better := solved(proposer, instance, outcome, draw)) is not None:
                instance, outcome = better, _outcome(space, better)
            tally.counts[outcome.result] += 1
            advance("instances")
            if outcome.result == "false":
                tally.found = instance
                break
            if outcome.result == "true":
                tally.largest = max(tally.largest, steps)
            elif outcome.result == "undefined":
                tally.undefined = tally.undefined or outcome.detail
    return tally


def _outcome(space: SearchSpace, instance: Instance) -> Outcome:
    try:
        return space.test(instance)
    except InputError as error:
        # An extreme instance may pass a limit. And where sorts cannot tell a shape, as in a list of different things,
        # a claim that fits the least number of inputs need not fit more.
        if isinstance(error, LimitError) or instance.dimension != space.goal.least_dimension:
            return Outcome("unknown")
        raise
