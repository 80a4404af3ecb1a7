"""Reading a `where`. The new values are read outside it, and inside it T is the number of the new points."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import replace

from symkernel.errors import InputError
from symkernel.language.building import ONE, each, list_of
from symkernel.language.context import KERNEL, KERNELS, PARTS, POINTS, Context
from symkernel.language.operators import CHANGES, INDEX, WHERE, is_column_of_ridges
from symkernel.language.reader import Reader, located
from symkernel.language.sorts import FEATURES, RIDGE_ROWS
from symkernel.language.surface import Node
from symkernel.language.terms import Applied, Term, Variable
from symkernel.language.words import CLAIM


def read_where(reader: Reader, node: Node) -> Term:
    body, *changes = node.children[1:] or [node]
    keys = [change.label if change.kind == "keyword" else "" for change in changes]
    _require_possible(reader.scope.context, keys)
    values = {key: reader.read(change.children[0]) for key, change in zip(keys, changes)}
    counted = values.get("steps") or values.get("points")
    names, kept = _names_inside(reader, is_resized=counted is not None)
    context = reader.scope.context.with_open(PARTS[key] for key in values.keys() & {"points", "outcomes", "ridge"})
    had_column = reader.sizes.known.get(RIDGE_ROWS) == "T"
    rows = "T" if (is_column_of_ridges(values["ridge"].sort) if "ridge" in values else had_column) else 1
    with ExitStack() as inside:
        is_resized = reader.is_resized or counted is not None
        inside.enter_context(reader.having(scope=replace(reader.scope, context=context), is_resized=is_resized))
        inside.enter_context(reader.binding(names))
        inside.enter_context(reader.sizes.changed(RIDGE_ROWS, rows, is_resolved=False))
        if counted is not None:
            inside.enter_context(reader.sizes.changed("T", counted.sort.rows))
        inner = reader.read(body)
    with located(node):
        for name in sorted(name for name, sequence in reader.recurrences.items() if sequence in inner.free):
            raise InputError(f"where cannot change {name} inside its own recurrence. Use {name} outside the where.")
        if "points" in values and "outcomes" not in values and _needs(inner, {"outcomes"}, "outcomes"):
            raise InputError("the outcomes belong to the old points. Give outcomes= too.")
        if (
            "points" in values
            and "ridge" not in values
            and had_column
            and _needs(inner, {"ridge", "outcomes"}, "ridge")
        ):
            raise InputError("the ridge has an entry for each of the old points. Give ridge= too.")
    term = reader.applied(node, WHERE, [inner, *values.values()], ["", *keys])
    clauses = [(variable, list_of([value])) for variable, value in kept.items() if variable in inner.free]
    return Applied(INDEX, [each(term, *clauses), ONE], sort=term.sort) if clauses else term


def _require_possible(context: Context, keys: list[str]) -> None:
    parts = {name for name, part in PARTS.items() if part in context} | set(keys) & {POINTS.name, "ridge"}
    parts |= {KERNEL.name} if KERNELS in context else set()
    parts -= set() if POINTS.name in parts else {"ridge"}
    allowed = [key for key, part in CHANGES.items() if part in parts]
    if not keys or not set(keys) <= set(allowed) or len(set(keys)) < len(keys):
        raise InputError(
            "where takes an expression and changes, each once, as in where(loss, ridge=2*a). "
            f"This problem can change {', '.join(allowed)}."
        )
    if {"points", "steps"} <= set(keys):
        raise InputError("where takes new points or chooses among the steps, not both. Choose as in points=Z[1:2].")


def _names_inside(reader: Reader, *, is_resized: bool) -> tuple[Mapping[str, Term], dict[Variable, Term]]:
    """What each local name stands for inside, and the values that new variables carry in from outside.

    A macro's argument is computed where the macro is called.
    """
    names, kept = dict[str, Term](), dict[Variable, Term]()
    for name, term in reader.local_names.items():
        sort = (term.sort.resized("T", None) if is_resized else term.sort).resized(FEATURES, None)
        if isinstance(term, Variable) and term not in reader.recurrences.values():
            names[name] = Variable(term.name, sort, term.role, term.serial)
        elif not all(map(_is_same_everywhere, term.walk())):
            names[name] = variable = reader.new_variable(name, sort, list(kept))
            kept[variable] = term
    return names, kept


def _is_same_everywhere(term: Term) -> bool:
    """Whether its own word and its sort owe nothing to the problem."""
    if isinstance(term, Variable):
        return term.sort.is_scalar or term.role == "argument"
    return term.word is None or term.word.needs in (None, CLAIM)


def _needs(term: Term, parts: set[str], key: str) -> bool:
    """Whether it has a word that needs one of these parts, outside any `where` that changes this key."""
    if term.word is WHERE and key in term.marks:
        return any(_needs(value, parts, key) for value in term.parts[1:])
    return (term.word is not None and term.word.needs in parts) or any(_needs(own, parts, key) for own in term.parts)
