"""Polynomials that are kept apart in their combinations, against the same polynomials added at once."""

import operator
from functools import reduce

import pytest
from flint import fmpq
from hypothesis import given, settings
from hypothesis import strategies as st

from symkernel import Ensemble, UndefinedError, check
from symkernel.evaluation.function import Function
from symkernel.exact.deciding.signs import at_rising_precision
from symkernel.problems.claim import Claim
from symkernel.problems.preparation import prepare
from symkernel.problems.reading import read_problem
from symkernel.spaces.evaluator import setting_of

rationals = st.builds(fmpq, st.integers(-5, 5), st.integers(1, 7))
polynomials = st.dictionaries(st.tuples(st.integers(0, 2)), rationals).map(lambda terms: Function.polynomial(1, terms))
combinations = st.lists(st.tuples(st.integers(0, 13), rationals), min_size=1, max_size=20)


def space_of(kernel):
    return setting_of(prepare(Claim("norm2(x) > 0"), read_problem({"kernel": kernel, "input_dim": 1})).context).space()


@pytest.mark.parametrize("kernel", ["(2 + x*y)^2", "(1 + x + y + 3*x*y)^2"])
@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.lists(polynomials, min_size=14, max_size=14), combinations, combinations)
def test_inner_products_and_coefficients_are_those_of_the_sum(kernel, functions, first, second):
    space = space_of(kernel)

    def results(functions):
        u, v = (reduce(operator.add, (functions[i].scaled(c) for i, c in terms)) for terms in (first, second))
        return space.inner(u, v), space.inner(v, u), space.norm2(u), u.in_monomials()[1].entries

    apart = [function.kept_apart() if place % 3 else function for place, function in enumerate(functions)]
    assert at_rising_precision(lambda: results(apart)) == at_rising_precision(lambda: results(functions))


def test_a_sum_may_be_in_the_space_when_its_summands_are_not():
    space = space_of("(1 + x)*(1 + y)")
    one, x = Function.constant(1, fmpq(1)).kept_apart(), Function.coordinate(1, 0).kept_apart()
    assert at_rising_precision(lambda: space.norm2(one + x)) == 1
    with pytest.raises(UndefinedError):
        at_rising_precision(lambda: space.norm2(one + x + x))


def test_rational_members_under_a_metric_with_a_symbol():
    problem = Ensemble(["1 + x*y", "1 + x^2*y^2"], [2], "1 + x", metric="1 + x*y + (1 + b^2)*x^2*y^2")
    assert check("ensemble_identity", problem, proofs=False)
    assert check("Jm == Je", problem, proofs=False).status == "refuted"
