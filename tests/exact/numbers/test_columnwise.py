"""A function of a whole column agrees with the same function of each item."""

import pytest
from flint import arb, fmpq
from hypothesis import given, settings
from hypothesis import strategies as st

from symkernel import limits
from symkernel.errors import LimitError, UndefinedError
from symkernel.exact.deciding.signs import NumericCase
from symkernel.exact.numbers.column import Column
from symkernel.exact.numbers.columnwise import at_each
from symkernel.exact.numbers.elementary import absolute, exp, sqrt


@pytest.mark.parametrize("function", [exp, sqrt, absolute])
@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.lists(st.builds(fmpq, st.integers(-50, 50), st.integers(1, 50))), st.booleans())
def test_the_same_numbers_and_the_same_kinds(function, values, has_ball):
    with NumericCase(128):
        values = [fmpq(0), fmpq(4, 9), *(map(abs, values) if function is sqrt else values), *[arb.pi()] * has_ball]
        for found, expected in zip(at_each(function, Column(values)).items, map(function, values), strict=True):
            assert type(found) is type(expected)
            assert found == expected if type(found) is fmpq else found.overlaps(expected) and found.rad() < 1e-12


def test_the_same_refusals():
    with NumericCase(128):
        assert at_each(exp, Column([fmpq(limits.EXPONENT**2)])).items[0].is_finite()
        with pytest.raises(LimitError):
            at_each(exp, Column([fmpq(0), limits.EXPONENT**2 + fmpq(1, 10**60)]))
        with pytest.raises(UndefinedError):
            at_each(sqrt, Column([fmpq(1), fmpq(-1, 10**60)]))
