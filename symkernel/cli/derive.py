"""`symkernel derive`."""

from __future__ import annotations

import sys
from argparse import Namespace
from dataclasses import replace

from symkernel.cli.jobs import job_from, pairs
from symkernel.cli.progress import progress
from symkernel.cli.verdicts import exit_status
from symkernel.derivations.derivation import derive
from symkernel.errors import InputError
from symkernel.problems import entries
from symkernel.typeset.document import Document, combined
from symkernel.typeset.saving import require_format, save
from symkernel.typeset.style import Style
from symkernel.typeset.writers import as_tex
from symkernel.verbs.verdict import Verdict, certified_in


def run(options: Namespace) -> int:
    style = Style(options.fragment, options.width, options.font_size, options.amsthm, options.title, options.label)
    if options.output:
        require_format(options.output, fragment=options.fragment)
    job, seconds = job_from(options, is_open=True), entries.duration(options.seconds)
    if not job.claims:
        raise InputError("derive needs a claim. For the workings of a value, claim what it is: --claim 'Je == 1'.")
    results: list[tuple[Verdict, Document]] = []
    for claim in job.claims:
        with progress(claim.text):
            notation, earlier = pairs("notation", options.notation or []), certified_in(own for own, _ in results)
            results.append(derive(claim, job, notation=notation, seconds=seconds, earlier=earlier))
    document = combined([part for _, part in results]) if len(results) > 1 else results[0][1]
    style = replace(style, proved=tuple(verdict.status == "holds" and verdict.scope == "all" for verdict, _ in results))
    if options.output:
        path = save(document, options.output, style)
        for verdict, _ in results:
            cause = f" ({verdict.reason})" if verdict.status in ("undecided", "inapplicable") else ""
            print(f"{verdict.status}: {verdict.claim}{cause}")
        if job.data:
            print(f"Data: {job.data}")
        print(f"Written to {path}.")
    else:
        sys.stdout.write(as_tex(document, style))
    return exit_status([verdict for verdict, _ in results])
