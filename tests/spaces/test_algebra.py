"""Kernels that claims make, kernels on lists of points, and the norms and projections in their spaces."""

import random

import numpy as np
import pytest
import sympy

from symkernel import InputError, UndefinedError, check, load
from tests import reference
from tests.reference import X, Y

LINE = {"kernel": "1 + x*y", "points": [1, 2], "outcomes": [1, 3], "ridge": 1}
SQUARE = {"kernel": "(1 + x*y)^2"}
GAUSSIAN = {"kernel": "rbf()", "points": [0, 1, 3], "outcomes": [1, 0, 2], "ridge": 1}
TABLE = {"gram": [[2, 1], [1, 2]]}
PLANE = {"kernel": "1 + dot(x, y)", "points": [[1, 0], [1, 2], [0, 3]]}
MEMBERS = {"kernels": ["1 + x*y", "x^2*y^2"], "points": [0, 1], "target": "x"}
TABLES = {"gram": [[2, 1], [1, 2]], "given": {"L": "kernel"}, "values": {"L": [[1, 1], [1, 1]]}}
SPLIT = {"given": {"g": "function", "L": "kernel", "h": "function(L)"}}


def status(claim, keys, **more):
    return check(claim, load(keys | more), proofs=False).status


@pytest.mark.parametrize("seed", range(4))
def test_arithmetic_and_norms_against_sympy(seed):
    draw = random.Random(seed)
    first, second = (draw.randint(1, 3) + X * Y) ** 2, draw.randint(1, 3) + draw.randint(1, 3) * X * Y
    problem = load({"kernel": str(first), "let": {"L": f"kernel({second})"}})
    function = sum(draw.randint(1, 4) * X**k for k in range(3))
    for text, formula in {"K + 2*L": first + 2 * second, "K*L/3": first * second / 3, "L^2 + 1": second**2 + 1}.items():
        assert problem.value(f"({text})(2, -3)") == formula.subs({X: 2, Y: -3})
        expected = reference.inner(sympy.expand(formula), function, function)
        assert problem.value(f"norm2({function}, {text})") == expected


def test_irrational_kernels_on_lists_against_numpy():
    problem = load(GAUSSIAN | {"given": {"Z": "points(m)"}, "values": {"Z": [2, -1]}})
    xs, zs, ys = np.array([0.0, 1, 3]), np.array([2.0, -1]), np.array([1.0, 0, 2])
    gram, cross = (np.exp(-(np.subtract.outer(xs, other) ** 2) / 2) for other in (xs, zs))
    weights = np.linalg.solve(gram + np.eye(3), ys)
    fitted, further = gram @ weights, cross.T @ weights
    expected = {
        "(fit(1)*K + K^2)(X, Z)[3, 1]": fitted[1] * cross[2, 0] + cross[2, 0] ** 2,
        "kernel(K(x, y)*fit(x)*fit(y))(X, Z)[1, 2]": cross[0, 1] * fitted[0] * further[1],
        "norm2(fit(Z))": further @ further,
        "norm2(project(K(x, 2), [K(x, u) for u in X]))": cross[:, 0] @ np.linalg.solve(gram, cross[:, 0]),
    }
    for text, value in expected.items():
        assert float(problem.show(text).decimal) == pytest.approx(value)


@pytest.mark.parametrize(
    ("keys", "true", "false"),
    [
        (LINE, "K(X, X) == G", "K(X, X) == 2*G"),
        (LINE, "K(X, 3) == k(3) and K(3, X) == k(3).T", "K(X, 3) == k(4)"),
        (LINE, "fit(X) == G @ inv(G + I) @ Y", "fit(X) == Y"),
        (LINE, "K(X[1:1], X) == G[1, :]", "K(X[2:2], X) == G[1, :]"),
        (LINE, "K(X, X[2:1]) @ K(X[2:1], X) == 0*G", "K(X, X[2:1]) @ K(X[2:1], X) == G"),
        (LINE | {"points": [], "outcomes": []}, "det(K(X, X)) == 1", "norm2(fit(X)) == 1"),
        (PLANE, "K(X, [1, 1]) == [2, 4, 4] and (x1*x2)(X) == [0, 2, 0]", "K(X, X[1:2])[3, 2] == 6"),
        (PLANE, "psd(kernel(x.T @ [[2, 1], [1, 1]] @ y))", "psd(kernel(x.T @ [[1, 2], [2, 1]] @ y))"),
        (PLANE, "kernel(K([x2, x1], y))(x[1], x[2]) == 3", "kernel(K([x2, x1], y))(x[1], x[2]) == 2"),
        (LINE, "psd(loss*K + a)", "psd(K - loss)"),
        (LINE, "psd(kernel(K(x, y)*fit(x)*fit(y)))", "psd(kernel(K(x, y)*fit(x)))"),
        (LINE, "all(psd(kernel((c + x*y)^p)) for c in [0, 1] for p in steps)", "psd(kernel((x*y - T)^2))"),
        (LINE, "all(psd(kernel(1/c if c != 0 else x*y)) for c in [0, 1])", "psd(kernel(1 if T == 0 else -1))"),
        (LINE, "norm2(x, sqrt(2)*K) == 1/sqrt(2)", "norm2(x, sqrt(2)*K) == sqrt(2)"),
        (LINE | {"given": {"c": "number"}}, "psd(c^2*K)", "psd(c*K)"),
        (SQUARE, "psd(K - kernel(1 + x*y))", "psd(K - 2*kernel(1 + x*y))"),
        (GAUSSIAN, "psd(2*(K + 1) - K - 1)", "psd(K - 2*K)"),
        (GAUSSIAN, "psd(loss*K + K^2/loss)", "psd(-loss*K)"),
        (GAUSSIAN, "psd(K + covariance)", "psd(covariance - K)"),
        (LINE, "psd(K - covariance) and member(x, K + covariance)", "psd(covariance - K)"),
        (GAUSSIAN, "all(psd(K*kernel(matern(nu=v))) for v in [1/2, 3/2])", "psd(K - kernel(rbf(length_scale=2)))"),
        (GAUSSIAN, "norm2(K(x, 0), 2*K) == 1/2", "norm2(K(x, 0), 2*K) == 2"),
        (GAUSSIAN, "norm2(x, loss*kernel(x*y)) > 0", "norm2(x, loss*kernel(x*y)) < 0"),
        (MEMBERS, "sum(w[p]*kernel[p] for p in members)(1, 2) == 7/2", "prod(kernel[:])(1, 2) == 7"),
        (MEMBERS, "kernel(sum(kernel[p](x, y)/p for p in members))(1, 2) == 5", "psd(kernel[1] - kernel[2])"),
        (TABLE, "psd(K - 3/2) and gram(K^2) == [[4, 1], [1, 4]]", "psd(K - 2)"),
        (TABLE, "psd(K - kernel(x*y)/2)", "psd(K - kernel(x*y))"),
        (TABLES, "psd(K - L)", "psd(L - K)"),
        (
            SQUARE | SPLIT | {"values": {"L": "x^3*y^3 + 1"}},
            *[f"norm2(g + h, K + L) {r} norm2(g) + norm2(h, L)" for r in ("<=", "==")],
        ),
        (TABLES | SPLIT, *[f"norm2(g + h, K + L) {r} norm2(g) + norm2(h, L)" for r in ("<=", "==")]),
        (SQUARE, "project(x^2 + x, [x, 2*x]) == x and project(x, []) == 0", "project(x^2 + x, [x]) == x^2 + x"),
        (LINE, "norm2(Y) == 10 and norm([3, 4]) == 5 and norm(3*x) == 3", "norm(Y) == 10"),
        ({"given": {"v": "vector(m)"}, "values": {"v": [3]}}, "norm(v) == 3", "norm2(v) == 3"),
        ({"given": {"v": "vector(2)"}}, "norm2(v) >= v[1]^2", "norm2(v) > 0"),
        ({"kernel": "min(x, y)", "domain": "integer(x) and x >= 1"}, "psd(K)", "psd(K - 2)"),
    ],
)
def test_a_true_claim_and_its_false_neighbour(keys, true, false):
    assert (status(true, keys), status(false, keys)) == ("holds", "refuted")


def test_a_given_function_may_scale_a_kernel():
    assert status("psd(kernel(K(x, y)*g(x)*g(y)))", GAUSSIAN, given={"g": "function"}) == "holds"
    assert status("psd(kernel(K(x, y)*g(x)))", GAUSSIAN, given={"g": "function"}) != "holds"


def test_whole_numbers_have_no_interior():
    """The formula vanishes on the domain, though its coefficient is negative."""
    assert status("psd(K)", {"kernel": "-x*(x - 1)*y*(y - 1)", "domain": "integer(x) and 0 <= x <= 1"}) != "refuted"


@pytest.mark.parametrize(
    "text", ["norm2(x, K - 2)", "member(x, -K)", "basis(K - 2)", "where(norm2(x), kernel=K - 2)", "project(x^2, [x])"]
)
def test_what_has_no_space_or_is_outside_it_is_undefined(text):
    with pytest.raises(UndefinedError):
        load(LINE).value(text)


@pytest.mark.parametrize(
    ("keys", "text", "words"),
    [
        (LINE, "project(x, [1, 2])", "could be points"),
        (SQUARE, "project(x)", "needs points"),
        (LINE, "norm2(G)", "vector"),
    ],
)
def test_refusals(keys, text, words):
    with pytest.raises(InputError, match=words):
        load(keys).value(text)


def test_a_kernel_is_shown_as_its_formula_or_its_table():
    assert str(load(LINE).value("K + kernel(x*y)")) == "2*x*y + 1"
    assert load(TABLE).value("K + 1") == sympy.Matrix([[3, 2], [2, 3]])
    assert load(LINE).value("X") == [1, 2]
