"""The files of a set of sheets, and their pages under TeX."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from symkernel import InputError, exercises
from symkernel.cli.main import main
from symkernel.cli.options import build_parser
from symkernel.typeset.saving import compiled

needs_tex = pytest.mark.skipif(
    shutil.which("pdflatex") is None and "SYMKERNEL_REQUIRE_TEX" not in os.environ, reason="pdflatex is not installed"
)


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def no_tex(monkeypatch):
    monkeypatch.setenv("PATH", "")


def written():
    return sorted(os.listdir())


@needs_tex
@pytest.mark.parametrize("topic", exercises.topics)
def test_each_variant_fills_one_page_and_stays_on_it(topic):
    sheets = exercises.generate(topic, variants=10)
    for solutions in (False, True):
        log = compiled(sheets.latex(solutions=solutions))[1]
        assert "Overfull" not in log
        assert re.search(r"\((\d+) pages", log)[1] == "10"


@needs_tex
def test_the_default_is_pdf():
    assert main(["exercises", "kernel"]) == 0
    assert written() == ["kernel-key.json", "kernel-solutions.pdf", "kernel.pdf"]
    assert Path("kernel.pdf").read_bytes().startswith(b"%PDF")


def test_students_get_neither_the_solution_nor_the_seed():
    files = exercises.generate("norms", seed=4711).save("week.md")
    sheet, solution = (path.read_text(encoding="utf-8") for path in files)
    assert all(word in solution and word not in sheet for word in ("Solution", "4711"))


def test_default_names_replace_nothing(no_tex):
    Path("norms-solutions.tex").write_text("mine")
    assert [main(["exercises", "norms"]) for _ in range(2)] == [0, 0]
    assert written() == [
        "norms-2-key.json",
        "norms-2-solutions.tex",
        "norms-2.tex",
        "norms-3-key.json",
        "norms-3-solutions.tex",
        "norms-3.tex",
        "norms-solutions.tex",
    ]
    assert Path("norms-solutions.tex").read_text() == "mine"


def test_solutions_are_replaced_only_when_named():
    sheets = exercises.generate("norms")
    Path("week-solutions.md").write_text("mine")
    with pytest.raises(InputError, match="exists already"):
        sheets.save("week.md")
    assert written() == ["week-solutions.md"]
    sheets.save("week.md", solutions="week-solutions.md")
    assert Path("week-solutions.md").read_text(encoding="utf-8") == sheets.markdown(solutions=True)


def test_without_tex_both_sources_are_kept(no_tex):
    with pytest.raises(InputError, match=r"needs pdflatex.* week\.tex.* week-solutions\.tex"):
        exercises.generate("norms").save("week.pdf")
    assert written() == ["week-key.json", "week-solutions.tex", "week.tex"]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("-o week.doc", "must end in"),
        ("-o week.md --solutions key.doc", "must end in"),
        ("-o week.md --solutions ./week.md", "Give two names"),
        ("-o week.md --solutions nowhere/key.md", "folder that exists"),
        ("--variants -3", "variants: a whole number"),
    ],
)
def test_a_bad_command_writes_nothing(words, message, capsys):
    assert main(["exercises", "norms", *words.split()]) == 2
    assert message in capsys.readouterr().err
    assert written() == []


def test_the_command_does_not_load_sympy():
    script = "import sys, symkernel.cli.exercises; assert 'sympy' not in sys.modules"
    subprocess.run([sys.executable, "-c", script], check=True)


def test_the_help_names_every_topic(capsys):
    with pytest.raises(SystemExit):
        build_parser().parse_args(["exercises", "--help"])
    assert set(exercises.topics) <= set(re.findall(r"\w+", capsys.readouterr().out))
