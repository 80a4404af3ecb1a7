"""Derivations as files, on the command line and in notebooks."""

import os

import pytest

from symkernel import Ensemble, InputError, Kernel, check, derive, theorems
from symkernel.cli.main import main
from tests.derivations.samples import LINE, OWN_CLAIMS

PROBLEM = ["--kernel", "1 + x*y", "--points", "0", "1", "--outcomes", "1", "3"]


@pytest.fixture(scope="module")
def derivation():
    return derive("variance_range", theorems.variance_range.example)


def test_the_name_chooses_the_format(derivation, tmp_path):
    assert derivation.save(tmp_path / "a.tex").read_text().startswith(r"\documentclass")
    assert r"\documentclass" not in derivation.save(tmp_path / "b.tex", fragment=True).read_text()
    markdown = derivation.save(tmp_path / "c.md").read_text()
    assert markdown.startswith("## Variance range")
    assert "| $t$ | $x_{t}$ |" in markdown
    assert markdown.count("$$") % 2 == 0


@pytest.mark.parametrize(("file", "fragment"), [("a.docx", False), ("a", False), ("a.pdf", True)])
def test_other_names_are_refused(derivation, tmp_path, file, fragment):
    with pytest.raises(InputError, match="must end in"):
        derivation.save(tmp_path / file, fragment=fragment)
    assert not list(tmp_path.iterdir())


def test_a_failed_write_leaves_the_old_file(derivation, tmp_path, monkeypatch):
    def full_disk(*_):
        raise OSError(28, "No space left on device")

    path = tmp_path / "a.tex"
    path.write_text("old")
    with monkeypatch.context() as patch, pytest.raises((InputError, OSError)):
        patch.setattr(os, "replace", full_disk)
        derivation.save(path)
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "old")
    assert derivation.save(path).read_text() == derivation.latex()


def test_without_tex_the_latex_is_kept_and_nothing_is_replaced(derivation, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    for file in ("a.pdf", "a.tex"):
        (tmp_path / file).write_text("old")
    with pytest.raises(InputError, match=r"needs pdflatex.*kept in .*a-2\.tex"):
        derivation.save(tmp_path / "a.pdf")
    assert [(tmp_path / file).read_text() for file in ("a.pdf", "a.tex", "a-2.tex")] == [
        "old",
        "old",
        derivation.latex(),
    ]


def test_the_command_prints_latex(capsys):
    assert main(["derive", *PROBLEM, "--notation", r"a=\lambda", "--fragment"]) == 0
    assert r"\lambda > 0" in capsys.readouterr().out


def test_the_command_writes_several_claims_to_one_file(tmp_path, capsys):
    path = tmp_path / "out.md"
    assert main(["derive", *PROBLEM, "--claim", "ridge_identity", "--claim", "loss < 0", "-o", str(path)]) == 1
    assert capsys.readouterr().out.splitlines() == ["holds: ridge_identity", "refuted: loss < 0", f"Written to {path}."]
    assert path.read_text().count("**Verdict.**") == 2


@pytest.mark.parametrize("options", [["-o", "out.txt"], ["--notation", r"a=\input"], ["--width", "22"]])
def test_bad_input_to_the_command(options, capsys):
    assert main(["derive", *PROBLEM, *options]) == 2
    assert capsys.readouterr().out == ""


@pytest.mark.parametrize(
    "problem", [Kernel("1 + x*y"), Kernel("1 + x*y").rkhs, LINE, Ensemble(["1 + x*y", "x*y"], [0, 1], target="x")]
)
def test_a_problem_displays_as_mathematics(problem):
    text = problem._repr_latex_()
    assert text.startswith("$$")
    assert text.endswith("$$")
    assert "(x, y)" in text


@pytest.mark.parametrize("label", OWN_CLAIMS)
def test_a_verdict_displays_as_mathematics(label):
    claim, problem, status = OWN_CLAIMS[label]
    verdict = check(claim, problem)
    assert verdict._repr_markdown_().startswith(f"**{status}")
    assert ("Counterexample" in verdict._repr_markdown_()) == (status == "refuted")
    assert not hasattr(verdict, "_repr_latex_")  # VS Code would prefer it, and cannot show prose in it


def test_a_derivation_displays_as_mathematics(derivation):
    assert derivation._repr_markdown_() == derivation.markdown()
    assert not hasattr(derivation, "_repr_latex_")
    assert repr(derivation) == "<Derivation of variance_range: holds>"
