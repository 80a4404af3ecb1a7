"""What a number means, in each of the forms that callers have it in."""

from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

from symkernel import InputError, Ridge, binary


def read(value):
    return Ridge("x*y", [1], [value]).value("y[1]")


@pytest.mark.parametrize(
    "tenth",
    [
        *["0.1", "1/10", "1e-1", " .10 ", 0.1, Fraction(1, 10), Decimal("0.1")],
        *[sympy.Rational(1, 10), sympy.Float(0.1), sympy.Float("0.1", 40), np.float64(0.1), np.float32(0.1)],
    ],
    ids=repr,
)
def test_a_tenth_is_a_tenth(tenth):
    assert read(tenth) == sympy.Rational(1, 10)


@given(st.integers(-(10**15) + 1, 10**15 - 1), st.integers(-30, 30))
def test_a_float_of_fifteen_digits_is_the_decimal_that_it_prints_as(mantissa, exponent):
    assert read(float(f"{mantissa}e{exponent}")) == mantissa * Fraction(10) ** exponent


@pytest.mark.parametrize(
    "value", [1 / 3, 0.1 + 0.2, np.float64(2 / 3), sympy.Float(1 / 3), sympy.pi.evalf(30)], ids=str
)
def test_any_other_float_is_refused_with_a_way_out(value):
    with pytest.raises(InputError, match=r"outcomes.*binary"):
        read(value)
    assert read(binary(value)) == sympy.Rational(value)


@pytest.mark.parametrize("value", [float("nan"), float("inf"), True, None, 1j, sympy.I, sympy.oo, "1/0", [1]], ids=repr)
def test_what_is_no_real_number_is_refused(value):
    with pytest.raises(InputError, match="outcomes"):
        read(value)


def test_binary_takes_arrays():
    points = np.array([[0.1, 1 / 3], [2.0, -1e-300]])
    assert binary(points) == [[Fraction(v) for v in row] for row in points.tolist()]
    assert Ridge("dot(x, y)", binary(points), np.arange(2)).value("x[1][2]") == Fraction(1 / 3)
    with pytest.raises(InputError):
        binary([float("nan")])


def test_numpy_integers_do_not_overflow():
    assert Ridge("x*y", np.array([2**62]), np.array([1], dtype=np.uint8)).value("G") == 2**124


def test_a_float_in_a_formula_follows_the_same_rule():
    x, y = sympy.symbols("x y")
    assert Ridge(0.1 * x * y, [1], [1]).value("G") == sympy.Rational(1, 10)
    with pytest.raises(InputError, match="binary"):
        Ridge(1 / 3 * x * y, [1], [1])


def test_numbers_longer_than_python_would_print():
    assert read("1" + "0" * 6000) == read(10**6000) == 10**6000
