"""The distinct variants of a template that a seed stands for, and the account of the draws that were dropped."""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from flint import fmpq

from symkernel.counting import counted
from symkernel.deadline import OutOfTimeError, deadline
from symkernel.errors import InputError, abridged
from symkernel.exercises.exercise import Exercise
from symkernel.exercises.marking import ValueKey
from symkernel.exercises.niceness import numbers_in
from symkernel.exercises.templates.drawing import Drawn, DrawTree
from symkernel.exercises.templates.instances import REFUSED, Answer, DroppedError, Instance
from symkernel.exercises.templates.questions import question_sheet
from symkernel.exercises.templates.reading import LARGEST_LIMIT, Template
from symkernel.exercises.templates.solutions import write_solution
from symkernel.language.text import text_of
from symkernel.problems.entries import about
from symkernel.typeset.forms import length
from symkernel.typeset.latex import Printer

# The search stops after so many dropped draws in a row, or so much of the processor's time. Neither changes the order.
_MOST_MISSES, _PATIENCE_SECONDS, _DRAW_SECONDS = 5_000, 3.0, 15.0
_MOST_REFUSALS = 300
_NUMERATOR_PER_DENOMINATOR, _LEAST_NUMERATOR_LIMIT, _LONGEST_IRRATIONAL = 20, 1_000, 40
_UNPLEASANT = "an answer has a number that is too large"


class Variant(NamedTuple):
    instance: Instance
    answers: Sequence[Answer]
    exercise: Exercise

    def solved(self) -> Exercise:
        """The exercise with its solution, which marking can do without."""
        with about(str(self.instance.template.path)):
            write_solution(self.exercise.solution, self.instance, self.answers)
        return self.exercise


def variants(template: Template, wanted: int, *, seed: int, max_denominator: int) -> list[Variant]:
    """Each depends only on those before it, so asking for more never changes one."""
    with about(str(template.path)):
        search = _Search(template, seed, max_denominator)
        return [search.next_of(wanted) for _ in counted(range(wanted), "variants")]


class _Search:
    def __init__(self, template: Template, seed: int, limit: int) -> None:
        self._template, self._limit, self._draws = template, limit, iter(DrawTree(template.draws, seed))
        self._seen: dict[Hashable, tuple[Drawn, list[str]]] = {}
        self._dropped: Counter[str] = Counter()
        self._examples: dict[str, tuple[str, str]] = {}
        self._limits_needed: list[int] = []

    def next_of(self, wanted: int) -> Variant:
        start = time.process_time()
        for misses, drawn in enumerate(self._draws, start=1):
            try:
                return self._variant(drawn)
            except DroppedError as error:
                self._dropped[error.kind] += 1
                self._examples.setdefault(error.kind, (_text(drawn), error.detail))
            is_hopeless = not self._seen and self._dropped[REFUSED] == misses == _MOST_REFUSALS
            if is_hopeless or misses == _MOST_MISSES or time.process_time() - start > _PATIENCE_SECONDS:
                raise InputError(self._shortage(wanted, misses))
        raise InputError(self._shortage(wanted, None))

    def _variant(self, drawn: Drawn) -> Variant:
        if missing := [name for name in self._template.draws if name not in drawn]:
            raise DroppedError(f"the list for {missing[0]} is empty or undefined")
        try:
            with deadline(_DRAW_SECONDS):
                instance, answers = Instance(self._template, drawn), []
                for answer in instance.answers():
                    self._require_pleasant(answer)
                    answers.append(answer)
                exercise = question_sheet(instance, answers)
        except OutOfTimeError:
            raise InputError(f"one draw took over {_DRAW_SECONDS:g} s. Make the problem smaller.") from None
        self._require_new(drawn, exercise)
        return Variant(instance, answers, exercise)

    def _require_pleasant(self, answer: Answer) -> None:
        if not isinstance(answer.key, ValueKey):
            return
        value = answer.key.value
        entries = [part for part in value.walk() if part.sort.kind not in ("list", "matrix")]
        if value.uses("exp", "log", "sin", "cos", "sqrt") and max(map(length, entries)) > _LONGEST_IRRATIONAL:
            raise DroppedError("an irrational answer is too long to type", abridged(text_of(value)))
        needed = max(map(_limit_for, numbers_in(value)), default=1)
        if needed > self._limit:
            self._limits_needed.append(needed)
            raise DroppedError(f"{_UNPLEASANT} for max_denominator = {self._limit}", abridged(text_of(value)))

    def _require_new(self, drawn: Drawn, exercise: Exercise) -> None:
        """Sheets are compared as they are printed."""
        look = tuple(map(Printer(exercise.question.notation).tex, exercise.question.formulas()))
        answers = [key.answer for key in exercise.keys.values()]
        if look not in self._seen:
            self._seen[look] = drawn, answers
        elif self._seen[look][1] == answers:
            raise DroppedError("the sheet looks the same as an earlier one")
        else:
            raise InputError(
                f"the sheets for {_text(drawn)} and for {_text(self._seen[look][0])} look the same, and their answers "
                "differ. Show the drawn value in a question, between dollar signs."
            )

    def _shortage(self, wanted: int, misses: int | None) -> str:
        """`misses` are the last draws, after which the search gave up. With None, every draw was tried."""
        found, tried = len(self._seen), len(self._seen) + self._dropped.total()
        if self._dropped[REFUSED] == tried:
            return f"{self._examples[REFUSED][1]}."
        count = f"{found:,} distinct variant{'s' * (found != 1)}"
        if misses is None:
            lines = [f"it has {count}, not {wanted:,}, from {tried:,} possible draw{'s' * (tried != 1)}."]
        else:
            lines = [f"{count} came from {tried:,} draws, not {wanted:,}. The last {misses:,} gave no new one."]
        for kind, number in self._dropped.most_common():
            example = ": ".join(filter(None, self._examples[kind]))
            lines.append(f"  Dropped {number:,}: {kind}." + (f" For example, {example}." if example else ""))
        names = ", ".join(self._template.draws)
        verb = "widen" if found and misses is None else "change"
        fixes = [f"{verb} the lists in draw ({names})" if names else 'add a draw, as in draw = { p = "range(1, 9)" }']
        if needed := sorted(limit for limit in self._limits_needed if limit <= LARGEST_LIMIT):
            fixes.append(f"try --max-denominator {needed[min(wanted - found, len(needed)) - 1]}")
        if found:
            fixes.append(f"ask for at most {found:,}")
        advice = ", or ".join(fixes)
        return "\n".join([*lines, f"  {advice[0].upper()}{advice[1:]}."])


def _limit_for(value: fmpq) -> int:
    """The least max_denominator that admits it. Numerators stay below 1,000, or below 20 times that limit."""
    top = abs(int(value.p))
    return max(int(value.q), 1 if top < _LEAST_NUMERATOR_LIMIT else top // _NUMERATOR_PER_DENOMINATOR + 1)


def _text(drawn: Drawn) -> str:
    return ", ".join(f"{name} = {abridged(str(value))}" for name, value in drawn.items())
