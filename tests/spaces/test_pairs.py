"""A formula at many pairs at once, against the same formula at each pair alone."""

import random

import pytest
from flint import arb, fmpq

from symkernel.exact.deciding.signs import NumericCase
from symkernel.exact.matrices.matrix import from_rows
from symkernel.language.arguments import X, Y
from symkernel.language.building import word
from symkernel.problems.reading import kernel_formula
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


@pytest.mark.parametrize(
    "text",
    [
        "1/(x1 + y1) if x1 + y1 != 0 else dot(x, y)",
        "dist2(x, y)/x1 if x1 > 0 and y2/x1 <= 1 else (dot(x, y) if y1 == x2 else 7)",
        "1/x1 if x1 > 9 else y2",
        "x2 if x1 < 9 else 1/0",
        "1 if x == y else 2",
        "x1 if sqrt(x1^2 + 9) > 7/2 or y1 > 0 else y2",
        "x1 if 0 < x1 < y1 else y2",
    ],
)
@pytest.mark.parametrize("lower_half", [False, True])
def test_each_branch_is_taken_on_its_own_pairs(text, lower_half):
    draw, term = random.Random(0), kernel_formula(text)
    points = from_rows([[fmpq(draw.randint(-2, 2)) for _ in range(2)] for _ in range(9)], 2)
    places = [(i, j) for i in range(9) for j in range(i + 1 if lower_half else 9)]
    with NumericCase(128):
        alone = [values_at_pairs(term, points.select([i]), points.select([j]))[0] for i, j in places]
        assert values_at_pairs(term, points, points, lower_half=lower_half) == alone
