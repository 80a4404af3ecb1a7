"""Reading `diff`, `integral` and `expect` into the terms that `calculus.py` describes."""

from __future__ import annotations

from collections.abc import Sequence

from symkernel.errors import InputError
from symkernel.language.operators import WHERE
from symkernel.language.reader import Reader, located, quoted
from symkernel.language.sorts import NUMBER
from symkernel.language.surface import Node
from symkernel.language.terms import Term, Variable
from symkernel.language.words import word_named

_NORMAL_USAGE = "write expect(e for z in normal(m)), where z is a standard normal column of m entries."
_VARIABLES = "a symbol, a, a given number or point of the line, the variable of a loop or an integral, or x, x1, x2, …"


def _arguments(reader: Reader, node: Node, name: str) -> Sequence[Node]:
    if reader.scope.genre != "claim":
        raise InputError(f"in {quoted(node)}: {name} has a meaning in claims, and not in the formula of a kernel.")
    return node.children[1:]


def read_derivative(reader: Reader, node: Node) -> Term:
    body, place = map(reader.read, _arguments(reader, node, "diff"))
    variable, context = place if isinstance(place, Variable) else None, reader.scope.context
    with located(node):
        if place.is_word("a"):
            reader.sizes.number(place.sort, "the variable of diff")
        elif variable is None or variable.role not in ("symbol", "bound", "argument"):
            raise InputError(f"a derivative is taken in {_VARIABLES}.")
        if variable is None and context.has_ridge_that_follows_the_size and _changes_the_size(body):
            raise InputError("this ridge changes with T inside where. Take the derivative in one of its symbols.")
    if variable is None:
        variable = reader.new_variable("a", NUMBER, list(body.free))
        body = reader.applied(node, WHERE, [body, variable], ["", "ridge"])
    return reader.binder(node, word_named("diff"), body, [(None if variable.role == "argument" else variable, place)])


def _changes_the_size(term: Term) -> bool:
    return any(part.word is WHERE and not {"steps", "points"}.isdisjoint(part.marks) for part in term.walk())


def read_integral(reader: Reader, node: Node) -> Term:
    integrand, name, *ends = _arguments(reader, node, "integral")
    if name.kind != "name":
        raise InputError(f"in {quoted(node)}: the second argument names the variable, as in integral(s^2, s, 0, 1).")
    low, high = map(reader.read, ends)
    variable = reader.new_variable(name.label, NUMBER)
    with reader.binding({name.label: variable}):
        body = reader.read(integrand)
    if body.sort.is_function and name.label == "x":
        raise InputError(f"in {quoted(node)}: apply the function to the variable, as in integral(fit(s), s, 0, 1).")
    return reader.binder(node, word_named("integral"), body, [(None, low), (variable, high)])


def read_mean(reader: Reader, node: Node) -> Term:
    """Several columns are independent, so each gets an `expect` of its own."""
    (loop,) = _arguments(reader, node, "expect")
    if loop.kind != "each":
        raise InputError(f"in {quoted(node)}: {_NORMAL_USAGE}")

    def mean(clauses: Sequence[Node]) -> Term:
        if not clauses:
            return reader.read(loop.children[0])
        clause, source = clauses[0], clauses[0].children[0]
        is_call = clause.kind == "for" and source.kind == "apply" and len(source.children) == 2
        if not (is_call and source.head and getattr(source.head.label, "name", source.head.label) == "normal"):
            raise InputError(f"in {quoted(node)}: {_NORMAL_USAGE}")
        column = reader.applied(source, word_named("normal"), [reader.read(source.children[1])])
        variable = reader.new_variable(clause.label, column.sort)
        with reader.binding({clause.label: variable}):
            return reader.binder(node, word_named("expect"), mean(clauses[1:]), [(variable, column)])

    return mean(loop.children[1:])


def refuse_normal(reader: Reader, node: Node) -> Term:
    raise InputError(f"in {quoted(node)}: normal has no value by itself; {_NORMAL_USAGE}")
