"""Which sizes are one, once the kinds are known."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from typing import Any

from symkernel.proofreading.drafts.constraints import (
    COLUMN,
    COLUMNS,
    NUMBER,
    ONE,
    ROW,
    ROWS,
    Demands,
    Fixed,
    Node,
    Rule,
)
from symkernel.proofreading.drafts.kinds import Kinds
from symkernel.tex.tokens import Place


class Sum:
    """The size of a matrix of blocks."""

    def __init__(self, parts: list[Hashable]) -> None:
        self.parts = parts


class Ties:
    """Classes of equal sizes. Two fixed sizes never join, so a slip cannot make the paper's n its d."""

    def __init__(self, kinds: Kinds) -> None:
        self._kinds = kinds
        self._parents: dict[Hashable, Hashable] = {}
        self._counts: dict[Hashable, int] = {}
        self._values: dict[Hashable, Fixed | Sum | None] = {}
        self._trail: list[tuple[dict[Hashable, Any], Hashable, Any]] = []
        self.squares: dict[Node, Place] = {}

    def along(self, node: Node, axis: int) -> Hashable:
        return ONE if self._kinds.of(node) in (NUMBER, (ROW, COLUMN)[axis]) else ("axis", node, axis)

    def root(self, size: Hashable) -> Hashable:
        while (parent := self._parents.get(size)) is not None:
            size = parent
        return size

    def value(self, size: Hashable) -> Fixed | Sum | None:
        root = self.root(size)
        return self._values.get(root) or (root if isinstance(root, Fixed | Sum) else None)

    def meet(self, demands: Demands) -> bool:
        """Whether they fit those before. If not, nothing is changed."""
        self._trail = []
        if not all(self._join(*pair) for rule in demands.rules for pair in self._pairs(rule)):
            for table, key, old in reversed(self._trail):
                table[key] = old
            return False
        for name in demands.names:
            if self.root(self.along(name, ROWS)) == self.root(self.along(name, COLUMNS)):
                self.squares.setdefault(name, demands.place)
        return True

    def _pairs(self, rule: Rule) -> Iterator[tuple[Hashable, Hashable]]:
        kinds = "".join(map(self._kinds.of, rule.nodes))
        if len(kinds) > len(rule.nodes):
            return
        shapes = [(self.along(node, ROWS), self.along(node, COLUMNS)) for node in rule.nodes]
        match rule.name, shapes:
            case "tie", _:
                yield rule.detail
            case "size", [shape]:
                yield shape[rule.detail[0]], rule.detail[1]
            case "same", [left, right]:
                yield from zip(left, right)
            case "transpose", [left, right]:
                yield from zip(left, right[::-1])
            case (("rows" | "columns"), [left, right]):
                axis = ROWS if rule.name == "rows" else COLUMNS
                yield left[axis], right[axis]
            case (("square" | "diag"), _):
                yield from (shape for shape in shapes if ONE not in shape)
            case "stack", [whole, *blocks]:
                yield whole[rule.detail], Sum([block[rule.detail] for block in blocks])
            case "dot", [left, right, _] if kinds == COLUMN + COLUMN + NUMBER:
                yield left[ROWS], right[ROWS]
            case (("times" | "dot"), [left, right, whole]) if NUMBER in kinds[:2]:
                yield from zip(whole, right if kinds[0] == NUMBER else left)
            case (("times" | "dot"), [left, right, whole]):
                yield from [(left[COLUMNS], right[ROWS]), *zip(whole, (left[ROWS], right[COLUMNS]))]

    def _join(self, first: Hashable, second: Hashable) -> bool:
        pending = [(first, second)]
        while pending:
            small, large = sorted(map(self.root, pending.pop()), key=lambda root: self._counts.get(root) or 1)
            if small == large:
                continue
            values = [value for value in (self.value(small), self.value(large)) if value is not None]
            sums = [value for value in values if isinstance(value, Sum)]
            if len(values) == 2 and not sums:
                return False
            if len(sums) == 2 and len(sums[0].parts) == len(sums[1].parts):
                pending += zip(sums[0].parts, sums[1].parts)
            # The smaller class goes below the larger, which keeps each path short.
            count = (self._counts.get(small) or 1) + (self._counts.get(large) or 1)
            self._set(self._parents, small, large)
            self._set(self._counts, large, count)
            self._set(self._values, large, next(iter([*sums, *values]), None))
        return True

    def _set(self, table: dict[Hashable, Any], key: Hashable, value: Any) -> None:
        self._trail.append((table, key, table.get(key)))
        table[key] = value
