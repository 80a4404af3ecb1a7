"""`symkernel plot`."""

from __future__ import annotations

import os
from argparse import Namespace
from itertools import chain

from symkernel.cli.jobs import job_from, pairs
from symkernel.cli.options import KEY_OPTIONS
from symkernel.cli.plot_options import KINDS
from symkernel.cli.progress import progress
from symkernel.errors import InputError
from symkernel.exact.numbers.threads import rare_collections
from symkernel.language.context import KERNELS, OUTCOMES
from symkernel.plots.axes import View
from symkernel.plots.chart import Chart
from symkernel.plots.function_charts import ensemble_chart, fit_chart, functions_chart
from symkernel.plots.limit_charts import asymptotic_charts
from symkernel.plots.loss_charts import loss_chart
from symkernel.plots.output import figure_of, format_of, require_matplotlib, save
from symkernel.plots.sampling import open_symbols
from symkernel.plots.side_charts import sides_chart
from symkernel.plots.symbols import Symbols
from symkernel.problems.catalogue import main_claim
from symkernel.problems.problem_files import Job

# An option that only one kind takes also chooses it.
_TELLING = {"bounds": "loss", "noise": "fit", "against": "sides", "claims": "sides", "show": "functions"}


@rare_collections()  # matplotlib's imports and fonts make many objects too.
def run(options: Namespace) -> int:
    format_of(options.output)
    # The products of floats are small, and BLAS threads that wait for them take the processor from the rest.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    require_matplotlib()
    if options.kind == "asymptotics" or (options.kind is None and options.illustration is not None):
        kind, job = "asymptotics", None
        if options.file is not None or any(getattr(options, key) is not None for key in KEY_OPTIONS):
            raise InputError("the illustrations have their own data. Leave out the problem, or choose another --kind.")
    else:
        job = job_from(options)
        kind = options.kind or _default_kind(job, options)
    for option in chain(*KINDS.values()):
        if getattr(options, option) is not None and option not in KINDS[kind]:
            takers = " or ".join(other for other, taken in KINDS.items() if option in taken)
            raise InputError(f"--{option} is not an option of the {kind} plot. Remove it, or give --kind {takers}.")
    symbols = Symbols(pairs("notation", options.notation or []), None if job is None else job.notation)
    with progress(f"the {kind} plot"):
        charts = asymptotic_charts(options.illustration) if job is None else _charts(kind, job, options)
        path = save(figure_of(charts, symbols), options.output)
    print(f"The {kind} plot is written to {path}.")
    if job is not None and job.data:
        print(f"Data: {job.data}")
    for chart in charts:
        if chart.finding:
            print(chart.finding)
    return 0


def _default_kind(job: Job, options: Namespace) -> str:
    for option, kind in _TELLING.items():
        if getattr(options, option) is not None:
            return kind
    if OUTCOMES not in job.problem and KERNELS not in job.problem:
        return "functions"
    if len(open_symbols(job.problem)) == 1 and options.along is None and options.at is None:
        return "sides"
    return "fit" if OUTCOMES in job.problem else "ensemble"


def _charts(kind: str, job: Job, options: Namespace) -> list[Chart]:
    problem, log = job.problem, None if options.scale is None else options.scale == "log"
    view = View(options.over, options.samples, options.along, options.at, job.table)
    if kind == "fit":
        return [fit_chart(problem, view, noise=bool(options.noise))]
    if kind == "ensemble":
        return [ensemble_chart(problem, view)]
    if kind == "functions":
        return [functions_chart(problem, [shown.statement for shown in job.show] or None, view)]
    if kind == "loss":
        return [loss_chart(problem, bounds=options.bounds, log=log, table=job.table)]
    claims = job.show if options.show and not options.claims else job.claims
    chosen = {"against": options.against, "over": options.over, "samples": options.samples}
    return [
        sides_chart(claim, problem, log=log, table=job.table, **chosen) for claim in claims or [main_claim(problem)]
    ]
