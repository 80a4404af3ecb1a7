"""Every verb, wherever a program may call it."""

import gc
import multiprocessing
import operator
import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import pytest
from flint import ctx, fmpq

import symkernel
from symkernel import LimitError, Ridge, check, derive, prove, search
from symkernel.deadline import OutOfTimeError
from symkernel.workers.pool import bounded

ROOT = Path(symkernel.__file__).parent.parent
RUN = Ridge("1 + x*y", [0, 1], [1, 3])
CALLS = [
    partial(check, "ridge_identity", RUN, seconds=60),
    partial(search, "loss <= objective", seconds=60),
    partial(prove, "loss >= objective", seconds=60),
    partial(derive, "loss >= 0", RUN, seconds=60),
]
STATUSES = ["holds", "refuted", "holds", "holds"]


def statuses(results):
    return [getattr(result, "verdict", result).status for result in results]


def test_a_worker_hands_back_its_result_or_its_error():
    assert bounded(partial(operator.mul, 6, 7), 60) == 42
    with pytest.raises(ZeroDivisionError):
        bounded(partial(operator.truediv, fmpq(1), 0), 60)


def test_work_that_never_looks_at_the_clock_is_stopped():
    with pytest.raises(OutOfTimeError):
        bounded(partial(time.sleep, 3600), 0.01)


def test_a_worker_that_dies_is_an_error_and_the_next_one_works():
    with pytest.raises(LimitError, match="its process died"):
        bounded(partial(os._exit, 1), 60)
    assert bounded(partial(operator.mul, 6, 7), 60) == 42


def test_in_a_pool_of_daemons():
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert statuses(pool.map(operator.call, CALLS)) == STATUSES


def test_in_threads():
    with ThreadPoolExecutor(4) as pool:
        assert statuses(pool.map(operator.call, CALLS)) == STATUSES


def test_in_a_dask_worker():
    distributed = pytest.importorskip("distributed")
    options = {"n_workers": 1, "threads_per_worker": 2, "dashboard_address": None, "host": "127.0.0.1"}
    with distributed.LocalCluster(**options) as cluster, distributed.Client(cluster) as client:
        assert statuses(client.gather([client.submit(call, pure=False) for call in CALLS])) == STATUSES


def test_in_a_plain_script_where_there_is_no_fork(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "import os\nvars(os).pop('fork', None)\nimport symkernel\n"
        "print(symkernel.prove('loss >= objective', seconds=60).status)\n"
    )
    done = subprocess.run(
        [sys.executable, script], capture_output=True, text=True, env=os.environ | {"PYTHONPATH": str(ROOT)}
    )
    assert (done.stdout, done.stderr) == ("holds\n", "")


def test_threads_get_the_digits_that_each_asks_for_and_leave_the_settings_alone():
    def digits(count):
        return str(Ridge("exp(-(x - y)^2)", range(6), [1, 0, 2, 1, 0, 3], 1).value("loss", digits=count))

    before, counts = (ctx.prec, gc.get_threshold()), [5, 300, 20, 150] * 3
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(4) as pool:
            found = list(pool.map(digits, counts))
    finally:
        sys.setswitchinterval(interval)
    assert found == list(map(digits, counts))
    assert (ctx.prec, gc.get_threshold()) == before
