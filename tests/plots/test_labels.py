"""Labels are typeset in the user's notation, fit their figure, and keep a user's text as text."""

import re

import matplotlib
import pytest
from matplotlib.figure import Figure
from matplotlib.text import Text

from symkernel import Claim, Ensemble, InputError, Kernel, Problem, Ridge, plots
from symkernel.cli.main import main
from symkernel.language.building import number
from symkernel.plots.lettering import lettered
from symkernel.plots.mathtext import fitted
from symkernel.problems.catalogue import theorems
from symkernel.typeset.forms import matrix
from symkernel.typeset.glossary import schema
from symkernel.typeset.notation import Notation
from symkernel.typeset.symbols import _COMMANDS, STYLES

DATA = {"kernel": "1 + x*y", "points": [0, 1, 2], "outcomes": [1, 3, 2]}
RUN = Problem(**DATA, ridge=1)
PAIR = Ensemble(["1 + x*y", "1 + x^2*y^2"], points=[0, 1], target="1 + 2*x")
KINDS = {
    "fit": (lambda **keys: plots.fit(RUN, samples=3, noise=True, **keys), "a"),
    "ensemble": (lambda **keys: plots.ensemble(PAIR, samples=3, **keys), "f"),
    "functions": (lambda **keys: plots.functions(RUN, samples=3, **keys), "K"),
    "sides": (lambda **keys: plots.sides("loss >= objective", RUN, samples=3, **keys), "loss"),
    "loss": (lambda **keys: plots.loss(RUN, **keys), "c"),
    "asymptotics": (lambda **keys: plots.asymptotics("variance_needs_compactness", **keys), "d"),
}


def legend(figure):
    return [text.get_text() for text in figure.axes[0].get_legend().get_texts()]


def caption(figure):
    return " ".join(figure.axes[0].texts[0].get_text().split())


def all_text(figure):
    return " ".join(text.get_text() for text in figure.findobj(Text))


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_takes_a_notation_and_keeps_the_names_of_its_lines(kind):
    draw, name = KINDS[kind]
    usual, own = draw(), draw(notation={name: r"\Theta"})
    assert r"\Theta" in all_text(own) and r"\Theta" not in all_text(usual)
    assert [line.get_label() for line in own.axes[0].lines] == [line.get_label() for line in usual.axes[0].lines]


def test_the_callers_notation_wins_over_the_problems():
    run = Problem(**DATA, notation={"a": r"\lambda", "loss": "E"})
    assert plots.sides("loss", run, samples=2).axes[0].get_xlabel() == r"ridge $\lambda$"
    figure = plots.sides("loss", run, samples=2, notation={"a": r"\mu"})
    assert (figure.axes[0].get_xlabel(), legend(figure)) == (r"ridge $\mu$", ["loss $E$"])


def test_the_command_takes_the_key_and_the_option(tmp_path):
    (file := tmp_path / "run.toml").write_text("kernel = 'x*y'\nnotation = { K = '\\Psi', x = 'u' }\n")
    assert main(["plot", str(file), "--notation", r"x=\xi", "-o", str(tmp_path / "out.svg")]) == 0
    assert r"$\Psi (\xi, 0)$" in (tmp_path / "out.svg").read_text()


def test_no_two_things_share_a_symbol():
    first, second = legend(plots.sides("loss >= objective", RUN, samples=2, notation={"loss": "J_T"}))
    assert first == "loss $J_T$" and "$J_T$" not in second


@pytest.mark.parametrize(
    ("notation", "message"),
    [({"a": r"\input{f}"}, "not allowed"), ({"gama": "g"}, "Did you mean"), ("a=b", "mapping"), ({"a": 1}, "LaTeX")],
)
def test_bad_notation_is_refused(notation, message):
    with pytest.raises(InputError, match=message):
        plots.fit(RUN, samples=2, notation=notation)


def test_mathtext_sets_every_command_that_a_notation_may_use():
    for command in sorted(_COMMANDS):
        tex = f"{command} H" if command in STYLES else f"b^{command}"
        (found,) = fitted(schema("loss"), Notation({"loss": tex}), 100, 1)
        assert command in found.tex


def test_a_long_formula_keeps_its_outline_and_its_figure():
    long = "+".join(f"sin({k}*x)/{k * k}" for k in range(2, 16))
    figure = plots.functions(Kernel("x*y"), [long, f"exp({long})", f"exp({long} + 1)", "x^2"], samples=2)
    *shortened, short = legend(figure)
    assert short == "$x^{2}$" and len(set(shortened)) == 3
    assert all(r"\cdots" in text and text.count("(") == text.count(")") for text in shortened)
    figure.draw_without_rendering()
    box = figure.axes[0].get_legend().get_window_extent()
    assert box.x0 >= 0 and box.x1 <= figure.bbox.x1


def test_what_mathtext_cannot_set_is_left_out():
    table = matrix([[number(1), number(2)], [number(3), number(4)]])
    found = lettered((schema("det(u)").rebuilt([table]),), Notation(), 10, 300)
    assert r"\det" in found.text and r"\cdots" in found.text and "pmatrix" not in found.text


@pytest.mark.parametrize("name", ["ridge_identity", "clipped_bound", "determinant_identity", "ensemble_identity"])
def test_a_theorem_is_typeset_in_full(name):
    mixed = Ensemble(["1 + x*y", "1 + x^2*y^2"], points=[0, 1], target="1 + 2*x", weights=["v", "1 - v"])
    figure = plots.sides(theorems[name].name, mixed if "ensemble" in name else RUN, samples=2)
    assert all(text.endswith("$") and r"\cdots" not in text for text in legend(figure))


@pytest.mark.parametrize("column", ["cost in $ (US$)", "_a^$", "$\\nonsense{$", "end\\", "a\\$b"])
def test_a_column_stays_text_beside_formulas(column, tmp_path):
    (table := tmp_path / "a$_b.csv").write_text(f"{column},out\n0,1\n1,3\n")
    figure = plots.sides("loss", Ridge.from_table("1 + x*y", table), samples=2, log=False)
    formula, rest = re.fullmatch(r"\$([^$]*)\$(.*)", caption(figure)).groups()
    assert formula == "K(x, y) = 1 + x y" and not re.search(r"(?<!\\)\$", rest)
    assert rest.replace(r"\$", "$") == f"; 2 points from a$_b.csv; inputs: {column}; outcome: out"
    figure.draw_without_rendering()


def test_captions_give_the_problem():
    run = Problem(**DATA | {"kernel": "b + x*y"}, values={"b": 2}, let={"gap": "loss - objective"})
    text = caption(plots.sides(Claim("gap >= 0"), run, samples=2)).replace("$", "")
    assert text.startswith("K(x, y) = b + x y; points 0, 1, 2; outcomes 1, 3, 2; b = 2;") and "L_T - J_T" in text
    assert caption(plots.loss(Ridge("x*y", range(11), range(11), 1), bounds=[])) == "11 points with their outcomes"


def test_functions_show_the_points_or_the_outcomes():
    (marks,) = plots.functions(RUN, "K(x, 1)", over=(-1, "3/2"), samples=2).axes[0].collections
    assert marks.get_offsets()[:, 0].tolist() == [0, 1]
    assert plots.functions(RUN, "2*fit", samples=2).axes[0].lines[-1].get_xydata().tolist() == [[0, 1], [1, 3], [2, 2]]
    assert not plots.functions(Kernel("x*y"), samples=2).axes[0].collections


def test_no_type_3_font_and_no_tex_whatever_the_users_settings(tmp_path, monkeypatch):
    monkeypatch.setattr("matplotlib.texmanager.TexManager.make_dvi", lambda *_: pytest.fail("TeX was run"))
    own = Figure()
    plots.functions(RUN, samples=2, ax=own.add_subplot())
    own.savefig(tmp_path / "usual.pdf")
    assert b"/Type3" in (tmp_path / "usual.pdf").read_bytes()
    with matplotlib.rc_context({"text.usetex": True, "pdf.fonttype": 3}):
        plots.save(own, tmp_path / "own.pdf")
        plots.loss(RUN, log=True).savefig(tmp_path / "ours.pdf")
        assert (matplotlib.rcParams["text.usetex"], matplotlib.rcParams["pdf.fonttype"]) == (True, 3)
    for name in ("own.pdf", "ours.pdf"):
        assert b"/Type3" not in (content := (tmp_path / name).read_bytes()) and b"/FontFile2" in content
