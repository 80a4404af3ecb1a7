import pytest
from flint import fmpq
from hypothesis import given
from hypothesis import strategies as st

from symkernel import InputError
from symkernel.language.numerals import numeral
from symkernel.problems.tables.cells import begins_like_number, cell_value


@pytest.mark.parametrize("cell", ["4;70", "<0.1", "≥ 5", "0.5 mg", "-.5", "$3", "(12)", "~7", "½", "４", "2024-01-15"])
def test_what_begins_like_a_number(cell):
    assert begins_like_number(cell)


@pytest.mark.parametrize("cell", ["x1", "CO2", "(1/s)", "-", "", "Trial 2024"])
def test_what_does_not(cell):
    assert not begins_like_number(cell)


@pytest.mark.parametrize("cell", ["01/02", "1/02", "03/2024", "09/10"])
def test_a_fraction_with_a_leading_zero_is_a_date(cell):
    with pytest.raises(InputError, match="date"):
        cell_value(cell, ".")


def test_other_fractions():
    assert [cell_value(cell, ".") for cell in ("1/2", "0/7", "0.5/2", "1/0.5")] == [fmpq(1, 2), 0, fmpq(1, 4), 2]


@given(st.integers(-(10**70), 10**70), st.integers(0, 70))
def test_a_decimal_of_any_length(whole, places):
    digits = str(abs(whole)).rjust(places + 1, "0")
    cut = len(digits) - places
    text = "-" * (whole < 0) + digits[:cut] + ("." + digits[cut:] if places else "")
    assert cell_value(text, ".") == numeral(text) == fmpq(whole, 10**places)


def test_a_whole_number_past_thirty_digits():
    assert cell_value("1" * 35, ".") == int("1" * 35)
