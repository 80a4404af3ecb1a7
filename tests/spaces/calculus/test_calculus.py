"""diff, integral and expect, against SymPy and mpmath."""

import random

import mpmath
import pytest
import sympy

from symkernel import InputError, Problem, UndecidedError, UndefinedError, check, search
from symkernel.language.formulas import Formula
from symkernel.language.text import text_of
from symkernel.problems.claim import Claim
from symkernel.problems.preparation import prepare
from symkernel.spaces.evaluator import setting_of
from symkernel.verbs.showing import show

LINE = {"kernel": "1 + x*y", "points": [1, 2], "outcomes": [1, 3], "ridge": 1}
BROWNIAN = {"kernel": "brownian()", "points": ["1/4", "1/2", 1], "outcomes": [1, 0, 2], "ridge": 1}
GAUSSIAN = {"kernel": "rbf()", "points": [0, 1, 3], "outcomes": [1, 0, 2], "ridge": 1}
SCALED = {"kernel": "exp(-(x - y)^2/l^2)", "points": [0, 1], "outcomes": [1, 2], "ridge": 1}
ANY_POINT, ANY_NUMBER = {"given": {"u": "point", "g": "function"}}, {"given": {"c": "number"}}
S = sympy.Symbol("s", real=True)


def goal_of(text, parts):
    return prepare(Claim(Formula.of(text)), Problem(**parts)._problem, is_statement=False)


def digits(text, parts=LINE):
    goal = goal_of(text, parts)
    return float(show(goal, setting_of(goal.context), 15).decimal)


def status(claim, parts):
    return check(claim, Problem(**parts), proofs=False).status


def in_sympy(text):
    return sympy.sympify(text, {"s": S, "min": sympy.Min, "max": sympy.Max})


@pytest.mark.parametrize(
    "text",
    ["s^3/(1 + s)", "exp(sin(s))*log(s)", "sqrt(1 + s^2)", "atan(s)*erf(s)", "s^s", "asin(s) + tanh(s)*cosh(s)"],
)
def test_derivatives_are_sympys(text):
    for order, written in enumerate([f"diff({text}, s)", f"diff(diff({text}, s), s)"], start=1):
        expected = in_sympy(text).diff(S, order).subs(S, sympy.Rational(1, 3))
        assert digits(f"[{written} for s in [1/3]][1]") == pytest.approx(float(expected), rel=1e-13)


@pytest.mark.parametrize(
    "text",
    [
        *("abs(s - 1)*max(s, 3/2)", "abs(s^2 - 2)", "min(s^3, 1 + s)", "sqrt((s - 1)^2)", "s^2*sqrt(3*s + 1)"),
        *("s^3*exp(s - 2*s^2)", "s^2*exp(-3*s)", "s^2*sin(2*s + 1)", "s*cosh(s)", "s*erf(2*s - 1)", "s*atan(s - 1)"),
        *("s^2*log(2*s + 1)", "s^4/((s + 1)^2*(s - 3))", "s^3/((s + 1)*(2*s^2 + s + 1))", "exp(-abs(s - 1))"),
        *("exp(s^2)", "log(1 + exp(s))", "1/(1 + s^4)", "asin(s/3)", "sqrt(1 + s^2)", "atan(s^2)"),
    ],
)
def test_integrals_are_mpmaths(text):
    kinks = [0, 1, mpmath.findroot(lambda s: s**3 - s - 1, 1), mpmath.sqrt(2), 1.5, 2]
    expected = mpmath.quad(sympy.lambdify(S, in_sympy(text), "mpmath"), kinks)
    assert digits(f"integral({text}, s, 0, 2)") == pytest.approx(float(expected), rel=1e-12)


def test_means_are_those_of_the_moments():
    draw = random.Random(0)
    for degree in (1, 2, 3, 4, 6):
        weights = [draw.randint(-3, 3) for _ in range(3)]
        spread = sympy.sqrt(weights[1] ** 2 + weights[2] ** 2)
        expected = sympy.integrate(
            sympy.expand((weights[0] + spread * S) ** degree) * sympy.exp(-(S**2) / 2), (S, -sympy.oo, sympy.oo)
        ) / sympy.sqrt(2 * sympy.pi)
        text = "expect(({} + {}*z[1] + {}*z[2])^{} for z in normal(2))".format(*weights, degree)
        assert digits(text) == pytest.approx(float(expected))


@pytest.mark.parametrize("name", ["l", "a"])
def test_gradients_on_many_points_are_mpmaths(name):
    points, outcomes = range(15), [t * t % 7 for t in range(15)]

    def values(scale, ridge):
        system = mpmath.matrix([[mpmath.exp(-((u - v) ** 2) / scale**2) for u in points] for v in points])
        system += ridge * mpmath.eye(15)
        weights = mpmath.lu_solve(system, outcomes)
        fit = mpmath.fdot(weights, [mpmath.exp(-((u - 0.5) ** 2) / scale**2) for u in points])
        return mpmath.fdot(weights, outcomes) / 2 - mpmath.log(mpmath.det(system)) + fit**2 / ridge

    expected = mpmath.diff(values, (2, 1), (1, 0) if name == "l" else (0, 1))
    parts = {**SCALED, "points": list(points), "outcomes": outcomes, "values": {"l": 2}}
    text = f"diff(Y.T @ inv(G + a*I) @ Y/2 - log(det(G + a*I)) + fit(1/2)^2/a, {name})"
    assert digits(text, parts) == pytest.approx(float(expected), rel=1e-12)


@pytest.mark.parametrize(
    ("left", "right", "parts"),
    [
        ("diff(loss, a)", "4/3", LINE),
        ("diff(fit, a)", "(1 - 2*x)/9", LINE),
        ("diff(inv(G + a*I), a)", "-inv(G + a*I)^2", LINE),
        ("diff(x*abs(x), x)(1) + diff(x*abs(x), x)(0)", "2", LINE),
        ("sum(diff(t^3, t) for t in steps)", "15", LINE),
        ("diff(x1^2*x2, x1)", "2*x1*x2", {"kernel": "dot(x, y)", "input_dim": 2}),
        ("diff(G[1, 2], l)", "2*exp(-1/l^2)/l^3", {**SCALED, "assume": ["l > 0"]}),
        ("diff(G[1, 2]*l, l)", "3*exp(-1/4)/2", {**SCALED, "values": {"l": 2}}),
        ("diff(trace(G) + a, a)", "6", {"kernel": "a*x*y", "points": [1, 2]}),
        ("diff(log(det(G + a*I)), a) + 1", "1", {**LINE, "points": [], "outcomes": []}),
        ("diff(integral(min(s, c)*s, s, 0, c^2 + 1), c)", "6", {**LINE, **ANY_NUMBER, "values": {"c": -1}}),
        ("integral(abs(s - c), s, 0, 1)", "c^2 - c + 1/2", {**LINE, **ANY_NUMBER, "assume": ["0 <= c <= 1"]}),
        ("integral(2*s, s, 1, c) + 2", "c^2 + 1", {**LINE, **ANY_NUMBER}),
        ("integral(integral(min(s, t), s, 0, 1), t, 0, 1)", "1/3", LINE),
        ("norm2(integral(K(x, s), s, 0, 1))", "1/3", BROWNIAN),
        ("inner(fit, integral(s*K(x, s), s, 0, 2))", "integral(s*fit(s), s, 0, 2)", BROWNIAN),
        ("norm2(integral(K(x, s), s, 0, 1) - K(x, 1))", "1/3", BROWNIAN),
        ("norm2(diff(diff(K(x, u), u), u))", "3", {"kernel": "rbf()", **ANY_POINT}),
        ("norm2(diff(K(x, u), u))", "3", {"kernel": "matern()", **ANY_POINT}),
        ("inner(fit, diff(K(x, u), u))", "diff(fit, x)(u)", {**GAUSSIAN, **ANY_POINT, "values": {"u": 2}}),
        ("inner(g, diff(K(x, u), u)) + 1", "diff(g(u), u) + 1", {"kernel": "(1 + x*y)^3", **ANY_POINT}),
        ("expect(z @ z.T for z in normal(T))", "I", LINE),
        ("expect(norm2(z)^2 + 1 for z in normal(T))", "1", {**LINE, "points": [], "outcomes": []}),
        ("expect(where(fit, outcomes=Y + z) for z in normal(T))", "fit", BROWNIAN),
        ("expect(z^2*w^4 for z in normal(1) for w in normal(1))", "3", LINE),
        ("expect((G @ z)[1]^4 for z in normal(T))", "3*(G @ G)[1, 1]^2", GAUSSIAN),
    ],
)
def test_identities_and_their_false_neighbours(left, right, parts):
    assert status(f"{left} == {right}", parts) == "holds"
    assert status(f"{left} == 2*({right})", parts) == "refuted"
    term = goal_of(left, parts).conclusion
    assert goal_of(text_of(term), parts).conclusion == term


@pytest.mark.parametrize(
    "text",
    [
        *("diff(abs(x), x)(0)", "diff(sqrt(x^2), x)(0)", "diff(sqrt(x), x)(0)", "diff(1 if x == 0 else 0, x)(0)"),
        *(
            "diff(max(a, 1), a)",
            "diff(rank(G*(a - 1)), a)",
            "diff(pinv(G*(a - 1)), a)[1, 1]",
            "integral(1/s, s, -1, 1)",
        ),
        *("integral(1/(s^2 - 2)^2, s, 0, 2)", "integral(sqrt(s), s, -1, 1)"),
    ],
)
def test_kinks_and_poles_are_undefined(text):
    with pytest.raises(UndefinedError):
        digits(text)


@pytest.mark.parametrize(
    "text",
    [
        *("expect(abs(z) for z in normal(1))", "expect(exp(z) for z in normal(1))", "expect(z/z for z in normal(1))"),
        *("expect(1 if z > 0 else 0 for z in normal(1))", "integral(1/cos(s)^2, s, 0, 2)"),
    ],
)
def test_what_is_out_of_reach_is_undecided(text):
    with pytest.raises(UndecidedError):
        digits(text)


@pytest.mark.parametrize(
    ("claim", "kernel"),
    [
        ("member(diff(K(x, u), u))", "brownian()"),
        ("member(diff(diff(K(x, u), u), u))", "matern()"),
        ("diff(g(u), u) == 0", "rbf()"),
        ("norm2(g) <= g(u)^2 or integral(g(s), s, 0, 1) == 0", "rbf()"),
    ],
)
def test_no_more_is_claimed_of_a_space_than_is_true(claim, kernel):
    assert status(claim, {"kernel": kernel, **ANY_POINT, "assume": ["u > 0"]}) in ("undecided", "refuted")


@pytest.mark.parametrize(
    "text",
    [
        *("normal(2)", "sum(z for z in normal(2))", "expect(t for t in steps)", "expect(1)", "diff(loss, T)"),
        *("diff(loss, 2*a)", "diff(K, a)", "integral(s, 2, 0, 1)", "integral(s, s, 0, x)", "integral(fit, x, 0, 1)"),
    ],
)
def test_misuse_is_refused(text):
    with pytest.raises(InputError):
        goal_of(text, LINE)


@pytest.mark.parametrize(
    ("left", "right", "parts"),
    [
        ("diff(log(det(G + a*I)), a)", "trace(inv(G + a*I))", {}),
        ("diff(trace(G), c)", "sum(dot(u, u) for u in X)", {"kernel": "c*dot(x, y)", "assume": ["c > 0"]}),
        ("expect(norm2(G @ z) for z in normal(T))", "trace(G @ G)", {}),
    ],
)
def test_the_search_evaluates_them(left, right, parts):
    assert search(f"{left} == {right}", Problem(**parts), instances=40, seconds=None).status != "refuted"
    assert search(f"{left} == 2*{right}", Problem(**parts), instances=200, seconds=None).status == "refuted"


def test_the_fit_on_many_points_has_a_slope_and_an_integral():
    parts = {**GAUSSIAN, "points": list(range(15)), "outcomes": [t * t % 7 for t in range(15)]}
    weights = [digits(f"alpha[{t}]", parts) for t in range(1, 16)]

    def fit(u):
        return sum(weight * mpmath.exp(-((u - t) ** 2) / 2) for t, weight in enumerate(weights))

    assert digits("integral(fit(s), s, 0, 2)", parts) == pytest.approx(float(mpmath.quad(fit, [0, 2])))
    assert digits("diff(diff(fit, x), x)(1/2)", parts) == pytest.approx(float(mpmath.diff(fit, 0.5, 2)))
    assert digits("diff(objective, a)", parts) == pytest.approx(digits("norm2(fit)", parts))
