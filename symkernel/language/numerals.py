"""Numbers as people type them, read exactly."""

from __future__ import annotations

import re
from typing import Any

from flint import fmpq, fmpz

from symkernel import limits

DECIMAL = r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
_NUMERAL = re.compile(rf"\s*([-+]?)\s*({DECIMAL})(?:\s*/\s*({DECIMAL}))?\s*")
# A year between hyphens, or a part with a leading zero beside a slash.
_DATE = re.compile(r"[0-9]{4}-[0-9]{2}(-[0-9]{2})?|([0-9]{1,2}-){2}[0-9]{4}|(?=.*/)(?=(.*/)?0[0-9])[0-9/]{3,10}")
_EXACT_INTEGERS = 2**53
_MOST_PLACES, _MOST_ZEROS = 340, 5  # The places are enough for any float.
TYPOGRAPHY = str.maketrans(
    {"−": "-", "–": "-", "×": "*", "·": "*", "⋅": "*", "÷": "/", "⁄": "/", "≤": "<=", "≥": ">=", "≠": "!="}
)


def decimal(text: str) -> fmpq:
    """The value of text that matches DECIMAL."""
    mantissa, _, exponent = text.lower().partition("e")
    whole, _, fraction = mantissa.partition(".")
    if len(text) > 30 or len(exponent) > 3:
        size = len(mantissa) + abs(int(fmpz(exponent.lstrip("+") or "0")))
        limits.require(size, limits.DIGITS, "the number of digits of a number")
    value, shift = fmpq(fmpz(whole + fraction)), int(fmpz(exponent.lstrip("+") or "0")) - len(fraction)
    return value * fmpq(10) ** shift if shift else value


def numeral(text: str) -> fmpq | None:
    """The value of a signed decimal or fraction, or None if the text is anything else."""
    match = _NUMERAL.fullmatch(text if text.isascii() else text.translate(TYPOGRAPHY))
    if match is None:
        return None
    value = decimal(match[2])
    if match[3]:
        if not (divisor := decimal(match[3])):
            return None
        value /= divisor
    return -value if match[1] == "-" else value


def decimal_places(value: fmpq) -> int | None:
    """How many digits follow its decimal point, or None if they never end or are very many."""
    if value.q.bit_length() > 4 * _MOST_PLACES or 10**_MOST_PLACES % (below := int(value.q)):
        return None
    return next(places for places in range(_MOST_PLACES + 1) if 10**places % below == 0)


def exact_decimal(value: fmpq, most_digits: int) -> str | None:
    """Its size as a decimal such as "0.25" or "1.5e-9", if that takes no more than so many significant digits."""
    if (places := decimal_places(value)) is None or len(figures := str((abs(value) * 10**places).p)) > most_digits:
        return None
    if places - len(figures) > _MOST_ZEROS:
        return f"{figures[0]}.{figures[1:]}".rstrip(".") + f"e{len(figures) - places - 1}"
    figures = figures.zfill(places + 1)
    return f"{figures[:-places]}.{figures[-places:]}" if places else figures


def looks_like_date(text: str) -> bool:
    """Whether the text is like 2024-01-15 or 01/02, which arithmetic would turn into a number that nobody meant."""
    text = text.strip()
    return len(text) <= len("2024-01-15") and bool(_DATE.fullmatch(text))


def float_value(value: Any) -> fmpq:
    """The shortest decimal that gives back this finite float, of Python or NumPy, in the float's own width.

    A whole float below 2^53 is that integer, though a float32 prints only its first digits.
    """
    if isinstance(value, float):
        if value.is_integer() and abs(value) < _EXACT_INTEGERS:
            return fmpq(int(value))
        text = float.__repr__(value)
    else:
        import numpy as np  # The command line has no such floats, and does not wait for NumPy.

        if value.is_integer() and abs(int(value)) < _EXACT_INTEGERS:
            return fmpq(int(value))
        # Unlike str, this does not depend on the caller's print options.
        text = np.format_float_scientific(value, unique=True)
    mantissa, _, exponent = text.partition("e")
    whole, _, fraction = mantissa.partition(".")
    digits, shift = int(whole + fraction), int(exponent or 0) - len(fraction)
    return fmpq(digits, 10**-shift) if shift < 0 else fmpq(digits * 10**shift)
