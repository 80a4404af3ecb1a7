"""Exact values as SymPy expressions, built directly: SymPy never parses text here."""

from __future__ import annotations

import operator
import sys
from collections.abc import Callable, Mapping
from functools import reduce
from typing import Any

import sympy
from flint import fmpq

from symkernel.api.bessel import as_bessel
from symkernel.errors import InputError
from symkernel.evaluation.data import value_of
from symkernel.exact.deciding.signs import NumericCase
from symkernel.exact.matrices.matrix import Matrix
from symkernel.exact.numbers.functions import SCALAR_FUNCTIONS
from symkernel.exact.numbers.piecewise import Piece, Piecewise
from symkernel.exact.numbers.printing import tidy_factors
from symkernel.exact.numbers.quotient import Quotient, symbol
from symkernel.exact.numbers.ring import Generator, Polynomial, Ring
from symkernel.language.functions import MAXIMUM, MINIMUM, PRODUCT_OF_ALL, TOTAL
from symkernel.language.operators import AND, COMPARE, IF, LIST, NEGATIVE, NOT, OR, POWER, PRODUCT, ROOT, SUM
from symkernel.language.terms import Applied, Number, Term, Variable
from symkernel.language.words import Word

_BINARY = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}
_RELATIONS = {"==": sympy.Eq, "!=": sympy.Ne, "<": sympy.Lt, "<=": sympy.Le, ">": sympy.Gt, ">=": sympy.Ge}
_OPERATIONS: dict[Word, Callable[..., Any]] = {
    NEGATIVE: operator.neg,
    POWER: sympy.Pow,
    AND: sympy.And,
    OR: sympy.Or,
    NOT: sympy.Not,
    IF: lambda value, condition, other: sympy.Piecewise((value, condition), (other, True)),
    TOTAL: sympy.Add,
    PRODUCT_OF_ALL: sympy.Mul,
}
_NO_COUNTERPART = "this formula has no counterpart in SymPy. Its text is str(kernel)."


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
        if generator.kind == "symbol":
            return self.symbol(generator.text)
        return _call(generator.kind, list(map(self.value, generator.arguments)))

    def formula(self, term: Term) -> Any:
        """A kernel's formula in the shape that it was written in. dot, dist and dist2 stay as unevaluated functions."""
        match term:
            case Number(value):
                return _rational(value)
            case Variable(name):
                return self.symbol(name)
            case Applied(word, [items]) if word in (MINIMUM, MAXIMUM, TOTAL, PRODUCT_OF_ALL) and items.word is LIST:
                return _applied(word, list(map(self.formula, items.parts)), ())
            case Applied(word, parts):
                return _applied(word, list(map(self.formula, parts)), term.marks)
        if term.word is not ROOT or term.free:
            raise InputError(_NO_COUNTERPART)
        with NumericCase():
            return self.value(value_of(term))


def as_sympy_matrix(value: Any) -> Any:
    """The matrix itself, or a number as a 1×1 matrix."""
    return value if isinstance(value, sympy.MatrixBase) else sympy.ImmutableMatrix([[value]])


def _applied(word: Word, parts: list[Any], marks: tuple[str, ...]) -> Any:
    if word in (SUM, PRODUCT) and "@" not in marks:
        return reduce(lambda left, pair: _BINARY[pair[0]](left, pair[1]), zip(marks[1:], parts[1:]), parts[0])
    if word is COMPARE:
        return sympy.And(*(_RELATIONS[sign](u, v) for sign, u, v in zip(marks, parts, parts[1:])))
    if word in _OPERATIONS:
        return _OPERATIONS[word](*parts)
    if word.form == "syntax" or marks:
        raise InputError(_NO_COUNTERPART)
    return _call(word.name, parts)


def _call(name: str, arguments: list[Any]) -> Any:
    """A function or a constant of the language. It stays unevaluated if SymPy does not have it."""
    if name == "matern_profile":
        return as_bessel(arguments[0], arguments[1], _call("abs", arguments[1:]))
    entry = SCALAR_FUNCTIONS.get(name)
    if entry is None or entry.sympy is None:
        return sympy.Function(name)(*arguments)
    function = getattr(sympy, entry.sympy)
    result = function(*arguments) if entry.parameters else function
    # SymPy takes a plain symbol to be complex, and would write abs(exp(x)) as exp(re(x)).
    if function is sympy.Abs and result.has(sympy.re, sympy.im, sympy.arg):
        return sympy.Abs(*arguments, evaluate=False)
    return result


def _rational(value: fmpq) -> Any:
    limit = sys.get_int_max_str_digits()
    if limit and value.height_bits() > 3 * limit:
        sys.set_int_max_str_digits(0)  # Otherwise the caller could not print what we return.
    return sympy.Rational.from_coprime_ints(int(value.p), int(value.q))


def _polynomial(ring: Ring, polynomial: Polynomial, generators: list[Any]) -> Any:
    terms = ring.terms(polynomial)
    return sympy.Add(
        *(sympy.Mul(_rational(c), *(g**k for g, k in zip(generators, powers) if k)) for powers, c in terms)
    )
