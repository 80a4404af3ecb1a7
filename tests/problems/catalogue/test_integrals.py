"""The catalogue states Gaussian integrals by their closed forms. Here the integrals are done by quadrature."""

from fractions import Fraction

import mpmath
import pytest

from symkernel import Problem, theorems
from symkernel.language.parser import parse
from symkernel.language.unparser import unparse

fp = mpmath.fp
# Each has its kernel, and features whose weights have the prior N(0, I).
MODELS = {
    "one weight": ({"kernel": "x*y", "points": [1, -2, 1], "outcomes": [1, -1, 2], "ridge": 2}, lambda x: [x]),
    "scaled prior": ({"kernel": "4*x*y", "points": [1], "outcomes": [-2], "ridge": 3}, lambda x: [2 * x]),
    "singular": ({"kernel": "1 + x*y", "points": [0, 1, -1], "outcomes": [1, 2, -1], "ridge": 3}, lambda x: [1, x]),
    "regular": ({"kernel": "1 + x*y/4", "points": [0, 2], "outcomes": [1, -1], "ridge": 2}, lambda x: [1, x / 2]),
}


def normal(value, mean, variance):
    return fp.exp(-((value - mean) ** 2) / (2 * variance)) / fp.sqrt(2 * fp.pi * variance)


def mixed(model, outcomes):
    """The likelihood of the first outcomes under each linear expert, integrated over the prior."""
    keys, features = MODELS[model]
    rows = list(map(features, keys["points"]))

    def integrand(*weights):
        density = 1.0
        for weight in weights:
            density *= normal(weight, 0, 1)
        for row, outcome in zip(rows, outcomes):
            density *= normal(outcome, sum(w * x for w, x in zip(weights, row)), keys["ridge"])
        return density

    return fp.quad(integrand, *[[-8, 0, 8]] * len(rows[0]), maxdegree=4)


def value(model, name, text):
    """An expression in the theorem's own macros, as a float."""
    let = {macro: str(body) for macro, body in theorems[name].let.items()}
    return float(Fraction(Problem(**MODELS[model][0], let=let).show(text).decimal))


@pytest.mark.parametrize("model", MODELS)
def test_the_three_densities_are_the_integral(model):
    integral = mixed(model, MODELS[model][0]["outcomes"])
    for route in ("chain", "marginal", "direct"):
        density = value(model, "three_densities", f"exp(-{route}_E/2) / sqrt((2*pi)^T * {route}_V)")
        assert density == pytest.approx(integral, rel=1e-8)


@pytest.mark.parametrize("model", MODELS)
def test_the_log_loss_of_the_mixture_is_minus_the_log_of_the_mixed_likelihood(model):
    integral = mixed(model, MODELS[model][0]["outcomes"])
    for side in parse(str(theorems.bayesian_mixture.statement)).children[-1].children:  # Each is twice the log loss.
        assert value(model, "bayesian_mixture", unparse(side)) / 2 == pytest.approx(-fp.log(integral), rel=1e-8)


@pytest.mark.parametrize("model", MODELS)
def test_the_mixture_predicts_a_gaussian_about_gamma(model):
    keys = MODELS[model][0]
    run, past = Problem(**keys), keys["outcomes"][:-1]
    mean, variance, evidence = float(run.value("gamma[T]")), float(run.value("d[T] + a")), mixed(model, past)
    for outcome in (-1, 0.5, 3):
        assert mixed(model, [*past, outcome]) / evidence == pytest.approx(normal(outcome, mean, variance), rel=1e-8)
