"""SymPy expressions as trees."""

from __future__ import annotations

from typing import Any

import sympy
from flint import fmpq
from sympy.core.function import AppliedUndef

from symkernel.api.multiprecision import decimal_value
from symkernel.api.symbols import SymbolTable
from symkernel.errors import InputError, abridged
from symkernel.evaluation.builtins import CALLS
from symkernel.language.parser import parse
from symkernel.language.tree import Node, call, name, number, product_of
from symkernel.spaces.trees import signed_sum

FUNCTIONS = {label: getattr(sympy, label) for label in ("exp", "log", "sin", "cos", "tanh")}
FUNCTIONS |= {"abs": sympy.Abs, "max": sympy.Max, "min": sympy.Min}
CONNECTIVES = {"and": sympy.And, "or": sympy.Or, "not": sympy.Not}
_LABELS = {function: label for label, function in (FUNCTIONS | CONNECTIVES).items()}
_UNDEFINED = parse("0/0")


class FromSympy:
    """Converts expressions, and enters their symbols in a table. `met` has the names of just those symbols."""

    def __init__(self, symbols: SymbolTable) -> None:
        self.symbols = symbols
        self.met: set[str] = set()

    def tree(self, expression: Any) -> Node:
        match expression:
            case sympy.Rational():
                return number(fmpq(int(expression.p), int(expression.q)))
            case sympy.Float():
                return number(decimal_value(expression))
            case sympy.Symbol():
                self.met.add(self.symbols.add(expression))
                return name(expression.name)
            case sympy.Poly():
                return self.tree(expression.as_expr())
            case sympy.Add():
                terms = self._parts(expression)
                return signed_sum([(t.kind == "negative", t.children[0] if t.kind == "negative" else t) for t in terms])
            case sympy.Mul():
                return self._product(expression.args)
            case sympy.Pow():
                return self._power(*expression.args)
            case sympy.Piecewise():
                return self._piecewise(expression)
            case sympy.CRootOf() if expression.is_real:
                polynomial = expression.poly.as_expr(sympy.Symbol("z"))
                return call("root", FromSympy(SymbolTable()).tree(polynomial), number(expression.index + 1))
            case sympy.Rel():
                return Node("compare", self._parts(expression), (expression.rel_op,))
            case sympy.And() | sympy.Or() | sympy.Not():
                # SymPy forgets the order. A guard such as x != 0 has to come before the 1/x that it protects.
                operands = sorted(expression.args, key=_may_be_undefined)
                return Node(_LABELS[type(expression)], list(map(self.tree, operands)))
            case sympy.ITE():
                return self.tree(expression.to_nnf(simplify=False))
            case sympy.re() | sympy.conjugate():
                # SymPy brings these in for symbols that were not declared real. Here every value is.
                return self.tree(expression.args[0])
            case sympy.im():
                return product_of([number(0), self.tree(expression.args[0])])
            case AppliedUndef() if expression.name in CALLS - {"root"}:
                return call(expression.name, *self._parts(expression))
        if type(expression) in _LABELS:
            return call(_LABELS[type(expression)], *self._parts(expression))
        if expression is sympy.pi:
            return name("pi")
        if expression is sympy.E:
            return call("exp", number(1))
        if expression is sympy.true or expression is sympy.false:
            raise InputError(f"SymPy has already turned this statement into {expression}. Write it as text: 'a > 0'.")
        kind = abridged(type(expression).__name__)
        raise InputError(f"{kind} is not part of the formula language. See docs/claims.md for what is.")

    def _parts(self, expression: Any) -> list[Node]:
        return list(map(self.tree, expression.args))

    def _power(self, base: Any, exponent: Any) -> Node:
        if exponent is sympy.S.One:
            return self.tree(base)
        if exponent is sympy.S.Half:
            return call("sqrt", self.tree(base))
        return Node("power", [self.tree(base), self.tree(exponent)])

    def _product(self, factors: tuple[Any, ...]) -> Node:
        """With its sign in front, and with negative powers as divisors."""
        if factors[0].is_Number and factors[0].is_negative:
            rest = factors[1:] if factors[0] is sympy.S.NegativeOne else (-factors[0], *factors[1:])
            return Node("negative", [self._product(rest)])
        above, below = [], []
        for factor in factors:
            if factor.is_Pow and factor.exp.is_Rational and factor.exp.is_negative:
                below.append(self._power(factor.base, -factor.exp))
            else:
                above.append(self.tree(factor))
        top = product_of(above)
        return Node("product", [top, *below], ("*", *"/" * len(below))) if below else top

    def _piecewise(self, expression: Any) -> Node:
        """Undefined where no condition holds, and on a branch that has no value."""
        result = _UNDEFINED
        for value, condition in reversed(expression.args):
            branch = _UNDEFINED if value is sympy.nan or value is sympy.zoo else self.tree(value)
            result = branch if condition is sympy.true else Node("if", [branch, self.tree(condition), result])
        return result


def _may_be_undefined(condition: Any) -> bool:
    sides = [side for relation in condition.atoms(sympy.Rel) for side in relation.args]
    return not all(isinstance(side, sympy.Expr) and side.is_polynomial() for side in sides)
