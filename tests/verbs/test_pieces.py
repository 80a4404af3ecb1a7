"""A value keeps its exceptions. The second route puts numbers in first, and computes afterwards."""

from itertools import product

import pytest
import sympy
from sympy import Eq, Rational

from symkernel import InputError, Kernel, Ridge, UndecidedError, UndefinedError, check

PLACES = [-1, 0, Rational(1, 2), 1, 2, 3]
x, u, v, c = sympy.symbols("x u v c")


@pytest.mark.parametrize(
    "kernel",
    [
        "1 if x == y else 0",
        "1 + x*y + (1 if x == y else 0)",
        "1 if x*y > 0 else 0",
        "max(0, 1 - abs(x - y))",
        "(x - y)^2/(x - y)^2 if x != y else 3",
    ],
)
def test_a_fit_is_right_at_every_point_and_goes_back_in(kernel):
    run = Ridge(kernel, [0, 1, 2], [1, 2, 5], ridge=1)
    assert [run.fit.subs(x, place) for place in PLACES] == [run.predict(place) for place in PLACES]
    assert [run.value(run.fit).subs(x, place) for place in PLACES] == run.predict(PLACES)
    assert check(Eq(run.fit, 0, evaluate=False), run).status == "refuted"


def test_a_projection_is_right_where_points_coincide():
    space = Kernel("(1 + x*y)^2").rkhs
    general = space.project("x", [u, v])
    for first, second in product([0, 1, 2], repeat=2):
        assert sympy.expand(general.subs({u: first, v: second}) - space.project("x", [first, second])) == 0


def test_a_rank_names_the_values_at_which_it_falls():
    rank = Kernel("c*x*y + 1").on([u, 1]).value("rank(G)")
    for scale, point in product([0, 2], [1, 5]):
        assert rank.subs({c: scale, u: point}) == Kernel(f"{scale}*x*y + 1").on([point, 1]).value("rank(G)")


@pytest.mark.parametrize("question", [lambda space: "x" in space, lambda space: space.dim, lambda space: space.basis])
def test_an_answer_that_depends_on_a_symbol_is_not_given(question):
    assert question(Kernel("1 + c*x*y", assume="c > 0").rkhs)
    with pytest.raises(UndecidedError, match="assume or values"):
        question(Kernel("1 + c*x*y", assume="c >= 0").rkhs)


def test_a_composed_function_has_no_value_outside_the_domain():
    run = Ridge(Kernel("x*y", domain="0 <= x <= 5"), [1, 2], [1, 3], ridge=1)
    assert [run.value("fit(7 - x)").subs(x, place) for place in (1, 3)] == [sympy.nan, run.predict(4)]
    with pytest.raises(UndefinedError):
        run.value("fit(100 - x)")


@pytest.mark.parametrize(
    ("function", "values"),
    [
        ("1 if x == 0 else 0", [0, 1, 0]),
        ("1 if fit(x) <= 0 else 0", [1, 0, 0]),
        ("x if fit(x) != 0 else 0", [-1, 0, 1]),
        ("1 if where(fit(x), ridge=1) <= 0 else 0", [1, 0, 0]),
        ("1/x if x != 0 and T > 1 else 7", [-1, 7, 1]),
        ("sum(1 if not x <= t - 2 else 0 for t in steps)", [0, 1, 2]),
        ("x if fit == x + 1 else 0", [-1, 0, 1]),
        ("x if project(x) == x else 0", [-1, 0, 1]),
        ("x if norm2(x) > 0 else 0", [-1, 0, 1]),
    ],
)
def test_a_condition_on_x_is_asked_at_each_point_and_one_on_functions_once(function, values):
    run = Ridge("1 + x*y", [0, 1], [1, 3], ridge=1)
    assert run.value(f"[({function})(u) for u in [-1, 0, 1]]") == values


@pytest.mark.parametrize(
    "function",
    [
        "1 if any(x == x[t] for t in steps) else 0",
        "x if all(x != t for t in [0, 1]) else 5",
        "sum(y[t] for t in steps if x == x[t])",
        "1 if [x, x] == [1, 1] else 0",
    ],
)
def test_a_condition_on_x_is_never_taken_for_one_on_whole_functions(function):
    with pytest.raises(InputError, match="a condition on x"):
        check(f"({function}) == 0", Ridge("1 + x*y", [0, 1], [1, 3], ridge=1))


@pytest.mark.parametrize(("expression", "at_zero"), [("1/u if u != 0 else 5", 5), ("pinv(G)", 0), ("u/u", sympy.nan)])
def test_a_value_at_a_pole_is_kept_and_none_is_invented(expression, at_zero):
    assert Kernel("x*y").on([u]).value(expression).subs(u, 0) == at_zero
