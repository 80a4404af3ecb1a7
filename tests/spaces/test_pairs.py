"""A formula at many pairs at once, against the same formula at each pair alone."""

import random

import pytest
from flint import arb, fmpq

from symkernel.exact.deciding.signs import NumericCase
from symkernel.exact.matrices.matrix import from_rows
from symkernel.language.arguments import X, Y
from symkernel.language.building import word
from symkernel.spaces.pairs import values_at_pairs


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("key", ["dot", "dist2", "dist"])
def test_the_words_that_come_from_one_product(key, seed):
    draw, formula = random.Random(seed), word(key, X, Y)
    rows = [[fmpq(draw.randint(-5, 5), draw.choice([1, 2, 7])) for _ in range(3)] for _ in range(7)]
    right = from_rows(rows[2:], 3)
    with NumericCase(128):
        for left in (from_rows(rows[:4], 3), right):
            places = [(i, j) for i in range(left.height) for j in range(right.height)]
            for (i, j), value in zip(places, values_at_pairs(formula, left, right), strict=True):
                (alone,) = values_at_pairs(formula, left.select([i]), right.select([j]))
                assert value.overlaps(alone) and value.rad() < 1e-30 if type(alone) is arb else value == alone
