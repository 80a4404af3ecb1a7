"""A caller's objects as the plain numbers, text, lists and formulas that a problem is read from."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from decimal import Decimal
from fractions import Fraction
from itertools import chain
from typing import Any

import numpy as np
import sympy
from flint import fmpq

from symkernel.api import arrays
from symkernel.api.bringing import closed
from symkernel.api.from_sympy import FromSympy, exact_value
from symkernel.api.multiprecision import decimal_value, is_multiprecision
from symkernel.api.symbols import SymbolTable
from symkernel.errors import InputError, LimitError
from symkernel.language.arguments import is_argument_name
from symkernel.language.context import KERNEL
from symkernel.language.formulas import Formula, Use
from symkernel.language.numerals import float_value
from symkernel.language.terms import Term
from symkernel.problems.problem import Problem

_PLAIN = frozenset([int, str, fmpq, Fraction, Decimal, float, Formula, type(None)])


class Reader:
    """Converts objects by the part that they play, and keeps their SymPy symbols beside those of the given tables."""

    def __init__(self, *tables: SymbolTable) -> None:
        self.symbols = SymbolTable(*tables)
        self.met: set[str] = set()  # These are the names of the symbols in what it has converted.
        self.kernels: list[Problem] = []  # A problem must take on the domains and the assumptions of these.
        self.has_decimals = False  # This says whether a float has become a rational that is not whole.

    def plain(self, value: Any) -> Any:
        """Formulas, statements or names, alone or in lists and mappings."""
        return self._guarded(value, is_data=False)

    def data(self, value: Any) -> Any:
        """Numbers, among which a truth value is 0 or 1. Text in an array must be a numeral."""
        return self._guarded(value, is_data=True)

    def function(self, value: Any) -> Any:
        """Formulas in which x, x1, x2, … are the input."""
        plain, met = self._with_symbols(value)
        self.symbols.add_arguments(name for name in met if is_argument_name(name, "x"))
        return plain

    def kernel(self, value: Any) -> Any:
        """A formula in x and y, or a Gram matrix, all of whose symbols are data. A Kernel gives its own."""
        if is_kernel(value):
            self.symbols = SymbolTable(self.symbols, value._symbols)
            self.kernels.append(value._problem)
            return value._source
        plain, met = self._with_symbols(value)
        if isinstance(plain, Formula):
            require_no_family(met)
            self.symbols.add_arguments(filter(is_argument_name, met))
        return plain

    def given_kernel(self, value: Any) -> Any:
        """As `kernel`, for a kernel that stands beside the problem's own."""
        if not is_kernel(value) or (own := closed(value._problem)) is None:
            return self.kernel(value)
        self.kernels.append(own)
        return own[KERNEL]

    def _kernel_in_a_claim(self, kernel: Any) -> Formula:
        if kernel._problem.is_table:
            raise InputError('a Gram matrix has no formula. Declare given={"L": "kernel"}, and fix L in values.')
        return Formula.of(f"kernel({Formula.of(self.given_kernel(kernel))})")

    def _with_symbols(self, value: Any) -> tuple[Any, set[str]]:
        """The plain value, and the names of the SymPy symbols in it."""
        earlier, self.met = self.met, set()
        plain, met = self.plain(value), self.met
        self.met = earlier | met
        return plain, met

    def _guarded(self, value: Any, *, is_data: bool) -> Any:
        try:
            return self._converted(value, is_data)
        except RecursionError:
            raise LimitError("the depth of the formula or list is too large.") from None

    def _converted(self, value: Any, is_data: bool) -> Any:
        if type(value) in _PLAIN or isinstance(value, Term):
            return value
        if isinstance(value, list | tuple):
            cells = chain.from_iterable(value) if set(map(type, value)) == {list} else value
            return value if _PLAIN.issuperset(map(type, cells)) else [self._converted(v, is_data) for v in value]
        if isinstance(value, bool | np.bool_):
            return int(value) if is_data else bool(value)
        if isinstance(value, np.floating) and np.isfinite(value):
            return self._float(value)
        if isinstance(value, sympy.MatrixBase):
            return self._converted([row[0] if value.cols == 1 else row for row in value.tolist()], is_data)
        if isinstance(value, sympy.NDimArray):
            return self._converted(value.tolist(), is_data)
        if is_data and isinstance(value, sympy.Rational | sympy.Float):
            return exact_value(value)
        if isinstance(value, sympy.Basic) and not isinstance(value, sympy.Tuple):
            converter = FromSympy(self.symbols)
            term = converter.term(value)
            self.met |= converter.met
            return Formula.of(term)
        if is_kernel(value):
            if is_data:
                raise InputError('a number is needed, not a kernel. To fix one, declare it: given={"L": "kernel"}.')
            return self._kernel_in_a_claim(value)
        if is_multiprecision(value):
            return decimal_value(value)
        if arrays.is_array(value):
            if not is_data and _is_text(value):
                return np.asarray(value).tolist()
            return arrays.as_lists(value, arrays.CellReaders(self._float, self.data))
        if isinstance(value, Mapping):
            return self.mapping(value, lambda _, item: self._converted(item, is_data))
        if isinstance(value, set | frozenset):
            raise InputError("a set has no order. Give a list.")
        if hasattr(value, "tolist"):
            return self._converted(value.tolist(), is_data)
        if isinstance(value, Iterable) and not isinstance(value, str | bytes):
            return [self._converted(item, is_data) for item in value]
        return value

    def _float(self, value: Any) -> fmpq:
        found = float_value(value)
        self.has_decimals = self.has_decimals or found.q > 1
        return found

    def mapping(self, value: Mapping[Any, Any], convert: Callable[[str, Any], Any]) -> dict[str, Any]:
        """The items by their names, each as `convert` gives it from its name and its value."""
        found = {}
        for key, item in value.items():
            label = self.symbols.add(key) if isinstance(key, sympy.Symbol) else str(key)
            if label in found:
                raise InputError(f"{label} is given twice. Keep one of them.")
            found[label] = convert(label, item)
        return found


def is_kernel(value: object) -> bool:
    """Whether it is a Kernel. That class is built on this module, so it is known here by its attribute."""
    return hasattr(type(value), "_source")


def require_no_family(labels: Iterable[str]) -> None:
    """Refuse a symbol that a kernel's formula would read as a named kernel."""
    for label in sorted(labels):
        if Use("name", label).family:
            raise InputError(f"the symbol {label} would be read as the kernel of that name. Rename it.")


def _is_text(array: Any) -> bool:
    """Whether it is one text or a row of them, such as the names of a data frame's columns."""
    return np.ndim(array) <= 1 and not hasattr(array, "toarray") and all(isinstance(c, str) for c in np.ravel(array))
