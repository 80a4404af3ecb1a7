"""Several claims in one document, worked examples, and the page that says why a formula is a kernel."""

import re

import pytest

from symkernel import Claim, Ensemble, InputError, Kernel, Ridge, derive, theorems
from symkernel.derivations.reasons import rule_parts
from symkernel.language.terms import Term
from symkernel.language.text import text_of
from symkernel.typeset.document import Paragraph

RUN = Ridge("1 + x*y", points=[0, 1], outcomes=[1, 3], ridge=1)


def prose(derivation):
    paragraphs = (block for block in derivation.document.blocks if isinstance(block, Paragraph))
    lines = ([own.lead, " ", *(p if isinstance(p, str) else text_of(p) for p in own.parts)] for own in paragraphs)
    return "\n".join("".join(line).strip() for line in lines)


def equations(derivation):
    chains = (chain for chain in derivation.document.chains() if chain.steps)
    return [(text_of(chain.start), text_of(chain.steps[-1].term)) for chain in chains]


def test_each_rule_comes_after_those_that_it_cites_and_only_once():
    text = prose(derive("psd(K)", Kernel("exp(x*y)*(1 + x*y)^2")))
    steps = re.findall(r"^(\d+)\. (.*)$", text, re.MULTILINE)
    assert [own.split(" is ")[0] for _, own in steps].count("x*y") == 1
    assert "a product of kernels, by lines" in steps[-1][1]
    for place, own in steps:
        assert all(int(k) < int(place) for k in re.findall(r"\d+", own.partition(", by line")[2]))


def test_the_formulas_in_a_rule_are_typeset_and_its_words_are_not():
    parts = rule_parts("log(1 + N) for N on x >= 0, a novel(rule)")
    assert [text_of(own) for own in parts if isinstance(own, Term)] == ["log(1 + N)", "N", "x >= 0"]
    assert "".join(own for own in parts if isinstance(own, str)).endswith(", a novel(rule)")


@pytest.mark.parametrize(
    ("claim", "formula", "features"),
    [
        ("psd(K)", "2 + x + y + x*y", "1 + x/2 and x"),
        ("psd(K)", "(c^2 + x*y)^2", "1, x and x^2"),
        ("psd(K - kernel(2*x*y))", "(1 + x*y)^2", "1 and x^2"),
    ],
)
def test_a_polynomial_shows_its_features(claim, formula, features):
    text = prose(derive(claim, Kernel(formula)))
    assert f"The features are {features}." in text
    assert "assume" not in text


@pytest.mark.parametrize("formula", ["1/2 + x + y + x*y", "exp(dist2(x, y))"])
def test_what_is_no_kernel_shows_points_a_matrix_and_a_negative_form(formula):
    page = derive("psd(K)", Kernel(formula))
    assert "the Gram matrix of K is" in prose(page)
    assert "features" not in prose(page)
    assert list(page.document.chains())[-1].steps[-1].relation == "<"


def test_hypotheses_that_fix_the_data_read_as_data():
    page = derive("ensemble_example", theorems.ensemble_example.example)
    assert "Assume" not in prose(page)
    assert "basis}" not in page.markdown()
    assert ("K(x, 3)", "2 + 6*x + 9*x^2 + 27*x^3") in equations(page)
    assert r"X = \{0, 1\}" in page.latex()


def test_any_other_hypothesis_of_an_example_is_still_stated():
    text = prose(derive(Claim("loss <= 8", assume=["x[:] == [0, 1]", "objective == 3"]), RUN))
    assert text.startswith("Example.")
    assert "objective == 3" in text
    assert "x[:]" not in text
    assert "x[:] == [0, 2]" in prose(derive(Claim("loss <= 8", assume=["x[:] == [0, 2]"]), RUN))


def test_the_sum_of_an_ensemble_has_its_like_terms_added():
    ensemble = Ensemble(["1 + 2*x*y", "3*x*y + x^2*y^2 - x*y"], points=[0, 1], target="x")
    assert ("K(x, y)", "1 + 4*x*y + x^2*y^2") in equations(derive("Je <= Jm", ensemble))


def test_data_and_workings_are_said_once():
    page = derive(["loss <= 8", "ridge_identity", "loss <= objective"], RUN)
    assert [own.status for own in page.verdicts] == ["holds", "holds", "refuted"]
    assert page.verdict is page.verdicts[2]
    text = prose(page)
    assert [text.count(own) for own in ("Take", "The on-line steps.", "The fit.", "the on-line loss")] == [1] * 4
    assert equations(page)[-3:] == [("loss", "29/4"), ("objective", "3"), ("loss", "objective")]


def test_a_counterexample_on_other_data_has_its_own_workings():
    page = derive(["loss >= 0", "loss <= 7"], Ridge("1 + x*y", points=[0, 1], outcomes=[1, 3]))
    assert page.verdict.status == "refuted"
    assert prose(page).count("The on-line steps.") == 2


def test_later_proofs_cite_earlier_lines():
    page = derive(["ridge_identity", "determinant_identity", "multiplicative_bound"])
    text = prose(page)
    assert [text.count(own) for own in ("Woodbury", "a > 0 and", "Put ", "Theorem 3.")] == [1] * 4
    numbers = [chain.steps[-1].reason for chain in page.document.chains() if chain.steps and chain.steps[-1].reason]
    assert numbers == [f"({k})" for k in range(1, len(numbers) + 1)]
    assert set(re.findall(r"(?<= )\(\d+\)", text)) == set(numbers)


def test_a_hypothesis_of_one_claim_stays_out_of_the_setting():
    given = {"u": "number", "v": "number"}
    claims = [Claim("u^3 + v^2 >= u", given=given, assume=[own]) for own in ("u >= 1", "u >= 2")]
    setting, _, rest = prose(derive(claims)).partition("Claim 1.")
    assert "any real numbers" in setting
    assert "u >=" not in setting
    assert "Claim 2. Assume that u >= 2. Then" in rest


@pytest.mark.parametrize(
    ("label", "cited"),
    [("multiplicative_bound", ["ridge identity"]), ("clipped_bound", ["ridge identity", "determinant identity"])],
)
def test_a_theorem_alone_cites_those_that_it_builds_on(label, cited):
    page = derive(label)
    assert page.verdict.scope == "all"
    assert all(f"the {own} " in prose(page) for own in cited)
    assert "Woodbury" not in prose(page)


def test_a_theorem_builds_only_on_true_ones_before_it():
    labels = list(theorems)
    for label in labels:
        assert all(
            theorems[own].is_true and labels.index(own) < labels.index(label) for own in theorems[label].builds_on
        )


def test_an_empty_list_is_refused():
    with pytest.raises(InputError, match="needs a claim"):
        derive([])


def test_a_ridge_for_each_point_is_stated_as_a_list():
    run = Ridge("x*y", [1, 2], [1, 2], [1, 2])
    assert [own.status for own in derive(["sum(a) == 3", "sum(a) > 3"], run).verdicts] == ["holds", "refuted"]
