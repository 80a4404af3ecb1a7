import pickle

import pytest
import sympy
from sympy import Rational

import symkernel
from symkernel import Claim, Ensemble, InputError, Kernel, Problem, Ridge, check, load

x, y, a = sympy.symbols("x y a")
RUN = Ridge(1 + x * y + x**2 * y**2, points=[0, 1], outcomes=[1, 3])


def test_every_public_name_exists():
    assert all(getattr(symkernel, name) is not None for name in symkernel.__all__)
    assert not hasattr(symkernel, "Kernal")


def test_values_come_back_as_sympy():
    assert sympy.cancel(RUN.objective - 2 * a * (5 * a + 3) / (a**2 + 4 * a + 2)) == 0
    assert RUN.gamma == [0, 1 / (a + 1)]
    assert RUN.value("G") == sympy.Matrix([[1, 1], [1, 3]])
    assert RUN.value("T == 2") is True
    assert RUN.value("exp(1/2) + sqrt(8)") == sympy.exp(Rational(1, 2)) + 2 * sympy.sqrt(2)


def test_show_gives_exact_values_and_certified_digits():
    shown = RUN.show("where(objective, ridge=1)", digits=5)
    assert (shown.exact, shown.decimal, shown.conditions) == (Rational(16, 7), "2.2857", ())
    assert RUN.show("objective").decimal is None


def test_results_are_in_the_callers_own_symbols_whose_signs_count():
    c, ridge, u = *sympy.symbols("c lamda", positive=True), sympy.Symbol("x", real=True)
    run = Ridge(c + u * y, [1], [1], ridge=ridge)
    assert run.fit.free_symbols == {c, ridge, u}
    assert check("psd(K)", run)
    assert check("psd(K)", Kernel(sympy.Symbol("c") + x * y)).status == "refuted"


@pytest.mark.parametrize(
    "formula",
    [
        (1 + x * y) ** 3 / 7,
        1 / (1 + (x - y) ** 2) ** 2,
        x / y / (x + y),
        2 ** (-x * y) * x**-2,
        sympy.Min(x, y) - sympy.Abs(x - y) * sympy.Max(x, 1),
        sympy.exp(-((x - y) ** 2)) / sympy.sqrt(x * y),
        sympy.Piecewise((x, x < y), (y**2, True)),
    ],
    ids=str,
)
def test_a_sympy_formula_keeps_its_meaning(formula):
    kernel = Kernel(formula)
    for u, v in [(2, 3), (3, 1)]:
        expected = formula.subs({x: u, y: v})
        assert kernel(u, v) == Kernel(str(kernel))(u, v) == kernel.formula.subs({x: u, y: v}) == expected


def test_the_algebra_of_kernels():
    first, second, points = Kernel("1 + x*y"), Kernel("min(x, y)"), [1, 2, 5]
    left, right = first.gram(points), second.gram(points)
    assert sum([first, second]).gram(points) == left + right
    assert (first * second).gram(points) == left.multiply_elementwise(right)
    assert (Rational(1, 2) * first**2 + 3).gram(points) == left.applyfunc(lambda v: v**2 / 2 + 3)
    assert (Kernel(gram=left) * Kernel(gram=right) / 2).formula == left.multiply_elementwise(right) / 2


def test_combined_kernels_keep_domains_and_assumptions():
    kernel = Kernel("c*x*y", assume="c > 0") + Kernel("1", domain="x >= 0")
    assert check(Claim("K(u, 1) >= 1", given={"u": "point"}), kernel)


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: Kernel(), "one of"),
        (lambda: Kernel("x*y", gram=[[1]]), "one of"),
        (lambda: Kernel(gram=[[1, 2]]), "square"),
        (lambda: Kernel("e^(x*y)"), "exp"),
        (lambda: Kernel(sympy.gamma(x * y)), "not part of"),
        (lambda: Kernel(sympy.Function("dot")(x)), r"Write dot\(u, v\)"),
        (lambda: Kernel("x*y") + "rbf", "not a constant"),
        (lambda: Kernel(features=["x*y"]), "without y"),
        (lambda: -1 * Kernel("x*y"), "negative"),
        (lambda: Kernel("x*y") / -2, "negative"),
        (lambda: Kernel("x*y") ** -1, "whole number"),
        (lambda: Kernel("x*y") + Kernel(gram=[[1]]), "Gram matrix"),
        (lambda: Kernel("c*x*y", values={"c": 1}) + Kernel("c", values={"c": 2}), "disagree"),
        (lambda: Kernel(sympy.Symbol("m", integer=True) * x * y), "real numbers"),
        (lambda: Kernel("dot(x, y)").rkhs.dim, "input_dim"),
        (lambda: Ridge("x*y", [1, 2], [1]), "1 for 2 points"),
        (lambda: Ridge("x*y", [1], [1], ridge=-1), "negative"),
        (lambda: Ridge("x*y", [1], [1], ridge="1 - sqrt(2)"), "negative"),
        (lambda: Ridge("x*y", [1]), "outcomes"),
        (lambda: Ridge("x*y", {1, 2}, [1, 2]), "no order"),
        (lambda: Ridge("x*y", [[1, 2]], [1]), r"dot\(x, y\)"),
        (lambda: Ridge("dot(x, y)", [[1, 2], [3]], [1, 2]), "point 2"),
        (lambda: Ensemble([], [0], "x"), "empty"),
        (lambda: Ensemble(["x*y", "1"], [0]), "target"),
        (lambda: Ensemble(["x*y", "1"], [0], "x", weights=[1, 1]), "sum to 2"),
        (lambda: Problem(kernal="x*y"), "Did you mean 'kernel'"),
        (lambda: check(RUN, "loss >= 0"), "claim first"),
        (lambda: check("loss >= 0"), "a problem is needed"),
        (lambda: check(sympy.Symbol("a", positive=True) > 0, RUN), "as text"),
        (lambda: check("loss >= 0", RUN, seconds=-1), "seconds"),
        (lambda: RUN.value("loss", digits=0), "digits"),
    ],
)
def test_a_mistake_is_named(mistake, message):
    with pytest.raises(InputError, match=message):
        mistake()


def test_a_claim_may_be_sympy():
    assert check(a**2 + 1 >= 2 * a, RUN)
    assert check(sympy.Eq(a, 1), RUN).status == "refuted"


def test_problems_and_verdicts_pickle():
    verdict = check("loss <= objective", RUN)
    run, copy = pickle.loads(pickle.dumps((RUN, verdict)))
    assert copy == verdict == check("loss <= objective", run)


def test_a_verdict_prints_its_status_first_and_saves_its_witness(tmp_path):
    held, refuted = check("ridge_identity", RUN), check("loss <= objective", RUN)
    assert repr(held).startswith("holds")
    assert repr(refuted).startswith("refuted")
    refuted.save(tmp_path / "witness.toml")
    assert check(load(tmp_path / "witness.toml")).status == "refuted"
    with pytest.raises(InputError, match="no witness"):
        held.save(tmp_path / "none.toml")
