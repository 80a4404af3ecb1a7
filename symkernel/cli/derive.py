"""`symkernel derive`."""

from __future__ import annotations

import sys
from argparse import Namespace
from dataclasses import replace

from symkernel.cli.jobs import job_from, pairs
from symkernel.cli.progress import progress
from symkernel.cli.verdicts import exit_status
from symkernel.derivations.values import derive_job
from symkernel.problems import entries
from symkernel.typeset.saving import require_format, save
from symkernel.typeset.style import Style
from symkernel.typeset.writers import as_tex


def run(options: Namespace) -> int:
    style = Style(options.fragment, options.width, options.font_size, options.amsthm, options.title, options.label)
    if options.output:
        require_format(options.output, fragment=options.fragment)
    job, seconds = job_from(options, is_open=True), entries.duration(options.seconds)
    with progress(", ".join(claim.text for claim in job.claims + job.show)):
        notation = pairs("notation", options.notation or [])
        verdicts, values, document = derive_job(
            [(claim, job) for claim in job.claims], job, notation=notation, seconds=seconds
        )
    style = replace(style, proved=tuple(verdict.status == "holds" and verdict.scope == "all" for verdict in verdicts))
    if options.output:
        path = save(document, options.output, style)
        for verdict in verdicts:
            cause = f" ({verdict.reason})" if verdict.status in ("undecided", "inapplicable") else ""
            print(f"{verdict.status}: {verdict.claim}{cause}")
        for value in values:
            print(f"undecided: {value.text} ({value.obstacle})" if value.obstacle else f"worked out: {value.text}")
        if job.data:
            print(f"Data: {job.data}")
        print(f"Written to {path}.")
    else:
        sys.stdout.write(as_tex(document, style))
    return exit_status(verdicts) or (3 if any(value.obstacle for value in values) else 0)
