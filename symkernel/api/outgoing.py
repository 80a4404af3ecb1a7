"""Exact values as SymPy expressions, built directly: SymPy never parses text here."""

from __future__ import annotations

import operator
import sys
from collections.abc import Mapping
from functools import reduce
from typing import Any

import sympy
from flint import fmpq

from symkernel.api.from_sympy import CONNECTIVES, FUNCTIONS
from symkernel.errors import InputError
from symkernel.evaluation.data import value_of
from symkernel.exact.deciding.signs import NumericCase
from symkernel.exact.matrices.matrix import Matrix
from symkernel.exact.numbers.piecewise import Piece, Piecewise
from symkernel.exact.numbers.printing import tidy_factors
from symkernel.exact.numbers.quotient import Quotient, symbol
from symkernel.exact.numbers.ring import Generator, Polynomial, Ring
from symkernel.language.tree import Node

_BINARY = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}
_RELATIONS = {"==": sympy.Eq, "!=": sympy.Ne, "<": sympy.Lt, "<=": sympy.Le, ">": sympy.Gt, ">=": sympy.Ge}


class ToSympy:
    """Converts results, in the caller's own symbols where there are any."""

    def __init__(self, symbols: Mapping[str, Any]) -> None:
        self.symbols = symbols

    def symbol(self, label: str) -> Any:
        return self.symbols[label] if label in self.symbols else sympy.Symbol(label)

    def value(self, value: Any) -> Any:
        if isinstance(value, Matrix):
            return sympy.ImmutableMatrix(value.height, value.width, list(map(self.value, value.entries)))
        if isinstance(value, list):
            return list(map(self.value, value))
        if isinstance(value, Piecewise):
            return sympy.Piecewise(*map(self._piece, value.pieces))
        if type(value) is not Quotient:
            return _rational(value) if type(value) is fmpq else value
        constant, factors = tidy_factors(value)
        generators = list(map(self._generator, value.ring.generators))
        if len(factors) == 1 and factors[0][1] == 1:
            return _polynomial(value.ring, factors[0][0] * constant, generators)
        return sympy.Mul(_rational(constant), *(_polynomial(value.ring, f, generators) ** e for f, e in factors))

    def _piece(self, piece: Piece) -> tuple[Any, Any]:
        conditions = [_RELATIONS[each.relation](self.value(each.value), 0) for each in piece.conditions]
        return sympy.nan if piece.value is None else self.value(piece.value), sympy.And(*conditions)

    def _generator(self, generator: Generator) -> Any:
        if generator.kind == "root":
            minimal, index = generator.arguments
            return sympy.CRootOf(_polynomial(symbol("z").ring, minimal, [sympy.Symbol("z")]), index - 1)
        if generator.arguments:
            return _applied(generator.kind, list(map(self.value, generator.arguments)))
        return sympy.pi if generator.kind == "pi" else self.symbol(generator.text)

    def formula(self, node: Node) -> Any:
        """A kernel's formula in the shape that it was written in. dot, dist and dist2 stay as unevaluated functions."""
        if node.is_call("root") and node.free == {"root"}:
            with NumericCase():
                return self.value(value_of(node, "a root"))
        if node.is_call("min", "max", "sum", "prod") and [child.kind for child in node.children] == ["list"]:
            return _applied(node.label, list(map(self.formula, node.children[0].children)))
        parts = list(map(self.formula, node.children))
        match node.kind:
            case "number":
                return _rational(node.label)
            case "name":
                return sympy.pi if node.label == "pi" else self.symbol(node.label)
            case "sum" | "product" if "@" not in node.label:
                return reduce(
                    lambda left, pair: _BINARY[pair[0]](left, pair[1]), zip(node.label[1:], parts[1:]), parts[0]
                )
            case "negative":
                return -parts[0]
            case "power":
                return sympy.Pow(*parts)
            case "call" if node.label != "root":
                return _applied(node.label, parts)
            case "and" | "or" | "not":
                return CONNECTIVES[node.kind](*parts)
            case "compare":
                return sympy.And(*(_RELATIONS[sign](u, v) for sign, u, v in zip(node.label, parts, parts[1:])))
            case "if":
                return sympy.Piecewise((parts[0], parts[1]), (parts[2], True))
        raise InputError("this formula has no counterpart in SymPy. Its text is str(kernel).")


def _applied(label: str, arguments: list[Any]) -> Any:
    """A function of the language, which stays unevaluated if SymPy does not have it."""
    functions = FUNCTIONS | {"sqrt": sympy.sqrt, "sum": sympy.Add, "prod": sympy.Mul}
    result = functions.get(label, sympy.Function(label))(*arguments)
    # SymPy takes a plain symbol to be complex, and would write abs(exp(x)) as exp(re(x)).
    if label == "abs" and result.has(sympy.re, sympy.im, sympy.arg):
        return sympy.Abs(*arguments, evaluate=False)
    return result


def _rational(value: fmpq) -> Any:
    limit = sys.get_int_max_str_digits()
    if limit and value.height_bits() > 3 * limit:
        sys.set_int_max_str_digits(0)  # or the caller could not print what we return
    return sympy.Rational.from_coprime_ints(int(value.p), int(value.q))


def _polynomial(ring: Ring, polynomial: Polynomial, generators: list[Any]) -> Any:
    terms = ring.terms(polynomial)
    return sympy.Add(
        *(sympy.Mul(_rational(c), *(g**k for g, k in zip(generators, powers) if k)) for powers, c in terms)
    )
