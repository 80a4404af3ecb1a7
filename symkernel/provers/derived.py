"""A fact with its derivation. The search builds these, and a certificate lists those that the goals rest on."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

from symkernel.checker import axioms, logic, solver, tensors  # noqa: F401 (importing them enters their rules)
from symkernel.checker.facts import Fact
from symkernel.checker.rules import concluded


class Derived(Fact):
    """It is the conclusion at this `place` among those of the rule. The `reason` is for a reader, and may be empty."""

    def __init__(self, fact: Fact, rule: str, arguments: tuple[Any, ...], place: int = 0, reason: str = "") -> None:
        self.left, self.relation, self.right, self.context = fact.left, fact.relation, fact.right, fact.context
        self.rule, self.arguments, self.place, self.reason = rule, arguments, place, reason
        self.cites = ""  # This is the text of an earlier claim, if the fact is that claim.

    @property
    def premises(self) -> Iterator[Derived]:
        for argument in self.arguments:
            yield from (
                own for own in (argument if isinstance(argument, tuple) else [argument]) if isinstance(own, Derived)
            )


def each_by(rule: str, *arguments: Any, reason: str = "") -> list[Derived]:
    """All that the checker's rule concludes. Raises RejectedError if it does not apply."""
    return [Derived(fact, rule, arguments, place, reason) for place, fact in enumerate(concluded(rule, arguments))]


def by(rule: str, *arguments: Any, reason: str = "") -> Derived:
    return each_by(rule, *arguments, reason=reason)[0]


def in_order(facts: Iterable[Derived]) -> list[Derived]:
    """These facts and all that they rest on, each after its premises."""
    done: dict[Derived, None] = {}
    pending = [(fact, False) for fact in reversed(list(facts))]
    while pending:
        fact, is_ready = pending.pop()
        if is_ready:
            done[fact] = None
        elif fact not in done:
            pending += [(fact, True), *((own, False) for own in reversed(list(fact.premises)))]
    return list(done)
