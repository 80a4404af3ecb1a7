"""Statements that go by induction over the steps. Each is proved, and its false neighbour is not."""

import pytest

from symkernel.checker.letters import after
from symkernel.checker.reading.statements import read
from symkernel.provers.tactics.induction.times import constants_of, until
from tests.provers.statements import goal_of, theorem
from tests.provers.tactics.neighbours import assert_apart

STEPS = "for t in steps"
SOME = {"assume": ["T >= 1"]}
MEAN = {"let": {"h[1]": "0", "h[t + 1]": "h[t] + (y[t] - h[t])/t"}}
DESCENT = {
    "given": {"u": "vector(m)", "Z": "matrix(m, T)", "eta": "number"},
    "assume": ["eta > 0"],
    "let": {"h[1]": "0*u", "h[t + 1]": "h[t] - eta*Z[:, t]", "regret": f"sum(dot(Z[:, t], h[t] - u) {STEPS})"},
}
BOUNDED = {**DESCENT, "assume": ["eta > 0", "norm2(u) <= 1", f"all(norm2(Z[:, t]) <= 1 {STEPS})"]}
PERCEPTRON = {
    "given": {"g": "function"},
    "assume": [f"all(y[t]^2 == 1 and K(x[t], x[t]) <= 4 and y[t]*g(x[t]) >= 1 {STEPS})"],
    "let": {
        "h[1]": "0",
        "h[t + 1]": "h[t] if y[t]*h[t](x[t]) > 0 else h[t] + y[t]*K(x, x[t])",
        "mistakes": f"len([t {STEPS} if not y[t]*h[t](x[t]) > 0])",
    },
}
FILTER = {"given": {"c": "number"}, "assume": ["c > 0"], "let": {"h[1]": "c", "h[t + 1]": "h[t]*a/(h[t] + a)"}}

# The claim, a piece of it, what makes it false in place of that piece, and the problem.
CASES = {
    "a sum of squares": (f"6*sum(t^2 {STEPS}) == T*(T + 1)*(2*T + 1)", "2*T", "T", {}),
    "a false base": (f"sum(1/(t*(t + 1)) {STEPS}) == 1 - 1/(T + 1)", "== 1", "== 2", {}),
    "from the first step": (f"sum(1/t^2 {STEPS}) <= 2 - 1/T", "2 - 1", "2 - 2", SOME),
    "summation by parts": (f"sum(sum(Y[:t]) {STEPS}) == sum((T - t + 1)*y[t] {STEPS})", " + 1", "", {}),
    "a running mean": (f"all(h[t + 1] == sum(Y[:t])/t {STEPS})", "h[t + 1]", "h[t]", MEAN),
    "a filter's precision": ("1/h[T + 1] == 1/c + T/a", "T/a", "T", FILTER),
    "Weierstrass's product": (
        f"prod(1 + y[t] {STEPS}) >= 1 + sum(Y)",
        "1 + sum",
        "2 + sum",
        {"assume": [f"all(y[t] >= 0 {STEPS})"]},
    ),
    "the information gain": (f"sum(log(1 + d[t]/a) {STEPS}) == log(det(I + G/a))", "I + G/a", "a*I + G", {}),
    "regret": ("regret <= norm2(u)/(2*eta) + eta*trace(Z.T @ Z)/2", "Z)/2", "Z)/4", DESCENT),
    "regret with bounds": ("regret <= 1/(2*eta) + eta*T/2", "1/(2*eta) + ", "", BOUNDED),
}
SLOW_TO_FAIL = ("a filter's precision", "regret", "regret with bounds")


@pytest.mark.parametrize("name", CASES)
def test_it_is_proved_with_no_solver_and_its_neighbour_is_not(name):
    claim, piece, other, keys = CASES[name]
    assert piece in claim
    assert_apart(claim, claim.replace(piece, other), keys, searches=name not in SLOW_TO_FAIL)


@pytest.mark.parametrize("name", ["ridge_identity", "determinant_identity", "three_densities", "bayesian_mixture"])
def test_an_identity_of_the_catalogue_rests_on_no_solver(name):
    assert theorem(name).rests_on == ()


def test_novikoffs_bound_is_proved():
    assert_apart("mistakes <= 4*norm2(g)", "mistakes <= norm2(g)", PERCEPTRON, searches=False)


@pytest.mark.parametrize("total", ["objective", "loss", "det(G + a*I)", "trace(G)/T", "sum(Y)", "Y.T @ G @ Y"])
def test_a_total_up_to_a_time_is_what_the_reader_makes_of_the_first_steps(total):
    def claim_of(text):
        goal = goal_of(text, assume=["T >= 1"])
        return read(goal.conclusion, goal.context).goals[-1]

    whole, first = claim_of(f"{total} >= 0"), claim_of(f"all(where({total}, steps=steps[:t]) >= 0 {STEPS})")
    (at,) = first.context
    general = until(whole.left, after(at), constants_of(whole.left, at.space))
    assert general == first.left
