"""What a derivation says, for users' claims and for the false neighbours of the catalogue."""

import re

import pytest

from symkernel import InputError, Problem, Ridge, check, derive, search, theorems
from symkernel.derivations import series, subjects
from tests.derivations.samples import LINE, OWN_CLAIMS, example_of
from tests.mutants import mutants

NOISE = r"(?<![\d.])1 \\cdot|\\cdot 1(?![\d.])|[-+] \(- \d+\)(?![\^ ]\S)|[-+] [-+] "


def text_of(label):
    return derive(*OWN_CLAIMS[label][:2]).latex()


@pytest.mark.parametrize("label", OWN_CLAIMS)
def test_a_claim_of_ones_own(label):
    claim, problem, status = OWN_CLAIMS[label]
    derivation = derive(claim, problem)
    assert derivation.verdict.status == status
    assert "cannot be written out" not in derivation.latex()
    assert not re.search(NOISE, derivation.latex())


@pytest.mark.parametrize(
    ("label", "words"),
    [
        ("not a kernel", "This quadratic form is negative"),
        ("not semidefinite", "is negative"),
        ("not symmetric", "It is not symmetric"),
        ("hypothesis fails", "is negative"),
        ("refuted", "L_T > J_T"),
        ("enclosures", "every digit shown is certified"),
        ("irrational members", r"K_{1}(x, 0)"),
        ("many monomials", "the monomials are orthogonal"),
        ("not a member", "has the basis $[1, x]$"),
        ("irrational", r"\mathrm{e}^{- 2}"),
        ("let", r"\mathit{regret} \ge 0." "\n" r"\end{align*}" "\n\n" r"\textbf{Verdict"),
    ],
)
def test_the_workings_show_the_reason(label, words):
    assert words in text_of(label)


def test_the_papers_example_is_in_the_papers_form():
    text = derive("ensemble_identity", theorems.ensemble_identity.example).latex().replace(" ", "")
    assert r"\frac{1}{12}(-23K_e(x,0)+48K_e(x,1)-33K_e(x,2)+8K_e(x,3))" in text
    assert r"G_{K_{1}}^{+}=\frac{1}{2}\begin{pmatrix}3&-1\\-1&1\end{pmatrix}" in text
    assert (
        derive("ensemble_example", theorems.ensemble_example.example).latex().replace(" ", "").count("-23K_e(x,0)") == 2
    )  # claimed, and found


def test_a_condition_is_stated_only_where_the_workings_need_one():
    assert "assume that" not in derive("ridge_identity", theorems.ridge_identity.example).latex()
    dropping_rank = Ridge("x*y", ["s"], [1], ridge=1)
    assert r"assume that $s" in derive("norm2(project(x)) <= 1", dropping_rank).latex()


def test_counts_in_the_prose():
    text = derive("variance_range", Ridge("1 + x*y", range(30), range(30), 1)).latex()
    assert "The other 26 cases" in text
    assert r"\langle 22 \text{ more}\rangle" in text


def test_own_notation_reaches_the_verdict():
    text = derive(
        "ridge_identity", theorems.ridge_identity.example, notation={"a": r"\lambda", "gamma": r"\hat{y}"}
    ).latex()
    assert r"for every admissible $\lambda$" in text
    assert r"\gamma" not in text


def test_rational_values_have_no_decimals():
    assert not re.search(r"\d\.\d", derive("loss >= objective/2", LINE).markdown())


@pytest.mark.parametrize("label", theorems)
def test_mutants_are_worked_without_a_fault(label):
    found, problem = mutants(theorems[label]), example_of(label)
    for mutant in found[:: max(1, len(found) // 4)]:
        try:
            status = check(mutant.claim, problem).status
        except InputError:
            continue  # such as a function for an index
        derivation = derive(mutant.claim, problem)
        assert derivation.verdict.status == status
        assert "cannot be written out" not in derivation.latex(), mutant.label


def test_an_example_that_holds_leaves_its_theorem_undecided(monkeypatch):
    monkeypatch.setattr(series, "bounded", lambda work, seconds: work())
    monkeypatch.setattr(subjects, "prove", lambda claim, problem, **_: search(claim, instances=1, seconds=None))
    derivation = derive("ridge_optimality")
    page, on_example = derivation.markdown(), derive("ridge_optimality", example_of("ridge_optimality"))
    assert (derivation.verdict.status, on_example.verdict.status) == ("undecided", "holds")
    assert list(derivation.document.chains()) == list(on_example.document.chains())
    assert "the claim itself is undecided" in page


def test_a_proof_that_needs_equal_weights_assumes_them_in_its_statement():
    derivation = derive("Je <= Jm")
    statement, _, proof = derivation.latex().partition("{Proof}")
    assert derivation.verdict.status == "holds"
    assert proof
    assert "w_{p} = 1 / n" in statement.partition("Assume that")[2].partition("Then")[0]


@pytest.mark.parametrize("assume", ["c*e == 0", "c == 0 or e == 0"])
def test_the_workings_stay_on_one_branch_of_the_hypotheses(assume):
    problem = Problem(gram=[["c", 0], [0, "e"]], assume=assume)
    assert derive("rank(G) <= 1", problem).verdict
    assert not problem.value("rank(G)").has(2)


def test_the_workings_do_not_exclude_every_admissible_value():
    problem = Problem(kernel="1 + x*y", points=[0, 1], outcomes=[1, "c"], ridge=1, assume="c == 1 or c == 2")
    assert r"assume that $c - 1 \ne 0$. The verdict" in derive("c == 1 or c == 2", problem).markdown()
