"""SymPy, NumPy and pandas objects as the plain numbers, lists and trees that a problem is read from."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from decimal import Decimal
from fractions import Fraction
from itertools import chain
from math import isfinite
from typing import Any

import sympy
from flint import fmpq

from symkernel.claims.entries import rational
from symkernel.errors import InputError, LimitError, abridged
from symkernel.spaces.trees import signed_sum
from symkernel.syntax.parser import is_name
from symkernel.syntax.tree import Node, call, name, number, product_of

_CALLS = {
    "exp": "exp",
    "log": "log",
    "sin": "sin",
    "cos": "cos",
    "tanh": "tanh",
    "Abs": "abs",
    "Max": "max",
    "Min": "min",
}
_LOGIC = {"And": "and", "Or": "or", "Not": "not"}
_SIGNS = {"positive": ">", "negative": "<", "nonnegative": ">=", "nonpositive": "<=", "nonzero": "!="}
_PLAIN = frozenset([int, str, fmpq, Fraction, Decimal, float, Node, type(None)])


def binary(values: Any) -> Any:
    """A float, or a list or array of them, at its exact binary value.

    >>> binary(0.5), binary([0.1])
    (Fraction(1, 2), [Fraction(3602879701896397, 36028797018963968)])
    """
    if isinstance(values, sympy.Float):
        return Fraction(*sympy.Rational(values).as_numer_denom())
    if hasattr(values, "to_numpy") or hasattr(values, "tolist"):
        values = (values.to_numpy() if hasattr(values, "to_numpy") else values).tolist()
    if isinstance(values, list | tuple):
        return [binary(value) for value in values]
    if isinstance(values, float) and not isfinite(values):
        raise InputError(f"{values} has no exact value. Remove it from the data.")
    return Fraction(values) if isinstance(values, float) else values


class Intake:
    """Converts a caller's objects, and keeps the SymPy symbols met on the way so that results can use them."""

    def __init__(self, symbols: Mapping[str, Any] | None = None) -> None:
        self.symbols: dict[str, Any] = dict(symbols or {})

    def plain(self, value: Any) -> Any:
        try:
            return self._plain(value)
        except RecursionError:
            raise LimitError("the depth of the formula or list is too large.") from None

    def _plain(self, value: Any) -> Any:
        if type(value) in _PLAIN:
            return value
        if isinstance(value, list | tuple):
            cells = chain.from_iterable(value) if set(map(type, value)) == {list} else value
            return value if _PLAIN.issuperset(map(type, cells)) else [self._plain(item) for item in value]
        if isinstance(value, Mapping):
            return {str(key): self._plain(item) for key, item in value.items()}
        if isinstance(value, sympy.MatrixBase):
            return self._plain([row[0] if value.cols == 1 else row for row in value.tolist()])
        if isinstance(value, sympy.Basic):
            return self._tree(value.as_expr() if isinstance(value, sympy.Poly) else value)
        if hasattr(value, "itertuples"):
            return self._plain(list(zip(*(value.iloc[:, place] for place in range(value.shape[1])))))
        if hasattr(value, "tolist"):
            # A float32 prints as the decimal that was meant, and its double does not.
            is_short = str(getattr(value, "dtype", "")) in ("float16", "float32")
            return self._plain((value.astype(str) if is_short else value).tolist())
        if isinstance(value, set | frozenset):
            raise InputError("a set has no order. Give a list.")
        return (
            [self._plain(item) for item in value]
            if isinstance(value, Iterable) and not isinstance(value, str | bytes)
            else value
        )

    def _tree(self, expression: Any) -> Node:
        kind = type(expression).__name__
        if expression.is_Rational:
            return number(fmpq(int(expression.p), int(expression.q)))
        if expression.is_Float:
            return number(_float_value(expression))
        if expression.is_Symbol:
            return self._symbol(expression)
        if expression in (sympy.pi, sympy.E):
            return name("pi") if expression is sympy.pi else call("exp", number(1))
        if expression.is_Mul and expression.args[0].is_Number and expression.args[0] < 0:
            return Node("negative", [self._tree(-expression)])
        if expression.is_Mul:
            below = [
                1 / factor for factor in expression.args if factor.is_Pow and factor.exp.is_Rational and factor.exp < 0
            ]
            above = [factor for factor in expression.args if not (factor.is_Pow and 1 / factor in below)]
            top = product_of(list(map(self._tree, above)))
            return Node("product", [top, *map(self._tree, below)], ("*", *"/" * len(below))) if below else top
        if isinstance(expression, sympy.Piecewise) and expression.args[-1].cond is sympy.true:
            result = self._tree(expression.args[-1].expr)
            for value, condition in reversed(expression.args[:-1]):
                result = Node("if", [self._tree(value), self._tree(condition), result])
            return result
        if isinstance(expression, sympy.CRootOf) and expression.is_real:
            return call("root", Intake()._tree(expression.poly.as_expr()), number(expression.index + 1))
        if expression.is_Add or expression.is_Pow or expression.is_Relational or kind in _CALLS or kind in _LOGIC:
            return self._compound(expression, kind, list(map(self._tree, expression.args)))
        if expression in (sympy.true, sympy.false):
            raise InputError(f"SymPy has already turned this statement into {expression}. Write it as text: 'a > 0'.")
        raise InputError(f"{abridged(kind)} is not part of the formula language. See docs/claims.md for what is.")

    def _compound(self, expression: Any, kind: str, parts: list[Node]) -> Node:
        if expression.is_Add:
            return signed_sum([(p.kind == "negative", p.children[0] if p.kind == "negative" else p) for p in parts])
        if expression.is_Pow:
            return call("sqrt", parts[0]) if expression.exp is sympy.S.Half else Node("power", parts)
        if expression.is_Relational:
            return Node("compare", parts, (expression.rel_op,))
        return call(_CALLS[kind], *parts) if kind in _CALLS else Node(_LOGIC[kind], parts)

    def _symbol(self, symbol: Any) -> Node:
        if not is_name(symbol.name):
            raise InputError(
                f"the symbol {abridged(symbol.name)!r} needs a plainer name: a letter, then letters, digits or _."
            )
        self.symbols.setdefault(symbol.name, symbol)
        return name(symbol.name)

    def assumptions(self, labels: Iterable[str]) -> list[Node]:
        """What the caller's symbols say of their own signs. SymPy may already have simplified by it."""
        found = []
        for label in sorted(self.symbols.keys() & set(labels)):
            symbol = self.symbols[label]
            if symbol.is_rational or symbol.is_real is False:
                raise InputError(
                    f"the symbol {label} would range over the real numbers. Declare it real, or give it a value."
                )
            if relation := next((sign for fact, sign in _SIGNS.items() if getattr(symbol, f"is_{fact}")), None):
                found.append(Node("compare", [name(label), number(0)], (relation,)))
        return found


def _float_value(value: Any) -> fmpq:
    """By the rule for Python's floats. A Float of higher precision must print as the same short decimal."""
    short = float(value)
    if value._prec > 53 and Decimal(str(value)) != Decimal(repr(short)):
        raise InputError(
            f"the Float {abridged(str(value))} has more than 15 digits. Use a Rational, text, or symkernel.binary(v)."
        )
    found = rational(short if value._prec >= 53 else Decimal(str(value)))
    assert found is not None
    return found
