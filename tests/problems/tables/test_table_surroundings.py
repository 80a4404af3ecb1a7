"""What stands around the numbers of a table is passed over and recorded, and what stands among them never is."""

import pickle
from dataclasses import FrozenInstanceError

import numpy as np
import pandas as pd
import pytest
from flint import fmpq

from symkernel import InputError
from symkernel.cli.main import main
from symkernel.problems.problem_files import read_job
from symkernel.problems.tables.reading import read_table
from symkernel.problems.tables.record import Table

CLEAN = ([[1], [3], [5]], [fmpq(5, 2), 4, 6])
ROWS = "1,2.5\n3,4\n5,6\n"
SPACED = ROWS.replace(",", " ")
LABELLED = "name,x,y\nA,1,2.5\nB,3,4\nC,5,6\n"


def read(text, inputs=None, outcome=None, **options):
    return read_table(text, inputs, outcome, **options)


ORDINARY = {
    "labels": LABELLED,
    "labels with digits": "id,x,y\nS1,1,2.5\nS2,3,4\nS7,5,6\n",
    "counted labels": "id,x,y\nRun 1,1,2.5\nRun 2,3,4\nRun 3,5,6\n",
    "labels that all have #": "id,x,y\n#ff0000,1,2.5\n#blue,3,4\n#3,5,6\n",
    "a quoted #": 'id,x,y\nred,1,2.5\n"#blue",3,4\ngreen,5,6\n',
    "labels like summaries": "id,x,y\nSD,1,2.5\nAll Saints,3,4\nMax,5,6\n",
    "remarks": "x,y,Remarks\n1,2.5,checked\n3,4,\n5,6,2 runs\n",
    "no remarks": "x,y,notes\n1,2.5,\n3,4,\n5,6,\n",
    "units": "x,y\nmg,kg\n" + ROWS,
    "units with a dash": "x,y\n-,kg\n" + ROWS,
    "units in brackets": "x,y\n(1/s),[K]\n" + ROWS,
    "one unit": "x,y\n,kg\n" + ROWS,
    "comments": '# a comment, 2, 3\nx,y\n1,2.5\n# in May, 2024\n3,4\n# a 5" pipe, "odd\n5,6\n####\n',
    "a year in a title": "Trial 2024\nx,y\n" + ROWS,
    "a year first": "2024 trial\n\nx,y\n" + ROWS,
    "a year alone": "2024,\nx,y\n" + ROWS,
    "a year after a comma": "Trial, 2024\nx,y\n" + ROWS,
    "a comma in a title": "Trial, spring\nx,y\n" + ROWS,
    "a year among spaces": "Spring trial\n2024 results\nx y\n" + SPACED,
    "commas above semicolons": "Trial 7, May 3, 2024\nx;y\n1;2,5\n3;4\n5;6\n",
    "export details": "By,Ann\nDate,2024-01-15\nRows,3\nRun,7\nBatch,2\n\nx,y\n" + ROWS,
    "groups": "Input,\nx,y\n" + ROWS,
    "notes": "x,y\n" + ROWS + "Measured in May, by Ann\n\nSource: run 7,\n",
    "a note under labels": LABELLED + "Measured in May,,\n",
    "a note under spaces": "x y\n" + SPACED + "Preliminary data\n",
    "sep": "sep=;\nx;y\n1;2,5\n3;4\n5;6\n",
    "an unusual sep": "sep=:\nx:y\n" + ROWS.replace(",", ":"),
    "a fence": "```csv\nx,y\n" + ROWS + "```\n",
    "markdown": "# Trial 3\n\n|   | x | y |\n|--:|:-|--|\n| 0 | 1 | 2.5 |\n| 1 | 3 | 4 |\n| 2 | 5 | 6 |\n",
    "a grid": "+---+-----+\n| x | y |\n+===+===+\n| 1 | 2.5 |\n| 3 | 4 |\n| 5 | 6 |\n+---+---+\n",
    "R": '"x" "y"\n"1" 1 2.5\n"2" 3 4\n"3" 5 6\n',
    "a subset in R": '"x","y"\n"2",1,2.5\n"5",3,4\n"9",5,6\n',
    "R's write.csv2": '"";"x";"y"\n"1";1;2,5\n"2";3;4\n"3";5;6\n',
    "# for row numbers": "#,x,y\n1,1,2.5\n2,3,4\n3,5,6\n",
    "padded quotes": '"x" , "y" \n"1" , "2.5"\n3 , 4\n5 , 6\n',
    "separators in quotes": 'x,note,y\n1,"a; b|c",2.5\n3,"d; 2",4\n5,"e; ""f""",6\n',
    "semicolons in remarks": "x,note,y\n1,a; b,2.5\n3,c; d,4\n5,e; f,6\n",
    "a cell of two lines": 'x,note,y\n1,"first\n# second",2.5\n3,,4\n5,a 5" pipe,6\n',
    "spaces and decimal commas": "x y\n1,0 2,5\n3,0 4,0\n5,0 6,0\n",
}


@pytest.mark.parametrize("text", ORDINARY.values(), ids=ORDINARY)
def test_an_ordinary_table(text):
    found = read(text)
    assert found[:2] == read(text, ["X"], "Y")[:2] == read(text, header=True)[:2] == CLEAN
    assert (found.table.inputs, found.table.outcome) == (("x",), "y")


@pytest.mark.parametrize("separator", [",", ";", "\t", " ", "|"])
def test_what_pandas_and_numpy_write(separator, tmp_path):
    frame = pd.DataFrame({"x": [1, 3, 5], "y": [2.5, 4, 6]})
    np.savetxt(tmp_path / "t", frame, delimiter=separator, header=f"x{separator}y", footer="made in 2024")
    texts = [frame.to_csv(sep=separator, index=index, lineterminator="\n") for index in (True, False)]
    for text in [*texts, frame.to_string(), (tmp_path / "t").read_text()]:
        found = read(text)
        assert (found[:2], found.table.inputs) == (CLEAN, ("x",))


@pytest.mark.parametrize("place", range(4))
@pytest.mark.parametrize("header", [["x,y"], []], ids=["header", "bare"])
@pytest.mark.parametrize(
    "bad",
    [
        *(
            "4;70",
            "4\t70",
            "4 70",
            "<0.1,<0.5",
            "0.5 mg,2 g",
            "$3,$4",
            "2024 was wet",
            "oops,7",
            "ca. 5,ca. 6",
            "01/02,3",
        ),
        *("n.d.,n.d.", "-,-", "#1,9", "# 1,9", "#N/A,9", "#DIV/0!,#N/A", "#####,9", '7,"8', '"7"x,8', "Total,9"),
    ],
)
def test_a_doubtful_line_is_named_wherever_it_stands(bad, header, place):
    rows = ROWS.split()
    rows.insert(place, bad)
    with pytest.raises(InputError, match=rf"line {len(header) + place + 1}\b"):
        read("\n".join(header + rows))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1,2\n3,4\nfoo,bar\n5,6\n", "line 3.*header = 3"),
        ("x,y\n1,oops\nfoo,bar\n5,6\n7,8\n", "line [23]"),
        ("x,y\n" + ROWS + "x,y\n" + ROWS, "line 5"),
        ("x,y\n" + ROWS + "low,high\n", "line 5"),
        (LABELLED + "D,,\n", "line 5"),
        (LABELLED + "D;7;8\n", "line 5.*separator"),
        (LABELLED + "D 7 8\n", "line 5"),
        (LABELLED + ",9,12.5\n", "line 5.*summary"),
        ("D;7;8\nA,1,2\nB,3,4\n", "line 1"),
        ("name,x,y\nD,low,high\nA,1,2\n", "line 2"),
        ("id,0,1\nA,0.5,1.5\nB,2.5,3.5\n", "line 1.*header = true"),
        ("name,x,y\nD,,\nA,1,2\n", "line 2"),
        (LABELLED + "#blue,7,8\n", "line 5.*comment or a row.*quotes"),
        ('x,note,y\n1,",2\n3,",4\n5,ok,6\n', "line 2 opens a quote"),
        ('x,note,y\n1,"big,2\n3,ok,4\n5,7",6\n', "line 2 opens a quote"),
        ("x,y\n7,1,2\n9,3,4\n", "2 names.*3 cells"),
        ("x\n1,5\n2,5\n", "header = false.*separator"),
        ("1:2\n3:4\n", "separator"),
        ("x;y\n1;1.500\n2;2.250\n", "line 2.*decimal"),
        ("x,share,y\n1,12%,2\n3,15%,4\n", "12%"),
        ("x,cost,y\n1,USD 12,2\n3,USD 15,4\n", "USD 12"),
        (",x,y\n0.5,1,2\n1.5,3,4\n", "column 1 has no name.*inputs"),
    ],
)
def test_a_doubt_is_named(text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_a_short_row_is_refused_though_its_last_column_is_unused():
    with pytest.raises(InputError, match=r"line 3.*2 cells"):
        read("x y z\n1 2 3\n4 6\n7 8 9\n", ["x"], "y")


@pytest.mark.parametrize("first", ["0,1,2", "1,2,3", "400,410,420", "2019,2020,2022"])
def test_a_first_row_that_may_be_a_header(first):
    text = first + "\n0.5,1.25,3.5\n1.5,2.25,4.5\n"
    with pytest.raises(InputError, match=r"line 1.*header = true"):
        read(text)
    assert read(text, header=True).outcomes == read(text, header=1).outcomes == [fmpq(7, 2), fmpq(9, 2)]
    assert read(text, header=False).outcomes == [int(first.split(",")[-1]), fmpq(7, 2), fmpq(9, 2)]


@pytest.mark.parametrize("names", ["x,2020", "2theta,y", ",0"])
def test_a_name_that_begins_like_a_number_needs_the_key(names):
    text = f"A trial\n{names}\n{ROWS}"
    with pytest.raises(InputError, match=r"line 2.*header = 2"):
        read(text)
    assert read(text, ["1"], header=2)[:2] == read(text, ["1"], header=True)[:2] == CLEAN


def test_everything_above_a_given_header_is_skipped():
    found = read('7,8\n"odd\nx,y\n' + ROWS, header=3)
    assert (found[:2], found.table.skipped) == (CLEAN, ((1, "title"), (2, "title")))


def test_a_column_of_decimal_commas():
    for option in [{"separator": ";"}, {"decimal": ","}]:
        assert read("x\n1,5\n2,5\n", has_outcome=False, **option).points == [[fmpq(3, 2)], [fmpq(5, 2)]]


@pytest.mark.parametrize("cells", [("ok", "", "see 3"), ("True", "False", "TRUE"), ("yes", "no", "no"), ("", "", "")])
def test_a_doubtful_outcome_must_be_named(cells):
    text = "x,y,last\n" + "".join(f"{row},{cell}\n" for row, cell in zip(ROWS.split(), cells))
    with pytest.raises(InputError, match='outcome = "y"'):
        read(text)
    found = read(text, None, "y")
    assert (found[:2], found.table.unused) == (CLEAN, ("last",))


def test_truth_values_on_request():
    assert read("x,cured\n1,True\n3,FALSE\n", None, "cured").outcomes == [1, 0]


def test_sodium_is_a_name():
    assert read("Mg,Na\n" + ROWS).table.outcome == "Na"


@pytest.mark.parametrize(
    "labels",
    [
        *(["Total"], ["sum:"], ["All"], ["**Mean**"], ["Median (n=3)"], ["SD"], ["Std. Dev."], ["Total sales"]),
        *(["Mean", "SD"], ["Min", "Max"], ["Mean", "skew"], ["SD", "n"], ["Subtotal", *"DEFGHIJKLMNO"], ["All"] * 30),
    ],
)
def test_summaries_are_refused_from_the_first(labels):
    with pytest.raises(InputError, match=r"line 5 .*summary"):
        read(LABELLED + "".join(f"{label},3,5\n" for label in labels))


RECORDED = "Trial\n# raw\nid,x,z,y\n,mg,mg,kg\nA,1,0,2.5\n\nB,3,0,4\n# later\nC,5,0,6\nBy Ann\n"


def test_the_record_names_every_line_and_column(tmp_path):
    (tmp_path / "t.csv").write_text(RECORDED)
    job = read_job({"kernel": "x*y", "data": tmp_path / "t.csv", "inputs": "x"})
    skipped = ((1, "title"), (2, "comment"), (4, "units"), (8, "comment"), (10, "note"))
    assert job.table == Table("t.csv", (5, 7, 9), 3, ("x",), "y", skipped, ("id", "z"))
    assert (job.table.inputs, job.table.outcome) == (("x",), "y")
    assert job.data == (
        "t.csv: 3 rows; inputs: x; outcome: y; unused: id, z; read from lines 5-9, header on line 3; "
        "skipped: line 1 (title), lines 2, 8 (comment), line 4 (units), line 10 (note)"
    )
    assert pickle.loads(pickle.dumps(job.table)) == job.table
    with pytest.raises(FrozenInstanceError):
        job.table.header = 1


def test_the_keys_on_the_command_line_and_the_data_line_of_a_plot(tmp_path, capsys):
    (tmp_path / "t.csv").write_text("0:1\n" + ROWS.replace(",", ":"))
    problem = ["--kernel", "x*y", "--ridge", "1", "--data", str(tmp_path / "t.csv"), "--separator", ":"]
    assert main(["plot", *problem, "--header", "true", "-o", str(tmp_path / "t.svg")]) == 0
    assert "Data: t.csv: 3 rows; inputs: 0; outcome: 1; read from lines 2-4" in capsys.readouterr().out
    assert main(["check", *problem, "--header", "false", "--claim", "T == 4"]) == 0


@pytest.mark.parametrize(
    ("key", "value"),
    [("header", 0), ("header", "maybe"), ("header", 5), ("header", 99), ("separator", ";;"), ("separator", 1)],
)
def test_a_bad_key_is_named(tmp_path, key, value):
    (tmp_path / "t.csv").write_text("x,y\n" + ROWS)
    with pytest.raises(InputError, match=key):
        read_job({"kernel": "x*y", "data": tmp_path / "t.csv", key: value})


def test_a_first_row_of_roots_is_neither_a_header_nor_units():
    with pytest.raises(InputError, match="line 2"):
        read_table("x,y\nsqrt(2),sqrt(3)\n1,2\n3,4\n", None, None)
