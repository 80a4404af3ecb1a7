"""Trees as LaTeX, in the notation of the papers.

Beside the kinds that the parser makes, a tree may hold `matrix` (children: lists, its rows; label: its size, if
those are only its corner), `decimal` (label: its digits) and `dots` (label: how many
terms are left out). A `local` is a bound variable, and an `argument` is a kernel's x, y, x1, …, whatever else has
that name.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence

from symkernel.evaluation.arguments import argument_names
from symkernel.language.tree import BLANK, Node, call, literal, name, number, plain_names, product_of
from symkernel.typeset import calls, symbols
from symkernel.typeset.arithmetic import length
from symkernel.typeset.boxes import Piece, Pieces, glued, piece, separated
from symkernel.typeset.notation import Notation, Thing
from symkernel.typeset.scopes import localised
from symkernel.typeset.spelling import spelt_out
from symkernel.typeset.typesetting import (
    ATOM,
    FRACTION,
    LOGIC,
    MOST_ROWS,
    OPEN_RIGHT,
    PRODUCT,
    RELATION,
    SCRIPTED,
    SUM,
    Math,
    Typesetter,
)

RELATIONS = {"==": "=", "!=": r"\ne", "<": "<", "<=": r"\le", ">": ">", ">=": r"\ge", "~": r"\approx"}
_MATRIX_NAMES = frozenset(["G", "I", "Y", "Phi", "Sigma"])
_NUMBER_NAMES = frozenset(["a", "T", "n", "x", "pi", "loss", "objective", "Je", "Jm", "input_dim", "dim"])
_LEAVES = ("name", "local", "argument")
# The free coefficients of a given g are symbols with the names g[1], g[2], …
_COEFFICIENT = re.compile(r"(.+)\[([0-9]+)\]")
_COUNTED_BY = {"kernel": "n", "fhat": "n", "w": "n", "x": "T", "y": "T", "gamma": "T", "d": "T"}
_ALL_KERNELS = Node("item", [Node("slice", [BLANK, BLANK])], "kernel")
_MOST_TERMS = 18
_FEW_TERMS, _MOST_LENGTH = 5, 240


class Printer(Typesetter):
    """With `flat`, a formula is inside a fraction or a script, where a further fraction is written with a slash.

    `used` collects each thing that is printed, with the indices that it is given.
    """

    def __init__(self, notation: Notation | None = None, room: float = 10_000) -> None:
        super().__init__(room)
        self.notation = notation or Notation()
        self.used: dict[Thing, set[symbols.Factor]] = defaultdict(set)

    def tex(self, node: Node, *, flat: bool = False) -> str:
        return glued(self.at(node, flat=flat)).tex

    def at(self, node: Node, level: int = LOGIC, *, flat: bool = False) -> Pieces:
        """The formula, in brackets if it binds less tightly than `level`."""
        found = self.math(node, flat)
        return self.fenced(found.pieces) if found.level < level else found.pieces

    def math(self, node: Node, flat: bool) -> Math:
        if node.kind == "each" or node.is_call("root") or (node.kind == "call" and _has_loop(node)):
            node = localised(node)
        found: Math = getattr(self, f"_{node.kind}")(node, flat)
        return Math(self.whole(found.pieces) if found.level >= OPEN_RIGHT else found.pieces, found.level)

    def symbol(self, thing: Thing) -> Math:
        """A user's symbol may be a power or a product, and then it binds as one."""
        self.used.setdefault(thing, set())
        tex = self.notation.symbol(thing)
        return Math([piece(tex)], symbols.level(tex))

    def word(self, label: str) -> Piece:
        """The symbol of one of our words, for a place where it needs no brackets."""
        return glued(self.symbol(Thing("word", label)).pieces)

    def thing(self, node: Node) -> Thing | None:
        """What a name stands for, or the name at the head of an item or a call."""
        if node.kind in ("local", "argument"):
            return Thing("local" if node.kind == "local" else "word", node.label)
        return self.notation.thing(node.label, node.kind) if node.kind in ("name", "item", "call") else None

    def is_word(self, node: Node, *labels: str) -> bool:
        """Whether it is one of these names, in our sense and not in one of the user's."""
        return node.kind == "name" and node.label in labels and self.thing(node) == Thing("word", node.label)

    def subscripted(self, thing: Thing, script: Piece) -> Math:
        """An entry of a sequence or a matrix."""
        found, parts = self.symbol(thing), symbols.factors(self.notation.symbol(thing))
        self.used[thing].add(symbols.Factor("", symbols.spelling(symbols.factors(script.tex.removeprefix("_")))))
        if found.level < SCRIPTED or parts[-1].subscript:
            return Math(self.fenced(found.pieces, script=script), ATOM)
        return Math(self.scripted(found.pieces, script), found.level)

    def listed(self, nodes: Sequence[Node], flat: bool) -> Pieces:
        return separated([self.whole(self.at(node, flat=flat)) for node in self._some(nodes)], ",")

    def _some(self, nodes: Sequence[Node], first: int = 4, last: int = 2, most: int = _MOST_TERMS) -> list[Node]:
        if len(nodes) <= most:
            return list(nodes)
        self.abridged.add("sums")
        return [*nodes[:first], Node("dots", (), len(nodes) - first - last), *nodes[-last:]]

    def _dots(self, node: Node, flat: bool) -> Math:
        return Math([piece(rf"\langle {node.label} \text{{ more}}\rangle")], ATOM)

    def _decimal(self, node: Node, flat: bool) -> Math:
        mantissa, _, exponent = node.label.partition("e")
        tex = mantissa + (rf" \times 10^{{{int(exponent)}}}" if exponent else "")
        return Math([piece(tex)], SUM if mantissa[0] == "-" or exponent else ATOM)

    def _number(self, node: Node, flat: bool) -> Math:
        if node.label.q == 1:
            return Math([self.digits(str(node.label))], ATOM)
        return self._quotient([number(node.label.p)], [number(node.label.q)], flat)

    def _name(self, node: Node, flat: bool) -> Math:
        if self.is_word(node, "steps", "members"):
            return self.run(number(1), name("T" if node.label == "steps" else "n"))
        if self.is_word(node, "dim"):
            return Math([piece(rf"\dim {calls.space(self, None)}")], OPEN_RIGHT)
        if coefficient := _COEFFICIENT.fullmatch(node.label):
            return self._index(Node("index", [name(coefficient[1]), number(int(coefficient[2]))]), flat)
        thing = self.notation.thing(node.label)
        return (
            self._argument(node, flat) if thing.role == "word" and argument_names([node.label]) else self.symbol(thing)
        )

    def _local(self, node: Node, flat: bool) -> Math:
        return self.symbol(Thing("local", node.label))

    def _argument(self, node: Node, flat: bool) -> Math:
        """A whole point, or a coordinate as a superscript in brackets."""
        thing, point, place = Thing("word", node.label), Thing("word", node.label[0]), node.label[1:]
        if not place or self.notation.is_chosen(thing):
            return self.symbol(thing)
        found = self.raised(Node("argument", (), point.label), Piece(f"^{{({place})}}", 9 + 5 * len(place)), flat)
        self.used[point].add(symbols.Factor("", "", symbols.spelling(symbols.factors(f"({place})"))))
        return found

    def _sum(self, node: Node, flat: bool) -> Math:
        # Nobody reads the middle of a polynomial whose coefficients fill several lines.
        first, last, most = (2, 1, _FEW_TERMS) if length(node) > _MOST_LENGTH else (4, 2, _MOST_TERMS)
        terms = self._some(node.children, first, last, most)
        signs = node.label if len(node.label) <= most else [*node.label[:first], "+", *node.label[-last:]]
        pieces = self.at(terms[0], SUM, flat=flat)
        for sign, term in zip(signs[1:], terms[1:]):
            pieces = [*pieces, *self.led(sign, self.at(term, OPEN_RIGHT, flat=flat))]
        return Math(pieces, SUM)

    def led(self, sign: str, pieces: Pieces) -> Pieces:
        """A sign starts the new line if there is a break."""
        return [glued([piece(sign), pieces[0]]), *pieces[1:]]

    def _negative(self, node: Node, flat: bool) -> Math:
        return Math(self.led("-", self.at(node.children[0], OPEN_RIGHT, flat=flat)), SUM)

    def _product(self, node: Node, flat: bool) -> Math:
        first, *rest = node.children
        if first.kind == "negative":
            return self._negative(Node("negative", [node.rebuilt([first.children[0], *rest])]), flat)
        above = [child for sign, child in zip(node.label, node.children) if sign != "/"]
        below = [child for sign, child in zip(node.label, node.children) if sign == "/"]
        if not below:
            return self._juxtaposed(above, flat)
        if not flat and any(map(_is_bulky, above)):
            scalars = next(place for place, factor in enumerate(above) if _is_bulky(factor))
            scale = Node("product", [product_of(above[:scalars]), product_of(below)], ("*", "/"))
            return self._juxtaposed([scale, *above[scalars:]], flat)
        return self._quotient(above, below, flat)

    def _quotient(self, above: list[Node], below: list[Node], flat: bool) -> Math:
        top, bottom = product_of(above), product_of(below)
        if not flat and (built := self.fraction(self.at(top, flat=True), self.at(bottom, flat=True))):
            return Math([built], FRACTION)
        slashed = [*self.at(top, PRODUCT, flat=True), *self.led("/", self.at(bottom, SCRIPTED, flat=True))]
        return Math(slashed, OPEN_RIGHT)

    def _juxtaposed(self, factors: list[Node], flat: bool) -> Math:
        factors = self._some([part for f in factors for part in (f.children if _is_plain_product(f) else [f])])
        pieces: Pieces = []
        level = PRODUCT
        for place, factor in enumerate(factors):
            found = self.math(factor, flat)
            is_big_and_last = place + 1 == len(factors) and factor.kind == "call" and found.level == OPEN_RIGHT
            level = OPEN_RIGHT if is_big_and_last else level
            own = found.pieces if found.level >= PRODUCT or is_big_and_last else self.fenced(found.pieces)
            if place and (sign := self._times(factors[place - 1], factor, own[0].tex)):
                own = self.led(sign, own)
            pieces += own
        return Math(pieces, level)

    def _times(self, before: Node, after: Node, start: str) -> str:
        """What stands between two factors, the second of which begins with `start`."""
        if start[0].isdigit() or start.startswith(r"\frac"):
            return r"\cdot"
        if start.startswith(("(", r"\left(", r"\bigl(")) and (literal(after) is not None or self._may_apply(before)):
            return r"\cdot"
        is_letters = all(self._is_letter(factor) or literal(factor) is not None for factor in (before, after))
        return "" if is_letters or literal(before) is not None else r"\,"

    def _is_letter(self, node: Node) -> bool:
        """One letter, or a power of one."""
        base = node.children[0] if node.kind == "power" else node
        thing = self.thing(base) if base.kind in _LEAVES and len(base.label) == 1 else None
        return thing is not None and bool(re.fullmatch(r"[A-Za-z]|\\[A-Za-z]+", self.notation.symbol(thing)))

    def _may_apply(self, node: Node) -> bool:
        """Whether it may be a function, so that a bracket after it could be read as its argument."""
        if node.kind == "item":
            return node.label in ("fhat", "kernel")
        if node.kind == "call":
            return node.label in ("project", "share", "added")
        if node.kind in ("sum", "negative", "product", "power", "index"):
            return any(self._may_apply(part) for part in node.children if not self._is_variable(part))
        if node.kind == "name" and node.label in self.notation.symbols:
            return False
        return node.kind in ("name", "local") and not self.is_word(node, *_NUMBER_NAMES, *_MATRIX_NAMES)

    def _is_variable(self, node: Node) -> bool:
        """Whether it is a kernel's argument, or a free coefficient. Both are numbers."""
        if node.kind != "name":
            return False
        return bool(_COEFFICIENT.fullmatch(node.label)) or self.is_word(node, *argument_names([node.label]))

    def raised(self, base: Node, script: Piece, flat: bool) -> Math:
        found = self.math(base, flat)
        if found.level < ATOM:
            return Math(self.fenced(found.pieces, script=script), SCRIPTED)
        return Math(self.scripted(found.pieces, script), SCRIPTED)

    def _power(self, node: Node, flat: bool) -> Math:
        base, exponent = node.children
        inner = literal(base.children[0]) if base.is_call("exp") and len(base.children) == 1 else None
        if inner is not None and (outer := literal(exponent)) is not None:
            return self.math(call("exp", number(inner * outer)), flat)
        script = self.script("^", self.at(exponent, flat=True))
        return self.raised(base, script, flat) if script else self.operator("pow", node.children, flat)

    def _transpose(self, node: Node, flat: bool) -> Math:
        return self.raised(node.children[0], Piece(r"^{\top}", 7), flat)

    def _compare(self, node: Node, flat: bool) -> Math:
        pieces = self.at(node.children[0], SUM, flat=flat)
        for relation, side in zip(node.label, node.children[1:]):
            pieces = [*pieces, *self.led(RELATIONS[relation], self.whole(self.at(side, SUM, flat=flat)))]
        return Math(pieces, RELATION)

    def _and(self, node: Node, flat: bool) -> Math:
        parts = [self.whole(self.at(child, RELATION, flat=flat)) for child in node.children]
        return Math(separated(parts, rf"\ \text{{ {node.kind} }}\ "), LOGIC)

    _or = _and

    def _not(self, node: Node, flat: bool) -> Math:
        return Math(self.led(r"\text{not }", self.at(node.children[0], ATOM, flat=flat)), RELATION)

    def _if(self, node: Node, flat: bool) -> Math:
        value, condition, other = (self.whole(self.at(child, RELATION, flat=flat)) for child in node.children)
        return Math([*value, piece(r"\text{ if }"), *condition, piece(r"\text{, else }"), *other], LOGIC)

    def _list(self, node: Node, flat: bool) -> Math:
        return Math(
            self.fenced(self.listed(node.children, flat), "[", "]") if node.children else [piece(r"[\,]")], ATOM
        )

    def _matrix(self, node: Node, flat: bool) -> Math:
        height, width = node.label or (len(node.children), len(node.children[0].children))
        corner = [row.children[:MOST_ROWS] for row in node.children[:MOST_ROWS]]
        return Math([self.matrix([[self.at(cell, flat=flat) for cell in row] for row in corner], height, width)], ATOM)

    def _each(self, node: Node, flat: bool) -> Math:
        body = self.at(node.children[0], RELATION, flat=flat)
        return Math(self.fenced([*body, *self.led(":", calls.clauses(self, node.children[1:]))], "[", "]"), ATOM)

    def _slice(self, node: Node, flat: bool) -> Math:
        start, end = (self.at(end, SUM, flat=True) if end != BLANK else [] for end in node.children)
        return Math([*start, piece("{:}"), *end], RELATION)

    def _keyword(self, node: Node, flat: bool) -> Math:
        return Math(self.led(spelt_out(node.label, r"\mathrm") + " =", self.at(node.children[0], flat=flat)), RELATION)

    def _item(self, node: Node, flat: bool) -> Math:
        ends = node.children[0].children if [child.kind for child in node.children] == ["slice"] else ()
        thing = self.notation.thing(node.label, "item")
        if thing.role != "word" or node.label in ("steps", "members"):
            is_start = thing == Thing("word", "steps") and ends and ends[0] == BLANK and ends[1] != BLANK
            indexed = Node("index", [name(node.label), *node.children])
            return self._first_steps(ends[1]) if is_start else self._index(indexed, flat)
        if ends == (BLANK, BLANK) and node.label == "alpha":
            return self.symbol(thing)
        if ends == (BLANK, BLANK) and node.label in _COUNTED_BY:
            first, last = (Node("item", [index], node.label) for index in (number(1), name(_COUNTED_BY[node.label])))
            return self.run(first, last)
        return self._entry(thing, node.children, flat)

    def run(self, first: Node, last: Node) -> Math:
        """(first, …, last)"""
        ends = [self.at(first, SUM, flat=True), [piece(r"\dots")], self.at(last, SUM, flat=True)]
        return Math(self.fenced(separated(ends, ",")), ATOM)

    def _first_steps(self, count: Node) -> Math:
        if count == number(0):
            return Math([piece(r"\varnothing")], ATOM)
        if count in (number(1), number(2)):
            return Math(self.fenced(self.listed([number(1), number(2)][: int(count.label)], True)), ATOM)
        return self.run(number(1), count)

    def _index(self, node: Node, flat: bool) -> Math:
        head, *indices = node.children
        thing = self.thing(head) if head.kind in _LEAVES else None
        is_coordinate = self._is_variable(head) and len(head.label) > 1
        if thing and not is_coordinate and not self.is_word(head, "steps", "members", "dim"):
            return self._entry(thing, indices, flat)
        script = self.script("_", self.listed(indices, True)) if indices else None
        if script is None:
            return Math([*self.at(head, ATOM, flat=flat), *self._list(Node("list", indices), flat).pieces], ATOM)
        return Math(self.fenced(self.at(head, flat=flat), script=script), ATOM)

    def _entry(self, thing: Thing, indices: Sequence[Node], flat: bool) -> Math:
        """With a subscript, or with square brackets if the indices are too long for one."""
        if indices and (script := self.script("_", self.listed(indices, True))):
            return self.subscripted(thing, script)
        return Math([*self._head(thing), *self._list(Node("list", indices), flat).pieces], ATOM)

    def _head(self, thing: Thing) -> Pieces:
        """Its symbol, for the place before a bracket."""
        found = self.symbol(thing)
        return self.fenced(found.pieces) if found.level < SCRIPTED else found.pieces

    def _apply(self, node: Node, flat: bool) -> Math:
        head, *arguments = node.children
        if any(self.is_word(name(label), label) for label in argument_names(plain_names(head), "x")):
            # (1 + x)(2) would read as a product.
            point = self.led(f"{self.word('x').tex} =", self.listed(arguments, True) or [piece("")])
            return self.qualified(head, point, flat)
        is_named = head.kind in (*_LEAVES, "item")
        return self.applied(self.at(head, SCRIPTED if is_named else ATOM, flat=flat), arguments, flat)

    def qualified(self, node: Node, conditions: Pieces, flat: bool) -> Math:
        """The formula in square brackets, with the conditions as a subscript."""
        inner, script = self.at(node, flat=flat), self.script("_", conditions)
        if script is None:
            return Math(self.fenced([*inner, piece(r"\text{ with }"), *conditions], "[", "]"), ATOM)
        return Math(self.fenced(inner, "[", "]", script), ATOM)

    def _call(self, node: Node, flat: bool) -> Math:
        thing = self.notation.thing(node.label, "call")
        found = calls.printed(self, node, flat) if thing.role == "word" or node.label == "where" else None
        return found or self.applied(self._head(thing), node.children, flat)

    def applied(self, head: Pieces, arguments: Sequence[Node], flat: bool) -> Math:
        if len(arguments) == 1 and arguments[0] == _ALL_KERNELS:  # which is printed in brackets already
            return Math([*head, *self.at(arguments[0])], ATOM)
        return Math([*head, *self.fenced(self.listed(arguments, flat) or [piece("")])], ATOM)

    def operator(self, label: str, arguments: Sequence[Node], flat: bool) -> Math:
        return self.applied([piece(rf"\operatorname{{{label.replace('_', r'-')}}}")], arguments, flat)


def _has_loop(node: Node) -> bool:
    return any(child.kind == "each" for child in node.children)


def _is_plain_product(node: Node) -> bool:
    return node.kind == "product" and "/" not in node.label and node.children[0].kind != "negative"


def _is_bulky(node: Node) -> bool:
    """What a person would not put above a fraction bar: matrices, big operators, and sums of sections."""
    return any(
        part.kind in ("each", "matrix", "transpose")
        or (part.kind == "name" and part.label in _MATRIX_NAMES)
        or (part.kind == "sum" and "K" in part.free and len(part.children) > 2)
        for part in node.walk()
    )
