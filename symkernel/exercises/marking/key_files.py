"""The key file: all that marking needs, as JSON. Every formula in it is text, which is parsed and never executed."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from decimal import Decimal
from functools import partial
from typing import Any, NamedTuple, TypeVar

from symkernel import limits
from symkernel.deadline import OutOfTimeError
from symkernel.errors import InputError, abridged
from symkernel.exercises.marking.marks import Key
from symkernel.exercises.marking.refutations import CounterexampleKey, KernelKey, TruthKey
from symkernel.exercises.marking.values import ValueKey, term_in
from symkernel.language.lets import entries_of
from symkernel.problems import entries
from symkernel.problems.certificates import parsed_json
from symkernel.problems.claim import Claim
from symkernel.problems.reading import READERS, read_problem
from symkernel.problems.storage import PathLike, read_text
from symkernel.workers.pool import bounded

FORMAT, VERSION = "symkernel key", 1
_MAKE_ONE = "Name the file NAME-key.json that symkernel exercises wrote"
_MOST_MARKS, _READING_SECONDS = 1_000, 20.0
Field = TypeVar("Field")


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


class KeyFile:
    """A key file, read as untrusted data. A variant's formulas are read when it is first asked for."""

    def __init__(self, path: PathLike) -> None:
        self._name = str(path)
        text = read_text(path, limits.CLASS_BYTES)
        self._records: dict[int, dict[str, Any]] = {}
        self._read: dict[int, VariantKeys] = {}
        with entries.about(self._name):
            content = parsed_json(text, _MAKE_ONE)
            if not isinstance(content, dict) or content.get("format") != FORMAT:
                raise InputError(f"it is not a key file. {_MAKE_ONE}.")
            if (version := _field(content, "version", int)) != VERSION:
                raise InputError(f"its version is {version}, and this symkernel reads {VERSION}. Upgrade symkernel.")
            self.title = _field(content, "title", str)
            for record in _field(content, "variants", list):
                if (number := _field(record, "variant", int)) in self._records:
                    raise InputError(f"variant {number} is there twice. Keep one of them.")
                self._records[number] = record
            parts = (letter for record in self._records.values() for letter in _field(record, "parts", dict))
            self.letters = sorted(set(parts))
            if not self.letters or not all(own.isascii() and own.isalpha() and own.islower() for own in self.letters):
                raise InputError("it needs parts, each named by a small letter. Write the sheets again.")

    @property
    def numbers(self) -> list[int]:
        return list(self._records)

    def variant(self, number: int) -> VariantKeys:
        if number not in self._read:
            with entries.about(f"{self._name}: variant {number}"):
                try:
                    self._read[number] = bounded(partial(_variant, self._records[number]), _READING_SECONDS)
                except OutOfTimeError:
                    raise InputError("its formulas take too long to read. Write the sheets again.") from None
        return self._read[number]


def _field(record: object, name: str, kind: type[Field]) -> Field:
    value = record.get(name) if isinstance(record, dict) else None
    if type(value) is not kind:
        raise InputError(f"{name!r} is missing or of the wrong kind. Restore the file, or write the sheets again.")
    return value


def _problem_keys(record: object, name: str) -> dict[str, Any]:
    """Only those that hold mathematics. So a key file cannot name another file."""
    keys = _field(record, name, dict)
    if strangers := keys.keys() - READERS.keys():
        raise InputError(f"{abridged(min(strangers))!r} is not a key of a problem. Remove it.")
    return keys


def _variant(record: dict[str, Any]) -> VariantKeys:
    keys = {}
    for letter, part in sorted(record["parts"].items()):
        with entries.about(f"part {letter}"):
            keys[letter] = _key(part)
    return VariantKeys(record["variant"], _field(record, "data", str), keys)


def _key(record: Any) -> Key:
    kind, worth = _field(record, "kind", str), record.get("marks")
    if type(worth) not in (int, Decimal) or not 0 <= worth <= _MOST_MARKS:
        raise InputError(f"'marks' must be a number from 0 to {_MOST_MARKS:,}.")
    marks = float(worth)
    if kind == "truth":
        return TruthKey(_field(record, "answer", bool), marks)
    keys = _problem_keys(record, "example" if kind == "counterexample" else "problem")
    problem = read_problem(keys)
    if kind == "value":
        value = term_in(entries.formula(_field(record, "answer", str)), problem)
        if value.sort.kind in ("truth", "condition", "kernel") or value.sort.is_ragged:
            raise InputError("its answer is not a number, a function, a list or a matrix. Write the sheets again.")
        return ValueKey(value, problem, marks)
    if kind == "kernel":
        return KernelKey(keys, tuple(_field(record, "points", list)), marks)
    if kind != "counterexample":
        raise InputError(f"the kind {abridged(kind)!r} is not known. Upgrade symkernel.")
    given, dropped = (list(map(str, _field(record, name, list))) for name in ("given", "drop"))
    if not set(given) <= keys.keys():
        raise InputError("'given' names something that the example lacks. Write the sheets again.")
    assume, let, sorts = _field(record, "assume", list), _field(record, "let", dict), _field(record, "sorts", dict)
    claim = Claim(_field(record, "claim", str), assume=assume, let=let, given=sorts, dropped=dropped)
    return CounterexampleKey(claim, keys, tuple(given), marks)
