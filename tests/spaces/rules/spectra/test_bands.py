"""Negative bands, where the spectrum is known."""

import pytest

from symkernel import Kernel
from symkernel.spaces.domain import Domain
from symkernel.spaces.rules.shapes import KernelDomain
from symkernel.spaces.rules.spectra.bands import negative_band


def band(formula, dimension=1):
    term = Kernel(formula, input_dim=dimension)._source
    return negative_band(term, KernelDomain(Domain(None, dimension), any_dimension=False))


@pytest.mark.parametrize(
    ("formula", "dimension", "low", "high"),
    [
        ("7/5*rbf(gamma=2) - rbf(gamma=1)", 1, 0, 0.28),
        ("(1 + (x - y)^2)*exp(-(x - y)^2/2)", 1, 1.9, 2.1),
        ("(1 + (5*x - 5*y)^2)*exp(-(5*x - 5*y)^2/2)", 1, 9.5, 10.5),
        ("(2 - dist2(x, y))*exp(-dist2(x, y)/2)", 3, 0, 1),
        ("cos(x - y) - cos(3*x - 3*y)/100", 1, 3, 3),
        ("exp(-abs(x - y)) - exp(-(x - y)^2)*cos(40*(x - y))/100", 1, 39, 41),
    ],
)
def test_the_band_lies_where_the_spectrum_is_lowest(formula, dimension, low, high):
    found = band(formula, dimension)
    assert low <= float(found.frequency) <= high
    assert found.width > 0
    assert found.dimension == dimension


@pytest.mark.parametrize(
    "formula", ["sqrt(2)*rbf(gamma=2) - rbf(gamma=1)", "tanh(x*y)", "c*rbf", "(1 + (x^2 - y^2)^2)*exp(-(x^2 - y^2)^2)"]
)
def test_there_is_no_band_without_a_negative_spectrum_in_the_inputs(formula):
    assert band(formula) is None
