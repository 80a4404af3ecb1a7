"""Power series in a kernel, each with a neighbour just past a side condition."""

import random

import pytest
from flint import arb_series

from symkernel import Kernel, check
from symkernel.exact.deciding.signs import NumericCase
from symkernel.language.definitions import formula as term_of
from symkernel.spaces.domain import Domain
from symkernel.spaces.rules.closure import construction
from symkernel.spaces.rules.shapes import KernelDomain

COSINE = "(dot(x, y)/sqrt(dot(x, x)*dot(y, y)))"
LENGTHS = "sqrt(dot(x, x)*dot(y, y))"
BALL, PUNCTURED, OPEN, CLOSED = "dot(x, x) < 1", "dot(x, x) > 0", "-1 < x < 1", "-1 <= x <= 1"


def is_proved(formula, domain=None, **keys):
    text = formula.replace("C", COSINE).replace("L", LENGTHS)
    return bool(check("psd(K)", Kernel(text, domain=domain, **keys)))


@pytest.mark.parametrize(
    ("formula", "neighbour", "domain"),
    [
        ("(exp(x*y) + exp(-x*y))/2", "exp(x*y) + 1.01*exp(-x*y)", None),
        ("cosh(dot(x, y)) - 1", "cosh(dot(x, y)) - 1.01", None),
        ("sinh(1 + x*y)", "sinh(x*y - 1/100)", None),
        ("exp(x*y) - 1 - x*y", "exp(x*y) - 1 - 1.01*x*y", None),
        ("exp(2*x*y) - exp(x*y)", "3*exp(x*y) - exp(1.01*x*y)", None),
        ("cosh(cos(x - y)) + exp(-abs(x - y))", "cosh(cos(x - y)) - 2*exp(-abs(x - y))", None),
        ("1 - sqrt(1 - x*y)", "1 - (1 - x*y)^1.01", CLOSED),
        ("log((1 + x*y)/(1 - x*y))", "log(1 + x*y)", OPEN),
        ("(2 - x*y)/(1 - x*y)^2", "(2 - 2.01*x*y)/(1 - x*y)^2", OPEN),
        ("cosh(asin(x*y))", "cos(asin(x*y))", CLOSED),
        ("asin(x*y/sqrt((1 + x^2)*(1 + y^2)))", "asin(1.01*x*y/sqrt((1 + x^2)*(1 + y^2)))", None),
        ("asin(2*dot(x, y)/sqrt((1 + 2*dot(x, x))*(1 + 2*dot(y, y))))", "asin(dot(x, y)/(1 + dot(x, x)))", None),
        ("1 - acos(C)/pi", "0.49 - acos(C)/pi", PUNCTURED),
        ("L*(sqrt(1 - C^2) + (pi - acos(C))*C)", "L*(1.01*sqrt(1 - C^2) + (pi - acos(C))*C)*x1", PUNCTURED),
        ("sin(acos(C)) + (pi - acos(C))*cos(acos(C))", "3*sin(acos(C)) + (pi - acos(C))*cos(acos(C))", PUNCTURED),
        (
            "sqrt(L^2 - dot(x, y)^2) + (pi - acos(C))*dot(x, y)",
            "sqrt(L^2 - dot(x, y)^2) + acos(C)*dot(x, y)",
            PUNCTURED,
        ),
        ("3*C*sqrt(1 - C^2) + (pi - acos(C))*(1 + 2*C^2)", "9*C*sqrt(1 - C^2) + (pi - acos(C))*(1 + 2*C^2)", PUNCTURED),
        ("dot(x, y)/(dist2(x, y) + dot(x, y))", "dot(x, y)/(dist2(x, y) - dot(x, y)/100)", PUNCTURED),
    ],
)
def test_a_series_and_its_false_neighbour(formula, neighbour, domain):
    assert is_proved(formula, domain)
    assert not is_proved(neighbour, domain)


@pytest.mark.parametrize(
    ("formula", "enough", "too_much"),
    [
        ("C", PUNCTURED, "dot(x, x) >= 0"),
        ("C", "x1 > 0", "x1 >= 0"),
        ("dot(x, y)/(dot(x, x) + dot(y, y) - dot(x, y))", PUNCTURED, None),
        ("1/sqrt(1 - dot(x, y))", BALL, "dot(x, x) <= 1"),
        ("1/sqrt(1 - dot(x, y))", BALL, "-1 < x1 < 1"),
        ("-log(1 - dot(x, y)/4)", "dot(x, x) < 4", "dot(x, x) <= 4"),
        ("asin(dot(x, y))", "dot(x, x) <= 1", "dot(x, x) <= 1.01"),
        ("cos(acos(x*y))", CLOSED, "-1 <= x <= 1.01"),
        ("1 - sqrt(1 - x*y)", CLOSED, "-1.01 <= x <= 1"),
        ("(1 + x*y)/(1 - x*y)", OPEN, "-1 <= x < 1"),
        ("(1 - x^2*y^2)/(1 - x*y) + asin(x*y)", OPEN, CLOSED),
    ],
)
def test_the_edge_of_the_domain(formula, enough, too_much):
    assert is_proved(formula, enough)
    assert not is_proved(formula, too_much)


@pytest.mark.parametrize(
    ("formula", "domain", "enough", "too_little"),
    [
        ("1 - (1 - x*y)^p", CLOSED, "0 < p < 1", "0 < p < 1.01"),
        ("(1 - dot(x, y))^(-p)", BALL, "p > 0", "p > -1/100"),
        ("sinh(c*x*y)", None, "c >= 0", "c >= -1/100"),
        ("asin(c*x*y)", CLOSED, "0 <= c <= 1", "0 <= c <= 1.01"),
    ],
)
def test_each_value_of_a_symbol_counts(formula, domain, enough, too_little):
    assert is_proved(formula, domain, assume=enough)
    assert not is_proved(formula, domain, assume=too_little)


def test_no_proved_series_has_a_negative_coefficient(formulas=120):
    """On an interval around 0, f(x*y) is a kernel only if no Taylor coefficient of f is negative."""
    u, draw, proved = arb_series([0, 1], prec=10), random.Random(1), 0
    known = {"1": u**0, "U": u, "(1 + U)": 1 + u, "(1 - U)": 1 - u, "1/(1 - U)": 1 / (1 - u), "1/(1 + U)": 1 / (1 + u)}
    known |= {"exp(U)": u.exp(), "exp(-U)": (-u).exp(), "cosh(2*U)": ((2 * u).exp() + (-2 * u).exp()) / 2}
    known |= {"asin(U)": u.asin(), "acos(U)": u.acos(), "log(1 - U)": (1 - u).log(), "log(1 + U)": (1 + u).log()}
    known |= {
        "sqrt(1 - U)": (1 - u).sqrt(),
        "sqrt(1 - U^2)": (1 - u * u).sqrt(),
        "(1 - U)^(-3/2)": (1 - u).rsqrt() ** 3,
    }
    atoms, weights = list(known), [-1, 1, 1, 2, 3]
    for _ in range(formulas):
        terms = [(draw.choice(weights), draw.choice(atoms), draw.choice([*atoms, *"1" * 16])) for _ in range(2)]
        text = " + ".join(f"({c})*{f}*{g}" for c, f, g in terms)
        with NumericCase():
            reason = construction(term_of(text.replace("U", "(x*y)")), KernelDomain(Domain(term_of(OPEN), 1), False))
        if reason:
            assert not any(own < 0 for own in sum(c * known[f] * known[g] for c, f, g in terms).coeffs()), text
            proved += 1
    assert proved > formulas / 10
