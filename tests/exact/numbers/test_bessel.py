"""The Matérn profile against mpmath's Bessel function."""

import pytest
import sympy
from flint import arb, fmpq
from mpmath import mp

from symkernel import Claim, InputError, Kernel, Problem, check, derive, kernels, limits, prove
from symkernel.errors import LimitError
from symkernel.exact.deciding.signs import NumericCase
from symkernel.exact.numbers.bessel import matern_profile
from tests.spaces.named import assert_certified, real

ANY = Problem(kernel="1", points=[0])


def profile(order, size):
    return 2 ** (1 - order) / mp.gamma(order) * size**order * mp.besselk(order, size)


def encloses(ball, order, size):
    with mp.workdps(70):
        true = profile(real(order), abs(real(size)))
        with NumericCase(256):
            return arb(ball).contains(arb(mp.nstr(true, 65)))


@pytest.mark.parametrize("order", ["1/100", "1/3", "1/2", "2", "11/5", "21/2", str(limits.MATERN_ORDER)])
@pytest.mark.parametrize("size", ["1/1000000000000", "-2/3", "20", "95", "100000"])
def test_values_are_enclosed_closely(order, size):
    with NumericCase(128):
        ball = matern_profile(fmpq(order), fmpq(size))
    assert encloses(ball, order, size) and ball.rel_accuracy_bits() > 100


@pytest.mark.parametrize("order", ["1/100", "1/3", "7/3"])
@pytest.mark.parametrize(("low", "high"), [("1/1024", "1/512"), ("1/4", "3"), ("-1/8", "1/4"), ("30", "31")])
def test_a_wide_ball_has_the_values_at_its_ends(order, low, high):
    with NumericCase(128):
        ball = matern_profile(fmpq(order), arb(fmpq(low)).union(arb(fmpq(high))))
    assert encloses(ball, order, low) and encloses(ball, order, high)
    assert fmpq(low) > 0 or ball.contains(1)


def test_the_order_is_positive_and_within_its_limit():
    assert check("matern_profile(0, 1) > 0", ANY).status == "inapplicable"
    with pytest.raises(LimitError):
        ANY.value(f"matern_profile({limits.MATERN_ORDER} + 1/2, 1)")


@pytest.mark.parametrize("order", ["1/3", "1", "7/3"])
@pytest.mark.parametrize("place", ["1/2", "-2"])
def test_the_derivative(order, place):
    problem = Problem(kernel="1", points=[0], values={"s": place})
    with mp.workdps(30):
        true = mp.diff(lambda s: profile(real(order), abs(3 * s)), real(place))
    assert_certified(problem, f"diff(matern_profile({order}, 3*s), s)", true, digits=15)


def test_derivatives_at_zero_are_not_made_up():
    problem = Problem(kernel="1", points=[0], values={"s": 0})
    assert problem.value("diff(diff(matern_profile(3, s), s), s)") == sympy.Rational(-1, 4)
    assert check("diff(matern_profile(1/3, s), s) == 0", problem).status == "undecided"
    assert check("diff(matern_profile(s + 1, 1), s) == 0", problem).status == "undecided"


@pytest.mark.parametrize("verb", [check, prove])
def test_its_bounds_for_symbols(verb):
    def status(text):
        return verb(Claim(text, given={"nu": "number", "s": "number"}, assume="nu > 0"), ANY).status

    assert status("0 < matern_profile(nu, s) <= 1") == "holds"
    assert status("matern_profile(nu, s) < 1") == "refuted"


@pytest.mark.parametrize("order", [1, "1/3", 2.2, sympy.Symbol("nu", positive=True)], ids=str)
@pytest.mark.parametrize("scale", [[2, 3], sympy.Symbol("l", positive=True)], ids=str)
def test_through_sympy_and_back(order, scale):
    kernel = kernels.matern(nu=order, length_scale=scale)
    again = Kernel(kernel.formula)
    assert kernel.formula.has(sympy.besselk) and check("psd(K)", again)
    values = [own([0, 1], [1, 3]).subs(dict.fromkeys(kernel.formula.free_symbols, 2)) for own in (kernel, again)]
    assert float(values[0]) == pytest.approx(float(values[1]), rel=1e-12)
    assert again([1, 2], [1, 2]) == 1


def test_a_bessel_function_from_sympy():
    x, y = sympy.symbols("x y")
    for order in (0, 1, -2):
        own = sympy.besselk(order, abs(x - y))
        assert float(Kernel(own)(0, 2)) == pytest.approx(float(own.subs({x: 0, y: 2})))
    assert check("psd(K)", Kernel(abs(x - y) * sympy.besselk(1, abs(x - y))))
    assert not check("psd(K)", Kernel((x - y) * sympy.besselk(1, x - y)))
    with pytest.raises(InputError, match="gamma"):
        Kernel(sympy.besselk(sympy.Rational(1, 3), abs(x - y)))


def test_a_page_prints_and_explains_it():
    page = derive("psd(K)", kernels.matern(nu=1)).latex()
    assert r"\mathcal{M}" in page and "Bessel" in page
