"""A mark is where `check` refutes the claim, whatever the floats say."""

from fractions import Fraction

import pytest

from symkernel import Claim, Ridge, check, plots
from symkernel.cli.main import main

PLACES = [Fraction(k, 2) for k in range(1, 6)]


def marked(claim, run):
    figure = plots.sides(claim, run, over=("1/2", "5/2"), samples=5)
    marks = [own for own in figure.axes[0].collections if own.get_label() == "fails"]
    return [x for own in marks for x in own.get_offsets()[:, 0]], figure.axes[0].texts[0].get_text()


@pytest.mark.parametrize("kernel", ["1 + x*y", "exp(-(x - y)^2)"])
@pytest.mark.parametrize(
    ("claim", "expected"),
    [
        ("loss >= objective", []),
        ("loss < objective", PLACES),
        ("a <= 1 or a > 2", [1.5, 2]),
        ("1 <= a < 2", [0.5, 2, 2.5]),
        ("loss + (a - 1)/10^60 <= loss", [1.5, 2, 2.5]),
        ("loss + (a - 1)/10^60 < loss", [1, 1.5, 2, 2.5]),
        ("exp(a)^2 != exp(2)", [1]),
        ("a*Y.T @ inv(G + a*I) @ Y == objective", []),
        ("1/(a - 1) >= 2", [0.5, 2, 2.5]),
        (Claim("a <= 1", assume="a <= 2"), [1.5, 2]),
    ],
)
def test_the_marks_are_the_samples_that_check_refutes(claim, expected, kernel):
    assert marked(claim, Ridge(kernel, [0, 1], [1, 3]))[0] == expected
    assert [a for a in PLACES if check(claim, Ridge(kernel, [0, 1], [1, 3], a)).status == "refuted"] == expected


def test_an_expression_claims_nothing():
    assert marked("objective - loss", Ridge("x*y", [1], [1]))[0] == []


def test_sides_that_cannot_be_told_apart_are_counted_and_not_marked():
    run = Ridge("exp(-(x - y)^2)", range(13), range(13))
    marks, caption = marked("loss + 1/10^100 <= loss", run)
    assert marks == [] and "5 of 5 samples" in " ".join(caption.split())
    marks, caption = marked("loss + 1/10^20 <= loss", run)
    assert marks == PLACES and "samples" not in caption


def test_the_command_names_the_first_failure(tmp_path, capsys):
    run = ["--kernel", "x*y", "--points", "1", "--outcomes", "1", "--over", "0", "1", "--samples", "5"]
    assert main(["plot", *run, "--claim", "a < 3/4", "--claim", "a < 2", "-o", str(tmp_path / "out.svg")]) == 0
    assert capsys.readouterr().out.splitlines()[1:] == ["a < 3/4 fails at 2 of 5 samples, first at a = 3/4."]
