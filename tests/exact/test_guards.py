"""FLINT ends the process when it cannot allocate. So each input runs in a process of its own, with little memory."""

import subprocess
import sys
from pathlib import Path

import pytest

import symkernel

pytest.importorskip("resource")
PROGRAM = """
import random, resource, sys
resource.setrlimit(resource.RLIMIT_AS, (6 << 30, 6 << 30))
from symkernel import *
draw = random.Random(0)
small = Ridge("1 + x*y", [0, 1, 2], [1, 2, 3])
rows = [[f"{draw.uniform(0, 99):.3f}" for _ in range(11)] for _ in range(1600)]
large = Ridge("1 + dot(x, y)", rows, [row[0] for row in rows])
for line in sys.argv[1:]:
    try:
        print(eval(line), flush=True)
    except LimitError:
        print("refused", flush=True)
"""
CASES = {
    'check("variance_range", Ridge("rbf()", [0, 1, 600000], [1, 2, 3])).status': "holds",
    'Kernel("1").show("exp(-10^11)").decimal[:4]': "4.72",
    'small.value("((G + a*I)^1000)^1000")': "refused",
    'small.value("((a + 1)^100000)^100000 + a")': "refused",
    'small.value("(10^100000)^100000")': "refused",
    'small.value("[[2^900000 + s*t for s in range(0, 1000)] for t in range(0, 1000)]")': "refused",
    'large.value("det(dense(G) + a*I)")': "refused",
}


def test_no_input_kills_the_interpreter():
    root = Path(symkernel.__file__).parent.parent
    done = subprocess.run([sys.executable, "-c", PROGRAM, *CASES], capture_output=True, text=True, cwd=root)
    assert (done.returncode, done.stderr) == (0, "")
    assert dict(zip(CASES, done.stdout.splitlines(), strict=True)) == CASES
