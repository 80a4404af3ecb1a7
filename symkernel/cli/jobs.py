"""The problem that a command line describes: a file, options, or both."""

from __future__ import annotations

from argparse import Namespace
from typing import Any

from symkernel.cli.options import KEY_OPTIONS, LIST, PAIRS
from symkernel.errors import InputError
from symkernel.problems.catalogue import main_claim
from symkernel.problems.problem_files import TABLE_KEYS, Job, read_job, read_keys
from symkernel.problems.theorem import Theorem

# An option from one of these groups replaces what the file has from the same group.
_ALTERNATIVES = [("kernel", "features", "gram"), ("data", "points"), ("data", "outcomes")]


def job_from(options: Namespace, *, is_open: bool = False) -> Job:
    """A job always has something to do: by default, the main theorem of its problem."""
    if options.file is not None and options.file.lower().endswith((".csv", ".tsv")):
        raise InputError(f"{options.file} is a table, not a problem file. Write --data {options.file} --kernel '…'.")
    keys = {} if options.file is None else read_keys(options.file)
    typed = {key: _gathered(key, words) for key in KEY_OPTIONS if (words := getattr(options, key)) is not None}
    for group in _ALTERNATIVES:
        if typed.keys() & set(group):
            keys = {key: value for key, value in keys.items() if key not in group}
    if "data" not in keys | typed:
        keys = {k: v for k, v in keys.items() if not (k in TABLE_KEYS and "points" in typed)}
    for key, value in typed.items():
        keys[key] = keys[key] | value if isinstance(value, dict) and isinstance(keys.get(key), dict) else value
    job = read_job(keys)
    if (
        not is_open
        and keys.keys() <= {"claims", "drop"}
        and len(job.claims) == 1
        and isinstance(job.claims[0], Theorem)
    ):
        return job._replace(problem=job.claims[0].example_problem, data="the theorem's own example")
    if not keys:
        raise InputError("nothing is given. Name a problem file, or options such as --kernel and --claim; see --help.")
    return job if job.claims or job.show else job._replace(claims=(main_claim(job.problem),))


def _gathered(key: str, words: Any) -> Any:
    style = KEY_OPTIONS[key][0]
    if style == PAIRS:
        return pairs(key, words)
    if key == "inputs":
        return words[0].split(",") if len(words) == 1 else words
    if style == LIST and len(words) > 1:
        return [word.rstrip(",") for word in words]
    return words[0] if style == LIST else words


def pairs(key: str, words: list[str]) -> dict[str, str]:
    parts = [word.partition("=") for word in words]
    for label, sign, _ in parts:
        if not sign:
            raise InputError(f"--{key} {label}: write {KEY_OPTIONS[key][1] if key in KEY_OPTIONS else 'NAME=LATEX'}.")
    return {label.strip(): value for label, _, value in parts}
