"""Which names a problem's claims may use, and what is wrong with one that they may not."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from graphlib import CycleError, TopologicalSorter
from itertools import product

from symkernel.errors import InputError, suggestion
from symkernel.evaluation.arguments import argument_names
from symkernel.evaluation.builtins import CALLS, CONSTANTS
from symkernel.language.tree import Node, free_uses, plain_names, substitute
from symkernel.problems.catalogue import theorems
from symkernel.problems.entries import unknown_call_advice
from symkernel.problems.evaluation import CHANGES
from symkernel.problems.problem import DEFAULT_RIDGE, Kind, Problem
from symkernel.problems.vocabulary import BY_FORM, WORDS, word_for

_MISSING = {
    "points": "points",
    "ridge": "one kernel, points and outcomes",
    "ensemble": "an ensemble: kernels, points and a target",
}


def expanded_macros(macros: Mapping[str, Node]) -> dict[str, Node]:
    """Each macro with the others that it uses written out."""
    try:
        order = list(
            TopologicalSorter({label: node.free & macros.keys() for label, node in macros.items()}).static_order()
        )
    except CycleError as error:
        raise InputError(f"let: {' uses '.join(reversed(error.args[1]))}, which never ends. Use a new name.") from None
    found: dict[str, Node] = {}
    for label in order:
        found[label] = substitute(macros[label], found, heads=True)
    return found


def require_no_capture(node: Node, macros: Mapping[str, Node], meant: set[str]) -> None:
    """A macro may use a loop's variable, as in `r = y[t] - gamma[t]`, unless that name also has a meaning outside."""
    for loop in (part for part in node.walk() if part.kind == "each"):
        inside = set[str]().union(*(child.free for child in loop.children)) & macros.keys()
        for clause, label in product(loop.children[1:], sorted(inside)):
            if clause.label in meant and clause.label in plain_names(macros[label]):
                raise InputError(
                    f"{label} uses {clause.label}, which is both a name of the problem and the variable of a loop "
                    f"around {label}. Give the loop's variable another name."
                )


def plain_words(kind: Kind) -> set[str]:
    return {"x", *CONSTANTS, *(label for label, word in BY_FORM["name"].items() if word.is_in(kind))}


def is_coordinate(label: str, problem: Problem) -> bool:
    return bool(argument_names([label], "x")) and label not in problem.data_symbols


def kind_of(nodes: Iterable[Node], problem: Problem) -> Kind:
    """The least kind of problem that has the parts given, and all the names that the claims use."""
    taken = problem.data_symbols | problem.given.keys() | problem.values.keys() - {"a"}
    uses = [use for node in nodes for use in free_uses(node) if use.kind != "name" or use.label not in taken]
    needs = {word.needs for use in uses if (word := word_for(use.kind, use.label))}
    needs |= {CHANGES.get(change.label) for use in uses if use.is_call("where") for change in use.children[1:]}  # type: ignore[misc]
    if any(part is not None for part in (problem.kernels, problem.target, problem.weights, problem.metric)):
        return "ensemble"
    if problem.outcomes is not None or problem.ridge is not None:
        return "ridge"
    # A lone n or f beside the names of ridge regression is a symbol.
    order: list[Kind] = ["ridge", "ensemble", "points"]
    if any(use.label in ("Je", "Jm", "fe", "fhat", "members") for use in uses):
        order.remove("ridge")
    return next((kind for kind in order if kind in needs), problem.kind)


def require_fresh_names(problem: Problem, kind: Kind, dimension: int, declared: Mapping[str, str]) -> None:
    """No symbol, macro or given may hide a name of the problem. `declared` says where each of the last two is from."""
    reserved = plain_words(kind)
    if dimension > 1:
        reserved |= {f"x{place}" for place in range(1, dimension + 1)}
    symbols = problem.data_symbols | (set() if problem.ridge_or_default == DEFAULT_RIDGE else problem.ridge_symbols)
    for label in sorted(symbols & reserved):
        raise InputError(
            f"the symbol {label} has the name of something else in this problem. Call it {_fresh(label, symbols)}."
        )
    reserved |= {label for label, word in BY_FORM["item"].items() if word.is_in(kind)} | symbols | {"where", "x1"}
    for label in sorted(declared):
        # A macro named like a function changes only the text that uses it. A given would reach into theorems too.
        if label in reserved or (declared[label] == "given" and label in CALLS | BY_FORM["call"].keys()):
            raise InputError(
                f"{declared[label]}: {label} already has a meaning in this problem. Call it {_fresh(label, symbols)}."
            )


def _fresh(label: str, taken: Iterable[str]) -> str:
    stem = "u" + label[1:] if label[0] == "x" else label + "0"
    return next(candidate for candidate in (stem + "_" * k for k in range(99)) if candidate not in taken)


def require_known(node: Node, problem: Problem, kind: Kind, symbols: Iterable[str], givens: Iterable[str]) -> None:
    """Every free name of a tree, with its macros expanded, must mean something."""
    for part in node.walk():
        if part.kind == "for" and part.label in CALLS | CONSTANTS:
            raise InputError(f"{part.label} already has a meaning. Give the loop's variable another name.")
    givens = set(givens)
    plain = plain_words(kind) | set(symbols) | givens
    for use in free_uses(node):
        label, word = use.label, word_for(use.kind, use.label)
        if label in givens or (word is not None and word.is_in(kind)):
            continue
        if use.is_call("where"):
            _require_changes(use, kind)
        elif not (
            label in CALLS
            if use.kind == "call"
            else use.kind == "name" and (label in plain or is_coordinate(label, problem))
        ):
            raise InputError(_complaint(use, kind, plain | problem.let.keys()))


def _require_changes(node: Node, kind: Kind) -> None:
    allowed = [label for label, needs in CHANGES.items() if needs == kind or (needs == "points" and kind != "kernel")]
    labels = [child.label if child.kind == "keyword" else None for child in node.children[1:]]
    if not labels or not set(labels) <= set(allowed) or len(set(labels)) < len(labels):
        options = (
            f"This problem can change {', '.join(allowed)}." if allowed else "A lone kernel has nothing to change."
        )
        raise InputError(f"where takes an expression and changes, each once, as in where(loss, ridge=2*a). {options}")


def _complaint(use: Node, kind: Kind, plain: set[str]) -> str:
    label = use.label
    if word := word_for(use.kind, label):
        return f"{word.usage} needs {_MISSING[word.needs]}."
    if label in theorems:
        return f"{label} is a theorem, and stands alone as a claim of its own."
    words = [word for word in WORDS if word.is_in(kind)]
    if forms := [word.usage for word in words if word.label == label]:
        return f"{label} is written {forms[0]}." + (" For a product, write *." if use.kind == "call" else "")
    known = {*plain, *(word.label for word in words)}
    if use.kind == "call":
        calls = (known | CALLS | {"where", *theorems}) - {label}
        return f"{label} is not a known function.{unknown_call_advice(label, calls)}"
    advice = suggestion(label, (known | set(theorems)) - {label})
    if use.kind == "item":
        return f"{label}[…] is not a sequence of this problem.{advice}"
    return f"{label} is not a known name.{advice or ' A new symbol must appear both in assume and in a claim.'}"
