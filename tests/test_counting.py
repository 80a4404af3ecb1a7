"""Counts reach whoever watches: from this process or a worker, in a terminal or a notebook."""

import os
import re
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from functools import partial
from pathlib import Path

import pytest

import symkernel
from symkernel import Ridge, plots, search
from symkernel.cli import clock
from symkernel.counting import Board, advance, counted, counting, free_board, new_board
from symkernel.deadline import OutOfTimeError, deadline
from symkernel.workers.pool import bounded

HOME = str(Path(symkernel.__file__).parents[1])
SEARCH = [sys.executable, "-m", "symkernel", "search", "--claim", "loss >= objective", "--seconds", "3"]


def test_without_a_watcher_a_loop_is_untouched():
    items = [1, 2, 3]
    assert counted(items, "steps") is items


def test_the_outermost_loop_of_several_rounds_has_the_board():
    with new_board() as board:
        seen = [
            board.text(0) for _ in counted("a", "claims") for _ in counted("ab", "steps") for _ in counted("ab", "rows")
        ]
        assert seen == [", 0 of 2 steps"] * 2 + [", 1 of 2 steps"] * 2
        for _ in counted("abc", "steps"):
            break
        assert board.text(0) == ""
    assert not os.path.exists(board.path)


def test_the_time_left(monkeypatch):
    now = [0.0]
    monkeypatch.setattr(time, "monotonic", lambda: now[0])
    with new_board() as board:
        with counting("steps", 4000):
            now[0] = 10.0
            advance("steps", 1000)
            advance("rows")
            assert board.text(12) == ", 1,000 of 4,000 steps, about 28 s left"
            assert board.text(41) == ", 1,000 of 4,000 steps"
        with deadline(600), counting("instances", None):
            assert board.text(10) == ", 0 instances, at most 10 min left"


def test_work_goes_on_without_a_folder_for_the_board(monkeypatch, tmp_path):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "missing"))
    with new_board() as board:
        assert board is None and list(counted("ab", "steps")) == ["a", "b"]


def seen_in_a_loop(path):
    return [Board(path).text(0) for _ in counted("ab", "steps")][-1][:14]


def stuck_in_a_loop():
    for _ in counted("ab", "steps"):
        time.sleep(60)


def test_a_worker_writes_on_its_callers_board():
    with new_board() as board:
        assert bounded(partial(seen_in_a_loop, board.path), 60) == ", 1 of 2 steps"
        with pytest.raises(OutOfTimeError):
            bounded(stuck_in_a_loop, 0.1)
        assert board.text(0) == ""
    assert bounded(free_board, 60) is None


@pytest.mark.parametrize(
    ("work", "unit"),
    [
        (lambda: search("loss >= objective", seconds=None, instances=10), "instances"),
        (lambda: plots.fit(Ridge("rbf", list(range(20)), list(range(20)), 1)), "places"),
        (lambda: plots.functions(Ridge("rbf", [0, 1], [0, 1], 1)), "places"),
        (lambda: plots.sides("loss >= objective", Ridge("x*y", [0, 1], [0, 1]), samples=3), "places"),
    ],
)
def test_counts_reach_their_totals(work, unit, monkeypatch):
    lines, clear = [], Board.clear
    monkeypatch.setattr(Board, "clear", lambda board: (lines.append(board.text(0)), clear(board)))
    with new_board():
        work()
    assert any(re.match(rf", ([\d,]+) of \1 {unit}", line) for line in lines)


@pytest.mark.skipif(not hasattr(os, "openpty"), reason="needs a terminal")
def test_a_terminal_shows_the_count_and_a_pipe_nothing():
    terminal, device = os.openpty()
    shown = b""
    with (
        subprocess.Popen(SEARCH, stdout=subprocess.DEVNULL, stderr=device, cwd=HOME),
        subprocess.Popen(SEARCH, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, cwd=HOME) as piped,
    ):
        os.close(device)
        with suppress(OSError):
            while part := os.read(terminal, 1000):
                shown += part
        os.close(terminal)
        assert piped.stderr.read() == b""
    assert re.search(rb"\d instances, at most \d s left", shown) and shown.endswith(b"\r\x1b[K")


def test_a_notebook_shows_the_count_and_then_clears_it():
    nbclient, nbformat = pytest.importorskip("nbclient"), pytest.importorskip("nbformat")
    lines = []

    class Client(nbclient.NotebookClient):
        def process_message(self, message, *rest):
            lines.append(message["content"].get("data", {}).get("text/plain", ""))
            return super().process_message(message, *rest)

    sources = ["import symkernel", "found = symkernel.search('loss >= objective', seconds=3)"]
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, sources)))
    Client(notebook, timeout=120, resources={"metadata": {"path": HOME}}).execute()
    assert any(re.match(r"search: \d+ s, [\d,]+ instances, at most", line) for line in lines)
    assert [output["data"] for output in notebook.cells[1].outputs] == [{"text/plain": ""}]


def test_the_clock_removes_the_board_of_a_caller_that_is_gone():
    with new_board() as board:
        subprocess.run([sys.executable, "-I", "-S", clock.__file__, "work", board.path], input=b"", check=True)
        assert not Path(board.path).parent.exists()
