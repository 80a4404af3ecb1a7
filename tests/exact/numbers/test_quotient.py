"""Factored rational functions, alone and in batches, against SymPy's field of fractions."""

import operator
from fractions import Fraction

import pytest
import sympy
from flint import fmpq, fmpq_poly
from hypothesis import given, settings
from hypothesis import strategies as st

from symkernel.errors import LimitError, UndefinedError
from symkernel.exact.deciding.exploration import GenericCase
from symkernel.exact.numbers.column import Column
from symkernel.exact.numbers.printing import scalar_text
from symkernel.exact.numbers.quotient import coefficients_in, lowest_terms, symbol
from symkernel.exact.numbers.scalars import (
    batch_total,
    divide,
    is_zero,
    power,
    product,
    rational_polynomial_at,
    spread,
    total,
)
from symkernel.exact.numbers.substitution import substitute
from tests.conversions import exact
from tests.strategies import integers, rationals, vectors

FIELD, S, U = sympy.field("s, u", sympy.QQ)
s, u = symbol("s"), symbol("u")

# Each is a value of ours beside the same in SymPy. They share factors, so that much cancels.
IN_ONE_SYMBOL = [(s, S), (s + 1, S + 1), (2 * s - 1, 2 * S - 1), (1 - s * s, 1 - S * S), (3 * s + 3, 3 * S + 3)]
IN_TWO_SYMBOLS = [(u, U), (s - u, S - U), (s * s - u * u, S * S - U * U), (2 * s * u + 2 * u, 2 * S * U + 2 * U)]
constants = rationals.map(lambda c: (exact(c), FIELD(c.numerator) / c.denominator))
leaves = st.sampled_from(IN_ONE_SYMBOL) | st.sampled_from(IN_TWO_SYMBOLS) | constants
OPERATIONS = [(f, f) for f in (operator.add, operator.sub, operator.mul)] + [(divide, operator.truediv)] * 2


def in_field(value):
    if type(value) is fmpq:
        return FIELD(int(value.p)) / int(value.q)
    generators = [{"s": S, "u": U}[generator.text] for generator in value.ring.generators]

    def polynomial(part):
        terms = (sympy.prod(map(pow, generators, powers)) * in_field(c) for powers, c in value.ring.terms(part))
        return sum(terms, FIELD(0))

    result = polynomial(value.numerator)
    for factor, exponent in value.factors:
        result *= polynomial(factor) ** exponent
    return result


def same(value, expected):
    return in_field(value) - expected == 0


@st.composite
def values(draw):
    found = draw(vectors(3, leaves))
    with GenericCase([[]]):
        for ours, theirs in draw(vectors(5, st.sampled_from(OPERATIONS))):
            left, right = found[-1], found[draw(st.integers(0, len(found) - 1))]
            if right[1] != 0:
                found.append((ours(left[0], right[0]), theirs(left[1], right[1])))
    return found[-1]


@given(values(), values())
def test_arithmetic_agrees_with_sympy(left, right):
    assert same(*left)
    assert same(left[0] + right[0], left[1] + right[1])
    assert same(left[0] * right[0], left[1] * right[1])
    assert same(power(left[0], 3), left[1] ** 3)


@given(values(), values())
def test_equal_values_differ_by_zero_and_print_alike(left, right):
    detour = (left[0] + right[0]) * (s + 2) - right[0] * (s + 2) - left[0] * (s + 1)
    with GenericCase([[]]):
        assert is_zero(detour - left[0])
        assert is_zero(left[0] - right[0]) == (left[1] - right[1] == 0)
    assert scalar_text(detour) == scalar_text(left[0])


@given(values())
def test_lowest_terms_and_text_keep_the_value(pair):
    assert same(lowest_terms(pair[0]), pair[1])
    assert FIELD.from_expr(sympy.sympify(scalar_text(pair[0]))) - pair[1] == 0
    assert (type(lowest_terms(pair[0])) is fmpq) == pair[1].as_expr().is_Rational


@given(values())
def test_substitution_agrees_with_sympy(pair):
    point = {"s": Fraction(101, 7), "u": Fraction(-37, 11)}
    found = substitute(pair[0], {name: exact(value) for name, value in point.items()})
    assert found == exact(pair[1].as_expr().subs(point))


batches = st.integers(1, 6).flatmap(lambda size: st.tuples(*[vectors(size, vectors(3, integers))] * 2))


@settings(max_examples=20)
@given(batches, st.sampled_from([s, 2 * s, s * s + 1, s + u]))
def test_a_batch_is_its_items(coefficients, point):
    above, below = coefficients[0], [row if any(row) else [2] for row in coefficients[1]]
    at = in_field(point)
    tops, bottoms = ([sum(c * at**k for k, c in enumerate(row)) for row in rows] for rows in (above, below))
    top, bottom = (rational_polynomial_at(Column(map(fmpq_poly, rows)), point) for rows in (above, below))
    with GenericCase([[]]):
        batch = divide(power(divide(top, bottom) - Column(map(fmpq, range(len(above)))), 2), s + 1) + top
    expected = [(p / q - t) ** 2 / (S + 1) + p for t, (p, q) in enumerate(zip(tops, bottoms))]
    assert all(map(same, spread(batch, len(above)), expected))
    assert same(batch_total(batch, len(above)), sum(expected))


def test_a_zero_anywhere_in_a_batch_of_divisors_is_undefined():
    batch = rational_polynomial_at(Column([fmpq_poly([1, 1]), fmpq_poly([])]), s)
    with GenericCase([[]]), pytest.raises(UndefinedError):
        divide(s, batch)


def test_sums_and_products_telescope():
    with GenericCase([[]]):
        assert same(total([divide(fmpq(1), (s + k) * (s + k + 1)) for k in range(30)]), 1 / S - 1 / (S + 30))
        assert same(product([divide(s + k + 1, s + k) for k in range(30)]), (S + 30) / S)
    assert (total([]), product([])) == (0, 1)


def test_coefficients_rebuild_the_polynomial():
    with GenericCase([[]]):
        found = coefficients_in(divide(power(s + u, 3), u + 1), ["s"])
    assert sum(in_field(c) * S**k for (k,), c in found.items()) == (S + U) ** 3 / (U + 1)


@pytest.mark.parametrize(("base", "exponent"), [(fmpq(10**100), 10**6), (s + u + 1, 10**5), (s, 10**9)])
def test_a_power_that_would_exhaust_memory_is_refused(base, exponent):
    with pytest.raises(LimitError):
        power(base, exponent)
