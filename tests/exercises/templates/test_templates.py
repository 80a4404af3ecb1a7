"""Templates: their draws, their answers by a second route, their pages and their files."""

import json
import re
import shutil
from fractions import Fraction
from itertools import product
from pathlib import Path

import pytest
import sympy

from symkernel import InputError, exercises
from symkernel.cli.main import main
from symkernel.exercises.formulas import collected, plainly, written
from symkernel.exercises.sheets import make_sheets
from symkernel.exercises.templates.drawing import DrawTree
from symkernel.language.formulas import Formula
from symkernel.language.text import text_of
from symkernel.typeset.saving import compiled

FOLDER = Path(__file__).parent
PROCESS = Path(__file__).parents[3] / "examples" / "gaussian_process.toml"
WEEK = PROCESS.with_name("week3.toml")
RIDGE = WEEK.read_text()
DRAW = 'draw = { p = "range(1, 4)", v = "[2, 3, 5]" }'
x = sympy.Symbol("x")


def read(text):
    return sympy.sympify(text.replace("^", "**"))


@pytest.fixture
def changed(tmp_path):
    """The ridge template with some of its text replaced."""

    def write(*pairs):
        text = RIDGE
        for old, new in zip(pairs[::2], pairs[1::2]):
            assert old in text
            text = text.replace(old, new)
        (path := tmp_path / "week3.toml").write_text(text)
        return path

    return write


def posterior(kernel, points, outcomes, ridge, u):
    system = sympy.Matrix([[kernel(s, t) for t in points] for s in points]) + ridge * sympy.eye(len(points))
    alpha, column = system.solve(sympy.Matrix(outcomes)), sympy.Matrix([kernel(s, u) for s in points])
    return system, alpha, column.dot(alpha), kernel(u, u) - column.dot(system.solve(column))


def test_every_draw_is_a_variant_with_the_right_fit():
    found = set()
    for sheet in exercises.generate(WEEK, variants=9):
        p, v = map(int, re.search(r"\[0, (\d)\].*\[1, (\d)\]", sheet.data).groups())
        found.add((p, v))
        fit = posterior(lambda s, t: 1 + s * t, [0, p], [1, v], 1, x)[2]
        assert sympy.expand(read(sheet.answers["a"]) - fit) == 0
    assert found == set(product([1, 2, 3], [2, 3, 5]))


def test_the_gaussian_process_agrees_with_sympy():
    sheets, truths = make_sheets(PROCESS, 12, seed=1, solved=False), set()
    assert len({sheet.data for sheet in sheets}) == 12
    for sheet in sheets:
        data, answers = sheet.exercise.data, [key.answer for key in sheet.exercise.keys.values()]
        points, u = list(map(int, data["points"])), int(str(sheet.exercise.drawn["u"]))
        c = read(data["kernel"]).subs({x: 0, "y": 0})
        system, alpha, mean, variance = posterior(
            lambda s, t, c=c: c + min(s, t), points, list(map(int, data["outcomes"])), int(data["ridge"]), u
        )
        assert list(map(read, answers[:4])) == [system.tolist(), list(alpha), mean, variance]
        assert answers[4] == ("yes" if 2 * variance < c + u else "no")
        assert u not in points
        assert max(value.q for value in (*alpha, mean, variance)) <= 30
        truths.add(answers[4])
    assert truths == {"yes", "no"}


def test_a_formula_is_a_kernel_when_no_weight_is_negative():
    truths = set()
    for sheet in make_sheets(FOLDER / "kernel.toml", 20, seed=0, solved=False):
        weights = sympy.Poly(read(sheet.exercise.data["kernel"]).subs("y", 1), x).coeffs()
        truths.add(answer := sheet.exercise.keys["b"].answer)
        assert answer == ("yes" if min(weights) > 0 else "no")
        assert not re.search(r"\b[01]\*|\+ -|= 0 ", sheet.data)
    assert truths == {"yes", "no"}


def test_drawn_matrices_meet_their_sorts_and_the_assumptions():
    for sheet in make_sheets(FOLDER / "matrices.toml", 6, seed=0, solved=False):
        values, keys = sheet.exercise.data["values"], sheet.exercise.keys
        matrix, v = sympy.Matrix(sympy.sympify(values["A"])), sympy.Matrix(read(values["v"]))
        assert matrix.is_positive_definite
        assert matrix.det() > 1
        updated, level = matrix + v * v.T, int(str(sheet.exercise.drawn["level"]))
        assert sympy.Matrix(read(keys["a"].answer)) == updated.inv()
        assert read(keys["b"].answer) == updated.det() / matrix.det()
        assert (keys["c"].answer == "yes") == (updated - level * sympy.eye(2)).is_positive_semidefinite


@pytest.mark.parametrize("path", [PROCESS, WEEK, *sorted(FOLDER.glob("*.toml"))], ids=lambda path: path.stem)
def test_each_kind_of_template_is_stable_marked_and_typeset(path):
    sheets = exercises.generate(path, variants=3, seed=2)
    first = exercises.generate(str(path), seed=2).variant(1)
    assert first.markdown(solutions=True) == sheets.variant(1).markdown(solutions=True)
    assert "seed" not in first.markdown()
    assert "Typing your answers" in first.markdown()
    for part, answer in first.answers.items():
        wrong = {"yes": "no", "no": "yes"}.get(answer, f"7*({answer})" if answer != "0" else "1")
        assert [first.mark(part, own, seconds=None).status for own in (answer, wrong)] == ["right", "wrong"]
    assert all(len(part.solution) > 1 for part in make_sheets(path, 1, seed=2)[0].exercise.parts.values())
    if shutil.which("pdflatex"):
        assert "Overfull" not in compiled(sheets.latex(solutions=True))[1] + compiled(sheets.latex())[1]


def test_the_sheet_defines_its_words_and_keeps_the_method_to_itself():
    sheet = exercises.generate(FOLDER / "matrices.toml").variant(1)
    assert r"B = A + \nu" in sheet.markdown()
    assert "trick" not in sheet.markdown()
    assert "trick" in sheet.markdown(solutions=True)
    assert r"\alpha = (G + a I)^{-1}" in exercises.generate(WEEK).markdown()


def test_a_value_that_only_an_answer_needs_is_stated(changed):
    sheets = exercises.generate(changed('5]" }', '5]", u = [4, 5] }', '"fit"', '"fit(u)"'), variants=18)
    assert all(re.search("u = [45]", sheet.markdown()) for sheet in sheets)
    planted = changed(DRAW, 'draw = { r = [2, 3], p = "[r^2]", v = [2] }', '"fit"', '"r"')
    assert "r = " not in exercises.generate(planted).markdown()


def test_a_size_may_be_drawn(tmp_path):
    (path := tmp_path / "traces.toml").write_text(
        'title = "Traces"\ngiven = { A = "symmetric(m)" }\ndraw = { m = [1, 2] }\n'
        '[[question]]\nask = "Is it always so?"\nanswer = "trace(A @ A) >= trace(A)^2"'
    )
    assert {own.data: own.answers["a"] for own in exercises.generate(path, variants=2)} == {
        "m = 1": "yes",
        "m = 2": "no",
    }


def test_an_assumption_about_a_symbol_is_stated_and_one_about_a_draw_is_not(changed):
    text = exercises.generate(changed("1 + x*y", "c + x*y", "ridge = 1", 'ridge = 1\nassume = ["c > 0", "p < v"]'))
    assert "Assume that $c > 0$." in text.markdown().replace(r"\gt", ">")


@pytest.mark.parametrize("seed", range(4))
def test_the_tree_gives_each_dependent_draw_once(seed):
    draws = {"p": "range(0, 5)", "q": "range(p + 1, 4)", "r": "[p, q, 7]"}
    found = [tuple(map(str, own.values())) for own in DrawTree({k: Formula.of(v) for k, v in draws.items()}, seed)]
    wanted = [(p, q, r) for p in range(5) for q in range(p + 1, 4) for r in (p, q, 7)] + [(3,), (4,)]
    assert sorted(found) == sorted(tuple(map(str, own)) for own in wanted)


def test_a_huge_space_is_sampled():
    tree = iter(DrawTree({name: Formula.of("range(0, 1000)") for name in "bcdefgh"}, 0))
    assert len({tuple(next(tree).values()) for _ in range(50)}) == 50


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("p^2 + d[p] + d", "(-2)^2 + d[-2] + 3"),
        ("sum(p*d for p in range(p, 5)) + p", "sum(p*3 for p in range(-2, 5)) + -2"),
        ("f(p) + where(loss, ridge=d)", "(x + 1)(-2) + where(loss, ridge=3)"),
    ],
)
def test_values_replace_only_free_names(text, wanted):
    values = {"p": Formula.of("-2"), "d": Formula.of("3"), "f": Formula.of("x + 1"), "ridge": Formula.of("9")}
    assert Formula.of(text).with_values(values) == Formula.of(wanted)


def test_tidying_keeps_the_value():
    shapes = [
        "A + B*x - C*(x*A)^2",
        "x*A*(B*x)/2 - C",
        "-(A*x + B)*C",
        "(A + B)*x/(C + 3) - A*B",
        "A^2*x^1 - x/(B + 3)",
    ]
    for shape, values in product(shapes, product([-1, 0, 1, Fraction(-1, 2)], repeat=3)):
        text = re.sub("[ABC]", lambda found, values=values: f"({values['ABC'.index(found[0])]})", shape)
        for tidied in (plainly, collected):
            assert sympy.expand(read(text_of(tidied(written(text)))) - read(text)) == 0


@pytest.mark.parametrize(
    ("pairs", "options", "message"),
    [
        ((), {"variants": 60}, r"9 distinct variants, not 60(?s:.*)Widen the lists in draw \(p, v\).*at most 9"),
        ((), {"variants": 9, "max_denominator": 12}, r"has 8 (?s:.*)Dropped 1: .*p = 3, v = 3(?s:.*)denominator 21"),
        (("ridge = 1", 'ridge = 1\nassume = "p < v"'), {"variants": 7}, "Dropped 3: p < v is false"),
        (("ridge = 1", 'ridge = "p - 2"'), {"variants": 7}, "Dropped 3: .*ridge: it is negative"),
        (('"fit"', '"1/(p - 2)"'), {"variants": 7}, "Dropped 3: an answer is undefined"),
        (('"p"]', '"p*v"]', '"v"]', "2]"), {"variants": 9}, "Dropped 1: the sheet looks the same"),
        (('"p"]', '"p*v"]', '"v"]', "2]", '"fit"', '"p"'), {"variants": 9}, "look the same, and their answers differ"),
        (('"range(1, 4)"', '"range(4, 1)"'), {}, "the list for p is empty"),
        (('"range(1, 4)"', "3"), {}, "a list to draw from is needed"),
        (('"range(1, 4)"', '"range(1, v)"'), {}, "p uses v, which is not drawn yet"),
        (('"p"]', '"q"]'), {}, "p is used nowhere"),
        (("{ p", "{ x = [1], p"), {}, "x is an argument of the kernel"),
        (("ridge = 1", 'ridge = 1\nlet = { p = "2" }'), {}, "p is drawn, and is also in let"),
        (("ridge = 1", 'ridge = "-p"'), {}, r"week3.toml: ridge: it is negative"),
        (('"fit"', '"fitt"'), {}, r"question \(a\): fitt .* Did you mean 'fit'"),
        (('"fit"', '"K"'), {}, "the answer must be one number"),
        (('"fit"', '"[fit, 1]"'), {}, "the answer must be one number"),
        (('"fit"', "true"), {}, "give the statement to decide"),
        (('answer = "fit"', ""), {}, "it has no answer"),
        (("the fit.", "$fit."), {}, "is not closed"),
        (("the fit.", r"$\\hat f$."), {}, "this is LaTeX"),
        (("marks = 2", "marks = -1"), {}, "marks: a number above 0"),
        (("marks = 2", "ridge = 2"), {}, "go above the first"),
        (("[[question]]", "[question]"), {}, "a template needs questions"),
        (("title =", "# "), {}, "needs a title"),
    ],
)
def test_a_fault_is_named(changed, pairs, options, message):
    with pytest.raises(InputError, match=message):
        exercises.generate(changed(*pairs), **options)


def test_a_hopeless_search_stops(changed, monkeypatch):
    monkeypatch.setattr("symkernel.exercises.templates.variants._MOST_MISSES", 40)
    with pytest.raises(InputError, match=r"The last \d+ gave no new one(?s:.*)p < 0 is false"):
        exercises.generate(changed("1, 4)", "1, 10^5)", "ridge = 1", 'ridge = 1\nassume = "p < 0"'))


def test_text_stays_text(changed):
    ask = r"'Pay \$5 & 10% for \input{secret} <b>#_^</b> at {p}, where $g(x) = c*x + v$.'"
    sheet = exercises.generate(changed('"Find the fit."', ask, "by hand", r"\\end{document} *50%*"))
    latex, markdown = sheet.latex(), sheet.markdown()
    assert r"\input" not in latex
    assert latex.count(r"\end{document}") == 1
    assert "<b>" not in markdown
    assert "*50" not in markdown.replace(r"\*", "")
    assert re.search(r"at \$[123]\$, where \$g\(x\) = c x \+ [235]\$", markdown)
    if shutil.which("pdflatex"):
        assert compiled(latex)[0].startswith(b"%PDF")


@pytest.mark.parametrize("subject", ["norms", str(WEEK)])
def test_a_key_that_was_not_named_is_never_replaced(subject, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    command = ["exercises", subject, "--variants", "2", "-o"]
    assert main([*command, "w.tex"]) == 0
    before = {path.name: path.read_bytes() for path in tmp_path.iterdir()}
    assert sorted(before) == ["w-key.json", "w-solutions.tex", "w.tex"]
    assert len(json.loads(before["w-key.json"])["variants"]) == 2

    again = [*command, "w.tex", "--solutions", "w-solutions.tex"]
    assert main([*again, "--seed", "1"]) == 2
    assert "w-key.json exists already" in capsys.readouterr().err
    assert main(again) == 0
    assert before == {path.name: path.read_bytes() for path in tmp_path.iterdir()}
    assert main([*again, "--seed", "1", "--key", "w-key.json"]) == 0
    assert Path("w-key.json").read_bytes() != before["w-key.json"]


def test_marking_one_answer_shows_its_data(capsys):
    sheet = exercises.generate(PROCESS, variants=2).variant(2)
    command = ["exercises", str(PROCESS), "--variant", "2", "--answer"]
    assert main([*command, f"c={sheet.answers['c']}"]) == 0
    assert capsys.readouterr().out == f"Variant 2 (seed 0, denominators up to 30): {sheet.data}\n(c) right\n"
    assert main([*command, "c=1000"]) == 1


def test_an_answer_that_has_exceptions_is_refused(tmp_path):
    text = """title = "Rank"\nkernel = "c + x*y"\npoints = [0, "p"]\nassume = ["c >= 0"]\ndraw = { p = "[1, 2]" }
    [[question]]\nask = "Find the rank."\nanswer = "rank(G)" """
    (path := tmp_path / "rank.toml").write_text(text)
    with pytest.raises(InputError, match="special values"):
        exercises.generate(path)
    path.write_text(text.replace(">=", ">"))
    assert exercises.generate(path).variant(1).answers == {"a": "2"}


def test_a_function_may_use_the_symbols_of_its_kernel(tmp_path):
    text = """title = "Section"\nkernel = "exp(-(x - y)^2/l^2)"\nassume = ["l > 0"]\ndraw = { p = "[1]" }
    [[question]]\nask = "Find the section."\nanswer = "K(x, p)" """
    (path := tmp_path / "section.toml").write_text(text)
    sheet = exercises.generate(path).variant(1)
    assert sheet.mark("a", sheet.answers["a"])
    assert sheet.mark("a", "exp(-(x - 1)^2/l^2)")
    assert sheet.mark("a", "exp(-(x - 2)^2/l^2)").status != "right"
