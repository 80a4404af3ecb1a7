"""Claims made to fool a prover, and true ones beside them. No search runs first, so each rests on the prover alone."""

import pytest

from symkernel import InputError, Problem, prove, theorems
from tests.provers.helpers import BRIEF, is_unproved, objection, proof_in, space_of

FREE = {"weights": "any"}
PAIRS = "for p in members for q in members"


def each(cases):
    cases = [(case, {}) if isinstance(case, str) else case for case in cases]
    return pytest.mark.parametrize(("claim", "keys"), cases, ids=[f"{claim} {keys or ''}" for claim, keys in cases])


def assuming(claim, *hypotheses, **keys):
    return claim, {"assume": list(hypotheses), **keys}


@each(
    [
        "T <= 1000",
        "sum(d[t]/(a + d[t]) for t in steps) <= 1000",
        "all(t < 1000 for t in steps)",
        "sum(t for t in steps) <= 1000*T",
        "T < 1000 or loss == objective",
        "sum(1/t for t in steps) <= 100",
        "n <= 1000",
        f"sum(1 {PAIRS} if p < q) <= 1000*n",
    ]
)
def test_true_only_for_small_sizes(claim, keys):
    assert is_unproved(claim, **keys)


@each(
    [
        assuming("all(K(x[t], x[t]) == 5 for t in steps)", "trace(G) == 5"),
        assuming("sum(y[t]^2 for t in steps) == 0", "sum(y[t] for t in steps) == 0"),
        assuming("all(t >= 3 for t in steps)", "T >= 3"),
        assuming("all(y[t] >= 1 for t in steps)", "max(y[t] for t in steps) >= 1"),
        assuming("all(y[t] >= 0 for t in steps)", "any(y[t] >= 0 for t in steps)"),
        assuming("all(y[t] >= 0 for t in steps)", "all(y[t] >= 0 for t in steps if t > 1)"),
        assuming("all(y[t] >= 0 for t in steps)", "all(y[t] >= 0 for t in steps) or T > 5"),
        assuming("all(y[t] == y[t]^2 for t in steps)", "all(y[t] == y[T] for t in steps)"),
        assuming("loss == 0", "all(fit(x[t]) == gamma[t] for t in steps)"),
    ]
)
def test_hypotheses_that_a_prefix_does_not_keep(claim, keys):
    assert is_unproved(claim, **keys)


@each(
    [
        "loss/loss == 1",
        "0/T == 0",
        "all(1/y[t] >= 0 for t in steps if y[t] != 0)",
        "sum(d[t]/d[t] for t in steps) == T",
        "sum(0 * y[t]^-1 for t in steps) == 0",
        "log(loss) <= loss",
        "sum(log(y[t]) for t in steps) <= sum(y[t] for t in steps)",
        "log(-det(G + a*I)) == log(-det(G + a*I))",
        "log(prod(y[t] for t in steps)^2) == 2*sum(log(y[t]) for t in steps)",
        "sum(sqrt(y[t])^2 for t in steps) == sum(y[t] for t in steps)",
        "all(clip(y[t], 1, 0) <= 1 for t in steps)",
        "0 * Y.T @ inv(0*G + 0*I) @ Y == 0",
        "max(d[t] for t in steps) >= 0",
        "sum(1 + d[t] for t in steps) > 0",
        "max([1 + d[t] for t in steps], default=0) >= 1",
        "Je/Jm <= 1",
        "0*Je/(n - 1) == 0",
    ]
)
def test_undefined_terms_and_empty_data(claim, keys):
    assert is_unproved(claim, **keys)


@each(
    [
        "sum(a for a in steps) == a*T",
        "sum(T for T in steps) == T^2",
        "sum(n for n in members) == n^2",
        assuming("sum(t for s in steps) == sum(s for s in steps)", "t > 0"),
        assuming("loss == S1", "S1 >= 0"),
        assuming("max([y[t] for t in steps], default=0) <= M1", "M1 >= 0"),
        assuming("T == 0 or s1 >= 1 + 0*max([y[t] for t in steps], default=0)", "s1 >= 0"),
        assuming("Je == S1", "S1 >= 0"),
        assuming("all(K(x[s], x[t]) >= 0 for s in steps)", "t == 1", given={"t": "point"}),
        ("T < 0 or loss >= 0 or loss^2 != 2", {"given": {"loss": "point"}}),
        ("loss >= objective", {"given": {"loss": "point"}}),
        ("objective == S1", {"given": {"S1": "point"}}),
        ("all(d(x[t]) >= 0 for t in steps)", {"given": {"d": "function"}}),
        ("Je == norm2(f - fe)", {"given": {"f": "function"}}),
        ("norm2(e) == norm2(f - fhat[1]) + 0*Je", {"given": {"e": "function"}}),
        ("Je <= Jm", {"given": {"Jm": "point"}}),
        ("n >= 1 + 0*Je", {"given": {"n": "point"}}),
        "sum(loss for loss in steps) == T*loss",
        "sum(S1 for S1 in steps) == T*sum(t for t in steps)",
        "all(y[t] <= max(y[s] for s in [t + 1]) for t in steps)",
        "all(max(y[t] - y[s] for s in steps) == 0 for t in steps)",
        "all(all(y[s] == y[t] for s in steps) for t in steps)",
        ("all(w[p] == w[q] for p in members for q in members)", FREE),
        ("all(w[p] == sum(w[p]^2 for p in members) for p in members)", FREE),
        assuming("all(p >= 1 + 0*w[q] for q in members)", "p > 0"),
    ]
)
def test_names_are_not_captured(claim, keys):
    try:
        space = space_of(claim, **keys)
    except InputError:
        return
    assert proof_in(space, seconds=BRIEF) is None


@each(
    [
        ("T < 0 or loss >= 0", {"given": {"loss": "point"}}),
        ("Je <= Jm", {"given": {"Jm": "point"}}),
        ("Je == norm2(f - fe)", {"given": {"f": "function"}}),
        ("T == 0 or fit(x[1]) == y[1] - a*alpha[1]", {"given": {"fit": "function"}}),
    ]
)
def test_a_given_is_no_word_with_unknowns_either(claim, keys):
    assert is_unproved(claim, 1, **keys)


@pytest.mark.parametrize("size", [None, 1])
@each(
    ["G >= 1", "G*G <= G", "trace(G*G) == trace(G)", "trace(G + 1) == trace(G)", "Y*Y == Y", "Y.T @ Y * G == Y.T @ Y"]
)
def test_a_matrix_that_stands_as_a_number(claim, keys, size):
    assert is_unproved(claim, size, points=[3])
    assert is_unproved(claim, size, assume=["T == 1"])


@pytest.mark.parametrize("ridge", ["a^2", "2*a"])
def test_the_ridge_may_not_use_a_name_of_the_problem(ridge):
    with pytest.raises(InputError, match="has the name of something else"):
        prove("loss >= objective", Problem(ridge=ridge), seconds=None)


@each(
    [
        ("det(G + a*I) > 0", {"ridge": 0}),
        ("det(G + I) == prod(d[t] + 1 for t in steps)", {"ridge": 2}),
        ("loss <= (1 + 1/a)*objective", {"kernel": "2*exp(-dist2(x, y))"}),
        ("loss <= (1 + 1/a)*objective", {"kernel": "exp(dot(x, y))"}),
        ("trace(G) == T", {"kernel": "max(1, min(x, y))"}),
        ("trace(G) == T", {"kernel": "2 if x == 7 and y == 7 else 1"}),
        ("trace(G) == T", {"kernel": "1 + sum(1 for i in [1] if x == 7 and y == 7)"}),
        ("trace(G) == T", {"kernel": "2 - abs(c)/c"}),
        ("trace(G) == T", {"kernel": "2 + abs(c)/c"}),
        ("trace(G) == T", {"kernel": "1 + sqrt(c^2) - c"}),
        ("Je <= Jm", FREE),
        ("Je <= Jm", {"weights": [2, -1]}),
        ("Jm == sum(norm2(f - fhat[p]) for p in members)/n", {"weights": ["1/3", "2/3"]}),
        "Je == Jm/n",
        f"sum(norm2(fhat[p]) {PAIRS} if p < q) == sum(norm2(fhat[p]) {PAIRS} if p > q)",
        f"sum(inner(fhat[p], fhat[q]) {PAIRS} if p != q) >= 0",
    ]
)
def test_what_is_fixed_or_filtered_is_taken_for_no_more_than_it_is(claim, keys):
    assert is_unproved(claim, **keys)


@pytest.mark.parametrize("size", [None, 1])
def test_nothing_is_proved_without_a_semidefinite_matrix(size):
    assert is_unproved(theorems.variance_range.without("psd(G)"), size)


@each(
    [
        "all(x[t] == t for t in steps)",
        "all(x[t] >= 1 for t in steps)",
        "all(u > 0 for t in steps for u in [x[t]])",
        "T == 0 or K(1, 1) == G[1, 1]",
        "T == 0 or fit(1) == fit(x[1])",
        "T == 0 or K(x, x[1]) == K(x[1], x[1])",
        "dim <= T",
        "input_dim == 1 + 0*T",
        assuming("loss == 0", "all(x[t] == 0 for t in steps)"),
        assuming("loss == 0", "norm2(1) >= 0"),
        ("variance(u) == 0", {"given": {"u": "point"}}),
        ("project(g) == g", {"given": {"g": "function"}}),
        "f([0, 0]) == 0",
        "f != 1",
        assuming("Je < 0", "f == 1"),
    ]
)
def test_unknowns_know_no_points_and_no_coordinates(claim, keys):
    assert is_unproved(claim, 1, **keys)


@each(
    [
        "log(det(I + G/a)) <= trace(G)/a",
        "det(G + a*I) == a^T * det(I + G/a)",
        "det(G + a*I) <= prod(K(x[t], x[t]) + a for t in steps)",
        "log(det(G + a*I)) - T*log(a) == sum(log(1 + d[t]/a) for t in steps)",
        "objective == Y.T @ inv(I + G/a) @ Y",
        "loss <= (1 + max([d[t] for t in steps], default=0)/a)*objective",
        "sum(y[t] for t in steps)^2 <= T*sum(y[t]^2 for t in steps)",
        "sum(d[t]/d[t] for t in steps if d[t] > 0) <= T",
        "objective <= Y.T @ Y",
        "objective == a * dot(Y, inv(G + a*I) @ Y)",
        "objective == a * Y.T @ (G + a*I)^-1 @ Y",
        "sum(t for t in steps) == T*(T + 1)/2",
        "not any(d[t] < 0 for t in range(1, T + 1))",
        assuming("loss/T >= objective/T", "T >= 1"),
        assuming("max(d[t] for t in steps) >= 0", "T >= 1"),
        assuming("sum(t + 0*d[s] for s in steps) == t*T", "t > 0"),
        assuming("log(det(I + G/a)) <= T*log(1 + c/a)", "c > 0", "all(K(x[t], x[t]) <= c for t in steps)"),
        assuming(
            "sum((clip(gamma[t], 0, 1) - y[t])^2 for t in steps) <= objective + log(det(I + G/a))",
            "all(0 <= y[t] <= 1 for t in steps)",
        ),
        "Je <= max(norm2(f - fhat[p]) for p in members)",
        f"Jm - Je == sum(norm2(fhat[p] - fhat[q]) {PAIRS} if p < q)/n^2",
    ]
)
def test_true_variants_are_proved(claim, keys):
    space = space_of(claim, **keys)
    assert proof_in(space)
    assert objection(space) is None
