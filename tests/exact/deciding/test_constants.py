"""Signs, ties and digits of irrational numbers."""

from decimal import Context, Decimal

import mpmath
import pytest
from flint import arb, fmpq
from hypothesis import given
from hypothesis import strategies as st

from symkernel import Kernel, check
from symkernel.exact.deciding.signs import certified_digits
from symkernel.exact.numbers.case import NEGATIVE, NONNEGATIVE, NULL, POSITIVE, ImpreciseError
from symkernel.exact.numbers.printing import decimal_text
from symkernel.exact.numbers.scalars import holds, power
from tests.strategies import positives

ANY = Kernel("x*y")
TIES = [
    ("log(1)", "0"),
    ("log(6)", "log(2) + log(3)"),
    ("log(8/9)", "3*log(2) - 2*log(3)"),
    ("log(2)*log(12)", "2*log(2)^2 + log(3)*log(2)"),
    ("log(exp(2))", "2"),
    ("exp(2*log(3))", "9"),
    ("exp(1/2)^2", "exp(1)"),
    ("exp(1/2)*exp(1/3)", "exp(5/6)"),
    ("sqrt(2)*sqrt(3)", "sqrt(6)"),
    ("sqrt(17*19)*sqrt(19*23)", "19*sqrt(17*23)"),
    ("sqrt(8)", "2*sqrt(2)"),
    ("1/(sqrt(2) - 1)", "sqrt(2) + 1"),
    ("sqrt(3 + 2*sqrt(2))", "1 + sqrt(2)"),
    ("root(z^2 - 2, 1)", "-sqrt(2)"),
    ("root(z^3 - z - 1, 1)^3", "root(z^3 - z - 1, 1) + 1"),
    ("sin(1)^2 + cos(1)^2", "1"),
    ("sin(-2)", "-sin(2)"),
    ("cos(pi/3)", "1/2"),
    ("tanh(1)", "(exp(2) - 1)/(exp(2) + 1)"),
    ("(27/8)^(2/3)", "9/4"),
    ("abs(1 - sqrt(2))", "sqrt(2) - 1"),
    ("max(log(4), 2*log(2))", "log(4)"),
    ("det([[1, exp(1/2)], [exp(1/2), exp(1)]])", "0"),
    ("rank([[1, exp(1/2)], [exp(1/2), exp(1)]])", "1"),
]


@pytest.mark.parametrize(("left", "right"), TIES)
def test_a_tie_is_recognised_and_a_near_tie_is_not(left, right):
    assert check(f"{left} == {right}", ANY).status == "holds"
    assert check(f"{left} < {right}", ANY).status == "refuted"
    assert check(f"{left} == {right} + 1e-700", ANY).status == "refuted"


def test_overlapping_enclosures_prove_nothing():
    assert check("exp(1) == exp(1 + 1e-20000)", ANY).status in ("refuted", "undecided")


def test_a_tie_that_no_rule_knows_is_never_refuted():
    assert check("sin(2) == 2*sin(1)*cos(1)", ANY).status in ("holds", "undecided")


def test_a_famous_near_integer():
    assert check("262537412640768744 - 1e-12 < exp(pi*sqrt(163)) < 262537412640768744", ANY)


@given(st.sampled_from(["exp", "log", "sqrt", "sin", "cos", "tanh"]), positives, st.integers(1, 60))
def test_digits_agree_with_mpmath(name, argument, digits):
    found = ANY.show(f"pi*{name}({argument})", digits=digits).decimal
    with mpmath.workdps(120):
        expected = mpmath.pi * getattr(mpmath, name)(mpmath.mpf(argument.numerator) / argument.denominator)
        assert Decimal(found) == Context(prec=digits).create_decimal(str(expected))


@pytest.mark.parametrize("name", ["sin", "cos"])
def test_the_table_of_angles_agrees_with_mpmath(name):
    for k in range(-26, 27):
        found = ANY.show(f"{name}({k}*pi/12)").decimal
        assert float(found) == pytest.approx(float(getattr(mpmath, name)(k * mpmath.pi / 12)), abs=1e-13)


@given(st.integers(-(10**9), 10**9), st.sampled_from([1, 2, 3, 7, 8, 1000, 10**20]), st.integers(1, 12))
def test_rounding_agrees_with_decimal(p, q, digits):
    assert Decimal(decimal_text(fmpq(p, q), digits)) == Context(prec=digits).divide(p, q)


@pytest.mark.parametrize(("value", "text"), [("999/100", "10"), ("1/8", "0.12"), ("3/8", "0.38"), ("995", "1.0e+3")])
def test_rounding_carries_and_ties(value, text):
    assert decimal_text(fmpq(value), 2) == text


@pytest.mark.parametrize("ball", [arb(0, 1e-30), arb("nan")])
@pytest.mark.parametrize("signs", [NEGATIVE, NULL, POSITIVE, NONNEGATIVE])
def test_a_ball_that_may_be_zero_answers_nothing(ball, signs):
    with pytest.raises(ImpreciseError):
        holds(ball, signs)


def test_a_wide_ball_gives_only_the_digits_that_it_fixes():
    assert certified_digits(arb(1.2345, 1e-4), 3) == "1.23"
    with pytest.raises(ImpreciseError):
        certified_digits(arb(1.2345, 1e-4), 4)


def test_powers_of_a_ball_around_zero_are_finite():
    assert power(arb(0, 1), 6).is_finite()
