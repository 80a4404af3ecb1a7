"""A fold over a prefix or a suffix, inside a loop that moves its end. Each round adds only the items that are new."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple
from weakref import WeakKeyDictionary

from flint import fmpq

from symkernel.errors import InputError, UndefinedError
from symkernel.evaluation import operators
from symkernel.evaluation.evaluator import Evaluator
from symkernel.evaluation.memory import held
from symkernel.evaluation.operators import Value
from symkernel.exact.matrices.mirrors import are_twins
from symkernel.language.building import ONE, difference, each, folded_loop, indexed, sum_of, word
from symkernel.language.functions import TOTAL
from symkernel.language.operators import BLANK, COMPARE, INDEX, SLICE
from symkernel.language.sorts import NUMBER
from symkernel.language.terms import Applied, Clause, Term, Variable

_LOW, _HIGH = Variable("#low", NUMBER, "bound"), Variable("#high", NUMBER, "bound")
_SHORTEST = 8  # A shorter run is folded afresh.


class Run(NamedTuple):
    """The places from `first` to `last` inclusive. `stretch` is the fold's sequence on those from #low to #high."""

    stretch: Term
    first: Term
    last: Term


@dataclass
class _Progress:
    """The folds of the first so many items from the end that stays, while the other variables have these values."""

    others: dict[Variable, Value]
    anchor: int
    is_prefix: bool
    stages: list[tuple[int, Value]] = field(default_factory=list)


_RUNS: WeakKeyDictionary[Evaluator, dict[Term, Run | None]] = WeakKeyDictionary()
_PROGRESS: WeakKeyDictionary[Evaluator, dict[Term, _Progress]] = WeakKeyDictionary()


def running_fold(evaluator: Evaluator, fold: Term) -> Value | None:
    """The value of a sum, product, min or max over a run with one end that the loops move. Otherwise None."""
    if not evaluator.variables or (run := _known_run(evaluator, fold)) is None:
        return None
    staying = fold.free & run.stretch.free
    moves = [any(own in evaluator.variables for own in end.free - staying) for end in (run.first, run.last)]
    if moves[0] == moves[1]:
        return None
    outer = evaluator.variables
    try:
        first, last = evaluator.value(run.first), evaluator.value(run.last)
        if not all(type(end) is fmpq and end.q == 1 for end in (first, last)) or last - first < _SHORTEST:
            return None
        # The record is taken out meanwhile, since a recurrence may come back to this fold for an earlier term.
        records = _PROGRESS.setdefault(evaluator, {})
        others, progress = {own: outer.get(own) for own in staying}, records.pop(fold, None)
        is_prefix = moves[1]
        anchor = int(first if is_prefix else last)
        is_same = progress is not None and (progress.anchor, progress.is_prefix) == (anchor, is_prefix)
        if progress is None or not is_same or not all(are_twins(others[own], progress.others[own]) for own in others):
            progress = _Progress(others, anchor, is_prefix)
        value = _advanced(evaluator, fold, run, progress, int(last - first) + 1)
        records[fold] = progress
        return value
    except (UndefinedError, InputError):
        return None  # The plain loop will name the step at fault.
    finally:
        evaluator.variables = outer


def _advanced(evaluator: Evaluator, fold: Term, run: Run, progress: _Progress, count: int) -> Value | None:
    """The fold of so many places, or None if they hold no item. A gap is halved, so that going back is cheap too."""
    stages, outer = progress.stages, evaluator.variables
    while stages and stages[-1][0] > count:
        stages.pop()
    done, value = stages[-1] if stages else (0, None)
    if done == count - 1 and stages:
        stages.pop()  # A loop that goes forward needs only its last result.
    while done < count:
        reach = done + (count - done + 1) // 2
        ends = (done, reach - 1) if progress.is_prefix else (1 - reach, -done)
        evaluator.variables = {**outer, _LOW: fmpq(progress.anchor + ends[0]), _HIGH: fmpq(progress.anchor + ends[1])}
        items = held(evaluator.items(run.stretch))
        if items:
            value = _folded(fold, items if value is None else [value, _folded(fold, items)])
        stages.append((done := reach, value))
    return value


def _folded(fold: Term, items: list[Value]) -> Value:
    assert fold.word is not None
    if fold.word.scalar is not None:
        return operators.elementwise(fold.word.scalar.compute, fold.word.name, *items)
    return operators.summed(items) if fold.word is TOTAL else operators.multiplied(items)


def _known_run(evaluator: Evaluator, fold: Term) -> Run | None:
    runs = _RUNS.setdefault(evaluator, {})
    if fold not in runs:
        runs[fold] = _run_of(fold)
    return runs[fold]


def _run_of(fold: Term) -> Run | None:
    """The run that a fold goes over, if its sequence, or that of its first loop, is a slice or a range."""
    if len(fold.parts) - fold.marks.count("default") != 1:
        return None
    if (loop := folded_loop(fold)) is None:
        return _run_in(fold.parts[0])
    (variable, source), *later = loop.clauses
    if source.is_word("steps") and later and (bounded := _bounded_steps(source, variable, later[0])) is not None:
        source, later = bounded, later[1:]
    run = _run_in(source)
    return run and run._replace(stretch=each(loop.body, (variable, run.stretch), *later))


def _bounded_steps(steps: Term, step: Variable | None, clause: Clause) -> Term | None:
    """The slice of the steps that a condition such as `s <= t` keeps, as long as t is a step."""
    variable, condition = clause
    if variable is not None or condition.word is not COMPARE or len(condition.parts) != 2:
        return None
    (left, bound), blank = condition.parts, Applied(BLANK)
    if left != step or step in bound.free or bound.sort != NUMBER:
        return None
    ends = {
        "<=": [blank, bound],
        "<": [blank, difference(bound, ONE)],
        ">=": [bound, blank],
        ">": [sum_of([bound, ONE]), blank],
    }.get(condition.marks[0])
    return None if ends is None else indexed(steps, Applied(SLICE, ends))


def _run_in(sequence: Term) -> Run | None:
    if sequence.is_word("range"):
        start, stop = sequence.parts
        return Run(word("range", _LOW, sum_of([_HIGH, ONE])), start, difference(stop, ONE))
    is_item = sequence.word is not None and sequence.word.form == "item"
    place = 0 if is_item else 1
    if (
        not isinstance(sequence, Applied)
        or not (is_item or sequence.word is INDEX)
        or sequence.parts[place].word is not SLICE
    ):
        return None

    def sliced(*ends: Term) -> Term:
        parts = [*sequence.parts[:place], Applied(SLICE, ends), *sequence.parts[place + 1 :]]
        return Applied(sequence.word, parts, sequence.marks, sequence.sort)

    first, last = sequence.parts[place].parts
    if last.word is BLANK:
        if first.word is BLANK or any(own.role == "bound" and own.sort.item for own in sequence.free):
            return None  # The sequence may be a recurrence under way, whose later terms must not be asked for.
        if is_item and sequence.word.length is None:
            return None
        last = word(str(sequence.word.length)) if is_item else word("len", sliced(Applied(BLANK), last))
    return Run(sliced(_LOW, _HIGH), ONE if first.word is BLANK else first, last)
