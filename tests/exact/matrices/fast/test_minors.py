"""The minors that are found in feature space against determinants of the Gram matrix, one by one."""

from math import prod
from random import Random

import pytest
from flint import fmpq, fmpq_mat
from hypothesis import given, settings
from hypothesis import strategies as st

from symkernel import Ridge
from symkernel.exact.matrices.fast.minors import minor_bound, updated_minors
from symkernel.exact.matrices.fast.residues import primes
from symkernel.exact.matrices.fast.units import in_units
from symkernel.exact.matrices.matrix import rational_matrix
from symkernel.spaces import online


def one_by_one(phi, sigma, outcomes, ridges):
    rows = (phi * sigma * phi.transpose()).tolist()
    for t, row in enumerate(rows):
        row[t] += ridges[t]
    sizes = range(1, len(rows) + 1)
    minors = [fmpq_mat([row[:t] for row in rows[:t]]).det() for t in sizes]
    return minors, [fmpq_mat([[*row[: t - 1], y] for row, y in zip(rows[:t], outcomes)]).det() for t in sizes]


def assert_agree(phi, sigma, outcomes, ridges=None):
    """Gives the largest output, as a share of the bound."""
    units = in_units(rational_matrix(phi), rational_matrix(sigma))
    ridges = ridges or [1] * len(outcomes)
    found = updated_minors(units, outcomes, ridges)
    assert [[fmpq(value, units.lead) for value in side] for side in found] == list(
        one_by_one(phi, sigma, outcomes, ridges)
    )
    share = fmpq(max(abs(value) for side in found for value in side), minor_bound(units, outcomes, ridges))
    assert share <= 1
    return share


def decimals(draw, height, width):
    places = [draw.randrange(4) for _ in range(width)]
    return fmpq_mat([[fmpq(draw.randint(-999, 999), 10**k) for k in places] for _ in range(height)])


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.integers(0, 10**6), st.sampled_from([2, 7, 16, 17, 32, 33, 40]), st.integers(1, 6), st.booleans())
def test_random_decimals(seed, steps, size, is_diagonal):
    draw = Random(seed)
    root = decimals(draw, size, draw.randint(1, size))
    sigma = root * root.transpose()
    if is_diagonal:
        sigma = fmpq_mat([[sigma[i, i] * (i == j) * draw.randrange(3) for j in range(size)] for i in range(size)])
    outcomes, highest = [draw.randint(-(2**70), 2**70) for _ in range(steps)], draw.choice([1, 9, 2**60])
    assert_agree(decimals(draw, steps, size), sigma, outcomes, [draw.randint(1, highest) for _ in range(steps)])


def test_the_bound_is_nearly_reached():
    """The features are orthogonal, and the only outcome comes at a last step with no variance."""
    phi = fmpq_mat([[2**40, 0], [0, 3**30], [0, 0]])
    assert assert_agree(phi, fmpq_mat([[1, 0], [0, fmpq(1, 7)]]), [0, 0, -(10**30)]) > fmpq(999_999, 10**6)


def test_features_and_outcomes_that_are_all_zero():
    assert_agree(fmpq_mat(5, 2), fmpq_mat([[1, 0], [0, 1]]), [0] * 5)


@pytest.mark.parametrize("bits", [23, 24])
def test_a_prime_that_divides_a_denominator_or_a_minor_is_passed_over(bits):
    first, second, third = primes(bits, 3)
    phi = fmpq_mat([[1, 0], [1, 1], [2, 5], [3, 1]])
    assert_agree(phi, fmpq_mat([[second - 1, 0], [0, fmpq(5, prod([first, third]))]]), [1, 2, 3, 4])


@pytest.mark.parametrize("kernel", ["(1 + dot(x, y))^2", "(dot(x, y) + (1 + x1)*(1 + y1))^2", "1 - dot(x, y)/10^9"])
@pytest.mark.parametrize(
    "ridge", ["3/10", 0, [f"{2 + 2 * (t % 3)}/5" for t in range(40)]], ids=["number", "zero", "column"]
)
def test_the_steps_of_a_problem_are_the_same_by_either_route(kernel, ridge, monkeypatch):
    points = [list(map(str, row)) for row in decimals(Random(0), 40, 2).tolist()]

    def steps(threshold):
        monkeypatch.setattr(online, "_NUMBERS_BY_PRIMES_FROM", threshold)
        return Ridge(kernel, points, [f"{t % 7}/4" for t in range(40)], ridge=ridge).value("[gamma[:], d[:]]")

    assert steps(0) == steps(10**18)
