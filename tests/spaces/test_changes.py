"""`where` with new points, kernels and ridges, a ridge for each point, the covariance, and loops over prefixes."""

import random

import mpmath
import pytest
import sympy
from flint import fmpq

from symkernel import Problem, UndefinedError, check
from symkernel.errors import UndecidedError
from symkernel.exact.deciding.signs import at_rising_precision
from symkernel.exact.matrices.matrix import RationalMatrix
from symkernel.language.definitions import filled
from symkernel.language.terms import Variable
from symkernel.problems.claim import Claim
from symkernel.problems.outcomes import closed_outcome
from symkernel.problems.preparation import prepare
from symkernel.problems.reading import read_problem
from symkernel.spaces.evaluator import ClaimEvaluator, setting_of
from symkernel.spaces.plain import PlainEvaluator

X, Y, S = sympy.symbols("x y s")
SMALL = {"kernel": "1 + x*y", "points": [0, 1, 3], "outcomes": [1, 0, 2], "ridge": 1}
QUANTITIES = ["fit(2)", "variance(2)", "covariance(2, 5)", "loss", "alpha[T]", "gamma[T]", "d[T]"]


def results(claim, keys):
    """What the fast routes and the definitions make of a claim."""
    goal = prepare(Claim(claim), read_problem(keys))
    kinds = (ClaimEvaluator, PlainEvaluator)
    return {closed_outcome(goal, setting_of(goal.context), kind=kind).result for kind in kinds}


def data(size):
    draw = random.Random(size)
    return [[sympy.Rational(draw.randint(low, 9), draw.randint(1, 3)) for _ in range(size)] for low in (-9, -9, 1)]


def keys_of(kernel, points, outcomes, ridge):
    ridge = list(map(str, ridge)) if isinstance(ridge, list) else ridge
    return {"kernel": kernel, "points": list(map(str, points)), "outcomes": list(map(str, outcomes)), "ridge": ridge}


def textbook(kernel, points, outcomes, ridges, matrix=sympy.Matrix):
    """The QUANTITIES by the textbook's formulas."""

    def posterior(count, u, v):
        if not count:
            return 0, kernel(u, v), None
        own = points[:count]
        rows = [[kernel(p, q) + ridges[i] * int(i == j) for j, q in enumerate(own)] for i, p in enumerate(own)]
        inverse, (left, right) = matrix(rows) ** -1, (matrix([kernel(p, w) for p in own]) for w in (u, v))
        alpha = inverse * matrix(outcomes[:count])
        return (left.T * alpha)[0], kernel(u, v) - (left.T * inverse * right)[0], alpha[count - 1]

    steps = [posterior(t, point, point) for t, point in enumerate(points)]
    fit, variance, alpha = posterior(len(points), 2, 2)
    loss = sum((step[0] - outcome) ** 2 for step, outcome in zip(steps, outcomes))
    return [fit, variance, posterior(len(points), 2, 5)[1], loss, alpha, *steps[-1][:2]]


def values(keys, expressions=QUANTITIES):
    return Problem(**keys).value(f"[{', '.join(expressions)}]")


@pytest.mark.parametrize("size", [1, 3, 8])
@pytest.mark.parametrize("kernel", ["(1 + x*y)^2", "1/(1 + (x - y)^2)"])
def test_a_ridge_for_each_point_agrees_with_the_textbook(kernel, size):
    points, outcomes, ridges = data(size)
    expected = textbook(sympy.Lambda((X, Y), sympy.sympify(kernel)), points, outcomes, ridges)
    keys = keys_of(kernel, points, outcomes, ridges)
    assert values(keys) == expected
    assert values(keys | {"ridge": 7}, [f"where({own}, ridge={ridges})" for own in QUANTITIES]) == expected
    assert results(" and ".join(f"{own} == {value}" for own, value in zip(QUANTITIES, expected)), keys) == {"true"}
    assert results(f"d[T] == {expected[-1] + 1}", keys) == {"false"}


@pytest.mark.parametrize("size", [1, 3, 8])
def test_a_ridge_for_each_point_may_have_symbols(size):
    points, outcomes, ridges = data(size)
    keys = keys_of("1 + x*y", points, outcomes, [S, *ridges[1:]])
    expected = textbook(lambda u, v: 1 + u * v, points, outcomes, [3, *ridges[1:]])
    assert [value.subs(dict.fromkeys(value.free_symbols, 3)) for value in values(keys)] == expected


@pytest.mark.parametrize(
    ("text", "kernel"),
    [("rbf()", lambda u, v: mpmath.exp(-(mpmath.mpf(u - v) ** 2) / 2)), ("pi + x*y", lambda u, v: mpmath.pi + u * v)],
)
def test_a_ridge_for_each_point_with_irrational_kernels(text, kernel):
    points, outcomes, ridges = data(8)
    numbers = ([mpmath.mpf(entry.p) / entry.q for entry in own] for own in (points, outcomes, ridges))
    problem = Problem(**keys_of(text, points, outcomes, ridges))
    found = [float(problem.value(own)) for own in QUANTITIES]
    assert found == pytest.approx(list(map(float, textbook(kernel, *numbers, mpmath.matrix))), rel=1e-9)


@pytest.mark.parametrize(
    ("claim", "changes"),
    [
        ("where(fit(2), points=[1, 2], outcomes=[1, 3]) == 7/3", {}),
        ("where(variance(2), points=[1]) == 2 and where(T, points=[1, 5]) == 2", {}),
        ("where(variance(2), points=X[:0]) == 5 and where(covariance(2, 3), steps=[]) == 7", {}),
        ("where(where(fit(2), steps=[2, 3]), points=[0, 1, 2], outcomes=[5, 1, 3]) == 7/3", {}),
        ("where(fit(2), kernel=3*K, ridge=3) == fit(2) != where(fit(2), kernel=3*K)", {}),
        ("[where(g(2), kernel=3*K) for g in [fit]][1] == fit(2)", {}),
        (
            "where(fit(2), steps=[3, 1]) == where(fit(2), points=[3, 0], outcomes=[2, 1], ridge=[4, 2])",
            {"ridge": [2, 3, 4]},
        ),
        ("where(a, steps=[3, 1]) == [4, 2] and where(fit(2), steps=[]) == 0", {"ridge": [2, 3, 4]}),
        ("where(objective, ridge=1) > 0 and where(d[1], points=[2], ridge=5) == 5", {"ridge": [2, 3, 4]}),
        ("a == 6 and where(a, steps=[2]) == 2 and where(a, points=[1, 2]) == 4", {"ridge": "2*T"}),
        ("where(where(a, steps=[2]), ridge=a) == 6 == where(a, steps=[2], ridge=a)", {"ridge": "2*T"}),
        ("gamma == where(gamma, ridge=6) and d == where(d, ridge=6)", {"ridge": "2*T"}),
        ("gamma[2] != where(fit, steps=[1])(x[2])", {"ridge": "2*T"}),
        ("alpha == inv(G + a*I) @ Y and d.T @ d == sum(d[t]^2 for t in steps)", {}),
        ("covariance(X, X) == G - G @ inv(G + a*I) @ G and variance(X)[2] == variance(1)", {}),
        ("variance(2) == covariance(2, 2) and psd(covariance(X, X))", {}),
    ],
)
def test_the_fast_routes_and_the_definitions_agree(claim, changes):
    assert results(claim, SMALL | changes) == {"true"}
    assert results(f"not ({claim})", SMALL | changes) == {"false"}


@pytest.mark.parametrize(
    ("expression", "changes"),
    [
        ("where(fit(2), kernel=kernel(1 - x*y/100))", {}),
        ("where(gamma[1], kernel=kernel(1 - x*y/100))", {}),
        ("where(covariance(1, 1), kernel=kernel(1 - x*y/100))", {}),
        ("where(project(x)(1), kernel=kernel(1 - x*y/100))", {}),
        ("where(variance(2), points=[1, 2])", {"kernel": "1 - x*y/100", "points": [0, 0, 0]}),
        ("where(T, points=[-1])", {"domain": "x >= 0"}),
        ("where(fit(2), ridge=[1, 0, 1])", {}),
        ("where(fit(2), steps=[1])", {"ridge": "T - 2"}),
        ("objective", {"ridge": [1, 1, 1]}),
    ],
)
def test_what_is_undefined(expression, changes):
    with pytest.raises(UndefinedError):
        Problem(**SMALL | changes).value(expression)
    assert results(f"{expression} == 0", SMALL | changes) <= {"undefined", "unknown"}


def test_a_where_brings_what_the_problem_lacks():
    problem = Problem(kernel="1 + x*y")
    assert problem.value("where(fit(2), points=[1, 2], outcomes=[1, 3], ridge=1)") == sympy.Rational(7, 3)
    assert check("where(variance(2), points=[1]) == 5 - 9/(2 + a)", problem)
    assert check("where(fit(2), outcomes=[3]) == 9/(2 + a)", Problem(kernel="1 + x*y", points=[1]))


def test_the_variances_leave_the_outcomes_alone():
    problem = Problem(**SMALL | {"outcomes": ["1/s", 0, 2]})
    assert check("d[2] == 3/2 and variance(0) == covariance(0, 0) > 0", problem)


def test_the_target_keeps_its_values_under_another_kernel():
    problem = Problem(kernels=["1 + x*y", "x*y"], points=[1], target="K(x, 1)")
    assert check("where(f(2), kernel=3*K) == 5", problem)


@pytest.mark.parametrize("ridge", [0, 2, "a"])
@pytest.mark.parametrize("points", [[], [1, 1], [1, 1, 1, 2, 2, 2, 2]])
def test_the_variance_and_the_covariance_of_a_polynomial_kernel_are_polynomials(points, ridge):
    problem = Problem(kernel="(1 + x*y)^2", points=points, ridge=ridge)
    assert check("(variance*x)(3) == 3*variance(3) and variance != variance + 1 and psd(covariance)", problem)
    assert check("inner(covariance(x, 3), covariance(x, 4), covariance) == covariance(3, 4)", problem)
    assert not check("covariance(3, 4) == covariance(3, 3)", problem)


def test_the_covariance_at_ridge_0_is_its_limit():
    assert check(
        "covariance(1/2, 1/4) == 1/8 and covariance(1, 3) == 0",
        Problem(kernel="min(x, y)", domain="x >= 0", points=[1, 1], ridge=0),
    )
    assert check("covariance(1, 3) == 0 < variance(3)", Problem(kernel="rbf()", points=[1, 1, 2], ridge=0))


@pytest.mark.parametrize("ridge", [2, 0, "T/3", "a"])
@pytest.mark.parametrize("expression", ["objective", "fit(2)", "variance(2)", "loss", "alpha[T]", "sum(d) + gamma[T]"])
def test_a_prefix_is_the_problem_on_its_points(expression, ridge):
    points, outcomes, _ = data(11)
    ridge = 1 if (ridge, expression) == (0, "alpha[T]") else ridge
    counts = [7, 8, 11, 10, 2, 9]
    found = Problem(**keys_of("(1 + x*y)^2", points, outcomes, ridge)).value(
        f"[where({expression}, steps=steps[:t]) for t in {counts}]"
    )
    for count, value in zip(counts, found):
        own = Problem(**keys_of("(1 + x*y)^2", points[:count], outcomes[:count], ridge))
        assert sympy.cancel(value - own.value(expression)) == 0


def test_a_loop_over_prefixes_reads_each_row_a_few_times(monkeypatch):
    select, rows_read = RationalMatrix.select, []

    def counting(self, rows=None, columns=None):
        rows_read.append(self.height if rows is None else len(rows))
        return select(self, rows, columns)

    problem = Problem(**keys_of("(1 + x*y)^2", *data(200)[:2], 1))
    monkeypatch.setattr(RationalMatrix, "select", counting)
    assert check(
        "all(where(objective + loss + d[T] + T*variance(2) + fit(2)^2, steps=steps[:t]) >= 0 for t in steps)", problem
    )
    assert sum(rows_read) < 30 * 200


def test_a_symbol_is_replaced_before_its_value_and_through_a_choice_of_steps():
    goal = prepare(Claim("T > 0"), read_problem(SMALL | {"points": [0, "s", 3], "values": {"s": 1}}))
    whole, symbol = setting_of(goal.context), Variable("s")
    inner = whole.changed([2, 1], ridge=fmpq(5)).with_symbol(symbol, filled("7"))
    assert at_rising_precision(lambda: (inner.points.entries, inner.ridge)) == ([3, 7], 5)
    assert whole.with_symbol(Variable("z"), filled("7")) is whole
    with pytest.raises(UndecidedError):
        whole.changed(None, [filled("x[2]")], ridge=fmpq(1)).with_symbol(symbol, filled("7"))
