"""Symbols that enter one strict inequality, and only to the second degree, can be removed by linear algebra.

Such are the outcomes of a regression and the coefficients of a given function. They are what z3 finds hardest.
"""

from __future__ import annotations

from collections.abc import Sequence

from flint import fmpq

from symkernel.exact.matrices.matrix import Matrix, from_rows
from symkernel.exact.numbers.case import NEGATIVE, POSITIVE, Constraint
from symkernel.exact.numbers.quotient import ZERO, Quotient, coefficients_in


def quadratic_form(last: Constraint, others: Sequence[Constraint]) -> Matrix | None:
    """The matrix of a quadratic that the last constraint says is negative, in symbols that the others do not have."""
    names = _quadratic_symbols(last, others)
    if not names or last.signs not in (NEGATIVE, POSITIVE):
        return None
    return _form(Quotient(last.ring, last.polynomial if last.signs == NEGATIVE else -last.polynomial), names)


def _quadratic_symbols(constraint: Constraint, others: Sequence[Constraint]) -> list[str]:
    ring = constraint.ring
    busy = set[str]().union(
        *(c.ring.symbols for c in others), *(g.symbols for g in ring.generators if g.kind != "symbol")
    )
    terms = [exponents for exponents, _ in ring.terms(constraint.polynomial)]
    degrees, names = [0] * len(terms), []
    for place, generator in enumerate(ring.generators):
        raised = [degree + exponents[place] for degree, exponents in zip(degrees, terms)]
        if generator.kind == "symbol" and generator.text not in busy and max(raised) <= 2:
            degrees = raised
            names.append(generator.text)
    return names


def _form(value: Quotient, names: list[str]) -> Matrix:
    """The symmetric M with `value == (v, 1).T @ M @ (v, 1)`."""
    size = len(names) + 1
    rows = [[ZERO] * size for _ in range(size)]
    for exponents, coefficient in coefficients_in(value, names).items():
        i, j, *_ = [place for place, k in enumerate(exponents) for _ in range(k)] + [size - 1] * 2
        rows[i][j] = rows[j][i] = coefficient if i == j else coefficient * fmpq(1, 2)
    return from_rows(rows, size)
