"""The report and the lines for the terminal, on readings that are written out here."""

import os
import shutil
from dataclasses import replace

import pytest

from symkernel.problems.reading import read_problem
from symkernel.proofreading.judging import judged
from symkernel.proofreading.messages import result_text
from symkernel.proofreading.readings import Reading, statement
from symkernel.proofreading.report import report
from symkernel.proofreading.results import Result
from symkernel.proofreading.steps import Step
from symkernel.tex.tokens import Place
from symkernel.typeset.saving import compiled
from symkernel.typeset.writers import as_markdown, as_tex

PROBLEM = read_problem({"given": {"A": "psd(m)", "v": "vector(m)", "s": "number"}, "assume": ["s > 0"]})
SPELLINGS = {"A": r"\mathbf{K}_{nn}", "s": r"\sigma^{2}", "v": r"\unprintable{v}"}
HOSTILE = "\\input{x} $ % # _ ^ ~ ` ' <b> \x1b[2J \u202e"


def claim(line, source, left, relation, right):
    place, text = Place("paper.tex", line, line), statement(left, relation, right)
    return Reading(place, source, "claim", text, PROBLEM, (left, right), relation, spellings=SPELLINGS)


@pytest.fixture(scope="module")
def result():
    long = r"\left( " + " + ".join(f"z_{{{k}}}" for k in range(90)) + r" \right) = 0"
    readings = [
        claim(1, r"v^\top (K + \sigma^2 I)^{-1} v \ge 0", "v.T @ inv(A + s*I) @ v", ">=", "0"),
        claim(2, r"K (K + \sigma^2 I)^{-1} = I - (K + \sigma^2 I)^{-1}", "A @ inv(A + s*I)", "==", "I - inv(A + s*I)"),
        claim(3, r"(K + \sigma^2 I)^{-1} K = K (K + \sigma^2 I)^{-1}", "inv(A + s*I) @ A", "==", "A @ inv(A + s*I)"),
        Reading(Place(HOSTILE, 4, 4), long, "unread", reason=HOSTILE, advice=HOSTILE),
        Reading(Place("paper.tex", 5, 5), "K = v", "misfit", "A == v", reason="a matrix is no column"),
    ]
    return Result("paper.tex", tuple(judged(readings, seconds=60)), (HOSTILE,))


def test_faults_come_first_with_witnesses_and_proofs_in_the_symbols_of_the_paper(result):
    faults, sound = as_markdown(report(result)).split("### Proved steps")
    assert faults.index("Line 2: refuted") < faults.index("Line 5: refuted") < faults.index("line 4: unread")
    assert r"\mathbf{K}_ {nn}" in faults.partition("**Witness.**")[2]
    assert r"\sigma^{2}" in sound.partition("**Proof.**")[2]
    assert sound.count("**Proof.**") == 2
    assert "unprintable" not in faults + sound


def test_text_from_a_paper_stays_text(result):
    tex, markdown = as_tex(report(result)), as_markdown(report(result))
    assert r"\input" not in tex
    assert [line for line in markdown.splitlines() if "<b>" in line.partition("`")[0]] == []
    assert (tex + markdown + result_text(result)).replace("\n", "").isprintable()


@pytest.mark.skipif(
    not shutil.which("pdflatex") and "SYMKERNEL_REQUIRE_TEX" not in os.environ, reason="pdflatex is not installed"
)
def test_the_report_compiles_and_fits_its_pages(result):
    assert "Overfull" not in compiled(as_tex(report(result)))[1]


def test_a_hypothesis_is_said_once_only_for_the_steps_that_all_have_it():
    reading = claim(1, "", "s", ">", "0")
    apart = replace(reading, problem=replace(PROBLEM, assume=()))
    steps = [
        Step(reading, "holds", hypotheses=("s > 0", "psd(A)")),
        Step(reading, "holds", hypotheses=("s > 0",), conditions=("s != 1",)),
        Step(apart, "holds", hypotheses=("s > 2",)),
    ]
    assert result_text(Result("paper.tex", tuple(steps))).splitlines()[:-1] == [
        "From paper.tex:1 to line 1, each proof assumes: s > 0",
        "paper.tex:1: holds: s > 0",
        "  Hypotheses: psd(A)",
        "paper.tex:1: holds: s > 0",
        "  Defined where: s != 1",
        "paper.tex:1: holds: s > 0",
        "  Hypotheses: s > 2",
    ]
