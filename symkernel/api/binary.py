"""Floats at their exact binary values."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from fractions import Fraction
from math import isfinite
from numbers import Rational
from typing import Any

import sympy
from flint import fmpq

from symkernel.api import arrays
from symkernel.api.multiprecision import binary_value, is_multiprecision
from symkernel.errors import InputError, abridged
from symkernel.language.formulas import Formula
from symkernel.problems import entries


def binary(values: Any) -> Any:
    """The same number, formula or data, with every float at its exact binary value. An array becomes lists.

    >>> binary(0.5), binary([0.1])
    (Fraction(1, 2), [Fraction(3602879701896397, 36028797018963968)])
    """
    if isinstance(values, float):
        if not isfinite(values):
            raise InputError(f"{values} has no exact value. Remove it from the data.")
        return _fraction(values)
    if is_multiprecision(values):
        exact = binary_value(values)
        return Fraction(int(exact.p), int(exact.q))
    if isinstance(values, sympy.MatrixBase | sympy.NDimArray):
        return binary(values.tolist())
    if isinstance(values, sympy.Basic):
        return values.xreplace({part: sympy.Rational(binary(part)) for part in values.atoms(sympy.Float)})
    if arrays.is_array(values):
        return arrays.as_lists(values, arrays.CellReaders(_fraction, binary))
    if values is None or isinstance(values, Rational | fmpq | str | Formula) or entries.rational(values) is not None:
        return values
    if isinstance(values, Mapping):
        return {key: binary(value) for key, value in values.items()}
    if isinstance(values, set | frozenset):
        raise InputError("a set has no order. Give a list.")
    if isinstance(values, Iterable) and not isinstance(values, bytes):
        return [binary(value) for value in values]
    if hasattr(values, "tolist"):
        return binary(values.tolist())
    raise InputError(f"{abridged(repr(values))} is not a real number. Remove it, or give its value.")


def _fraction(value: Any) -> Fraction:
    return Fraction(*value.as_integer_ratio())
