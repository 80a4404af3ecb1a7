"""Derivations as the entries of a certificate, and back. `checker/replay.py` describes the entries."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

from symkernel.checker.expressions import Expr
from symkernel.checker.facts import Fact
from symkernel.checker.nodes import Node
from symkernel.checker.replay import derived
from symkernel.provers.derived import Derived, in_order


def entries_of(facts: Iterable[Derived]) -> list[Any]:
    entries: list[Any] = []
    places: dict[Any, int] = {}

    def written(value: Any) -> Any:
        if isinstance(value, tuple):
            return list(map(written, value))
        if isinstance(value, str | bool | int):
            return value if isinstance(value, str | bool) else {"whole": value}
        if isinstance(value, Expr) and value.letter is not None:
            value = value.letter
        if value not in places:
            entries.append(entry(value))
            places[value] = len(entries) - 1
        return places[value]

    def entry(value: Derived | Node | Expr) -> list[Any]:
        if isinstance(value, Derived):
            return ["fact", value.rule, *written((value.place, value.arguments))]
        if isinstance(value, Node):
            return [value.kind, *written(value.args)]
        terms = [(str(c), *monomial, *((x, 1) for x in word)) for (monomial, word), c in value.terms.items()]
        return ["expression", *written((value.rows, value.columns, tuple(terms)))]

    for fact in in_order(facts):
        written(fact)
    return entries


def facts_of(entries: Sequence[Any], hypotheses: Sequence[Fact]) -> list[Derived]:
    """Every fact of a certificate, with its derivation but without its reason."""
    built = derived(entries, hypotheses)

    def value(item: Any) -> Any:
        if isinstance(item, list | tuple):
            return tuple(map(value, item))
        return item if isinstance(item, str | bool) else item["whole"] if isinstance(item, dict) else built[item]

    for k, entry in enumerate(entries):
        if entry[0] == "fact":
            built[k] = Derived(built[k], entry[1], value(entry[3]), value(entry[2]))
    return [own for own in built if isinstance(own, Derived)]
