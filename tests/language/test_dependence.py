"""A derivative is right or refused, whatever is computed around it."""

import pytest

from symkernel import InputError, Kernel, Problem, UndecidedError, UndefinedError, check

KEYS = {"kernel": "1 + x*y", "points": [0, 1, 2], "outcomes": [1, 3, "c"], "ridge": 1}
each_problem = pytest.mark.parametrize("problem", [Problem(**KEYS), Problem(**KEYS, values={"c": 2})])


@each_problem
@pytest.mark.parametrize(
    "text",
    [
        "where(diff(y[1], c), outcomes=[c^2, 1, 1])",
        "where(diff(a, c), ridge=1 + c^2)",
        "where(diff(K(1, 1), c), kernel=kernel(c^2*x*y))",
        "where(diff(y[1], a), outcomes=[a, a, a])",
        "where(where(diff(G[1, 1], a), kernel=a*K), ridge=2)",
        "where(sum(diff(u, c) for u in [x[1]]), points=[c])",
        "sum(diff(u, c) for u in Y)",
        "sum(diff(u, a) for u in [a^2])",
        "sum(diff(v, s) for s in [3] for u in [s^2] for v in [u])",
        "sum(where(diff(a, s), ridge=s^2) for s in [3])",
    ],
)
def test_a_dependence_that_the_derivative_cannot_see_is_refused(text, problem):
    with pytest.raises(InputError, match="Put diff outside"):
        problem.value(text)


@each_problem
@pytest.mark.parametrize(
    "claim",
    [
        "[diff(y[t]*u, c) for t in [3] for u in X] == [0, 1, 2]",
        "diff(sum(u^2 for u in Y), c) == 2*c",
        "where(diff(y[1], c), steps=[3]) == 1",
        "where(diff(a^2, a), ridge=3*a) == 6",
        "[diff(K(u, v), u) for u in X for v in [5]] == [5, 5, 5]",
    ],
)
def test_what_does_not_depend_on_it_may_stand_around_a_derivative(claim, problem):
    assert check(claim, problem)


@pytest.mark.parametrize("text", ["sqrt(1 - cos(s))", "acos(cos(s))"])
def test_a_root_at_its_zero_has_no_derivative(text):
    with pytest.raises((UndecidedError, UndefinedError)):
        Kernel("1 + x*y").value(f"[diff({text}, s) for s in [0]]")


def test_an_integral_whose_kinks_meet_at_the_place():
    assert Kernel("1 + x*y").value("[diff(integral(abs(u^2 + s^2), u, -1, 1), s) for s in [0]]") == [0]
