"""Derivations compile, stay on the page, and leave no page blank."""

import os
import re
import shutil
from fractions import Fraction
from functools import cache
from types import SimpleNamespace

import pytest

from symkernel import Claim, Ridge, derive, load, theorems
from symkernel.typeset.saving import compiled
from tests.derivations.samples import LINE, OWN_CLAIMS

pytestmark = pytest.mark.skipif(
    not shutil.which("pdflatex") and "SYMKERNEL_REQUIRE_TEX" not in os.environ, reason="pdflatex is not installed"
)
BEGIN, END = r"\begin{document}", r"\end{document}"
ARTICLE = r"\documentclass[10pt]{article}\usepackage{amsmath,amssymb}"
# As each page is finished, TeX reports the natural height of what is on it. The split removes the glue on top.
MEASURE = r"""\output=\expandafter{\expandafter\measure\the\output}
\def\measure{\ifnum\outputpenalty>-10001 {\setbox0\vbox{\penalty-10000 \unvcopy255}%
\splittopskip=0pt \vbadness=10000 \setbox2\vsplit0 to 0pt \typeout{FILLED \the\ht0}}\fi}
"""
COLUMNS = ["50% & up_1 #2", "größe µ 温度", r"\input{x} $y$ ~^", "W" * 90]


def from_table(folder):
    path = folder / "runs_1 & 2%.csv"
    path.write_text(",".join(COLUMNS) + "\n1,2,3,4\n0,1,0.5,2\n", encoding="utf-8")
    return load({"kernel": "1 + dot(x, y)", "data": str(path), "header": True, "ridge": 1})


@cache
def catalogue():
    return {label: derive(label, theorems[label].example) for label in theorems}


@cache
def own():
    return {label: derive(claim, problem) for label, (claim, problem, _) in OWN_CLAIMS.items()}


@pytest.fixture(scope="module")
def awkward(tmp_path_factory):
    zigzag = [(-1) ** t * t for t in range(12)]
    huge = [Fraction(10**100 + 7, 3**200), Fraction(-(7**120), 11**90)]
    wide = [[(i * j) % 7 - 3 for j in range(11)] for i in range(1, 6)]
    long_name = "a_very_long_name_" * 5
    notation = {"a": r"\hat{\lambda}_{0}^{*}", "gamma": r"\tilde{y}'", "d": "W" * 6, "G": r"\mathbf{K}_{T}^{2}"}
    return {
        "symbolic ridge": derive("ridge_identity", Ridge("1/(1 + (x - y)^2)", range(12), zigzag)),
        "symbolic bound": derive("multiplicative_bound", Ridge("(1 + x*y)^3", range(12), zigzag)),
        "100 digits": derive("ridge_identity", Ridge("(1 + x*y)^2", [huge[0], 2, 3], [1, huge[1], 2])),
        "1,600 rows": derive("ridge_identity", Ridge("1 + x*y", range(1600), [t % 7 for t in range(1600)], 1)),
        "11 inputs": derive("ridge_identity", Ridge("(1 + dot(x, y))^2", wide, range(5), 1)),
        "columns": derive("ridge_identity", from_table(tmp_path_factory.mktemp("table"))),
        "names": derive(Claim(f"{long_name} >= größe", let={long_name: "loss + 1 + a", "größe": "objective"}), LINE),
        "symbols": derive("determinant_identity", Ridge("1 + input_^2*x*y", ["end_1", "λ"], ["par", "x_y_z"], 1)),
        "wide name": derive(Claim("W" * 30 + " > objective", let={"W" * 30: "loss + 1"}), LINE),
        "notation": derive("ridge_identity", theorems.ridge_identity.example, notation=notation),
    }


def joined(derivations, fragment):
    """All in one run of TeX, each from a new page."""
    if fragment:
        preamble, bodies = ARTICLE, [each.latex(fragment=True) for each in derivations.values()]
    else:
        parts = [each.latex().removesuffix(END + "\n").split(BEGIN) for each in derivations.values()]
        preamble, bodies = parts[0][0], [body for _, body in parts]
    pages = (f"\\typeout{{START {label}}}\n{body}\\clearpage\n" for label, body in zip(derivations, bodies))
    return f"{preamble}{BEGIN}{MEASURE}{''.join(pages)}{END}"


def page_counts(derivations, fragment):
    counts = {}
    for report in compiled(joined(derivations, fragment))[1].split("START ")[1:]:
        label = report.splitlines()[0]
        heights = list(map(float, re.findall(r"FILLED ([\d.]+)pt", report)))
        assert not re.findall(r"Overfull.*|Missing character.*", report), label
        assert min(heights) > 5, f"{label} has a blank page"
        counts[label] = len(heights)
    assert list(counts) == list(derivations)
    return counts


@pytest.mark.parametrize("fragment", [False, True], ids=["document", "fragment"])
def test_every_derivation_fits_its_pages(awkward, fragment):
    counts = page_counts(catalogue() | own() | awkward, fragment)
    assert max(counts.values()) <= (9 if fragment else 5)
    if not fragment:
        assert counts["ensemble_identity"] <= 2
        assert counts["ensemble_example"] <= 2


@pytest.mark.parametrize("fault", [r"\null\clearpage", r"\noindent\rule{400pt}{9pt}"], ids=["blank", "overfull"])
def test_a_bad_page_would_be_noticed(fault):
    with pytest.raises(AssertionError, match="bad page"):
        page_counts({"bad page": SimpleNamespace(latex=lambda fragment: fault)}, fragment=True)


def test_what_is_abridged_is_said_to_be(awkward):
    assert "stands for that many digits" in awkward["100 digits"].latex()
    assert "A long table shows" in awkward["1,600 rows"].latex()
    assert "Abridged" not in catalogue()["ridge_identity"].latex()


def test_column_names_stay_text(awkward):
    assert r"50\% \& up\_1 \#2" in awkward["columns"].latex()
    assert r"\input" not in awkward["columns"].latex()


def test_a_pdf_is_written_alone(tmp_path):
    assert (
        derive("variance_range", theorems.variance_range.example)
        .save(tmp_path / "out.pdf")
        .read_bytes()
        .startswith(b"%PDF")
    )
    assert [path.name for path in tmp_path.iterdir()] == ["out.pdf"]
