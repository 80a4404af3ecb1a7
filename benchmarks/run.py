"""Time every feature, and print a Markdown table. docs/performance.md has the method and the figures."""

import argparse
import os
import platform
import shutil
import signal
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path
from random import Random
from threading import Timer
from time import perf_counter
from typing import NamedTuple

from papers import paper
from workloads import CAUCHY, WORKLOADS

from symkernel.problems.problem_files import as_toml

HERE = Path(__file__).resolve().parent
COMMAND = [sys.executable, "-m", "symkernel"]
ONE_CORE = os.environ | dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"], "1")
REPEATED_BELOW = 1.0


class Timing(NamedTuple):
    seconds: float
    megabytes: float


def timed(command, folder, limit, *, reports_seconds=False, exit_status=0):
    """One process, whole unless it prints its own time. None if it passes the limit."""
    with tempfile.TemporaryFile() as output:
        start = perf_counter()
        streams = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": subprocess.STDOUT}
        process = subprocess.Popen(command, cwd=folder, env=ONE_CORE, start_new_session=True, **streams)
        (alarm := Timer(limit, os.killpg, [process.pid, signal.SIGKILL])).start()
        _, status, usage = os.wait4(process.pid, 0)
        seconds, process.returncode = perf_counter() - start, os.waitstatus_to_exitcode(status)
        alarm.cancel()
        output.seek(0)
        text = output.read().decode()
    if process.returncode == -signal.SIGKILL:
        return None
    if process.returncode != exit_status or (reports_seconds and len(text.split()) != 1):
        sys.exit(f"{' '.join(map(str, command))} failed:\n{text[-2000:]}")
    return Timing(
        float(text) if reports_seconds else seconds, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    )


def best(measure):
    """Of three runs if they are short."""
    first = measure()
    return (
        first if first is None or first.seconds > REPEATED_BELOW else min(filter(None, [first, measure(), measure()]))
    )


def by_command_line(workload, size, folder, limit):
    if workload.verb == "exercises":
        arguments = ["exercises", "ridge", "--variants", str(size), "-o", "sheet.tex", "--solutions", "answers.tex"]
    else:
        Path(folder, "problem.toml").write_text(as_toml(workload.keys(size)))
        options = {"check": ["--no-proofs", "--digits", "30", "--json"], "prove": ["--seconds", str(limit)]}
        arguments = [workload.verb, "problem.toml", *options.get(workload.verb, [])]
    if workload.verb == "proofread":
        Path(folder, "paper.tex").write_text(paper(size))
        arguments.insert(1, "paper.tex")
    return timed(COMMAND + arguments, folder, limit, exit_status=int(workload.status == "refuted"))


def by_gp(workload, size, folder, limit):
    keys = workload.keys(size)
    rows = ";".join(",".join(map(str, point)) for point in keys.get("points", ()))
    degree = keys.get("kernel", "").partition("^")[2]
    kernel = "1 / (1 + norml2(u - v))" if keys.get("kernel") == CAUCHY else f"(1 + u * v~)^{degree or 1}"
    function = "norm_" if workload.peer == "norm" else workload.peer
    Path(folder, "job.gp").write_text(
        f"X = Mat([{rows}]); Y = [{','.join(map(str, keys.get('outcomes', ())))}]~;\nstart = getwalltime();\n"
        f"{function}(X, Y, (u, v) -> {kernel}, {size});\nprint((getwalltime() - start) * 0.001); quit\n"
    )
    return timed(["gp", "-q", "-f", "-s", "4G", HERE / "peers.gp", "job.gp"], folder, limit, reports_seconds=True)


def write_table(size, folder):
    draw = Random(size)
    rows = (",".join(f"{draw.uniform(-99, 99):.3f}" for _ in range(6)) for _ in range(size))
    Path(folder, "table.csv").write_text("\n".join(["u1,u2,u3,u4,u5,outcome", *rows]))


def cell(timing, limit):
    return (
        f"> {limit:g}"
        if timing is None
        else "< 0.001"
        if timing.seconds < 0.001
        else f"{timing.seconds:.{3 if timing.seconds < 0.1 else 2}f}"
    )


def rows_of(name, options, folder):
    workload, stopped = WORKLOADS[name], set()
    for place, size in enumerate(workload.sizes[: options.sizes]):
        if "data" in workload.keys(size):
            write_table(size, folder)

        def by_python(route, limit, size=size):
            return timed(
                [sys.executable, HERE / "worker.py", route, name, str(size)], folder, limit, reports_seconds=True
            )

        # The command line bounds a search by time and not by instances, so it has no figure there.
        routes = [
            (partial(by_python, "symkernel"), options.limit, True),
            (partial(by_command_line, workload, size, folder), options.limit, workload.verb != "search"),
            (partial(by_gp, workload, size, folder), options.peer_limit, workload.peer and shutil.which("gp")),
            (partial(by_python, "sympy"), options.peer_limit / 3, workload.peer not in (None, "ensemble")),
        ]
        timings, cells = [], []
        for column, (measure, limit, is_possible) in enumerate(routes):
            timings.append(best(partial(measure, limit)) if is_possible and column not in stopped else None)
            cells.append(cell(timings[-1], limit) if is_possible else "")
            stopped |= {column} if timings[-1] is None else set()
        memory = max((timing.megabytes for timing in timings[:2] if timing), default=0)
        cells.insert(2, f"{memory:.0f}" if memory else "")
        yield [f"`{name}`: {workload.what}" if not place else "", f"{size:,}", *cells]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(WORKLOADS)} (default: all)")
    parser.add_argument("--sizes", type=int, default=4, help="only this many sizes of each, from the smallest")
    parser.add_argument("--limit", type=float, default=90, help="seconds for one run of symkernel (default: 90)")
    parser.add_argument("--peer-limit", type=float, default=15, help="for PARI/GP, and a third for SymPy (default: 15)")
    options = parser.parse_args()
    if unknown := set(options.names) - WORKLOADS.keys():
        parser.error(f"there is no workload {min(unknown)!r}. Choose from {', '.join(WORKLOADS)}.")
    print(f"Python {platform.python_version()} on {platform.system()} {platform.machine()}. Times are in seconds.\n")
    print("| Workload | Size | Python | Command | Peak MB | PARI/GP | SymPy |\n|---|--:|--:|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        for word in () if options.names else ("--help", "demo"):
            timing = best(partial(timed, [*COMMAND, word], folder, options.limit))
            print(f"| `symkernel {word}` | | | {cell(timing, options.limit)} | | | |")
        for name in options.names or WORKLOADS:
            for row in rows_of(name, options, folder):
                print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main()
