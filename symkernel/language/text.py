"""A term as text that reads back to it, but for needless brackets and the names of bound variables."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import count

from symkernel.language import operators
from symkernel.language.arguments import X
from symkernel.language.building import ONE, each, indexed, list_of
from symkernel.language.calculus import derivative_parts
from symkernel.language.surface import Node
from symkernel.language.terms import Applied, Binder, Number, Term, Variable
from symkernel.language.unparser import unparse
from symkernel.language.words import Word

# The kind of surface node that each word of the syntax is written as.
KINDS: dict[Word, str] = {
    operators.SUM: "sum",
    operators.PRODUCT: "product",
    operators.NEGATIVE: "negative",
    operators.POWER: "power",
    operators.TRANSPOSE: "transpose",
    operators.COMPARE: "compare",
    operators.AND: "and",
    operators.OR: "or",
    operators.NOT: "not",
    operators.IF: "if",
    operators.LIST: "list",
    operators.INDEX: "index",
    operators.SLICE: "slice",
    operators.BLANK: "blank",
    operators.APPLY: "apply",
}


def text_of(term: Term) -> str:
    return unparse(as_surface(term))


def as_surface(term: Term, names: Mapping[Variable, str] | None = None) -> Node:
    """`names` are those that the bound variables around the term have been given."""
    match term:
        case Number(value):
            return Node("number", (), value)
        case Variable(name):
            return Node("name", (), names.get(term, name) if names else name)
        case Binder(operators.RECURRENCE):
            return Node("name", (), term.variables[1].name if term.variables[1] else "")
        case Binder(operators.KERNEL_OF, body):
            return Node("apply", (Node("word", (), term.word), as_surface(body, {**(names or {}), X: "x"})))
        case Binder() if term.is_word("diff"):
            return _derivative(term, names)
        case Binder():
            return _binder(term, dict(names or {}))
    assert isinstance(term, Applied)
    word, children = term.word, [as_surface(part, names) for part in term.parts]
    if word is operators.INDEX and term.parts[0] == X and (term.parts[0].sort.of_x or X in (names or {})):
        children[0] = Node("group", (children[0],))
    if word in KINDS:
        return Node(KINDS[word], tuple(children), term.marks or None)
    if word.form == "name":
        return Node("word", (), word)
    for place, keyword in enumerate(term.marks):
        children[place] = Node("keyword", (children[place],), keyword) if keyword else children[place]
    return Node("index" if word.form == "item" else "apply", (Node("word", (), word), *children))


def _binder(term: Binder, names: dict[Variable, str]) -> Node:
    """A variable keeps its name unless that would hide a word or another variable that is used under it."""
    clauses = []
    for place, (variable, clause) in enumerate(term.clauses, start=1):
        source = as_surface(clause, names)
        if variable is not None:
            scope = [term.body, *term.parts[place + 1 :]]
            others = {free for part in scope for free in part.free} - set(term.variables[place - 1 :])
            taken = {names.get(other, other.name) for other in others} | {w.name for part in scope for w in part.words}
            spellings = (f"{variable.name}{number or ''}" for number in count())
            names[variable] = next(spelling for spelling in spellings if spelling not in taken)
        clauses.append(Node("when", (source,)) if variable is None else Node("for", (source,), names[variable]))
    body = as_surface(term.body, names)
    if term.word is operators.ROOT:
        return _call(term.word, body, clauses[0].children[0])
    if term.is_word("integral"):
        return _call(term.word, body, Node("name", (), clauses[1].label), *(own.children[0] for own in clauses))
    loop = Node("each", (body, *clauses))
    return _call(term.word, loop) if term.is_word("expect") else loop


def _derivative(term: Binder, names: Mapping[Variable, str] | None) -> Node:
    """A symbol gets its value from the problem again. The value of a loop's variable needs a loop to hold it."""
    body, variable, place = derivative_parts(term)
    if place is None or not isinstance(variable, Variable) or variable.role == "symbol":
        return _call(term.word, as_surface(body, names), as_surface(variable, names))
    return as_surface(indexed(each(term.rebuilt([body, variable]), (variable, list_of([place]))), ONE), names)


def _call(word: Word, *arguments: Node) -> Node:
    return Node("apply", (Node("word", (), word), *arguments))
