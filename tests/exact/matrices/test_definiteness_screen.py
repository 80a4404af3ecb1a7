"""The screen by balls must leave every close call to exact arithmetic."""

from random import Random

import pytest
from flint import fmpq

from symkernel.exact.matrices.definiteness import is_semidefinite
from symkernel.exact.matrices.matrix import from_rows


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
