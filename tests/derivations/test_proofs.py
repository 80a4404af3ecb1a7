"""`derive` typesets the general proof when the problem is left open."""

import os
import re
import shutil
from functools import cache

import pytest

from symkernel import Problem, derive, theorems
from symkernel.typeset.saving import compiled
from tests.provers.helpers import GENERAL_THEOREMS

BEGIN, END = r"\begin{document}", r"\end{document}"


@cache
def derivations():
    own = [
        "det(G + a*I) <= prod(K(x[t], x[t]) + a for t in steps)",
        "sum(y[t] for t in steps)^2 <= T*sum(y[t]^2 for t in steps)",
        "Je <= max(norm2(f - fhat[p]) for p in members)",
    ]
    return {claim: derive(claim) for claim in GENERAL_THEOREMS + own} | {
        "free weights": derive("ensemble_identity", Problem(weights="any")),
        "size": derive("leave_one_out", Problem(size=2)),
    }


def test_an_induction_shows_its_lemmas_its_base_and_its_step():
    text = derivations()["clipped_bound"].markdown()
    assert [part for part in ("Proof", "Lemma 1.", "Base case.", "Step.") if part not in text] == []


def test_a_complete_problem_is_worked_through_instead():
    assert "Base case." not in derive("ridge_identity", theorems.ridge_identity.example).markdown()


@pytest.mark.skipif(
    not shutil.which("pdflatex") and "SYMKERNEL_REQUIRE_TEX" not in os.environ, reason="pdflatex is not installed"
)
def test_every_proof_compiles_and_stays_on_the_page():
    assert [label for label, each in derivations().items() if not each.verdict.proof] == []
    parts = [each.latex().removesuffix(END + "\n").split(BEGIN) for each in derivations().values()]
    pages = "".join(f"\\typeout{{START {place}}}\n{body}\\clearpage\n" for place, (_, body) in enumerate(parts))
    reports = compiled(f"{parts[0][0]}{BEGIN}{pages}{END}")[1].split("START ")[1:]
    faults = [re.findall(r"Overfull.*|Missing character.*", report) for report in reports]
    assert dict(zip(derivations(), faults)) == {label: [] for label in derivations()}
