"""Decimals that may have been rounded. This only chooses the feedback: a rounded answer is never right."""

from __future__ import annotations

import re
from fractions import Fraction

from flint import fmpq

_DECIMAL = re.compile(r"(?<![\w.])(\d{0,30})\.(\d{1,60})(?![\w.])")
_LARGEST_DENOMINATOR = 1_000


def _unit(match: re.Match[str]) -> Fraction | None:
    # One significant digit is too near too many numbers.
    return Fraction(1, 10 ** len(match[2])) if len((match[1] + match[2]).lstrip("0")) > 1 else None


def last_place(formula: str) -> fmpq | None:
    """The unit of the last digit, if the formula is one decimal, perhaps negated, of two or more digits."""
    digits, _, exponent = formula.lstrip("(-").rstrip(")").upper().partition("E")
    if not re.fullmatch(r"(?:[-+]?\d{1,3})?", exponent) or (match := _DECIMAL.fullmatch(digits)) is None:
        return None
    return fmpq(10) ** int(exponent or 0) / unit.denominator if (unit := _unit(match)) else None


def unrounded(formula: str) -> str:
    """The formula with each decimal replaced by the fraction of least denominator that rounds to it."""

    def simplest(match: re.Match[str]) -> str:
        value, unit = Fraction(match[0]), _unit(match)
        nearest = (Fraction(round(value * below), below) for below in range(1, _LARGEST_DENOMINATOR) if unit)
        return next((f"({own})" for own in nearest if unit and 2 * abs(own - value) <= unit), match[0])

    return _DECIMAL.sub(simplest, formula)
