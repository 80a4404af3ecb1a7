from fractions import Fraction

import pytest

from symkernel.errors import InputError
from symkernel.problems.tables.reading import read_table
from tests.conversions import fractions

POINTS, OUTCOMES = [[Fraction(1, 2)], [-2], [1500]], [Fraction(1, 10), Fraction(13, 4), 0]


def read(text, inputs=None, outcome=None, **options):
    found = read_table(text, inputs, outcome, **options)
    return list(map(fractions, found.points)), fractions(found.outcomes)


LAYOUTS = {
    "plain": "dose,yield\n0.5,0.1\n-2,3.25\n1500,0\n",
    "no header": "0.5,0.1\n-2,3.25\n1.5e3,0",
    "semicolons": "dose;yield\n0,5;0,1\n-2;3,25\n1.500;0\n",
    "tabs": "dose\tyield\n1/2\t.1\n−2\t3.25\n1500\t0\n",
    "aligned": "the dose   the yield\n   0.5   0.1\n    -2   3.25\n  1500   0\n",
    "quoted": '"dose","yield"\n"0.5","0.1"\n"-2","3.25"\n"1,500.0","0"\n',
    "markdown": "| dose | yield |\n|---|---|\n| 0.5 | 0.1 |\n| -2 | 3.25 |\n| 1500 | 0 |\n",
    "row numbers": ",dose,yield\n0,0.5,0.1\n1,-2,3.25\n2,1500,0\n",
    "comments": "# a trial\n\ndose,yield\n0.5,0.1\n\n# later\n-2,3.25\n1500,0\n\n",
    "empty columns": "dose,yield,,\n0.5,0.1,,\n-2,3.25,,\n1500,0,,\n,,,\n",
    "title and note": "A trial\ndose,yield\n0.5,0.1\n-2,3.25\n1500,0\nMeasured in May\n",
}


@pytest.mark.parametrize("text", LAYOUTS.values(), ids=LAYOUTS)
def test_layouts(text):
    assert read(text) == (POINTS, OUTCOMES)


def test_columns_by_name_or_number():
    text = "site,Yield,dose,heat\nnorth,1,2,3\nsouth,4,5,6\n"
    assert read(text, ["heat", "dose"], "yield") == read(text, ["4", "3"], "2") == ([[3, 2], [6, 5]], [1, 4])


def test_one_column_of_decimals_is_not_split():
    found = read_table("1.5\n2.5\n3.5\n", None, None, has_outcome=False)
    assert list(map(fractions, found.points)) == [[1.5], [2.5], [3.5]]


def test_no_digit_passes_through_a_float():
    assert read("1,0.12345678901234567890123\n")[1] == [Fraction("0.12345678901234567890123")]


def test_a_doubtful_comma_is_not_guessed():
    text = "u;v\n1;1,500\n2;2,250\n"
    with pytest.raises(InputError, match="decimal"):
        read(text)
    assert read(text, decimal=",")[1] == [1.5, 2.25]
    assert read(text, decimal=".")[1] == [1500, 2250]


@pytest.mark.parametrize("row", range(3))
@pytest.mark.parametrize("bad", ["7,", "7,NA", "7,4x", "7", "NA,NA", "7,8,9"])
@pytest.mark.parametrize("header", [["u,v"], []], ids=["header", "bare"])
def test_a_bad_row_is_named_and_never_dropped(header, bad, row):
    rows = ["1,2", "3,4"]
    rows.insert(row, bad)
    with pytest.raises(InputError, match=f"line {len(header) + row + 1}"):
        read("\n".join(header + rows))


@pytest.mark.parametrize(
    ("text", "choice", "message"),
    [
        ("", {}, "no rows"),
        ("u,v\n", {}, "no rows"),
        ("v\n1\n2\n", {}, "no column left"),
        ("u,v\n1,2\n3,oops\n5,6\n", {}, r"line 3, column 2 \(v\)"),
        ("dose,v\n1,2\n", {"inputs": ["dos"]}, "Did you mean 'dose'"),
        ("1,2\n", {"outcome": "v"}, "no header"),
        ("u,u,v\n1,2,3\n", {"inputs": ["u"]}, "both called"),
        ("u,v\n1,2\n", {"inputs": ["v"]}, "also the outcome"),
        ("k,u,v\na,1,2\nb,3,4\nTotal,4,6\n", {"inputs": ["u"]}, "summary"),
    ],
)
def test_a_mistake_is_named(text, choice, message):
    with pytest.raises(InputError, match=message):
        read(text, **choice)
