"""Givens of every sort: their sizes, their values, and what `check` covers of them."""

import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

from symkernel import Claim, InputError, LimitError, Problem, check, load, search
from symkernel.problems.problem_files import as_toml

RUN = {"kernel": "1 + x*y", "points": [0, 1, 2], "outcomes": [1, 3, 2], "ridge": 1}
SIZES = st.integers(1, 3)


def replayed(verdict, tmp_path):
    path = tmp_path / "witness.toml"
    path.write_text(as_toml(verdict.witness), encoding="utf-8")
    return check(load(path)).status


@given(st.data(), SIZES, SIZES)
def test_values_fix_the_sizes_and_agree_with_sympy(data, rows, columns):
    def matrix(height, width):
        row = st.lists(st.integers(-3, 3), min_size=width, max_size=width)
        return data.draw(st.lists(row, min_size=height, max_size=height))

    first, vector = matrix(rows, columns), [entry for (entry,) in matrix(columns, 1)]
    problem = Problem(given={"A": "matrix(m, n)", "v": "vector(n)"}, values={"A": first, "v": vector})
    image = sympy.Matrix(first) * sympy.Matrix(vector)
    assert problem.value("[m, n, v.T @ A.T @ A @ v, sum(v)]") == [rows, columns, image.dot(image), sum(vector)]


@pytest.mark.parametrize(
    ("sorts", "true", "false"),
    [
        ({"A": "matrix(2, 2)", "B": "matrix(2, 2)"}, "det(A @ B) == det(A)*det(B)", "det(A + B) == det(A) + det(B)"),
        ({"A": "symmetric(2)"}, "trace(A)^2 >= 4*det(A)", "trace(A)^2 > 4*det(A)"),
        ({"A": "psd(2)"}, "det(A) >= 0", "det(A) > 0"),
        ({"A": "pd(2)"}, "det(A) > 0", "trace(A) >= 1"),
        ({"A": "diagonal(2)", "B": "diagonal(2)"}, "A @ B == B @ A", "A @ B == A"),
        ({"A": "matrix(1, 1)"}, "(A == I) == (A == 1) and 0*A != I", "A != I"),
        ({"A": "pd(1)", "v": "vector(1)"}, "v.T @ A @ v >= 0 and v[1] == v", "v.T @ A @ v > 0"),
        ({"v": "vector(3)", "c": "number"}, "dot(c*v, c*v) == c^2*dot(v, v)", "dot(c*v, v) >= 0"),
        ({"K": "psd(2)", "y": "vector(2)", "a": "number"}, "y.T @ K @ y + a^2 >= 0", "y.T @ K @ y + a >= 0"),
    ],
)
def test_check_covers_every_value_of_a_fixed_size(sorts, true, false, tmp_path):
    assert check(true, Problem(given=sorts))
    verdict = check(Claim(false, given=sorts), Problem())
    assert verdict.status == replayed(verdict, tmp_path) == "refuted"


@pytest.mark.parametrize(
    ("keys", "true", "false"),
    [
        ({"given": {"v": "vector(T)"}}, "v.T @ G @ v >= 0", "v.T @ G @ v > 0 or v == 0"),
        ({"given": {"Z": "points(m)"}, "values": {"m": 2}}, "K(Z[1], Z[m]) == 1 + Z[1]*Z[2]", "Z[1] == Z[2]"),
        ({"given": {"c": "number"}, "kernel": "c^2 + x*y"}, "G[1, 1] == c^2", "G[1, 1] == c"),
        (
            {"given": {"v": "vector(T)"}, "values": {"v": [1, 2, 3]}},
            "where(sum(v) + T, steps=[1]) == 7",
            "where(sum(v), steps=[1]) == 1",
        ),
    ],
)
def test_givens_beside_data(keys, true, false, tmp_path):
    problem = Problem(**RUN | keys)
    assert check(true, problem)
    assert replayed(check(false, problem), tmp_path) == "refuted"


@pytest.mark.parametrize(
    ("sort", "value"),
    [
        ("symmetric(m)", [[1, 2], [3, 4]]),
        ("psd(m)", [[1, 2], [2, 1]]),
        ("psd(m)", [[1, 1], [0, 1]]),
        ("pd(m)", [[1, 1], [1, 1]]),
        ("pd(1)", 0),
        ("diagonal(m)", [[1, 1], [1, 1]]),
    ],
)
def test_a_value_that_is_not_of_its_sort_is_inapplicable(sort, value):
    assert check("trace(A) > 100", Problem(given={"A": sort}, values={"A": value})).status == "inapplicable"


def test_a_point_of_a_list_must_be_in_the_domain():
    problem = Problem(kernel="x*y", domain="x > 0", given={"Z": "points(m)"}, values={"Z": [1, -1]})
    assert check("len(Z) == 2", problem).status == "inapplicable"


@pytest.mark.parametrize(
    ("claim", "keys", "message"),
    [
        ("A == A", {"given": {"A": "matrix(m, n)"}}, "m is open"),
        ("psd(L)", {"kernel": "x*y", "given": {"L": "kernel"}}, "L is open"),
        ("A @ A == A", {"given": {"A": "matrix(m, n)"}}, "in A @ A"),
        ("A + B == A", {"given": {"A": "pd(m)", "B": "pd(r)"}}, "m×m and r×r"),
        ("A == A", {"given": {"A": "matrix(m)"}}, r"matrix\(m, n\)"),
        ("A == A", {"given": {"A": "vectr(m)"}}, "Did you mean 'vector'"),
        ("A == A", {"given": {"A": "vector(0)"}}, "from 1"),
        ("A == A", {"given": {"A": "vector(m + 1)"}}, "cannot be a size"),
        ("A == A", {"given": {"A": "vector(T)"}}, "there are none"),
        ("A == A", {"given": {"A": "vector(A)"}}, "something else"),
        ("A == A", {"given": {"A": "pd(m)"}, "values": {"A": [[1, 2, 3], [4, 5, 6]]}}, "is 2×3"),
        ("A == A", {"given": {"A": "vector(m)"}, "values": {"A": [1, 2], "m": 3}}, "is 2×1"),
        ("A == A", {"given": {"A": "vector(m)"}, "values": {"A": ["c"]}}, "no symbols"),
        ("A == A", {"given": {"A": "vector(m)"}, "values": {"A": []}}, "is 0×0"),
        ("h == h", {"kernel": "x*y", "given": {"h": "function(2)"}}, "a kernel is needed"),
        ("K(1, 1) > 0", {"given": {"c": "number"}}, "needs a kernel"),
        ("det(G) > 0", {"points": [1]}, "no kernel"),
        ("len(basis(kernel(dot(x, y)))) == 1", {"kernel": "1"}, "input_dim"),
    ],
)
def test_a_mistake_is_named(claim, keys, message):
    with pytest.raises(InputError, match=message):
        check(claim, Problem(**keys))


def test_too_many_symbols_are_refused_at_once():
    with pytest.raises(LimitError):
        check("A == A", Problem(given={"A": "matrix(1000, 1000)"}))


def test_data_need_no_kernel():
    assert check("sum(Y)/T == 2", Problem(points=[0, 1, 2], outcomes=[1, 3, 2], ridge=1))


@pytest.mark.parametrize("name", ["X", "d", "alpha", "gamma", "variance", "covariance", "norm", "ones", "eig", "erf"])
def test_a_symbol_hides_a_word_that_is_not_reserved(name):
    assert check(f"G[1, 1] == {name}^2", Problem(**RUN | {"kernel": f"{name}^2 + x*y"}))
    for assume in (f"{name} > 0", f"{name} != 0", f"abs({name}) >= y[1]"):
        assert check(f"{name}*{name}*loss > 0", Problem(**RUN, assume=assume))
        assert check(f"{name}*loss == 0", Problem(**RUN, assume=assume)).status == "refuted"
    assert check(f"{name} == a", Problem(**RUN | {"ridge": name}))
    assert check(f"{name} == 7 and gamma[1] == 0", Problem(**RUN, values={name: 7}))


def test_a_word_that_is_assumed_about_stays_a_word():
    assert check("len(X) == 3", Problem(**RUN, assume="len(X) > 0"))


@pytest.mark.parametrize("sort", ["matrix(2, T)", "matrix(T, 2)", "vector(T)", "points(T)"])
def test_an_empty_given_has_a_witness(sort, tmp_path):
    problem = Problem(kernel="1 + x*y", points=[], outcomes=[], ridge=1, given={"A": sort})
    assert replayed(check("A != A", problem), tmp_path) == "refuted"


def test_a_given_of_size_t_keeps_it_inside_a_where():
    let = {"same(u)": "where(u, steps=[1, 2])", "h[1]": "0", "h[t + 1]": "h[t] + A"}
    problem = Problem(**RUN, given={"A": "diagonal(T)"}, let=let)
    assert check("same(2*A) == 2*A and same(det(sum(A for s in steps if s > 5) + 2*I)) == 8", problem)
    assert check("where(h[3], steps=[1, 2]) == 2*A", problem)
    with pytest.raises(InputError, match="size of I"):
        check("where(trace(h[1] + I), steps=[1, 2]) == 2", problem)


@pytest.mark.parametrize("name", ["X", "d", "alpha", "gamma"])
@pytest.mark.parametrize("assume", ["{}^2 < 9", "abs({}) < 3", "{} - 3 < 0", "2*{} < 6", "K({}, 1) < 9"])
def test_a_symbol_stays_one_where_a_single_point_makes_the_word_a_number(name, assume):
    problem = Problem(kernel="1 + x*y", points=[1], outcomes=[1], ridge=1, assume=assume.format(name))
    assert check(f"{name} >= 0", problem).status == "refuted"


def test_a_column_stays_a_word_at_a_single_point():
    claim = Claim("norm2(alpha) == 0", assume="norm2(alpha - Y) <= 9")
    assert "values" not in check(claim, Problem(kernel="1 + x*y", points=[1], outcomes=[1], ridge=1)).witness
    assert search(claim, seconds=None, instances=200).status == "refuted"
