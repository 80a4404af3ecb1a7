"""What the ledger asks of values before it compares them."""

from __future__ import annotations

from collections import defaultdict

from flint import fmpq

from symkernel.evaluation.function import Function
from symkernel.evaluation.operators import Value
from symkernel.exact.matrices.lazy import LazyMatrix
from symkernel.exact.numbers.quotient import ONE, Quotient, Scalar
from symkernel.exact.numbers.relations import tidied
from symkernel.language.terms import Term
from symkernel.spaces.formulas import point_term
from symkernel.spaces.kernel import Kernel, Sections


def has_functions_of_symbols(value: Value) -> bool:
    """Whether it has a part such as sin(u), between which there may be identities that the arithmetic lacks."""
    if type(value) is LazyMatrix:
        return value.shape is not None and any(map(has_functions_of_symbols, value.dense.entries))
    if type(value) is Function:
        return any(has_functions_of_symbols(entry) for _, weights in value.parts for entry in weights.entries)
    if isinstance(value, list):
        return any(map(has_functions_of_symbols, value))
    value = tidied(value) if type(value) is Quotient else value
    return type(value) is Quotient and any(own.arguments and own.symbols for own in value.ring.generators)


def cancel_section_by_section(left: Function, right: Function) -> bool:
    """Whether they have the same weights on the same sections. That is far cheaper than the norm of a difference."""
    weights: dict[tuple[Kernel, Term], Scalar] = defaultdict(fmpq)
    for sign, function in ((ONE, left), (-ONE, right)):
        for basis, own in function.parts:
            if not isinstance(basis, Sections):
                return False
            for point, weight in zip(basis.points.rows(), own.entries):
                weights[basis.kernel, point_term(point)] += sign * weight
    return all(type(weight) is fmpq and not weight for weight in weights.values())
