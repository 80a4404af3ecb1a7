"""Principal subsystems from one factorisation, against each solved alone."""

import random

import pytest
from flint import arb, ctx, fmpq

from symkernel.exact.matrices.elimination import solve
from symkernel.exact.matrices.fast.principal import PrincipalSystems
from symkernel.exact.matrices.fast.principal_residues import ExactPrincipalSystems
from symkernel.exact.matrices.fast.residues import prime_bits, primes
from symkernel.exact.matrices.matrix import BallMatrix, column, identity, matrix

SIZE, SHIFT = 20, fmpq(1, 10)
NEAR_PREFIXES = [[0], [1], range(7), range(SIZE), range(1, SIZE), [*range(5), *range(6, SIZE)], [4, 0, 3, 1]]
OTHERS = [range(9, SIZE), range(0, SIZE, 3), [17, 2, 11]]


def numbers(count, seed=0):
    draw = random.Random(seed)
    return [fmpq(draw.randint(-999, 999), draw.choice([1, 10, 7])) for _ in range(count)]


def semidefinite(rank):
    factor = matrix(SIZE, rank, numbers(SIZE * rank)).scaled(fmpq(1, 100))
    return factor @ factor.transposed()


def alone(base, places, right):
    return solve(base.select(places, places).shifted(SHIFT), right).entries


@pytest.mark.parametrize("rank", [3, SIZE])
def test_exact_solutions_are_those_of_the_subsystems(rank):
    systems = ExactPrincipalSystems(base := semidefinite(rank), SHIFT)
    for places in NEAR_PREFIXES:
        right = column(numbers(len(places), 1))
        assert systems.solve(places, right).entries == alone(base, places, right)
    assert all(systems.solve(places, column(numbers(len(places)))) is None for places in OTHERS)
    assert systems.solve([0], column([fmpq(10) ** 5000])) is None


def test_a_prime_that_divides_a_minor_is_passed_over():
    prime = primes(prime_bits(3, 1000), 1)[0]
    systems = ExactPrincipalSystems(identity(3).scaled(fmpq(prime - 1)), fmpq(1))
    assert prime not in systems._moduli
    assert systems.solve([0, 2], column([fmpq(1), fmpq(2)])).entries == [fmpq(1, prime), fmpq(2, prime)]


@pytest.mark.parametrize("rank", [3, SIZE])
def test_balls_enclose_the_solutions_of_the_subsystems(rank):
    base = semidefinite(rank)
    for places in NEAR_PREFIXES + OTHERS:
        right = column(numbers(len(places), 1))
        with ctx.workprec(200):
            found = PrincipalSystems(BallMatrix(base.as_balls()), SHIFT).solve(places, right).entries
        with ctx.workprec(1000):
            pairs = zip(found, map(arb, alone(base, places, right)), strict=True)
            assert all(ball.contains(exact) and ball.rad() < 1e-30 for ball, exact in pairs)


def test_the_factors_of_another_matrix_give_no_solution():
    base, places, right = semidefinite(SIZE), range(1, SIZE), column(numbers(SIZE - 1))
    exact = ExactPrincipalSystems(base, SHIFT)
    exact._system = base.shifted(3 * SHIFT)
    assert exact.solve(places, right) is None
    balls = PrincipalSystems(BallMatrix(base.as_balls()), SHIFT)
    balls._balls = base.scaled(fmpq(3)).as_balls()
    assert balls.solve(places, right) is None
