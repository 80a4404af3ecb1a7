"""Ridge regression on every route, against the reference."""

import random
from fractions import Fraction

import mpmath
import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

from symkernel import Kernel, Ridge, UndefinedError, check
from symkernel.exact.matrices.fast import sequential
from tests import reference
from tests.conversions import fractions, text
from tests.reference import fraction
from tests.strategies import CAUCHY, data, feature_kernel, gram_matrices, kernels, positives, power_kernel, rationals

QUANTITIES = ["gamma[:]", "d[:]", "alpha[:]", "loss", "objective"]
A = sympy.Symbol("a")


def at(value, **symbols):
    if isinstance(value, list):
        return [at(item, **symbols) for item in value]
    return fraction(value.xreplace({sympy.Symbol(name): sympy.Rational(v) for name, v in symbols.items()}))


def quantities(run, **symbols):
    return reference.Run(*at(run.value(f"[{', '.join(QUANTITIES)}]"), **symbols))


def random_data(size, distinct):
    draw = random.Random(size)
    points = [Fraction(t % distinct - 3, 2) for t in range(size)]
    draw.shuffle(points)
    return points, [Fraction(draw.randint(-30, 30), 10) for _ in range(size)]


@pytest.mark.parametrize("form", ["number", "a", "(1 + s^2)/s"])
@settings(max_examples=20)
@given(kernels, data([3, 0, 1, 2, 6, 7, 8, 9]), positives, rationals)
def test_every_quantity_agrees_with_the_reference(form, kernel, sample, value, point):
    ridge = (1 + value**2) / value if "s" in form else value
    run = Ridge(kernel.text, *sample, ridge=ridge if form == "number" else form)
    assert quantities(run, a=value, s=value) == reference.ridge_run(kernel, *sample, ridge)
    assert at(run.predict(point), a=value, s=value) == reference.prediction(kernel, *sample, ridge, point)
    assert at(run.variance(point), a=value, s=value) == reference.variance(kernel, sample[0], ridge, point)
    assert check("ridge_identity", run)


@given(kernels, data([3, 1, 2, 4, 7, 8]), rationals)
def test_ridge_zero_is_the_least_norm_fit(kernel, sample, point):
    points, outcomes = sample
    run = Ridge(kernel.text, points, outcomes, ridge=0)
    steps = list(enumerate(points))
    assert fractions(run.gamma) == [reference.limit_prediction(kernel, points[:t], outcomes[:t], p) for t, p in steps]
    assert fractions(run.d) == [reference.limit_variance(kernel, points[:t], p) for t, p in steps]
    assert fraction(run.predict(point)) == reference.limit_prediction(kernel, points, outcomes, point)
    assert fraction(run.variance(point)) == reference.limit_variance(kernel, points, point)
    assert check("ridge_identity", run).status == "inapplicable"


@pytest.mark.parametrize("size", [6, 7])
def test_ridge_zero_with_more_monomials_than_dimensions(size):
    run = Ridge("(1 + x)*(1 + y)", range(size), [1] + [0] * (size - 1), ridge=0)
    assert run.predict(0) == Fraction(1, sum(t * t for t in range(1, size + 1)))


def test_ridge_zero_is_the_limit_from_above():
    keys = {"kernel": "1 + x*y", "points": [0, 0, 1, 2, 2], "outcomes": [1, 2, 0, 5, 3]}
    names = "[gamma[2], gamma[5], d[2], d[3], loss, objective, fit(7), variance(7)]"
    assert Ridge(**keys, ridge=0).value(names) == [sympy.cancel(v).subs(A, 0) for v in Ridge(**keys).value(names)]
    with pytest.raises(UndefinedError, match="no limit"):
        Ridge(**keys, ridge=0).value("alpha[1]")


@pytest.mark.parametrize(("size", "distinct"), [(23, 7), (24, 24), (25, 9), (26, 26)])
@pytest.mark.parametrize("ridge", ["a", Fraction(3, 7)], ids=str)
def test_dense_matrices_on_both_sides_of_the_switch_to_primes(size, distinct, ridge):
    def kernel(u, v):
        return 2 + min(u, v)

    points, outcomes = random_data(size, distinct)
    table = Kernel(gram=reference.gram(kernel, points))
    run, value = Ridge(table, outcomes=outcomes, ridge=ridge), Fraction(3, 7)
    for t in (1, size - 1):
        expected = [
            reference.prediction(kernel, points[:t], outcomes[:t], value, points[t]),
            reference.variance(kernel, points[:t], value, points[t]),
        ]
        assert at(run.value(f"[gamma[{t + 1}], d[{t + 1}]]"), a=value) == expected
    assert check("ridge_identity", run)


@pytest.mark.parametrize("size", [199, 200, 201])
@pytest.mark.parametrize("ridge", ["a", Fraction(3, 7), 0], ids=str)
def test_low_rank_on_both_sides_of_the_switch_to_primes(size, ridge):
    """The reference solves the normal equations of the three features."""
    points, outcomes = random_data(size, 11)
    run = Ridge("1 + x*y/4 + (x^2 + 1)*(y^2 + 1)", points, outcomes, ridge=ridge)
    value = Fraction(3, 7) if ridge else 0
    *rows, last = [[1, p / 2, p * p + 1] for p in points]
    columns = list(zip(*rows))
    system = reference.shifted([[reference.dot(u, v) for v in columns] for u in columns], value)
    solved = reference.solve(system, last)
    expected = [
        reference.dot(solved, [reference.dot(column, outcomes[:-1]) for column in columns]),
        value * reference.dot(solved, last),
    ]
    assert at(run.value("[gamma[T], d[T]]"), a=value) == expected
    assert check("ridge_identity", run).status == ("holds" if ridge else "inapplicable")


@pytest.mark.parametrize(
    "kernel", [power_kernel(1, 6), power_kernel(1, 7), feature_kernel([[0]])], ids=lambda k: k.text
)
def test_ranks_next_to_the_number_of_points(kernel):
    sample = random_data(8, 8)
    assert quantities(Ridge(kernel.text, *sample), a=2) == reference.ridge_run(kernel, *sample, 2)


@given(st.integers(1, 4).flatmap(gram_matrices), positives)
def test_a_gram_matrix_as_the_kernel(rows, ridge):
    places, outcomes = list(range(len(rows))), [2, -1, 0, 3][: len(rows)]
    run = Ridge(Kernel(gram=rows), outcomes=outcomes)
    assert quantities(run, a=ridge) == reference.ridge_run(lambda i, j: rows[i][j], places, outcomes, ridge)


@pytest.mark.parametrize("size", [3, 9])
@pytest.mark.parametrize(
    ("formula", "kernel"),
    [
        ("1 + dot(x, y)", lambda u, v: 1 + reference.dot(u, v)),
        ("(x1*y1 + 2*x2*y2)^2", lambda u, v: (u[0] * v[0] + 2 * u[1] * v[1]) ** 2),
        ("1/(1 + dist2(x, y))", lambda u, v: 1 / (1 + sum((p - q) ** 2 for p, q in zip(u, v)))),
    ],
)
def test_several_inputs(size, formula, kernel):
    first, second = random_data(size, 4)
    points = [list(pair) for pair in zip(first, second)]
    run = Ridge(formula, points, first)
    assert quantities(run, a=2) == reference.ridge_run(kernel, points, first, 2)
    assert at(run.predict([1, 2]), a=2) == reference.prediction(kernel, points, first, 2, [1, 2])


@pytest.mark.parametrize("size", [2, 8])
@pytest.mark.parametrize("ridge", ["a", 3])
@pytest.mark.parametrize("place", ["kernel", "point", "outcome"])
def test_a_symbol_agrees_with_a_number_in_its_place(size, ridge, place):
    def parts(value):
        points, outcomes = random_data(size, 5)
        {"kernel": [0], "point": points, "outcome": outcomes}[place][-1] = value
        return value if place == "kernel" else 1, points, outcomes

    offset, *sample = parts("s")
    run = Ridge(f"{offset} + x*y", *sample, ridge=ridge, assume="s > 0")
    offset, *sample = parts(Fraction(5, 3))
    assert quantities(run, a=3, s=Fraction(5, 3)) == reference.ridge_run(power_kernel(offset, 1), *sample, 3)
    assert check("ridge_identity", run)


def test_everything_symbolic_at_once():
    run = Ridge("c + x*y", ["p", "q"], ["u", "v"], assume="c >= 0")
    expected = reference.ridge_run(power_kernel(2, 1), [3, -5], [7, 11], 13)
    assert quantities(run, c=2, p=3, q=-5, u=7, v=11, a=13) == expected
    assert check("ridge_identity", run)


def test_a_symbolic_point_of_prediction():
    sample = random_data(3, 3)
    run = Ridge(CAUCHY.text, *sample, ridge=2)
    assert at(run.predict("u"), u=5) == at(run.fit, x=5) == reference.prediction(CAUCHY, *sample, 2, 5)
    assert at(run.variance("u"), u=5) == reference.variance(CAUCHY, sample[0], 2, 5)


def test_no_data():
    run = Ridge("1 + x*y", [], [])
    assert (run.fit, run.gamma, run.loss, run.objective, run.variance(2)) == (0, [], 0, 0, 5)
    assert check("det(G + a*I) == 1 and trace(G) == 0 and rank(G) == 0 and psd(G)", run)


@pytest.mark.parametrize("size", [3, 26])
def test_a_gaussian_kernel_agrees_with_mpmath(monkeypatch, size):
    if size > 3:
        # Balls must do: exact polynomials in so many exponentials would never finish.
        monkeypatch.delattr(sequential, "bordered_polynomials")
    points, outcomes = list(range(size)), [t % 3 for t in range(size)]
    run = Ridge("exp(-(x - y)^2/2)", points, outcomes, ridge="1/10")
    with mpmath.workdps(50):
        gram = mpmath.matrix([[mpmath.exp(-(mpmath.mpf(u - v) ** 2) / 2) for v in points] for u in points])
        solved = mpmath.lu_solve(gram[:-1, :-1] + mpmath.eye(size - 1) / 10, gram[: size - 1, size - 1])
        for name, expected in [
            ("gamma[T]", mpmath.fdot(solved, outcomes[:-1])),
            ("1 - d[T]", (gram[size - 1, : size - 1] * solved)[0]),
        ]:
            assert mpmath.almosteq(mpmath.mpf(run.show(name, digits=30).decimal), expected, 1e-28)


def test_the_identity_is_exact_on_irrational_entries():
    assert check("ridge_identity", Ridge("exp(-(x - y)^2)", [0, 1, 2], [1, 3, 2], ridge=1))
    assert check("ridge_identity", Ridge("1 + x*y", [0, "sqrt(2)"], [1, "pi"]))


@pytest.mark.parametrize("size", [7, 8, 9])
@pytest.mark.parametrize(
    "body",
    [
        "(gamma[t] - y[t])^2/(a + d[t])",
        "x[t]*y[t] - 1/(1 + d[t])",
        "a/(4 + y[t]) - gamma[t]^3",
        "(a + x[t]^2)^-2",
        "2^(10*y[t])",
        "(4 + y[t])^(2*x[t])",
        "3",
        "y[t]*fit",
        "y[t]*x^2",
        "y[t]*k(1)",
        "d[t]*[1, 2]",
        "G/(4 + y[t])",
    ],
)
def test_a_sum_over_all_steps_is_the_sum_of_its_terms(size, body):
    run = Ridge("1 + x*y", *random_data(size, 5))
    terms = [body.replace("[t]", f"[{t}]") for t in range(1, size + 1)]
    assert check(f"sum({body} for t in steps) == {' + '.join(terms)}", run)


@pytest.mark.parametrize("size", [7, 8])
def test_a_product_over_all_steps_is_the_determinant(size):
    run = Ridge(CAUCHY.text, *random_data(size, 5))
    expected = reference.determinant(reference.shifted(reference.gram(CAUCHY, random_data(size, 5)[0]), 2))
    assert check("prod(a + d[t] for t in steps) == det(G + a*I)", run)
    assert check(f"where(prod(a + d[t] for t in steps), ridge=2) == {text(expected)}", run)


@pytest.mark.parametrize("size", [7, 8])
def test_an_undefined_term_of_a_sum_is_found_and_placed(size):
    run = Ridge("1 + x*y", range(size), [1] * (size - 1) + [0])
    verdict = check("sum(0*a/y[t] for t in steps) == 0", run)
    assert verdict.status == "inapplicable"
    assert f"t = {size}" in verdict.reason
