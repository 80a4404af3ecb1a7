"""Between the reference's Fractions and symkernel's own values."""

from fractions import Fraction

from flint import fmpq

from symkernel.exact.matrices.matrix import from_rows
from tests.reference import fraction


def exact(value):
    return fmpq(*Fraction(value).as_integer_ratio())


def exact_matrix(rows):
    return from_rows([list(map(exact, row)) for row in rows], len(rows[0]))


def fractions(values):
    return list(map(fraction, values))


def fraction_rows(matrix):
    return list(map(fractions, matrix.rows()))


def text(value):
    """A number, or nested lists of numbers, in the claim language."""
    return f"[{', '.join(map(text, value))}]" if isinstance(value, list) else f"({value})"
