"""The screens by balls and by short pivots must leave every close call to exact arithmetic."""

from math import comb
from random import Random

import pytest
from flint import fmpq, fmpz_mat
from hypothesis import given, settings
from hypothesis import strategies as st

from symkernel.exact.matrices.definiteness import _sign_by_short_pivots, is_definite, is_semidefinite
from symkernel.exact.matrices.matrix import RationalMatrix, from_rows


@pytest.mark.parametrize("size", [13, 26])
@pytest.mark.parametrize("places", [0, 20, 200])
@pytest.mark.parametrize("sign", [-1, 0, 1])
def test_a_singular_gram_matrix_stays_semidefinite_only_if_shifted_up(size, places, sign):
    draw, shift = Random(size), fmpq(sign, 10**places)
    features = [[draw.randint(-2, 2) for _ in range(size - 1)] for _ in range(size)]
    rows = [
        [fmpq(sum(s * t for s, t in zip(u, v)), 3) + shift * int(i == j) for j, v in enumerate(features)]
        for i, u in enumerate(features)
    ]
    assert is_semidefinite(from_rows(rows, size)) == (sign >= 0)


def with_pivots(pivots, below):
    """`L @ diag(pivots) @ L.T / 3`, where L has ones on its diagonal and `below(i, j)` under it."""
    size = len(pivots)
    lower = fmpz_mat([[below(i, j) if j < i else int(i == j) for j in range(size)] for i in range(size)])
    diagonal = fmpz_mat([[pivots[i] * (i == j) for j in range(size)] for i in range(size)])
    return RationalMatrix(lower * diagonal * lower.transpose(), 3)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.integers(13, 21), st.dictionaries(st.integers(0, 20), st.integers(-1, 1), max_size=2), st.booleans())
def test_definiteness_follows_the_signs_of_the_pivots(size, changed, is_structured):
    draw = Random(size)
    pivots = [changed.get(i, draw.randint(1, 9)) for i in range(size)]
    source = with_pivots(pivots, comb if is_structured else lambda i, j: draw.randint(-3, 3))
    assert is_semidefinite(source) == (min(pivots) >= 0)
    assert is_definite(source) == (min(pivots) > 0)


@pytest.mark.parametrize(("last", "answer"), [(1, True), (0, None), (-1, False)])
def test_short_pivots_decide_an_ill_conditioned_matrix(last, answer):
    assert _sign_by_short_pivots(with_pivots([1] * 39 + [last], comb)) is answer


def test_long_pivots_and_long_inverses_are_left_to_other_routes():
    draw = Random(0)
    square = fmpz_mat(40, 40, [draw.randint(-99, 99) for _ in range(1600)])
    assert _sign_by_short_pivots(RationalMatrix(square * square.transpose())) is None
    assert _sign_by_short_pivots(with_pivots([1] * 40, lambda i, j: draw.getrandbits(60))) is None
