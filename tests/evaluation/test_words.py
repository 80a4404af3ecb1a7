"""The meaning of each part of the claim language. Every true statement is also refuted when negated."""

import pytest
import sympy

from symkernel import Claim, InputError, Kernel, Problem, Ridge, UndefinedError, check

KEYS = {"kernel": "1 + x*y", "points": [0, 1, 2], "outcomes": [1, 3, 2]}
RUN = Problem(**KEYS)
PLANE = Ridge("1 + dot(x, y)", [[0, 1], [2, 3]], [1, 2])
LINE = Kernel("1 + x*y")


@pytest.mark.parametrize(
    "statement",
    [
        "-2^2 == -4 and 2^3^2 == 512 and 2^-1 == 0.5 and 8/4/2 == 1 and 8 - 4 - 2 == 2 and 0^0 == 1",
        "0.1 + 0.2 == 0.3",
        "1 < 2 <= 2 != 3 and not 1 < 3 < 2",
        "T == 3 and steps == [1, 2, 3] and x[1] == 0 and y[T] == 2 and y[2:3] == [3, 2]",
        "sum(y[t] for t in steps if t != 2) == 3 and prod(y[t] for t in steps) == 6",
        "sum(s*t for t in steps for s in range(1, t)) == 11",
        "sum(sum(t for t in range(1, t)) + t for t in steps) == 10",
        "sum(t for t in []) == 0 and prod(t for t in []) == 1",
        "all(t > 9 for t in []) and not any(t > 0 for t in [])",
        "max(y[t] for t in steps) == 3 and min(2, a + 2) == 2 and clip(5, 0, 1) == 1",
        "(1 if T == 3 else 1/0) == 1",
        "G == [[1, 1, 1], [1, 2, 3], [1, 3, 5]] and G[2, 3] == 3 and G[2:3, 2:3] == [[2, 3], [3, 5]]",
        "G == Phi @ Sigma @ Phi.T and G != G + I and G - G == 0",
        "det(G) == 0 and trace(G) == 8 and rank(G) == 2 and psd(G) and not psd(G - a*I)",
        "Y.T @ Y == 14 and k(3) == [1, 4, 7] and G^2 == G @ G and (G + I)^-1 == inv(G + I)",
        "(G + a*I) @ alpha[:] == Y",
        "fit == sum(alpha[t]*K(x, x[t]) for t in steps) and fit != 2*fit",
        "objective == sum((fit(x[t]) - y[t])^2 for t in steps) + a*norm2(fit)",
        "loss == sum((gamma[t] - y[t])^2 for t in steps)",
        "variance(5) == K(5, 5) - k(5).T @ inv(G + a*I) @ k(5)",
        "dim == 2 and input_dim == 1 and member(1 + x) and not member(x^2) and inner(1 + x, 2 - x) == 1",
        "project(3 - x) == 3 - x",
        "root(z^3 - z, 1) == -1 and root((z - 1)^2*(z - 2), 2) == 2 and 1.41 < root(z^2 - 2, 2) < 1.42",
        "where(a, ridge=2*a) == 2*a and where(where(a, ridge=a + 1), ridge=2*a) == 2*a + 1",
        "where(objective, ridge=2*a) > objective and where(gamma[2], ridge=1) == 1/2",
        "where(objective, ridge=0) == 3/2",
        "where(objective, steps=reversed(steps)) == objective and where(y[1], steps=reversed(steps)) == 2",
        "where(T, steps=[1, 1]) == 2 and where(objective, steps=[]) == 0",
        "all(where(fit, steps=range(1, t))(x[t]) == gamma[t] for t in steps)",
        "all(where(variance(2), steps=range(1, t)) >= d[3] for t in steps)",
        "all(y[t] - where(fit, steps=[s for s in steps if s != t])(x[t]) == alpha[t]/inv(G + a*I)[t, t]"
        " for t in steps)",
        "where(loss, outcomes=2*Y) == 4*loss",
    ],
)
def test_true_statements(statement):
    assert check(statement, RUN).status == "holds"
    assert check(f"not ({statement})", RUN).status == "refuted"


def test_points_with_several_coordinates():
    assert check(
        "input_dim == 2 and x[2] == [2, 3] and x[2][1] == 2 and K(x[1], x[2]) == 4 == 1 + x[1].T @ x[2]", PLANE
    )
    assert check("fit([1, 1]) == fit(1, 1) and norm2(x1 - 2*x2) == 5 and dist2(x[1], x[2]) == 8", PLANE)


@pytest.mark.parametrize(
    "term",
    [
        "d[0]",
        "gamma[T + 1]",
        "y[-1]",
        "G[1, 4]",
        "1/(T - 3)",
        "0^-1",
        "1/(log(6) - log(2) - log(3))",
        "log(0)",
        "sqrt(-1)",
        "(-8)^(1/3)",
        "max(t for t in steps if t > 5)",
        "trace(0*inv(G))",
        "norm2(x^2)",
        "root(z^2 + 1, 1)",
        "clip(0, 1, -1)",
        "where(loss, ridge=-1)",
        "where(loss, steps=[4])",
    ],
)
def test_an_undefined_term_is_neither_true_nor_false(term):
    for claim in (f"{term} == {term}", f"0*({term}) != 0"):
        verdict = check(claim, RUN)
        assert verdict.status == "inapplicable"
        assert "undefined" in verdict.reason
    with pytest.raises(UndefinedError):
        RUN.value(term)


@pytest.mark.parametrize(
    ("claim", "message"),
    [
        ("objectiv > 0", "Did you mean 'objective'"),
        ("ridge_identiy", "Did you mean 'ridge_identity'"),
        ("q > 0", "both in assume and in a claim"),
        ("gamma > 0", "compares numbers"),
        ("ln(a) > 0", "Write log"),
        ("Je > 0", "ensemble"),
        ("loss", "not true or false"),
        ("G >= 0", "psd"),
        ("G*G == G", "@"),
        ("Y @ Y == 0", r"\.T"),
        ("G + 1 == G", "different sizes"),
        ("y[1/2] == 0", "whole number"),
        ("K(1) == 0", "two points"),
        ("fit([1, 2]) == 0", "coordinates"),
        ("where(loss, target=2) > 0", "can change"),
        ("root(z^2 - a, 1) > 0", "one unknown"),
        ("sum(y[t] > 0 for t in steps) == 3", "truth value"),
    ],
)
def test_a_mistake_in_a_claim_is_named(claim, message):
    with pytest.raises(InputError, match=message):
        check(claim, RUN)


def test_macros_follow_a_where_and_use_each_other():
    run = Problem(**KEYS, let={"twice": "2*regret", "regret": "loss - objective", "g": "fit"})
    assert check("where(twice, ridge=1) == 2*where(loss - objective, ridge=1) and g(2) == fit(2)", run)
    assert check("twice == where(twice, ridge=1)", run).status == "refuted"


def test_a_loop_does_not_capture_a_symbol_inside_a_macro():
    run = Problem(kernel="x*y", points=[1, 2], outcomes=["s", 0], let={"double": "2*s"})
    assert check("sum(double for t in steps) == 4*y[1]", run)
    with pytest.raises(InputError, match="another name"):
        check("sum(double for s in steps) == 4*y[1]", run)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"let": {"p": "q", "q": "p"}}, "never ends"),
        ({"let": {"T": "0"}}, "already has a meaning"),
        ({"kernel": "a + x*y"}, "Call it"),
        ({"kernel": "T + x*y"}, "Call it"),
        ({"assume": "q > 0"}, "q is not a known name"),
        ({"values": {"q": 1}}, "not a symbol"),
    ],
)
def test_names_that_clash_or_mean_nothing(keys, message):
    with pytest.raises(InputError, match=message):
        check("loss >= 0", Problem(**KEYS | keys))


def test_a_symbol_gamma_does_not_clash_with_the_predictions():
    run = Ridge("gamma*x*y", [1, 1], [1, 0], assume="gamma > 0")
    assert check("gamma[2] == gamma/(gamma + a)", run)


def test_a_name_in_both_assume_and_claim_is_a_symbol():
    assert check(Claim("where(objective, ridge=b) >= objective", assume="b >= a"), RUN)
    verdict = check(Claim("where(objective, ridge=b) >= objective", assume="b > 0"), RUN)
    assert check(verdict.witness).status == "refuted"


def test_values_fix_symbols_everywhere():
    run = Ridge("c + x*y", [0, "c"], ["c", 1], ridge="2*c", values={"c": "1/2"})
    assert run.value("[c, a, x[2], y[1], K(0, 0)]") == [sympy.Rational(k, 2) for k in (1, 2, 1, 1, 1)]
    assert check("T == 2", Problem(**run.keys(), assume="c > 1")).status == "inapplicable"


@pytest.mark.parametrize(
    ("statement", "status"),
    [
        ("inner(g, K(x, u)) == g(u)", "holds"),
        ("g(u)^2 <= norm2(g)*K(u, u)", "holds"),
        ("g(u)^2 <= norm2(g)", "refuted"),
        ("norm2(g) > 0", "refuted"),
        ("K(u, u) > 1", "refuted"),
    ],
)
def test_given_functions_and_points(statement, status):
    verdict = check(Claim(statement, given={"g": "function", "u": "point"}), LINE)
    assert verdict.status == status
    assert verdict or check(verdict.witness).status == "refuted"


def test_the_fit_is_optimal_among_all_functions():
    cost = "sum((g(x[t]) - y[t])^2 for t in steps) + a*norm2(g)"
    run = Problem(**KEYS, ridge=2, given={"g": "function"})
    assert check(f"{cost} >= objective", run)
    witness = check(f"{cost} > objective", run).witness
    assert check("g == fit", Problem(**witness))


def test_a_given_point_ranges_over_the_domain():
    claim = Claim("K(u, 1) >= 1", given={"u": "point"})
    assert check(claim, Kernel("1 + x*y", domain="x >= 0"))
    assert check(claim, LINE).status == "refuted"
    assert check(claim, Kernel(gram=[[2, 1], [1, 2]]))
    assert check(claim, Kernel(gram=[[2, 0], [0, 2]])).witness["values"] == {"u": "2"}


def test_points_outside_the_domain():
    kernel = Kernel("min(x, y)", domain="x >= 0")
    assert check("K(-1, 1) == -1", kernel).status == "inapplicable"
    assert check("s >= 0", kernel.on(["s"]))
    with pytest.raises(InputError, match="point 2 is outside"):
        kernel.on([1, -1])


def test_a_value_names_the_factor_that_cancelled():
    problem = Problem(kernel="x*y", points=["s"])
    assert [(v.exact, v.conditions) for v in map(problem.show, ["rank(G)", "s/s"])] == [(1, ("s != 0",))] * 2
    assert RUN.show("gamma[2]").conditions == ()


@pytest.mark.parametrize("claim", ["x/x == 1", "0*(1/x) == 0", "norm2(0*log(x)) == 0"])
def test_a_function_that_is_undefined_somewhere_is_not_cancelled_away(claim):
    assert check(claim, LINE).status in ("inapplicable", "undecided")


@pytest.mark.parametrize(
    ("claim", "status"),
    [
        ("psd(inv(G + a*I)) and rank(inv(G + a*I)) == T and rank(G @ G) == 2", "holds"),
        ("psd(G @ (G - 100*I))", "refuted"),
        ("det(G - a*I) == -a^7*det(Sigma @ Phi.T @ Phi - a*I)", "holds"),
        ("0*inv(G - a*I)[1, 1] == 0", "inapplicable"),
        ("sum(sum(y[t] for t in steps)*y[t] for t in steps) == 18^2", "holds"),
        ("all(sum(a*y[t] for t in steps) == 18*a for a in [1, 2])", "holds"),
        ("all(sum(y[t] for t in steps) == 45 for y in [steps])", "holds"),
        ("sum(gamma[t]/gamma[t] for t in steps) == T", "inapplicable"),
        ("sum((a - y[t])/(a - y[t]) for t in steps) == T", "inapplicable"),
        ("prod(a - y[t] for t in steps) != 0", "refuted"),
    ],
)
def test_low_rank_and_batches_change_no_meaning(claim, status):
    assert check(claim, Ridge("1 + x*y", range(9), [1, 3, 2] * 3)).status == status


def test_a_matrix_with_no_rows_has_its_width_or_is_undecided():
    assert check("all(det([[G[i, j] for j in S] for i in S] + I) == det(G[S, S] + I) for S in subsets(steps))", RUN)
    none = Claim("det(M.T @ M + 2*I) == 2", let={"M": "[G[s, :T - 1] for s in steps if s > T]"})
    assert check(none, RUN).status == "undecided"
