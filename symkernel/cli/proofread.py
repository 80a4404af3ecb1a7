"""`symkernel proofread`."""

from __future__ import annotations

import json
import os
import shlex
from argparse import Namespace

from symkernel.cli.progress import progress
from symkernel.errors import InputError
from symkernel.problems import entries
from symkernel.problems.storage import write
from symkernel.proofreading.manuscript import Manuscript, problem_beside, require_order
from symkernel.proofreading.messages import result_text
from symkernel.proofreading.results import Result, require_apart
from symkernel.tex.papers import read_paper
from symkernel.typeset.escaping import printable
from symkernel.typeset.saving import require_format, save


def run(options: Namespace) -> int:
    if options.init:
        return _write_draft(options)
    seconds, seed = entries.duration(options.seconds), entries.seed(options.seed)
    if options.output is not None:
        require_format(options.output)
    manuscript = Manuscript(options.paper, options.problem)
    if options.output is not None:
        require_apart(options.output, manuscript.sources)
    with progress(options.paper):
        result = manuscript.proofread(seconds=seconds, seed=seed)
    remarks = []
    try:
        if options.output is not None:
            remarks.append(_write_report(result, options.output))
    finally:
        # The verdicts are not lost with a report that cannot be written.
        print(json.dumps(result.as_dict(), indent=1) if options.json else result_text(result, remarks), flush=True)
    return result.exit_status


def _write_report(result: Result, path: str) -> str:
    from symkernel.proofreading.report import report

    with progress(path):
        return f"The report is written to {save(report(result), path)}."


def _write_draft(options: Namespace) -> int:
    from symkernel.proofreading.drafts import draft

    if options.output is not None or options.json:
        raise InputError("--init only writes a draft. Leave out -o and --json, and name the new file after the paper.")
    require_order(options.paper, options.problem)
    paper, path = read_paper(options.paper), options.problem or problem_beside(options.paper)
    if os.path.lexists(path):
        raise InputError(f"--init: {path} exists already. Name a new file after the paper, or remove that one.")
    with progress(options.paper):
        write(path, draft(paper))
    command = shlex.join(["symkernel", "proofread", options.paper, str(path)])
    lines = [*paper.notes, f"A draft is written to {path}. Confirm each of its lines, and then run: {command}"]
    print(*map(printable, lines), sep="\n")
    return 0
