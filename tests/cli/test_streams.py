"""The command as a shell runs it, with streams that are closed or cannot carry every letter."""

import os
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

import symkernel

COMMAND = [sys.executable, "-m", "symkernel"]
RUN = ["check", "--kernel", "λ + x*y", "--points", "0", "1", "--assume", "λ > 0", "--claim"]


def run(*arguments, **options):
    root = Path(symkernel.__file__).parent.parent
    return subprocess.run([*COMMAND, *arguments], cwd=root, **{"capture_output": True} | options)


def test_the_version():
    assert run("--version").stdout.decode().split() == ["symkernel", symkernel.__version__]


@pytest.mark.skipif(os.name != "posix", reason="closes a descriptor before the command starts")
@pytest.mark.parametrize(("claim", "status"), [("det(G) > 0", 0), ("det(G) < 0", 1)])
def test_a_closed_output_leaves_the_exit_status_to_the_verdict(claim, status):
    assert run(*RUN, claim, capture_output=False, preexec_fn=lambda: os.close(1)).returncode == status


@pytest.mark.parametrize("encoding", ["cp1252", "ascii", "utf-8"])
def test_a_printed_witness_keeps_its_letters(encoding):
    output = run(*RUN, "det(G) < 0", env=os.environ | {"PYTHONIOENCODING": encoding}).stdout.decode(encoding)
    witness = tomllib.loads(output.partition("as a problem file:")[2])
    assert witness["kernel"] == "λ + x*y"
    assert symkernel.check(witness).status == "refuted"
