"""Each rule of `psd(K)`, with a neighbour that is not a kernel."""

import pytest
import sympy

from symkernel import Kernel, check, search

# A kernel, its false neighbour, and their domain.
PAIRS = [
    ("2 + cos(x - y)", "cos(x - y) - 1/2", None),
    ("cos(x^2 - y^2)", "cos(x + y)", None),
    ("cos(abs(x - y))", "cos(dist(x, y))", None),
    ("sin(x)*exp(x*y)*sin(y)", "sin(x)*exp(x*y)*sin(-y)", None),
    ("tanh(x)*tanh(y)", "tanh(x)*sin(y)", None),
    ("exp(dot(x, y))", "exp(-dot(x, y))", None),
    ("2^(x*y)", "(1/2)^(x*y)", None),
    ("exp(x + y - abs(x - y))", "exp(x - y - abs(x - y))", None),
    ("exp(2*x*y - x^2 - y^2)", "exp(-2*x*y - x^2 - y^2)", None),
    ("exp(-abs(x - y)^(3/2))", "exp(-abs(x - y)^3)", None),
    ("exp(-dist(x, y)^2)", "exp(-dist1(x, y)^2)", None),
    ("exp(-sqrt(1 + dist2(x, y)))", "exp(-(1 + dist2(x, y))^2/50)", None),
    ("exp(-log(1 + dist2(x, y)))", "exp(log(1 + dist2(x, y)))", None),
    ("exp(-sin(x - y)^2)", "exp(-sin(dist(x, y))^2)", None),
    ("1/(1 + dist2(x, y))", "1/(1 + dist2(x, y)^2)", None),
    ("(1 + abs(x - y))^(-1/2)", "(1 + abs(x - y))^(1/2)", None),
    ("cos(x - y)^3", "abs(cos(x - y))", None),
    ("1/(1 - x*y)", "1/(1 + x*y)", "-1 < x < 1"),
    ("(1 + dist(x, y))*exp(-dist(x, y))", "(1 + 2*dist(x, y))*exp(-dist(x, y))", None),
    ("(3 + 3*abs(x - y) + (x - y)^2)*exp(-abs(x - y))", "(3 + 3*abs(x - y) + 3*(x - y)^2)*exp(-abs(x - y))", None),
    ("min(x, y)", "max(x, y)", "x >= 0"),
    ("min(x^2, y^2)", "min(x^3, y^3)", None),
    ("x + y - abs(x - y)", "x + y - 2*abs(x - y)", "x >= 0"),
    ("min(x, y) - x*y", "min(x, y) - 2*x*y", "0 <= x <= 1"),
    ("min(x, y)^2*(3*max(x, y) - min(x, y))", "min(x, y)^2*(3*max(x, y) - 2*min(x, y))", "x >= 0"),
]
NON_KERNELS = {
    "sigmoid": Kernel("tanh(1 + x*y)"),
    "absolute": Kernel("abs(dot(x, y))"),
    "periodic": Kernel("exp(-2*sin(pi*dist(x, y))^2)", input_dim=2),
}


def assert_refuted(kernel):
    verdict = search("psd(K)", kernel, seconds=None, instances=200)
    assert verdict.status == check(verdict.witness).status == "refuted"
    return verdict.witness


@pytest.mark.parametrize(("formula", "neighbour", "domain"), PAIRS, ids=[pair[0] for pair in PAIRS])
def test_a_rule_and_its_false_neighbour(formula, neighbour, domain):
    assert check("psd(K)", Kernel(formula, domain=domain))
    assert not check("psd(K)", Kernel(neighbour, domain=domain))
    assert_refuted(Kernel(neighbour, domain=domain))


@pytest.mark.parametrize("label", NON_KERNELS)
def test_the_search_finds_the_well_known_non_kernels(label):
    kernel = NON_KERNELS[label]
    points = assert_refuted(kernel)["points"]
    assert len(points) <= 5
    assert sympy.Matrix(kernel.gram(points)).evalf(30).det() < -1e-9


@pytest.mark.parametrize(
    ("formula", "domain"),
    [
        ("exp(x*y)/(x*y)", "x > 0"),
        ("sqrt(x)*sqrt(y)", "x >= 0"),
        ("cos(log(x) - log(y))", "x > 0"),
        ("exp(-(1/x - 1/y)^2)", "x < 0"),
        ("exp(x*y + log(x) + log(y))", "x > 0"),
        ("1/(1 - x*y)", "0 <= x < 1"),
        ("min(x, y)", "x >= 0"),
        ("min(x, y) - x*y", "0 <= x <= 1"),
    ],
)
def test_a_rule_needs_its_domain(formula, domain):
    assert check("psd(K)", Kernel(formula, domain=domain))
    assert not check("psd(K)", Kernel(formula))


@pytest.mark.parametrize("formula", ["1/dist2(x, y)", "0*log(x*y)", "(1/(x - y))^0", "exp(-1/(1/dist2(x, y)))"])
def test_a_formula_that_is_undefined_somewhere_does_not_hold(formula):
    assert not check("psd(K)", Kernel(formula))


@pytest.mark.parametrize(
    ("formula", "enough", "too_little"),
    [
        ("rbf(gamma=c)", "c >= 0", "c >= -1"),
        ("matern(length_scale=c)", "c > 0", "c != 0"),
        ("rational_quadratic(alpha=c)", "c > 0", "c >= 0"),
        ("exp(-abs(x - y)^c)", "0 < c <= 2", "0 < c <= 3"),
        ("(1 + c*abs(x - y))*exp(-abs(x - y))", "0 <= c <= 1", "0 <= c <= 2"),
        ("c^(x*y)", "c >= 1", "c > 0"),
    ],
)
def test_a_rule_needs_its_assumption(formula, enough, too_little):
    assert check("psd(K)", Kernel(formula, assume=enough))
    assert not check("psd(K)", Kernel(formula, assume=too_little))


def test_one_dimension_does_not_speak_for_all():
    formula = "exp(-2*sin(pi*dist(x, y))^2)"
    assert check("psd(K)", Kernel(formula, input_dim=1))
    assert not check("psd(K)", Kernel(formula))


def test_a_kernel_that_holds_is_not_refuted_on_wider_points():
    kernel = Kernel("exp(-2*sin(pi*dist(x, y))^2)", domain="x1 >= 0")
    assert check("psd(G)", kernel.on([[0, 0], [1, 0], [1, 1]])).status == "refuted"
    verdict = check("psd(K)", kernel)
    assert not verdict or "input" in repr(verdict)


def test_the_verdict_gives_the_chain_of_reasons():
    reasons = repr(check("psd(K)", Kernel("matern + cos(dot(x, x) - dot(y, y))")))
    assert all(rule in reasons for rule in ("a sum of kernels", "Matérn", "the cosine of a difference"))


def test_a_kernel_outside_the_rules_is_never_refuted():
    secant = Kernel("1/cosh(x - y)")
    assert check("psd(K)", secant).status != "refuted"
    assert search("psd(K)", secant, seconds=None, instances=20).status == "undecided"
