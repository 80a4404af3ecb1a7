"""A formula that has been parsed and not yet given a meaning. This is how other folders hold a user's text."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from flint import fmpq

from symkernel import limits
from symkernel.errors import InputError
from symkernel.language.arguments import is_argument_name
from symkernel.language.building import number
from symkernel.language.parser import parse
from symkernel.language.surface import Node
from symkernel.language.terms import Term
from symkernel.language.text import as_surface
from symkernel.language.unparser import unparse
from symkernel.language.words import KERNEL_FORMULA, VOCABULARY, Word

FORMS = {"apply": "call", "index": "item"}


class Use(NamedTuple):
    """A name in one of the forms "name", "call" and "item", or the keyword of an argument. A "word" is ours."""

    form: str
    name: str

    @property
    def word(self) -> Word | None:
        """The word that it stands for, if nothing hides that. A bracket may follow a word that is a value."""
        if self.form in ("word", "keyword"):
            return VOCABULARY[self.name] if self.form == "word" else None
        found = (VOCABULARY.get(f"{self.name}[]") if self.form == "item" else None) or VOCABULARY.get(self.name)
        return found if found is not None and found.form in (self.form, "name") else None

    @property
    def family(self) -> Word | None:
        """The named kernel that it stands for, in either case of letters, if nothing hides that."""
        found = VOCABULARY.get(self.name.lower())
        if found is None or found.needs != KERNEL_FORMULA:
            return None
        return found if self.form in ("call", "word") or (self.form == "name" and found.stands_alone) else None

    @property
    def has_own_word(self) -> bool:
        """Whether a word has just this form, as k(u) and d[t] do, and as f(u) does not."""
        return self.word is not None and self.word.form == self.form


@dataclass(frozen=True)
class Formula:
    """Formulas are equal if they differ only in spacing and needless brackets. `str` gives their usual text."""

    _tree: Node

    @classmethod
    def of(cls, source: str | Term | fmpq | int | Formula | Sequence[Formula]) -> Formula:
        """From text, a term, a number or a list. A term's symbols become names again, and its words stay words."""
        if isinstance(source, Formula):
            return source
        if isinstance(source, str):
            return cls(parse(source))
        if isinstance(source, Term | fmpq | int):
            return cls(as_surface(source if isinstance(source, Term) else number(source)))
        return cls(Node("list", tuple(item._tree for item in source)))

    @classmethod
    def around(cls, template: str, **parts: Formula) -> Formula:
        """Our own text with a user's formulas in its holes. No macro or given of the user's can hide its words."""

        def filled(node: Node, form: str = "name") -> Node:
            if node.kind == "name" and node.label in parts:
                return parts[node.label]._tree
            if node.kind == "name":
                return Node("word", (), word) if (word := Use(form, node.label).word) else node
            head = [filled(node.children[0], FORMS[node.kind])] if node.head else []
            return replace(node, children=(*head, *map(filled, node.children[len(head) :])), span=None)

        return cls(filled(parse(template)))

    def with_values(self, values: Mapping[str, Formula]) -> Formula:
        """The formula with a value in place of each of these names, except where a loop or a macro binds the name."""

        def filled(node: Node, free: Mapping[str, Formula]) -> Node:
            if node.kind == "name":
                return free[node.label]._tree if node.label in free else node
            inner, children = free, list(node.children)
            if node.kind == "each":
                for place, clause in enumerate(node.children[1:], start=1):
                    children[place] = filled(clause, inner)
                    inner = {name: value for name, value in inner.items() if name != clause.label}
                children[0] = filled(children[0], inner)
            elif node.kind in ("macro", "recurrence"):
                inner = {name: value for name, value in free.items() if name not in node.label[1]}
                children = [*(filled(first, free) for first in children[:-1]), filled(children[-1], inner)]
            else:
                # As a symbol does, a name leaves alone a word with a bracket, such as the d of d[t].
                kept = int(bool(node.head and Use(FORMS[node.kind], str(node.head.label)).has_own_word))
                children[kept:] = (filled(child, free) for child in children[kept:])
            return node if tuple(children) == node.children else replace(node, children=tuple(children), span=None)

        return Formula(filled(self._tree, values))

    def __str__(self) -> str:
        return unparse(self._tree)

    def __repr__(self) -> str:
        return f"Formula({str(self)!r})"

    @property
    def items(self) -> list[Formula] | None:
        """Its items, if it is written as a list."""
        return list(map(Formula, self._tree.children)) if self._tree.kind == "list" else None

    @property
    def as_call(self) -> tuple[str, dict[str, Formula] | None] | None:
        """For a bare name or a call of one: the name, and its keywords. Those are None if an argument has none."""
        head, arguments = (self._tree.head, self._tree.children[1:]) if self._tree.kind == "apply" else (self._tree, ())
        if head is None or head.kind != "name":
            return None
        keywords = {node.label: Formula(node.children[0]) for node in arguments if node.kind == "keyword"}
        return head.label, keywords if len(keywords) == len(arguments) else None

    @property
    def is_recurrence(self) -> bool:
        return self._tree.kind == "recurrence"

    @property
    def takes_arguments(self) -> bool:
        """Whether it is a macro such as `gain(S)` or `e[p]`."""
        return self._tree.kind == "macro"

    @cached_property
    def _own_uses(self) -> dict[Use, frozenset[str]]:
        """Each free use, with the loop variables that are around it wherever it occurs."""
        found: dict[Use, frozenset[str]] = {}

        def visit(node: Node, bound: frozenset[str], form: str = "name") -> None:
            if node.kind in ("word", "keyword") or (node.kind == "name" and node.label not in bound):
                use = Use(form if node.kind == "name" else node.kind, getattr(node.label, "key", node.label))
                found[use] = found.get(use, bound) & bound
            children = node.children
            if node.kind in ("macro", "recurrence"):
                found.update({Use("word", "steps"): bound} if node.kind == "recurrence" else {})
                for first in children[:-1]:
                    visit(first, bound)
                bound, children = bound | set(node.label[1]), children[-1:]
            elif node.kind == "each":
                for clause in children[1:]:
                    visit(clause, bound)
                    bound = bound | {clause.label}
                children = children[:1]
            elif head := node.head:
                visit(head, bound, FORMS[node.kind])
                # These words bind names of their own.
                name, children = getattr(head.label, "name", head.label), children[1:]
                if node.kind == "apply" and name == "root":
                    children = children[1:]
                elif node.kind == "apply" and name == "kernel":
                    bound = bound | {use.name for use in Formula(Node("list", children))._own_uses if _is_argument(use)}
                elif node.kind == "apply" and name == "integral" and len(children) == 4 and children[1].kind == "name":
                    visit(children[0], bound | {children[1].label})
                    children = children[2:]
            for child in children:
                visit(child, bound)

        visit(self._tree, frozenset())
        return found

    def uses(self, macros: Mapping[str, Formula] | None = None) -> set[Use]:
        """The names that no loop binds, with each macro replaced by those of its text."""
        known: dict[str, set[Use]] = {}

        def of(formula: Formula) -> set[Use]:
            found: set[Use] = set()
            for use, bound in formula._own_uses.items():
                if not macros or use.form in ("word", "keyword") or use.name not in macros:
                    found.add(use)
                    continue
                if use.name not in known:
                    known[use.name] = set()  # A recurrence uses itself.
                    known[use.name] = of(macros[use.name])
                found |= {inner for inner in known[use.name] if inner.form == "word" or inner.name not in bound}
            return found

        return of(self)

    def names(self, macros: Mapping[str, Formula] | None = None) -> set[str]:
        """Those of its uses that have no bracket after them. Only they can be symbols."""
        return {use.name for use in self.uses(macros) if use.form == "name"}


def _is_argument(use: Use) -> bool:
    return use.form != "word" and is_argument_name(use.name)


def require_no_circle(macros: Mapping[str, Formula]) -> None:
    """Refuse macros that use each other without end, other than through a recurrence, or that are nested too deep."""
    plain = {name for name, body in macros.items() if not body.is_recurrence}
    needs = {
        name: {use.name for use in body.uses() if use.form not in ("word", "keyword")} & plain
        for name, body in macros.items()
    }
    depths: dict[str, int] = {}
    try:
        for name in TopologicalSorter(needs).static_order():
            depths[name] = 1 + max((depths[inner] for inner in needs[name]), default=0)
    except CycleError as error:
        raise InputError(f"let: {' uses '.join(reversed(error.args[1]))}, which never ends. Use a new name.") from None
    limits.require(max(depths.values(), default=0), limits.FORMULA_DEPTH, "the depth of the macros")
