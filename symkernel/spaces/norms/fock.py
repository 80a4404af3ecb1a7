"""The spaces of exp(c*x*y) and of the Gaussian, with any number of inputs.

The space of `exp(c*x*y)` holds the entire functions whose squared size has a finite integral against `exp(-c*|z|^2)`.
That of `exp(h(x)) * K(x, y) * exp(h(y))` holds `exp(h) * f`, with the norm of f.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial, reduce
from operator import mul

from symkernel.deadline import require_time
from symkernel.errors import UndecidedError
from symkernel.exact.deciding.signs import exactly
from symkernel.exact.numbers.case import POSITIVE
from symkernel.exact.numbers.quotient import ONE, ZERO, Scalar
from symkernel.exact.numbers.ring import Exponents
from symkernel.exact.numbers.scalars import divide, holds, is_zero, total
from symkernel.exact.numbers.substitution import substitute
from symkernel.spaces.kernel import FormulaKernel
from symkernel.spaces.norms.analytic import AnalyticModel
from symkernel.spaces.norms.closed_forms import ClosedForm, Coefficients, Mode, closed_form, independent, plus, vanishes
from symkernel.spaces.norms.euler import HALF, Complex
from symkernel.spaces.norms.germs import respelt
from symkernel.spaces.norms.proposals import formula_at, near_diagonal, pair_names
from symkernel.spaces.norms.rational import require_degree


def _power_of(place: int, degree: int, size: int) -> Exponents:
    return tuple(degree * (own == place) for own in range(size))


def _along(mode: Mode, place: int, size: int) -> tuple[Complex, Complex]:
    """The a and the b of `a*x^2 + b*x` in one coordinate of the exponent."""
    square, linear = (mode.exponent.get(_power_of(place, degree, size), Complex()) for degree in (2, 1))
    return square, linear


def _fits(mode: Mode, rates: Sequence[Scalar]) -> bool:
    """Whether the exponent has degree 2 at most, with |a| < c/2 in each coordinate."""
    if not vanishes({key: value for key, value in mode.exponent.items() if sum(key) > 2}):
        return False
    if not vanishes({key: value for key, value in mode.exponent.items() if sum(key) == 2 and 2 not in key}):
        raise UndecidedError("the function's exponent has a product of two different inputs")
    for place, rate in enumerate(rates):
        square = _along(mode, place, len(rates))[0] * 2
        gaps = [rate - square.real, rate + square.real] if square.is_plainly_real else [rate**2 - square.squared_size]
        if not all(holds(gap, POSITIVE) for gap in gaps):
            return False
    return True


def fock_member(modes: Sequence[Mode], rates: Sequence[Scalar]) -> list[Mode] | None:
    """The modes that are members, if the others cancel.

    If they do not, the sum is no member. Take the mode that grows fastest, and a complex line along which it does.
    There a member times `exp(-c*|z|^2/2)` has a finite integral of its square, and a sum of independent modes that do
    not decay has not.
    """
    fitting = [_fits(mode, rates) for mode in modes]
    if independent(mode for mode, fits in zip(modes, fitting) if not fits):
        return None
    return [mode for mode, fits in zip(modes, fitting) if fits]


def fock_inner(left: Sequence[Mode], right: Sequence[Mode], rates: Sequence[Scalar]) -> Scalar:
    """For two real sums of modes that are members. The pairing is bilinear, so imaginary parts cancel."""
    return total([_paired(first, second, rates).real for first in left for second in right])


def _paired(left: Mode, right: Mode, rates: Sequence[Scalar]) -> Complex:
    """With `D = c^2 - 4*a*A`, the product of `exp(a*x^2 + b*x)` and `exp(A*x^2 + B*x)` is `c * exp(E) / sqrt(D)`,
    where `E = (c*b*B + A*b^2 + a*B^2)/D`. A power of x is a derivative in b or B, and inputs multiply.
    """
    exponent, factor, tables = left.shift + right.shift, Complex(ONE), []
    for place, rate in enumerate(rates):
        (a, b), (other_a, other_b) = _along(left, place, len(rates)), _along(right, place, len(rates))
        ratio = Complex(ONE) - a * other_a * divide(4 * ONE, rate * rate)
        inverse = (ratio * rate * rate).inverse()
        bends = other_a * inverse * 2, inverse * rate, a * inverse * 2
        slopes = bends[0] * b + bends[1] * other_b, bends[1] * b + bends[2] * other_b
        exponent += (slopes[0] * b + slopes[1] * other_b) * HALF
        factor *= ratio.sqrt().inverse()
        degrees = [max((key[place] for key in mode.polynomial), default=0) for mode in (left, right)]
        tables.append(_derivatives(slopes, bends, degrees))
    terms = (
        reduce(mul, (table[m][n] for table, m, n in zip(tables, first, second)), u * v)
        for first, u in left.polynomial.items()
        for second, v in right.polynomial.items()
    )
    return sum(terms, Complex()) * factor * exponent.exp()


def _derivatives(slopes: Sequence[Complex], bends: Sequence[Complex], degrees: Sequence[int]) -> list[list[Complex]]:
    """The derivatives of exp(E) over exp(E), by their orders in b and in B, from those of the quadratic E."""
    require_degree(max(degrees))
    rows = [[Complex(ONE)]]
    for n in range(degrees[1]):
        rows[0].append(slopes[1] * rows[0][n] + bends[2] * rows[0][n - 1] * n)
    for m in range(degrees[0]):
        require_time()
        last, before = rows[m], rows[m - 1]
        rows.append(
            [slopes[0] * own + bends[0] * before[n] * m + bends[1] * last[n - 1] * n for n, own in enumerate(last)]
        )
    return rows


class FockModel(AnalyticModel):
    """The kernel is `scale * exp(shift + h(x) + h(y) + sum(rates[i] * x[i] * y[i]))`."""

    def __init__(self, kernel: FormulaKernel, scale: Scalar, shift: Complex, h: Coefficients, rates: list[Scalar]):
        super().__init__(kernel)
        self._scale, self._shift, self._h, self._rates = scale, shift, h, rates

    def member(self, form: ClosedForm) -> ClosedForm | None:
        if form.fraction is not None:
            return None
        modes = [Mode(p, plus(exponent, self._h, -1), shift - self._shift * HALF) for p, exponent, shift in form.modes]
        kept = fock_member(modes, self._rates)
        return None if kept is None else form._replace(modes=kept)

    def product(self, left: ClosedForm, right: ClosedForm) -> Scalar:
        return divide(fock_inner(left.modes, right.modes, self._rates), self._scale)


def fock_model(kernel: FormulaKernel) -> FockModel | None:
    return exactly(lambda: _recognised(kernel))


def _agrees(kernel: FormulaKernel, formula: Scalar, left: list[Scalar], right: list[Scalar]) -> bool:
    gap = formula_at(kernel, left, right) - substitute(formula, dict(zip(pair_names(kernel), left + right)))
    return is_zero(respelt(gap))


def _recognised(kernel: FormulaKernel) -> FockModel | None:
    size = kernel.dimension
    if kernel.domain.centre is None or (formula := near_diagonal(kernel)) is None:
        return None
    form = closed_form(formula.value, pair_names(kernel))
    if form.fraction is not None or len(form.modes) != 1 or set(form.modes[0].polynomial) != {(0,) * 2 * size}:
        return None
    ((polynomial, exponent, shift),) = form.modes
    if not all(value.is_plainly_real for value in (*polynomial.values(), *exponent.values(), shift)):
        return None
    scale = polynomial[(0,) * 2 * size].real
    rates = [exponent.get(_power_of(place, 1, size) * 2, Complex(ZERO)).real for place in range(size)]
    mixed = [key for key in exponent if any(key[:size]) and any(key[size:])]
    if len(mixed) != size or not all(holds(value, POSITIVE) for value in (scale, *rates)):
        return None
    if formula.edges and not kernel.domain.at_all_pairs(partial(_agrees, kernel, formula.value)):
        return None
    # A kernel is symmetric, so the terms in y alone are those in x alone.
    h = {key[:size]: value for key, value in exponent.items() if not any(key[size:])}
    return FockModel(kernel, scale, shift, h, rates)
