"""A claim and a problem as a reader meets them: the statement with its hypotheses, and the data."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TypeVar

from flint import fmpq

from symkernel.claims.goal import Goal
from symkernel.claims.problem import DEFAULT_RIDGE, KernelSource, Problem
from symkernel.claims.reading import as_tree
from symkernel.claims.theorem import Theorem
from symkernel.render.arithmetic import applied, item
from symkernel.render.document import Chain, Document, equation, in_words
from symkernel.render.glossary import meanings
from symkernel.render.notation import Notation
from symkernel.render.typesetting import MOST_ROWS
from symkernel.render.workings import conjuncts
from symkernel.spaces.data import Datum
from symkernel.syntax.parser import parse
from symkernel.syntax.tree import Node, name, number

Item = TypeVar("Item")
_GIVENS = {"function": ("function in the space", "functions in the space"), "point": ("point", "points")}
_MOST_ITEMS, _FIRST_ITEMS = 18, 8


def notation_for(goal: Goal | None, problem: Problem, own: Mapping[str, str] | None = None) -> Notation:
    symbols = {*problem.data_symbols, *problem.ridge_symbols, *problem.values} - {"a"}
    if goal:
        symbols = (symbols | goal.symbols) - {"a", *goal.given}
    return Notation(own, symbols=symbols, is_ensemble=(goal or problem).kind == "ensemble")


def write_statement(document: Document, goal: Goal, problem: Problem) -> None:
    claim = goal.claim
    is_theorem = isinstance(claim, Theorem) and claim.is_true and not claim.dropped
    # The written form of a hypothesis keeps its macros, which are defined below.
    hypotheses = [part for hypothesis in goal.hypotheses for part in conjuncts(parse(hypothesis.text))]
    if problem.domain is None:  # every point is in the domain
        hypotheses = [hypothesis for hypothesis in hypotheses if not hypothesis.is_call("in_domain")]
    opening: list[str | Node] = _quantifiers({**problem.given, **claim.given})
    if hypotheses:
        opening += ["Assume that ", *in_words([[hypothesis] for hypothesis in hypotheses]), ". "]
    document.say(*opening, "Then" if opening else "It is claimed that", lead="Theorem." if is_theorem else "Claim.")
    document.show(*conjuncts(claim.statement))
    macros = {**claim.let, **claim.settings} if isinstance(claim, Theorem) else {**problem.let, **claim.let}
    used = _macros_used([claim.statement, *hypotheses], macros)
    if used:
        document.say("where")
        document.show(*(equation(name(label), macros[label]) for label in used))
    trees = [goal.conclusion, *(hypothesis.node for hypothesis in goal.hypotheses)]
    if words := meanings(trees, goal.kind, document.notation.symbols):
        document.say("Here ", *in_words(words), ".")


def _quantifiers(given: Mapping[str, str]) -> list[str | Node]:
    parts: list[str | Node] = []
    for kind, (one, several) in _GIVENS.items():
        if names := [[name(label)] for label in given if given[label] == kind]:
            parts += ["Let ", *in_words(names), f" be any {one if len(names) == 1 else several}. "]
    return parts


def _macros_used(nodes: Iterable[Node], macros: Mapping[str, Node]) -> list[str]:
    found, pending = set[str](), list(nodes)
    while pending:
        fresh = (pending.pop().free & macros.keys()) - found
        found |= fresh
        pending += [macros[label] for label in fresh]
    return [label for label in macros if label in found]


def _listed(items: Sequence[Item], tree: Callable[[Item], Node]) -> Node:
    """A long list keeps its first items, and says how many follow."""
    if len(items) <= _MOST_ITEMS:
        return Node("list", list(map(tree, items)))
    return Node("list", [*map(tree, items[:_FIRST_ITEMS]), Node("dots", (), len(items) - _FIRST_ITEMS)])


def _point(row: tuple[Datum, ...]) -> Node:
    return as_tree(row[0]) if len(row) == 1 else _listed(row, as_tree)


def _series(label: str, items: Sequence[Item], tree: Callable[[Item], Node]) -> Chain:
    if len(items) == 1:
        return equation(item(label, 1), tree(items[0]))
    return equation(Node("item", [Node("slice", [number(1), number(len(items))])], label), _listed(items, tree))


def _kernel(head: Node, source: KernelSource) -> Chain:
    """A kernel that is given by a table is shown as that table."""
    if isinstance(source, Node):
        return equation(applied(head, name("x"), name("y")), source)
    corner = [Node("list", list(map(as_tree, row[:MOST_ROWS]))) for row in source[:MOST_ROWS]]
    return equation(head, Node("matrix", corner, (len(source), len(source))) if corner else Node("list"))


def data_chains(problem: Problem) -> list[Chain]:
    """The problem's own formulas and numbers. They are definitions, so there is nothing in them to check."""
    chains = [_kernel(item("kernel", p), source) for p, source in enumerate(problem.kernels or (), start=1)]
    chains += [_kernel(name("K"), source) for source in (problem.kernel, problem.metric) if source is not None]
    if problem.kernels and problem.metric is None:
        chains.append(equation(name("K"), parse("sum(kernel[p] for p in members)")))
    if problem.domain is not None:
        chains.append(Chain(problem.domain))
    if problem.target is not None:
        chains.append(equation(parse("f(x)"), problem.target))
    if problem.points is not None:
        chains.append(_series("x", problem.points, _point) if problem.points else equation(name("T"), number(0)))
    if problem.outcomes:
        chains.append(_series("y", problem.outcomes, as_tree))
    if isinstance(problem.weights, tuple):
        chains.append(_series("w", problem.weights, as_tree))
    elif problem.kernels and problem.weights is None:
        chains.append(equation(parse("w[p]"), number(fmpq(1, len(problem.kernels)))))
    if problem.ridge is not None and problem.ridge != DEFAULT_RIDGE:
        chains.append(equation(name("a"), as_tree(problem.ridge)))
    return chains + [equation(name(label), node) for label, node in problem.values.items()]
