"""What is drawn agrees with a second route: NumPy's linear algebra, or a closed form."""

import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import matplotlib
import numpy as np
import pytest
import sympy
from matplotlib.figure import Figure

from symkernel import Claim, Ensemble, InputError, Kernel, Problem, Ridge, UndefinedError, illustrations, plots
from symkernel.cli.main import main

EXAMPLES = Path(__file__).parents[2] / "examples"
KERNELS = {
    "(1 + x*y)^2": lambda x, y: (1 + x * y) ** 2,
    "exp(-(x - y)^2/2)": lambda x, y: np.exp(-((x - y) ** 2) / 2),
    "1/(1 + (x - y)^2)": lambda x, y: 1 / (1 + (x - y) ** 2),
}
RUN = Ridge("1 + x*y", points=[0, 1, 2], outcomes=[1, 3, 2])
MEMBERS = ["1 + x*y + x^2*y^2", "1 + x*y + x^3*y^3"]
PAIR = Ensemble(MEMBERS, points=[0, 1], target="1 + 2*x")


def curves(figure):
    return {line.get_label(): line.get_xydata().T for line in figure.axes[0].lines}


def band(figure, place=0):
    """The places, and the band's lower and upper edge at each."""
    corners = np.vstack([path.vertices for path in figure.axes[0].collections[place].get_paths()])
    xs = np.unique(corners[:, 0])
    return xs, *(np.array([edge(corners[corners[:, 0] == x, 1]) for x in xs]) for edge in (min, max))


def assert_close(found, expected):
    np.testing.assert_allclose(found, expected, rtol=1e-7, atol=1e-7)


def data(formula, size, ridge="1/2"):
    points = [Fraction(7 * t % 23, 5) for t in range(size)]
    outcomes = [Fraction(5 * t % 7 - 2, 2) for t in range(size)]
    return Ridge(formula, points, outcomes, ridge), np.array(points, float), np.array(outcomes, float)


def posterior(kernel, xs, ys, ridge, places):
    cross = kernel(xs[:, None], places[None, :])
    solved = np.linalg.solve(kernel(xs[:, None], xs[None, :]) + ridge * np.eye(len(xs)), cross)
    return ys @ solved, kernel(places, places) - (cross * solved).sum(axis=0)


def objective(kernel, xs, ys, ridge):
    return ridge * ys @ np.linalg.solve(kernel(xs[:, None], xs[None, :]) + ridge * np.eye(len(xs)), ys)


@pytest.mark.parametrize("size", [4, 45])
@pytest.mark.parametrize("formula", KERNELS)
def test_the_fit_and_its_bands(formula, size):
    run, xs, ys = data(formula, size)
    figure = plots.fit(run, noise=True, samples=20)
    places, fit = curves(figure)["fit"]
    mean, variance = posterior(KERNELS[formula], xs, ys, 0.5, places)
    assert places[0] < xs.min() and places[-1] > xs.max() and len(places) >= 20
    assert_close(fit, mean)
    assert_close(curves(figure)["data"], [xs, ys])
    for place, noise in enumerate([0, 0.5]):
        width = 2 * np.sqrt(variance + noise)
        assert_close(band(figure, place), [places, mean - width, mean + width])


@pytest.mark.parametrize("size", [3, 14])
def test_a_brownian_bridge_on_its_domain_at_ridge_zero(size):
    points, outcomes = list(range(size)), [t * t % 5 for t in range(size)]
    figure = plots.fit(Ridge(Kernel("min(x, y)", domain="x >= 0"), points, outcomes, 0), over=(-1, 2), samples=12)
    xs, fit = curves(figure)["fit"]
    assert_close(fit, np.where(xs < 0, np.nan, np.interp(xs, points, outcomes)))
    xs, low, high = band(figure)
    assert_close(high - low, 4 * np.sqrt(xs % 1 * (1 - xs % 1)))
    assert figure.axes[0].get_xlim() == (-1, 2)


def test_a_gram_matrix_is_drawn_at_its_points_only():
    gram = np.array([[2, 1], [1, 2]])
    figure = plots.fit(Ridge(Kernel(gram=gram), outcomes=[1, 3], ridge=1))
    assert_close(curves(figure)["fit"], [[1, 2], gram @ np.linalg.solve(gram + np.eye(2), [1, 3])])
    assert figure.axes[0].lines[0].get_linestyle() == "None"


def test_several_inputs_give_a_slice():
    points, outcomes = np.array([[0, 1], [1, 1], [2, 3]]), np.array([1, 2, 5])
    run = Ridge("dot(x, y)", points, outcomes, 1)
    slope = np.linalg.solve(points.T @ points + np.eye(2), points.T @ outcomes)
    drawn = curves(figure := plots.fit(run))
    assert_close(drawn["fit"][1], slope[0] * drawn["fit"][0] + slope[1])
    assert_close(drawn["data off this line"], [[2], [5]])
    assert figure.axes[0].get_xlabel() == "$x^{(1)}$ (at $x^{(2)} = 1$)"
    xs, fit = curves(plots.fit(run, along="x2", at=[5, 0]))["fit"]
    assert_close(fit, 5 * slope[0] + slope[1] * xs)


def test_the_papers_ensemble():
    drawn = curves(plots.ensemble(PAIR))
    x = drawn["target"][0]
    expected = [1 + x + x**2, 1 + x + x**3, 1 + x + (x**2 + x**3) / 2, 1 + 2 * x]
    assert_close([ys for _, ys in list(drawn.values())[:4]], expected)
    assert_close(drawn["points"], [[0, 1], [1, 3]])


def test_a_weighted_ensemble_of_irrational_kernels():
    formulas, xs = list(KERNELS)[1:], np.array([0.0, 1.0, 3.0])
    mixed = Ensemble(formulas, points=[0, 1, 3], target="sin(x)", weights=["v", "1 - v"])
    places, mean = curves(plots.ensemble(mixed, values={sympy.Symbol("v"): 0.25}, samples=10))["ensemble"]
    first, second = (posterior(KERNELS[formula], xs, np.sin(xs), 0, places)[0] for formula in formulas)
    assert_close(mean, first / 4 + 3 * second / 4)


def test_sections_are_the_default_functions():
    drawn = curves(plots.functions(Kernel("exp(-(x - y)^2)").on([0, "1/2", 0])))
    assert list(drawn) == ["K(x, 0)", "K(x, 1/2)"]
    xs, ys = drawn["K(x, 1/2)"]
    assert_close(ys, np.exp(-((xs - 0.5) ** 2)))


@pytest.mark.parametrize(
    ("formula", "gaps"), [("1/x", [0]), ("1/(3*x - 1)", [1 / 3]), ("tanh(500*x - 3)", []), ("sin(40*x)", [])]
)
def test_a_curve_is_broken_at_a_pole_and_nowhere_else(formula, gaps):
    ((xs, ys),) = curves(plots.functions(Kernel("x*y"), formula)).values()
    assert list(xs[np.isnan(ys)]) == pytest.approx(gaps, abs=0.02)


def test_cancellation_does_not_reach_the_plot():
    cancelling = ["(exp(x + 200) + x) - exp(x + 200)", "sin(x)^2 + cos(x)^2 - 1", "10^400 * x"]
    (xs, line), (_, zero), (_, huge) = curves(plots.functions(Kernel("x*y"), cancelling, samples=5)).values()
    assert_close(line, xs)
    assert not zero.any()
    assert np.isnan(huge[xs != 0]).all()


@pytest.mark.parametrize(("size", "ridge"), [(4, "a"), (4, 3), (4, "lam"), (20, "a")])
@pytest.mark.parametrize("formula", KERNELS)
def test_the_sides_of_the_ridge_identity(formula, size, ridge):
    run, xs, ys = data(formula, size, ridge)
    figure = plots.sides("ridge_identity", run, samples=5)
    assert len(curves(figure)) == 3 and figure.axes[0].get_xscale() == "log"
    for ridges, side in curves(figure).values():
        assert_close(ridges, [0.01, 0.1, 1, 10, 100])
        assert_close(side, [objective(KERNELS[formula], xs, ys, a) for a in ridges])


def test_sides_against_a_weight_and_a_symbol_of_the_kernel():
    drawn = curves(plots.sides("Je <= Jm", Ensemble(MEMBERS, [0, 1], "1 + 2*x", weights=["v", "1 - v"]), samples=5))
    v = np.linspace(0, 1, 5)
    assert_close([drawn["Je"], drawn["Jm"]], [[v, 1.5 - 2 * v * (1 - v)], [v, 0 * v + 1.5]])
    c, values = curves(plots.sides("objective", Ridge("c", [0], [1]), against="c", values={"a": 2}))["objective"]
    assert_close(values[c >= 0], 2 / (2 + c[c >= 0]))
    assert np.isnan(values[c < 0]).all()


def test_sides_have_gaps_where_a_hypothesis_fails_or_a_term_is_undefined():
    drawn = curves(plots.sides(Claim("1/(a - 1) <= a", assume="a <= 2"), RUN, over=(-1, 3), samples=9))
    assert_close(drawn["1/(a - 1)"][1], [np.nan, np.nan, -1, -2, np.nan, 2, 1, np.nan, np.nan])
    assert_close(drawn["a"][1], [np.nan, np.nan, 0, 0.5, 1, 1.5, 2, np.nan, np.nan])


@pytest.mark.parametrize("size", [5, 30])
@pytest.mark.parametrize("formula", KERNELS)
def test_the_loss_and_its_bounds_against_a_batch_solve_for_each_prefix(formula, size):
    (run, xs, ys), kernel, a = data(formula, size), KERNELS[formula], 0.5
    gamma, d = np.hstack([posterior(kernel, xs[:t], ys[:t], a, xs[t : t + 1]) for t in range(size)])
    best = np.array([objective(kernel, xs[:t], ys[:t], a) for t in range(1, size + 1)])
    shifted = np.eye(size) + kernel(xs[:, None], xs[None, :]) / a
    log_det, top = np.array([np.linalg.slogdet(shifted[:t, :t])[1] for t in range(1, size + 1)]), abs(ys).max()
    expected = {
        "on-line loss": np.cumsum((gamma - ys) ** 2),
        "multiplicative bound": (1 + kernel(xs, xs).max() / a) * best,
        "clipped loss": np.cumsum((gamma.clip(-top, top) - ys) ** 2),
        "clipped bound": best + 4 * top**2 * log_det,
        "KAAR loss": np.cumsum((a * gamma / (a + d) - ys) ** 2),
        "KAAR bound": best + top**2 * log_det,
        "objective": best,
    }
    drawn = curves(plots.loss(run, bounds=["multiplicative", "clipped", "kaar"]))
    assert list(drawn) == list(expected)
    for label, values in expected.items():
        assert_close(drawn[label], [range(1, size + 1), values])


@pytest.mark.parametrize(
    ("plot", "problem", "names"),
    [
        (plots.fit, {"kernel": "1 + x*y", "outcomes": [1, 3], "ridge": 1}, ["fit", "variance"]),
        (plots.loss, {"kernel": "1 + x*y", "outcomes": [1, 3], "ridge": 1}, ["loss", "gamma", "steps", "K", "B", "c"]),
        (plots.functions, {"kernel": "1 + x*y"}, ["K"]),
        (plots.ensemble, {"kernels": MEMBERS, "target": "1 + 2*x"}, ["f", "fe", "fhat"]),
    ],
)
def test_a_name_that_hides_a_word_changes_no_plot(plot, problem, names):
    def drawn(**keys):
        return curves(plot(Problem(points=[0, 1], **problem, **keys)))

    np.testing.assert_equal(drawn(let=dict.fromkeys(names, "7")), drawn())
    np.testing.assert_equal(drawn(given=dict.fromkeys(names, "function")), drawn())


def test_a_side_is_labelled_with_the_names_of_its_macros():
    assert list(curves(plots.sides("multiplicative_bound", RUN, samples=2))) == ["loss", "(1 + c^2/a)*objective"]


def test_the_illustrations():
    (sizes, ratios), (_, limit) = curves(plots.asymptotics("ratio_needs_infinite_error")).values()
    assert_close(ratios, [sum(1 / t**2 for t in range(1, int(size) + 1)) * (size + 1) / size for size in sizes])
    assert_close(limit, np.pi**2 / 6)
    titles = [ax.get_title() for ax in plots.asymptotics().axes]
    assert len(titles) == len(illustrations) and all(title.startswith("Illustration") for title in titles)


@pytest.mark.parametrize(
    ("draw", "message"),
    [
        (lambda: plots.fit(RUN), "value for a.*--values a=1"),
        (lambda: plots.fit(RUN, values={"a": -1}), "negative"),
        (lambda: plots.fit(RUN, values={"b": 1}), "b is not a symbol"),
        (lambda: plots.fit(PAIR), "of ridge regression"),
        (lambda: plots.fit("1 + x*y"), "a problem is needed"),
        (lambda: plots.ensemble(RUN), "of an ensemble"),
        (lambda: plots.ensemble(PAIR, over=(1, 0)), "the lower first"),
        (lambda: plots.ensemble(PAIR, over=(0, "b")), "b is a symbol"),
        (lambda: plots.fit(Ridge("x*y", [10**400], [1], 1)), "floats cannot show"),
        (lambda: plots.loss(Ridge("x*y", [1], [0], 1), log=True), "linear scale"),
        (lambda: plots.ensemble(PAIR, samples=1), "samples"),
        (lambda: plots.ensemble(PAIR, along=2), "no input '2'"),
        (lambda: plots.ensemble(PAIR, at=[1, 2]), "coordinates"),
        (lambda: plots.ensemble(PAIR, ax="left"), "Axes"),
        (lambda: plots.functions(PAIR, []), "empty"),
        (lambda: plots.sides("Je <= Jm", PAIR), "no ridge or open symbol"),
        (lambda: plots.sides("variance_range", RUN), "no sides"),
        (lambda: plots.sides("ridge_optimality", RUN), "value for g"),
        (lambda: plots.sides("fit == fit", RUN), "must be a number"),
        (lambda: plots.sides("loss", RUN, against="b"), "b is not a symbol"),
        (lambda: plots.sides("loss", Ridge("c*x*y", [1], [1])), "value for c"),
        (lambda: plots.loss(RUN, values={"a": 0}), "positive ridge"),
        (lambda: plots.loss(RUN, bounds="cliped"), "Did you mean 'clipped'"),
        (lambda: plots.asymptotics("variance"), "no illustration"),
        (lambda: plots.asymptotics(ax=Figure().add_subplot()), "one plot"),
    ],
)
def test_bad_input_names_its_fix(draw, message):
    with pytest.raises(InputError, match=message):
        draw()


def test_nothing_is_drawn_where_nothing_is_defined():
    with pytest.raises(UndefinedError, match="psd"):
        plots.fit(Ridge("-x*y", [1], [1], 2))
    with pytest.raises(UndefinedError, match="nothing to draw"):
        plots.functions(Kernel("x*y"), "log(x)", over=(-2, -1))
    with pytest.raises(UndefinedError, match="a > 1000"):
        plots.sides(Claim("loss > 0", assume="a > 1000"), RUN, samples=3)


def test_a_callers_axes_are_used_and_global_state_is_left_alone():
    before, figure = matplotlib.rcParams.copy(), Figure()
    ax = figure.subfigures(1, 2)[1].add_subplot()
    assert plots.ensemble(PAIR, ax=ax) is figure and len(ax.lines) == 5
    assert plots.ensemble(PAIR)._repr_png_().startswith(b"\x89PNG")
    assert dict.items(matplotlib.rcParams) == dict.items(before)


def test_matplotlib_is_loaded_late_and_pyplot_never():
    script = (
        "import sys, symkernel; plots = symkernel.plots; assert 'matplotlib' not in sys.modules;"
        "plots.functions(symkernel.Kernel('x*y'))._repr_png_(); assert 'matplotlib.pyplot' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


def test_without_matplotlib_the_message_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    with pytest.raises(InputError, match=r"\[plot\]"):
        plots.ensemble(PAIR)


def test_column_names_stay_text(tmp_path):
    table = tmp_path / "costs.csv"
    table.write_text("$\\nonsense{$ 50% & #,_cost $a^$\n0,1\n1,3\n")
    figure = plots.fit(Ridge.from_table("1 + x*y", table, ridge=1))
    assert (figure.axes[0].get_xlabel(), figure.axes[0].get_ylabel()) == ("$\\nonsense{$ 50% & #", "_cost $a^$")
    plots.save(figure, tmp_path / "costs.pdf")  # as mathtext, either name would fail here


LINE = ["--kernel", "1 + x*y", "--points", "0", "1", "2"]
DATA = [*LINE, "--outcomes", "1", "3", "2"]


@pytest.mark.parametrize(
    ("arguments", "kind"),
    [
        (LINE, "functions"),
        ([*LINE, "--show", "project(x^2)", "--over", "-1/2", "pi"], "functions"),
        (DATA, "sides"),
        ([*DATA, "--ridge", "1"], "fit"),
        ([*DATA, "--ridge", "1", "--claim", "loss >= objective", "--scale", "log"], "sides"),
        ([*DATA, "--values", "a=1", "--bounds", "kaar"], "loss"),
        ([f"{EXAMPLES}/ensemble.toml", "--samples", "5"], "sides"),
        ([f"{EXAMPLES}/ensemble.toml", "--values", "v=1/3"], "ensemble"),
        ([f"{EXAMPLES}/ridge.toml", "--ridge", "1", "--along", "hours", "--at", "-1", "0"], "fit"),
        (["--illustration", "variance_needs_compactness"], "asymptotics"),
    ],
)
def test_the_command_chooses_a_kind(arguments, kind, tmp_path, capsys):
    assert main(["plot", *arguments, "-o", str(tmp_path / "out.svg")]) == 0
    assert capsys.readouterr().out.startswith(f"The {kind} plot")
    assert "<svg" in (tmp_path / "out.svg").read_text()


@pytest.mark.parametrize(("name", "start"), [("out.png", b"\x89PNG"), ("OUT.PDF", b"%PDF")])
def test_the_suffix_chooses_the_format(name, start, tmp_path):
    assert main(["plot", *LINE, "-o", str(tmp_path / name)]) == 0
    assert [path.read_bytes()[:4] for path in tmp_path.iterdir()] == [start]


@pytest.mark.parametrize(
    ("arguments", "name", "message"),
    [
        (LINE, "out.gif", ".png, .pdf or .svg"),
        ([*DATA, "--kind", "fit"], "out.png", "--values a=1"),
        ([*DATA, "--kind", "loss", "--over", "0", "1"], "out.png", "--over is not an option of the loss plot"),
        ([*DATA, "--kind", "asymptotics"], "out.png", "their own data"),
    ],
)
def test_a_refusal_leaves_the_old_file(arguments, name, message, tmp_path, capsys):
    (old := tmp_path / name).write_text("old")
    assert main(["plot", *arguments, "-o", str(old)]) == 2
    assert message in capsys.readouterr().err
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]
