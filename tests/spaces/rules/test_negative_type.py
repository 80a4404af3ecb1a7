"""Negative type, mixtures, extremes, indicators and divisibility: each kernel beside a formula that is none."""

import random

import numpy as np
import pytest
import sympy

from symkernel import Kernel, check

WHOLE = "x >= 1 and integer(x)"
UNIT = "0 <= x <= 1"
QUADRANT = "x1 > 0 and x2 > 0"
SAMPLED = [
    ("x > 0", ["1/20", "1/2", 1, "3/2", 3]),
    ("x >= 1", [1, "9/8", 2, 3, 5]),
    ("0 < x <= 1", ["1/10", "1/3", "1/2", "9/10", 1]),
    (None, [-2, -1, 0, "1/2", 1]),
]
# A kernel, its false neighbour, and their domain.
PAIRS = [
    ("abs(x)^(3/2) + abs(y)^(3/2) - abs(x - y)^(3/2)", "abs(x)^(5/2) + abs(y)^(5/2) - abs(x - y)^(5/2)", None),
    ("(sqrt(x) + sqrt(y) - sqrt(abs(x - y)))/2", "(sqrt(x) + sqrt(y) - 2*sqrt(abs(x - y)))/2", "x > 0"),
    ("abs(x - 2) + abs(y - 2) - abs(x - y)", "abs(x - 2) + abs(y - 2) - abs(x - y) - 1/9", None),
    ("sqrt(dot(x, x)) + sqrt(dot(y, y)) - dist(x, y)", "sqrt(dot(x, x)) + sqrt(dot(y, y)) - 2*dist(x, y)", None),
    ("dist(x, [1, 2]) + dist(y, [1, 2]) - dist(x, y)", "dist(x, [1, 2]) + dist(y, [1, 2]) - dist1(x, y)", None),
    ("log(1 + x^2) + log(1 + y^2) - log(1 + (x - y)^2)", "log(1 + x^4) + log(1 + y^4) - log(1 + (x - y)^4)", None),
    ("sqrt(x) + sqrt(y) - sqrt(x + y)", "x^(3/2) + y^(3/2) - (x + y)^(3/2)", "x > 0"),
    ("exp(-(x - y)^2) - exp(-x^2) - exp(-y^2) + 1", "exp(-(x - y)^2) - exp(-x^2) - exp(-y^2) + 9/10", None),
    ("abs(x) + abs(y) - abs(x - y) + cos(x - y)", "abs(x) + abs(y) - abs(x - y) - cos(x - y)", None),
    ("abs(x + y)^(3/2) - abs(x - y)^(3/2)", "abs(x + y)^(5/2) - abs(x - y)^(5/2)", None),
    ("2*x^(3/2) + 2*y^(3/2) - (x + y)^(3/2) - abs(x - y)^(3/2)", "x^(3/2) + y^(3/2) - (x + y)^(3/2)", "x >= 0"),
    ("exp(-dist2(x, y)) - exp(-dist2(x, -y))", "exp(-dist2(x, y)) - 2*exp(-dist2(x, -y))", None),
    ("exp(x/2)^2 + exp(y/2)^2 - abs(exp(x/2)^2 - exp(y/2)^2)", "sin(x) + sin(y) - abs(sin(x) - sin(y))", None),
    ("1/(x + y) - 1/(x + y + 1)", "1/(x + y) - 2/(x + y + 1)", "x > 0"),
    ("1 - (x - y)^2/(x + y)^2", "1 - 2*(x - y)^2/(x + y)^2", "x > 0"),
    ("1/(x + y)", "1/(x + y)^(-1/2)", "x > 0"),
    ("1/(x + y - 1)", "1/(x + y - 3)", "x >= 1"),
    ("1/sqrt(1 + x^2 + y^2)", "1/sqrt(1 + x^2 + 2*y^2)", None),
    ("1/(1 + dot(x, x) + dot(y, y))", "1/(1 + dot(x, x)*dot(y, y))", None),
    ("2*x*y/(x + y)", "(x + y)/(x*y)", "x > 0"),
    ("2/(1/x + 1/y)", "1/x + 1/y", "x > 0"),
    ("x1*y1/(x1 + y1) + x2*y2/(x2 + y2)", "x1*y1/(x1 + y1) - x2*y2/(x2 + y2)", QUADRANT),
    ("0 if x + y == 0 else 2*x*y/(x + y)", "0 if x + y == 0 else -2*x*y/(x + y)", "x >= 0"),
    ("exp(-(x - y)^2/(x + y))", "exp(-(x - y)^2*(x + y))", "x > 0"),
    ("exp(-(x1 - y1)^2/(x1 + y1) - (x2 - y2)^2/(x2 + y2))", "exp(-(x1 - y1)^2/(x2 + y2))", QUADRANT),
    ("exp(-((x - y)^2/(x + y) if x + y > 0 else 0))", "exp((x - y)^2/(x + y) if x + y > 0 else 0)", "x >= 0"),
    ("1/(1 + sqrt((x - y)^2/(x + y)))", "1/(1 + ((x - y)^2/(x + y))^2)", "x > 0"),
    ("exp(-sqrt(1 - exp(-dist2(x, y))))", "exp(-(1 - exp(-dist2(x, y)))^3)", None),
    ("exp(-sqrt(dist(x, y)/(1 + dist(x, y))))", "exp(-(2 + dist(x, y))/(1 + dist(x, y)))", None),
    ("exp(-sqrt(x + y))", "exp(-(x + y)^(3/2))", "x >= 0"),
    ("1/log(2 + x + y)", "log(2 + x + y)", "x >= 0"),
    ("log(1 + 1/(x + y))", "log(9/10 + 1/(x + y))", "x > 0"),
    ("log((x + y + 2)/(x + y + 1))", "log((x + y + 1)/(x + y + 2))", "x >= 0"),
    ("log(2 + dist(x, y)) - log(1 + dist(x, y))", "log(2 + dist(x, y)) - log(1 + 2*dist(x, y))", None),
    ("(1 - exp(-x - y))/(x + y)", "(1 - 2*exp(-x - y))/(x + y)", "x > 0"),
    ("log(1 + 2*(x + y))/(x + y)", "log(1/2 + 2*(x + y))/(x + y)", "x > 0"),
    ("1/max(x, y)", "1/min(x, y)", "x > 0"),
    ("exp(-max(x, y))", "exp(max(x, y))", None),
    ("1 - max(x, y)", "9/10 - max(x, y)", UNIT),
    ("min(x, y)/max(x, y)", "max(x, y)/min(x, y)", "x > 0"),
    ("min(x, y)^(7/3)", "min(x, y)^(-1/3)", "x > 0"),
    ("tanh(min(x, y)) + log(1 + min(y, x))", "tanh(min(x, y) - 1)", "x >= 0"),
    ("min(x, y, 1)", "min(x, y, -1)", "x >= 0"),
    ("min(x, y)*(2 - min(x, y))", "min(x, y)*(1 - min(x, y))", UNIT),
    ("sin(min(x, y))*cos(max(x, y))", "sin(3*min(x, y))", UNIT),
    ("sinh(min(x, y))*sinh(1 - max(x, y))", "sinh(max(x, y))*sinh(1 - min(x, y))", UNIT),
    ("exp(-abs(x - y)) - exp(-x - y)", "exp(-abs(x - y)) - 2*exp(-x - y)", "x >= 0"),
    ("exp(-abs(x - y)) + exp(-x - y)*(-1/2)", "exp(abs(x - y)) - exp(x + y)/2", "x >= 0"),
    ("min(x/y, y/x)", "max(x/y, y/x)", "x > 0"),
    ("x*(1 - y) if x <= y else y*(1 - x)", "x*(1 - y) if x >= y else y*(1 - x)", UNIT),
    ("min(x, y)*exp(max(x, y))", "min(x, y)*exp(3*max(x, y))", UNIT),
    ("1 if x == y else 0", "0 if x == y else 1", None),
    ("0 if x != y else 3", "1 if abs(x - y) < 1 else 0", None),
    ("1 if dist(x, y) == 0 else 0", "1 if dist(x, y) <= 1 else 0", None),
    ("2 if x^2 == y^2 else 1", "1 if x^2 == y^2 else 2", None),
    ("1 if x - y == 0 else 1/2", "1 if x + y == 0 else 1/2", None),
    ("1 if x == y else 1/2", "1 if x == y else -1/2", None),
    ("1 if x1 == y1 and x2 == y2 else 0", "1 if x1 == y1 or x2 == y2 else 0", None),
    ("0 if x1 != y1 or x2 != y2 else 1", "0 if x1 != y1 and x2 != y2 else 1", None),
    ("x^2 if x == y else 0", "x^2 if x^2 == y^2 and x*y <= 0 else 0", None),
    ("1 + x^2 if x == y else 1", "x1^2 + x2^2 if x1 == y1 else 0", None),
    ("2 if x == y else exp(-dist2(x, y))", "1/2 if x == y else exp(-dist2(x, y))", None),
    ("exp(-(0 if x == y else 1))", "exp(-(1 if x == y else 0))", None),
    ("1 - (1 if x != y else 0)", "1 - 2*(1 if x != y else 0)", None),
    ("0 if x < y or x > y else 1", "0 if x < y else 1", None),
    ("1 if x*y > 0 else 0", "1 if x*y >= 0 else 0", None),
    ("gcd(x, y)", "lcm(x, y)", WHOLE),
    ("sqrt(gcd(2*x + 1, 2*y + 1))", "1/gcd(x, y)", WHOLE),
    ("1/lcm(x, y)", "1/(gcd(x, y)^2*lcm(x, y))", WHOLE),
    ("(gcd(x, y)/lcm(x, y))^(1/3)", "gcd(x, y + 1)", WHOLE),
    ("log(gcd(x, y))", "log(gcd(x, y)/2)", WHOLE),
    ("gcd(x, y)/lcm(x, y)", "gcd(x - 1, y - 1)", "x != 0 and integer(x)"),
]


def holds(formula, domain=None, **keys):
    return bool(check("psd(K)", Kernel(formula, domain=domain, **keys)))


@pytest.mark.parametrize(("formula", "neighbour", "domain"), PAIRS, ids=[pair[0] for pair in PAIRS])
def test_a_kernel_and_its_false_neighbour(formula, neighbour, domain):
    assert holds(formula, domain)
    assert not holds(neighbour, domain)


@pytest.mark.parametrize(
    ("formula", "enough", "too_much"),
    [
        ("1/(x + y)", "x > 0", "x >= 0"),
        ("1/(x + y - 1)", "x > 1/2", "x >= 1/2"),
        ("2*x*y/(x + y)", "x > 0", "x != 0"),
        ("exp(-(x - y)^2/(x + y))", "x > 0", "x >= 0"),
        ("0 if x + y == 0 else x*y/(x + y)", "x >= 0", "x >= -1/9"),
        ("(x + y + 1)/((x + y)*(x + y + 1))", "x > 0", "x > 0 or x == -1/2"),
        ("(x + y - 2)/(x + y - 2)*(1/(x + y) - 1/(x + y + 1))", "x > 1", "x >= 1"),
        ("sqrt(x) + sqrt(y) - sqrt(abs(x - y))", "x >= 0", "x >= -1"),
        ("abs(x) + abs(y) - abs(x - y) + log(x) - log(x) + log(y) - log(y)", "x > 0", "x >= 0"),
        ("sqrt(x + y) - sqrt(abs(x - y))", "x >= 0", "x >= -1"),
        ("1/max(x, y)", "x > 0", "x != 0"),
        ("1 - max(x, y)", "x <= 1", "x <= 101/100"),
        ("min(x, y)^2", "x >= 0", "x >= -1/9"),
        ("sin(min(x, y))", "0 <= x <= 157/100", "0 <= x <= 158/100"),
        ("min(x, y)*exp(max(x, y))", UNIT, "0 <= x <= 101/100"),
        ("exp(-abs(x - y)) - exp(-x - y)", "x >= 0", "x >= -1/100"),
        ("min(x, y)*(min(x, y) - 3)^2", "0 <= x <= 1 or x >= 4", "0 <= x <= 1 or x >= 3"),
        ("x if x == y else 0", "x >= 0", "x >= -1/9"),
        ("1 if log(x) == log(y) else 0", "x > 0", "x >= 0"),
        ("gcd(x, y)", WHOLE, "x >= 0 and integer(x)"),
        ("gcd(x, y)", WHOLE, "x >= 1"),
        ("gcd(2*x, 2*y)", "x > 0 and integer(2*x)", "x > 0 and integer(4*x)"),
    ],
)
def test_a_rule_needs_its_domain(formula, enough, too_much):
    assert holds(formula, enough)
    assert not holds(formula, too_much)


@pytest.mark.parametrize(
    ("formula", "domain", "enough", "too_little"),
    [
        ("(dot(x, x)^H + dot(y, y)^H - dist2(x, y)^H)/2", None, "0 < H <= 1", "0 < H <= 101/100"),
        ("x^(2*H) + y^(2*H) - abs(x - y)^(2*H)", "x > 0", "0 < H <= 1", "0 < H <= 101/100"),
        ("abs(x - p) + abs(y - p) - abs(x - y) + q", None, "q >= 0", "q >= -1/9"),
        ("(x + y)^(-p)", "x > 0", "p > 0", "p > -1/9"),
        ("1/(x + y + p)", "x >= 0", "p > 0", "p >= 0"),
        ("min(x, y)^p", "x > 0", "p >= 0", "p >= -1/9"),
        ("(exp(-p*abs(x - y)) - exp(-p*(x + y)))/p", "x >= 0", "p > 0", "p >= 0"),
        ("p if x == y else q", None, "p >= q >= 0", "p >= 0 and q >= 0"),
        ("gcd(x, y)^p", WHOLE, "p >= 0", "p >= -1/9"),
    ],
)
def test_a_rule_needs_its_assumption(formula, domain, enough, too_little):
    assert holds(formula, domain, assume=enough)
    assert not holds(formula, domain, assume=too_little)


@pytest.mark.parametrize(
    "formula",
    [
        "sqrt(dot(x, x)) + sqrt(dot(y, y)) - dist1(x, y)",
        "abs(x1) + abs(y1) - dist(x, y)",
        "dot(x, x) if x1 == y1 else 0",
    ],
)
def test_the_line_does_not_speak_for_the_plane(formula):
    assert holds(formula, input_dim=1)
    assert not holds(formula)
    assert not holds(formula, input_dim=2)


def generated(draw):
    """A formula of one of the rules' shapes, with constants that fall on either side of its conditions."""

    def one(*choices):
        return draw.choice(choices)

    def c():
        return one("1", "1", "2", "(1/2)", "(-1)", "0", "(3/2)")

    def negative(depth):
        g = one("@", "@", "@^2", "(@ - 1)", "exp(@)", "(1/@)")
        u, v = g.replace("@", "x"), g.replace("@", "y")
        if not depth:
            return one(
                f"({u} + {v})",
                f"abs({u} - {v})",
                f"max({u}, {v})",
                f"min({u}, {v})",
                f"(({u} - {v})^2/({u} + {v}))",
                f"({c()} if {u} {one('==', '!=', '<=')} {v} else {c()})",
            )
        inner = negative(depth - 1)
        return one(
            f"({c()} + {c()}*{inner})",
            f"({inner})^{c()}",
            f"log({c()} + {inner})",
            f"({c()} - exp(-{inner}))",
            f"(({c()} + {inner})/({c()} + {inner}))",
            f"({inner} + {c()}*{negative(0)})",
        )

    n, p = negative(one(0, 1, 1, 2)), c()
    return one(
        n,
        f"exp(-{n})",
        f"1/{n}",
        f"log({c()} + {c()}/{n})",
        f"({c()} - exp(-{c()}*{n}))/{n}",
        f"abs(x)^{p} + abs(y)^{p} - {c()}*abs(x - y)^{p} + {c()}*abs(x + y)^{p}",
        f"({c()} + {c()}*min(x, y))*({c()} + {c()}*max(x, y))^{c()}",
    )


def test_no_generated_formula_that_holds_has_a_negative_form():
    draw, count = random.Random(0), 0
    for _ in range(60):
        domain, points = draw.choice(SAMPLED)
        kernel = Kernel(generated(draw), domain=domain)
        if check("psd(K)", kernel):
            count += 1
            gram = np.array(sympy.Matrix(kernel.gram(points)).evalf(), dtype=float)
            assert np.allclose(gram, gram.T), kernel
            assert np.linalg.eigvalsh(gram)[0] >= -1e-9 * abs(gram).max(), kernel
    assert count >= 10
