"""What stands around the numbers of a table is passed over, and what stands among them never is."""

import pytest
from flint import fmpq
from hypothesis import given
from hypothesis import strategies as st

from symkernel import InputError
from symkernel.files.cells import cell_value
from symkernel.files.tables import read_table
from symkernel.syntax.numerals import numeral

CLEAN = read_table("x,y\n1,2.5\n3,4\n5,6\n", None, None)


@pytest.mark.parametrize(
    "text",
    [
        "x,y,Remarks\n1,2.5,checked\n3,4,\n5,6,fine\n",
        "label,x,y\nfirst,1,2.5\nsecond,3,4\nthird,5,6\n",
        "x,y\n-,kg\n1,2.5\n3,4\n5,6\n",
        "# a comment, 2, 3\nx,y\n1,2.5\n# another\n3,4\n5,6\n",
    ],
)
def test_words_units_and_comments(text):
    assert read_table(text, None, None)[:2] == CLEAN[:2]
    assert "inputs: x; outcome: y" in read_table(text, None, None).description


def test_a_column_of_words_is_named():
    assert "left out, as words: Remarks" in read_table("x,y,Remarks\n1,2,ok\n3,4,no\n", None, None).description


@pytest.mark.parametrize("cell", ["#DIV/0!", "#VALUE!", "#NAME?", "#N/A", "#####", "#1"])
@pytest.mark.parametrize("row", [2, 3])
def test_a_row_that_starts_with_an_error_is_no_comment(cell, row):
    lines = ["x,y", "1,2", "3,4", "5,6"]
    lines.insert(row - 1, f"{cell},9")
    with pytest.raises(InputError, match=f"row {row}, column 1"):
        read_table("\n".join(lines), None, None)


def test_numbers_in_disguise_are_not_passed_over():
    with pytest.raises(InputError, match="12%"):
        read_table("x,share,y\n1,12%,2\n3,15%,4\n", None, None)


@given(st.integers(-(10**70), 10**70), st.integers(0, 70))
def test_a_decimal_of_any_length(whole, places):
    digits = str(abs(whole)).rjust(places + 1, "0")
    cut = len(digits) - places
    text = "-" * (whole < 0) + digits[:cut] + ("." + digits[cut:] if places else "")
    assert cell_value(text, ".") == numeral(text) == fmpq(whole, 10**places)


def test_a_whole_number_past_thirty_digits():
    assert cell_value("1" * 35, ".") == int("1" * 35)
