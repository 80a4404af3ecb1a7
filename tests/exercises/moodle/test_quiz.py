"""Quizzes for Moodle, read back and marked by a model of Moodle."""

import json
import os
from decimal import ROUND_HALF_DOWN, ROUND_HALF_UP, Decimal
from fractions import Fraction
from pathlib import Path

import pytest
import sympy
from flint import fmpq
from hypothesis import example, given, settings
from hypothesis import strategies as st

from symkernel import exercises
from symkernel.cli.main import main
from symkernel.exercises.moodle import cloze
from symkernel.exercises.moodle.forms import Form
from symkernel.typeset.document import Document
from symkernel.typeset.html_writer import HtmlWriter
from tests.exercises.moodle.model import FIELD, Field, Page, imported

RIDGE = 'kernel = "1 + x*y"\npoints = [0, "p"]\noutcomes = [1, 3]\nridge = 1\ndraw = { p = "[1, 2, 3]" }'


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def template(*answers, data=RIDGE, title="Week 3", ask="Find it.", marks=()):
    lines = [f"title = {json.dumps(title)}", data]
    for answer, own in zip(answers, [*marks, *[1] * len(answers)]):
        lines += ["[[question]]", f"ask = {json.dumps(ask)}", f"answer = {json.dumps(answer)}", f"marks = {own}"]
    Path("week.toml").write_text("\n".join(lines), encoding="utf-8")
    return "week.toml"


def quiz(subject, variants=1, **options):
    return imported(exercises.generate(subject, variants=variants, **options).moodle())


def typed(answer, boxes):
    """What a student who has this answer types, by way of SymPy."""
    value = sympy.sympify(answer)
    if isinstance(value, list):
        numbers = sympy.flatten(value)
    else:
        numbers = [sympy.expand(value).coeff(sympy.Symbol("x"), power) for power in range(boxes)]
    return [f"{float(number):.3f}" for number in numbers]


@pytest.mark.parametrize("topic", ["projection", "norms", "ensembles", "ridge"])
def test_right_answers_earn_every_mark_and_each_wrong_box_loses_its_share(topic):
    sheets = exercises.generate(topic, variants=4)
    questions = imported(sheets.moodle())
    assert len({question.category for question in questions}) == 1
    for sheet, question in zip(sheets, questions, strict=True):
        right = {letter: typed(answer, len(question.parts[letter])) for letter, answer in sheet.answers.items()}
        assert question.mark(right) == question.out_of == len(right)
        for letter, boxes in right.items():
            for place, box in enumerate(boxes):
                wrong = [*boxes[:place], f"{float(box) + 0.002:.3f}", *boxes[place + 1 :]]
                assert question.mark(right | {letter: wrong}) == pytest.approx(len(right) - 1 / len(boxes))
        assert Page(question.feedback).formulas
        assert "seed" not in question.text + question.feedback


def test_parts_weigh_as_their_marks_and_have_the_shapes_of_their_answers():
    subject = template("fit", "G", "alpha[:]", "fit(0) > 0", "fit(0) > 9", "sqrt(2)", marks=(2, 1.5, 0.35, 1, 3))
    for question in quiz(subject, 3):
        earned = [question.mark({letter: [own.right for own in part]}) for letter, part in question.parts.items()]
        assert earned == pytest.approx([2, 1.5, 0.35, 1, 3, 1])
        assert [len(part) for part in question.parts.values()] == [3, 4, 2, 1, 1, 1]
        assert question.text.count("<tr>") == 2 + 2 + 1
        assert question.mark({"d": ["yes"], "e": ["no"], "f": ["1.414"]}) == pytest.approx(5)
        assert question.mark({"d": ["no"], "e": ["yes"], "f": ["1.41"]}) == 0


def test_the_boxes_of_a_polynomial_are_the_same_whatever_its_degree():
    questions = quiz(template("2*x^(p - 1)", ask="Find it for $p$."), 3)
    found = sorted([float(field.right) for field in question.fields] for question in questions)
    assert found == [[0, 0, 2, 0], [0, 2, 0, 0], [2, 0, 0, 0]]


def test_a_polynomial_in_two_variables_has_a_box_for_each_monomial():
    data = 'kernel = "(1 + dot(x, y))^2"\npoints = [[1, "p"]]\ndraw = { p = "[3]" }'
    (question,) = quiz(template("K(x, x[1])", data=data))
    assert [float(field.right) for field in question.fields] == [1, 2, 6, 1, 6, 9]
    assert r"\(x_{1}\) + " in Page(question.text).text.split("(a)")[1]


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.fractions(-(10**7), 10**7, max_denominator=4_000), st.integers(3, 6), st.integers(0, 4))
@example(Fraction(1, 16), 3, 0)
@example(Fraction(-1, 128), 6, 0)
@example(10**7 - Fraction(1, 128), 6, 0)
def test_every_right_rounding_is_accepted_and_no_number_a_whole_unit_away(value, places, more):
    form = Form("numbers", [[fmpq(value.numerator, value.denominator)]])
    field = Field(*FIELD.search(cloze.fields(form, [1], places)).groups())
    exact, unit = Decimal(value.numerator) / value.denominator, Decimal(1).scaleb(-places)
    for rounding in (ROUND_HALF_UP, ROUND_HALF_DOWN):
        assert field.accepts(f"{exact.quantize(unit.scaleb(-more), rounding):f}")
    assert not field.accepts(f"{exact + unit:f}")
    assert not field.accepts(f"{exact - unit:f}")


def test_a_small_answer_asks_for_more_places_so_that_zero_is_wrong():
    (question,) = quiz(template("1/900"), max_denominator=1000)
    assert "Round to 4 decimal places" in question.text
    assert [question.mark({"a": [text]}) for text in ("0.0011", "0.001", "0", "")] == [1, 0, 0, 0]


def test_weights_stay_within_what_moodle_stores():
    counts = dict(zip("abcde", (61, 59, 53, 47, 43)))
    forms = {letter: Form("numbers", [[fmpq(1)] * count]) for letter, count in counts.items()}
    weights = cloze.weights_for(forms, {letter: fmpq(place) for place, letter in enumerate(counts, start=1)})
    assert [sum(own) for own in weights.values()] == [6_000, 12_000, 18_000, 24_000, 30_000]
    assert [len(own) for own in weights.values()] == list(counts.values())


@pytest.mark.parametrize(
    ("answer", "data"),
    [
        ("fit", RIDGE.replace("1 + x*y", "1 + min(x, y)") + '\ndomain = "x >= 0"'),
        ("fit", RIDGE.replace('"[1, 2, 3]"', '"[1]"') + '\ndomain = "x == 0 or x == 1"'),
        ("fit(1)", RIDGE.replace("[1, 3]", '[1, "v"]')),
        ("exp(20)", RIDGE),
        ("exp(-20)", RIDGE),
        ("x^70", RIDGE),
    ],
)
def test_a_part_that_moodle_cannot_mark_becomes_an_essay(answer, data):
    sheets = exercises.generate(template("G", answer, data=data, marks=(1, 2)))
    boxes, essay = imported(sheets.moodle())
    assert (list(boxes.parts), boxes.out_of, boxes.category) == (["a"], 1, "Week 3")
    assert (essay.kind, essay.out_of, essay.category) == ("essay", 2, "Week 3 (marked by hand)")
    assert "Answer part (b)" in essay.text
    assert sheets.variant(1).answers["b"] in Page(essay.for_marker).text
    assert Page(essay.text).formulas[0] == Page(boxes.text).formulas[0]


def test_a_quiz_with_nothing_for_moodle_to_mark_has_only_essays():
    assert [question.kind for question in quiz(template("exp(20*p)", ask="Find it for $p$."), 2)] == ["essay"] * 2


def test_moodle_marks_whether_it_is_a_kernel_and_leaves_the_reasons():
    sheets = exercises.generate("kernel")
    choices, essay = imported(sheets.moodle())
    right = {letter: [answer.split()[0]] for letter, answer in sheets.variant(1).answers.items()}
    assert choices.mark(right) == choices.out_of == essay.out_of == 2.5
    assert choices.mark({letter: ["no" if own == ["yes"] else "yes"] for letter, own in right.items()}) == 0


def test_users_text_stays_text():
    text = r"/a/b {1:NUMERICAL:=7} {:SA:=a~b#c} {#1} ]]> <script>x</script> &amp; \(z\) \[z\] @@PLUGINFILE@@ é"
    (plain,) = quiz(template("G"))
    (question,) = quiz(template("G", title=f"{text} $$", ask=text))
    page = Page(question.text)
    assert question.fields == plain.fields
    assert page.text.count(text) == 2
    assert page.formulas == Page(plain.text).formulas
    assert page.tags == Page(plain.text).tags | {"span"}
    assert "@@" not in question.text
    assert question.category == f"{text} $$".replace("<", "＜").replace(">", "＞")


def test_a_character_that_xml_forbids_is_spelt_out():
    assert HtmlWriter(Document(""), 400).escaped("a\x01\ufffe") == "a<span>&#92;</span>x01<span>&#92;</span>ufffe"


def test_mathematics_is_never_a_field_or_a_tag():
    written = HtmlWriter(Document(""), 400).formula("x_{1:NM:2} <b_{#1}")
    assert not FIELD.search(written)
    assert "{#" not in written
    assert Page(written).text.replace(" ", "") == r"\(x_{1:NM:2}<b_{#1}\)"


def test_the_command_says_what_moodle_cannot_mark(capsys):
    assert main(["exercises", "misprint", "--variants", "2", "-o", "quiz.xml"]) == 0
    assert "Moodle cannot mark part (b)." in capsys.readouterr().out
    assert sorted(os.listdir()) == ["quiz-key.json", "quiz.xml"]
    assert [question.kind for question in imported(Path("quiz.xml").read_bytes().decode())] == [
        *["cloze"] * 2,
        *["essay"] * 2,
    ]


def test_python_saves_the_same_file_with_solutions_if_they_are_named():
    sheets = exercises.generate("projection")
    files = sheets.save("quiz.XML", solutions="solutions.md")
    assert files.sheets.read_bytes().decode() == sheets.moodle()
    assert files.solutions.read_bytes().decode() == sheets.markdown(solutions=True)
    assert not any("cannot mark" in note for note in files.notes)
    assert any("3 decimal places" in note for note in files.notes)
