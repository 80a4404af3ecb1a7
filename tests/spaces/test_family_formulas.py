"""The named kernels against scikit-learn, SciPy and printed tables, and their names beside a user's own."""

import numpy as np
import pytest
import sympy
from scipy import integrate, stats
from sklearn.gaussian_process.kernels import WhiteKernel
from sklearn.metrics import pairwise

from symkernel import Claim, Kernel, Problem, check, kernels, oracle
from symkernel.spaces.family_formulas import FAMILIES

HISTOGRAMS = np.array([[0, 0.5, 0.5], [0, 0.25, 0.75], [1, 0, 0], [0, 0, 0], [0.125, 2, 0]])


def test_chi2_takes_empty_bins_as_scikit_learn_does():
    theirs = pairwise.chi2_kernel(HISTOGRAMS, gamma=0.3)
    assert oracle.audit_gram(kernels.chi2(gamma=0.3, input_dim=3), HISTOGRAMS, theirs).worst >= 12


def test_the_additive_kernel_differs_from_scikit_learns_by_the_sums():
    sums, theirs = HISTOGRAMS.sum(axis=1), pairwise.additive_chi2_kernel(HISTOGRAMS)
    ours = np.array(kernels.additive_chi2(input_dim=3).gram(HISTOGRAMS), dtype=float)
    assert np.allclose(2 * ours - sums - sums[:, None], theirs) and np.linalg.eigvalsh(theirs)[0] < -1


def test_white_noise_is_by_point():
    assert np.array_equal(
        np.array(kernels.white(noise_level=2).gram(HISTOGRAMS), dtype=float), WhiteKernel(2)(HISTOGRAMS)
    )
    assert kernels.white().gram([3, 3]) == sympy.ones(2, 2)


@pytest.mark.parametrize("order", range(3))
@pytest.mark.parametrize("other", [(2, 1), (-1, 3), (3, 0), (-2, 0), (0, 0)])
def test_arc_cosine_is_the_mean_of_a_random_layer(order, other):
    def product(angle):
        first, second = np.cos(angle), other[0] * np.cos(angle) + other[1] * np.sin(angle)
        return (first * second) ** order if first > 0 and second > 0 else 0

    edge = (np.arctan2(other[1], other[0])) % np.pi - np.pi / 2
    mean = integrate.quad(product, -np.pi / 2, np.pi / 2, points=[edge])[0] / (2 * np.pi)
    assert float(kernels.arc_cosine(order=order)([1, 0], list(other))) == pytest.approx(
        2 * mean * stats.chi(2).moment(2 * order), abs=1e-9
    )


@pytest.mark.parametrize(
    ("dimension", "smoothness", "profile"),
    [
        (1, 0, lambda r: 1 - r),
        (1, 2, lambda r: (1 - r) ** 5 * (8 * r**2 + 5 * r + 1)),
        (2, 1, lambda r: (1 - r) ** 4 * (4 * r + 1)),
        (3, 3, lambda r: (1 - r) ** 8 * (32 * r**3 + 25 * r**2 + 8 * r + 1)),
        (5, 2, lambda r: (1 - r) ** 7 * (16 * r**2 + 7 * r + 1)),
    ],
)
def test_wendland_functions(dimension, smoothness, profile):
    kernel = kernels.wendland(dimension=dimension, smoothness=smoothness, input_dim=1, length_scale=7)
    assert [kernel(1, 1 + k) for k in range(9)] == [profile(sympy.Rational(min(k, 7), 7)) for k in range(9)]


def test_fractional_brownian_motion_includes_the_ordinary_one():
    assert kernels.fractional_brownian().gram([0, 1, 3]) == kernels.brownian().gram([0, 1, 3])


def test_a_domain_follows_the_inputs_that_are_named():
    assert Kernel("chi2([x1, x3], [y1, y3], input_dim=2)").keys()["domain"] == "x1 >= 0 and x3 >= 0"


@pytest.mark.parametrize("name", [name for name, family in FAMILIES.items() if not family.stands_alone])
def test_a_newer_name_without_a_bracket_is_a_symbol(name):
    for label in (name, name.title()):
        symbol = sympy.Symbol(label)
        assert (
            Kernel(f"{label}*x*y")(1, 2) == Kernel(symbol * sympy.Symbol("x") * sympy.Symbol("y"))(1, 2) == 2 * symbol
        )
        problem = Problem(kernel=f"{label} + x*y", points=[1], values={label: 3})
        assert check(f"G[1, 1] == {label} + 1 and kernel({label}*x*y)(1, 1) == 3", problem)
    assert check(Claim(f"kernel({name}(x)*{name}(y))(1, 2) == 4", let={f"{name}(u)": "u^2"}), Kernel("x*y"))
    assert check("psd(K)", Kernel(f"{name}^2 * {name}()"))


def test_only_the_first_names_stand_alone():
    assert sum(family.stands_alone for family in FAMILIES.values()) == 10
