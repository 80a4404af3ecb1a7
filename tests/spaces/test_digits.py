"""Certified digits and enclosures against mpmath at 200 digits, where floats have none right."""

import random
from fractions import Fraction

import pytest
from flint import arb, arb_mat, ctx, fmpq, fmpq_mat
from mpmath import mp

from symkernel import Ridge, kernels
from symkernel.exact.matrices.fast.refinement import Refiner
from symkernel.exact.matrices.matrix import BallMatrix
from tests.spaces.named import NAMED, assert_certified, each_kernel, text


def assert_posterior(named, points, outcomes, ridge, new, digits=30):
    run = Ridge(named.kernel, points, outcomes, ridge)
    expressions = f"fit({text(new)})", f"variance({text(new)})", "objective"
    for expression, true in zip(expressions, named.posterior(points, outcomes, ridge, new)):
        if true:
            assert_certified(run, expression, true, digits)


@each_kernel
def test_crowded_points_and_a_tiny_ridge(named):
    *points, new = named.points(9, unit=10**4)
    assert_posterior(named, points, [1, -2, 3, 0, 5, -1, 2, 4], Fraction(1, 10**40), new)


@pytest.mark.parametrize("seed", range(48))
def test_random_problems(seed):
    draw, named = random.Random(seed), NAMED[seed % len(NAMED)]
    *points, new = named.points(draw.randint(2, 8), seed, draw.choice([3, 7, 100, 10**5]))
    points += draw.choices(points, k=draw.randint(0, 2))
    outcomes = [Fraction(draw.randint(1, 99), draw.choice([-7, 1, 10])) for _ in points]
    ridge = Fraction(10) ** draw.choice([3, 0, -3, -12, -50])
    assert_posterior(named, points, outcomes, ridge, new, draw.choice([1, 2, 15, 40]))


@pytest.mark.parametrize("exponent", [1, 10, 13, 16, 40])
def test_a_system_large_enough_to_be_refined_from_floats(exponent):
    named = NAMED[2]
    *points, new = named.points(41, unit=50)
    points += points[:2]
    assert_posterior(named, points, [t % 5 - 1 for t in range(42)], Fraction(1, 10**exponent), new)


def test_an_interpolant_is_exact_at_its_own_points():
    run = Ridge(kernels.rbf(), [*range(15), 1], [*range(15), 2], 0)
    assert [run.predict(0), run.predict(1), run.variance(1)] == [0, Fraction(3, 2), 0]


def test_interpolation_on_crowded_points():
    named = NAMED[2]
    *points, new = named.points(16, unit=100)
    assert_posterior(named, points, [t % 3 for t in range(15)], 0, new)


@pytest.mark.filterwarnings("error")
def test_entries_beyond_the_range_of_floats():
    points, outcomes = list(range(42)), [1] * 42
    scaled = Ridge("10^400 * rbf", points, outcomes, "10^400")
    assert scaled.predict("1/2") == Ridge(kernels.rbf(), points, outcomes, 1).predict("1/2")


@pytest.mark.parametrize("seed", range(40))
def test_a_refined_solution_encloses_the_exact_one(seed):
    """The matrix is singular, so that the bound by the shift is tight, and its balls are off centre."""
    draw = random.Random(seed)
    size, shift = draw.randint(2, 9), fmpq(1, 10 ** draw.randint(0, 9))

    def table(width):
        return fmpq_mat(size, width, [fmpq(draw.randint(-9, 9), draw.choice([3, 7])) for _ in range(size * width)])

    def blurred(matrix):
        balls = [arb(entry) + arb(draw.choice([-1, 1]), 1) * arb(2) ** (10 - ctx.prec) for entry in matrix.entries()]
        return BallMatrix(arb_mat(size, matrix.ncols(), balls))

    features, right = table(size - 1), table(1)
    base = features * features.transpose()
    exact = (base + fmpq_mat(size, size, [shift * (i == j) for i in range(size) for j in range(size)])).solve(right)
    with ctx.workprec(draw.choice([128, 512])):
        balls = Refiner(blurred(base), shift).solve(blurred(right)).as_balls().entries()
    with ctx.workprec(4096):
        assert all(ball.is_finite() and ball.contains(arb(entry)) for ball, entry in zip(balls, exact.entries()))


def test_a_value_far_below_the_smallest_float():
    with mp.workdps(60):
        true = mp.exp(-50_000_000)
    assert_certified(kernels.rbf().on([0, 10**4]), "G[1, 2]", true)
