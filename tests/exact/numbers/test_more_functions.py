"""The inverse trigonometric, hyperbolic and whole-number functions, against SymPy."""

import pytest
import sympy
from flint import fmpq

from symkernel import Claim, Kernel, check
from symkernel.exact.deciding.signs import NumericCase
from symkernel.exact.numbers.functions import SCALAR_FUNCTIONS

NAMES = ["asin", "acos", "atan", "sinh", "cosh", "erf"]


def status(claim, assume=()):
    return check(Claim(claim, assume=assume), Kernel("1")).status


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("text", ["-1", "-1/2", "-1/3", "0", "2/7", "1/2", "1"])
def test_values(name, text):
    with NumericCase(128):
        value = SCALAR_FUNCTIONS[name].compute(fmpq(text))
    assert float(value) == pytest.approx(float(getattr(sympy, name)(sympy.Rational(text))))


@pytest.mark.parametrize(
    "entry", [e for e in SCALAR_FUNCTIONS.values() if e.derivative and e.sympy], ids=lambda e: e.name
)
def test_derivatives(entry):
    v = sympy.Symbol("v")
    assert sympy.simplify(getattr(sympy, entry.sympy)(v).diff(v) - sympy.sympify(entry.derivative)) == 0


@pytest.mark.parametrize("name", NAMES)
def test_axioms(name):
    entry = SCALAR_FUNCTIONS[name]
    for u in ["-1", "-9/10", "-1/100", "0", "1/100", "1/2", "1", *([] if entry.domain else ["-30", "3", "30"])]:
        assert status(" and ".join(f"({text.replace('u', f'({u})')})" for text in entry.axioms.statements)) == "holds"


@pytest.mark.parametrize(
    ("left", "right"),
    [
        ("acos(0)", "pi/2"),
        ("acos(sqrt(2)/2)", "pi/4"),
        ("acos(-1/sqrt(2))", "3*pi/4"),
        ("acos(2/(sqrt(2)*sqrt(2)))", "0"),
        ("asin(-sqrt(3)/2)", "-pi/3"),
        ("atan(1/sqrt(3))", "pi/6"),
        ("asin(1/3) + acos(1/3)", "pi/2"),
        ("sin(acos(3/5))", "4/5"),
        ("cos(acos(-1/3))", "-1/3"),
        ("sin(acos(-3/5))", "4/5"),
        ("cosh(1)^2 - sinh(1)^2", "1"),
        ("erf(1) + erf(-1)", "0"),
        ("gcd(-12, 18)", "6"),
        ("lcm(4, 6) + lcm(0, 0) + gcd(0, 0)", "12"),
        ("gcd(sqrt(2)*sqrt(8), 6)", "2"),
    ],
)
def test_exact_values(left, right):
    assert status(f"{left} == {right}") == "holds"
    assert status(f"{left} == {right} + 1/10^30") == "refuted"


@pytest.mark.parametrize("term", ["asin(2)", "acos(-sqrt(2))", "gcd(1/2, 1)", "lcm(1, pi)"])
def test_domains(term):
    assert status(f"{term} >= 0") == "inapplicable"


def test_integer():
    assert status("integer(-3) and integer(sqrt(2)^2) and not integer(1/2) and not integer(pi)") == "holds"
    assert status("integer(sqrt(2))") == "refuted"
    assert status("integer(c)", "c > 0") == "undecided"
    assert status("c >= 1", "c > 0 and integer(c)") == "undecided"
    assert status("gcd(c, 1) == 1", "c > 0") == "undecided"
    assert status("in_domain(2)") == "holds"
    assert check("in_domain(2) and not in_domain(3/2)", Kernel("gcd(x, y)", domain="x >= 1 and integer(x)"))
