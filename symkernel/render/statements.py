"""A claim and a problem as a reader meets them: the statement with its hypotheses, and the data."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from symkernel.claims.goal import Goal
from symkernel.claims.problem import DEFAULT_RIDGE, KernelSource, Problem
from symkernel.claims.reading import as_tree
from symkernel.claims.theorem import Theorem
from symkernel.render.document import Chain, Document, equation
from symkernel.render.notation import Notation
from symkernel.render.workings import DEFINITIONS, conjuncts
from symkernel.spaces.kernel import Datum
from symkernel.syntax.parser import parse
from symkernel.syntax.tree import Node, name, number, substitute

_MEANINGS = {
    "loss": "the on-line loss",
    "objective": "the least regularised loss",
    "Je": "the squared error of the ensemble",
    "Jm": "the mean squared error of its members",
}
_SHOWN = 40


def notation_for(goal: Goal | None, problem: Problem, own: Mapping[str, str] | None = None) -> Notation:
    symbols = problem.data_symbols | problem.values.keys() | (goal.symbols if goal else set())
    return Notation(
        own,
        symbols=symbols - {"a"} - (goal.given.keys() if goal else set()),
        is_ensemble=(goal or problem).kind == "ensemble",
    )


def write_statement(document: Document, goal: Goal, problem: Problem) -> None:
    claim = goal.claim
    macros = {**claim.let, **claim.settings} if isinstance(claim, Theorem) else {**problem.let, **claim.let}
    lead = "Theorem." if isinstance(claim, Theorem) and claim.is_true and not claim.dropped else "Claim."
    givens: list[str | Node] = []
    for label, kind in {**problem.given, **claim.given}.items():
        givens += [" and " if givens else "For every ", f"{kind} ", name(label)]
    if goal.hypotheses:
        document.say(*givens, ", assume" if givens else "Assume", lead=lead)
        # The written form keeps a hypothesis's macros, which are defined below.
        document.show(*(parse(h.text) for h in goal.hypotheses))
        document.say("Then")
    else:
        document.say(*givens, "," if givens else "It is claimed that", lead=lead)
    document.show(*conjuncts(claim.statement))
    used = _macros_used([claim.statement, *(parse(h.text) for h in goal.hypotheses)], macros)
    if used:
        document.say("where")
        document.show(*(equation(name(label), macros[label]) for label in used))
    named = [label for label in DEFINITIONS if label in goal.conclusion.free and label not in document.notation.symbols]
    if named:
        parts = [
            part
            for k, label in enumerate(named)
            for part in (" and " if k else "Here ", name(label), f" is {_MEANINGS[label]}")
        ]
        document.say(*parts, ".")


def _macros_used(nodes: Iterable[Node], macros: Mapping[str, Node]) -> list[str]:
    found, pending = set[str](), list(nodes)
    while pending:
        fresh = (pending.pop().free & macros.keys()) - found
        found |= fresh
        pending += [macros[label] for label in fresh]
    return [label for label in macros if label in found]


def _listed(items: Iterable[Node], count: int) -> Node:
    """A long list keeps its first items, and says how many follow."""
    shown = [item for item, _ in zip(items, range(count if count <= 18 else 8))]
    return Node("list", shown + ([Node("dots", (), count - len(shown))] if count > len(shown) else []))


def _point(row: tuple[Datum, ...]) -> Node:
    return as_tree(row[0]) if len(row) == 1 else _listed(map(as_tree, row), len(row))


def _kernel(head: Node, source: KernelSource) -> Chain:
    if isinstance(source, Node):
        left = (
            Node("call", [name("x"), name("y")], "K")
            if head.is_name("K")
            else Node("apply", [head, name("x"), name("y")])
        )
        return equation(left, source)
    rows = [Node("list", list(map(as_tree, row[:_SHOWN]))) for row in source[:_SHOWN]]
    return equation(Node("call", [head], "gram"), Node("matrix", rows) if rows else Node("list"))


def data_chains(problem: Problem) -> list[Chain]:
    """The problem's own formulas and numbers. They are definitions, so there is nothing in them to check."""
    chains = [_kernel(name("K"), source) for source in (problem.kernel, problem.metric) if source is not None]
    members = [_kernel(Node("item", [number(p)], "kernel"), k) for p, k in enumerate(problem.kernels or (), start=1)]
    chains = members + chains
    if problem.kernels and problem.metric is None:
        chains.append(equation(name("K"), parse("sum(kernel[p] for p in members)")))
    if problem.domain is not None:
        chains.append(Chain(problem.domain))
    if problem.target is not None:
        chains.append(equation(parse("f(x)"), problem.target))
    lists = {"x": problem.points, "y": problem.outcomes, "w": problem.weights if problem.weights != "any" else None}
    for label, data in lists.items():
        if data is not None:
            title = substitute(parse("v[1:n]"), {"v": name(label), "n": number(len(data))}, heads=True)
            chains.append(equation(title, _listed(map(_point if label == "x" else as_tree, data), len(data))))  # type: ignore[arg-type]
    if problem.ridge not in (None, DEFAULT_RIDGE):
        chains.append(equation(name("a"), as_tree(problem.ridge)))
    return chains + [equation(name(label), node) for label, node in problem.values.items()]
