import json
import os
import shlex
import tomllib
from pathlib import Path

import pytest

import symkernel
from symkernel.cli.main import main
from symkernel.typeset import saving

KEYS = 'given = { A = "matrix(m, m)", B = "matrix(m, m)", s = "number" }\nassume = ["s > 0"]\n'
KEYS += "notation = { s = '\\sigma^2' }\n"
TRUE, FALSE = r"(A B)^\top = B^\top A^\top", r"(A B)^\top = A^\top B^\top"
UNREAD, DEFINITION = r"A + Z = Z + A", r"C := A B"


@pytest.fixture
def command(capsys, tmp_path, monkeypatch):
    """Runs proofread in a folder that has a problem file, and gives its status, output and errors."""
    monkeypatch.chdir(tmp_path)
    Path("keys.toml").write_text(KEYS)
    return lambda line: (main(["proofread", *shlex.split(line), "--seconds", "60"]), *capsys.readouterr())


def write_paper(*steps, name="paper.tex"):
    Path(name).write_text("".join(f"\\[ {step} \\]\n" for step in steps))


def files():
    return {path: path.read_bytes() for path in Path().iterdir() if path.is_file()}


@pytest.mark.parametrize(
    ("steps", "status"), [([TRUE], 0), ([TRUE, UNREAD], 0), ([TRUE, FALSE], 1), ([UNREAD], 3), ([], 3)]
)
def test_exit_statuses(command, steps, status):
    write_paper(*steps)
    assert command("paper.tex keys.toml")[0] == status


def test_faults_come_first_and_the_counts_last(command):
    write_paper(DEFINITION, TRUE, UNREAD, FALSE)
    lines = command("paper.tex keys.toml")[1].splitlines()
    heads = [line.split(": ")[:2] for line in lines if line.startswith("paper.tex:")]
    order = [(4, "refuted"), (3, "unread"), (1, "definition"), (2, "holds")]
    assert heads == [[f"paper.tex:{line}", status] for line, status in order]
    assert lines[-1] == "4 steps: 1 holds, 1 refuted, 0 undecided, 1 definition, 1 unread"


def test_json_keeps_the_order_of_the_paper_and_its_witness_replays(command):
    write_paper(TRUE, FALSE)
    true, false = json.loads(command("paper.tex --json keys.toml -o report.md")[1])["steps"]
    assert [(step["line"], step["status"]) for step in (true, false)] == [(1, "holds"), (2, "refuted")]
    assert symkernel.check(symkernel.load(false["witness"])).status == "refuted"
    assert "Witness" in Path("report.md").read_text()


def test_a_witness_is_in_the_letters_of_the_paper(command):
    write_paper(r"\sigma^2 + 1 = 2 \sigma^2")
    assert r"Witness: \sigma^" in command("paper.tex keys.toml")[1]


@pytest.mark.parametrize("text", ["\\[ A \x1b[2J = \\text{\x9b\u202e} \\\x07 \\]", "\\input{\x1b[2J}", "\\[ {\x1b \\]"])
@pytest.mark.parametrize("option", ["", "--json"])
def test_no_control_character_reaches_the_terminal(command, text, option):
    Path("paper.tex").write_text(text, encoding="utf-8")
    status, output, errors = command(f"paper.tex keys.toml {option}")
    assert status in (2, 3)
    assert (output + errors).replace("\n", "").isprintable()


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("keys.toml paper.tex", "the paper comes first"),
        ("keys.toml paper.tex --init", "the paper comes first"),
        ("paper.tex other.tex --init", "is a paper, not a problem file"),
        ("paper.tex keys.toml --init", "exists already"),
        ("paper.tex --init -o report.md", "only writes a draft"),
        ("missing.tex --init", "missing.tex"),
        ("paper.pdf keys.toml", "not a paper's source"),
        ("paper.tex missing.toml", "missing.toml"),
        ("paper.tex keys.toml -o report.html", "must end in"),
        ("paper.tex keys.toml -o paper.tex", "cannot replace"),
        ("paper.tex keys.toml -o ./part.tex", "cannot replace"),
        ("paper.tex keys.toml -o link.md", "cannot replace"),
        ("paper.tex keys.toml -o paper.pdf", "cannot replace"),
    ],
)
def test_bad_arguments_change_no_file(command, line, message):
    Path("paper.tex").write_text("\\input{part}\n")
    Path("paper.pdf").write_text("the author's own")
    write_paper(TRUE, name="part.tex")
    os.symlink("keys.toml", "link.md")
    before = files()
    status, output, errors = command(line)
    assert (status, output, files()) == (2, "", before)
    assert message in errors


def test_a_failed_pdf_keeps_the_paper_and_the_verdicts(command, monkeypatch):
    write_paper(TRUE)
    monkeypatch.setattr(saving.shutil, "which", lambda name: None)
    before = files()
    status, output, errors = command("paper.tex keys.toml -o paper.pdf")
    assert status == 2
    assert before.items() < files().items()
    assert "paper-2.tex" in errors
    assert "paper.tex:1: holds" in output


def test_a_draft_lies_beside_the_paper_and_is_read_only_if_named(command):
    Path("folder").mkdir()
    write_paper(TRUE, name="folder/v1.2.tex")
    assert "--init" in command("folder/v1.2.tex")[1]
    assert command("folder/v1.2.tex --init")[0] == 0
    assert {"A", "B"} <= tomllib.loads(Path("folder/v1.2.toml").read_text())["given"].keys()
    status, output, _ = command("folder/v1.2.tex")
    assert status == 3
    assert "v1.2.toml lies beside the paper" in output
    assert command("folder/v1.2.tex folder/v1.2.toml")[0] == 0
