"""The key file: all that marking needs, as JSON. Every formula in it is text, which is parsed and never executed."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from symkernel.exercises.marking.marks import Key
from symkernel.exercises.marking.refutations import CounterexampleKey, KernelKey, TruthKey
from symkernel.exercises.marking.values import ValueKey
from symkernel.language.lets import entries_of
from symkernel.problems import entries

FORMAT, VERSION = "symkernel key", 1


class VariantKeys(NamedTuple):
    """`data` says in plain text what the variant's sheet gives. `keys` has the key to each part, by its letter."""

    number: int
    data: str
    keys: Mapping[str, Key]


def key_file(title: str, origin: str, variants: Iterable[tuple[int, str, Mapping[str, Key]]]) -> str:
    """The text of the file. `origin` says how the variants were drawn."""
    records = [
        {"variant": number, "data": data, "parts": {letter: _record(key) for letter, key in keys.items()}}
        for number, data, keys in variants
    ]
    content = {"format": FORMAT, "version": VERSION, "title": title, "origin": origin, "variants": records}
    return json.dumps(content, indent=1, ensure_ascii=False) + "\n"


def _record(key: Key) -> dict[str, Any]:
    fields: dict[str, Any]
    if isinstance(key, ValueKey):
        fields = {"kind": "value", "answer": key.answer, "problem": key.problem.keys()}
    elif isinstance(key, TruthKey):
        fields = {"kind": "truth", "answer": key.value}
    elif isinstance(key, KernelKey):
        fields = {"kind": "kernel", "problem": _as_text(key.keys), "points": _as_text(key.points)}
    else:
        assert isinstance(key, CounterexampleKey)
        claim = key.claim
        fields = {
            "kind": "counterexample",
            "claim": str(claim.statement),
            "assume": _as_text(claim.hypotheses),
            "let": _as_text(entries_of(claim.let)),
            "sorts": dict(claim.given),
            "drop": sorted(claim.dropped - claim.assume.keys()),
            "example": _as_text(key.example),
            "given": list(key.given),
        }
    return fields | {"marks": key.marks}


def _as_text(value: object) -> Any:
    if isinstance(value, Mapping):
        return {label: _as_text(item) for label, item in value.items() if item is not None}
    if isinstance(value, list | tuple):
        return list(map(_as_text, value))
    return value if isinstance(value, str) else str(entries.formula(value))
