"""`search`: a counterexample to a claim, over whatever the problem leaves open."""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Executor, Future
from dataclasses import replace
from itertools import chain, count, islice, zip_longest
from random import Random
from typing import NamedTuple

from symkernel.deadline import OutOfTimeError, deadline, require_time, seconds_left
from symkernel.errors import InputError, LimitError
from symkernel.evaluation.data import value_of
from symkernel.exact.deciding.signs import NumericCase
from symkernel.exact.numbers.threads import rare_collections
from symkernel.problems.claim import Claim
from symkernel.problems.goal import prepare
from symkernel.problems.outcomes import Outcome
from symkernel.problems.problem import Problem
from symkernel.searching.differences import symbolic_difference
from symkernel.searching.instance import Field, Instance
from symkernel.searching.proposals import Proposer, batch
from symkernel.searching.shrinking import shrunk
from symkernel.searching.solving import solved
from symkernel.verbs import checking
from symkernel.verbs.checking import verdict_on
from symkernel.verbs.verdict import Verdict

_BATCH = 200
_IN_FLIGHT = 64
_SOLVED_UP_TO = 4
_SHARE_FOR_LOOKING = 0.9


class Tally(NamedTuple):
    """How many instances came to each result, the first counterexample, and the first undefined term."""

    counts: Counter[str]
    found: Instance | None = None
    undefined: str | None = None
    largest: int = 0


def _tried(field: Field, instances: Iterable[Instance], draw: Random) -> Tally:
    counts, undefined, largest = Counter[str](), None, 0
    try:
        for place, instance in enumerate(instances):
            require_time()
            outcome = _outcome(field, instance)
            size = len(instance.points or ())
            if (
                outcome.result in ("true", "excluded")
                and size <= _SOLVED_UP_TO
                and instance.dimension <= 3
                and not field.hunts_points
            ):
                is_due = place % (4 if outcome.result == "excluded" else 50) == 3
                if is_due and (better := solved(field, instance, outcome, draw)) is not None:
                    instance, outcome = better, _outcome(field, better)
            counts[outcome.result] += 1
            if outcome.result == "false":
                return Tally(counts, instance, undefined, largest)
            largest = max(largest, size if outcome.result == "true" else 0)
            undefined = undefined or (outcome.detail if outcome.result == "undefined" else None)
    except OutOfTimeError:
        pass
    return Tally(counts, None, undefined, largest)


def _outcome(field: Field, instance: Instance) -> Outcome:
    try:
        return field.test(instance)
    except InputError as error:
        # A claim written for one input need not fit several, and an extreme instance may pass a limit.
        if isinstance(error, LimitError) or instance.dimension != field.goal.least_dimension:
            return Outcome("unknown")
        raise


def _numbered_batch(proposer: Proposer, seed: int, number: int, size: int) -> Tally:
    return _tried(proposer.field, batch(proposer, seed, number, size), Random(f"{seed}/{number}/solve"))


def _remote_batch(
    claim: Claim, problem: Problem, others: tuple[Claim, ...], seed: int, number: int, size: int, seconds: float
) -> Tally:
    with deadline(seconds), rare_collections():
        return _numbered_batch(Proposer(Field(claim, problem, others)), seed, number, size)


def _tallies(field: Field, seed: int, executor: Executor | None, most: int | None) -> Iterator[Tally]:
    """In a fixed order, so that a seed gives the same counterexample wherever the batches run."""
    proposer = Proposer(field)
    simple = proposer.simple()[: most and (most + 1) // 2]
    # The simplest come first, and later ones take turns with random batches, so that a slow claim meets both.
    ordered = (_tried(field, simple[start : start + _BATCH], Random(seed)) for start in range(0, len(simple), _BATCH))
    turns = zip_longest(
        ordered, _random_tallies(proposer, seed, executor, None if most is None else most - len(simple))
    )
    yield from islice(ordered, 2)
    yield from filter(None, chain.from_iterable(turns))


def _random_tallies(proposer: Proposer, seed: int, executor: Executor | None, left: int | None) -> Iterator[Tally]:
    field = proposer.field
    sizes = (_BATCH for _ in count()) if left is None else (min(_BATCH, left - done) for done in range(0, left, _BATCH))
    if executor is None:
        yield from (_numbered_batch(proposer, seed, number, size) for number, size in enumerate(sizes))
        return
    pending: deque[Future[Tally]] = deque()
    try:
        for number, size in chain(enumerate(sizes), [(0, 0)] * _IN_FLIGHT):
            if size:
                arguments = field.claim, field.problem, tuple(field.others), seed, number, size, seconds_left()
                pending.append(executor.submit(_remote_batch, *arguments))
            if pending and (not size or len(pending) >= _IN_FLIGHT):
                yield pending.popleft().result(min(max(seconds_left(), 0), 1e6))
    except TimeoutError:
        return
    finally:
        for future in pending:
            future.cancel()


@rare_collections()
def search(field: Field, *, seed: int = 0, executor: Executor | None = None, instances: int | None = None) -> Verdict:
    """Runs until the current deadline, or until this many instances are tried. It never answers `holds`."""
    if not field.varies_data or field.hunts_points:
        verdict = checking.check(prepare(field.claim, field.problem, others=field.others), field.problem)
        if verdict.status == "holds":
            return replace(
                verdict,
                status="undecided",
                reason="no counterexample: nothing is left open, and check says that it holds",
            )
        if verdict.status != "undecided" or not (field.symbols or field.varies_ridge or field.hunts_points):
            return verdict
    counts, undefined, largest, found = Counter[str](), None, 0, None
    with deadline(seconds_left() * _SHARE_FOR_LOOKING):
        for tally in _tallies(field, seed, executor, instances):
            counts += tally.counts
            undefined, largest, found = undefined or tally.undefined, max(largest, tally.largest), tally.found
            if found is not None or seconds_left() <= 0:
                break
    if found is None:
        return _fruitless(field, counts, undefined, largest)
    with deadline(seconds_left() * _SHARE_FOR_LOOKING):
        simplest = shrunk(field, found)
    return _confirmed(field, simplest, counts.total())


def _fruitless(field: Field, counts: Counter[str], undefined: str | None, largest: int) -> Verdict:
    evidence = {"instances": str(counts.total()), "met_hypotheses": str(counts["true"])}
    evidence |= {"largest": str(largest)} if largest else {}
    evidence |= {"undefined": undefined} if undefined else {}
    if undefined and not counts["true"]:
        return verdict_on(field.goal, "inapplicable", undefined, evidence=evidence)
    reason = f"no counterexample was found: {counts['true']:,} of {counts.total():,} instances met the hypotheses"
    notes = [f"On {counts['undefined']:,} more a term was undefined; for one, {undefined}."] if undefined else []
    notes += [f"On {counts['unknown']:,} more the claim could not be decided."] if counts["unknown"] else []
    sizes = f", with T up to {largest}" if largest else ""
    return verdict_on(
        field.goal, "undecided", f"{reason}{sizes}. That is not a proof", evidence=evidence, notes=tuple(notes)
    )


def _confirmed(field: Field, instance: Instance, tried: int) -> Verdict:
    problem = field.filled(instance, ())
    with NumericCase():
        point = {label: value_of(datum, "a symbol") for label, datum in instance.numbers.items()}
    verdict = checking.refutation_at(prepare(field.claim, problem, others=field.others), problem, point)
    if not isinstance(verdict, Verdict):
        return verdict_on(
            field.goal,
            "undecided",
            f"the search proposed a counterexample that check did not confirm: {verdict.detail}",
        )
    difference = symbolic_difference(field, instance, point)
    evidence = {**verdict.evidence, **({"difference": difference} if difference else {})}
    hypotheses = tuple(hypothesis.text for hypothesis in field.goal.hypotheses)
    reason = f"the search found a counterexample at instance {tried:,}, and check confirms it"
    return replace(verdict, reason=reason, evidence=evidence, hypotheses=hypotheses)
