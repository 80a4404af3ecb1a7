"""Outcomes only: each limit here is far beyond what the stop takes, and far short of what the work would."""

import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path

import pytest
from flint import fmpz

import symkernel
from symkernel import Problem, check, search
from symkernel.deadline import OutOfTimeError
from symkernel.workers.pool import bounded

PATIENCE = 60
ROOT = Path(symkernel.__file__).parent.parent
# A determinant of 100 rows whose entries have tens of thousands of digits over their common denominator.
SLOW = "det(G + I) > 2"
SLOW_KEYS = {"kernel": "1/(1 + dist2(x, y))", "points": [str(t**3) for t in range(100)]}
SLOW_OPTIONS = ["--claim", SLOW, "--kernel", SLOW_KEYS["kernel"], "--points", *SLOW_KEYS["points"]]


@pytest.fixture
def start():
    """Starts the command in a process group of its own, as a shell does, and leaves nothing of it running."""
    started = []

    def run(*arguments):
        line = [sys.executable, "-m", "symkernel", *arguments]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        started.append(subprocess.Popen(line, cwd=ROOT, start_new_session=True, **pipes))
        return started[-1]

    yield run
    for process in started:
        if process.returncode is None:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.communicate()


def test_a_single_flint_call_is_stopped():
    semiprime = fmpz(2**521 - 1) * (2**607 - 1)
    with pytest.raises(OutOfTimeError):
        bounded(partial(fmpz.factor, semiprime), 0.2)


@pytest.mark.parametrize("verb", [check, search])
def test_seconds_ends_a_long_computation(verb):
    verdict = verb(SLOW, Problem(**SLOW_KEYS), seconds=0.5)
    assert verdict.status == "undecided"
    assert "time ran out" in verdict.reason


def test_seconds_ends_an_endless_search():
    assert search("loss >= objective", seconds=0.3).status == "undecided"
    with ProcessPoolExecutor(1) as pool:
        assert search("loss >= objective", seconds=0.3, executor=pool).status == "undecided"


def test_the_command_reports_that_time_ran_out(start):
    process = start("check", *SLOW_OPTIONS, "--seconds", "0.5")
    output, errors = process.communicate(timeout=PATIENCE)
    assert (process.returncode, errors) == (3, "")
    assert "undecided" in output


@pytest.mark.skipif(os.name != "posix", reason="process groups")
@pytest.mark.parametrize(
    "line",
    [
        ["check", "--claim", "T < 0", *SLOW_OPTIONS],
        ["check", "--claim", "T < 0", *SLOW_OPTIONS, "--seconds", "600"],
        ["search", "--claim", "T < 0", "--claim", "loss >= objective", "--seconds", "600"],
    ],
    ids=["check", "check with seconds", "search"],
)
def test_ctrl_c_ends_the_command(start, line):
    process = start(*line)
    assert "refuted" in process.stdout.readline()  # the quick claim is done, so the slow one is under way
    with pytest.raises(subprocess.TimeoutExpired):
        process.wait(0.3)
    os.killpg(process.pid, signal.SIGINT)
    _, errors = process.communicate(timeout=PATIENCE)  # the pipes close only when the workers have gone too
    assert process.returncode in (-signal.SIGINT, 128 + signal.SIGINT)
    assert "Traceback" not in errors


def descendants(pid):
    children = [int(word) for path in Path(f"/proc/{pid}/task").glob("*/children") for word in path.read_text().split()]
    return [*children, *(other for child in children for other in descendants(child))]


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


@pytest.mark.skipif(not Path("/proc/thread-self/children").exists(), reason="needs Linux's list of children")
@pytest.mark.parametrize("how", ["SIGTERM", "SIGKILL", "SIGINT"])
def test_no_worker_outlives_its_caller(start, how):
    process = start("check", "--claim", "T < 0", *SLOW_OPTIONS, "--seconds", "600")
    assert "refuted" in process.stdout.readline()
    workers = descendants(process.pid)
    assert workers
    process.send_signal(getattr(signal, how))
    process.communicate(timeout=PATIENCE)
    end = time.monotonic() + PATIENCE
    while any(map(is_running, workers)) and time.monotonic() < end:
        time.sleep(0.05)
    assert not any(map(is_running, workers))
