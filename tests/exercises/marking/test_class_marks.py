"""A class marked from a table. The key in stored/ must open in every later release: add to it, and never edit it."""

import csv
import io
import json
from pathlib import Path

import pytest

from symkernel import InputError, exercises
from symkernel.cli.main import main
from symkernel.exercises.marking import key_file
from symkernel.exercises.marking.key_files import KeyFile

KEY = Path(__file__).parent / "stored" / "key-1.json"
HEADER = ["student", "variant", *"abcdef"]
DATA = "points = [1], outcomes = [1], ridge = 3"
FIRST = ["Zoë", "1", "c1 = 3, c2 = -1", "3K(x,0) - K(x,1)", "5/6", "yes", "yes", DATA]
SECOND = ["Bo", "2", "(1/2; 4)", "8x + 4.5", "1,5", "No.", "no: 0 and 1", DATA]


def as_text(rows, separator=","):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue()


@pytest.fixture
def marked(tmp_path):
    def run(table, encoding="utf-8", key=KEY, **options):
        path = tmp_path / "answers.csv"
        path.write_bytes((table if isinstance(table, str) else as_text(table)).encode(encoding))
        return list(csv.DictReader(io.StringIO(exercises.mark_class(key, path, **options).csv())))

    return run


@pytest.mark.parametrize(("separator", "encoding"), [(",", "utf-8-sig"), (";", "cp1252"), ("\t", "utf-16")])
def test_a_table_as_spreadsheets_save_it(marked, separator, encoding):
    header = [" Student ", "VARIANT", "(a)", "B", "Part c", "Q1d", "e)", "f", "Group"]
    rows = [["Week 3, a and b"], [], header, [*FIRST, "x"], [""] * 9, ["Bo", "2.0", *SECOND[2:], "y"]]
    found = [(row["student"], row["total"], row["Group"]) for row in marked(as_text(rows, separator), encoding)]
    assert found == [("Zoë", "7.5", "x"), ("Bo", "7.5", "y")]


def test_wrong_rounded_blank_and_ambiguous_answers(marked):
    table = [HEADER, ["Al", "1", "(3, 1)", "2 - 1/1x", "0.833", "", "yes", DATA]]
    (row,) = marked(table)
    assert [row[own] for own in [*"abcdef", "total", "out of"]] == [*"0?0011", "2 (incomplete)", "7.5"]
    assert all(words in row["feedback"] for words in ("(a) one entry", "(b) set aside", "rounded", "(d) it is blank"))
    assert row["set aside"] == "(b) 2 - 1/1x" and "5/6" not in row["feedback"]
    assert marked(table, rounded="1/2")[0]["c"] == "0.25"


def test_a_bad_student_or_variant_stops_nobody_else(marked):
    rows = marked([HEADER, ["", *FIRST[1:]], ["Al", "", *FIRST[2:]], ["al", "9", *FIRST[2:]], SECOND])
    assert [row["total"] for row in rows] == ["7.5", "0 (incomplete)", "0 (incomplete)", "7.5"]
    for row, words in zip(rows, ["No student", "2 rows", "no variant '9'"]):
        assert words in row["feedback"]


def test_answers_to_another_variant(marked):
    swapped, chance = marked([HEADER, ["Al", "1", *SECOND[2:]], [*FIRST[:4], "3/2", *FIRST[5:]]])
    assert "right for variant 2" in swapped["feedback"] and "variant" not in chance["feedback"]


@pytest.mark.parametrize(
    ("line", "marks"),
    [
        ("Al,1,[3, -1],3K(x,0)-K(x,1),5/6", ["2", "2", "0.5"]),
        ("Al,1,(3,1),2-x,1", ["0", "2", "0"]),
        ("Al,1,3,-1,2-x,5/6", ["?"] * 3),
        ("Al,1,3,-1,2-x,", ["?"] * 3),
        ("Al,1,3,7,2-x", ["?"] * 3),
        ("Al,1,c1 = 3, c2 = -1,2-x", ["?"] * 3),
        ('Al,1,"(3, -1",2-x,5/6 :)', ["?"] * 3),
    ],
)
def test_commas_without_quotes_are_never_misread(marked, line, marks):
    (row,) = marked(f"student,variant,a,b,c\n{line}\n")
    assert [row[own] for own in "abc"] == marks


@pytest.mark.parametrize("cell", ["=1+1", "+A1", "-A1", "@SUM(A1)", " \t=A1", "x;=A1", "x\n=A1", "＝A1"])
def test_no_cell_is_a_formula(marked, cell):
    (row,) = marked([[*HEADER, cell], [cell, cell, *[cell] * 7]])
    pieces = [piece for text in [*row, *row.values()] for piece in text.replace("\n", ";").split(";")]
    assert not [piece for piece in pieces if piece.strip().startswith(tuple("=+-@＝"))]
    assert cell.strip()[-2:] in row["student"]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("Al,1,2\n", "no header"),
        ("student,variant,a\n", "no answers"),
        ("student,a\nAl,1\n", "no column 'variant'"),
        ("student,variant,a,(A)\nAl,1,1,1\n", "both a"),
    ],
)
def test_a_table_that_cannot_be_marked(marked, table, message):
    with pytest.raises(InputError, match=message):
        marked(table)


def test_the_stored_key_is_written_again_as_it_was_read():
    keys = KeyFile(KEY)
    again = key_file(keys.title, "seed 0", map(keys.variant, keys.numbers))
    assert json.loads(again) == json.loads(KEY.read_text())


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"version": 1', '"version": 2', "Upgrade"),
        ('"format"', '"form"', "not a key file"),
        ('"variant": 2', '"variant": 1', "twice"),
        ('"marks": 2', '"marks": NaN', "'marks'"),
        ('"marks": 2', '"marks": -2', "'marks'"),
        ('"kernel": "1 + x*y"', '"data": "other.csv"', "not a key of a problem"),
        ('"5/6"', '"open(1)"', "part c"),
        ('"5/6"', '"1 < 2"', "part c"),
        ('"answer": true', '"answer": "no"', "wrong kind"),
        ("{", "[", "not JSON"),
    ],
)
def test_a_damaged_key_is_refused(marked, tmp_path, old, new, message):
    (key := tmp_path / "key.json").write_text(KEY.read_text().replace(old, new))
    with pytest.raises(InputError, match=message):
        marked([HEADER, FIRST], key=key)


def test_a_key_with_no_value_marks_nobody_wrong(marked, tmp_path):
    (key := tmp_path / "key.json").write_text(KEY.read_text().replace('"5/6"', '"1/0"'))
    assert marked([HEADER, FIRST], key=key)[0]["c"] == "?"


def test_a_reason_without_quotes(marked):
    assert marked("student,variant,d,c\nAl,1E+00,yes, because so,5/6\n")[0]["total"] == "1.5 (incomplete)"


@pytest.mark.parametrize("topic", exercises.topics)
def test_the_model_answers_earn_full_marks_by_the_key_file(marked, tmp_path, topic):
    sheets = exercises.generate(topic, variants=2)
    sheets.save(tmp_path / "week.md")
    table = [["student", "variant", *sheets.variant(1).answers]]
    rows = marked(
        table + [[own.number, own.number, *own.answers.values()] for own in sheets], key=tmp_path / "week-key.json"
    )
    assert [row["total"] for row in rows] == [row["out of"] for row in rows] != ["0", "0"]


def test_the_command_never_replaces_its_inputs(tmp_path, capsys):
    answers, link, marks = (tmp_path / name for name in ("answers.csv", "link.csv", "marks.csv"))
    answers.write_text(text := as_text([HEADER, FIRST]).replace("\r", ""), encoding="utf-8")
    link.symlink_to(answers)
    statuses = [main(["mark", str(KEY), str(answers), "-o", str(path)]) for path in (answers, link, KEY, marks)]
    assert statuses == [2, 2, 2, 0] and answers.read_text(encoding="utf-8") == text
    assert "6 answers right" in capsys.readouterr().out and ",7.5,7.5," in marks.read_text(encoding="utf-8")
