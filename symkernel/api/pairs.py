"""Two kernels as one problem, in which their spaces can be compared."""

from __future__ import annotations

from typing import Any

import sympy

from symkernel.api.assembly import assembled
from symkernel.api.incoming import Reader
from symkernel.api.outgoing import as_sympy_matrix
from symkernel.api.problem import Problem
from symkernel.language.arguments import swapped
from symkernel.language.building import product_of, sum_of
from symkernel.language.context import KERNEL
from symkernel.problems.reading import kernel_formula

_COMMON = "common([kernel[1], kernel[2]])"
_PRODUCTS = f"[[inner(g, h, kernel[1]) + inner(g, h, kernel[2]) for g in {_COMMON}] for h in {_COMMON}]"


def pair_of(first: Problem, second: Problem) -> Problem:
    """An ensemble of the two kernels, with nothing to fit."""
    sources = [kernel._problem[KERNEL] for kernel in (first, second)]
    return assembled(
        Problem, [first, second], kernels=sources, points=None if first._problem.is_table else [], target=0
    )


def intersection_keys(pair: Problem, reader: Reader) -> dict[str, Any] | None:
    """The keys for the kernel of the functions that are in both spaces, or None if only 0 is.

    With a basis b of those functions, and the matrix M of their summed inner products, it is `b(x).T @ inv(M) @ b(y)`.
    """
    if not (basis := pair._evaluate(_COMMON)):
        return None
    inverse = as_sympy_matrix(pair._evaluate(f"inv({_PRODUCTS})"))
    if pair._problem.is_table:
        values = sympy.Matrix.hstack(*basis)
        return {"gram": (values * inverse * values.T).tolist()}
    functions = [kernel_formula(reader.plain(function)) for function in basis]
    terms = [
        product_of([kernel_formula(reader.plain(weight)), g, swapped(h)])
        for g, row in zip(functions, inverse.tolist())
        for h, weight in zip(functions, row)
        if weight != 0
    ]
    return {"kernel": sum_of(terms), "input_dim": int(pair._evaluate("input_dim"))}
