"""The recurrences modulo primes against the same in integers."""

import random
from math import prod

import pytest
from flint import fmpq_poly, fmpz_mat

from symkernel.exact.matrices.fast import modular, sequential
from symkernel.exact.matrices.fast.minors import leading_minors
from symkernel.exact.matrices.fast.residues import primes
from symkernel.exact.matrices.fast.units import in_units
from symkernel.exact.matrices.matrix import RationalMatrix


def random_matrix(height, width, bits, seed=0):
    draw = random.Random(f"{height} {width} {bits} {seed}")
    return fmpz_mat(height, width, [draw.randint(-(2**bits), 2**bits) for _ in range(height * width)])


def from_function(size, entry):
    return fmpz_mat([[entry(i, j) for j in range(size)] for i in range(size)])


def indefinite(size, bits):
    half = random_matrix(size, size, bits)
    return half + half.transpose()


def of_rank_two(size):
    factor = random_matrix(size, 2, 20)
    return factor * factor.transpose()


def shape(size):
    """Symmetric matrices that are hard in different ways."""
    return {
        "small": indefinite(size, 2),
        "wide": indefinite(size, 50),
        "huge": indefinite(size, 130),
        "singular": of_rank_two(size),
        "zero": fmpz_mat(size, size),
        "constant": from_function(size, lambda i, j: -(2**40)),
        "diagonal": from_function(size, lambda i, j: (i == j) * (2**31 - 1)),
        "graded": from_function(size, lambda i, j: (-7) ** (i + j) + (i == j)),
    }


def minors_one_by_one(symmetric, right):
    rows, sizes = symmetric.tolist(), range(1, symmetric.nrows() + 1)
    return (
        [fmpz_mat([row[:t] for row in rows[:t]]).det() for t in sizes],
        [fmpz_mat([[*rows[i][: t - 1], right[i, 0]] for i in range(t)]).det() for t in sizes],
    )


def assert_routes_agree(name, *integers):
    expected = getattr(sequential, name)(*map(RationalMatrix, integers))
    assert list(getattr(modular, name)(*integers)) == [[fmpq_poly(c[::-1]) for c in side] for side in expected]


def assert_updates_agree(features, sigma, outcomes, denominator=1):
    phi, weighted = RationalMatrix(features, denominator), RationalMatrix(features * sigma, denominator)
    expected = sequential.updated_polynomials(phi, weighted, RationalMatrix(outcomes))
    found = modular.updated_polynomials(in_units(phi, RationalMatrix(sigma)), outcomes)
    assert [side.items() for side in found] == [[fmpq_poly(c[::-1]) for c in side] for side in expected]


@pytest.mark.parametrize("size", range(1, 35))
def test_bordered_polynomials_at_every_size(size):
    assert_routes_agree("bordered_polynomials", indefinite(size, 9), random_matrix(size, 1, 9))


@pytest.mark.parametrize("kind", shape(1))
@pytest.mark.parametrize(("size", "outcome_bits"), [(3, 0), (12, 300), (24, 4)])
def test_bordered_polynomials_of_hard_matrices(kind, size, outcome_bits):
    assert_routes_agree("bordered_polynomials", shape(size)[kind], random_matrix(size, 1, outcome_bits))


def test_bordered_polynomials_where_hadamards_bound_is_reached():
    hadamard = from_function(32, lambda i, j: (-1) ** (i & j).bit_count() * 2**30)
    assert_routes_agree("bordered_polynomials", hadamard, fmpz_mat([[2**30]] * 32))


@pytest.mark.parametrize(("steps", "rank"), [(1, 1), (2, 3), (9, 1), (30, 7), (61, 10), (300, 2)])
@pytest.mark.parametrize("bits", [0, 12, 52, 150])
def test_updated_polynomials(steps, rank, bits):
    features = random_matrix(steps, rank, bits)
    root = indefinite(rank, 8)
    assert_updates_agree(features, root * root.transpose(), random_matrix(steps, 1, bits))


@pytest.mark.parametrize(
    "feature",
    [lambda t: [1, t, t**7], lambda t: [t, 0, -t], lambda t: [0, 0, 0], lambda t: [2**40] * 3],
    ids=["graded", "dependent", "zero", "constant"],
)
@pytest.mark.parametrize("outcome", [0, -(2**70)])
def test_updated_polynomials_of_hard_features(feature, outcome):
    features = fmpz_mat([feature(t) for t in range(40)])
    assert_updates_agree(
        features, from_function(features.ncols(), lambda i, j: int(i == j)), fmpz_mat([[outcome]] * 40)
    )


@pytest.mark.parametrize("size", [1, 2, 15, 16, 17, 24, 25, 31, 32, 33, 49])
def test_leading_minors_around_the_size_of_a_panel(size):
    system = indefinite(size, 20), random_matrix(size, 1, 70)
    assert leading_minors(*system) == minors_one_by_one(*system)


@pytest.mark.parametrize("kind", shape(1))
def test_leading_minors_of_hard_matrices(kind):
    system = shape(25)[kind], random_matrix(25, 1, 3)
    expected = minors_one_by_one(*system)
    assert leading_minors(*system) == (expected if all(expected[0][:-1]) else None)


def test_the_last_minor_may_vanish():
    factor = random_matrix(26, 25, 5)
    system = factor * factor.transpose(), random_matrix(26, 1, 3)
    found = leading_minors(*system)
    assert found == minors_one_by_one(*system)
    assert found[0][-1] == 0


@pytest.mark.parametrize("count", [1, 2, 5, 40])
@pytest.mark.parametrize("place", [0, 17])
def test_primes_that_divide_a_minor_are_passed_over(count, place):
    symmetric, right = indefinite(26, 10), random_matrix(26, 1, 10)
    for i in range(place):
        symmetric[i, place] = symmetric[place, i] = 0
    symmetric[place, place] = prod(primes(23, count))
    assert leading_minors(symmetric, right) == minors_one_by_one(symmetric, right)


@pytest.mark.parametrize("denominator", [1000, 3**40, primes(25, 3)[0] * primes(25, 3)[2]])
def test_updated_polynomials_of_features_in_different_units(denominator):
    """The last denominator has primes in it that would otherwise be used."""
    units = from_function(3, lambda i, j: (i == j) * [denominator, 10, 1][i])
    root = indefinite(3, 4)
    assert_updates_agree(random_matrix(20, 3, 9) * units, root * root, random_matrix(20, 1, 9), denominator)


@pytest.mark.parametrize("bits", range(20, 50))
def test_updated_polynomials_where_a_numerator_is_near_its_bound(bits):
    """With one feature the last numerator is `f * f * y`, which is about half of its bound."""
    assert_updates_agree(fmpz_mat([[2**10], [2**10 + 1]]), fmpz_mat([[1]]), fmpz_mat([[2**bits - 1], [0]]))
