from fractions import Fraction
from itertools import count, pairwise
from math import floor, prod

import sympy
from flint import arb, ctx, fmpq, fmpq_poly
from hypothesis import given
from hypothesis import strategies as st

from symkernel.exact.numbers.roots import real_roots, simplest_between
from tests.conversions import exact
from tests.reference import X, fraction
from tests.strategies import integers, rationals

factors = st.lists(st.lists(integers, min_size=2, max_size=4).filter(any), min_size=1, max_size=4)


def with_roots(roots):
    return prod(fmpq_poly([-exact(root), 1]) for root in roots)


@given(factors, st.integers(1, 3))
def test_each_interval_holds_one_root_by_sturm_and_none_is_missed(parts, multiplicity):
    polynomial = prod(map(fmpq_poly, parts)) * fmpq_poly(parts[0]) ** (multiplicity - 1)
    theirs = sympy.Poly(list(map(fraction, polynomial.coeffs()))[::-1], X).sqf_part()
    found = real_roots(polynomial)
    assert len(found) == theirs.count_roots()
    assert all(theirs.count_roots(fraction(root.low), fraction(root.high)) == 1 for root in found)
    assert all(left.high < right.low for left, right in pairwise(found))


@given(st.lists(rationals, min_size=1, max_size=7), rationals, rationals)
def test_roots_at_the_ends_of_a_range_are_left_out(roots, low, high):
    found = real_roots(with_roots(roots), exact(low), exact(high))
    expected = sorted({root for root in roots if low < root < high})
    assert len(found) == len(expected)
    for isolated, root in zip(found, expected):
        for _ in range(8):
            assert low < fraction(isolated.low) <= root <= fraction(isolated.high) < high
            isolated.narrow()


def test_huge_tiny_and_crowded_roots():
    tiny = Fraction(1, 10**40)
    roots = [-(10**50), -tiny, 0, tiny, 1 - tiny, 1, 1 + tiny, 10**50, 10**50 + 1]
    found = real_roots(with_roots(roots))
    assert all(fraction(i.low) <= root <= fraction(i.high) for i, root in zip(found, roots, strict=True))


def test_a_near_miss_is_no_root():
    assert real_roots(with_roots([1, 1]) + fmpq(1, 10**60)) == []
    assert len(real_roots(with_roots([1, 1]) - fmpq(1, 10**60))) == 2


def test_the_ball_of_a_root_is_tight_and_right():
    with ctx.workprec(500):
        for root, sign in zip(real_roots(fmpq_poly([-2, 0, 1])), (-1, 1), strict=True):
            assert root.ball().overlaps(sign * arb(2).sqrt())
            assert root.ball().rel_accuracy_bits() > 480


@given(st.fractions(-5, 5, max_denominator=60), st.fractions(Fraction(1, 60), 2, max_denominator=60))
def test_simplest_between_agrees_with_a_search(low, width):
    high = low + width
    for q in count(1):
        if inside := [Fraction(p, q) for p in range(floor(low * q), floor(high * q) + 1) if low * q < p < high * q]:
            break
    assert fraction(simplest_between(exact(low), exact(high))) == min(inside, key=abs)


def test_simplest_beyond_one_end():
    assert [simplest_between(*ends) for ends in [(None, None), (fmpq(2), None), (None, fmpq(0))]] == [0, 3, -1]
