"""Scalars as text in SymPy's syntax, without SymPy and without Python's limit on digits."""

from __future__ import annotations

import re

from flint import arb, fmpq

from symkernel.exact.numbers.case import RELATIONS, Constraint
from symkernel.exact.numbers.quotient import Quotient, Scalar, lowest_terms
from symkernel.exact.numbers.ring import Polynomial, Ring

_FACTORED_TERMS = 60
_SYMBOL = re.compile(r"\b[^\W\d]\w*\b(?!\()")
# SymPy has some 900 names of its own. These are known not to be among them, and any other may be.
_FREE_IN_SYMPY = re.compile(
    r"(?!(?:[EINOQS]|E1)$)[^\W\d](?:_?[0-9]*|_\w)"
    r"|(?:alpha|delta|epsilon|eta|theta|kappa|lam|lamda|mu|nu|xi|rho|sigma|tau|phi|psi|omega|ell)(?:_?[0-9]*|_\w)"
)


def scalar_text(value: Scalar) -> str:
    """Equal rational functions of the same generators get the same text."""
    value = lowest_terms(value)
    if type(value) is not Quotient:
        return value.str(15) if type(value) is arb else str(value)
    constant, factors = tidy_factors(value)
    if len(factors) == 1 and factors[0][1] == 1:
        return polynomial_text(value.ring, factors[0][0] * constant)
    above = [_power_text(value.ring, f, e) for f, e in factors if e > 0]
    below = [_power_text(value.ring, f, -e) for f, e in factors if e < 0]
    if abs(constant.p) != 1 or not above:
        above.insert(0, str(abs(constant.p)))
    if constant.q != 1:
        below.insert(0, str(constant.q))
    text = ("-" if constant < 0 else "") + "*".join(above)
    return text if not below else f"{text}/{below[0]}" if len(below) == 1 else f"{text}/({'*'.join(below)})"


def sympy_text(value: Scalar) -> str:
    """Text that SymPy's `sympify` reads as this value: a symbol such as E or lambda is written `Symbol('E')`."""

    def spelled(match: re.Match[str]) -> str:
        return match[0] if match[0] == "pi" or _FREE_IN_SYMPY.fullmatch(match[0]) else f"Symbol('{match[0]}')"

    text = scalar_text(value)
    return _SYMBOL.sub(spelled, text) if type(value) is Quotient and value.ring.symbols else text


def tidy_factors(value: Quotient, *, always: bool = False) -> tuple[fmpq, list[tuple[Polynomial, int]]]:
    """A quotient in lowest terms as a constant and factors, the way a person would leave it.

    A polynomial is expanded unless `always` is set. The two sides of a fraction are factored if they are short.
    """
    constant, factors = value.numerator.leading_coefficient(), []
    if not always and all(exponent > 0 for _, exponent in value.factors):
        expanded = value.fraction()[0]
        content = value.ring.content(expanded)
        return content, [(expanded / content, 1)]
    for factor, exponent in value.factors:
        for piece, times in irreducible(value.ring, factor) if len(factor) <= _FACTORED_TERMS else [(factor, 1)]:
            factors.append((piece, times * exponent))
    return constant, sorted(factors, key=lambda pair: len(value.ring.terms(pair[0])))


def irreducible(ring: Ring, polynomial: Polynomial) -> list[tuple[Polynomial, int]]:
    """The primitive irreducible factors, with their multiplicities."""
    return [(factor / ring.content(factor), int(times)) for factor, times in polynomial.factor()[1]]


def polynomial_text(ring: Ring, polynomial: Polynomial) -> str:
    pieces = []
    for exponents, coefficient in ring.terms(polynomial):
        parts = [g.text if k == 1 else f"{g.text}**{k}" for g, k in zip(ring.generators, exponents) if k]
        if abs(coefficient.p) != 1 or not parts:
            parts.insert(0, str(abs(coefficient.p)))
        body = "*".join(parts) + (f"/{coefficient.q}" if coefficient.q != 1 else "")
        pieces.append(("- " if coefficient < 0 else "+ ") + body)
    text = " ".join(pieces) or "+ 0"
    return text[2:] if text[0] == "+" else "-" + text[2:]


def _power_text(ring: Ring, factor: Polynomial, exponent: int) -> str:
    text = polynomial_text(ring, factor)
    if factor not in ring.variables:
        text = f"({text})"
    return text if exponent == 1 else f"{text}**{exponent}"


def constraint_text(constraint: Constraint) -> str:
    relation = next(name for name, signs in RELATIONS.items() if signs == constraint.signs)
    return f"{polynomial_text(constraint.ring, constraint.polynomial)} {relation} 0"


def decimal_text(value: fmpq, digits: int) -> str:
    """The value rounded to this many significant digits, with ties going to the even neighbour."""
    if not value:
        return "0"
    size = abs(value)
    exponent = (size.p.bit_length() - size.q.bit_length()) * 30103 // 100000
    while size >= fmpq(10) ** (exponent + 1):
        exponent += 1
    while size < fmpq(10) ** exponent:
        exponent -= 1
    mantissa = round(size * fmpq(10) ** (digits - 1 - exponent))
    figures = str(mantissa)
    exponent += len(figures) - digits  # 9.99 may have rounded up to 10.0
    figures, sign = figures[:digits], "-" if value < 0 else ""
    if -5 <= exponent < 0:
        return f"{sign}0.{'0' * (-exponent - 1)}{figures}"
    if 0 <= exponent < digits:
        return f"{sign}{figures[: exponent + 1]}.{figures[exponent + 1 :]}".rstrip(".")
    return f"{sign}{figures[0]}.{figures[1:]}".rstrip(".") + f"e{exponent:+d}"
