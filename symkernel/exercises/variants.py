"""The topics, and the sequence of distinct variants that a seed stands for."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from itertools import count
from typing import NamedTuple, Protocol

from symkernel.errors import InputError, abridged, suggestion
from symkernel.exact.deciding.exploration import GenericCase
from symkernel.exercises import ensembles, kernels, misprints, norms, projection, ridge
from symkernel.exercises.draws import DeadEndError, Draws
from symkernel.exercises.exercise import Exercise
from symkernel.exercises.niceness import is_nice

# Numbers start small, and grow by one after so many misses in a row. Past the last reach the topic is used up.
_REACHES, _MISSES = range(3, 8), 150


class Draft(Protocol):
    @property
    def identity(self) -> Hashable:
        """Equal for drafts that a student would see as the same question."""

    def exercise(self) -> Exercise: ...


class Topic(NamedTuple):
    title: str
    draw: Callable[[Draws], Draft]


TOPICS = {
    "projection": Topic("Projection", projection.draw),
    "norms": Topic("Norms", norms.draw),
    "ensembles": Topic("Ensembles", ensembles.draw),
    "ridge": Topic("On-line ridge regression", ridge.draw),
    "kernel": Topic("Is it a kernel?", kernels.draw),
    "misprint": Topic("Find the misprint", misprints.draw),
}


def require_topic(topic: object) -> str:
    if not isinstance(topic, str) or topic not in TOPICS:
        word = abridged(str(topic))
        advice = suggestion(word, TOPICS) or " Or give the path of a template, such as week3.toml."
        raise InputError(f"{word!r} is not a topic. The topics are {', '.join(TOPICS)}.{advice}")
    return topic


def variants(topic: str, *, seed: int, max_denominator: int) -> Iterator[Exercise]:
    """Each depends only on those before it, so asking for more never changes one. It ends when no new one is found."""
    seen: set[Hashable] = set()
    for place in count(1):
        attempts = (
            Draws(f"{topic} {seed} {place} {reach} {miss}", max_denominator=max_denominator, reach=reach)
            for reach in _REACHES
            for miss in range(_MISSES)
        )
        found = next(filter(None, (_attempt(TOPICS[topic], draws, seen) for draws in attempts)), None)
        if found is None:
            return
        yield found


def _attempt(topic: Topic, draws: Draws, seen: set[Hashable]) -> Exercise | None:
    with GenericCase([[]]):
        try:
            draft = topic.draw(draws)
            if draft.identity in seen:
                return None
            exercise = draft.exercise()
        except DeadEndError:
            return None
        if not is_nice(exercise.formulas(), draws.max_denominator):
            return None
    seen.add(draft.identity)
    return exercise
