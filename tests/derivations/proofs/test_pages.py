"""A proof reads as a person would write it."""

import os
import re
import shutil

import pytest

from symkernel import Claim, derive, theorems
from symkernel.cli.main import main
from symkernel.derivations.proofs.abbreviations import with_subscripts
from symkernel.typeset.document import mapped_blocks
from symkernel.typeset.saving import compiled
from symkernel.typeset.writers import as_tex
from tests.derivations.proofs.arguments import CLAIMS, document_of

BEGIN, END = r"\begin{document}", r"\end{document}"


def latex(label):
    document = document_of(label)
    document.blocks = mapped_blocks(document.blocks, with_subscripts)
    return as_tex(document)


def plain(text):
    return re.sub(r"\\,|\\left|\\right|[ &{}]", "", text)


def missing(text, *parts):
    return [part for part in parts if plain(part) not in plain(text)]


def test_the_ridge_identity_is_short_and_has_its_classical_steps():
    steps = r"A_t = aI + \Phi_t^\top \Phi_t", r"= a \phi_t^\top A_{t-1}^{-1} \phi_t", "Sherman--Morrison"
    assert missing(latex("ridge"), *steps, "multiplying out", "Base case.", "Step.", "both sides grow by") == []
    assert len(list(document_of("ridge").chains())) <= 12


def test_an_inequality_is_a_sum_of_squares():
    assert re.search(r"=.*\\lVert.*\\rVert.*\^2.*\\ge0", plain(latex("completed square")), re.S)


def test_a_claim_of_invertibility_is_argued_and_not_left_as_a_side_condition():
    assert missing(latex("invertible"), r"\succ 0", r"\ne 0", "the matrix is definite") == []


def test_cases_are_cases():
    assert missing(latex("cases"), "by cases", "Case 1.", "Case 2.") == []


@pytest.mark.parametrize("label", CLAIMS)
def test_a_line_has_a_number_only_if_it_is_cited(label):
    text = latex(label)
    numbers = re.findall(r"footnotesize \((\d+)\)", text)
    prose = re.sub(r"(?s)\\begin{align\*}.*?\\end{align\*}|\$.*?\$", "", text)
    assert numbers == [str(k) for k in range(1, len(numbers) + 1)]
    assert set(re.findall(r"\((\d+)\)", prose)) == set(numbers)


@pytest.mark.parametrize("label", ["ridge", "determinant", "ensemble", "other ridge", "inverses"])
def test_no_line_is_printed_that_nothing_uses(label):
    *lines, _ = document_of(label).chains()
    assert all(line.steps[-1].reason for line in lines)


def test_the_users_names_and_notation_are_kept_and_ours_step_aside():
    claim = Claim("A <= K(u, u)", given={"u": "point"}, let={"A": "variance(u)"})
    proof = derive(claim, notation={"a": r"\sigma^2"}, seconds=None).latex().partition("Proof}")[2]
    assert missing(proof, r"(G + \sigma^2 I)^{-1}", "K(u, u) - A") == [] and "Put $A" not in proof


def test_a_step_that_only_z3_checked_says_so():
    page = derive("sin(Y.T @ Y)^2 <= 1", seconds=None)
    assert ("z3" in page.verdict.rests_on, "checked only by z3" in page.markdown()) == (True, True)
    assert "z3" not in latex("logarithm")


def test_a_theorem_is_stated_for_any_weights_and_constants():
    assert missing(derive("ensemble_identity", seconds=None).latex(), r"Assume that", r"\sum_{p=1}^n w_p = 1") == []
    page = derive("multiplicative_bound", seconds=None).latex()
    assert "Let $c$ be any real number" in page and "default" not in page


def test_a_later_claim_cites_an_earlier_one(capsys):
    first, second = "Y.T @ inv(G + a*I) @ Y <= Y.T @ Y/a", "2*Y.T @ inv(G + a*I) @ Y <= 2*Y.T @ Y/a"
    assert main(["derive", "--claim", first, "--claim", first, "--claim", second, "--seconds", "60"]) == 0
    assert "by Claim 1" in capsys.readouterr().out


def test_a_complete_problem_is_worked_through_instead():
    assert "Base case." not in derive("ridge_identity", theorems.ridge_identity.example).markdown()


@pytest.mark.skipif(
    not shutil.which("pdflatex") and "SYMKERNEL_REQUIRE_TEX" not in os.environ, reason="pdflatex is not installed"
)
def test_every_proof_compiles_and_stays_on_the_page():
    parts = [latex(label).removesuffix(END + "\n").split(BEGIN) for label in CLAIMS]
    pages = "".join(f"\\typeout{{START {place}}}\n{body}\\clearpage\n" for place, (_, body) in enumerate(parts))
    reports = compiled(f"{parts[0][0]}{BEGIN}{pages}{END}")[1].split("START ")[1:]
    faults = [re.findall(r"Overfull.*|Missing character.*", report) for report in reports]
    assert dict(zip(CLAIMS, faults)) == {label: [] for label in CLAIMS}
