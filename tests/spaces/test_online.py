"""The choice of a route for the on-line steps."""

import pytest
import sympy

from symkernel import Ridge
from symkernel.spaces import online


@pytest.mark.parametrize("ridge", ["a", 0])
def test_with_few_more_points_than_features_the_gram_matrix_gives_the_same_steps(ridge, monkeypatch):
    points = [[(7 * t * t + 3 * j * t + j**3) % 11 - 5 for j in range(6)] for t in range(30)]

    def steps(factor):
        monkeypatch.setattr(online, "_DENSE_IS_FASTER_BY", factor)
        run = Ridge("(1 + dot(x, y))^2", points, range(30), ridge=ridge)
        return [sympy.cancel(value) for value in run.value("[gamma[9], gamma[T], d[9], d[T]]")]

    assert steps(0) == steps(15)
