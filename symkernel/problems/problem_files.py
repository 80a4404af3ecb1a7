"""Problem files in TOML."""

from __future__ import annotations

import json
import re
import tomllib
from collections.abc import Mapping, Sequence
from decimal import Decimal, InvalidOperation
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from symkernel import limits
from symkernel.errors import InputError, LimitError, abridged, suggestion
from symkernel.problems import entries
from symkernel.problems.catalogue import as_claim
from symkernel.problems.claim import Claim
from symkernel.problems.entries import about
from symkernel.problems.numerals import are_decimals
from symkernel.problems.problem import Problem
from symkernel.problems.reading import READERS, read_problem
from symkernel.problems.storage import PathLike, read_text
from symkernel.problems.tables.reading import Data, read_table
from symkernel.problems.tables.record import Table
from symkernel.problems.tables.separators import read_separator

TABLE_KEYS = ("inputs", "outcome", "header", "separator", "decimal")
KEYS = (*READERS, "data", *TABLE_KEYS, "claims", "show", "drop", "size", "notation", "part")
_ALIASES = {"claim": "claims", "input": "inputs"}


class Job(NamedTuple):
    """All that a problem file says. If a table was read, `table` records what of it, and `data` says so in a line.

    `parts` are for proofreading, which alone reads them.
    """

    problem: Problem
    claims: tuple[Claim, ...]
    show: tuple[Claim, ...]
    size: int | None
    data: str | None
    notation: Mapping[str, str | list[str]]
    table: Table | None
    parts: tuple[Mapping[str, Any], ...] = ()


def read_keys(path: PathLike, also: Sequence[str] = ()) -> dict[str, Any]:
    """The keys of a file, with the path of its data made relative to here. It may `also` have these keys."""
    text = read_text(path)
    try:
        keys = normal_keys(parse_keys(text), also)
    except InputError as error:
        raise type(error)(f"{path}: {error}") from None
    if isinstance(keys.get("data"), str):
        keys["data"] = Path(path).parent / keys["data"]
    return keys


def parse_keys(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text.replace("\u00a0", " "), parse_float=Decimal)
    except tomllib.TOMLDecodeError as error:
        found = re.search(r"at line (\d+)", str(error))
        line = f" It reads: {abridged(text.split(chr(10))[int(found[1]) - 1], 80)}" if found else ""
        raise InputError(f"it is not valid TOML: {error}. Formulas go in quotes.{line}") from None
    except (ValueError, InvalidOperation):
        raise InputError('a number in it is too long for TOML. Put it in quotes, as in "123".') from None
    except RecursionError:
        raise LimitError("the depth of its brackets is too large.") from None


def normal_keys(keys: Mapping[str, Any], also: Sequence[str] = ()) -> dict[str, Any]:
    """Letter case is ignored, and an unknown key is refused."""
    found: dict[str, Any] = {}
    known = (*KEYS, *also)
    for written, value in keys.items():
        key = _ALIASES.get(str(written).lower(), str(written).lower())
        if key not in known:
            advice = suggestion(key, known) or f" The keys are: {', '.join(known)}."
            if not also and key in ("title", "draw", "question") and "question" in keys:
                advice = " This file is a template, which `symkernel exercises` reads."
            raise InputError(f"{abridged(str(written))!r} is not a key.{advice}")
        if key in found:
            raise InputError(f"{key} is given twice. Keep one of them.")
        found[key] = value
    return found


def read_job(keys: Mapping[str, Any], *, has_decimals: bool = False) -> Job:
    own, table = {key: keys.get(key) for key in READERS}, None
    if keys.get("data") is not None:
        own["points"], own["outcomes"], table = _data(keys)
        has_decimals |= are_decimals(chain(own["outcomes"] or (), chain.from_iterable(own["points"] or ())))
    elif stray := [key for key in TABLE_KEYS if keys.get(key) is not None]:
        raise InputError(f"{stray[0]} describes a table, and there is no data. Give data, or points and outcomes.")
    problem = read_problem(own, has_decimals=has_decimals)
    with about("drop"):
        dropped = _texts(keys.get("drop", ()))
    claims = tuple(as_claim(text).without(*dropped) for text in _statements(keys, "claims"))
    if dropped and not claims:
        raise InputError("drop: name the claims whose hypotheses are to be dropped.")
    with about("size"):
        size = None if keys.get("size") is None else entries.count(keys["size"], 0, limits.PROOF_SIZE)
    with about("notation"):
        notation = _notation(keys.get("notation", {}))
    shown = tuple(map(Claim, _statements(keys, "show")))
    with about("part"):
        parts = _parts(keys.get("part", ()), problem, claims + shown)
    return Job(problem, claims, shown, size, None if table is None else str(table), notation, table, parts)


def _parts(value: object, problem: Problem, claims: Sequence[Claim]) -> tuple[Mapping[str, Any], ...]:
    """A claim must not use a name that only a part declares, since it would mean something else."""
    if not isinstance(value, list | tuple) or not all(isinstance(part, Mapping) for part in value):
        raise InputError("start each part of a paper with the line [[part]].")
    tables = [own for part in value for key in ("given", "let") if isinstance(own := part.get(key), Mapping)]
    for claim in claims if tables else ():
        own = {*problem.given, *problem.context.named, *claim.given}
        if stray := {use.name for use in claim.uses(problem.let)} & set().union(*tables) - own:
            raise InputError(
                f"{min(stray)} is declared only in a [[part]], which only proofread reads. "
                "To use it in a claim, declare it above the first part."
            )
    return tuple(value)


def _notation(value: object) -> dict[str, str | list[str]]:
    """The spelling of each name or expression, or a list of its spellings."""
    if not isinstance(value, Mapping):
        raise InputError("a table is needed, such as { a = '\\lambda' }.")
    for key, item in value.items():
        if not all(isinstance(tex, str) for tex in (item if isinstance(item, list | tuple) else [item])):
            raise InputError(f"{abridged(str(key))} needs a piece of LaTeX in quotes, or a list of them.")
    return {str(key): item if isinstance(item, str) else list(item) for key, item in value.items()}


def _statements(keys: Mapping[str, Any], key: str) -> list[str]:
    with about(key):
        texts = _texts(keys.get(key, ()))
        entries.listed(texts, entries.formula)
    return texts


def _texts(value: Any) -> list[str]:
    items = value if isinstance(value, list | tuple) else [value]
    if not all(isinstance(item, str | int) and not isinstance(item, bool) for item in items):
        raise InputError('text in quotes is needed, or a list of it, such as ["a", "b"].')
    return list(map(str, items))


def _data(keys: Mapping[str, Any]) -> Data:
    path, is_ensemble = keys["data"], keys.get("target") is not None
    # Beside several kernels, a table has outcomes only if it is said to, or if there is a ridge to fit them with.
    is_ensemble |= keys.get("kernels") is not None and keys.get("outcome") is None and keys.get("ridge") is None
    if not isinstance(path, str | Path):
        raise InputError('data: the path of a file is needed, such as "runs.csv".')
    if is_ensemble and keys.get("outcome") is not None:
        raise InputError(
            "outcome: an ensemble learns its target, so its table has only inputs. Choose them with inputs."
        )
    for key in ("points", "outcomes"):
        if keys.get(key) is not None:
            hint = " To choose the table's column, write outcome." if key == "outcomes" else ""
            raise InputError(f"data and {key} cannot both be given here. Keep one of them.{hint}")
    if keys.get("decimal") not in (None, ",", "."):
        raise InputError('decimal: write "," or ".".')
    with about("inputs"):
        inputs = None if keys.get("inputs") is None else _texts(keys["inputs"])
    with about("outcome"):
        outcome = [None] if keys.get("outcome") is None else _texts(keys["outcome"])
        if len(outcome) != 1:
            raise InputError("name one column.")
    with about("header"):
        header = _header(keys.get("header"))
    with about("separator"):
        separator = None if keys.get("separator") is None else read_separator(keys["separator"])
    with about("data"):
        text = read_text(path)
        with about(Path(path).name):
            return read_table(
                text,
                inputs,
                outcome[0],
                file=Path(path).name,
                header=header,
                separator=separator,
                decimal=keys.get("decimal"),
                has_outcome=not is_ensemble,
            )


def _header(value: object) -> bool | int | None:
    """Whether there is a header, or the number of its line. On the command line both are text."""
    if value is None:
        return None
    word = str(value).strip().lower()
    if word in ("true", "false"):
        return word == "true"
    if not re.fullmatch("[1-9][0-9]{0,8}", word):
        raise InputError(f"write true, false, or the number of its line, counted from 1; not {abridged(word)}.")
    return int(word)


def as_toml(keys: Mapping[str, Any]) -> str:
    """The problem file for keys whose values are text, and lists and tables of text."""
    text = "".join(f"{_toml_key(key)} = {_toml(value)}\n" for key, value in keys.items())
    # TOML forbids a bare DEL, which JSON leaves as it is, and our reader takes a bare no-break space for a space.
    return text.replace("\x7f", r"\u007F").replace("\xa0", r"\u00A0")


def _toml_key(key: str) -> str:
    return key if re.fullmatch(r"[A-Za-z0-9_-]+", key) else _toml(key)


def _toml(value: Any) -> str:
    if isinstance(value, Mapping):
        return "{ " + ", ".join(f"{_toml_key(key)} = {_toml(item)}" for key, item in value.items()) + " }"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_toml, value))}]"
    return json.dumps(value, ensure_ascii=False, default=str)
