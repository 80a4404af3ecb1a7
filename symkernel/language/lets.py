"""The entries of `let`: plain macros, macros with arguments such as `gain(S)` and `e[p]`, and recurrences."""

from __future__ import annotations

import re
from collections.abc import Mapping

from symkernel.errors import InputError, abridged
from symkernel.language.formulas import Formula
from symkernel.language.parser import is_name
from symkernel.language.surface import Node

_HEAD = re.compile(r"\s*([^\s()\[\]]+)\s*(?:\((.*)\)|\[(.*)\])?\s*")
_NEXT = re.compile(r"\s*(\S+?)\s*\+\s*1\s*")
_FORMS = "Write a name, or one such as gain(S) or e[p]; or for a recurrence both h[1] and h[t + 1]."


def macros_of(entries: Mapping[str, Formula]) -> dict[str, Formula]:
    """Each macro by its name. The two entries of a recurrence make one."""
    found: dict[str, dict[str, Node]] = {}
    for head, body in entries.items():
        name, role, tree = _entry(head, body._tree)
        roles = found.setdefault(name, {})
        if role in roles or (roles and "whole" in (role, *roles)):
            raise InputError(f"{name} is defined twice. {_FORMS}")
        roles[role] = tree
    return {name: Formula(roles.get("whole") or _recurrence(name, roles)) for name, roles in found.items()}


def _entry(head: str, body: Node) -> tuple[str, str, Node]:
    """The macro's name; whether this is the "whole" of it, or its "first" or "next" term; and that part."""
    name, arguments, index = found.groups() if (found := _HEAD.fullmatch(head)) else (head, None, None)
    if is_name(name) and arguments is None and index is None:
        return name, "whole", body
    if is_name(name) and index is not None and index.strip() == "1":
        return name, "first", body
    step = _NEXT.fullmatch(index or "")
    parameters = (step[1],) if step else tuple(text.strip() for text in (arguments or index or "").split(","))
    if not all(map(is_name, (name, *parameters))):
        raise InputError(
            f"{abridged(head)!r} cannot be a name. Use letters, digits and _, starting with a letter. {_FORMS}"
        )
    if len({name, *parameters}) <= len(parameters):
        raise InputError(f"{abridged(head)} has one name twice. Give each argument its own.")
    return name, "next" if step else "whole", Node("macro", (body,), ("()" if index is None else "[]", parameters))


def _recurrence(name: str, roles: Mapping[str, Node]) -> Node:
    if len(roles) < 2:
        lacking = f"{name}[t + 1], each next term" if "first" in roles else f"{name}[1], its first term"
        raise InputError(f"the recurrence {name} lacks {lacking}. Add it.")
    return Node("recurrence", (roles["first"], *roles["next"].children), roles["next"].label)


def entries_of(macros: Mapping[str, Formula]) -> dict[str, Formula]:
    """The entries that `macros_of` reads these macros from."""
    entries: dict[str, Formula] = {}
    for name, macro in macros.items():
        tree = macro._tree
        if macro.is_recurrence:
            entries |= dict(zip((f"{name}[1]", f"{name}[{tree.label[1][0]} + 1]"), map(Formula, tree.children)))
        elif macro.takes_arguments:
            entries[name + ", ".join(tree.label[1]).join(tree.label[0])] = Formula(tree.children[0])
        else:
            entries[name] = macro
    return entries
