"""SymPy expressions as terms. Every SymPy symbol is a plain symbol here, until the problem reads its name."""

from __future__ import annotations

from typing import Any

import sympy
from flint import fmpq
from sympy.core.function import AppliedUndef

from symkernel.api.bessel import with_profiles
from symkernel.api.multiprecision import decimal_value
from symkernel.api.symbols import SymbolTable
from symkernel.errors import InputError, abridged
from symkernel.exact.numbers.functions import SCALAR_FUNCTIONS
from symkernel.language.building import (
    ONE,
    ZERO,
    conditional,
    negative,
    number,
    power,
    product_of,
    quotient,
    related,
    word,
)
from symkernel.language.operators import AND, NEGATIVE, NOT, OR, PRODUCT, ROOT
from symkernel.language.sorts import NUMBER
from symkernel.language.substitution import bound_variable, substitute
from symkernel.language.terms import Applied, Binder, Term, Variable
from symkernel.language.tidying import signed_sum
from symkernel.language.words import VOCABULARY, Word

_CONNECTIVES = {sympy.And: AND, sympy.Or: OR, sympy.Not: NOT}
# SymPy has a class for each function, and one object for a constant.
_SCALAR_NAMES = {getattr(sympy, entry.sympy): name for name, entry in SCALAR_FUNCTIONS.items() if entry.sympy}
_UNDEFINED = quotient(ZERO, ZERO)


class FromSympy:
    """Converts expressions, and enters their symbols in a table. `met` has the names of just those symbols."""

    def __init__(self, symbols: SymbolTable) -> None:
        self.symbols = symbols
        self.met: set[str] = set()

    def term(self, expression: Any) -> Term:
        match expression:
            case sympy.Rational() | sympy.Float():
                return number(exact_value(expression))
            case sympy.Symbol():
                self.met.add(self.symbols.add(expression))
                return Variable(expression.name)
            case sympy.Poly():
                return self.term(expression.as_expr())
            case sympy.besselk() | sympy.Mul() | sympy.Piecewise() if expression.has(sympy.besselk):
                return self.term(with_profiles(expression))
            case sympy.Add():
                terms = self._parts(expression)
                return signed_sum([(True, t.parts[0]) if t.word is NEGATIVE else (False, t) for t in terms])
            case sympy.Mul():
                return self._product(expression.args)
            case sympy.Pow():
                return self._power(*expression.args)
            case sympy.Piecewise():
                return self._piecewise(expression)
            case sympy.CRootOf() if expression.is_real:
                return _root(expression)
            case sympy.Rel():
                return related(self.term(expression.lhs), expression.rel_op, self.term(expression.rhs))
            case sympy.And() | sympy.Or() | sympy.Not():
                # SymPy forgets the order. A guard such as x != 0 has to come before the 1/x that it protects.
                operands = sorted(expression.args, key=_may_be_undefined)
                return Applied(_CONNECTIVES[type(expression)], list(map(self.term, operands)))
            case sympy.ITE():
                return self.term(expression.to_nnf(simplify=False))
            case sympy.re() | sympy.conjugate():
                # SymPy brings these in for symbols that were not declared real. Here every value is.
                return self.term(expression.args[0])
            case sympy.im():
                return product_of([ZERO, self.term(expression.args[0])])
            case AppliedUndef() if expression.args and _is_plain_call(expression.name):
                return _call(VOCABULARY[expression.name], self._parts(expression))
        if name := _SCALAR_NAMES.get(type(expression) if expression.args else expression):
            return word(name, *self._parts(expression))
        if expression is sympy.E:
            return word("exp", ONE)
        if expression is sympy.true or expression is sympy.false:
            raise InputError(f"SymPy has already turned this statement into {expression}. Write it as text: 'a > 0'.")
        kind = abridged(type(expression).__name__)
        raise InputError(f"{kind} is not part of the formula language. See docs/claims.md for what is.")

    def _parts(self, expression: Any) -> list[Term]:
        return list(map(self.term, expression.args))

    def _power(self, base: Any, exponent: Any) -> Term:
        if exponent is sympy.S.One:
            return self.term(base)
        if exponent is sympy.S.Half:
            return word("sqrt", self.term(base))
        return power(self.term(base), self.term(exponent))

    def _product(self, factors: tuple[Any, ...]) -> Term:
        """The product with its sign in front, and with negative powers as divisors."""
        if factors[0].is_Number and factors[0].is_negative:
            rest = factors[1:] if factors[0] is sympy.S.NegativeOne else (-factors[0], *factors[1:])
            return negative(self._product(rest))
        above, below = [], []
        for factor in factors:
            if factor.is_Pow and factor.exp.is_Rational and factor.exp.is_negative:
                below.append(self._power(factor.base, -factor.exp))
            else:
                above.append(self.term(factor))
        top = product_of(above)
        return Applied(PRODUCT, [top, *below], "*" + "/" * len(below)) if below else top

    def _piecewise(self, expression: Any) -> Term:
        """A conditional that is undefined where no condition holds, and on a branch that has no value."""
        result = _UNDEFINED
        for value, condition in reversed(expression.args):
            branch = _UNDEFINED if value is sympy.nan or value is sympy.zoo else self.term(value)
            result = branch if condition is sympy.true else conditional(branch, self.term(condition), result)
        return result


def exact_value(value: Any) -> fmpq:
    """The value of a Rational, or the decimal that a Float prints as."""
    return fmpq(int(value.p), int(value.q)) if value.is_Rational else decimal_value(value)


def _root(root: Any) -> Term:
    unknown = bound_variable("z", NUMBER)
    polynomial = FromSympy(SymbolTable()).term(root.poly.as_expr(sympy.Symbol("z")))
    return Binder(ROOT, substitute(polynomial, {Variable("z"): unknown}), [(unknown, number(root.index + 1))])


def _is_plain_call(name: str) -> bool:
    """Whether it is a word such as dot, which takes values and needs no part of a problem."""
    entry = VOCABULARY.get(name)
    return entry is not None and entry.form == "call" and entry.needs is None and entry is not ROOT


def _call(entry: Word, arguments: list[Term]) -> Term:
    """The word on these arguments. A SymPy `Function` takes any number of them, so they are counted here."""
    if len(arguments) != len(entry.parameters) and entry.parameters != ("…",):
        raise InputError(f"the number of arguments of {entry.name} is {len(arguments)}. Write {entry.usage}.")
    return Applied(entry, arguments)


def _may_be_undefined(condition: Any) -> bool:
    sides = [side for relation in condition.atoms(sympy.Rel) for side in relation.args]
    return not all(isinstance(side, sympy.Expr) and side.is_polynomial() for side in sides)
