"""The entries of a problem. A plain number is held as a rational, since a table may have millions of them."""

from __future__ import annotations

from collections.abc import Iterable

from flint import fmpq

from symkernel.evaluation.evaluator import Evaluator
from symkernel.evaluation.operators import as_scalar
from symkernel.exact.matrices.matrix import Matrix, matrix
from symkernel.exact.numbers.quotient import Scalar
from symkernel.language.building import literal, number
from symkernel.language.terms import Term

Datum = fmpq | Term
Table = tuple[tuple[Datum, ...], ...]


def as_term(datum: Datum) -> Term:
    return datum if isinstance(datum, Term) else number(datum)


def as_datum(term: Term) -> Datum:
    value = literal(term)
    return term if value is None else value


def are_rational(data: Iterable[Datum]) -> bool:
    return set(map(type, data)) <= {fmpq}


def value_of(datum: Datum) -> Scalar:
    """Its value in the current case."""
    return as_scalar(Evaluator().value(datum), "an entry") if isinstance(datum, Term) else datum


def matrix_of(rows: Table, width: int) -> Matrix:
    entries = [datum for row in rows for datum in row]
    return matrix(len(rows), width, entries if are_rational(entries) else map(value_of, entries))
