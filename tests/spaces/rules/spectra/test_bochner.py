"""Stationary kernels, each beside a formula just past its side condition."""

import random

import numpy as np
import pytest

from symkernel import Kernel, check
from symkernel.exact.deciding.signs import NumericCase
from symkernel.spaces.domain import Domain
from symkernel.spaces.rules.closure import construction
from symkernel.spaces.rules.shapes import KernelDomain

SHORT = {"R": "abs(x - y)", "D": "dist(x, y)", "T": "(x - y)", "L": "length_scale"}


def kernel(formula, dimension=None, **keys):
    return Kernel("".join(SHORT.get(letter, letter) for letter in formula), input_dim=dimension, **keys)


def holds(formula, dimension=None, **keys):
    """In a given dimension and without symbols it asks the rules alone, which spares a search for points."""
    own = kernel(formula, dimension, **keys)
    if keys or dimension is None:
        return check("psd(K)", own).status == "holds"
    with NumericCase():
        return construction(own._source, KernelDomain(Domain(None, dimension), any_dimension=False)) is not None


# A formula in c, its number of inputs, the last value of c for which it is a kernel, and a value just past that.
EDGES = [
    ("(1 + c*R)*exp(-R)", None, "1", "1.001"),
    ("(1 + c*R)*exp(-R)", None, "-1", "-1.001"),
    ("(1 + c*D)*exp(-D)", 3, "-1/3", "-0.334"),
    ("(1 + c*D)*exp(-D)", 2, "-1/2", "-0.501"),
    ("(1 + c*D)*exp(-D)", None, "0", "-0.001"),
    ("(1 + D + 2*D^2/5 + c*D^3)*exp(-D)", None, "1/15", "0.066"),
    ("exp(-R)*(cos(2*T) + c*sin(2*R))", None, "1/2", "0.501"),
    ("exp(-R)*(cos(pi*T) + c*sin(pi*R))", None, "1/pi", "0.319"),
    ("exp(-D)*cos(c*D)", 2, "1", "1.001"),
    ("exp(-D)*cos(c*D)", 3, "1/sqrt(3)", "0.578"),
    ("c*exp(-2*R) - exp(-R)", None, "2", "1.999"),
    ("c*exp(-2*D) - exp(-D)", 2, "4", "3.999"),
    ("c*exp(-D) - exp(-2*D)", None, "2", "1.999"),
    ("(1 - c*T^2)*exp(-T^2/2)", None, "1", "1.001"),
    ("(1 - c*T^2)*exp(-T^2/2)", None, "0", "-0.001"),
    ("(c - D^2)*exp(-D^2/2)", 4, "4", "3.999"),
    ("(c - 4*T^2 + T^4)*exp(-T^2/2)", None, "2", "1.999"),
    ("(1 - c*T^2)*exp(-T^2/2)*cos(3*T)", None, "1", "1.001"),
    ("exp(-D^2)*cos(c*D)", 3, "sqrt(2)", "1.415"),
    ("c*rbf(gamma=2) - rbf(gamma=1)", 1, "sqrt(2)", "1.41421356"),
    ("c*rbf(gamma=2) - rbf(gamma=1)", 2, "2", "1.999"),
    ("c*rbf(gamma=10^6) - rbf(gamma=1)", 1, "1000", "999.999"),
    ("c*rbf(L=[1, 2]) - rbf(L=[2, 3])", 2, "3", "2.999"),
    ("100*rbf(L=[1, 2]) - rbf(L=[2, c])", 2, "2", "1.999"),
    ("rbf(L=[1, 2]) + 2*rbf - c*rbf(L=[2, 2])", 2, "1", "1.001"),
    ("4*rbf - rbf(L=[1, 2]) - c*rbf(L=[2, 1])", 2, "1", "1.001"),
    ("rbf(gamma=1) - c*rbf(gamma=2)", 1, "0", "10^-9"),
    ("rbf(gamma=1) - c*sqrt(1/2)*rbf(gamma=1/2) + 4*sqrt(1/3)*rbf(gamma=1/3)", 1, "4", "4.001"),
    ("c*exp(-R) - exp(-T^2)", None, "1.675", "1.674"),
    ("c*matern(nu=3/2) - rbf", 2, "3", "1"),
    ("cos(T)^2 - c", None, "1/2", "0.501"),
    ("c + 2*exp(-T^2) - exp(-T^2/2)", None, "0", "-0.001"),
    ("x*y + c*exp(-T^2) - exp(-T^2/2)", None, "sqrt(2)", "1.414"),
    ("(1 - c*(x1 - y1)^2)*(1 - (x2 - y2)^2)*exp(-dist2(x, y)/2)", 2, "1", "1.001"),
    ("(1 + c*D)*(1 + dot(x, y))*exp(-D)", None, "1", "1.001"),
    ("(1 + c*abs(sin(T)))*exp(-abs(sin(T)))", None, "1", "1.001"),
    ("(1 + R + c*T)*exp(-R)", None, "0", "0.001"),
    ("exp(-R)*cos(T + c)", None, "0", "0.001"),
]


@pytest.mark.parametrize(("formula", "dimension", "last", "past"), EDGES, ids=[f"{e[0]} {e[1]} {e[2]}" for e in EDGES])
def test_a_formula_holds_up_to_its_edge(formula, dimension, last, past):
    written = formula.replace("cos", "C")
    inside, outside = (written.replace("c", f"({value})").replace("C", "cos") for value in (last, past))
    assert holds(inside, dimension)
    assert not holds(outside, dimension)


@pytest.mark.parametrize(
    ("formula", "most"),
    [
        ("(1 - D^2)*exp(-D^2/2)", 1),
        ("(5 - D^2)*exp(-D^2/2)", 5),
        ("2*rbf(gamma=2) - rbf(gamma=1)", 2),
        ("8*exp(-2*D) - exp(-D)", 3),
        ("exp(-D)*cos(D)", 2),
        ("cos(D)^2 - 1/2", 1),
        ("(1 - D/4)*exp(-D)", 4),
    ],
)
def test_a_formula_holds_up_to_its_dimension(formula, most):
    assert holds(formula, most)
    assert not holds(formula, most + 1)
    assert not holds(formula)


@pytest.mark.parametrize(
    ("formula", "dimension", "enough", "too_little"),
    [
        ("s^2*(1 - T^2/l^2)*exp(-T^2/(2*l^2))", None, "l != 0", "l >= 0"),
        ("exp(-c*R)*(cos(w*T) + c/w*sin(w*R))", None, "c > 0 and w > 0", "c != 0 and w > 0"),
        ("exp(-c*D)*cos(w*D)", 2, "c >= w > 0", "2*c >= w > 0"),
        ("sqrt(p/q)*rbf(gamma=p) - rbf(gamma=q)", 1, "p >= q > 0", "p > 0 and q > 0"),
        ("c*rbf(gamma=2) - rbf(gamma=1)", 1, "c >= sqrt(2)", "c >= 1.414"),
        ("c*exp(-R) - exp(-T^2)", None, "c >= 1.7", "c >= 1.674"),
        ("3*matern(length_scale=l) - rbf(length_scale=l)", 2, "l > 0", "l != 0"),
        ("(1 + c*R + 2*c^2*T^2/5 + c^3*R^3/15)*exp(-c*R)", None, "c >= 0", "c >= -1"),
        ("p*q*rbf - rbf(L=[p, q])", 2, "p >= 1 and q >= 1", "p >= 1 and q > 0"),
        ("(1 - T^2)*exp(-c*T^2)", None, "c >= 1/2", "c >= 0.49"),
    ],
)
def test_symbols_need_their_assumptions(formula, dimension, enough, too_little):
    assert holds(formula, dimension, assume=enough)
    assert not holds(formula, dimension, assume=too_little)


@pytest.mark.parametrize(
    "formula",
    [
        "(1 - x^2 + 2*x*y - y^2)*exp(-(x^2 - 2*x*y + y^2)/2)",
        "(1 - T)*(1 + T)/exp(R^2/2)",
        "(1 - (x/2 - y/2)^2)*sqrt(exp(-(y - x)^2/4))",
        "(1 - dist2(x, y))*exp(-T^2/2)",
        "(1 - (x^3 - y^3)^2)*exp(-(x^3 - y^3)^2/2)",
        "(1 - 2*log(2)*T^2)*2^(-T^2)",
        "exp(-2*R)*(cosh(T) + 2*sinh(R))",
        "exp(-R)*cos(R - pi/4)",
    ],
)
def test_a_formula_is_read_by_its_value(formula):
    assert holds(formula)


@pytest.mark.parametrize(
    "formula",
    [
        "(1 - (log(x) - log(y))^2)*exp(-(log(x) - log(y))^2/2)",
        "(1 - (1/x - 1/y)^2)*exp(-(1/x - 1/y)^2/2)",
        "(1 - T^2 + sqrt(x) - sqrt(x))*exp(-T^2/2)",
    ],
)
def test_every_part_must_be_defined(formula):
    assert holds(formula, domain="x > 0")
    assert not holds(formula)


@pytest.mark.parametrize(
    "formula",
    [
        "(1 - T^2)*exp(-T^2/2)*R/R",
        "(1 - T^2)*exp(-T^2/2)*sqrt(T)^2/T",
        "(1 + sqrt(T)^2)*exp(-R)",
        "(1 - (x + y)^2)*exp(-T^2/2)",
        "(1 - (x^2 - y^2)^2)*exp(-T^2/2)",
        "(1 + dist1(x, y))*exp(-dist1(x, y))",
        "(1 - (x1 - y1)^2 - (x2 - y2)^2)*exp(-((x1 - y1)^2 + (x2 - y2)^2)/2)",
        "(1 - dist2([x1, x1^2], [y1, y1^2]))*exp(-dist2([x1, x1^2], [y1, y1^2])/2)",
        "(1 - x1^2 + 2*x1*y1 - y1^2 - x2^2 + 2*x2*y2 - y2^2)*exp(-(x1^2 - 2*x1*y1 + y1^2 + x2^2 - 2*x2*y2 + y2^2)/2)",
        "(1 + R)*exp(-T^2)",
        "100*rbf(L=[1, 2]) - exp(-(x1 - y1)^2/9)",
    ],
)
def test_a_formula_that_only_looks_alike_does_not_hold(formula):
    assert not holds(formula)


def test_one_space_lies_in_another():
    narrow = Kernel("matern(nu=3/2)", input_dim=1)
    assert check("psd(2*K - kernel(matern(nu=5/2)))", narrow)
    assert not check("psd(1000*kernel(matern(nu=5/2)) - K)", narrow)


def test_only_a_density_gives_infinite_rank():
    assert check("dim > 0", kernel("1 + (1 - T^2)*exp(-T^2/2) + cos(T)^2 - 3/2")).status == "inapplicable"
    assert check("dim > 0", kernel("cos(T)^2 - 1/2")).status != "inapplicable"


def random_formula(draw):
    """Text that is both a formula in D and an expression for NumPy."""
    terms = []
    for place in range(draw.randint(1, 3)):
        weight = draw.choice([1, 2, 4]) if not place else draw.choice([-1, -0.5, -0.125, 0.5, 1])
        scale, wave = draw.choice([0.5, 1, 2, 3]), draw.choice([0, 0, 0, 0.5, 1, 2])
        first, second = (draw.choice([0, 0, 0.125, 0.5, -0.25, 1]) for _ in range(2))
        if draw.random() < 0.5:
            terms.append(f"{weight}*exp(-{scale}*D)*((1 + {first}*D)*cos({wave}*D) + {second}*sin({wave}*D))")
        else:
            terms.append(f"{weight}*exp(-{scale}*D**2)*((1 - {first}*D**2)*cos({wave}*D) - {second}*D*sin({wave}*D))")
    return " + ".join(terms)


def lowest_eigenvalue(formula, dimension):
    side, lowest = {1: 100, 2: 11, 3: 5}[dimension], 0
    points = np.indices([side] * dimension).reshape(dimension, -1).T
    distances = np.linalg.norm(points[:, None] - points[None], axis=2)
    for step in (0.15, 0.5, 1):
        gram = eval(formula, {"D": step * distances, "exp": np.exp, "cos": np.cos, "sin": np.sin})
        lowest = min(lowest, np.linalg.eigvalsh(gram)[0])
    return lowest


def test_nothing_that_holds_has_a_negative_form_on_a_grid():
    draw, proved, negative = random.Random(0), 0, 0
    for _ in range(60):
        formula, dimension = random_formula(draw), draw.randint(1, 3)
        is_proved = holds(formula.replace("**", "^"), dimension)
        is_negative = lowest_eigenvalue(formula, dimension) < -1e-9
        assert not (is_proved and is_negative), (formula, dimension)
        proved, negative = proved + is_proved, negative + is_negative
    assert min(proved, negative) > 12
    assert proved + negative > 48
