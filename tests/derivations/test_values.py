"""`derive` with `show`: a value is worked out, and nothing is claimed."""

import pytest
import sympy

from symkernel import InputError, Ridge, check, derive, load
from symkernel.cli.main import main
from tests.derivations.samples import GAUSSIAN, LINE, SYMBOLIC
from tests.typeset.reader import displayed, read

OPTIONS = ["derive", "--kernel", "1 + x*y", "--points", "0", "1", "--outcomes", "1", "3"]


@pytest.mark.parametrize("problem", [LINE, SYMBOLIC])
@pytest.mark.parametrize("expression", ["fit(2)", "loss", "objective", "det(G + a*I)", "fit"])
def test_the_last_line_has_the_value(expression, problem):
    tex = derive(problem, show=expression).latex()
    last = read(list(displayed(tex))[-1].rstrip(" ."))[-1]
    assert check(f"{expression} == {last.rpartition('==')[2]}", problem).status == "holds"
    assert check(f"{expression} + 1 == {last.rpartition('==')[2]}", problem).status == "refuted"
    assert "Verdict" not in tex


def test_values_share_their_data_and_workings():
    derivation = derive(LINE, show=["fit", "objective"])
    assert derivation.latex().count("Take") == derivation.latex().count("G = ") == 1
    assert repr(derivation) == "<Derivation of fit, objective: worked out>"
    with pytest.raises(InputError, match="no verdict"):
        _ = derivation.verdict


def test_the_ways_to_ask():
    page = derive(LINE, show="loss").latex()
    assert derive(problem=LINE, show=["loss"]).latex() == page
    assert derive(LINE.keys() | {"show": "loss"}).latex() == derive(load(LINE.keys()), show="loss").latex() == page
    assert "1.4142136" in derive(show=sympy.sqrt(2)).latex()
    both = derive("loss > 0", LINE, show="objective")
    assert (both.verdict.status, [own.text for own in both.values]) == ("holds", ["objective"])
    with pytest.raises(InputError, match="needs a claim or a value"):
        derive()


def test_a_value_without_workings_is_still_given():
    assert "K(x, y) = x y + 1" in derive(LINE, show="K").latex()
    assert r"\lvert a - 1\rvert" in derive(SYMBOLIC, show="abs(a - 1)").latex()


def test_a_value_says_what_it_rests_on():
    assert "psd(G) is false" in derive(Ridge("1 - x*y", [0, 2], [1, 3], 1), show="loss").latex()
    assert "Conditions" not in derive(Ridge(GAUSSIAN, [0, 2], [1, 3], 1), show="loss").latex()


@pytest.mark.parametrize(
    ("more", "status", "said"),
    [
        (["--show", "fit"], 0, "worked out: fit"),
        (["--show", "fit", "--claim", "loss < 0"], 1, "refuted: loss < 0\nworked out: fit"),
        (["--show", "d[0]"], 2, "show: the term d[0] is undefined"),
        (["--show", "los"], 2, "Did you mean 'loss'?"),
        (["--show", "fit", "--seconds", "0.000001"], 3, "undecided: fit (time ran out)"),
    ],
)
def test_the_command(more, status, said, tmp_path, capsys):
    assert main([*OPTIONS, *more, "-o", str(tmp_path / "value.tex")]) == status
    assert said in "".join(capsys.readouterr())
    assert (tmp_path / "value.tex").exists() == (status != 2)
