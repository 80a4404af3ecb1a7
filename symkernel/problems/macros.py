"""A claim with its macros written out, and a theorem's names kept apart from the user's."""

from __future__ import annotations

from typing import NamedTuple

from symkernel.errors import InputError
from symkernel.language.tree import Node, name, plain_names, substitute
from symkernel.language.unparser import unparse
from symkernel.problems import names
from symkernel.problems.claim import Claim
from symkernel.problems.problem import Problem
from symkernel.problems.theorem import Theorem


class Parts(NamedTuple):
    """A claim with its macros expanded. Each hypothesis comes with the text that it was written as."""

    conclusion: Node
    assume: list[tuple[str, Node]]
    given: dict[str, str]
    macros: dict[str, Node]


def expanded(claim: Claim, problem: Problem) -> Parts:
    macros = names.expanded_macros(problem.let)
    outer = [(unparse(node), substitute(node, macros, heads=True)) for node in problem.assume]
    if isinstance(claim, Theorem):
        settings = {label: substitute(node, macros, heads=True) for label, node in claim.settings.items()}
        taken = problem.data_symbols | problem.ridge_symbols | {*problem.let, *problem.given, *problem.values}
        taken = taken.union(*(node.free for node in (*settings.values(), *(node for _, node in outer))))
        local, given = _theorem_macros(claim, settings, taken)
    else:
        if clashes := claim.let.keys() & problem.let.keys() | claim.given.keys() & problem.given.keys():
            raise InputError(f"{min(clashes)} is defined both by the claim and by the problem. Keep one of them.")
        local, given = names.expanded_macros({**problem.let, **claim.let}), dict(claim.given)
    own_macros = macros if isinstance(claim, Theorem) else local
    if clashes := {*given, *problem.given} & own_macros.keys():
        raise InputError(f"{min(clashes)} is both a given and a macro. Keep one of them.")
    if own_macros:
        written = [*problem.assume, *problem.let.values()]
        written += [] if isinstance(claim, Theorem) else [claim.statement, *claim.assume.values(), *claim.let.values()]
        meant = {
            *names.plain_words(problem.kind),
            *problem.data_symbols,
            *problem.ridge_symbols,
            *problem.values,
            *problem.given,
            *given,
        }
        meant = meant.union(*(plain_names(node) for node in (*problem.assume, *claim.assume.values())))
        for node in written:
            names.require_no_capture(node, own_macros, meant)
    own = [
        (unparse(node), substitute(node, local, heads=True))
        for k, node in claim.assume.items()
        if k not in claim.dropped
    ]
    return Parts(substitute(claim.statement, local, heads=True), outer + own, {**problem.given, **given}, local)


def _theorem_macros(
    theorem: Theorem, settings: dict[str, Node], taken: frozenset[str]
) -> tuple[dict[str, Node], dict[str, str]]:
    """The theorem's names are its own: its givens step aside for the user's names, and its loops capture none."""
    fresh = {k: next(k + "_" * n for n in range(99) if k + "_" * n not in taken) for k in theorem.given}
    trees = [theorem.statement, *theorem.assume.values(), *theorem.let.values()]
    loops = {node.label for tree in trees for node in tree.walk() if node.kind == "for"}
    for label, node in settings.items():
        if captured := plain_names(node) & loops:
            raise InputError(f"{theorem.name} uses {min(captured)} as an index, so {label} cannot. Rename the symbol.")
    outside = settings | {old: name(new) for old, new in fresh.items()}
    inner = names.expanded_macros({label: node for label, node in theorem.let.items() if label not in settings})
    macros = {label: substitute(node, outside, heads=True) for label, node in inner.items()} | outside
    return macros, {fresh[label]: what for label, what in theorem.given.items()}
