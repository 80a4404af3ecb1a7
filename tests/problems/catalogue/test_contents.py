"""The catalogue has these entries, and each says this. A statement that is merely true would pass every other test."""

import pytest
import sympy

from symkernel import Claim, Problem, check, theorems
from symkernel.language.operators import COMPARE
from symkernel.language.parser import parse
from symkernel.language.unparser import unparse
from symkernel.problems.preparation import prepare
from tests.problems.catalogue.samples import RUNS

LOG = "log(det(I + G/a))"
BOUNDED = "all(abs(y[t]) <= B for t in steps)"
RIDGE = ["a > 0", "psd(G)"]
# For each entry: conjuncts that its statement must have, and hypotheses that it must have.
THEOREMS = {
    "reproducing_property": (["inner(g, K(x, u)) == g(u)", "psd(G)"], ["psd(K)"]),
    "sum_of_kernels": (
        [
            "sum(share(f, p) for p in members) == f",
            "norm2(f, S) == sum(norm2(share(f, p), kernel[p]) for p in members)",
        ],
        [],
    ),
    "projection": (["all(inner(g - P, K(x, x[t])) == 0 for t in steps)", "project(g) == P"], ["psd(K)"]),
    "ensemble_identity": (
        ["Jm - Je == sum(w[p]*w[q]*norm2(fhat[p] - fhat[q]) for p in members for q in members)/2"],
        ["member(f)", "all(member(fhat[p]) for p in members)"],
    ),
    "ensemble_gain": (["Je <= Jm"], ["all(w[p] >= 0 for p in members)"]),
    "orthogonal_errors": (["Je == Jm/n"], ["all(w[p] == 1/n for p in members)"]),
    "ensemble_example": (["fhat[1] == 1 + x + x^2", "Je == 1", "norm2(e1) == norm2(e2) == Jm == 3/2"], []),
    "ridge_optimality": (
        [
            "sum((g(x[t]) - y[t])^2 for t in steps) + a*norm2(g)"
            " == objective + sum((g(x[t]) - fit(x[t]))^2 for t in steps) + a*norm2(g - fit)"
        ],
        RIDGE,
    ),
    "ridge_identity": (
        ["sum((gamma[t] - y[t])^2/(1 + d[t]/a) for t in steps) == objective == a*Y.T @ inv(G + a*I) @ Y"],
        RIDGE,
    ),
    "variance_range": (["all(0 <= d[t] <= K(x[t], x[t]) for t in steps)"], RIDGE),
    "determinant_identity": (["prod(d[t] + a for t in steps) == det(G + a*I)"], RIDGE),
    "frobenius_identity": ([], RIDGE),
    "three_densities": (["chain_V == marginal_V == direct_V", "chain_E == marginal_E == direct_E"], RIDGE),
    "multiplicative_bound": (["loss <= (1 + c^2/a)*objective"], [*RIDGE, "all(K(x[t], x[t]) <= c^2 for t in steps)"]),
    "clipped_bound": (
        [f"sum((clip(gamma[t], -B, B) - y[t])^2 for t in steps) <= objective + 4*B^2*{LOG}"],
        [*RIDGE, BOUNDED],
    ),
    "finite_dimensional_bound": (
        [f"{LOG} <= input_dim*log(1 + T*R^2/(a*input_dim))"],
        ["a > 0", "all(dot(x[t], x[t]) <= R^2 for t in steps)"],
    ),
    "bayesian_mixture": ([], RIDGE),
    "leave_one_out": (
        [
            "all(y[t] - where(fit, steps=[s for s in steps if s != t])(x[t])"
            " == alpha[t]/inv(G + a*I)[t, t] for t in steps)"
        ],
        RIDGE,
    ),
    "primal_dual": ([], RIDGE),
    "elliptical_potential": (
        [f"sum(d[t]/(a + d[t]) for t in steps) <= {LOG}", f"sum(min(1, d[t]/a) for t in steps) <= 2*{LOG}"],
        RIDGE,
    ),
    "kaar_bound": (
        [f"sum((a*gamma[t]/(a + d[t]) - y[t])^2 for t in steps) <= objective + B^2*{LOG}"],
        [*RIDGE, BOUNDED],
    ),
    "power_function": (
        ["(g(u) - project(g)(u))^2 <= (K(u, u) - k(u).T @ pinv(G) @ k(u))*norm2(g - project(g))"],
        ["psd(K)"],
    ),
}
VARIANTS = {
    "rbf_without_minus_sign": ([], []),
    "strictly_positive_variance": (["all(d[t] > 0 for t in steps)"], RIDGE),
    "multiplicative_bound_unsquared": (
        ["loss <= (1 + c^2/a)*objective"],
        [*RIDGE, "all(K(x[t], x[t]) <= c for t in steps)"],
    ),
    "strict_clipped_loss": (["all((clip(gamma[t], -B, B) - y[t])^2 < 4*B^2 for t in steps)"], [*RIDGE, BOUNDED]),
    "unclipped_bound": ([f"loss <= objective + 4*B^2*{LOG}"], [*RIDGE, BOUNDED]),
    "strict_ensemble_gain": (["Je < Jm"], []),
    "ensemble_beats_best_member": (["Je <= min(norm2(f - fhat[p]) for p in members)"], []),
    "loss_ignores_order": (["loss == where(loss, steps=reversed(steps))"], RIDGE),
}


def tree_of(name):
    return parse(str(theorems[name].statement))


def conjuncts(name):
    statement = tree_of(name)
    return statement.children if statement.kind == "and" else (statement,)


def test_the_entries():
    assert {name: theorem.is_true for name, theorem in theorems.items()} == (
        dict.fromkeys(THEOREMS, True) | dict.fromkeys(VARIANTS, False)
    )


@pytest.mark.parametrize("name", THEOREMS | VARIANTS)
def test_what_an_entry_says(name):
    theorem, (says, assumes) = theorems[name], (THEOREMS | VARIANTS)[name]
    assert set(map(parse, says)) <= set(conjuncts(name))
    hypotheses = prepare(theorem, theorem.example_problem).hypotheses
    assert set(map(parse, assumes)) <= {parse(hypothesis.text) for hypothesis in hypotheses}
    assert theorem.meaning.endswith(".")
    assert theorem.source


@pytest.mark.parametrize("name", THEOREMS)
def test_no_comparison_has_the_same_text_on_both_sides(name):
    theorem = theorems[name]
    comparisons = [term for term in prepare(theorem, theorem.example_problem).conclusion.walk() if term.word is COMPARE]
    assert comparisons
    assert all(len(set(term.parts)) == len(term.parts) for term in comparisons)


def test_the_ensemble_identity_does_not_ask_for_the_target_in_each_space():
    stated = set(map(str, theorems.ensemble_identity.assume.values()))
    assert stated == {"member(f)", "all(member(fhat[p]) for p in members)"}


def test_the_worked_example_has_its_four_expansions_in_sections():
    sections = [f"K(x, {u})" for u in range(3)]
    expansions = [line for line in conjuncts("ensemble_example") if all(s in unparse(line) for s in sections)]
    assert [unparse(line.children[0]) for line in expansions] == ["e1", "e2", "f - fe", "fhat[1] - fhat[2]"]


def test_the_frobenius_identity_is_about_the_bordered_determinant():
    run = Problem(**RUNS["full rank"])
    system = run.value("G") + sympy.eye(3) / 3
    body, *clauses = tree_of("frobenius_identity").children[1].children
    for side in body.children:
        values = run.value(f"[{unparse(side)} {' '.join(map(unparse, clauses))}]")
        assert list(values) == [system[:t, :t].det() for t in (1, 2, 3)]


def test_primal_and_dual_are_the_fit_by_both_formulas():
    keys = RUNS["low rank"]
    features, outcomes = sympy.Matrix([[1, x] for x in keys["points"]]), sympy.Matrix(keys["outcomes"])
    weights = (features.T * features + keys["ridge"] * sympy.diag(sympy.S.Half, 1)).solve(features.T * outcomes)
    primal, dual, *_ = sides = tree_of("primal_dual").children
    assert ("Phi" in unparse(primal), "Phi" in unparse(dual)) == (True, False)
    for side in sides:
        assert check(Claim(f"{unparse(side)} == {weights[0] + 7 * weights[1]}", let={"u": "7"}), Problem(**keys))
