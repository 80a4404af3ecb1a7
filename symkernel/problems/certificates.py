"""The file of a certificate: a problem with one claim, and the entries of its proof."""

from __future__ import annotations

import json
from collections.abc import Mapping
from decimal import Decimal
from typing import Any, NamedTuple

from symkernel import limits
from symkernel.errors import InputError, LimitError, abridged
from symkernel.problems.entries import about
from symkernel.problems.goal import Goal
from symkernel.problems.preparation import prepare
from symkernel.problems.problem_files import normal_keys, read_job
from symkernel.problems.reading import READERS
from symkernel.problems.storage import PathLike, read_text
from symkernel.problems.theorem import Theorem

VERSION = 1
_KEYS = ("version", "problem", "proof")
_MAKE_ONE = "Make one with symkernel prove --certificate NEW.json"


class Certificate(NamedTuple):
    """`goal` is what the key `problem` states. Nothing else in the file has a say in that."""

    goal: Goal
    entries: list[Any]


def stated_goal(keys: Mapping[str, Any]) -> Goal:
    """The goal of a problem that needs no other file, and has one claim in full."""
    keys = normal_keys(keys)
    if strangers := sorted(keys.keys() - {*READERS, "claims", "drop"}):
        raise InputError(f"{strangers[0]} has no place here. A certificate holds its own data and one claim.")
    job = read_job(keys)
    if len(job.claims) != 1 or isinstance(job.claims[0], Theorem):
        raise InputError("claims: one claim is needed, written out and not by a theorem's name.")
    # What is shown to the reader is the parsed claim, whatever else its text may hold.
    claim = job.claims[0].changed(typed=str(job.claims[0].statement))
    return prepare(claim, job.problem, is_open=True)


def read_certificate(content: object) -> Certificate:
    """Raises InputError if it is no certificate. Whether its proof is right is for the checker."""
    if not isinstance(content, Mapping) or not all(key in content for key in _KEYS):
        raise InputError(f"it is no certificate, which is an object with the keys {', '.join(_KEYS)}. {_MAKE_ONE}.")
    if strangers := [key for key in content if key not in _KEYS]:
        raise InputError(f"{abridged(str(strangers[0]))!r} is not a key of a certificate. Remove it.")
    if isinstance(content["version"], bool) or content["version"] not in (VERSION, str(VERSION)):
        version = abridged(repr(content["version"]), 20)
        raise InputError(f"its version is {version}, and this symkernel reads {VERSION}. Upgrade, or prove it again.")
    if not isinstance(content["problem"], Mapping) or not isinstance(content["proof"], list):
        raise InputError(f"its problem must be an object, and its proof a list. {_MAKE_ONE}.")
    with about("problem"):
        return Certificate(stated_goal(content["problem"]), content["proof"])


def load_certificate(path: PathLike) -> Certificate:
    text = read_text(path, limits.CERTIFICATE_BYTES)
    with about(str(path)):
        return read_certificate(parsed_json(text, _MAKE_ONE))


def parsed_json(text: str, fix: str) -> Any:
    """Untrusted JSON, with its decimals exact. `fix` says what to do if it is something else."""
    try:
        return json.loads(text, parse_float=Decimal, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        raise InputError(f"it is not JSON: {error.msg.lower()} at line {error.lineno}. {fix}.") from None
    except RecursionError:
        raise LimitError("the depth of its brackets is too large.") from None
    except (ValueError, ArithmeticError) as error:
        raise error if isinstance(error, InputError) else LimitError("a number in it is too long.") from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """A reader of the file might see one of two values, and the checker the other."""
    found: dict[str, Any] = {}
    for key, value in pairs:
        if key in found:
            raise InputError(f"the key {abridged(key)!r} is given twice. Keep one of them.")
        found[key] = value
    return found


def as_json(content: Mapping[str, Any]) -> str:
    """The file's text, with the statement first and then a line for each entry."""
    problem = ",\n".join(f"  {json.dumps(key)}: {json.dumps(value)}" for key, value in content["problem"].items())
    proof = ",\n".join(f"  {json.dumps(entry, separators=(',', ':'))}" for entry in content["proof"])
    return f'{{\n "version": {content["version"]},\n "problem": {{\n{problem}\n }},\n "proof": [\n{proof}\n ]\n}}\n'
