"""What a formula demands of the shapes of its parts.

Each part is a node. A name is the same node wherever it stands, and its spelling is its key.

| rule | nodes | it says |
|---|---|---|
| kind | one | its kind is in `detail` |
| size | one | along the axis `detail[0]`, it has the size `detail[1]` |
| tie | none | the two sizes in `detail` are one |
| same, transpose | two | they have one shape, or opposite ones |
| rows, columns | two | they have as many of these |
| square | one | it has as many rows as columns |
| diag | two | one is a column, and the other a square matrix |
| times, dot | three | the third is the product of the others |
| stack | the whole, then its blocks | along the axis `detail`, its size is the sum of theirs |
"""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any, NamedTuple

from symkernel.proofreading.drafts.letters import NAME, SECTION, Letters, is_capital
from symkernel.proofreading.expressions import Expression, Loop
from symkernel.proofreading.spellings import rational
from symkernel.tex.atoms import ROUND, Atom, Row
from symkernel.tex.tokens import Place

NUMBER, COLUMN, ROW, MATRIX = KINDS = "ncrm"
ROWS, COLUMNS = 0, 1
Node = Hashable


class Fixed(NamedTuple):
    """A size that is no other: a letter or a numeral of the paper, or one of the marks below."""

    label: Row | str


ONE = Fixed((Atom("number", "1"),))
# A function or a point is taken for a column with a size of its own.
FUNCTION, POINT = Fixed("function"), Fixed("point")


class Rule(NamedTuple):
    name: str
    nodes: tuple[Node, ...]
    detail: Any = None


@dataclass(eq=False)
class Demands:
    """Those of one side, sign or statement, which are met or given up together.

    `names` has the exponent of each use of a name, if it is a numeral. `hints` are kinds that are only likely.
    `neighbours` has each small letter with the factor before it: after a matrix, it is seldom a number.
    """

    place: Place
    rules: list[Rule] = field(default_factory=list)
    names: dict[Row, set[Any]] = field(default_factory=dict)
    hints: list[tuple[Node, str]] = field(default_factory=list)
    neighbours: list[tuple[Node, Node]] = field(default_factory=list)

    def add(self, name: str, *nodes: Node, detail: Any = None) -> None:
        self.rules.append(Rule(name, nodes, detail))

    def kind(self, node: Node, kinds: str) -> Node:
        self.add("kind", node, detail=kinds)
        return node

    def new(self, kinds: str = KINDS) -> Node:
        return self.kind(object(), kinds)

    def column(self, node: Node, size: Hashable) -> Node:
        self.add("size", self.kind(node, COLUMN), detail=(ROWS, size))
        return node


def size_in(row: Row) -> Fixed | None:
    """The size that a lone letter or a whole numeral names."""
    if len(row) != 1 or row[0].above:
        return None
    return Fixed(row) if row[0].kind == "letter" or (row[0].text.isdecimal() and row[0].text.strip("0")) else None


class Walk:
    """Adds the rules of expressions to `demands`. `uses` collects the spellings of the kernel that they have."""

    def __init__(self, demands: Demands, letters: Letters) -> None:
        self.demands, self.letters = demands, letters
        self.uses: set[str] = set()
        self._lengths: dict[Atom, Hashable] = {}

    def length(self, index: Atom) -> Hashable:
        """The size that the index runs over."""
        return self._lengths.setdefault(index, object())

    def node(self, expression: Expression, exponent: Any = None) -> Node:
        own, parts, label = self.demands, expression.parts, expression.label
        match expression.kind:
            case "name":
                return self._name(expression, exponent)
            case "number" if label == "0":
                return own.new()
            case "standard" if label in ("I", "ones"):
                node = own.new(MATRIX if label == "I" else COLUMN)
                own.rules += [Rule("square", (node,))] * (label == "I")
                if parts and (size := size_in(parts[0].row)):
                    own.add("size", node, detail=(ROWS, size))
                return node
            case "sum":
                return self.alike([self.node(part) for part in parts])
            case "product":
                return self._product(list(zip(label, parts)))
            case "bracket" if len(parts) == 1:
                return self.node(parts[0])
            case "power":
                self._number(parts[1])
                value = rational(parts[1].row)
                is_whole = value is not None and value.denominator == 1
                base = self.node(parts[0], value)
                own.hints += [(base, MATRIX)] * (value == -1 and isinstance(base, tuple) and is_capital(base[0]))
                return self._square(base) if is_whole else own.kind(base, NUMBER + MATRIX)
            case "transpose":
                base = self.node(parts[0])
                own.add("transpose", own.kind(base, KINDS[1:] if parts[0].kind == "name" else KINDS), node := own.new())
                return node
            case "fraction" | "derivative":
                own.kind(self.node(parts[1]), NUMBER if expression.kind == "fraction" else KINDS)
                return self.node(parts[0]) if expression.kind == "fraction" else self._loose(parts[:1])
            case "fold":
                return self._fold(label[0], label[1], parts[0])
            case "matrix":
                return self._blocks([self.node(part) for part in parts], label)
            case "norm" | "inner":
                node = self.alike([self.node(part) for part in parts])
                own.hints.append((node, MATRIX if label == "F" else COLUMN))
                if label == "H":
                    own.column(node, FUNCTION)
            case "bars":
                self._square(self.node(parts[0]))
            case "entry":
                base = own.kind(self.node(parts[0]), MATRIX if len(parts) > 2 else COLUMN)
                for axis, index in zip((ROWS, COLUMNS), parts[1:]):
                    if index.kind == "index":
                        own.add("size", base, detail=(axis, self.length(index.label)))
            case "root":
                own.kind(self.node(parts[0]), NUMBER)
            case "number" | "index" | "standard":
                pass
            case _:
                return self._loose(parts)
        return own.new(NUMBER)

    def alike(self, nodes: Sequence[Node]) -> Node:
        self.demands.rules += [Rule("same", pair) for pair in pairwise(nodes)]
        return nodes[0]

    def _loose(self, parts: Sequence[Expression]) -> Node:
        for part in parts:
            self.node(part)
        return self.demands.new()

    def _number(self, expression: Expression) -> Node:
        return self.demands.kind(self.node(expression), NUMBER)

    def _square(self, node: Node) -> Node:
        self.demands.add("square", node)
        return node

    def _name(self, expression: Expression, exponent: Any) -> Node:
        own, entry = self.demands, expression.label
        if entry.meaning != NAME:
            points = [part for part in expression.parts if (part.kind, part.label) != ("standard", "x")]
            for point in points:
                own.column(self.node(point), POINT)
            self.uses.add(entry.meaning)
            is_section = entry.meaning == SECTION or len(points) == 1
            return own.column(object(), FUNCTION) if is_section else own.new(NUMBER)
        own.names.setdefault(entry.spelling, set()).add(exponent)
        for place, index in enumerate(expression.parts):
            if index.kind == "index":
                own.add("tie", detail=(("length", entry.spelling, place), self.length(index.label)))
        return own.kind(entry.spelling, NUMBER + COLUMN + MATRIX)

    def _fold(self, name: str, loop: Loop, body: Expression) -> Node:
        outer = dict(self._lengths)
        for letter, low, high in loop.indices:
            is_whole = high is not None and (low is None or rational(low.row) == 1)
            self._lengths[letter] = (is_whole and high is not None and size_in(high.row)) or object()
            for end in filter(None, (low, high)):
                self._number(end)
        node = self.node(body) if name == "sum" else self._number(body)
        self._lengths = outer
        return node

    def _blocks(self, cells: Sequence[Node], width: int) -> Node:
        own, whole = self.demands, self.demands.new()
        own.rules += [Rule("rows", (cells[at], cells[at - 1])) for at in range(len(cells)) if at % width]
        own.rules += [Rule("columns", pair) for pair in zip(cells, cells[width:])]
        for axis, blocks in ((ROWS, cells[::width]), (COLUMNS, cells[:width])):
            if len(blocks) == 1:
                own.add(("rows", "columns")[axis], whole, blocks[0])
            else:
                own.add("stack", own.kind(whole, MATRIX + (COLUMN, ROW)[axis]), *blocks, detail=axis)
        return whole

    def _product(self, factors: list[tuple[str, Expression]]) -> Node:
        own, pending = self.demands, factors[::-1]
        whole, last = own.new(NUMBER), None
        while pending:
            sign, node = pending[-1][0], self._next_factor(pending)
            if last is not None and isinstance(node, tuple) and not is_capital(node[0]):
                own.neighbours += [(last, node)] * (not sign)
            if sign == "/":
                own.kind(node, NUMBER)
            elif sign == "hadamard":
                self.alike([whole, node])
            elif sign == "kron":
                whole = own.new()
            else:
                own.add("dot" if sign == "." else "times", whole, node, whole := own.new())
            last = node
        return whole

    def _next_factor(self, pending: list[tuple[str, Expression]]) -> Node:
        """It takes the last factor off the list, with whatever that is applied to."""
        own, (_, first) = self.demands, pending.pop()
        argument = pending[-1][1] if pending and not pending[-1][0] else None
        while argument is not None and argument.kind == "power":
            argument = argument.parts[0]
        is_bracket = argument is not None and argument.kind == "bracket"
        is_function = first.kind == "name" and first.row[-1] in self.letters.functions
        if is_function and argument and argument.label == ROUND and [len(part.row) for part in argument.parts] == [1]:
            pending.pop()
            own.column(self.node(first), FUNCTION)
            own.column(self.node(argument.parts[0]), POINT)
            return own.new(NUMBER)
        if first.kind != "operator" or argument is None:
            return self.node(first)
        if is_bracket:
            pending.pop()
        for node in [self.node(part) for part in argument.parts] if is_bracket else [self._next_factor(pending)]:
            if first.label == "diag":
                own.hints.append((node, COLUMN))
                own.add("rows", node, whole := own.new(COLUMN + MATRIX))
                own.add("diag", node, whole)
                return whole
            if first.label in ("trace", "det", "rank"):
                own.hints.append((node if first.label == "rank" else self._square(node), MATRIX))
            else:
                own.kind(node, NUMBER)
        return own.new(NUMBER)
