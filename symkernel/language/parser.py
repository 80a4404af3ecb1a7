"""Python's expression syntax with ^ as a power, parsed by precedence climbing."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NoReturn

from symkernel import limits
from symkernel.errors import InputError, abridged
from symkernel.language.numerals import DECIMAL, TYPOGRAPHY, decimal
from symkernel.language.surface import BLANK, Node

KEYWORDS = frozenset(["and", "or", "not", "if", "else", "for", "in"])
_NAME = r"[^\W\d_]\w*"
_TOKEN = re.compile(rf"\s*(?:(?P<number>{DECIMAL})|(?P<name>\w+)|(?P<sign>\*\*|[<>=!]=|\S))")
_SUPERSCRIPTS = re.compile("[⁰¹²³⁴-⁹⁻]+")
_LOWERED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻₀₁₂₃₄₅₆₇₈₉", "0123456789-0123456789")
# Written on the line, these would run into their neighbours: x²3 would be x^23, and 10₂ would be 102.
_MISPLACED_SCRIPT = re.compile(r"[⁰¹²³⁴-⁹](?![⁰¹²³⁴-⁹])[\w.⁻⁄]|⁻(?![⁰¹²³⁴-⁹])|(?<![\w.])[0-9.]*[₀-₉]")
# Cyrillic and Greek letters, and the Latin ones that they cannot be told from.
_AS_LATIN = str.maketrans("аеорсухіјѕАВЕКМНОРСТХУΑΒΕΖΗΙΚΜΝΟΡΤΥΧο", "aeopcyxijsABEKMHOPCTXYABEZHIKMNOPTYXo")

# How tightly each kind of node binds.
CONDITIONAL, OR, AND, NOT, COMPARE, SUM, PRODUCT, NEGATIVE, POWER, ATOM = range(10)
_INFIX = {
    "or": ("or", OR),
    "and": ("and", AND),
    **dict.fromkeys(["<", "<=", "==", "!=", ">=", ">"], ("compare", COMPARE)),
    **dict.fromkeys("+-", ("sum", SUM)),
    **dict.fromkeys("*/@", ("product", PRODUCT)),
}
_ADVICE = {
    "=": "Write == for an equality.",
    "&": "Write 'and'.",
    "|": "Write abs(v) for |v|, and 'or' between claims.",
    "'": "Write .T for a transpose.",
    "{": "Write round brackets.",
    "\\": "Write the formula in plain text, not LaTeX.",
    ",": "Write decimals with a point, and lists in square brackets.",
    "√": "Write sqrt(v).",
}


def is_name(text: str) -> bool:
    return bool(re.fullmatch(_NAME, text)) and text not in KEYWORDS and _disguise(text) is None


def _disguise(word: str) -> str | None:
    """Advice on a word that a reader would take for something other than a new name, or None if it is harmless."""
    if word.isascii():
        return None
    if re.fullmatch(r"π(?![0-9_]).*|.*[^_]π.*", word):
        return "π is the number pi. Write * for a product, as in π*x."
    if (latin := word.translate(_AS_LATIN)).isascii():
        letter = next(character for character in word if not character.isascii())
        return f"It has the {unicodedata.name(letter).lower()}. Write {latin} in Latin letters."
    return next(filter(None, map(_character_advice, word)), None)


def _character_advice(character: str) -> str | None:
    """What to write for a numeral or a styled letter, both of which a regular expression takes for part of a word."""
    # Papers call a length scale ℓ, and mean a symbol other than l.
    if character.isascii() or character == "ℓ":
        return None
    plain, style = unicodedata.normalize("NFKC", character), unicodedata.decomposition(character).partition(" ")[0]
    if style == "<fraction>":
        return f"Write ({plain.translate(TYPOGRAPHY)}) for {character}."
    if unicodedata.category(character).startswith("N"):
        return f"{character} is a numeral. Write numbers with the digits 0 to 9."
    if style == "<super>":
        return f"For {character}, write ^{plain} if it is a power, or .T if it is a transpose."
    if style == "<font>" or (plain.isascii() and style != "<sub>"):
        return f"Write a plain {plain} for {character}."
    return None


@lru_cache(maxsize=1024)
def parse(text: str) -> Node:
    """The tree of a formula or claim."""
    limits.require(len(text), limits.FORMULA_LENGTH, "the length of the formula")
    if not text.isascii() and (misplaced := _MISPLACED_SCRIPT.search(text)):
        raise InputError(
            f"cannot read {misplaced[0][-40:]!r} in {abridged(text)!r}: a superscript is a whole power, as in x²*y, "
            "and a subscript ends a name, as in x₁. Write anything else on the line."
        )
    parser = _Parser(_SUPERSCRIPTS.sub(lambda match: f"^{match[0]}", text.translate(TYPOGRAPHY)).translate(_LOWERED))
    tree = parser.expression()
    parser.expect("")
    return tree


class _Parser:
    def __init__(self, text: str) -> None:
        self.text, self.place, self.depth = text, 0, 0
        matches = _TOKEN.finditer(text.rstrip())
        self.tokens = [(kind, m[kind], m.start(kind)) for m in matches if (kind := m.lastgroup)]
        self.tokens += [("end", "", len(text))] * 2

    @property
    def next(self) -> str:
        return self.tokens[self.place][1]

    def take(self, *texts: str) -> str | None:
        if self.next not in texts:
            return None
        self.place += 1
        return self.tokens[self.place - 1][1]

    def expect(self, text: str) -> None:
        if self.take(text) is None:
            kind = self.tokens[self.place][0]
            if kind in ("number", "name") and self.next not in KEYWORDS:
                advice = None if self.next == "π" else _disguise(self.next)
                self.fail("an operator", advice or "Write * for a product, as in 2*x.")
            self.fail(repr(text) if text else "the end")

    def fail(self, wanted: str, advice: str = "") -> NoReturn:
        kind, token, start = self.tokens[self.place]
        found = "the text ends" if kind == "end" else f"character {start + 1} is {token[:40]!r}"
        near = self.text[max(0, start - 40) : start + 40].strip()
        raise InputError(
            f"cannot read {near!r}: {found}, where {wanted} should be. {advice or _ADVICE.get(token, '')}".strip()
        )

    def node(self, first: int, kind: str, children: Sequence[Node] = (), label: object = None) -> Node:
        """A node for the text from the token in the place `first` to the last one taken."""
        _, token, start = self.tokens[self.place - 1]
        return Node(kind, tuple(children), label, (self.text, self.tokens[first][2], start + len(token)))

    def expression(self, level: int = CONDITIONAL) -> Node:
        self.depth += 1
        limits.require(self.depth, limits.FORMULA_DEPTH, "the depth of the formula")
        first, node = self.place, self.prefix(level)
        while self.next in _INFIX and _INFIX[self.next][1] >= level:
            node = self.chain(first, node, *_INFIX[self.next])
        if level == CONDITIONAL and self.take("if"):
            condition = self.expression(OR)
            self.expect("else")
            node = self.node(first, "if", [node, condition, self.expression()])
        self.depth -= 1
        return node

    def chain(self, first: int, left: Node, kind: str, level: int) -> Node:
        """All the operators of one kind in a row, with their operands."""
        operands, operators = [left], {"sum": ["+"], "product": ["*"]}.get(kind, [])
        while _INFIX.get(self.next) == (kind, level):
            operators.append(self.next)
            self.place += 1
            operands.append(self.expression(level + 1))
        return self.node(first, kind, operands, None if kind in ("and", "or") else tuple(operators))

    def prefix(self, level: int) -> Node:
        first = self.place
        if level <= NOT and self.take("not"):
            return self.node(first, "not", [self.expression(NOT)])
        if sign := self.take("-", "+"):
            operand = self.expression(NEGATIVE)
            return self.node(first, "negative", [operand]) if sign == "-" else operand
        base = self.postfix()
        return self.node(first, "power", [base, self.expression(NEGATIVE)]) if self.take("^", "**") else base

    def postfix(self) -> Node:
        first, node = self.place, self.atom()
        while bracket := self.take("(", "[", "."):
            if bracket == ".":
                if not self.take("T"):
                    self.fail("'T'", "Only .T may follow a dot; write exp(v), not np.exp(v).")
                node = self.node(first, "transpose", [node])
            elif node.kind == "number":
                self.place -= 1
                self.fail("an operator", "Write * for a product, as in 2*(x + 1).")
            elif bracket == "(":
                node = self.node(first, "apply", [node, *self.separated(")", self.argument)])
            else:
                node = self.node(first, "index", [node, *self.separated("]", self.subscript)])
        return node

    def atom(self) -> Node:
        first, (kind, token, _) = self.place, self.tokens[self.place]
        if kind == "number":
            self.place += 1
            return self.node(first, "number", (), decimal(token))
        if kind == "name" and token not in KEYWORDS:
            return self.node(first, "name", (), self.name())
        if self.take("("):
            inner = self.comprehension(self.place, self.expression())
            self.expect(")")
            return self.node(first, "group", [inner]) if inner.kind == "name" and self.next == "[" else inner
        if not self.take("["):
            self.fail("a number, a name or a bracket")
        items = [] if self.next == "]" else [self.expression()]
        if self.next == "for":
            whole = self.comprehension(first + 1, items[0])
            self.expect("]")
            return whole
        if self.next != "]":
            self.expect(",")
        return self.node(first, "list", items + self.separated("]", self.expression))

    def name(self) -> str:
        token = "pi" if self.next == "π" else self.next
        if not is_name(token):
            self.fail("a name", _disguise(token) or "A name starts with a letter.")
        self.place += 1
        return token

    def separated(self, closing: str, item: Callable[[], Node]) -> list[Node]:
        """The items up to the closing bracket, with commas between them."""
        items = []
        while self.next != closing:
            items.append(item())
            if not self.take(","):
                break
        self.expect(closing)
        return items

    def argument(self) -> Node:
        first = self.place
        if self.tokens[first][0] == "name" and self.tokens[first + 1][1] == "=":
            label = self.name()
            self.place += 1
            return self.node(first, "keyword", [self.expression()], label)
        return self.comprehension(first, self.expression())

    def subscript(self) -> Node:
        first, start = self.place, BLANK if self.next == ":" else self.expression()
        if not self.take(":"):
            return start
        return self.node(first, "slice", [start, BLANK if self.next in (",", "]") else self.expression()])

    def comprehension(self, first: int, body: Node) -> Node:
        """The body with the clauses that follow it, if any do."""
        parts = [body]
        while word := self.take("for", *(["if"] if len(parts) > 1 else [])):
            start, label = self.place - 1, self.name() if word == "for" else None
            if word == "for":
                self.expect("in")
            parts.append(self.node(start, "for" if word == "for" else "when", [self.expression(OR)], label))
            limits.require(len(parts), limits.FORMULA_DEPTH, "the number of clauses of a comprehension")
        return self.node(first, "each", parts) if len(parts) > 1 else body
