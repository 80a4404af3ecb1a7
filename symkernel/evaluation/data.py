"""The entries of a problem: numbers, or formulas that a case evaluates."""

from __future__ import annotations

from flint import fmpq

from symkernel.evaluation.builtins import CONSTANTS
from symkernel.evaluation.evaluator import Evaluator
from symkernel.evaluation.operators import as_scalar
from symkernel.exact.matrices.matrix import Matrix, matrix
from symkernel.exact.numbers.quotient import Scalar
from symkernel.language.tree import Node, plain_names

Datum = fmpq | Node


Table = tuple[tuple[Datum, ...], ...]


def symbols_in(node: Node) -> set[str]:
    return plain_names(node) - CONSTANTS


def value_of(datum: Datum, role: str) -> Scalar:
    return datum if type(datum) is fmpq else as_scalar(Evaluator().value(datum), role)  # type: ignore[arg-type]


def matrix_of(rows: Table, width: int, role: str) -> Matrix:
    entries = [datum for row in rows for datum in row]
    return matrix(
        len(rows), width, [value_of(datum, role) for datum in entries] if Node in map(type, entries) else entries
    )
