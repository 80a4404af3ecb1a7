"""Dense linear algebra against SymPy and the reference."""

import random

import pytest
import sympy
from flint import fmpq
from hypothesis import given
from hypothesis import strategies as st

from symkernel.errors import UndefinedError
from symkernel.exact.matrices import elimination
from symkernel.exact.matrices.definiteness import is_semidefinite, negative_direction
from symkernel.exact.matrices.matrix import DiagonalMatrix, Matrix, column, identity, matrix
from tests import reference
from tests.conversions import exact, exact_matrix, fraction_rows, fractions
from tests.strategies import low_rank_matrices, matrices, symmetric_matrices, vectors

sizes = st.integers(1, 4)
squares = sizes.flatmap(lambda size: matrices(size, size) | low_rank_matrices(size, size))
rectangles = st.tuples(sizes, sizes).flatmap(lambda shape: low_rank_matrices(*shape))


def generic_matrix(rows):
    """The same numbers, on the route that symbols take."""
    return Matrix(len(rows), len(rows[0]), exact_matrix(rows).entries)


both_routes = pytest.mark.parametrize("build", [exact_matrix, generic_matrix])


@both_routes
@given(rectangles)
def test_rank_echelon_form_and_pseudo_inverse(build, rows):
    ours, theirs = build(rows), sympy.Matrix(rows)
    form, pivots = theirs.rref()
    assert elimination.rank(ours) == len(pivots)
    assert elimination.independent_columns(ours) == list(pivots)
    assert fraction_rows(elimination.echelon(ours).rows) == form.tolist()[: len(pivots)]
    assert fraction_rows(elimination.pseudo_inverse(ours)) == theirs.pinv().tolist()
    kernel = elimination.null_space(ours)
    assert (ours @ kernel).is_zero()
    assert elimination.rank(kernel) == kernel.width == ours.width - len(pivots)


@both_routes
@given(squares)
def test_determinant_characteristic_polynomial_and_inverse(build, rows):
    ours, theirs = build(rows), sympy.Matrix(rows)
    assert elimination.determinant(ours) == exact(reference.determinant(rows))
    assert fractions(elimination.characteristic(ours)) == (-theirs).charpoly().all_coeffs()
    if reference.determinant(rows):
        assert fraction_rows(elimination.solve(ours, identity(len(rows)))) == theirs.inv().tolist()
    else:
        with pytest.raises(UndefinedError):
            elimination.solve(ours, ours)


@given(rectangles, st.data())
def test_solve_any_finds_a_solution_exactly_when_there_is_one(rows, data):
    right = data.draw(vectors(len(rows)) | st.just([sum(row) for row in rows]))
    found = elimination.solve_any(exact_matrix(rows), column(list(map(exact, right))))
    theirs = sympy.Matrix(rows)
    assert (found is not None) == (theirs.row_join(sympy.Matrix(right)).rank() == theirs.rank())
    assert found is None or [reference.dot(row, fractions(found.entries)) for row in rows] == right


@given(matrices(3, 3), matrices(3, 3), vectors(3))
def test_matrix_arithmetic(first, second, values):
    diagonal = DiagonalMatrix(column(list(map(exact, values))))
    ours = (
        (diagonal @ exact_matrix(first)).shifted(exact(values[0])) @ exact_matrix(second).transposed()
        - exact_matrix(second).scaled(exact(values[1]))
        + diagonal
    )
    left, right, scales = sympy.Matrix(first), sympy.Matrix(second), sympy.diag(*values)
    theirs = (scales * left + sympy.eye(3) * values[0]) * right.T - right * values[1] + scales
    assert fraction_rows(ours) == theirs.tolist()


@given(st.integers(1, 5).flatmap(symmetric_matrices))
def test_a_matrix_has_no_negative_minor_or_else_a_negative_direction(rows):
    direction = negative_direction(exact_matrix(rows))
    assert is_semidefinite(exact_matrix(rows)) == (direction is None) == reference.is_semidefinite(rows)
    if direction is not None:
        vector = fractions(direction)
        assert reference.dot(vector, [reference.dot(row, vector) for row in rows]) < 0


@pytest.mark.parametrize("rows", [[[0, 1], [1, 0]], [[0, 0], [0, -1]], [[1, 1], [0, 1]], [[0, 1], [1, 5]]])
def test_leading_minors_alone_would_be_fooled(rows):
    assert not is_semidefinite(exact_matrix(rows))


@pytest.mark.parametrize("size", [12, 13, 24, 25, 30])
@pytest.mark.parametrize("deficit", [0, 1, 9])
def test_large_matrices_of_known_inertia(size, deficit):
    draw = random.Random(size)
    factor = exact_matrix([[draw.randint(-9, 9) for _ in range(size - deficit)] for _ in range(size)])
    assert elimination.rank(factor) == factor.width
    for last, expected in [(fmpq(1), True), (fmpq(0), True), (fmpq(-1, 10**30), False)]:
        middle = DiagonalMatrix(column([fmpq(1)] * (factor.width - 1) + [last]))
        assert is_semidefinite(factor @ (middle @ factor.transposed())) == expected


def test_a_large_matrix_with_a_zero_diagonal_is_indefinite():
    assert not is_semidefinite(exact_matrix([[int(i != j) for j in range(26)] for i in range(26)]))


@pytest.mark.parametrize("rank", [0, 25, 33])
@pytest.mark.parametrize("width", [33, 36])
def test_a_large_system_of_any_rank_is_solved_if_it_can_be(rank, width):
    draw = random.Random(rank)
    left, right, unknowns = (
        matrix(*shape, [fmpq(draw.randint(-9, 9), 2) for _ in range(shape[0] * shape[1])])
        for shape in [(33, rank), (rank, width), (width, 2)]
    )
    source = left @ right
    assert (source @ elimination.solve_any(source, source @ unknowns)).entries == (source @ unknowns).entries
    assert (elimination.solve_any(source, column([fmpq(i * i) for i in range(33)])) is None) == (rank < 33)


def test_a_pivot_that_vanishes_only_modulo_the_prime_is_still_used():
    source = DiagonalMatrix(column([fmpq(1)] * 32 + [fmpq(elimination._PRIME)])).select()
    assert not elimination.is_plainly_regular(source)
    assert elimination.is_plainly_regular(identity(33))
    assert elimination.solve_any(source, column([fmpq(1)] * 33)).at(32) == fmpq(1, elimination._PRIME)
