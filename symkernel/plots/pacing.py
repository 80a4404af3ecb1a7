"""Samples that each take long. They are taken from coarse to fine, for as long as the time allows."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from time import monotonic
from typing import TypeVar

from symkernel.counting import counted

Place = TypeVar("Place")
LEAST_SAMPLES = 3


def coarse_to_fine(count: int) -> Iterator[int]:
    """Each index once: both ends, and then the middle of each gap, the wide gaps first."""
    yield from sorted({0, count - 1})
    gaps = [(0, count - 1)]
    for low, high in gaps:
        if high - low > 1:
            yield (middle := (low + high) // 2)
            gaps += [(low, middle), (middle, high)]


def sampled_within(seconds: float, places: Sequence[Place], visit: Callable[[Place], object]) -> list[Place]:
    """The places that were visited, in order. Each visit is expected to take as long as the one before."""
    end, visited = monotonic() + seconds, []
    for index in counted(list(coarse_to_fine(len(places))), "places"):
        start = monotonic()
        visit(places[index])
        visited.append(index)
        if len(visited) >= LEAST_SAMPLES and 2 * monotonic() - start > end:
            break
    return [places[index] for index in sorted(visited)]
