"""`symkernel exercises`."""

from __future__ import annotations

from argparse import Namespace

from symkernel.cli.progress import progress
from symkernel.errors import InputError, abridged
from symkernel.exercises.files import choose_files, save_sheets
from symkernel.exercises.sheets import MARKING_SECONDS, MOST_VARIANTS, Sheet, Source, make_sheets, source_of
from symkernel.problems import entries

_EXIT_STATUS = {"unreadable": 2, "wrong": 1, "undecided": 3, "right": 0}  # the first that occurs


def run(options: Namespace) -> int:
    command = _write if options.variant is None and options.answer is None else _mark
    return command(source_of(options.topic), options)


def _sheets(source: Source, options: Namespace, count: int, *, solved: bool) -> list[Sheet]:
    with progress(options.topic):
        return make_sheets(source, count, seed=options.seed, max_denominator=options.max_denominator, solved=solved)


def _write(source: Source, options: Namespace) -> int:
    files = choose_files(source.name, options.output, options.solutions, options.key)
    sheets = _sheets(source, options, 1 if options.variants is None else options.variants, solved=True)
    files = save_sheets(sheets, files)
    solutions = f", solutions to {files.solutions}" if files.solutions else ""
    print(f"{len(sheets):,} variant{'s' * (len(sheets) > 1)} written to {files.sheets}{solutions}.")
    print(f"The key for marking is in {files.key}.", *files.notes, sep="\n")
    return 0


def _mark(source: Source, options: Namespace) -> int:
    if options.variant is None or options.answer is None:
        raise InputError("marking needs both --variant K and --answer PART=TEXT. To write N sheets, use --variants N.")
    if options.output or options.solutions or options.key:
        raise InputError("marking writes no file. Leave out -o, --solutions and --key.")
    with entries.about("variant"):
        number = entries.count(options.variant, 1, options.variants or MOST_VARIANTS)
    answers = [text.partition("=") for text in options.answer]
    for part, sign, _ in answers:
        if not sign:
            raise InputError(f"--answer {abridged(part.strip())}: name the part first, as in --answer 'a=3/2'.")
    sheet = _sheets(source, options, number, solved=False)[-1]
    marks = [(part.strip("() "), sheet.mark(part, text, MARKING_SECONDS)) for part, _, text in answers]
    print(f"Variant {number} ({sheet.origin}): {sheet.data}")
    print("\n".join(f"({part}) {mark}" for part, mark in marks))
    return next(code for status, code in _EXIT_STATUS.items() if any(mark.status == status for _, mark in marks))
