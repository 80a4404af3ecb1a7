"""The pieces into which symbols are split, against direct evaluation at many points."""

from fractions import Fraction
from itertools import product

from flint import fmpq
from hypothesis import given, settings
from hypothesis import strategies as st

from symkernel.errors import UndefinedError
from symkernel.exact.deciding.exploration import explore
from symkernel.exact.deciding.signs import sign_at
from symkernel.exact.matrices.elimination import rank
from symkernel.exact.matrices.matrix import matrix
from symkernel.exact.numbers.case import NEGATIVE, NONNEGATIVE, NONPOSITIVE, NONZERO, NULL, POSITIVE, tracked
from symkernel.exact.numbers.quotient import Quotient, symbol
from symkernel.exact.numbers.scalars import divide, holds, is_zero
from tests.conversions import exact
from tests.strategies import integers, vectors

s, u = symbol("s"), symbol("u")
HALVES = [Fraction(k, 2) for k in range(-8, 9)]
MEANINGS = {NEGATIVE: [-1], NULL: [0], POSITIVE: [1], NONNEGATIVE: [0, 1], NONPOSITIVE: [-1, 0], NONZERO: [-1, 1]}
signs = st.sampled_from(list(MEANINGS))


def pieces_of(run):
    return [(dict(point), path, result) for point, path, result in explore(run)]


def result_at(pieces, **point):
    """That of the one piece in which the point lies."""
    point = {name: exact(value) for name, value in point.items()}
    (result,) = [
        result
        for _, path, result in pieces
        if all(sign_at(Quotient(c.ring, c.polynomial), point) & c.signs for c in path)
    ]
    return result


def has_sign(value, wanted):
    return (value > 0) - (value < 0) in MEANINGS[wanted]


# A product of powers of 2*s - root: with tangent roots, poles, and factors that cancel.
products = st.lists(st.tuples(integers, st.sampled_from([1, 2, 3, -1, -2])), min_size=1, max_size=4)


@settings(max_examples=60)
@given(st.lists(st.tuples(products, st.sampled_from([0, 0, 1, -1]), signs), min_size=1, max_size=3))
def test_signs_of_rational_functions_in_one_symbol(questions):
    def answers(variable, over, ask):
        found = []
        for factors, offset, wanted in questions:
            value = variable * 0 + 1
            try:
                for root, exponent in factors:
                    factor = (2 * variable - root) ** abs(exponent)
                    value = value * factor if exponent > 0 else over(value, factor)
                found.append(ask(value + offset, wanted))
            except (UndefinedError, ZeroDivisionError):
                found.append(None)
        return found

    pieces = pieces_of(lambda: answers(s, divide, holds))
    for value in [half / 2 for half in HALVES] + [-1000, 1000]:
        assert result_at(pieces, s=value) == answers(Fraction(value), Fraction.__truediv__, has_sign)
    for point, path, _ in pieces:
        assert all(sign_at(Quotient(c.ring, c.polynomial), {"s": fmpq(1)} | point) & c.signs for c in path)


@settings(max_examples=15)
@given(vectors(3, st.tuples(vectors(5, st.integers(-1, 1)), signs)))
def test_signs_in_two_symbols(questions):
    def answers(p, q, ask):
        return [ask(c[0] + c[1] * p + c[2] * q + c[3] * p * q + c[4] * q * q, wanted) for c, wanted in questions]

    pieces = pieces_of(lambda: answers(s, u, holds))
    for p, q in product([-2, -1, 0, Fraction(1, 2), 1, 2], repeat=2):
        assert result_at(pieces, s=p, u=q) == answers(p, q, has_sign)


@given(vectors(9, st.tuples(st.integers(-1, 1), st.integers(-1, 1))))
def test_every_drop_in_rank_gets_a_piece(entries):
    def rank_at(variable):
        return rank(matrix(3, 3, [p + q * variable for p, q in entries]))

    pieces = pieces_of(lambda: rank_at(s))
    assert [result_at(pieces, s=value) for value in HALVES] == [rank_at(exact(value)) for value in HALVES]


def test_a_tangent_at_an_irrational_point_is_found():
    pieces = pieces_of(lambda: holds((s * s - 2) ** 2, POSITIVE))
    (point,) = [point for point, _, is_positive in pieces if not is_positive]
    assert sign_at(s * s - 2, point) == NULL


def test_an_impossible_answer_gets_no_piece():
    assert [result for _, _, result in pieces_of(lambda: holds(s * s - 2 * s * u + u * u, NONNEGATIVE))] == [True]


def test_a_cached_value_is_not_reused_where_it_is_wrong():
    class Cached:
        @tracked
        def inner(self):
            return is_zero(s - 2)

        @tracked
        def outer(self):
            return self.inner or is_zero(s + 1)

    cached = Cached()
    for _ in range(2):
        pieces = pieces_of(lambda: cached.outer)
        assert [value for value in HALVES if result_at(pieces, s=value)] == [-1, 2]
