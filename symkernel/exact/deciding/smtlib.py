"""Real arithmetic as SMT-LIB text, including what the entries of the scalar functions say of them."""

from __future__ import annotations

import ast
from collections.abc import Iterable, Mapping, Sequence
from functools import cache

from flint import fmpq

from symkernel.exact.numbers.functions import LETTERS, SCALAR_FUNCTIONS, ScalarFunction

_RELATIONS = {"==": "=", "!=": "distinct"}
_OF_NOTHING = {"and": "true", "or": "false", "+": "0.0", "*": "1.0"}
_OPERATORS: dict[type[ast.AST], str] = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/"}
_OPERATORS |= {ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "==", ast.NotEq: "!="}
_OPERATORS |= {ast.And: "and", ast.Or: "or"}


def numeral(value: fmpq) -> str:
    size = f"{abs(value.p)}.0" if value.q == 1 else f"(/ {abs(value.p)}.0 {value.q}.0)"
    return f"(- {size})" if value < 0 else size


def joined(operator: str, texts: Sequence[str]) -> str:
    """The conjunction, disjunction, sum or product of any number of terms."""
    return f"({operator} {' '.join(texts)})" if len(texts) > 1 else texts[0] if texts else _OF_NOTHING[operator]


def compared(left: str, relation: str, right: str) -> str:
    """A comparison, whose relation is written as in a claim."""
    return f"({_RELATIONS.get(relation, relation)} {left} {right})"


def script(declarations: Iterable[str], assertions: Iterable[str]) -> str:
    """The question whether all the assertions can be true at once."""
    lines = ["(set-logic QF_NRA)", *declarations, *(f"(assert {text})" for text in assertions), "(check-sat)", ""]
    return "\n".join(lines)


def in_pieces(function: ScalarFunction, arguments: Sequence[str]) -> str:
    """The value of a function that has `pieces`. Each argument is written once, however often they use it."""
    assert function.pieces is not None
    if function.parameters == ("…",) and len(arguments) > 2:
        first, *rest = arguments
        for argument in rest:
            first = in_pieces(function, [first, argument])
        return first
    bindings = " ".join(f"({letter} {text})" for letter, text in zip(LETTERS, arguments))
    return f"(let ({bindings}) {from_entry(function.pieces, dict(zip(LETTERS, LETTERS)))})"


def from_entry(text: str, known: Mapping[str, str]) -> str:
    """A text of a function's entry. `known` has what stands for each letter, and for a call such as `exp(u)`."""

    def written(node: ast.expr) -> str:
        match node:
            case ast.Constant(int(value)):
                return numeral(fmpq(value))
            case ast.UnaryOp(ast.USub(), operand):
                return f"(- {written(operand)})"
            case ast.BinOp(left, operator, right):
                return f"({_OPERATORS[type(operator)]} {written(left)} {written(right)})"
            case ast.BoolOp(connective, parts):
                return joined(_OPERATORS[type(connective)], list(map(written, parts)))
            case ast.Compare(first, relations, rest):
                sides, signs = list(map(written, [first, *rest])), [_OPERATORS[type(own)] for own in relations]
                return joined("and", list(map(compared, sides, signs, sides[1:])))
            case ast.IfExp(condition, chosen, other):
                return f"(ite {written(condition)} {written(chosen)} {written(other)})"
            case ast.Call(ast.Name(name), arguments) if SCALAR_FUNCTIONS[name].pieces is not None:
                return in_pieces(SCALAR_FUNCTIONS[name], list(map(written, arguments)))
        return known[ast.unparse(node)]

    return written(_tree(text))


@cache
def _tree(text: str) -> ast.expr:
    return ast.parse(text, mode="eval").body
