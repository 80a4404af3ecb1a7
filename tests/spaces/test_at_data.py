"""Kernels, functions and matrices at the data's points, a row at a time, against the plain evaluator."""

from random import Random

import pytest

from symkernel.errors import UndefinedError
from symkernel.exact.deciding.signs import at_rising_precision
from symkernel.problems.claim import Claim
from symkernel.problems.preparation import prepare
from symkernel.problems.reading import read_problem
from symkernel.spaces.evaluator import ClaimEvaluator, setting_of
from symkernel.spaces.kernel import FormulaKernel
from symkernel.spaces.plain import PlainEvaluator

SIZE = 9
PAIRS = "for s in steps for t in steps"
TERMS = [
    f"sum(s * y[t] * K(x[s], x[t]) {PAIRS})",
    f"sum(s * y[t] * K(x[t], x[s]) {PAIRS})",
    f"sum(s * y[t] * (G[s, t] + 2 * G[t, s]) {PAIRS})",
    f"sum(s * t^2 * K(x[s], x[t]) {PAIRS} if s != t)",
    f"sum(s * t^2 * K(x[t], x[s]) {PAIRS} if s != t)",
    f"sum(s * y[t] * K(x[t], x[t]) * G[t, t] {PAIRS})",
    f"sum(y[t] * K(x[s], x[t]) * K(x[t], x[u]) for u in [1, 4] if u > 1 {PAIRS})",
    f"sum(y[t] * K(x[s], x[t]) for u in steps if u > T {PAIRS})",
    f"prod(1 + y[t] * K(x[s], x[t])^2 {PAIRS})",
    f"max(t * K(x[s], x[t]) - s {PAIRS})",
    "sum(y[t] * K(x, x[2])(x[t])^2 for t in steps)",
    "sum(y[t] * K(x, x[t]) for t in steps)(x[1])",
    "sum(y[t] * [[i * j^2 for j in range(1, 12)] for i in range(1, 12)][2, t] for t in steps)",
    "sum(y[t] * (G @ G)[t, 3] for t in steps)",
    "sum(where(sum(y[t] * K(x[2], x[t]) * G[1, t] for t in steps), steps=[u for u in steps if u != s]) for s in steps)",
]


def value(text, kernel, kind=ClaimEvaluator, dimension=1):
    draw = Random(dimension)
    points = [[f"{t}/2", *(draw.randint(-5, 5) for _ in range(dimension - 1))] for t in range(SIZE)]
    keys = {"kernel": kernel, "points": points, "outcomes": [draw.randint(1, 9) for _ in points], "ridge": 1}
    goal = prepare(Claim(f"{text} == 0"), read_problem(keys))
    return at_rising_precision(lambda: kind(setting_of(goal.context)).value(goal.conclusion.parts[0]))


@pytest.mark.parametrize("text", TERMS)
@pytest.mark.parametrize(("kernel", "dimension"), [("1 + x*y^2 + 3*x", 1), ("(1 + dot(x, y))^2", 2)])
def test_rows_give_the_values_of_the_loop(text, kernel, dimension):
    assert value(text, kernel, dimension=dimension) == value(text, kernel, PlainEvaluator, dimension)


def test_a_fit_at_every_point():
    text, kernel = "sum((y[t] - fit(x[t]))^2 for t in steps)", "1/(1 + dist2(x, y))"
    assert value(text, kernel, dimension=2) == value(text, kernel, PlainEvaluator, 2)


def test_a_pair_without_a_value_matters_only_if_the_loop_reaches_it():
    text, kernel = f"sum(s * K(x[s], x[t]) {PAIRS} if s != t)", "1/(x - y)"
    assert value(text, kernel) == value(text, kernel, PlainEvaluator)
    with pytest.raises(UndefinedError, match="division by zero"):
        value(f"sum(K(x[s], x[t]) {PAIRS})", kernel)


def test_a_matrix_that_is_too_short_is_not_a_batch():
    with pytest.raises(UndefinedError, match="outside"):
        value("sum(y[t] * G[1:3, 1:3][1, t] for t in steps)", "x*y")


@pytest.mark.parametrize(("condition", "calls"), [("", SIZE), ("if s != t", 3 * SIZE), ("if s == t", SIZE)])
def test_a_double_sum_asks_the_kernel_for_rows(monkeypatch, condition, calls):
    seen, between = [], FormulaKernel.between
    monkeypatch.setattr(FormulaKernel, "between", lambda *given: seen.append(given) or between(*given))
    value(f"sum(K(x[s], x[t]) {PAIRS} {condition})", "1 + x*y")
    assert len(seen) == calls
