"""The normal form has the formula's values, gives no value that it lacks, and makes equal spellings one."""

import random
from contextlib import suppress

import pytest
from flint import fmpq

from symkernel import Kernel, check
from symkernel.errors import LimitError, UndecidedError, UndefinedError
from symkernel.evaluation.evaluator import Evaluator
from symkernel.evaluation.points import at_point
from symkernel.exact.deciding.signs import NumericCase, enclose
from symkernel.language.definitions import formula
from symkernel.spaces.domain import Domain
from symkernel.spaces.rules.normal import NormalForm
from symkernel.spaces.rules.shapes import KernelDomain

LINE = ["x", "y", "x - y", "y - x", "x*y", "x + y", "1 + x^2", "2", "-1/2", "abs(x - y)", "dist(x, y)", "dot(x, y)"]
LINE += ["x^2 - 2*x*y + y^2", "x + y - abs(x - y)", "x - 2*sqrt(x)*sqrt(y) + y", "x + y - max(x, y)", "1 - cos(x - y)"]
PLANE = ["dot(x, y)", "dot(x, x)", "dot(y, y)", "dist(x, y)", "dist2(x/2, y/2)", "dot(-x, 2*y)", "x1", "2*x.T @ y", "3"]
PLANE += [
    "dot(x - y, x - y)",
    "dot(x, x) + dot(y, y) - 2*dot(x, y)",
    "dist1(-2*x, -2*y)",
    "dot(x/x1, y)",
    "dist(x, 2*y)",
]
SHAPES = [
    "A + B",
    "A - B",
    "A*B",
    "A/B",
    "A - A + B",
    "A/A",
    "A*A",
    "0*A",
    "-A",
    "A^2",
    "A^3",
    "A^0",
    "A^(-1)",
    "A^(-2)",
]
SHAPES += [
    "sqrt(A)",
    "sqrt(A*B)",
    "sqrt(A^2)",
    "A^(1/3)",
    "A^(-1/2)",
    "A^(3/2)",
    "abs(A)",
    "exp(A/9)",
    "2^(A/9)",
    "log(A)",
]
SHAPES += ["exp(2*log(A))", "cos(A)", "sin(A)", "sin(A)^2", "cosh(A/9)", "sinh(A/9)", "acos(A)", "sin(acos(A))"]
SHAPES += ["cos(acos(A))", "max(A, B)", "A + abs(A)", "A if A > B else B", "A if A < B else B", "A^2*B if A > 0 else 0"]
SHAPES += ["0 if A >= 0 else A^3", "A if B > 0 else 1", "sqrt(A)*sqrt(A)", "tanh(abs(A))^2", "abs(A)*A^2"]


def parsed(text, domain, dimension):
    return formula(text), KernelDomain(Domain(domain and formula(domain), dimension), any_dimension=False)


def value_at(term, u, v):
    """None if there is none."""
    with NumericCase(), suppress(UndefinedError):
        return float(enclose(Evaluator(at_point("x", u) | at_point("y", v)).value(term), {}, 200))
    return None


def drawn(draw, leaves, depth):
    if not depth:
        return draw.choice(leaves)
    first, second = (f"({drawn(draw, leaves, draw.randrange(depth) if k else depth - 1)})" for k in range(2))
    return draw.choice(SHAPES).replace("A", first).replace("B", second)


@pytest.mark.parametrize(("leaves", "dimension", "domain"), [(LINE, 1, None), (LINE, 1, "x > 0"), (PLANE, 2, None)])
def test_a_value_of_the_normal_form_is_the_value_of_the_formula(leaves, dimension, domain, formulas=150):
    draw, compared = random.Random(dimension), 0
    places = [fmpq(k, 2) for k in range(1 if domain else -3, 4)]
    for _ in range(formulas):
        text = drawn(draw, leaves, draw.randint(1, 3))
        term, points = parsed(text, domain, dimension)
        try:
            with NumericCase():
                normal = NormalForm(points).term(term)
        except (UndecidedError, UndefinedError, LimitError):
            continue
        for _ in range(5):
            u, v = ([draw.choice(places) for _ in range(dimension)] for _ in "xy")
            with suppress(UndecidedError, LimitError):
                if (value := value_at(normal, u, v)) is not None:
                    assert value_at(term, u, v) == pytest.approx(value, rel=1e-9, abs=1e-9), (text, u, v)
                    compared += 1
    assert compared > formulas


# Each list has spellings of one function.
SPELLINGS = [
    [
        "abs(x - y)",
        "sqrt((y - x)^2)",
        "dist(y, x)",
        "(x^2 - 2*x*y + y^2)^(1/2)",
        "2*abs(x/2 - y/2)",
        "sqrt(norm2(x - y))",
    ],
    ["(x - y)^2", "abs(x - y)^2", "dist(x, y)^2", "x*x + y^2 - 2*y*x", "(abs(x - y)^(1/2))^4"],
    ["1 - cos(x - y)", "2*sin(abs(x - y)/2)^2", "(2*sin(y/2 - x/2))^2/2", "2 - 2*cos((x - y)/2)^2"],
    ["exp(x*y - x^2)", "exp(x*y)/exp(x*x)", "sqrt(exp(2*x*y))*exp(-x^2)", "exp(1)^(x*y - x^2)"],
    ["cosh(x*y)", "(exp(x*y) + 1/exp(x*y))/2", "cosh(abs(x*y))", "exp(x*y) - sinh(x*y)"],
    ["1/sqrt((1 + x^2)*(1 + y^2))", "(1 + y^2)^(-1/2)/sqrt(1 + x^2)", "sqrt(1/(1 + x^2)/(y^2 + 1))"],
    ["min(x, y)", "(x + y - abs(x - y))/2", "x if x < y else y", "y if x >= y else x", "x + y - max(y, x)"],
    ["max(0, 1 - abs(x - y))^3", "(1 - abs(x - y))^3 if abs(x - y) < 1 else 0", "max(1 - dist(x, y), 0)^3"],
]
IN_THE_PLANE = [
    ["dist2(x, y)", "norm2(y - x)", "dist(x, y)^2", "dot(x, x) - 2*x.T @ y + y.T @ y", "4*dist2(x/2, y/2)"],
    ["dist(x, y)", "sqrt(dot(x - y, x - y))", "sqrt(-(y - x).T @ (y - x)/(-1))", "norm(x - y)"],
]


@pytest.mark.parametrize(
    ("texts", "dimension"), [*((own, 1) for own in SPELLINGS), *((own, 2) for own in IN_THE_PLANE)]
)
def test_equal_spellings_have_one_normal_form(texts, dimension):
    with NumericCase():
        forms = {NormalForm(points).term(term) for term, points in (parsed(own, None, dimension) for own in texts)}
    assert len(forms) == 1


@pytest.mark.parametrize(
    ("shape", "is_kernel"),
    [("exp(-R)", True), ("1/sqrt(1 + S)", True), ("3^(-sqrt(C))", True), ("H/(2 + R)", True), ("exp(-R*S)", False)],
)
def test_a_random_respelling_gets_the_same_verdict(shape, is_kernel):
    draw = random.Random(shape)
    for _ in range(6):
        text = "".join(f"({draw.choice(SPELLINGS['RSC H'.index(own)])})" if own in "RSCH" else own for own in shape)
        assert bool(check("psd(K)", Kernel(text))) == is_kernel, text


@pytest.mark.parametrize(
    ("text", "enough", "too_little"),
    [
        ("sqrt(x*y)^2*exp(x*y)", "x >= 0", None),
        ("exp(x*y)*x/x", "x != 0", None),
        ("1/(1/exp(x*y)) + log(x) - log(x)", "x > 0", "x >= 0"),
        ("exp(log(x*y))", "x > 0", "x >= 0"),
        ("sqrt(x^2)*y*exp(x*y)", "x >= 0", "x >= -1"),
        ("(x*y/(x*y))^(1/2)", "x > 0", "x >= 0"),
        ("exp(x*y) + 0/(x - 1)", "x < 1", "x <= 1"),
    ],
)
def test_no_sign_is_assumed_and_no_gap_is_filled(text, enough, too_little):
    assert check("psd(K)", Kernel(text, domain=enough))
    assert not check("psd(K)", Kernel(text, domain=too_little))


def test_a_scale_may_stand_inside_a_square_but_may_not_be_zero():
    text = "exp(-2*(sin(pi/p*abs(x - y))/l)^2)"
    assert check("psd(K)", Kernel(text, assume=["p > 0", "l != 0"]))
    assert not check("psd(K)", Kernel(text.replace("-2", "2"), assume=["p > 0", "l != 0"]))
    with NumericCase(), pytest.raises(UndefinedError):
        term, points = parsed("(sin(x - y)/0)^2", None, 1)
        NormalForm(points).term(term)
