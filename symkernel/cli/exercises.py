"""`symkernel exercises`."""

from __future__ import annotations

from argparse import Namespace

from symkernel.cli.progress import progress
from symkernel.errors import InputError, abridged
from symkernel.exercises.files import choose_files, save_sheets
from symkernel.exercises.sheets import MARKING_SECONDS, MOST_VARIANTS, Sheet, make_sheets
from symkernel.exercises.variants import require_topic
from symkernel.problems import entries

_EXIT_STATUS = {"unreadable": 2, "wrong": 1, "undecided": 3, "right": 0}  # the first that occurs


def run(options: Namespace) -> int:
    require_topic(options.topic)
    return _write(options) if options.variant is None and options.answer is None else _mark(options)


def _sheets(options: Namespace, count: int) -> list[Sheet]:
    with progress(options.topic):
        return make_sheets(options.topic, count, seed=options.seed, max_denominator=options.max_denominator)


def _write(options: Namespace) -> int:
    files = choose_files(options.topic, options.output, options.solutions)
    sheets = _sheets(options, 1 if options.variants is None else options.variants)
    save_sheets(sheets, files)
    print(
        f"{len(sheets):,} variant{'s' * (len(sheets) > 1)} written to {files.sheets}, solutions to {files.solutions}."
    )
    return 0


def _mark(options: Namespace) -> int:
    if options.variant is None or options.answer is None:
        raise InputError("marking needs both --variant K and --answer PART=TEXT. To write N sheets, use --variants N.")
    if options.output or options.solutions:
        raise InputError("marking writes no file. Leave out -o and --solutions.")
    with entries.about("variant"):
        number = entries.count(options.variant, 1, options.variants or MOST_VARIANTS)
    answers = [text.partition("=") for text in options.answer]
    for part, sign, _ in answers:
        if not sign:
            raise InputError(f"--answer {abridged(part.strip())}: name the part first, as in --answer 'a=3/2'.")
    sheet = _sheets(options, number)[-1]
    marks = [(part.strip("() "), sheet.mark(part, text, MARKING_SECONDS)) for part, _, text in answers]
    print("\n".join(f"({part}) {mark}" for part, mark in marks))
    return next(code for status, code in _EXIT_STATUS.items() if any(mark.status == status for _, mark in marks))
