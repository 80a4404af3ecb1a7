"""Sums of products, with Woodbury's and Sylvester's identities, against the matrices written out."""

import pytest
import sympy
from flint import fmpq
from hypothesis import given
from hypothesis import strategies as st

from symkernel.errors import InputError, UndefinedError
from symkernel.exact.deciding.exploration import GenericCase
from symkernel.exact.deciding.signs import NumericCase
from symkernel.exact.matrices.elimination import rank
from symkernel.exact.matrices.lazy import IDENTITY, LazyMatrix
from symkernel.exact.matrices.matrix import column
from symkernel.exact.numbers.quotient import symbol
from symkernel.exact.numbers.substitution import substitute
from tests import reference
from tests.conversions import exact, exact_matrix, fraction_rows, fractions
from tests.strategies import integers, matrices, rationals, symmetric_matrices


@st.composite
def products(draw):
    """A square product of three factors, which may narrow or widen in the middle, beside the same in SymPy."""
    size, inner = draw(st.integers(1, 4)), draw(st.integers(1, 3))
    left = draw(matrices(size, inner, integers))
    right = draw(st.just(list(map(list, zip(*left)))) | matrices(inner, size, integers))
    factors = [left, draw(symmetric_matrices(inner) | matrices(inner, inner)), right]
    return LazyMatrix.of(*map(exact_matrix, factors)), sympy.prod(map(sympy.Matrix, factors))


@given(products(), rationals, rationals)
def test_a_scaled_product_plus_a_multiple_of_the_identity(pair, scale, shift):
    ours = pair[0].scaled(exact(scale)) + IDENTITY.scaled(exact(shift))
    theirs = pair[1] * scale + sympy.eye(pair[1].rows) * shift
    rows = list(map(fractions, theirs.tolist()))
    with NumericCase():
        assert fraction_rows(ours.dense) == rows
        assert ours.trace() == exact(theirs.trace())
        assert ours.determinant() == exact(theirs.det())
        assert ours.is_semidefinite() == reference.is_semidefinite(rows)
        if theirs.det():
            assert fraction_rows(ours.inverse().dense) == theirs.inv().tolist()
            assert fraction_rows((ours.inverse().transposed() @ ours).dense) == (theirs.inv().T * theirs).tolist()
            assert fraction_rows(ours.inverse().inverse().dense) == rows
            assert ours.inverse().trace() == exact(theirs.inv().trace())
            assert ours.inverse().determinant() == exact(1 / theirs.det())
        else:
            with pytest.raises(UndefinedError):
                ours.inverse()


@given(products())
def test_compression_keeps_rank_symmetry_and_definiteness(pair):
    ours, theirs = pair
    with NumericCase():
        assert rank(ours.compressed()) == theirs.rank()
        assert ours.compressed().is_symmetric() == (theirs == theirs.T)
        assert ours.is_semidefinite() == reference.is_semidefinite(list(map(fractions, theirs.tolist())))


@given(products())
def test_a_symbolic_shift_agrees_with_a_number_put_in_first(pair):
    point, theirs = {"s": fmpq(1009, 17)}, pair[1] + sympy.eye(pair[1].rows) * sympy.Rational(1009, 17)
    with GenericCase([[]]):
        ours = pair[0] + IDENTITY.scaled(symbol("s"))
        inverse = ours.inverse()
        found = [ours.determinant(), (inverse @ inverse).trace(), *inverse.dense.entries]
    expected = [theirs.det(), (theirs.inv() ** 2).trace(), *theirs.inv()]
    assert fractions(substitute(value, point) for value in found) == expected


def test_a_power_with_many_terms():
    base = LazyMatrix.of(exact_matrix([[1, 2], [3, -1]])) + IDENTITY
    with NumericCase():
        result = IDENTITY
        for _ in range(20):
            result @= base
        assert fraction_rows(result.dense) == (sympy.Matrix([[2, 2], [3, 0]]) ** 20).tolist()


def test_low_rank_builds_nothing_of_full_size():
    size = 6000  # written out, it would be past the limit on cells
    ones = column([fmpq(1)] * size)
    with NumericCase():
        system = LazyMatrix.of(ones, ones.transposed()) + IDENTITY
        form = LazyMatrix.of(ones.transposed()) @ system.inverse() @ LazyMatrix.of(ones)
        assert (form.dense.at(0), system.determinant(), system.trace()) == (fmpq(size, size + 1), size + 1, 2 * size)


def test_sizes_must_fit():
    row = LazyMatrix.of(exact_matrix([[1, 2]]))
    for mistake in [lambda: row @ row, lambda: row + IDENTITY, row.inverse, row.trace, IDENTITY.trace]:
        with pytest.raises(InputError):
            mistake()
