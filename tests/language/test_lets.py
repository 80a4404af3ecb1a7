"""Macros with arguments, and recurrences."""

from fractions import Fraction

import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

from symkernel import Claim, InputError, Problem, check, load
from symkernel.evaluation.evaluator import Evaluator
from symkernel.language.formulas import Formula
from symkernel.language.lets import entries_of, macros_of
from symkernel.problems.problem_files import as_toml

RUN = {"kernel": "1 + x*y", "points": [0, 1, 2], "outcomes": [1, 3, 2], "ridge": 1}
LEAST_MEAN_SQUARES = {"h[1]": "0", "h[t + 1]": "h[t] + (y[t] - h[t](x[t]))*K(x, x[t])/4"}
PAIRS = st.lists(st.tuples(st.integers(-3, 3), st.integers(-3, 3)), max_size=5)


@pytest.mark.parametrize(
    ("let", "statement"),
    [
        ({"twice(v)": "2*v"}, "twice(3) == 6 and twice(G) == G + G and twice(fit) == fit + fit"),
        ({"e[t]": "y[t] - gamma[t]"}, "sum(e[s]^2 for s in steps) == loss and e[1] == 1"),
        ({"entry[i, j]": "G[j, i]"}, "entry[2, 3] == 3"),
        ({"total(v)": "sum(v*t for t in steps)"}, "[total(t) for t in steps] == [6, 12, 18]"),
        ({"inside(v)": "where(v + T, steps=[1])"}, "inside(T) == 4 and inside(loss) == loss + 1"),
        ({"inside(v)": "where(v, ridge=2*a)"}, "inside(a) == 1 and inside(inside(Y)) == Y"),
        ({"on(S)": "where(sum(y[:]), steps=S)"}, "on(steps[2:]) == 5 and on([]) == 0"),
        ({"at(g, u)": "g(u)", "lift(g)": "at(g, 1)"}, "lift(1 + x) == 2 and lift(fit) == fit(1)"),
        ({"step(v)": "1 if v > 0 else 0"}, "step(x)(2) == 1 and step(x)(0) == 0 and step(-1) == 0"),
        ({"own(loss, a)": "loss - a"}, "own(5, loss) == 5 - loss"),
        ({"s[1]": "0", "s[t + 1]": "s[t] + y[t]"}, "s == [0, 1, 4, 6] and s[2:3] == [1, 4]"),
        ({"s[1]": "1", "s[t + 1]": "sum(s[:t])"}, "s[T + 1] == 4"),
        ({"s[1]": "2", "s[t + 1]": "1/(s[t] - 2)"}, "s[1] == 2"),
        ({"p[1]": "1", "q[1]": "0", "p[t + 1]": "p[t] + q[t]", "q[t+1]": "p[t]"}, "p == [1, 1, 2, 3] and q[4] == 2"),
        ({"s[1]": "0", "s[t + 1]": "s[t] + miss", "miss": "y[t] - s[t]"}, "[miss for t in steps] == [1, 2, -1]"),
        ({"v[1]": "0", "v[t + 1]": "v[t] + y[t]*G[:, t]"}, "v[T + 1] == G @ Y and v[1] == 0*Y"),
        ({"v[1]": "0", "v[t + 1]": "v[t] + y[t]*[1, x[t]]"}, "v[T + 1] == [6, 7] and v[1] == [0, 0]"),
        ({"M[1]": "2*I", "M[t + 1]": "M[t] + G"}, "det(M[1]) == 8"),
        ({"M[1]": "0", "M[t + 1]": "M[t] + phi(x[t]) @ phi(x[t]).T"}, "det(M[1] + 2*I) == 4"),
        ({"v[1]": "0", "v[t + 1]": "v[t] + y[t]*phi(x[t])"}, "len(v[1]) == 2 and v[T + 1] == Phi.T @ Y"),
        (
            {"on(S)": "sum(phi(x[s]) @ phi(x[s]).T for s in S)"},
            "det(on([]) + 2*I) == 4 == det(on(steps[T + 1:]) + 2*I)",
        ),
        ({"on(S)": "sum(G for s in S)"}, "trace(on([]) + I) == 3 == trace(on(steps[:0]) + I)"),
        ({"M[1]": "I", "M[t + 1]": "M[t] @ G"}, "M[T + 1] == G^3"),
        ({"s[1]": "0", "s[t + 1]": "s[t] + y[t]"}, "where(s[T + 1], steps=[2, 3]) == 5"),
        ({"s[1]": "0", "s[t + 1]": "s[t] + where(T + y[1], steps=[1, 1], outcomes=[s[t], 0])"}, "s[T + 1] == 14"),
        ({"s[1]": "1", "s[t + 1]": "more(s[t])", "more(v)": "where(v + T, steps=[1])"}, "s[T + 1] == 4"),
        ({"g[1]": "x", "g[t + 1]": "g[t](x + 1)*2"}, "g[3] == 4*x + 8"),
        ({"s[1]": "T", "s[t + 1]": "s[t] - 1"}, "[[s[t] for t in steps] for t in [1]] == [[3, 2, 1]]"),
    ],
)
def test_the_meaning_of_a_macro(let, statement, tmp_path):
    assert check(statement, Problem(**RUN, let=let))
    verdict = check(Claim(f"not ({statement})", let=let), Problem(**RUN))
    (tmp_path / "witness.toml").write_text(as_toml(verdict.witness), encoding="utf-8")
    assert check(load(tmp_path / "witness.toml")).status == verdict.status == "refuted"


@given(PAIRS)
def test_a_recurrence_of_functions_is_the_algorithm_in_its_features(pairs):
    offset = slope = Fraction(0)
    for u, y in pairs:
        miss = (y - offset - slope * u) / 4
        offset, slope = offset + miss, slope + miss * u
    points, outcomes = [u for u, _ in pairs], [y for _, y in pairs]
    problem = Problem(kernel="1 + x*y", points=points, outcomes=outcomes, let=LEAST_MEAN_SQUARES)
    assert problem.value("h[T + 1]") == sympy.Rational(offset) + sympy.Rational(slope) * sympy.Symbol("x")


def test_recursive_least_squares_is_ridge_regression():
    let = {
        "P[1]": "I/a",
        "P[t + 1]": "P[t] - P[t] @ x[t] @ x[t].T @ P[t]/(1 + x[t].T @ P[t] @ x[t])",
        "v[1]": "0",
        "v[t + 1]": "v[t] + (y[t] - dot(v[t], x[t]))*(P[t + 1] @ x[t])",
    }
    problem = Problem(kernel="dot(x, y)", points=[[1, 0], [1, 2], [-1, 3]], outcomes=[1, 3, 2], let=let)
    assert check("all(dot(v[t], x[t]) == gamma[t] for t in steps)", problem)
    assert check("all(dot(v[t + 1], x[t]) == gamma[t] for t in steps)", problem).status == "refuted"


def test_each_term_is_computed_once(monkeypatch):
    calls, value_with = [], Evaluator.value_with
    monkeypatch.setattr(Evaluator, "value_with", lambda *arguments: calls.append(1) or value_with(*arguments))
    let = {"p[1]": "1", "q[1]": "0", "p[t + 1]": "q[t] + y[t]", "q[t + 1]": "p[t]"}
    problem = Problem(kernel="1", points=[0] * 2000, outcomes=[1] * 2000, ridge=1, let=let)
    assert check("all(p[t + 1] >= p[t] - 1 for t in steps)", problem, proofs=False)
    assert 2000 < len(calls) <= 2 * 2001


@pytest.mark.parametrize("index", ["t + 1", "t + 2"])
def test_a_term_that_needs_itself_or_a_later_one_is_undefined(index):
    assert check("s[2] == 0", Problem(**RUN, let={"s[1]": "0", "s[t + 1]": f"s[{index}]"})).status == "inapplicable"


@pytest.mark.parametrize(
    ("let", "claim", "message"),
    [
        ({"s[1]": "0"}, "T > 0", r"lacks s\[t \+ 1\]"),
        ({"s[t + 1]": "s[t]"}, "T > 0", r"lacks s\[1\]"),
        ({"s[1]": "0", "s[t]": "s[t - 1]"}, "T > 0", "defined twice"),
        ({"s[0]": "0", "s[t + 1]": "s[t]"}, "T > 0", r"h\[1\] and"),
        ({"s[1]": "s[2]", "s[t + 1]": "1"}, "s[1] > 0", "itself"),
        ({"s[1]": "1", "s[t + 1]": "G"}, "s[1] > 0", "different sizes"),
        ({"s[1]": "y[1]", "s[t + 1]": "where(s[t], outcomes=2*Y)"}, "s[2] > 0", "outside the where"),
        ({"s[1]": "a^3", "s[t + 1]": "diff(s[t], a)"}, "s[2] > 0", "Put diff outside"),
        ({"s[1]": "0", "s[t + 1]": "s[t] + G[:T - 1, :T - 1]"}, "det(s[1] + 2*I) == 2", "size of I"),
        ({"s[1]": "I", "s[t + 1]": "Y"}, "rank(s[1]) == 3", "is square"),
        ({"g(v, v)": "v"}, "T > 0", "one name twice"),
        ({"g(v)": "g(v - 1)"}, "g(1) > 0", "never ends"),
        ({"g(v)": "v"}, "g(1, 2) > 0", r"is written g\(v\)"),
        ({"g(v)": "v"}, "g[1] > 0", r"is written g\(v\)"),
        ({"g(v)": "v"}, "g > 0", r"is written g\(v\)"),
        ({"g(v)": "v @ v"}, "g(Y) > 0", r"in g\(Y\): in v @ v"),
        ({"out(t)": "where(y[t], steps=[s for s in steps if s != t])"}, "all(out(s) > 0 for s in steps)", "afresh"),
        ({"out(t)": "where(y[t], steps=[s for s in steps if s != t])"}, "out(1) > 0", "afresh"),
        ({"h[1]": "0", "h[t + 1]": "where(y[t], steps=[t, t, t])"}, "h[2] > 0", r"write:\n.*where"),
    ],
)
def test_a_mistake_is_named(let, claim, message):
    with pytest.raises(InputError, match=message):
        check(claim, Problem(**RUN, let=let))


def test_entries_are_written_as_they_are_read():
    entries = {"r": "1", "gain(S, b)": "b*len(S)", "e[p]": "p", "h[1]": "0", "h[s + 1]": "h[s]"}
    formulas = {head: Formula.of(text) for head, text in entries.items()}
    assert entries_of(macros_of(formulas)) == formulas


def test_macros_that_call_each_other_twice_over_are_read_once_each():
    let = {"first(u, v)": "u", "m0(v)": "v"} | {f"m{k + 1}(v)": f"first(m{k}(v), m{k}(v))" for k in range(40)}
    assert check("m40(2) == 2", Problem(**RUN, let=let))


@pytest.mark.parametrize(
    ("let", "text"),
    [
        ({"g(u, v)": "inner(K(x, u), K(x, v))"}, "kernel(g(x, y))(2, 3)"),
        ({"c": "norm2(K(x, 1))"}, "kernel(c*x*y)(2, 3)"),
        ({"g(u)": "kernel(u*x*y)(1, 1)"}, "kernel(g(y))(2, 3)"),
        ({"g(u)": "kernel(u*x*y)(1, 1)"}, "g(x)"),
        ({}, "kernel(norm2(K(x, 1))*x*y)(2, 3)"),
    ],
)
def test_a_kernels_formula_captures_no_x(let, text):
    with pytest.raises(InputError, match=r"x of \w may be|from outside|argument here"):
        Problem(**RUN, let=let).value(text)


def test_a_kernels_formula_may_use_macros():
    problem = Problem(**RUN, let={"c": "norm2(K(x, 1))", "line": "1 + x*y", "both(u, v)": "K(u, v)^2"})
    text = "[kernel(line)(2, 3), kernel(both(x, y))(2, 3), [kernel(c*x*y) for c in [c]][1](2, 3)]"
    assert problem.value(text) == [7, 49, 12]


def test_a_recurrence_of_sections_in_a_space_of_infinite_dimension():
    points, weights = [3, 1, 4, 1, 5, 9, 2, 6], []
    for u in points:
        weights.append((1 - sum(w * min(u, v) for w, v in zip(weights, points))) / Fraction(4))
    problem = Problem(kernel="brownian()", points=points, outcomes=[1] * 8, ridge=1, let=LEAST_MEAN_SQUARES)
    norm = sum(w * z * min(u, v) for w, u in zip(weights, points) for z, v in zip(weights, points))
    assert problem.value("[h[T + 1](7), norm2(h[T + 1])]") == [
        sum(w * min(7, v) for w, v in zip(weights, points)),
        norm,
    ]
