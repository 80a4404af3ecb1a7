"""Numbers as people type them, read exactly."""

from __future__ import annotations

import re

from flint import fmpq, fmpz

from symkernel import limits

DECIMAL = r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
_NUMERAL = re.compile(rf"\s*([-+]?)\s*({DECIMAL})(?:\s*/\s*({DECIMAL}))?\s*")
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
