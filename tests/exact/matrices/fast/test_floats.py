"""What a Cholesky factor in floats proves, against exact algebra."""

import random

import numpy as np
import pytest
from flint import arb, arb_mat, ctx, fmpq, fmpq_mat

from symkernel.exact.matrices.definiteness import is_semidefinite
from symkernel.exact.matrices.fast.floats import eigenvalue_floor, eliminated
from symkernel.exact.matrices.fast.sequential import eliminate
from symkernel.exact.matrices.matrix import BallMatrix, rational_matrix


def blurred(exact, blur):
    """Balls that have the true entries at their ends."""
    return BallMatrix(arb_mat(*exact.shape, [arb(entry) * (1 + arb(1, 1) * blur) for entry in exact.entries]))


def drawn(seed):
    draw = random.Random(seed)
    size, scale = draw.randint(1, 10), fmpq(10) ** draw.choice([0, 0, 0, 0, -330, -115, -60, 150, 320])

    def table(height, width):
        return fmpq_mat(height, width, [fmpq(draw.randint(-9, 9), draw.choice([3, 7])) for _ in range(height * width)])

    features, shift = table(size, draw.randint(1, size + 2)), scale / 10 ** draw.randint(0, 15)
    base, right = rational_matrix(features * features.transpose() * scale), rational_matrix(table(size, 1))
    return base, shift, right, draw.choice([0, 0, 2.0**-30])


def enclosed_steps(base, shift, right, blur=0):
    with ctx.workprec(128):
        found = eliminated(blurred(base, blur), arb(shift), blurred(right, blur))
    with ctx.workprec(8192):
        for balls, values in zip(found or (), eliminate(base.shifted(shift), right)):
            assert all(ball.contains(arb(value)) for ball, value in zip(balls, values, strict=True))
    return found


def test_the_steps_are_enclosed():
    found = [enclosed_steps(*drawn(seed)) for seed in range(400)]
    assert 100 < found.count(None) < 300


@pytest.mark.parametrize("size", [1, 2, 60])
def test_the_steps_when_every_entry_rounds_the_same_way(size):
    entry = 1 + fmpq(1, 2**53) - fmpq(1, 2**100)
    base, right = (rational_matrix(fmpq_mat(size, width, [entry] * size * width)) for width in (size, 1))
    pivots, _ = enclosed_steps(base, fmpq(1), right)
    assert max(pivot.rad() for pivot in pivots) < (size + 9) ** 2 * 2.0**-49
    assert enclosed_steps(base, fmpq(1, 2**52), right) is None


def test_the_steps_of_a_wrong_factor_are_still_enclosed(monkeypatch):
    cholesky = np.linalg.cholesky
    monkeypatch.setattr(np.linalg, "cholesky", lambda system: cholesky(system) * 1.01)
    base, right = rational_matrix(fmpq_mat([[2, 1], [1, 2]])), rational_matrix(fmpq_mat([[1], [5]]))
    assert enclosed_steps(base, fmpq(3), right) is not None


def test_no_eigenvalue_is_below_the_floor():
    count = 0
    for seed in range(400):
        base, shift, _, blur = drawn(seed)
        with ctx.workprec(128):
            floor = eigenvalue_floor(blurred(system := base.shifted(shift * (seed % 2)), blur))
        if floor is not None:
            count, (mantissa, exponent) = count + 1, floor.man_exp()
            exact = mantissa * fmpq(2) ** exponent
            assert exact > 0 and is_semidefinite(system.shifted(-exact))
            assert not is_semidefinite(system.shifted(-3 * exact))
    assert count > 80


@pytest.mark.parametrize(("power", "has_floor"), [(40, True), (52, False)])
@pytest.mark.parametrize("sign", [1, -1])
def test_the_floor_near_a_singular_matrix(power, has_floor, sign):
    system = rational_matrix(fmpq_mat([[1, 1], [1, 1]])).shifted(fmpq(sign, 2**power))
    assert (eigenvalue_floor(system) is not None) == (has_floor and sign > 0)
