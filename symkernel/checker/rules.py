"""The rules of algebra and order. Each takes facts and expressions, and gives statements that follow."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, TypeVar, get_args, get_origin, get_type_hints

from symkernel.checker import expressions
from symkernel.checker.binding import indices_in
from symkernel.checker.expressions import Expr, identity, number, total
from symkernel.checker.facts import Fact, Statement, sides
from symkernel.checker.letters import chosen, det, features, function, inverse, unit
from symkernel.checker.nodes import Node, require
from symkernel.checker.rewriting import Rewriter

Rule = TypeVar("Rule", bound=Callable[..., object])
RULES: dict[str, Callable[..., object]] = {}
# A statement with the first relation is a sum of facts with the others.
_PARTS = {"==": ("==",), ">=": ("==", ">=", ">"), ">": ("==", ">=", ">"), "!=": ("==", "!=")}


def rule(function: Rule) -> Rule:
    RULES[function.__name__] = function
    return function


_hints = cache(get_type_hints)


def _fits(value: object, hint: Any) -> bool:
    if get_origin(hint) is tuple:
        return isinstance(value, tuple) and all(_fits(item, get_args(hint)[0]) for item in value)
    return hint is Any or (isinstance(value, hint) and (hint is bool or not isinstance(value, bool)))


def called(function: Callable[..., Any], arguments: Sequence[Any]) -> Any:
    """What the function gives, if each argument is of the type that it declares."""
    hints = [hint for name, hint in _hints(function).items() if name != "return"]
    require(len(arguments) <= len(hints) and all(map(_fits, arguments, hints)), "an argument is of the wrong kind")
    return function(*arguments)


def concluded(rule: str, arguments: tuple[Any, ...]) -> list[Fact]:
    """The facts that a rule gives. A bare statement keeps every context and index that the rule was given."""
    found = called(RULES[rule], arguments)
    flat = [item for argument in arguments for item in (argument if isinstance(argument, tuple) else [argument])]
    context = frozenset[Node](indices_in(arguments)).union(*(own.context for own in flat if isinstance(own, Fact)))
    found = found if isinstance(found, list) else [found]
    return [own if isinstance(own, Fact) else Fact(own, context) for own in found]


@rule
def combine(left: Expr, relation: str, right: Expr, parts: tuple[Fact, ...], rules: tuple[Fact, ...]) -> Statement:
    """The difference of the sides is the sum of the parts, once the rules have rewritten both."""
    claim, relations = Statement(left, relation, right), [part.relation for part in parts]
    rest = claim.expr - total((sides(part, *_PARTS[relation]) for part in parts), left.rows, left.columns)
    require(relation != ">" or ">" in relations, "a sum is definite only if a term is")
    require(relation != "!=" or relations.count("!=") == 1, "an invertible operator must be equal to another")
    require(not Rewriter(rules).rewritten(rest)[0], "the two sides are not equal")
    return claim


@rule
def multiply(left: Expr, equation: Fact, right: Expr) -> Statement:
    return Statement(left * sides(equation, "==") * right, "==")


@rule
def transpose(fact: Fact) -> Statement:
    return Statement(fact.left.T, fact.relation, fact.right.T)


@rule
def symmetric(form: Fact) -> Statement:
    return Statement(sides(form, ">=", ">"), "==", form.expr.T)


@rule
def trace(fact: Fact) -> Statement:
    """A definite operator on the empty space has trace 0."""
    return Statement(expressions.trace(sides(fact, "==", ">=", ">")), "==" if fact.relation == "==" else ">=")


@rule
def positive(value: Expr, of: Expr) -> Statement:
    """A positive rational multiple of the identity on the rows of an operator."""
    require(value.rational is not None and value.rational > 0, "this is no positive rational")
    return Statement(value * identity(of.rows), ">")


@rule
def square(factor: Expr, weight: Fact) -> Statement:
    """X* W X is semidefinite if W is."""
    return Statement(factor.T * sides(weight, ">=", ">") * factor, ">=")


@rule
def scale(factor: Fact, form: Fact) -> Statement:
    require(factor.expr.is_number, "only a number scales an inequality")
    relation = ">" if factor.relation == form.relation == ">" else ">="
    return Statement(sides(factor, ">=", ">") * sides(form, ">=", ">"), relation)


@rule
def antisymmetry(form: Fact, opposite: Fact) -> Statement:
    require(sides(form, ">=") == -sides(opposite, ">="), "these are not opposite")
    return Statement(form.expr, "==")


@rule
def cancel(factor: Expr, equation: Fact) -> Statement:
    """X is 0 if the trace of X* X is."""
    require(sides(equation, "==") == expressions.trace(factor.T * factor), "this is not the squared norm")
    return Statement(factor, "==")


@rule
def trace_of_product(first: Fact, second: Fact) -> Statement:
    require(first.expr.rows is second.expr.rows, "the two are on different spaces")
    return Statement(expressions.trace(sides(first, ">=", ">") * sides(second, ">=", ">")), ">=")


@rule
def below_trace(form: Fact) -> Statement:
    return Statement(expressions.trace(sides(form, ">=", ">")) * identity(form.expr.rows), ">=", form.expr)


@rule
def schwarz(first: Expr, weight: Fact, second: Expr) -> Statement:
    def inner(left: Expr, right: Expr) -> Expr:
        return expressions.trace(left.T * sides(weight, ">=", ">") * right)

    shapes = (first.rows, first.columns), (second.rows, second.columns), (weight.expr.rows, first.columns)
    require(len(set(shapes)) == 1, "the shapes do not fit")
    return Statement(inner(first, first) * inner(second, second), ">=", inner(first, second) ** 2)


@rule
def factor(form: Fact) -> Statement:
    root = features(sides(form, ">=", ">"))
    return Statement(root * root.T, "==", form.expr)


@rule
def selection(marked: Expr, equation: Fact) -> Statement:
    """M is an orthogonal projection if M M* is M."""
    inclusion = chosen(marked)
    require(sides(equation, "==") == marked * marked.T - marked, "this does not say that it is a projection")
    return Statement(inclusion * inclusion.T, "==", marked)


@rule
def definite(form: Fact, invertible: Fact) -> Statement:
    require(sides(form, ">=") == sides(invertible, "!="), "the two are about different operators")
    return Statement(form.expr, ">")


@rule
def regular(form: Fact) -> list[Statement]:
    return [Statement(sides(form, ">"), "!="), Statement(det(form.expr), ">")]


@rule
def invertible(operator: Expr, other: Expr, equation: Fact) -> Statement:
    """A square operator with a right inverse. `Statement` refuses one that is not square."""
    require(other.rows is operator.columns, "the shapes do not fit")
    require(sides(equation, "==") == operator * other - identity(operator.rows), "this is no inverse")
    return Statement(operator, "!=")


@rule
def nonsingular(operator: Expr, determinant: Fact) -> Statement:
    require(sides(determinant, "!=") == det(operator), "this is not its determinant")
    return Statement(operator, "!=")


@rule
def invert(fact: Fact) -> list[Statement]:
    own, one = sides(fact, "!="), identity(fact.expr.rows)
    found = [Statement(own * inverse(own), "==", one), Statement(inverse(own) * own, "==", one)]
    return [*found, Statement(unit(own), "==", own)] if own.is_number else found


@rule
def tangent(first: Fact, second: Fact) -> Statement:
    """The logarithm of the determinant is concave. For numbers this is log(p/q) <= p/q - 1."""
    p, q = sides(first, ">"), sides(second, ">")
    require(p.rows is q.rows, "the two are on different spaces")
    slope = expressions.trace(inverse(q) * p - identity(p.rows))
    return Statement(slope, ">=", log(det(p)) - log(det(q)))


@rule
def logarithm(first: Fact, second: Fact) -> Statement:
    """The logarithm of det(c P), for a positive number c."""
    c, p = sides(first, ">"), sides(second, ">")
    require(c.is_number, "the factor is no number")
    return Statement(log(det(c * p)), "==", expressions.dimension(p.rows) * log(c) + log(det(p)))


@rule
def exponential(fact: Fact) -> Statement:
    """The exponential undoes the logarithm. With `logarithm` and `congruent`, this gives exp(u + v) = exp(u) exp(v)."""
    return Statement(function("exp", (log(sides(fact, ">")),)), "==", fact.expr)


@rule
def root(fact: Fact) -> list[Statement]:
    value = function("sqrt", (sides(fact, ">=", ">"),))
    return [Statement(value * value, "==", fact.expr), Statement(value, ">=")]


@rule
def absurd(left: Expr, relation: str, right: Expr, contradiction: Fact) -> Statement:
    require(sides(contradiction, ">", "!=") == number(0), "this is no contradiction")
    return Statement(left, relation, right)


def log(value: Expr) -> Expr:
    return function("log", (value,))
