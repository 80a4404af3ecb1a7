"""A macro or a given may hide a word from the user's text, and never from a property, a method or the oracle."""

import pytest
import sympy

from symkernel import Ensemble, InputError, Kernel, Problem, Ridge, oracle

RIDGE_WORDS = ["fit", "alpha", "gamma", "d", "loss", "objective", "variance", "u", "points"]
ENSEMBLE_WORDS = ["fhat", "fe", "f", "members", "Je", "Jm", "w", "norm2", "sum", "p", "q"]


def ridge(**keys):
    return Ridge("1 + x*y", [0, 1], [1, 3], ridge=1, **keys)


def ensemble(**keys):
    return Ensemble(["1 + x*y + x^2*y^2", "1 + x*y + x^3*y^3"], [0, 1], "1 + 2*x", **keys)


@pytest.mark.parametrize("word", RIDGE_WORDS)
def test_a_macro_changes_nothing_that_a_ridge_run_reports(word):
    def report(run):
        values = [run.fit, run.alpha, run.gamma, run.d, run.loss, run.objective, run.predict(2), run.variance([2, 3])]
        return values, oracle.audit_predictions(run, [2], [3.0]), oracle.audit_variances(run, [2], [1.0])

    hidden = ridge(let={word: "77"})
    assert hidden.value(word) == hidden.value(sympy.Symbol(word)) == 77
    assert report(hidden) == report(ridge())


@pytest.mark.parametrize("word", ENSEMBLE_WORDS)
def test_a_macro_changes_nothing_that_an_ensemble_reports(word):
    def report(pair):
        return pair.members, pair.mean, pair.errors, pair.Je, pair.Jm, pair.spread

    hidden = ensemble(let={word: "77"})
    assert hidden.value(word) == 77
    assert report(hidden) == report(ensemble())


def test_a_macro_keeps_its_meaning_in_an_argument():
    assert ridge(let={"loss": "2"}).predict("loss") == ridge().predict(2)
    with pytest.raises(InputError, match="the symbol loss"):
        ridge().predict("loss")


def test_a_given_hides_no_word_of_a_method():
    problem = Problem(kernel="(1 + x*y)^2", given={"norm2": "function"})
    assert problem._of_functions("norm2(g)", g="1 + x") == sympy.Rational(3, 2)


def test_a_function_of_sympy_is_not_hidden():
    assert ridge(let={"exp": "1", "pi": "3"}).value(sympy.exp(2) + sympy.pi) == sympy.exp(2) + sympy.pi


@pytest.mark.parametrize("name", ["g", "h", "u", "v", "points"])
def test_a_symbol_may_have_the_name_of_a_hole_or_of_a_loop_variable(name):
    c = sympy.Symbol(name, positive=True)
    kernel = Kernel(features=["1", "x"], weights=[1, c])
    assert kernel(c, 2) == 1 + 2 * c**2
    assert kernel.rkhs.inner(c, "x + 1") == c
    assert (kernel.rkhs & Kernel("x*y").rkhs).norm2("x") == (c + 1) / c
