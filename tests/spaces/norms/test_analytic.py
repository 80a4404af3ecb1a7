"""The spaces of Gaussians and power series, against the norms of interpolants and the sums that define them."""

from itertools import pairwise
from math import factorial

import pytest
import sympy
from flint import arb, arb_mat, ctx, fmpq, fmpq_poly, fmpq_series
from hypothesis import given, settings
from hypothesis import strategies as st

from symkernel import Kernel, Problem, Ridge, UndecidedError, UndefinedError, check, derive
from symkernel.exact.deciding.signs import NumericCase
from symkernel.spaces.norms.rational import Fraction, has_no_root_within, paired

GAUSSIAN, EXPONENTIAL, GEOMETRIC, DISC = "exp(-(x - y)^2/2)", "exp(x*y)", "1/(1 - x*y)", "-1 < x < 1"
_FUNCTIONS = {name: getattr(arb, name) for name in ("exp", "sin", "cos", "cosh", "sinh", "log", "sqrt")}


def problem(kernel, domain=None, **keys):
    return Problem(kernel=kernel, **({"domain": domain} if domain else {}), **({"input_dim": 1} | keys))


def in_balls(formula):
    """The formula as a Python function of x and y. It shares no code with the package."""
    code = compile(formula.replace("^", "**"), "formula", "eval")
    names = {name: lambda value, own=own: own(arb(value)) for name, own in _FUNCTIONS.items()}
    return lambda x, y=None: arb(eval(code, names, {"x": x, "y": y}))


def interpolants_norms(kernel, function):
    """On nested grids of 7, 15, 31 and 63 points between 0 and 1."""
    entry, target, norms = in_balls(kernel), in_balls(function), []
    with ctx.workprec(2500):
        for steps in (8, 16, 32, 64):
            points = [arb(fmpq(k, steps)) for k in range(1, steps)]
            values = arb_mat([[target(u)] for u in points])
            gram = arb_mat([[entry(u, v) for v in points] for u in points])
            norms.append(float((values.transpose() * gram.solve(values))[0, 0]))
    return norms


@pytest.mark.parametrize(
    ("kernel", "domain", "member", "other"),
    [
        (GAUSSIAN, None, "x*exp(-x^2/2)", "x"),
        (GAUSSIAN, None, "exp(-x^2/4)", "exp(-x^2)"),
        (GAUSSIAN, "0 <= x <= 1", "(1 + x^2)*exp(-3*(x - 1)^2/4) - x*exp(-x^2/3)", "exp(-x^2/2) + 1"),
        (GAUSSIAN, None, "x*sin(2*x + 1)*exp(-x^2/3)", "sin(2*x + 1)"),
        (GAUSSIAN, None, "exp(-x^2/2)*cos(x^2/4 + x)", "exp(-x^2/2)*cos(x^2)"),
        (GAUSSIAN, None, "sin(x)^2 + cos(x)^2 - 1 + exp(-x^2/2)", "1/(1 + x^2)"),
        ("3*exp(1 - 2*(x - y)^2)", None, "x^3*exp(-x^2)", "exp(-x^4)"),
        ("exp(-abs(x - y)^2)", "x > 0", "abs(x)*exp(-x^2)", "abs(x - 1/2)*exp(-x^2)"),
        ("exp((x - 1)*(y - 1))", None, "x + cosh(x)", "exp(x^3)"),
        (EXPONENTIAL, None, "1 + x^3 + x*exp(2*x)", "exp(x^2)"),
        (EXPONENTIAL, None, "x^2*exp(-x^2/4) + sin(x)", "exp(-x^2)"),
        ("exp(2*x*y) + 3*x*y + 1", None, "exp(x) + x", "exp(x)/(2 - x)"),
        ("exp(x*y) - 1", None, "exp(x) - 1", "exp(x)"),
        ("cosh(x*y)", None, "cos(x) + x*sinh(x)", "cos(x) + x"),
        ("cosh(x*y) + x*y", None, "cos(x) + x", "cos(x) + x^3"),
        ("2*sinh(3*x*y) + 1", None, "1 + sin(2*x)", "exp(x)"),
        ("exp(x*y) + cosh(x*y)", None, "x*exp(x)", "exp(2*x^2)"),
        ("exp(exp(x*y))", None, "1 + x^3", None),
        (GEOMETRIC, DISC, "x^2 + 1/(x^2 + x + 3)", "1/(1 + 4*x^2)"),
        (GEOMETRIC, DISC, "x/(2 - x)^2", "1/(1 - x)"),
        ("3/(2 - x*y) + x*y", DISC, "(1 + x^3)/(3 + x)", "1/(x + 6/5)"),
        ("(1 - x*y)^(-2)", DISC, "1 + x^3", "1/(1 + 2*x)"),
        ("1/sqrt(4 - x*y)", DISC, "x - x^2", "1/(3 - 2*x)"),
        ("(1 - x*y)^(-3)", DISC, "x^2", "1/(1 + 2*x)"),
        ("-log(1 - x*y)", DISC, "x/(2 - x) + x^2", "1/(2 - x)"),
        ("1 - log(1 - x*y)", DISC, "1/(3 + x^2)", "1/(1 + x)"),
        ("-log(1 - x*y)", DISC, "log(2 - x) - log(2)", None),
        ("(1 - x*y)^(-1/3)", DISC, "(2 - x)^(-1/3)", None),
        ("1/(x + y)", "x > 0", "(2*x + 1)/(x^2 + 3*x + 2)", None),
        ("1/(1 + (x - y)^2)", None, "1/(x^2 - x + 5/4) + 2/(1 + x^2)", None),
    ],
)
def test_a_norm_is_the_limit_of_its_interpolants_norms(kernel, domain, member, other):
    own = problem(kernel, domain)
    norm, norms = float(own.value(f"norm2({member})")), interpolants_norms(kernel, member)
    assert all(u <= v * (1 + 1e-12) for u, v in pairwise([*norms, norm]))
    assert norms[-1] == pytest.approx(norm, rel=1e-3)
    if other is not None:
        assert check(f"not member({other})", own).status == "holds"
        with pytest.raises(UndefinedError):
            own.value(f"norm2({other})")
        *_, first, second, third = interpolants_norms(kernel, other)
        assert third - second > second - first > 0


@pytest.mark.parametrize(
    ("kernel", "claim", "inside", "outside"),
    [
        ("exp(-(x - y)^2)", "member(exp(-b*x^2))", "0 < b < 2", ["0 <= b < 2", "0 < b <= 2"]),
        ("exp(-b*(x - y)^2)", "member(x*exp(-(x - 1)^2))", "b > 1/2", ["b >= 1/2"]),
        (EXPONENTIAL, "member(cos(x)*exp(b*x^2))", "-1/2 < b < 1/2", ["-1/2 <= b < 0", "0 < b <= 1/2"]),
        (GAUSSIAN, "not member(b + exp(-x^2/2))", "b > 0", ["b >= 0"]),
        (GAUSSIAN, "not member(exp(-b*x^2) - exp(-2*x^2))", "b > 2", ["b >= 2"]),
        (GAUSSIAN, "not member(exp(-x^2/2 + b*x^3))", "b > 0", ["b >= 0"]),
        ("exp(b*x*y)", "norm2(x^2) == 2/b^2", "b > 0", []),
        ("cosh(x*y) + b*x*y", "member(x)", "b > 0", ["b >= 0"]),
    ],
)
def test_thresholds_in_a_symbol(kernel, claim, inside, outside):
    assert check(claim, problem(kernel, assume=inside)).status == "holds"
    assert [check(claim, problem(kernel, assume=own)).status for own in outside] == ["refuted"] * len(outside)


def test_a_pole_counts_unless_it_cancels():
    def status(claim, assume):
        return check(claim, problem(GEOMETRIC, "0 < x < 1/4", assume=assume)).status

    assert status("norm2(1/(1 - b*x)) == 1/(1 - b^2)", "-1 < b < 1") == "holds"
    assert status("member(1/(1 - b*x))", "0 < b <= 1") == "refuted"
    assert status("not member((1 - b*x)/(1 - 2*x))", "b > 2") == "holds"
    assert status("not member((1 - b*x)/(1 - 2*x))", "b >= 2") == "refuted"


def test_a_pole_on_the_circle_is_not_called_outside_where_the_series_may_converge():
    assert check("member(1/(1 - x))", problem("(1 - x*y)^(-2)", DISC)).status == "refuted"
    assert check("member(1/(1 - x))", problem("(1 - x*y)^(-3)", DISC)).status == "undecided"


@pytest.mark.parametrize(
    ("domain", "factor", "is_member"),
    [
        (None, "max(1, x - 100)", False),
        ("x <= 101", "max(1, x - 100)", True),
        (None, "(0 if x == 3 else 1)", False),
        ("x < 3", "(0 if x == 3 else 1)", True),
        ("1 < abs(x) < 2", "abs(x)", False),
        ("1 < x < 2", "sqrt(x^2)", True),
    ],
)
def test_a_member_keeps_its_formula_on_the_whole_domain(domain, factor, is_member):
    assert bool(problem(GAUSSIAN, domain).value(f"member({factor}*exp(-x^2/2))")) is is_member


def test_without_an_interior_nothing_is_called_outside():
    on_integers = problem(GAUSSIAN, "integer(x) and 0 <= x <= 3")
    assert check("member(1)", on_integers).status == "undecided"
    assert on_integers.value("norm2(exp(-(x - 2)^2/2))") == 1
    assert check("norm2(exp(-(x - 9)^2/2)) == 1", on_integers).status == "undecided"


def test_poles_that_may_cancel_are_not_called_outside():
    """This function is band-limited, and so a member."""
    assert check("member(sin(x)/x)", problem(GAUSSIAN, "x > 0")).status == "undecided"


def test_several_inputs():
    exponential, gaussian = problem("exp(dot(x, y))", input_dim=2), problem("rbf(length_scale=[1, 2])", input_dim=2)
    assert exponential.value("norm2(x1*x2^2 + 1)") == 3
    assert exponential.value("norm2(exp(x1 + 2*x2))") == sympy.exp(5)
    assert gaussian.value("norm2(x2*exp(-x1^2/2 - x2^2/8))") == 4
    assert check("member(exp(-x1^2/2))", gaussian).status == "refuted"
    assert check("member(exp(-x1^2/2 - x2^2/4))", gaussian).status == "refuted"
    ball = problem("1/(1 - dot(x, y))", "dot(x, x) < 1", input_dim=2)
    assert (ball.value("norm2(x1*x2)"), ball.value("norm2(x1^2)")) == (sympy.Rational(1, 2), 1)


@settings(max_examples=25, deadline=None, derandomize=True)
@given(*[st.tuples(st.integers(0, 3), st.integers(-2, 2), st.integers(-2, 2))] * 2)
def test_inner_products_are_the_sums_over_taylor_coefficients(first, second):
    def coefficients(power, square, linear):
        ctx.cap, old = 120, ctx.cap
        found = (fmpq_series([0, linear, fmpq(square, 8)]).exp() * fmpq_series([0] * power + [1])).coeffs()
        ctx.cap = old
        return found

    texts = [f"x^{power}*exp({square}*x^2/8 + {linear}*x)" for power, square, linear in (first, second)]
    pairs = enumerate(zip(coefficients(*first), coefficients(*second)))
    expected = float(sum((u * v * factorial(n) for n, (u, v) in pairs), fmpq(0)))
    assert float(problem(EXPONENTIAL).value(f"inner({texts[0]}, {texts[1]})")) == pytest.approx(expected, abs=1e-8)


_POLYNOMIALS = st.lists(st.integers(-3, 3).map(fmpq), min_size=1, max_size=4)


@settings(max_examples=200, deadline=None, derandomize=True)
@given(_POLYNOMIALS.filter(any), st.sampled_from([fmpq(1), fmpq(1, 2), fmpq(4)]))
def test_the_test_for_roots_agrees_with_the_roots(polynomial, squared_radius):
    sizes = [float(abs(root)) ** 2 for root, _ in fmpq_poly(polynomial).complex_roots()]
    with NumericCase():
        assert has_no_root_within(polynomial, squared_radius) == all(s > float(squared_radius) + 1e-9 for s in sizes)


@settings(max_examples=50, deadline=None, derandomize=True)
@given(_POLYNOMIALS, _POLYNOMIALS, _POLYNOMIALS, _POLYNOMIALS)
def test_the_sum_for_two_fractions_is_that_of_their_series(p, q, r, s):
    def series(above, below):
        found = []
        for degree in range(80):
            known = sum((u * v for u, v in zip(below[1:], found[::-1])), fmpq(0))
            found.append(((above[degree] if degree < len(above) else 0) - known) / below[0])
        return found

    left, right, rate = Fraction(p, [fmpq(20), *q[1:]]), Fraction(r, [fmpq(20), *s[1:]]), fmpq(3, 2)
    expected = sum((u * v * rate**n for n, (u, v) in enumerate(zip(series(*left), series(*right)))), fmpq(0))
    with NumericCase():
        assert float(paired(left, right, rate)) == pytest.approx(float(expected), abs=1e-12)


@pytest.mark.parametrize("kernel", ["rbf()", "exp(-abs(x - y))", "rational_quadratic()", "1/(1 + abs(x - y))"])
def test_the_formula_that_a_fit_prints_as_has_its_norm(kernel):
    run = Ridge(kernel, points=[0, 1, 3], outcomes=[1, 0, 2], ridge=1)
    printed = str(run.value("fit")).replace("**", "^").replace("Abs", "abs")
    assert check(f"norm2({printed}) == norm2(fit)", run).status == "holds"
    assert check(f"norm2({printed} + K(x, 2)) == norm2(fit)", run).status == "refuted"


@pytest.mark.parametrize(
    ("kernel", "domain", "section", "norm", "neighbour"),
    [
        ("1/(x + y)", "x > 0", "3/(x + 2) - 1/(x + 1)", "3/4", "1/x"),
        ("1/(x + y)", "x > 1", "1/(x + 2)", "1/4", "1/(x + 1/2)"),
        ("1/(x + y)", "x > 0", "1/(x + 2)", "1/4", "max(1, x - 50)/(x + 2)"),
        ("white()", None, "(3 if x == 2 else 0) + (1 if x == 7 else 0)", "10", "3 if x >= 2 else 0"),
        ("min(x, y)/max(x, y)", "x > 0", "min(x/2, 2/x)", "1", "min(x/2, 2/x) + 1"),
        ("cos(x - y)", None, "sin(x) + cos(x)", "2", "sin(x) + cos(x) + 1"),
        ("periodic()", None, "exp(-2*sin(pi*(x - 1/4))^2)", "1", "exp(-2*sin(3*(x - 1/4))^2)"),
    ],
)
def test_a_section_is_known_however_it_is_written(kernel, domain, section, norm, neighbour):
    own = problem(kernel, domain)
    assert check(f"norm2({section}) == {norm}", own).status == "holds"
    assert check(f"member({neighbour})", own).status != "holds"


def test_sections_with_several_inputs():
    own = problem("exp(-dist(x, y))", input_dim=2)
    assert check("norm2(exp(-dist(x, [3, 4])) - exp(-sqrt(x1^2 + x2^2))) == 2 - 2*exp(-5)", own).status == "holds"


def test_a_section_reproduces_a_member_whose_norm_has_no_closed_form():
    own = problem(GEOMETRIC, DISC)
    assert own.value("inner(exp(x), 2/(2 - x))") == sympy.exp(sympy.Rational(1, 2))
    with pytest.raises(UndecidedError):
        own.value("norm2(exp(x))")


def test_ensembles_and_projections():
    ensemble = Problem(kernels=[EXPONENTIAL, "1 + x*y"], points=[0, 1], target="x^3")
    # Both members interpolate, by (exp(x) - 1)/(e - 1) and by x. In the sum's space c[n] is 2, 2, 1/2, 1/6, …
    size = 1 / (sympy.E - 1)
    first, second = size**2 * (sympy.E - sympy.Rational(3, 2)) - 2 * size + 6, 6 + sympy.Rational(1, 2)
    assert float(ensemble.value("Jm")) == pytest.approx(float(first + second) / 2)
    assert 0 < float(ensemble.value("Je")) < float(ensemble.value("Jm"))
    many, target = Problem(kernel=GAUSSIAN, points=list(range(25))), "x*exp(-x^2/2)"
    assert check(f"0 < norm2({target} - project({target})) < 1", many).status == "holds"
    assert check("project(exp(x), [1, x]) == 1 + x", problem(EXPONENTIAL)).status == "holds"


def test_an_ensemble_of_gaussians_on_more_points_than_exact_algebra_reaches():
    kernels, points, target = [GAUSSIAN, "exp(-(x - y)^2/3)"], range(14), "x*exp(-x^2/2)"
    ensemble = Problem(kernels=kernels, metric=GAUSSIAN, points=list(points), target=target)
    errors = []
    with ctx.workprec(200):
        values = arb_mat([[in_balls(target)(arb(u))] for u in points])

        def gram(formula):
            return arb_mat([[in_balls(formula)(arb(u), arb(v)) for v in points] for u in points])

        # By Fourier's transform, these are the inner products of each kernel's sections in the metric's space.
        for kernel, products in zip(kernels, [GAUSSIAN, "3/sqrt(8)*exp(-(x - y)^2/4)"]):
            weights = gram(kernel).solve(values)
            # The target is the derivative of K(x, s) at s = 0, so it reproduces slopes at 0.
            slopes = gram(f"y*{kernel}*{'1' if kernel == GAUSSIAN else '2/3'}")
            errors.append(1 - 2 * (slopes * weights)[0, 0] + (weights.transpose() * gram(products) * weights)[0, 0])
    assert float(ensemble.show("Jm", digits=12).decimal) == pytest.approx(float(sum(errors) / 2))


@pytest.mark.parametrize("claim", ["norm2(x*exp(-x^2/2)) == 1", "not member(1)"])
def test_derive_gives_the_result(claim):
    assert "The claim holds" in derive(claim, Kernel(GAUSSIAN)).markdown()
