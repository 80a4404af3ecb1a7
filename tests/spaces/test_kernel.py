"""Whether a formula is a kernel, and the witness when it is not."""

import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

from symkernel import Kernel, check
from tests import reference
from tests.conversions import fractions
from tests.reference import X, Y
from tests.strategies import data, kernels, symmetric_matrices


@given(st.integers(1, 4).flatmap(symmetric_matrices))
def test_a_polynomial_is_a_kernel_exactly_when_its_coefficients_are_semidefinite(rows):
    formula = sympy.Add(*(c * X**i * Y**j for i, row in enumerate(rows) for j, c in enumerate(row)))
    verdict = check("psd(K)", Kernel(formula))
    assert verdict.status == ("holds" if reference.is_semidefinite(rows) else "refuted")
    if not verdict:
        points, vector = fractions(verdict.evidence["points"]), fractions(verdict.evidence["vector"])
        form = sum(v * w * formula.subs({X: p, Y: q}) for v, p in zip(vector, points) for w, q in zip(vector, points))
        assert form == reference.fraction(verdict.evidence["form"]) < 0
        assert check(verdict.witness).status == "refuted"


@given(kernels, data(range(1, 5)))
def test_gram_matrices(kernel, sample):
    assert Kernel(kernel.text).gram(sample[0]).tolist() == reference.gram(kernel, sample[0])


@pytest.mark.parametrize(
    "formula",
    ["0", "(1 + dot(x, y))^3", "sin(x)*sin(y)", "(x - 1)*(y - 1)", "(x + y)^2 - x^2 - y^2", "x1*y1 + sqrt(2)*x2*y2"],
)
def test_kernels(formula):
    assert check("psd(K)", Kernel(formula)).status == "holds"


@pytest.mark.parametrize(
    "formula",
    [
        "-1",
        "x",
        "x*y^2",
        "x + y",
        "(x*y - 1)^2",
        "-x*y",
        "x*(-y)",
        "x*y/(-2)",
        "1 + x*y - x^2*y^2/1000000",
        "x1*y2 + x2*y1",
        "min(x, y)",
        "abs(x - y)",
        "exp((x - y)^2)",
        "sin(x)*cos(y)",
        "1/(1 + x^2*y^2)",
        "1 + dist2(x, y)",
    ],
)
def test_formulas_that_are_not_kernels(formula):
    verdict = check("psd(K)", Kernel(formula))
    assert verdict.status == "refuted"
    assert check(verdict.witness).status == "refuted"


@pytest.mark.parametrize("formula", ["1/x*(1/y)", "sqrt(x)*sqrt(y)", "log(x)*log(y)"])
def test_a_formula_that_is_undefined_on_part_of_its_domain_is_no_kernel_there(formula):
    assert check("psd(K)", Kernel(formula)).status != "holds"
    assert check("psd(K)", Kernel(formula, domain="x > 0")).status == "holds"


def test_a_parameter_decides():
    assert check("psd(K)", Kernel("(c + x*y)^2", assume="c >= 0")).status == "holds"
    assert check("psd(K)", Kernel("1 + c*(x + y) + x*y", assume="-1 <= c <= 1")).status == "holds"
    verdict = check("psd(K)", Kernel("1 + c*(x + y) + x*y", assume="-1 <= c <= 1.001"))
    assert reference.fraction(verdict.witness["values"]["c"]) > 1


def test_a_witness_stays_inside_the_domain():
    verdict = check("psd(K)", Kernel("x*y - 1", domain="100 < x < 101"))
    assert all(100 < point < 101 for point in fractions(verdict.evidence["points"]))
    assert check("psd(K)", Kernel("min(x, y)", domain="x >= 0")).status != "refuted"
    assert check("psd(K)", Kernel("x*y - 1", domain="x == 2")).status != "refuted"


def test_a_semidefinite_gram_matrix_does_not_make_a_kernel():
    problem = Kernel("x*y - 1").on([2])
    assert [check(claim, problem).status for claim in ("psd(G)", "psd(K)")] == ["holds", "refuted"]
