"""Facts about our dependencies that the code relies on, or goes out of its way to avoid."""

import csv
import pickle
import sys
import tomllib
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
import sympy
import z3
from flint import arb, arb_mat, ctx, fmpq, fmpq_mpoly_ctx, fmpq_poly, fmpz, fmpz_mat, fmpz_poly
from flint.utils.flint_exceptions import DomainError


def test_ball_comparisons_mean_certainly():
    ball, twin = arb(0, 1), arb(0, 1)
    assert not any([ball == twin, ball != twin, ball >= 0, ball <= 0, ball > 0, ball < 0])
    assert arb(2, 1) > 0


def test_a_ball_that_is_not_finite_contains_everything():
    undefined = arb(-1).log()
    assert not undefined.is_finite()
    assert undefined.contains(0)
    assert undefined.overlaps(arb(7))


def test_the_square_of_a_ball_around_zero_needs_a_product():
    ball = arb(0, 1)
    assert not (ball**2).is_finite()
    assert (ball * ball).is_finite()


def test_precision_is_global_and_workprec_restores_it():
    before = ctx.prec
    with ctx.workprec(300):
        assert arb(2).sqrt().rel_accuracy_bits() > 290
    assert ctx.prec == before


def test_singular_systems_raise():
    with pytest.raises(ZeroDivisionError):
        fmpz_mat([[1, 2], [2, 4]]).solve(fmpz_mat([[1], [2]]))
    with pytest.raises(ZeroDivisionError):
        arb_mat([[1, 2], [2, 4]]).solve(arb_mat([[1], [2]]), algorithm="precond")


def test_polynomial_division_is_exact_or_raises():
    u, v = fmpq_mpoly_ctx.get(("g", 2), "lex").gens()
    assert (u * u - v * v) / (u - v) == u + v
    for dividend, divisor in [(u + 1, v), *((kind([1, 0, 1]), kind([1, 1])) for kind in (fmpq_poly, fmpz_poly))]:
        with pytest.raises(DomainError):
            dividend / divisor


def test_flint_rationals_are_not_fractions():
    assert fmpq(1, 3) != Fraction(1, 3)


def test_flint_rounds_ties_to_even():
    assert [fmpq(k, 2).round() for k in (1, 3, 5, -5)] == [0, 2, 2, -2]


def test_numbers_pickle_and_polynomials_do_not():
    assert pickle.loads(pickle.dumps([fmpq(1, 3), fmpz(7)])) == [fmpq(1, 3), 7]
    with pytest.raises(TypeError):
        pickle.dumps(fmpq_poly([1, 2]))


def test_flint_converts_numbers_that_are_too_long_for_python():
    digits = "7" * 5000
    assert sys.int_info.default_max_str_digits < len(digits)
    assert str(fmpz(digits)) == digits


def test_products_of_float_matrices_are_exact_on_small_integers():
    left, right = np.random.default_rng(0).integers(-(2**22), 2**22, (2, 200, 200))
    assert np.array_equal((left.astype(np.float64) @ right.astype(np.float64)).astype(np.int64), left @ right)


def test_division_in_z3_is_total():
    solver, v = z3.Solver(), z3.Real("v")
    solver.add(v == 0, 1 / v == 5)
    assert solver.check() == z3.sat


def test_z3_counts_real_roots_from_the_left_and_from_one():
    for side, index in [(-1, 1), (1, 2)]:
        solver, v = z3.SolverFor("QF_NRA"), z3.Real("v")
        solver.add(v * v == 2, side * v > 0)
        assert solver.check() == z3.sat
        assert solver.model()[v].index() == index
        assert [c.as_long() for c in solver.model()[v].poly()] == [-2, 0, 1]


def test_sympy_symbols_differ_by_their_assumptions_and_relations_collapse():
    a = sympy.Symbol("a", positive=True)
    assert a != sympy.Symbol("a")
    assert (a > 0) is sympy.true


def test_sympy_misreads_text_that_we_therefore_read_ourselves():
    assert sympy.parse_expr("2^3") == 1
    assert sympy.Rational("1 5") == 15


def test_toml_hands_over_decimals_unrounded():
    assert tomllib.loads("v = 0.10000000000000000001", parse_float=Decimal)["v"] == Decimal("0.10000000000000000001")


def test_the_csv_sniffer_splits_one_column_of_decimals():
    assert csv.Sniffer().sniff("1.5\n2.5\n3.5\n").delimiter in "5."
