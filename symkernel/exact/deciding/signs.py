"""The sign and the digits of a number that has no symbols in it, and the case for computing with such numbers."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import TypeVar

from flint import arb, ctx, fmpq, fmpz

from symkernel.deadline import require_time
from symkernel.errors import LimitError, UndecidedError
from symkernel.exact.deciding.translation import solve
from symkernel.exact.numbers.balls import ball_ends, magnitude
from symkernel.exact.numbers.case import (
    ANY_SIGN,
    NEGATIVE,
    NONZERO,
    NULL,
    POSITIVE,
    Case,
    Constraint,
    ImpreciseError,
    OverlapError,
    TieError,
    current,
)
from symkernel.exact.numbers.column import items_of
from symkernel.exact.numbers.functions import SCALAR_FUNCTIONS
from symkernel.exact.numbers.logarithms import without_logarithms
from symkernel.exact.numbers.printing import decimal_text
from symkernel.exact.numbers.quotient import Quotient, Scalar, simplest
from symkernel.exact.numbers.relations import vanishes
from symkernel.exact.numbers.ring import Generator, Polynomial, Ring
from symkernel.exact.numbers.scalars import ball_signs, rational_sign
from symkernel.exact.numbers.substitution import substitute

QUICK_PRECISIONS = (128, 512, 2048)
SLOW_PRECISIONS = (8192, 32768)
_LONGEST_UNSHIFTED = 100_000  # bits before or after the point
Result = TypeVar("Result")


class NumericCase(Case):
    """No symbols: every question has one answer, and there is nothing to note."""

    def test(self, constraint: Constraint) -> bool:
        polynomials = items_of(constraint.polynomial)
        return all(sign_at(simplest(constraint.ring, p), {}) & constraint.signs for p in polynomials)

    def evident_signs(self, ring: Ring, polynomial: Polynomial) -> int:
        return ANY_SIGN

    def accept(self, constraint: Constraint) -> None:
        """Balls settle a strict sign as fast as a lemma would."""


class FormalCase(NumericCase):
    """For rewriting a value that is known to be defined, whose divisors are therefore not zero."""

    def test(self, constraint: Constraint) -> bool:
        if constraint.signs != NONZERO:
            raise UndecidedError("a rewriting rule asked for a sign")
        return True


def is_identically_zero(value: Scalar) -> bool:
    """True only if the relations between atoms make the value zero."""
    with FormalCase():
        return vanishes(value)


def enclose(value: Scalar, symbols: Mapping[str, Scalar], precision: int) -> Scalar:
    """A ball around the value at these symbols, or the value itself if it is rational."""
    with NumericCase(precision):
        return substitute(value, symbols)


def sign_at(value: Scalar, symbols: Mapping[str, Scalar]) -> int:
    """The sign of the value when every symbol is given: by balls if it is not zero, by algebra if it is."""
    if sign := _strict_sign(value, symbols, QUICK_PRECISIONS):
        return sign
    with NumericCase():
        value = substitute(value, symbols)
    if is_identically_zero(value) or _is_algebraic_zero(value) or _is_logarithm_of_one(value):
        return NULL
    if sign := _strict_sign(value, {}, SLOW_PRECISIONS):
        return sign
    raise OverlapError(f"the enclosures overlap at {SLOW_PRECISIONS[-1]} bits, and no known relation makes a tie")


def _strict_sign(value: Scalar, symbols: Mapping[str, Scalar], precisions: Iterable[int]) -> int:
    for precision in precisions:
        try:
            ball = enclose(value, symbols, precision)
        except ImpreciseError:
            continue
        signs = rational_sign(ball) if type(ball) is fmpq else ball_signs(ball)
        if signs in (NEGATIVE, NULL, POSITIVE):
            return signs
    return 0


def is_algebraic(generator: Generator) -> bool:
    """Whether polynomial equations and inequalities in the symbols fix its value."""
    if generator.kind not in ("symbol", "root") and not SCALAR_FUNCTIONS[generator.kind].is_algebraic:
        return False
    inner = [argument.ring for argument in generator.arguments if type(argument) is Quotient]
    return all(is_algebraic(g) for ring in inner for g in ring.generators)


def _is_algebraic_zero(value: Scalar) -> bool:
    if type(value) is not Quotient or not all(map(is_algebraic, value.ring.generators)):
        return False
    try:
        return solve([Constraint(value.ring, value.fraction()[0], NONZERO)]) is None
    except UndecidedError:
        return False


def _is_logarithm_of_one(value: Scalar) -> bool:
    if type(value) is not Quotient:
        return False
    with NumericCase():
        plain = without_logarithms(value.ring, value.fraction()[0])
    return plain is not None and (is_identically_zero(plain) or _is_algebraic_zero(plain))


def exactly(compute: Callable[[], Result]) -> Result:
    """Run a computation with irrationals as atoms, even if the current case holds them as balls."""
    if current().precision is None:
        return compute()
    with NumericCase():
        return compute()


def at_rising_precision(compute: Callable[[], Result], *, start: int = 0, patient: bool = True) -> Result:
    """Run a computation without symbols: in balls first, and exactly if they cannot tell a zero from a small number.

    Unless it is `patient`, it tries no higher precision once two numbers agree to some ninety digits.
    """
    ladder = [*(start + bits for bits in QUICK_PRECISIONS), None, *(start + bits for bits in SLOW_PRECISIONS)]
    reached, is_tied, obstacle = 0, False, ""
    for precision in ladder:
        if precision is not None and is_tied and not patient:
            continue
        require_time()
        try:
            with NumericCase(precision):
                return compute()
        except ImpreciseError as error:
            reached, is_tied = precision or reached, isinstance(error, TieError)
        except UndecidedError as error:
            if precision is not None:
                raise
            obstacle = f", and {'no known relation makes a tie' if isinstance(error, OverlapError) else error}"
        except LimitError:
            if not reached:
                raise
            obstacle = obstacle or ", and a closer look would be too large"
    raise OverlapError(f"the enclosures overlap at {reached} bits{obstacle}")


def certified_digits(value: Scalar, digits: int) -> str:
    """The value rounded to this many significant digits. A ball that leaves one of them open is refused."""
    if type(value) is Quotient:
        if sign_at(value, {}) == NULL:
            return "0"
        return _digits_of_atoms(value, digits)
    if type(value) is fmpq:
        return decimal_text(value, digits)
    if value.is_finite() and (value.is_zero() or not value.contains(0)):
        shift = _decimal_shift(value)
        low, high = (decimal_text(end, digits) for end in ball_ends(value * arb(10) ** -shift if shift else value))
        if low == high:
            mantissa, _, exponent = low.partition("e")
            return f"{mantissa}e{'+' if shift > 0 else ''}{fmpz(int(exponent) + shift)}" if shift else low
    raise ImpreciseError("the enclosure leaves a digit open")


def _decimal_shift(ball: arb) -> int:
    """A power of ten to take out of a ball whose ends would be long rationals. What is left keeps an exponent."""
    exponent = magnitude(ball.mid())
    if abs(exponent) < _LONGEST_UNSHIFTED:
        return 0
    with ctx.workprec(exponent.bit_length() + 64):
        return int(ball_ends(exponent * arb(2).log() / arb(10).log())[0].floor()) + 100


def _digits_of_atoms(value: Quotient, digits: int) -> str:
    for precision in (*QUICK_PRECISIONS, *SLOW_PRECISIONS):
        try:
            with NumericCase(precision + 4 * digits):
                return certified_digits(substitute(value, {}), digits)
        except ImpreciseError:
            continue
    raise UndecidedError("the value is too close to a rounding boundary for its digits to be certified")
