"""A fragment fits its column, reads as sentences, and leaves the paper's numbers and labels alone."""

import os
import random
import re
import shutil
from functools import cache

import pytest

from symkernel import Claim, InputError, Ridge, derive, theorems
from symkernel.cli.main import main
from symkernel.language.building import number, word
from symkernel.typeset.boxes import Piece, glued
from symkernel.typeset.breaks import best_lines
from symkernel.typeset.document import Chain, Document, Heading, Step, Table, equation
from symkernel.typeset.latex import Printer
from symkernel.typeset.saving import compiled
from symkernel.typeset.style import Style
from symkernel.typeset.writers import as_markdown, as_tex

needs_tex = pytest.mark.skipif(
    not shutil.which("pdflatex") and "SYMKERNEL_REQUIRE_TEX" not in os.environ, reason="pdflatex is not installed"
)
PROVED = ("ridge_identity", "ridge_optimality", "ensemble_identity", "determinant_identity")
WORKED = ("ridge_identity", "multiplicative_bound", "primal_dual", "ensemble_example", "unclipped_bound")
ONE_EQUATION = equation(word("T"), number(2))


@cache
def proof(name):
    return derive(name, seconds=60)


@cache
def samples():
    wide = derive("det(G) >= 0", Ridge("(1 + x*y)^3", range(6), range(6), 1))
    return [*map(proof, PROVED), *(derive(name, theorems[name].example) for name in WORKED), wide]


def log_of(body, width=225, size=10, preamble=""):
    start = rf"\documentclass[{size}pt]{{article}}\usepackage{{amsmath,amssymb,amsthm}}\textwidth={width}pt {preamble}"
    return compiled(rf"{start}\begin{{document}}{body}\end{{document}}")[1]


def labels_in(body, preamble=""):
    """Each label that TeX writes, with its number."""
    spy = r"\makeatletter\AtEndDocument{\def\newlabel#1#2{\typeout{LABEL #1 \@car#2\@nil}}}\makeatother"
    return re.findall(r"LABEL (\S+) (\S+)", log_of(body, preamble=preamble + spy))


@needs_tex
@pytest.mark.parametrize(("width", "size", "told"), [(225, 10, None), (225, 12, 12), (300, 11, None), (450, 12, 12)])
def test_proofs_and_examples_fit_in_their_own_type(width, size, told):
    body = "".join(own.latex(fragment=True, width=width, font_size=told, amsthm=size > 10) for own in samples())
    assert "Overfull" not in log_of(body, width, size)
    assert r"$\displaystyle" not in body


@needs_tex
def test_without_the_width_they_do_not_fit():
    assert "Overfull" in log_of("".join(own.latex(fragment=True) for own in samples()))


@needs_tex
def test_no_width_is_underestimated():
    found = {glued(Printer(own.document.notation).at(t)) for own in samples() for t in own.document.formulas()}
    pieces = [own for own in found if 60 < own.width < 2000]
    log = log_of("".join(rf"\setbox0\hbox{{$\displaystyle {own.tex}$}}\typeout{{WIDE \the\wd0}}x" for own in pieces))
    widths = map(float, re.findall(r"WIDE ([\d.]+)pt", log))
    assert len(pieces) > 50
    assert [own.tex for own, width in zip(pieces, widths, strict=True) if width > own.width] == []


@needs_tex
def test_a_long_reason_is_wrapped_and_a_long_name_is_set_smaller():
    document = Document("")
    document.show(Chain(word("T"), [Step("==", number(2), "by a reason that goes on and on " * 4)]))
    name = "W" * 20
    long_name = derive(Claim(f"{name} > 0", let={name: "loss + 1"}), Ridge("x*y", [1], [1], 1))
    body = as_tex(document, Style(fragment=True, width=225)) + long_name.latex(fragment=True, width=180)
    assert "Overfull" not in log_of(body)
    assert r"$\displaystyle" in body


@needs_tex
def test_numbers_go_on_from_the_papers_and_no_label_is_shared():
    fragments = [proof(name).latex(fragment=True) for name in PROVED[:2]]
    labels = labels_in(r"\begin{equation}x\label{eq1}\end{equation}" + "".join(fragments))
    assert len(dict(labels)) == len(labels) > 3
    assert [own for _, own in labels] == [str(k) for k in range(1, len(labels) + 1)]
    for text in fragments:
        assert set(re.findall(r"\\eqref\{(.*?)\}", text)) == set(re.findall(r"\\label\{(.*?)\}", text))
        assert not re.search(r" \(\d+\)", text)


@needs_tex
@pytest.mark.parametrize(("preamble", "expected"), [("", "1"), (r"\newtheorem{theorem}{Satz}[section]", "0.1")])
def test_a_theorem_has_its_label_and_a_title_that_stays_text(preamble, expected):
    title = r"50% ] of $x_1$ & \undefined{ #1 ~^" + "\n\né"
    text = proof("ridge_identity").latex(fragment=True, title=title, label="thm:ridge_1")
    assert ("thm:ridge_1", expected) in labels_in(text, preamble)
    assert re.findall(r"\\(?:begin|end)\{(theorem|proof)\}", text) == ["theorem", "theorem", "proof", "proof"]


@pytest.mark.parametrize(
    ("claim", "problem"), [("unclipped_bound", None), ("ridge_identity", theorems.ridge_identity.example)]
)
def test_only_what_is_proved_in_general_is_a_theorem(claim, problem):
    text = derive(claim, problem).latex(fragment=True, amsthm=True)
    assert r"\begin{claim}" in text
    assert r"\begin{theorem}" not in text


def test_a_later_proof_cites_a_theorem_by_the_papers_number():
    document = Document("")
    document.say("This.", lead="Theorem 1.")
    document.blocks.append(Heading("Proof"))
    document.say("As in ", "Theorem 1", ".", lead="Claim 2.")
    document.blocks.append(Heading("Proof"))
    text = as_tex(document, Style(fragment=True, label="t", proved=(True, False)))
    assert r"\begin{theorem}\label{t:1}" in text
    assert "\\begin{claim}\\label{t:2}\nAs in Theorem~\\ref{t:1}." in text
    document.blocks.insert(1, Heading("On this data"))
    assert r"\begin{theorem}" not in as_tex(document, Style(fragment=True, label="t", proved=(True, False)))


@needs_tex
def test_a_fragment_ends_the_paragraph_before_it():
    text = proof("ridge_optimality").latex(fragment=True)
    assert "MODE vertical" in log_of("Words " + text.replace("\\relax\n", r"\ifvmode\typeout{MODE vertical}\fi ", 1))


@pytest.mark.parametrize(
    ("after", "mark"),
    [([], "."), (["Here"], "."), (["where"], ","), (["and so"], ","), (["is even."], ""), (["; so"], ";")],
)
def test_a_display_ends_as_its_sentence_needs(after, mark):
    document = Document("")
    document.show(ONE_EQUATION)
    document.say(*after)
    assert f"T = 2{mark}\n\\end" in as_tex(document)
    assert f"T = 2{mark}\n$$" in as_markdown(document)
    assert "; so" not in as_markdown(document)


def test_commas_part_chains_and_come_before_reasons():
    document = Document("")
    document.show(*[Chain(word("T"), [Step("==", number(k), "why")]) for k in (1, 2)])
    assert re.findall(r"= \d(.) \\tag", as_tex(document)) == [",", "."]


def test_a_table_is_split_with_its_first_column_repeated():
    document = Document("", [Table([word("T")] * 6, [[number(7), *(number(10**9 + k) for k in range(5))]])])
    narrow = as_tex(document, Style(fragment=True, width=225))
    assert as_tex(document).count(r"\begin{array}") == 1
    assert narrow.count(r"\begin{array}") == narrow.count(r"\displaystyle 7 ") > 1
    assert re.findall(r"\d{10}", narrow) == [str(10**9 + k) for k in range(5)]


def test_a_matrix_is_set_small_before_it_is_cut():
    text = samples()[-1].latex(fragment=True, width=225)
    assert "smallmatrix" in text
    assert "Abridged" not in text
    assert "smallmatrix" not in samples()[-1].latex()


def test_lines_fit_and_keep_every_piece_in_order():
    draw = random.Random(0)
    for _ in range(300):
        signs = [draw.choice(["+", "=", ""]) for _ in range(draw.randint(1, 12))]
        pieces = [Piece(f"{sign}p{k}", draw.uniform(5, 90), is_factor=not sign) for k, sign in enumerate(signs)]
        first, *rest = lines = best_lines(pieces, 120, 100, 24)
        assert first.width <= 120
        assert all(own.width <= 100 and own.tex.startswith(("+", "=", r"\cdot")) for own in rest)
        assert " ".join(own.tex for own in lines).replace(r"\cdot ", "") == glued(pieces).tex


@pytest.mark.parametrize(
    "options",
    [
        *({"width": own} for own in (179, 1001, float("nan"), "225pt", True)),
        *({"label": own} for own in ("", "a b", "a}", r"\x", "a%", "é", "a\n", "a" * 201)),
        {"font_size": 9},
        {"title": 3},
        {"amsthm": True, "fragment": False},
    ],
)
def test_bad_options_are_refused(options):
    with pytest.raises(InputError, match=next(iter(options)).replace("_", " ")):
        proof("ridge_optimality").latex(**{"fragment": True} | options)


def test_the_command_writes_what_python_does(capsys):
    options = ["--fragment", "--width", "225", "--font-size", "12", "--title", "Least", "--label", "thm:least"]
    assert main(["derive", "--claim", "ridge_optimality", "--seconds", "60", *options]) == 0
    expected = proof("ridge_optimality").latex(fragment=True, width=225, font_size=12, title="Least", label="thm:least")
    assert capsys.readouterr().out == expected
