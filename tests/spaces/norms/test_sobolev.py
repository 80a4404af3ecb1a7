"""Sobolev spaces against their textbook norms, and against the norms of interpolants."""

from itertools import pairwise

import mpmath
import pytest
import sympy
from flint import arb, arb_mat, ctx, fmpq
from hypothesis import given, settings
from hypothesis import strategies as st

from symkernel import Kernel, Problem, UndecidedError, UndefinedError, check, derive

UNIT, HALF_LINE = "0 <= x <= 1", "x >= 0"
BROWNIAN, BRIDGE, EXPONENTIAL = "min(x, y)", "min(x, y) - x*y", "exp(-abs(x - y))"
CUBIC = "min(x, y)^2*(3*max(x, y) - min(x, y))/6"
QUINTIC = "min(x, y)^3*(min(x, y)^2 - 5*x*y + 10*max(x, y)^2)/120"
X = sympy.Symbol("x")
_FUNCTIONS = {"min": arb.min, "max": arb.max, "abs": abs, "exp": arb.exp, "sin": arb.sin, "cos": arb.cos}


def value(expression, kernel, domain, **keys):
    return Problem(kernel=kernel, domain=domain, input_dim=1, **keys).value(expression)


def in_balls(formula):
    """The formula as a Python function of x and y. It shares no code with the package."""
    code = compile(formula.replace("^", "**"), "formula", "eval")
    names = {name: lambda *values, own=own: own(*map(arb, values)) for name, own in _FUNCTIONS.items()}
    return lambda x, y=None: arb(eval(code, names, {"x": x, "y": y}))


def interpolants_norms(kernel, function, grids):
    entry, target, norms = in_balls(kernel), in_balls(function), []
    with ctx.workprec(400):
        for low, high, steps in grids:
            # The ends are left out, since the kernel may vanish there. The grids are nested.
            points = [arb(low + fmpq(high - low) * k / steps) for k in range(1, steps)]
            values = arb_mat([[target(u)] for u in points])
            gram = arb_mat([[entry(u, v) for v in points] for u in points])
            norms.append(float((values.transpose() * gram.solve(values))[0, 0]))
    return norms


ON_UNIT = [(0, 1, 16), (0, 1, 32), (0, 1, 64)]
ON_TWO = [(1, 2, 16), (1, 2, 32), (1, 2, 64)]
ON_HALF_LINE = [(0, 4, 8), (0, 8, 32), (0, 16, 128)]
ON_LINE = [(-2, 2, 8), (-4, 4, 32), (-8, 8, 128)]


@pytest.mark.parametrize(
    ("kernel", "domain", "grids", "member", "other"),
    [
        (BROWNIAN, UNIT, ON_UNIT, "x^2", "x^2 + 1"),
        (BROWNIAN, "0 < x < 1", ON_UNIT, "min(x, 1/4) + x^2", "1 + min(x, 1/4)"),
        (BROWNIAN, "1 < x <= 2", ON_TWO, "1 + x^2", "x^2 + (1 if x > 3/2 else 0)"),
        (BROWNIAN, "x > 0", ON_HALF_LINE, "1 - exp(-x)", "x^2"),
        ("min(x, y) + x*y", HALF_LINE, ON_HALF_LINE, "x - min(x^2, 1)", "x^2"),
        ("min(x, y) + x^2*y^2", HALF_LINE, ON_HALF_LINE, "x^2 + min(x, 1)", "x^3"),
        (BRIDGE, UNIT, ON_UNIT, "x*(1 - x)", "x"),
        ("(x + y - abs(x - y))/2 - x*y", "0 <= x <= 1/2", [(0, fmpq(1, 2), n) for n in (16, 32, 64)], "x^2", "1"),
        ("2*min(x, y) - x*y", UNIT, ON_UNIT, "x^3", "1 - x"),
        ("2*min(x, y) + 1 + x*y", UNIT, ON_UNIT, "abs(x - 1/2)", "1 if x > 1/2 else 0"),
        ("min(x, y) + (x*y)^3", UNIT, ON_UNIT, "x^3 - x", "x^3 - 1"),
        (CUBIC, UNIT, ON_UNIT, "x^3 + max(x - 1/2, 0)^2", "x + x^3"),
        (f"{CUBIC} + 1 + x*y", UNIT, ON_UNIT, "1 + x^3", "abs(x - 1/2)"),
        (f"{CUBIC} + min(x, y)", UNIT, ON_UNIT, "min(x^2, 1/4)", "1"),
        (BROWNIAN, UNIT, ON_UNIT, "x*sin(1 - 3*x) + sin(x)*cos(2*x)", "cos(x)"),
        (BROWNIAN, HALF_LINE, ON_HALF_LINE, "exp(-x/2)*sin(x)", "x*sin(x)"),
        ("min(x, y) + cos(x - y)", UNIT, ON_UNIT, "1 + x", "1 if x > 1/2 else 0"),
        (QUINTIC, UNIT, ON_UNIT, "x^3 + max(x - 1/2, 0)^3", "max(x - 1/2, 0)^2"),
        (EXPONENTIAL, UNIT, ON_UNIT, "x + exp(2*x)", "x if x < 1/2 else 2"),
        ("exp(min(x, y))/exp(max(x, y))", None, ON_LINE, "max(0, 1 - abs(x))", "x"),
        ("3*exp(-2*abs(x - y))", "x < 0", [(-high, 0, n) for _, high, n in ON_HALF_LINE], "x*exp(x)", "exp(-x)"),
        (f"{EXPONENTIAL} + min(x, y)", UNIT, ON_UNIT, "1 + x", "1 if x > 1/4 else 0"),
        (f"{EXPONENTIAL} + exp(-2*abs(x - y))", None, ON_LINE, "exp(-abs(x))", "x"),
        ("(1 + abs(x - y))*exp(-abs(x - y))", UNIT, ON_UNIT, "x^2", "abs(x - 1/2)"),
    ],
)
def test_a_norm_is_the_limit_of_its_interpolants_norms(kernel, domain, grids, member, other):
    norm = float(value(f"norm2({member})", kernel, domain))
    gaps = [norm - own for own in interpolants_norms(kernel, member, grids)]
    assert all(-1e-9 < later <= 0.7 * earlier + 1e-9 for earlier, later in pairwise(gaps))
    assert gaps[-1] < 0.12 * norm
    assert not value(f"member({other})", kernel, domain)
    first, second, third = interpolants_norms(kernel, other, grids)
    assert third - second > 1.5 * (second - first) > 0
    with pytest.raises(UndefinedError, match="not in the kernel's space"):
        value(f"inner({member}, {other})", kernel, domain)


def integral(pieces):
    return sum(
        sympy.Poly(body, X).integrate().eval(b) - sympy.Poly(body, X).integrate().eval(a) for a, b, body in pieces
    )


polynomials = st.lists(st.integers(-3, 3), min_size=1, max_size=3).map(lambda cs: sympy.Poly(cs, X).as_expr())
knots = st.sampled_from([sympy.Rational(k, 4) for k in (1, 2, 3)])


@settings(max_examples=10)
@given(polynomials, polynomials, knots, polynomials, st.integers(1, 3))
def test_inner_products_are_those_of_the_textbooks(first, bend, knot, g, c):
    second = first + (X - knot) * bend
    text = f"inner(({first}) if x < {knot} else ({second}), {g})"
    pieces = [(0, knot, first), (knot, 1, second)]
    slopes = integral([(a, b, f.diff(X) * g.diff(X)) for a, b, f in pieces])
    start, end = (first * g).subs(X, 0), (second * g).subs(X, 1)
    assert value(text, f"1 + {c}*min(x, y)", UNIT) == start + slopes / c
    values = integral([(a, b, f * g) for a, b, f in pieces])
    assert value(text, f"exp(-{c}*abs(x - y))", UNIT) == (start + end + slopes / c + c * values) / 2


@pytest.mark.parametrize(
    ("kernel", "domain", "function", "is_member"),
    [
        (BROWNIAN, UNIT, "x if x < 1 else 0", False),
        (BROWNIAN, "0 <= x < 1", "x if x < 1 else 0", True),
        (BROWNIAN, UNIT, "1 if x == 0 else x", False),
        (BROWNIAN, "0 < x <= 1", "1 if x == 0 else x", True),
        (BROWNIAN, UNIT, "0 if x == 1/3 else x", False),
        (BROWNIAN, UNIT, "1/3 if x == 1/3 else x", True),
        (BROWNIAN, "1/1000 <= x <= 1", "1", True),
        (BROWNIAN, "0 < x <= 1", "1", False),
        (BROWNIAN, "0 <= x <= 1000", "x", True),
        (BROWNIAN, HALF_LINE, "x", False),
        (BRIDGE, "0 <= x <= 999/1000", "x", True),
        (BRIDGE, "0 <= x < 1", "x", False),
        (BRIDGE, UNIT, "sin(pi*x)", True),
        (BRIDGE, UNIT, "sin(3*x)", False),
        (EXPONENTIAL, None, "sin(x)", False),
        (EXPONENTIAL, HALF_LINE, "exp(-x/1000)", True),
        (EXPONENTIAL, HALF_LINE, "1", False),
        (EXPONENTIAL, None, "exp(-x)", False),
        (f"{EXPONENTIAL} + 1", None, "1", True),
        (BROWNIAN, UNIT, "sqrt(2)*(x + 1) - sqrt(2)*max(1, x)", True),
        (BROWNIAN, UNIT, "sqrt(2)*(x + 1) - sqrt(3)*max(1, x)", False),
    ],
)
def test_membership_at_its_edges(kernel, domain, function, is_member):
    assert bool(value(f"member({function})", kernel, domain)) is is_member


@pytest.mark.parametrize(
    ("kernel", "domain", "function"),
    [
        (BROWNIAN, UNIT, "x^2/x"),
        (BROWNIAN, UNIT, "x*(2*x - 1)/(2*x - 1)"),
        (BROWNIAN, UNIT, "sqrt(x)"),
        (BROWNIAN, "0 <= x <= 1 or 2 <= x <= 3", "x^2"),
        (BROWNIAN, "0 <= x <= 1 or x == 2", "x^2"),
        (BROWNIAN, "0 <= x <= 1 and x != 1/2", "x^2"),
        (BROWNIAN, "0 <= x <= 3 and integer(x)", "x^2"),
        ("min(x, y)*(1 + x*y)", UNIT, "x^2"),
        ("min(x, y) + 1/(x + y)", "1 <= x <= 2", "x^2"),
        ("min(x, y) + exp(x*y) + x*y", UNIT, "x^2"),
        ("min(x, y) + max(x - 1/2, 0)*max(y - 1/2, 0)", UNIT, "x^2"),
        ("min(x, y) + (1 if x == 1 else 0)*(1 if y == 1 else 0)", UNIT, "x^2"),
    ],
)
def test_what_the_theorem_does_not_cover_is_undecided(kernel, domain, function):
    with pytest.raises(UndecidedError):
        value(f"norm2({function})", kernel, domain)


def test_symbols_are_decided_for_every_value():
    problem = Problem(kernel="q*exp(-c*abs(x - y))", domain=UNIT, assume=["q > 0", "c > 0"])
    assert check("norm2(1) == (1 + c/2)/q", problem).status == "holds"
    assert check("norm2(1) == (1 + c)/q", problem).status == "refuted"
    problem = Problem(kernel=BROWNIAN, domain=UNIT, assume=["c >= 0"])
    assert check("norm2(min(x, c)) == min(c, 1)", problem).status == "holds"
    assert check("norm2(min(x, c)) == c", problem).status == "refuted"
    assert check("member(x + c) == (c == 0)", problem).status == "holds"
    assert check("not member(x + c)", problem).status == "refuted"
    problem = Problem(kernel=EXPONENTIAL, domain=HALF_LINE, assume=["c >= 0"])
    assert check("member(exp(-c*x)) == (c > 0)", problem).status == "holds"
    assert check("member(exp(-c*x))", problem).status == "refuted"


def test_an_ensemble_of_sobolev_kernels():
    problem = Problem(kernels=[BROWNIAN, "1 + min(x, y)"], domain=UNIT, points=["1/2"], target="x^2")
    assert (problem.value("Jm"), problem.value("Je")) == (sympy.Rational(91, 144), sympy.Rational(89, 144))
    assert check("ensemble_identity", problem).status == "holds"
    assert check("Je == Jm", problem).status == "refuted"


def test_the_errors_of_fits_whose_weights_are_balls():
    points = [f"{k}/14" for k in range(15)]
    keys = {"domain": UNIT, "points": points, "target": "x^2"}
    ensemble = Problem(kernels=[EXPONENTIAL, "exp(-2*abs(x - y))"], metric="1 + min(x, y)", **keys)
    # Between points a fit has g'' = c^2 g. Its error is nearly h^2/12 times the integral of (2 - c^2 x^2)^2.
    expected = sum(integral([(0, 1, (2 - c**2 * X**2) ** 2)]) for c in (1, 2)) / 2 / 12 / 14**2
    assert abs(ensemble.value("Jm") / expected - 1) < 0.02
    assert check("Je < Jm", ensemble).status == "holds"


@pytest.mark.parametrize(
    ("kernels", "domain", "function"),
    [
        ([BROWNIAN, BRIDGE], UNIT, "min(x^2, 1/4)"),
        ([BROWNIAN, "1 + x*y"], HALF_LINE, "1 + max(x, 1)"),
        ([EXPONENTIAL, "1"], UNIT, "x"),
    ],
)
def test_the_shares_add_up_and_so_do_their_norms(kernels, domain, function):
    problem = Problem(kernels=kernels, domain=domain, let={"g": function})
    assert check("share(g, 1) + share(g, 2) == g", problem).status == "holds"
    assert check("norm2(share(g, 1), kernel[1]) + norm2(share(g, 2), kernel[2]) == norm2(g)", problem).status == "holds"
    assert check("share(g, 1) == g", problem).status == "refuted"


def test_a_fit_inside_another_function():
    """The reflection is an isometry. The weights are balls at first, which cannot meet a symbol."""
    problem = Problem(kernel=EXPONENTIAL, domain=UNIT, points=[0, "1/2"], outcomes=[1, 2], ridge=1)
    assert check("norm2(fit(1 - x)) == norm2(fit)", problem, proofs=False).status == "holds"
    assert check("norm2(fit(1 - x) + 1) < norm2(fit)", problem, proofs=False).status == "refuted"


def test_the_python_interface_and_the_page():
    space = Kernel(BRIDGE, domain=UNIT).rkhs
    assert (space.norm2("x*(1 - x)"), "x" in space) == (sympy.Rational(1, 3), False)
    assert space.norm2(space.project("x*(1 - x)", ["1/2"])) == sympy.Rational(1, 4)
    assert r"\frac{1}{2}" in derive("norm2(min(x, 1/2)) < 1", Problem(kernel=BROWNIAN, domain=UNIT)).markdown()


def test_a_share_with_irrational_rates_has_the_value_of_its_fourier_integral():
    def spectrum(w):
        return (2 / (1 + w * w)) ** 2 / (2 / (1 + w * w) + 4 / (4 + w * w)) * mpmath.cos(w)

    problem = Problem(kernels=["exp(-abs(x - y))", "exp(-2*abs(x - y))"], points=[1], target="0")
    expected = mpmath.quadosc(spectrum, [0, mpmath.inf], omega=1) / mpmath.pi
    assert float(problem.value("share(exp(-abs(x)), 1)(1)")) == pytest.approx(float(expected), rel=1e-10)
