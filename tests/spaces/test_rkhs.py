"""Spaces of polynomial kernels against a reference that knows only the reproducing property."""

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

from symkernel import Kernel, UndecidedError, UndefinedError, check
from tests import reference
from tests.reference import X, Y
from tests.strategies import integers, polynomial_kernels, vectors

formulas = polynomial_kernels.map(lambda kernel: sympy.expand(kernel(X, Y)))
polynomials = st.lists(integers, max_size=4).map(lambda cs: sympy.Add(*(c * X**k for k, c in enumerate(cs))))


def space_of(formula):
    return Kernel(formula, input_dim=1).rkhs


def member(formula, weights):
    return sympy.expand(sum(w * reference.section(formula, point) for point, w in enumerate(weights, start=-1)))


@settings(max_examples=20)
@given(formulas, polynomials, vectors(3, integers), vectors(3, integers))
def test_dimension_basis_membership_and_inner_product(formula, function, first, second):
    space, left, right = space_of(formula), member(formula, first), member(formula, second)
    assert space.dim == len(space.basis) == reference.dimension(formula)
    spanned = sympy.Add(*(b * b.subs(X, Y) for b in space.basis))
    assert reference.dimension(spanned) == reference.dimension(spanned + formula) == space.dim
    assert (function in space) == reference.is_member(formula, function)
    assert space.inner(left, right) == reference.inner(formula, left, right)
    assert space.inner(left, reference.section(formula, 5)) == left.subs(X, 5)


@settings(max_examples=20)
@given(formulas, vectors(4, integers), st.sampled_from([2, 1, 3, 8]).flatmap(lambda size: vectors(size, integers)))
def test_projection_and_expansion_in_sections(formula, weights, points):
    space, function = space_of(formula), member(formula, weights)
    projected = space.project(function, points)
    assert projected == reference.projection(formula, function, points)
    assert space.norm2(function) == space.norm2(projected) + space.norm2(function - projected)
    found = space.expand(projected, points)
    assert sympy.expand(sum(c * reference.section(formula, point) for c, point in zip(found, points))) == projected


@settings(max_examples=12)
@given(formulas, formulas, vectors(4, integers))
def test_sum_split_and_intersection(first, second, weights):
    left, right, function = space_of(first), space_of(second), member(first + second, weights)
    parts, common = left.split(function, right), left & right
    assert parts == (member(first, weights), member(second, weights))
    assert left.norm2(parts[0]) + right.norm2(parts[1]) == (left + right).norm2(function)
    assert left.dim + right.dim == (left + right).dim + common.dim
    for shared in common.basis:
        assert common.norm2(shared) == reference.inner(first, shared, shared) + reference.inner(second, shared, shared)


def test_dependent_and_weighted_features():
    space = Kernel(features=["1", "x", "1 + x", "x^2"], weights=[1, 1, 1, 0]).rkhs
    assert (space.dim, space.norm2("1 + x"), "x^2" in space) == (2, sympy.Rational(2, 3), False)


def test_several_inputs():
    space = Kernel("(1 + dot(x, y))^2", input_dim=3).rkhs
    assert (space.dim, space.norm2("x1*x3 + x2^2"), "x1*x2*x3" in space) == (10, sympy.Rational(3, 2), False)


def test_the_space_of_a_singular_gram_matrix():
    kernel = Kernel(gram=[[1, 2], [2, 4]])
    assert check("dim == 1 and member(x) and not member(1) and norm2(3*x) == 9", kernel)


def test_what_is_outside_has_no_norm_and_no_expansion():
    space = Kernel("1 + x*y").rkhs
    with pytest.raises(UndefinedError, match="not in the kernel's space"):
        space.norm2("x^2")
    with pytest.raises(UndefinedError, match="not a combination"):
        space.expand("x", [0])


def test_no_points_project_to_zero():
    assert Kernel("1 + x*y").rkhs.project("1 + x", []) == 0


def test_membership_is_not_guessed():
    with pytest.raises(UndecidedError):
        Kernel("1 + x*y").rkhs.contains("abs(x)")


def test_on_a_domain_of_two_points_coefficients_prove_nothing():
    kernel = Kernel("1 + x*y + x^2*y^2", domain="x == 0 or x == 1")
    assert check("dim == 3", kernel).status != "holds"
    assert check("x^2 == x", kernel).status != "refuted"


def test_a_dimension_that_drops_at_one_value():
    kernel = Kernel("c^2 + x*y")
    assert check("dim == 2", kernel).witness["values"] == {"c": "0"}
    assert kernel.show("dim").conditions == ("c != 0",)
