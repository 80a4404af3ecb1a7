"""The floats of SymPy and mpmath, whose precision varies and whose exponents have no bound."""

from __future__ import annotations

import sys
from typing import Any

import sympy
from flint import fmpq, fmpz
from mpmath import libmp

from symkernel import limits
from symkernel.errors import InputError, abridged
from symkernel.exact.numbers.printing import decimal_text
from symkernel.language.numerals import numeral

_DOUBLE = sys.float_info.mant_dig
_GUARD_BITS = 64


def is_multiprecision(value: object) -> bool:
    """Whether it is a real float of SymPy or mpmath. An interval is not one."""
    return isinstance(value, sympy.Float) or (
        hasattr(type(value), "_mpf_") and not hasattr(value, "_mpi_") and not isinstance(value, sympy.Basic)
    )


def binary_value(value: Any) -> fmpq:
    """The float's exact value."""
    if value._mpf_ in (libmp.fnan, libmp.finf, libmp.fninf):
        raise InputError(f"{value} is not a number that can be used. Remove it, or give its value.")
    is_negative, mantissa, exponent, _ = value._mpf_
    limits.require(abs(exponent) * 3 // 10, limits.DIGITS, "the number of digits of a number")
    return fmpq(int(-mantissa if is_negative else mantissa)) * fmpq(2) ** int(exponent)


def decimal_value(value: Any) -> fmpq:
    """The decimal that the float prints as, provided that this decimal gives the float back.

    At 53 bits, that is the rule for Python's floats: at most 15 digits, or a whole number below 2^53.
    """
    exact = binary_value(value)
    precision = value._prec if isinstance(value, sympy.Float) else max(value.context.prec, value._mpf_[3], _DOUBLE)
    digits = libmp.prec_to_dps(precision)
    text = decimal_text(exact, digits)
    printed = numeral(text)
    assert printed is not None
    if libmp.from_rational(int(printed.p), int(printed.q), precision, "n") == value._mpf_:
        return printed
    if exact.q == 1 and abs(exact) < 2**_DOUBLE:
        return exact
    if precision < _DOUBLE:
        return printed  # The caller has asked for just these few digits.
    raise InputError(
        f"the float {abridged(text)} has more than the {digits} digits that it prints, so it is not clear what was "
        "meant. Use a Rational, text, or symkernel.binary(v) for the exact binary value."
    )


def sympy_float(text: str, digits: int) -> Any:
    """The Float of this many digits that is nearest to a decimal, of any length and with any exponent."""
    precision = libmp.dps_to_prec(digits)
    mantissa, _, exponent = text.partition("e")
    whole, _, fraction = mantissa.partition(".")
    figures, shift = int(fmpz(whole + fraction)), int(fmpz(exponent.lstrip("+") or "0")) - len(fraction)
    if abs(shift) <= limits.DIGITS:
        parts = libmp.from_rational(figures * 10 ** max(shift, 0), 10 ** max(-shift, 0), precision, "n")
    else:
        power = libmp.mpf_pow_int(libmp.from_int(10), shift, precision + _GUARD_BITS)
        parts = libmp.mpf_mul(libmp.from_int(figures), power, precision, "n")
    return sympy.Float._new(parts, precision, zero=False)
