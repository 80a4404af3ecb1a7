"""`symkernel mark`."""

from __future__ import annotations

import sys
from argparse import Namespace

from symkernel.cli.progress import progress
from symkernel.exercises.marking import mark_class
from symkernel.exercises.marking.results import require_new


def run(options: Namespace) -> int:
    if options.output is not None:
        require_new(options.output, [options.key, options.answers])
    with progress(options.answers):
        marks = mark_class(options.key, options.answers, rounded=options.rounded, seconds=options.seconds)
    if options.output is None:
        sys.stdout.write(marks.csv())
        print(marks, file=sys.stderr)
    else:
        print(f"{marks}\nMarks written to {marks.save(options.output)}.")
    return 0
