"""What a number means, in each of the forms that callers have it in."""

import decimal
from decimal import Decimal
from fractions import Fraction

import mpmath
import numpy as np
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

from symkernel import InputError, Kernel, LimitError, Ridge, binary, check, kernels, oracle
from symkernel.problems import entries


def read(value):
    return Ridge("x*y", [1], [value]).value("y[1]")


@pytest.mark.parametrize(
    "tenth",
    [
        *["0.1", "1/10", "1e-1", " .10 ", 0.1, Fraction(1, 10), Decimal("0.1")],
        *[sympy.Rational(1, 10), sympy.Float(0.1), sympy.Float("0.1", 40), np.float64(0.1), np.float32(0.1)],
        *[np.float16(0.1), np.longdouble("0.1"), mpmath.mpf("0.1"), sympy.Float(0.1, 3), np.array(0.1), np.str_("0.1")],
    ],
    ids=repr,
)
def test_a_tenth_is_a_tenth(tenth):
    assert read(tenth) == sympy.Rational(1, 10)


@given(st.integers(-(10**15) + 1, 10**15 - 1), st.integers(-30, 30))
def test_a_float_of_fifteen_digits_is_the_decimal_that_it_prints_as(mantissa, exponent):
    assert read(float(f"{mantissa}e{exponent}")) == mantissa * Fraction(10) ** exponent


@pytest.mark.parametrize(
    "value", [1 / 3, 0.1 + 0.2, mpmath.mpf(2) / 3, sympy.Float(1 / 3), sympy.pi.evalf(30)], ids=str
)
def test_any_other_float_is_refused_with_a_way_out(value):
    with pytest.raises(InputError, match=r"outcomes.*binary"):
        read(value)
    assert read(binary(value)) == sympy.Rational(sympy.Float(value, precision=200))


@pytest.mark.parametrize(
    "value",
    [
        float("nan"),
        float("inf"),
        mpmath.inf,
        mpmath.mpc(1, 1),
        mpmath.iv.mpf([1, 2]),
        None,
        1j,
        sympy.I,
        sympy.oo,
        "1/0",
        [1, [2]],
        Decimal("NaN"),
        "2024-01-15",
        "01/02",
        np.timedelta64(5, "s"),
    ],
    ids=repr,
)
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


@given(st.floats(allow_nan=False, allow_infinity=False))
def test_a_lone_float_is_read_exactly_when_it_is_short_or_a_small_integer(value):
    is_short = len(repr(value).partition("e")[0].replace(".", "").strip("-0")) <= 15
    if is_short or (value.is_integer() and abs(value) < 2**53):
        assert read(value) == Fraction(repr(value))
    else:
        with pytest.raises(InputError, match="15 digits"):
            read(value)


@pytest.mark.parametrize("kind", [sympy.Float, mpmath.mpf])
@pytest.mark.parametrize("text", ["1e-400", "-2.5e-320", "1.25e400"])
def test_a_multiprecision_float_does_not_pass_through_a_double(kind, text):
    value = kind(text, 15) if kind is sympy.Float else kind(text)
    assert read(value) == Fraction(text)
    assert 0 < abs(binary(value) / Fraction(text) - 1) < Fraction(1, 2**52)


def test_a_tiny_coefficient_counts():
    x, y = sympy.symbols("x y")
    assert check("psd(K)", Kernel(1 - sympy.Float("1e-400") * x * y)).status == "refuted"
    with pytest.raises(LimitError):
        read(sympy.Float("1e-999999999999", 15))


def test_a_whole_float32_keeps_its_digits_inside_sympy():
    assert read(sympy.Float(np.float32(2**30))) == 2**30


@pytest.mark.parametrize("digits", [1, 5, 15, 16, 40, 5000])
def test_certified_digits_go_back_in(digits):
    run = Ridge(kernels.rbf(), range(5), [1, 2, 0, 1, 3], ridge=1)
    value = run.value("objective", digits=digits)
    assert isinstance(value, sympy.Float)
    assert run.value(value) == run.value(run.show("objective", digits=digits).decimal)


def test_binary_reaches_into_formulas_and_mappings():
    x, y = sympy.symbols("x y")
    assert Kernel(binary(1 / 3 * x * y))(1, 1) == Fraction(1 / 3)
    assert binary({"c": 0.1, "d": "1/3"}) == {"c": Fraction(0.1), "d": "1/3"}
    assert binary(sympy.Matrix([[0.1, x]])) == binary(np.array([[0.1, x]])) == [[Fraction(0.1), x]]


def test_the_callers_decimal_context_changes_nothing():
    signals = [decimal.Inexact, decimal.Rounded, decimal.FloatOperation, decimal.Overflow]
    with decimal.localcontext(decimal.Context(prec=2, Emax=5, capitals=0, traps=signals)):
        assert read(0.123456) == read(sympy.Float(0.123456)) == read(Decimal("0.123456")) == Fraction("0.123456")
        assert read(1e30) == 10**30
        assert oracle.audit_gram("x*y", [1.0], [[1.0009]]).digits == (3,)
        with pytest.raises(InputError, match="15 digits"):
            read(1 / 3)


@pytest.mark.parametrize("two", [np.int8(2), np.uint64(2), np.float32(2), np.float64(2), sympy.Integer(2)], ids=repr)
def test_any_whole_number_is_an_option(two):
    assert (entries.count(two, 0, 5), entries.duration(two), entries.seed(two)) == (2, 2.0, 2)
    assert type(entries.seed(two)) is int
    kernel = Kernel("1 + dot(x, y)", input_dim=two)
    assert (two * kernel**two / two).rkhs.dim == 6
    assert kernel.show("1/3", digits=two).decimal == "0.33"
    assert kernels.anova(input_dim=two, degree=two, base="x*y")([1, 2], [3, 4]) == 24


@pytest.mark.parametrize("value", [True, np.True_, np.timedelta64(2, "m"), np.float32("nan"), np.ones(2)], ids=repr)
def test_what_only_resembles_a_number_is_no_option(value):
    for reading in (entries.duration, entries.seed, lambda value: entries.count(value, 0, 5)):
        with pytest.raises(InputError):
            reading(value)
