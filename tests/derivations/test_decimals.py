"""Decimals on a page, read back from its LaTeX: each is exact or correctly rounded, and no equals sign is rounded."""

import re
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
import sympy
from flint import fmpq
from hypothesis import given
from hypothesis import strategies as st

from symkernel import Claim, Ridge, check, derive, load
from symkernel.derivations import rounding
from symkernel.derivations.ledger import Ledger
from symkernel.language.numerals import exact_decimal
from tests.derivations.samples import GAUSSIAN, LINE
from tests.typeset.reader import displayed, read, tabulated

DECIMAL = r"\d+\.\d+(?: \\times 10\^\{-?\d+\})?"
SAMPLES = {
    "gaussian": ("ridge_identity", Ridge(GAUSSIAN, [0, 1, 3], [1, 2, -1], 1)),
    "matern": ("loss >= objective", Ridge("matern", [0, 1, 3], [1, 2, -1], "1/2")),
    "periodic": ("determinant_identity", Ridge("exp(-2*sin(x - y)^2)", [0, 1, 2], [1, 2, -1], 1)),
    "balls": ("ridge_identity", Ridge(GAUSSIAN, range(4), [1, 0, 2, 5], 1)),
    "symbolic ridge": ("loss >= 0", Ridge(GAUSSIAN, [0, 1, 3], [1, 2, -1])),
    "decimal data": ("ridge_identity", Ridge("1 + x*y", [0.25, 1.5, -2.125], [1.1, 2, -0.3], 0.1)),
}


def as_fraction(found):
    value = Fraction(face_value(found[0]))
    return rf"(\frac{{{value.numerator}}}{{{value.denominator}}})"


def face_value(tex):
    return Decimal(re.sub(r" \\times 10\^\{(.*)\}", r"e\1", tex))


def numbers(text, problem):
    value = problem.value(text, digits=30)
    entries = sympy.Matrix(value if isinstance(value, list | sympy.MatrixBase) else [value])
    return [own.subs(dict.fromkeys(own.free_symbols, sympy.Rational(2, 3))).evalf(30) for own in entries]


def require_rounded(start, side, problem):
    """A lone decimal is right to half a unit of its last digit. A formula in decimals comes close."""
    (text,) = read(re.sub(DECIMAL, as_fraction, side))
    lone = re.fullmatch(rf"[-\s]*({DECIMAL})\s*", side)
    for true, printed in zip(numbers(start, problem), numbers(text, problem), strict=True):
        error = 10.0 ** face_value(lone[1]).as_tuple().exponent / 2 if lone else 1e-4 * abs(true)
        assert abs(true - printed) <= error, (start, side)


def read_back(tex, problem):
    """Check every chain and every cell, and count the rounded ones."""
    workings, count = tex.partition("On this data")[2].partition(r"\end{align*}")[2], 0
    for run in displayed(workings):
        for chain in re.split(r",\s*\\qquad", run):
            first, *rest = re.split(r"(?<![t\\]) (=|\\approx|\\ge) ", re.sub(r"\\q?quad", " ", chain).rstrip(" .,"))
            if r"\ge" in rest:
                continue
            (start,), was_rounded = read(re.sub(DECIMAL, as_fraction, first)), False
            for sign, side in zip(rest[::2], rest[1::2]):
                assert sign == r"\approx" or not was_rounded, chain
                if was_rounded := sign == r"\approx":
                    require_rounded(start, side, problem)
                    count += 1
                elif re.search(DECIMAL, side):
                    (text,) = read(re.sub(DECIMAL, as_fraction, side))
                    assert check(f"{start} == {text}", problem).status == "holds", chain
    for cell in tabulated(re.sub(DECIMAL, as_fraction, workings)):
        title, value, loop = re.fullmatch(r"all\((.*) == (.*) (for .*)\)", cell).groups()
        ((true,), (printed,)) = numbers(f"sum({title} {loop})", problem), numbers(value, problem)
        assert abs(true - printed) <= 1e-7 * abs(true), cell
        count += true != printed
    return count


@pytest.mark.parametrize("label", SAMPLES)
def test_every_decimal_reads_back(label):
    claim, problem = SAMPLES[label]
    tex = derive(claim, problem).latex()
    assert read_back(tex, problem) >= 3
    assert "every digit shown is certified" in tex
    assert "Abridged" not in tex
    assert not re.search(r"\d{11}", re.sub(DECIMAL, "", tex))


@pytest.mark.parametrize(("sign", "shift"), [("=", 0), (r"\approx", 1e-7)])
def test_a_wrong_digit_or_sign_would_be_noticed(sign, shift):
    claim, problem = SAMPLES["gaussian"]
    value = float(problem.value("objective"))
    tex = derive(claim, problem).latex().replace(rf"\approx {value:.7f}", f"{sign} {value + shift:.7f}")
    with pytest.raises(AssertionError):
        read_back(tex, problem)


def test_a_gaussian_kernel_on_three_points_has_one_matrix_and_one_table():
    tex = derive(*SAMPLES["gaussian"]).latex()
    assert tex.count("G = ") == tex.count(r"\begin{array}") == 1
    assert len(list(tabulated(re.sub(DECIMAL, as_fraction, tex)))) == 3 * 5
    assert r"\mathrm{e}^{- 9}" in tex


@pytest.mark.parametrize("label", ["gaussian", "balls", "decimal data"])
def test_a_decimal_of_another_number_stops_the_derivation(monkeypatch, label):
    honest = rounding.in_digits
    monkeypatch.setattr(rounding, "in_digits", lambda value, *count: honest(value + value, *count))
    with pytest.raises(AssertionError, match="about to print"):
        derive(*SAMPLES[label])


@pytest.mark.parametrize(
    "claim",
    ["norm2(project(K(x, x[1]) + K(x, x[2]))) > 0", "sum(d[t] - where(d[t], outcomes=2*Y) for t in steps) + d[2] > 0"],
)
def test_a_hidden_zero_does_not_lead_to_exact_arithmetic(monkeypatch, claim):
    honest = Ledger.__init__

    def only_with_balls(self, *arguments):
        honest(self, *arguments)
        assert not self.is_exact

    monkeypatch.setattr(Ledger, "__init__", only_with_balls)
    assert r"\approx" in derive(claim, Ridge("matern", [0.1, 0.5, 1.7, 2.2, 3], [1, 2.25, -1, 0, 4], 0.1)).latex()


def test_a_step_whose_decimals_cancel_is_left_out():
    problem = Ridge(GAUSSIAN, [0, 1, 3], [1, 2, -1], 1)
    close = f"{float(problem.value('d[3]')):.7f}"
    assert "tag*" not in derive(f"d[3] - {close} < 1", problem).latex()
    assert "tag*" in derive("d[3] - 1/2 < 1", problem).latex()


@pytest.mark.parametrize("points", [["0.25", 1], [0.25, 1], "0.25, 1", np.array([0.25, 1]), ["25e-2", 1]])
@pytest.mark.parametrize("claim", ["d[1] > 1", "d[1] < 1"])
def test_decimal_data_stay_decimals(points, claim):
    tex = derive(claim, Ridge("1 + x*y", points, [1, 2], 1)).latex()
    assert "[0.25, 1]" in tex
    assert "1.0625" in tex
    assert r"\frac" not in tex


def test_a_typed_fraction_stays_one():
    assert "0.25" not in derive("d[1] > 1", Ridge("1 + x*y", ["1/4", 1], [1, 2], 1)).latex()
    tex = derive("d[1] > 1", Ridge("1 + x*y", ["0.25", 1], ["-1/3", 2], "1/4")).latex()
    assert all(text in tex for text in ("[0.25, 1]", r"a = \frac{1}{4}", r"- \frac{1}{3}"))


def test_a_table_of_decimals(tmp_path):
    (path := tmp_path / "runs.csv").write_text("x;y\n0,25;1\n1,5;2,75\n")
    assert "[1, 2.75]" in derive("loss > 0", load({"kernel": "1 + x*y", "data": str(path), "ridge": 1})).latex()


def test_a_decimal_in_a_claim_leaves_the_results_exact():
    tex = derive("loss >= 0.35*objective", LINE).latex()
    assert "0.35" in tex
    assert r"\approx" not in tex


@given(st.integers(1, 10**12), st.integers(0, 30), st.sampled_from([1, 1, 3]))
def test_an_exact_decimal_has_the_same_value(figures, places, other):
    value = Fraction(figures, 10**places * other)
    text = exact_decimal(fmpq(*value.as_integer_ratio()), 13)
    assert (text is None) == (value.denominator % 3 == 0)
    assert text is None or Fraction(Decimal(text)) == value


@pytest.mark.parametrize(
    ("claim", "status"),
    [
        ("1 - cos(u) == 2*sin(u/2)^2", "holds"),
        ("sin(2*u) == 2*sin(u)*cos(u) and u - u == 0", "holds"),
        ("1 - cos(u) == 3*sin(u/2)^2", "refuted"),
    ],
)
def test_an_identity_that_only_a_proof_shows_is_not_taken_for_false(claim, status):
    derivation = derive(Claim(claim, given={"u": "number"}))
    assert derivation.verdict.status == status
    assert "workings assume" not in derivation.latex()


def test_several_values_explain_their_decimals_once():
    assert derive(SAMPLES["decimal data"][1], show=["loss", "fit"]).latex().count("is certified") == 1
