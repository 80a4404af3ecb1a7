"""Loops over some of the points, which share one Gram matrix, against each problem posed alone."""

import random

import pytest
import sympy

from symkernel import Problem, check
from symkernel.exact.matrices.fast import resolvent
from symkernel.spaces import online
from symkernel.spaces.kernel import FormulaKernel

FULL_RANK, GAUSSIAN = "min(x, y)", "exp(-(x - y)^2 / 50)"
LEFT_OUT = "[s for s in steps if s != t]"
CHOICES = {
    "steps[:t]": lambda size, t: range(t),
    LEFT_OUT: lambda size, t: [s for s in range(size) if s != t - 1],
    "[s for s in reversed(steps) if abs(s - t) > 1]": lambda size, t: [
        s for s in range(size)[::-1] if abs(s + 1 - t) > 1
    ],
    "[max(s, 2) for s in steps[:t]]": lambda size, t: [1, *range(1, t)],
}


def problem(kernel, size, ridge="1/10", places=None):
    draw = random.Random(size)
    rows = [(f"{draw.randint(1, 400)}/10", f"{draw.randint(-99, 99)}/10") for _ in range(size)]
    points, outcomes = zip(*(rows if places is None else [rows[place] for place in places]))
    return Problem(kernel=kernel, points=list(points), outcomes=list(outcomes), ridge=ridge, domain="x >= 0")


def calls(monkeypatch, owner, name):
    """The list of the arguments of each call from now on."""
    original, made = getattr(owner, name), []
    monkeypatch.setattr(owner, name, lambda *arguments: made.append(arguments) or original(*arguments))
    return made


@pytest.mark.parametrize("choice", CHOICES)
@pytest.mark.parametrize(
    ("kernel", "size", "ridge"),
    [(FULL_RANK, 50, "1/10"), (FULL_RANK, 44, "1/T"), (FULL_RANK, 20, "a"), (FULL_RANK, 20, 0), ("1 + x*y", 20, "a")],
)
def test_each_selection_is_the_problem_on_its_points(kernel, size, ridge, choice):
    quantities, steps = "[objective, fit(2), variance(2), loss, d[T]]", [*range(size - 6, size + 1), size - 2]
    found = problem(kernel, size, ridge).value(f"[v for t in {steps} for v in where({quantities}, steps={choice})]")
    for place in (-2, -1):
        alone = problem(kernel, size, ridge, CHOICES[choice](size, steps[place])).value(quantities)
        shared = list(found)[5 * (len(steps) + place) :][:5]
        assert all(sympy.cancel(u - v) == 0 for u, v in zip(shared, alone, strict=True))


@pytest.mark.parametrize("choice", CHOICES)
def test_shared_balls_agree_with_those_of_another_kernel_object(choice):
    """A change of kernel shares nothing."""
    quantity = "objective + fit(2) + variance(2) + loss"
    gap = f"where({quantity}, steps={choice}) - where({quantity}, steps={choice}, kernel=K + 0*K)"
    data = problem(GAUSSIAN, 48)
    assert check(f"all(abs({gap}) < 10^-25 for t in [44, 45, 46, 48, 43])", data, proofs=False)
    assert check(f"all(abs({gap} + (t - 44)*(t - 45)/10^24) < 10^-25 for t in [44, 45, 46])", data).status == "refuted"


@pytest.mark.parametrize("kernel", [FULL_RANK, GAUSSIAN])
def test_a_loop_builds_few_gram_matrices_and_solves_few_systems_alone(kernel, monkeypatch):
    grams, solves = calls(monkeypatch, FormulaKernel, "gram"), calls(monkeypatch, resolvent.Resolvent, "__matmul__")
    assert check(f"all(where(objective, steps={LEFT_OUT}) > 0 for t in steps)", problem(kernel, 60), proofs=False)
    assert len(grams) <= 8
    assert len(solves) <= 8


@pytest.mark.parametrize(("kernel", "ridge"), [(FULL_RANK, "1/10"), (GAUSSIAN, "1/10"), ("1 + x*y", "a")])
def test_a_loop_over_prefixes_makes_few_passes(kernel, ridge, monkeypatch):
    passes = calls(monkeypatch, online, "steps")
    assert check("all(where(d[T], steps=steps[:t]) >= 0 for t in steps[14:])", problem(kernel, 60, ridge), proofs=False)
    assert len(passes) <= 10


def test_a_short_loop_does_not_pay_for_all_the_points(monkeypatch):
    grams = calls(monkeypatch, FormulaKernel, "gram")
    assert check(
        "all(where(objective, steps=steps[:t]) > 0 for t in steps[:20])", problem(FULL_RANK, 300), proofs=False
    )
    assert max(points.height for _, points in grams) < 30


@pytest.mark.parametrize(("slip", "status"), [("0", "holds"), ("max(t - 44, 0)/10^40", "refuted")])
def test_the_formula_for_a_left_out_point(slip, status):
    claim = f"y[t] - where(fit, steps={LEFT_OUT})(x[t]) == alpha[t] / inv(G + a*I)[t, t] + {slip}"
    assert check(f"all({claim} for t in steps)", problem(FULL_RANK, 45), proofs=False).status == status
