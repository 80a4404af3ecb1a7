"""Each leading system against the same system solved from nothing."""

from fractions import Fraction
from itertools import pairwise

import pytest
from flint import fmpz, fmpz_mat
from hypothesis import given
from hypothesis import strategies as st

from symkernel.exact.matrices.fast import sequential
from tests import reference
from tests.conversions import exact_matrix, fractions
from tests.strategies import integers, matrices, symmetric_matrices, vectors

SHIFT = Fraction(1009, 17)
systems = st.integers(1, 5).flatmap(lambda size: st.tuples(symmetric_matrices(size), vectors(size)))
tall_systems = st.tuples(st.integers(1, 6), st.integers(1, 3)).flatmap(
    lambda shape: st.tuples(matrices(*shape, integers), vectors(shape[1], integers), vectors(shape[0], integers))
)


def at_shift(coefficients):
    return sum(c * SHIFT**k for k, c in enumerate(reversed(fractions(coefficients))))


def steps(rows, outcomes, shift):
    """Each determinant from the empty one on, and each prediction."""
    corners = [reference.shifted([row[:t] for row in rows[:t]], shift) for t in range(len(rows) + 1)]
    predictions = [reference.dot(reference.solve(corners[t], outcomes[:t]), row[:t]) for t, row in enumerate(rows)]
    return list(map(reference.determinant, corners)), predictions


def as_column(values):
    return exact_matrix([[value] for value in values])


@given(systems)
def test_bordered_polynomials(system):
    rows, outcomes = system
    below, above = sequential.bordered_polynomials(exact_matrix(rows), as_column(outcomes))
    predictions = [at_shift(n) / at_shift(d) for n, d in zip(above, below)]
    assert (list(map(at_shift, below)), predictions) == steps(rows, outcomes, SHIFT)


@given(tall_systems)
def test_updates_in_feature_space(system):
    features, weights, outcomes = system
    weighted = [[w * entry for w, entry in zip(weights, row)] for row in features]
    determinants, predictions = steps([[reference.dot(f, g) for g in weighted] for f in features], outcomes, SHIFT)
    below, above = sequential.updated_polynomials(exact_matrix(features), exact_matrix(weighted), as_column(outcomes))
    assert [at_shift(d) * SHIFT ** (t - len(weights)) for t, d in enumerate(below)] == determinants
    assert [at_shift(n) / at_shift(d) for n, d in zip(above, below)] == predictions
    below, above = sequential.updated_numbers(
        fmpz_mat(features), fmpz_mat(weighted) * SHIFT.denominator, list(map(fmpz, outcomes)), fmpz(SHIFT.numerator)
    )
    assert [Fraction(int(n), int(d)) for n, d in zip(above, below)] == predictions


@given(systems)
def test_pivots_are_ratios_of_leading_minors(system):
    rows, outcomes = system
    found = sequential.eliminate(exact_matrix(rows), as_column(outcomes))
    if not all(reference.determinant([row[:t] for row in rows[:t]]) for t in range(len(rows))):
        assert found is None
        return
    minors, predictions = steps(rows, outcomes, 0)
    assert fractions(found[0]) == [new / old for old, new in pairwise(minors)]
    assert fractions(found[1]) == [outcome - value for outcome, value in zip(outcomes, predictions)]


@pytest.mark.parametrize("size", [24, 25, 33])
def test_pivots_of_a_hilbert_matrix_multiply_to_its_minors(size):
    rows = [[Fraction(1, i + j + 1) for j in range(size)] for i in range(size)]
    outcomes = [Fraction(i % 5, 3) for i in range(size)]
    pivots, residuals = map(fractions, sequential.eliminate(exact_matrix(rows), as_column(outcomes)))
    assert pivots[-1] == reference.determinant(rows) / reference.determinant([row[:-1] for row in rows[:-1]])
    assert sum(r * r / p for r, p in zip(residuals, pivots)) == reference.dot(outcomes, reference.solve(rows, outcomes))
