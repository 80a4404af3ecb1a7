"""Marking, from Python and from the command line."""

from fractions import Fraction
from functools import cache

import pytest
import sympy

from symkernel import Claim, InputError, exercises
from symkernel.cli.main import main
from symkernel.exercises.marking import CounterexampleKey, KernelKey, mark
from symkernel.exercises.misprints import ENSEMBLE_HYPOTHESES, RIDGE_HYPOTHESES

X = sympy.Symbol("x")


@cache
def projection():
    """K = 3 + 3xy + 2x^2y^2 on the points -1 and 0."""
    return exercises.generate("projection", variants=2).variant(2)


@pytest.mark.parametrize("topic", exercises.topics)
def test_the_model_answers_are_right(topic):
    for variant in exercises.generate(topic, variants=3):
        assert all(variant.mark(part, answer, seconds=None) for part, answer in variant.answers.items())


@pytest.mark.parametrize(
    ("part", "answer", "status"),
    [
        ("a", sympy.Matrix([[8, 3], [3, 3]]), "right"),
        ("a", [[8, 3], [3, 4]], "wrong"),
        ("a", [[8, 3], [3, 3, 3]], "wrong"),
        ("a", "[[16, 6], [6, 6]]/2", "right"),
        ("a", "[8, 3, 3, 4]", "wrong"),
        ("a", "G", "unreadable"),
        ("a", "[[K(-1, -1), 3], [3, 3]]", "unreadable"),
        ("(B)", "3, -1", "right"),
        ("b", [[3], [-1.0]], "right"),
        ("b", "[-1, 3]", "wrong"),
        ("b", "3", "wrong"),
        ("b", "[1 < 2, -1]", "unreadable"),
        ("b", "-[-3, 1]", "right"),
        ("b", "[3, -1].T", "right"),
        ("b", "[3, -1 + 0*t]", "unreadable"),
        ("c", 3 * (2 - 3 * X + 2 * X**2), "right"),
        ("c", "6*x² − 9*x + 6", "right"),
        ("c", "3*K(x, -1) - K(x, 0)", "right"),
        ("c", "6 - 10*x + 5*x^2", "wrong"),  # equal to the answer at both points
        ("c", "6 - 9*x + 6*x^2 + 0*y", "unreadable"),
        ("c", "kernel[1](x, 0)", "unreadable"),
        ("c", "K", "unreadable"),
        ("c", "6 - 9*x + 6*x(x^2)", "wrong"),  # as a composition it would be right
        ("c", "(6 - 9*x + 6*x^2)(x)", "wrong"),
        ("c", "project(f)", "unreadable"),
        ("c", "6 - 9x + 6x^2", "right"),
        ("d", Fraction(10, 12), "right"),
        ("d", "sqrt(25/36)", "right"),
        ("d", "0.83333333333333333333333", "wrong"),
        ("d", "1/0", "wrong"),
        ("d", "[5/6]", "right"),
        ("d", "[norm2 for norm2 in [1]][1] * norm2(1)", "unreadable"),
        ("d", sympy.Symbol("T") * 5 / 12, "unreadable"),
        ("d", 5 / 6, "unreadable"),
        ("d", "d = 5/6", "right"),
        ("d", "1 < 2", "unreadable"),
        ("d", "9^9^9^9", "unreadable"),
        ("d", "__import__('os')", "unreadable"),
        ("d", "", "wrong"),
        ("d", None, "wrong"),
        ("d", {1}, "unreadable"),
    ],
)
def test_values(part, answer, status):
    found = projection().mark(part, answer, seconds=None)
    assert (found.status, bool(found)) == (status, status == "right"), found


@pytest.mark.parametrize("answer", ["K", "sqrt", "kernel[1]", "1/x", "log(x)", "1/(x - x)", "[x, x].T", "abs(x)"])
def test_no_reason_gives_the_answer_away(answer):
    found = projection().mark("c", answer, seconds=None)
    assert not found and "9*x" not in found.reason


@pytest.mark.parametrize(
    ("answer", "status"),
    [
        ("no [0, 1]", "right"),
        ("No, 7/2, 5, 9", "right"),
        ([2, 3], "right"),
        ("no [1, 1]", "wrong"),
        ("no []", "wrong"),
        ("no", "wrong"),
        ("yes", "wrong"),
        (True, "wrong"),
        ("no [-5, 1]", "unreadable"),
        ("no [s, 1]", "unreadable"),
        ("perhaps", "unreadable"),
    ],
)
def test_any_points_that_refute_a_kernel(answer, status):
    assert mark(KernelKey({"kernel": "1 + max(x, y)", "domain": "x >= 0"}, (0, 1)), answer, None).status == status


def test_no_points_refute_a_true_kernel():
    key = KernelKey({"kernel": "exp(x*y)"})
    assert [mark(key, answer, None).status for answer in ("Yes.", "no [0, 1]", "no [1, 1]")] == [
        "right",
        "wrong",
        "wrong",
    ]


@pytest.mark.parametrize(
    ("answer", "status"),
    [
        ("points=[5], outcomes=[1], ridge=1/2", "right"),
        ("ridge=3; kernel=exp(x*y); points=[0, 1]; outcomes=[1, 1]", "right"),
        ({"points": [1], "outcomes": [2], "ridge": 2}, "right"),
        ("points=[5], outcomes=[1], ridge=1", "wrong"),
        ("points=[5], outcomes=[1], ridge=0", "wrong"),
        ("points=[], outcomes=[], ridge=2", "wrong"),
        ("points=[1], outcomes=[1], ridge=2, kernel=-x*y", "wrong"),
        ("points=[5], outcomes=[1], ridge=a", "unreadable"),
        ("points=[5], outcomes=[1]", "unreadable"),
        ("points=[5], outcomes=[1, 2], ridge=2", "unreadable"),
        ("points=[5], outcomes=[1], ridge=1, let=[1]", "unreadable"),
        ("points=[5], outcomes=[1], ridge=1, ridge=2", "unreadable"),
        ("points=[5], outcomes=[1]) + data(ridge=2", "unreadable"),
        ("[5], [1], 2", "unreadable"),
    ],
)
def test_any_counterexample(answer, status):
    claim = Claim("objective == Y.T @ inv(G + a*I) @ Y", assume=RIDGE_HYPOTHESES)
    key = CounterexampleKey(claim, {"kernel": "1 + x*y", "points": [0], "outcomes": [1], "ridge": 2}, ("kernel",))
    assert mark(key, answer, None).status == status


def test_a_counterexample_must_meet_the_hypotheses():
    example = {"kernels": ["1 + x*y", "1 + 2*x*y"], "points": [1], "target": "x", "weights": ["1/2", "1/2"]}
    key = CounterexampleKey(Claim("Je >= Jm", assume=ENSEMBLE_HYPOTHESES), example, ("kernels",))
    assert mark(key, key.answer, None)
    for answer in ("points=[1], target=x^2, weights=[1/2, 1/2]", "points=[1], target=x, weights=[2, -1]"):
        assert "hypothesis" in mark(key, answer, None).reason
    assert not mark(key, "points=[1], target=x, weights=any", None)


def test_a_part_or_variant_that_does_not_exist():
    with pytest.raises(InputError, match="has a, b, c, d"):
        projection().mark("z", 1)
    with pytest.raises(InputError, match="variant: a whole number from 1 to 1"):
        exercises.generate("projection").variant(0)


@pytest.mark.parametrize(
    ("words", "status", "text"),
    [
        ("--variant 2 --answer b=3,-1 --answer d=5/6", 0, "(b) right\n(d) right"),
        ("--variant 2 --answer b=3,-1 --answer d=1", 1, "(d) wrong"),
        ("--variant 2 --answer d=1 --answer c=1/2x", 2, "(c) unreadable"),
        ("--variant 2 --answer 5/6", 2, "name the part first"),
        ("--variant 2", 2, "--variants N"),
        ("--answer d=1", 2, "--variant K"),
        ("--variant 0 --answer d=1", 2, "variant: a whole number"),
        ("--variant 2 --answer d=1 -o sheet.tex", 2, "writes no file"),
    ],
)
def test_the_command(words, status, text, capsys):
    assert main(["exercises", "projection", *words.split()]) == status
    assert text in "".join(capsys.readouterr())
