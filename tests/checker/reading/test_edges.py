"""Claims at the edges of the reader, each on an instance that would show a misreading."""

import pytest

from symkernel.checker.nodes import RejectedError
from symkernel.checker.reading.statements import read
from tests.checker.reading.instances import compared
from tests.provers.statements import goal_of

GIVEN = {"A": "matrix(m, m)", "c": "number", "u": "point", "v": "point"}
VALUES = {"A": [[1, 2], [3, 5]], "c": 0, "u": 2, "v": 3}
RUN = {"kernel": "1 + x*y", "points": [0, 1, 1], "outcomes": [1, 3, 2]}
NONE = {"points": [], "outcomes": [], "input_dim": 1}
ENSEMBLE = {"kernels": ["1 + x*y"], "points": [0, 1], "target": "x"}


def outcome(claim, data=RUN, **keys):
    keys |= {"ridge": 1} if "outcomes" in data and "ridge" not in keys else {}
    return compared(claim, {"given": GIVEN, **keys}, data | {"values": VALUES})


@pytest.mark.parametrize(
    ("true", "false"),
    [
        ("gamma[1] == 0 and d[1] == K(x[1], x[1])", "gamma[2] == 0"),
        ("where(variance(u), steps=[]) == K(u, u)", "where(T, steps=steps[:0]) == 1"),
        ("all(t == 1 or y[t - 1] > 0 for t in steps)", "all(t == 1 or y[t - 1] < 3 for t in steps)"),
        ("all(y[t] != y[t + 1] for t in range(1, T))", "all(y[t] < y[t + 1] for t in range(1, T))"),
        ("sum(y[t + 1] for t in range(0, T)) == 6", "sum(t for t in range(0, T)) == 6"),
        ("sum(t for t in range(1, T + 2)) == 10", "sum(ones(T + 1)) == 3"),
        ("2^(m - T) == 1/2 and c^(2*m) == 0", "2^(2*T - 1) == 16"),
        ("kron(A, A.T)[1, 2] == 3 and trace(kron(A, G)) == 30", "kron(A, A.T)[1, 3] == 3"),
        ("where(fit(1), ridge=0) == 5/2", "where(fit(1), ridge=0) == fit(1)"),
        ("where(objective + variance(u), ridge=0) == 1/2", "where(d[2], ridge=0) == 0"),
        ("where(G @ alpha == Y, ridge=0, steps=steps[:2])", "where(alpha == Y, ridge=0, steps=steps[:2])"),
        ("c >= 1 or diff(log(c + 1), c) == 1", "c >= 1 or diff(log(c + 2), c) == 1"),
        ("diff(c if T > 1 else 0, c) == 1", "diff(c if T > 3 else 0, c) == 1"),
        ("any([" + ", ".join(f"c == {k}" for k in range(30)) + "])", " or ".join(f"c == {k}" for k in range(1, 30))),
    ],
)
def test_it_reads_a_claim_and_its_false_neighbour(true, false):
    assert (outcome(true), outcome(false)) == ("true", "false")


@pytest.mark.parametrize(
    ("claim", "data", "keys"),
    [
        ("all(y[t - 1] > 0 for t in steps)", RUN, {}),
        ("all(t == 2 or y[t - 1] > 0 for t in steps)", RUN, {}),
        ("y[4] > 0 or y[4] <= 0", RUN, {}),
        ("c^(m - T) == c^(m - T)", RUN, {}),
        ("where(alpha == alpha, ridge=0)", RUN, {}),
        ("where(sum(alpha[:0]) == 0, ridge=0)", RUN, {}),
        ("a == T - 4", RUN, {"ridge": "T - 4"}),
        ("where(fit(u), steps=steps[:0]) == 0", RUN, {"ridge": "T - 1"}),
        ("Je == Je", ENSEMBLE | {"metric": "1"}, {"metric": "1"}),
        ("f(x[1]) == f(x[1])", ENSEMBLE | {"target": "1/x"}, {"target": "1/x"}),
        ("diff(0*sqrt(c), c) == 0 or c > 0", RUN, {}),
        ("c < 0 or diff(0*sqrt(c), c) == 0", RUN, {}),
        ("diff(0/(1 - rank(c)), c) == 0", RUN, {}),
        ("diff(sum(0*log(c - 1) for t in steps if c > 0), c) == 0", RUN, {}),
    ],
)
def test_an_undefined_claim_is_not_read_as_true(claim, data, keys):
    assert outcome(claim, data, **keys) in ("rightly open", "not read", "excluded", "no model")


@pytest.mark.parametrize(
    ("claim", "data"),
    [
        ("trace(sum(A for t in steps if 1 > 2) + I) == 1", RUN),
        ("[trace(M.T @ M + I) for M in [[Y for t in steps if 1 > 2]]][1] == 1", RUN),
        ("([[1, 2]] if c == 0 else [[3, 4]])[1] == [1, 2]", RUN),
        ("len(([[1, 2]] if c == 0 else [[3, 4]])[1]) == 1", RUN),
        ("(y[1] if T > 0 else 1) == 0", RUN | NONE),
        ("all((y[t - 1] if t > 1 else 0) > 0 for t in steps)", RUN),
    ],
)
def test_a_shape_or_a_missing_place_is_not_guessed(claim, data):
    assert outcome(claim, data) in ("not read", "needlessly open", "false")


def test_a_hypothesis_may_index_past_a_part_of_a_join():
    hypothesis = "all(join(y[:t], [7, 7, 7])[s] >= 1 for t in steps for s in steps)"
    assert outcome("T >= 0", assume=[hypothesis]) == "true"


def test_a_hypothesis_is_kept_in_part():
    goal = goal_of("c > 0", given=GIVEN, assume=["c > 1 and gcd(2, 4) == 2"])
    assert "c > 1" in [own.purpose for own in read(goal.conclusion, goal.context).hypotheses]


def test_the_named_features_give_the_kernel_off_the_data_only_at_a_finite_rank():
    claim, data = "K(u, v) == phi(u).T @ Sigma @ phi(v)", {"kernel": "1/(1 + (x - y)^2)", "points": [0]}
    assert outcome(claim, data) == "false"
    assert outcome("k(u) == Phi @ Sigma @ phi(u)", data) == "true"
    assert outcome(claim, data | {"kernel": "1 + x*y"}) == "true"


@pytest.mark.parametrize("claim", ["psd(K^(-1))", "(1/fit)(u) > 0", "log(fit)(u) > 0", "sqrt(variance)(u) >= 0"])
def test_a_function_that_may_be_undefined_gives_a_goal(claim):
    goal = goal_of(claim, given=GIVEN)
    assert any(own.role == "defined" for own in read(goal.conclusion, goal.context).goals)


def test_a_formula_in_the_data_must_be_defined():
    goal = goal_of("Y == Y", outcomes=["1/c", 1])
    assert [own.purpose for own in read(goal.conclusion, goal.context).goals] == ["that c != 0", "Y == Y"]


@pytest.mark.parametrize(
    "claim",
    ["trace((A + A.T)^40) > 0", "*".join(f"(exp(c + {k}) + 1)" for k in range(40)) + " > 0"],
    ids=["power", "product"],
)
def test_a_term_that_multiplies_out_without_end_is_refused(claim):
    with pytest.raises(RejectedError, match="too long"):
        goal_of(claim, given=GIVEN)


def test_an_order_between_kernels_is_not_mixed_with_norms():
    given = {"L": "kernel", "g": "function"}
    goal = goal_of("norm2(g) >= 0", given=given, assume=["psd(K - L)"])
    assert "psd(K - L)" not in [own.purpose for own in read(goal.conclusion, goal.context).hypotheses]
    with pytest.raises(RejectedError, match="order between kernels"):
        goal_of("not psd(K - L) or norm2(g) >= 0", given=given)
