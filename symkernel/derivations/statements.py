"""A claim and a problem as a reader meets them: the statement with its hypotheses, and the data."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import TypeVar

from flint import fmpq

from symkernel.derivations.workings import conjuncts
from symkernel.evaluation.arguments import argument_names
from symkernel.evaluation.data import Datum
from symkernel.language.parser import parse
from symkernel.language.tree import Node, name, number, plain_names, rewrite, substitute
from symkernel.problems.catalogue import theorems
from symkernel.problems.goal import Goal
from symkernel.problems.problem import DEFAULT_RIDGE, KernelSource, Problem
from symkernel.problems.reading import as_tree
from symkernel.problems.theorem import Theorem
from symkernel.problems.vocabulary import BY_FORM
from symkernel.typeset.arithmetic import applied, item
from symkernel.typeset.document import Chain, Document, equation, in_words
from symkernel.typeset.glossary import meanings
from symkernel.typeset.latex import Printer
from symkernel.typeset.notation import Notation, Thing
from symkernel.typeset.scopes import local
from symkernel.typeset.symbols import factors
from symkernel.typeset.typesetting import MOST_ROWS

Item = TypeVar("Item")
_GIVENS = {"function": ("function in the space", "functions in the space"), "point": ("point", "points")}
_MOST_ITEMS, _FIRST_ITEMS = 18, 8


def notation_for(goal: Goal | None, problem: Problem, own: Mapping[str, str] | None = None) -> Notation:
    """Raises InputError if `own` gives one symbol to two of the user's things."""
    symbols = {*problem.data_symbols, *problem.ridge_symbols, *problem.values} - {"a"}
    if goal:
        symbols = (symbols | goal.symbols) - {"a", *goal.given}
    names, local_names = _users_names(goal, problem), set[str]()
    if goal and isinstance(goal.claim, Theorem):
        local_names = {*goal.claim.let, *goal.given}
    notation = Notation(own, symbols=symbols, names=names, local_names=local_names, kind=(goal or problem).kind)
    notation.coinciding = frozenset(
        frozenset([Thing("word", word), Thing("user", label)]) for word, label in _equals(problem, notation)
    )
    notation.require_names_apart()
    return notation


def _users_names(goal: Goal | None, problem: Problem) -> set[str]:
    """The symbols, macros and givens that the user has named."""
    names = {*problem.data_symbols, *problem.values, *problem.let, *problem.given, *(goal.symbols if goal else ())}
    if goal and not isinstance(goal.claim, Theorem):
        names |= {*goal.claim.let, *goal.claim.given}
    return (names | problem.ridge_symbols) - {"a"} if (goal or problem).kind == "ridge" else names


def _equals(problem: Problem, notation: Notation) -> Iterator[tuple[str, str]]:
    """Each word and symbol that look alike because they are equal: y and y1, where the first outcome is y1."""
    points = [row[0] for row in problem.points or () if len(row) == 1]
    weights = problem.weights if isinstance(problem.weights, tuple) else ()
    for word, entries in (("x", points), ("y", problem.outcomes or ()), ("w", weights)):
        for place, entry in enumerate(entries, start=1):
            if (
                isinstance(entry, Node)
                and entry in (name(f"{word}{place}"), name(f"{word}_{place}"))
                and entry.label not in notation.own
            ):
                yield word, entry.label
    ridge = problem.ridge
    if "a" in notation.own and isinstance(ridge, Node):
        is_ridge_itself = factors(notation.own["a"]) == factors(Printer(notation).tex(ridge))
        yield from (("a", label) for label in plain_names(ridge) if is_ridge_itself)


def printed_names(goal: Goal, problem: Problem) -> dict[str, Node]:
    """How each macro and given of the claim is printed. A theorem's are kept apart from the user's of the same name."""
    claim = goal.claim
    if not isinstance(claim, Theorem):
        return {label: name(label) for label in (*problem.let, *claim.let, *claim.given)}
    taken = _users_names(goal, problem)
    # A theorem's M that is set to the user's M is the user's.
    apart = {label for label in claim.let if label in taken and claim.settings.get(label) != name(label)}
    macros = {label: local(label) if label in apart else name(label) for label in claim.let}
    return macros | {label: goal.macros[label] for label in claim.given}


def with_names(node: Node, names: Mapping[str, Node]) -> Node:
    """The tree with these names as they are printed. A macro `det` in `det(2)` is then no longer our function."""
    # A list holds each name's place, because `substitute` would put a bare name back at the head of its call.
    held = substitute(node, {label: Node("list", [new], "held") for label, new in names.items()}, heads=True)
    return rewrite(held, lambda part: part.children[0] if (part.kind, part.label) == ("list", "held") else part)


def written_hypotheses(texts: Iterable[str], goal: Goal, problem: Problem) -> list[Node]:
    """The hypotheses as they were written, with their macros."""
    names = printed_names(goal, problem)
    # The texts of the problem's hypotheses, and of those that we add, know nothing of a theorem's names.
    own = set(goal.claim.assume.values()) if isinstance(goal.claim, Theorem) else None
    return [with_names(node, names) if own is None or node in own else node for node in map(parse, texts)]


def write_statement(document: Document, goal: Goal, problem: Problem) -> None:
    """Raises InputError if the notation has a misspelt name."""
    claim, names = goal.claim, printed_names(goal, problem)
    document.notation.require_known(_other_names(goal, problem))
    is_theorem = isinstance(claim, Theorem) and claim.is_true and not claim.dropped
    texts = [hypothesis.text for hypothesis in goal.hypotheses]
    hypotheses = [part for node in written_hypotheses(texts, goal, problem) for part in conjuncts(node)]
    if problem.domain is None:  # every point is in the domain
        hypotheses = [hypothesis for hypothesis in hypotheses if not hypothesis.is_call("in_domain")]
    given = {name(label): what for label, what in problem.given.items()}
    opening = _quantifiers(given | {names[label]: what for label, what in claim.given.items()})
    if hypotheses:
        opening += ["Assume that ", *in_words([[hypothesis] for hypothesis in hypotheses]), ". "]
    document.say(*opening, "Then" if opening else "It is claimed that", lead="Theorem." if is_theorem else "Claim.")
    document.show(*conjuncts(with_names(claim.statement, names)))
    macros = {**claim.let, **claim.settings} if isinstance(claim, Theorem) else {**problem.let, **claim.let}
    used = _macros_used([claim.statement, *map(parse, texts)], macros)
    if used:
        # What a theorem's macro is set to is the user's text, in the user's names.
        settings = claim.settings if isinstance(claim, Theorem) else {}
        document.say("where")
        document.show(*(equation(names[k], settings.get(k) or with_names(macros[k], names)) for k in used))
    trees = [goal.conclusion, *(hypothesis.node for hypothesis in goal.hypotheses)]
    if words := meanings(trees, goal.kind, document.notation.symbols):
        document.say("Here ", *in_words(words), ".")


def _other_names(goal: Goal, problem: Problem) -> set[str]:
    """What else a notation may name: the loops' variables, and what the other claims of a file may use."""
    trees = [goal.conclusion, *(hypothesis.node for hypothesis in goal.hypotheses), *problem.let.values()]
    found = {part.label for tree in trees for part in tree.walk() if part.kind == "for"}
    found = found.union(*map(plain_names, problem.assume)) - BY_FORM["name"].keys()
    return found.union("gpqstuv", *({*theorems[label].let, *theorems[label].given} for label in theorems))


def _quantifiers(given: Mapping[Node, str]) -> list[str | Node]:
    parts: list[str | Node] = []
    for kind, (one, several) in _GIVENS.items():
        if names := [[node] for node in given if given[node] == kind]:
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


def _with_arguments(formula: Node) -> Node:
    """In a kernel's formula y1 is a coordinate, even if the data have a symbol y1."""
    return substitute(formula, {k: Node("argument", (), k) for k in argument_names(formula.free)}, heads=True)


def _kernel(head: Node, source: KernelSource) -> Chain:
    """A kernel that is given by a table is shown as that table."""
    if isinstance(source, Node):
        return equation(applied(head, *map(_with_arguments, (name("x"), name("y")))), _with_arguments(source))
    corner = [Node("list", list(map(as_tree, row[:MOST_ROWS]))) for row in source[:MOST_ROWS]]
    return equation(head, Node("matrix", corner, (len(source), len(source))) if corner else Node("list"))


def data_chains(problem: Problem) -> list[Chain]:
    """The problem's own formulas and numbers. They are definitions, so there is nothing in them to check."""
    chains = [_kernel(item("kernel", p), source) for p, source in enumerate(problem.kernels or (), start=1)]
    chains += [_kernel(name("K"), source) for source in (problem.kernel, problem.metric) if source is not None]
    if problem.kernels and problem.metric is None:
        chains.append(equation(name("K"), parse("sum(kernel[p] for p in members)")))
    if problem.domain is not None:
        chains.append(Chain(_with_arguments(problem.domain)))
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
