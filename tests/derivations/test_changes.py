"""A `where` states its problem and is worked on it. Its lines are read back on that problem, built afresh."""

import re

import pytest

from symkernel import InputError, Ridge, check, derive
from tests.derivations.samples import LINE, SYMBOLIC
from tests.typeset.reader import displayed, read, tabulated

KERNEL, POINTS, OUTCOMES = "1 + x*y", [0, 1, 2], [1, -6, 2]


def insides(claim, problem):
    return re.findall(r"A changed problem\.(.*?)(?:Back in the given|That ends)", derive(claim, problem).latex(), re.S)


def statuses(tex, problem):
    """Those of its equations, but for the data, which the reader does not take."""
    runs = [run.rstrip(" .,") for run in displayed(tex) if "{:}" not in run]
    texts = [*(text for run in runs for text in read(run)), *tabulated(tex)]
    assert len(texts) >= 3
    return {check(text, problem).status for text in texts}


@pytest.mark.parametrize(
    ("change", "inner", "stated"),
    [
        ("ridge=3", Ridge(KERNEL, POINTS, OUTCOMES, 3), "a = 3"),
        ("steps=[3, 2]", Ridge(KERNEL, [2, 1], [2, -6], 1), "[2, - 6]"),
        ("outcomes=[0, 1, 5]", Ridge(KERNEL, POINTS, [0, 1, 5], 1), "[0, 1, 5]"),
        ("points=[3, 4], outcomes=[1, 1]", Ridge(KERNEL, [3, 4], [1, 1], 1), "[3, 4]"),
        ("kernel=K*K", Ridge("(1 + x*y)^2", POINTS, OUTCOMES, 1), "in place of $K$"),
    ],
)
@pytest.mark.parametrize("body", ["loss", "objective"])
def test_the_inside_is_true_of_the_changed_problem_alone(change, inner, stated, body):
    (inside,) = insides(f"where({body}, {change}) > 0", LINE)
    assert stated in inside
    assert statuses(inside, inner) == {"holds"}
    with pytest.raises((AssertionError, InputError)):  # A matrix may be of the wrong size there.
        assert statuses(inside, LINE) == {"holds"}


def test_the_letter_a_keeps_one_sense():
    (inside,) = insides("where(objective, ridge=2*a) >= objective", SYMBOLIC)
    assert "the ridge $2 a$" in inside
    assert "(G + 2 a I)" in inside
    assert "(G + a I)" not in inside


def test_a_loop_works_its_first_problems_and_lists_the_next():
    claim = "sum(where(objective, steps=[s for s in steps if s != t]) for t in steps) > 0"
    first, second = insides(claim, LINE)
    assert statuses(first, Ridge(KERNEL, [1, 2], [-6, 2], 1)) == {"holds"}
    assert statuses(second, Ridge(KERNEL, [0, 2], [1, 2], 1)) == {"holds"}
    assert "In the same way" in derive(claim, LINE).latex()


@pytest.mark.parametrize(("sign", "true"), [(">", "L_T > J_T"), ("<", r"L_T \ge J_T")])
def test_a_statement_inside_is_worked(sign, true):
    (inside,) = insides(f"where(loss {sign} objective, ridge=2)", LINE)
    assert true in inside


def test_a_value_from_inside_is_never_recalled_as_the_given_problems():
    tex = derive(["where(loss, ridge=3) > 0", "where(loss, ridge=3) != loss"], LINE).latex()
    assert "From the workings above" not in tex
    assert tex.count("a = 3") == 2


def test_a_nested_change_returns_to_the_problem_around_it():
    text = derive("where(where(fit(1), ridge=2), steps=[1]) == 1/3", Ridge("x*y", [1, 2], [1, 3], ridge=1)).markdown()
    assert re.findall(r"Back in the (\w+)", text) == ["enclosing", "given"]


def test_a_theorem_whose_hypotheses_fix_its_data_is_worked_on_them():
    verdict = derive("ensemble_example").verdict
    assert (verdict.status, verdict.scope) == ("holds", "instance")
